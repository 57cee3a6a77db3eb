"""What awaits a member in a project, and the one thing to do next."""

from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from screening.models import Chosen, Member, Stage
from screening.queries import duplicates, pool
from screening.queries.stopping import totals
from screening.queries.votes import open_work, targeted
from screening.rules.consensus import UNSETTLED, State
from screening.rules.progress import Progress
from screening.rules.wording import counted

# An open conflict counts as a screener's miss, and so calls for more targeted second votes.
CONFLICTS_THAT_COME_FIRST = 5


class Task(NamedTuple):
    page: str
    action: str
    what: str = ""
    ids: tuple[int, ...] = ()  # that the page's address takes after the project's


class Step(NamedTuple):
    """One line of the set-up checklist."""

    page: str
    action: str
    why: str
    done: bool
    optional: bool = False


def tasks(member: Member, progress: Progress) -> list[Task]:
    """Most pressing first."""
    if not member.screens or progress.phase == "empty":
        return []
    found = []

    def add(number: int, noun: str, rest: str, page: str, action: str) -> None:
        if number:
            found.append(Task(page, action, f"{counted(number, noun)} {rest}".strip()))

    if member.pilots.open().exists():
        add(open_work.pilot_sample(member).count(), "pilot citation", "", "screen", "Screen the pilot")
    if member.project.referrals.filter(done=False).exists():
        add(open_work.referred(member).count(), "citation", "to check", "screen", "Check citations")
    if targeted.applies(member.project):
        found += _last_second_votes(member)
    elif progress.abstracts[State.PARTIAL]:
        add(open_work.second_votes(member, Stage.ABSTRACT).count(), "second vote", "", "screen", "Give second votes")
    is_assigning_unread = progress.phase in ("ready", "screening") and not member.project.paused
    if is_assigning_unread and progress.update:
        add(progress.update, "citation", "from the search update", "screen", "Screen the update")
    elif is_assigning_unread:
        action = "Continue screening" if progress.read else "Start screening"
        add(progress.unread, "unread citation", "", "screen", action)
    if member.resolves:
        unsettled = sum(states[state] for states in (progress.abstracts, progress.fulltexts) for state in UNSETTLED)
        add(unsettled, "decision", "to settle", "conflicts", "Settle conflicts and maybes")
        add(len(duplicates.doubtful_ids(member.project)), "possible duplicate", "", "duplicates", "Check duplicates")
    if progress.fulltexts[State.UNREAD] or progress.fulltexts[State.PARTIAL]:
        add(open_work.reports_for(member).count(), "full text", "", "fulltext", "Assess full texts")
    if progress.fulltexts[State.INCLUDED]:
        found += [task for path in settings.LATER_TASKS for task in import_string(path)(member)]
    return found


def _last_second_votes(member: Member) -> list[Task]:
    """Targeted second votes come among the unread citations, and their number would give first votes away."""
    project = member.project
    if not targeted.reading_has_ended(project):
        return []
    if not targeted.any_asked_for(project, open_work.second_votes(member, Stage.ABSTRACT)):
        return []
    return [Task("screen", "Give second votes", "second votes")]


def next_task(member: Member, progress: Progress, awaiting: list[Task]) -> Task | None:
    if progress.phase == "empty":
        return Task("imports", "Import citations") if member.leads else None
    if progress.targeted and progress.abstracts[State.CONFLICT] >= CONFLICTS_THAT_COME_FIRST and member.resolves:
        return next(task for task in awaiting if task.page == "conflicts")
    if progress.should_pause and member.leads:
        return Task("stop", "Finish screening")
    if progress.phase == "met" and member.leads:
        in_the_way = {obstacle.page for obstacle in progress.obstacles}
        return next((task for task in awaiting if task.page in in_the_way), Task("stop", "Review and stop"))
    if awaiting:
        return awaiting[0]
    if progress.finished:
        return Task("reports", "Open the report")
    needs_another = progress.abstracts[State.PARTIAL] or progress.fulltexts[State.PARTIAL]
    if needs_another and member.leads and member.project.members.screeners().count() < 2:
        return Task("team", "Invite a second reviewer")
    return None


def checklist(member: Member, progress: Progress) -> list[Step]:
    """For a lead, until screening begins."""
    project = member.project
    if not member.leads or progress.phase in ("stopped", "all_read") or totals.screening_has_begun(project):
        return []
    imported = progress.size > 0
    known = pool.citations(project).filter(read_order__isnull=False, chosen=Chosen.KNOWN)
    return [
        Step("imports", "Import your search results", "From PubMed, Embase, EndNote or any other export.", imported),
        Step(
            "settings",
            "Write the eligibility criteria",
            "Reviewers see them beside each abstract, and the citations most like them come first.",
            bool(project.inclusion_criteria or project.exclusion_criteria),
        ),
        Step(
            "duplicates",
            "Check possible duplicates",
            "Clear duplicates are merged for you, and the rest wait for you to compare them.",
            imported and not duplicates.doubtful_ids(project),
        ),
        Step(
            "known",
            "Mark studies you already know",
            "One or two give the ranking a head start.",
            progress.read > 0 and known.exists(),
            optional=True,
        ),
        Step(
            "team", "Invite your team", "Send each person a link.", project.members.active().count() > 1, optional=True
        ),
    ]
