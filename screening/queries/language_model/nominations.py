"""What a language model would keep and the team has not, and what came of having it read.

Only totals are shown, since a list would give the model's answers away. None of them depends on a hidden vote.
"""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from screening.learning.votes import Selected
from screening.models import Briefing, Citation, Project, Referral, Stage
from screening.queries import pool, remembered
from screening.queries.language_model import answers
from screening.queries.votes import open_work
from screening.rules.consensus import OPEN, Decision, State
from screening.rules.methods.nominations import Count, Tally

JOB = "choose_nominees"


class Among(StrEnum):
    """Where the model nominates."""

    EXCLUSIONS = "exclusions"
    UNREAD = "unread"


class Offer(NamedTuple):
    among: Among
    would_keep: int  # and yet to be nominated
    waiting: int  # nominees and their cover
    being_chosen: bool
    so_far: Count


def offers(project: Project) -> list[Offer]:
    """Empty unless the model is on, or its nominations have yet to be read."""
    if not project.has_briefings:
        return []
    is_on = answers.use_of(project).is_on
    if not is_on and not waiting(project).exists():
        return []
    briefing = answers.current_briefing(project) if is_on else None
    would_keep = _count_would_keep(project, briefing) if briefing else Counter()
    pending = project.jobs.pending().filter(kind=JOB)
    return [
        Offer(
            among=among,
            would_keep=would_keep[among],
            waiting=waiting(project, among).count(),
            being_chosen=pending.filter(arguments__among=among.value).exists(),
            so_far=so_far,
        )
        for among, so_far in zip(Among, tally(project), strict=True)
    ]


@remembered.until_the_review_changes
def _count_would_keep(project: Project, briefing: Briefing) -> Counter[Among]:
    """Of the `candidates`."""
    keeps = answers.would_keep(briefing)
    return Counter({among: candidates(project, among).filter(pk__in=keeps).count() for among in Among})


def candidates(project: Project, among: Among) -> QuerySet[Citation]:
    """What may be nominated. An exclusion that somebody kept has been argued over, and is left alone."""
    if among == Among.UNREAD:
        unread = pool.unread(project).exclude(pilot__in=project.pilots.open())
        return unread.exclude(Exists(Referral.objects.filter(citation=OuterRef("pk"), done=False)))
    votes = open_work.votes_on_citation(Stage.ABSTRACT)
    doubted = votes.filter(~Q(decision=Decision.EXCLUDE) | Q(selected=Selected.NOMINEE))
    return never_looked_at_again(project, State.EXCLUDED).exclude(Exists(doubted))


def never_looked_at_again(project: Project, state: State) -> QuerySet[Citation]:
    looks = Referral.objects.filter(citation=OuterRef("pk")).exclude(kind=Referral.Kind.AUDIT)
    return pool.at_stage(project, Stage.ABSTRACT, state).exclude(Exists(looks))


def waiting(project: Project, among: Among | None = None) -> QuerySet[Referral]:
    """An unread nominee that somebody has voted on from the library waits no longer."""
    undone = _sent(project, among).filter(done=False)
    return undone.exclude(open_work.READ_MEANWHILE)


def tally(project: Project) -> Tally:
    """Where second votes are targeted, nominees get theirs unasked, and count once they have had it."""
    if not project.has_briefings:
        return Tally(Count(0, 0, 0, 0), Count(0, 0, 0, 0))
    settled = pool.citations(project).exclude(abstract_state__in=OPEN)
    not_undone = project.votes.not_undone()
    given_second_vote = settled.filter(pk__in=not_undone.filter(selected=Selected.NOMINEE).values("citation"))
    unasked = dict(given_second_vote.values_list("id", "abstract_state"))
    return Tally(_count(project, Among.EXCLUSIONS, unasked), _count(project, Among.UNREAD, {}))


def _count(project: Project, among: Among, also_read: dict[int, str]) -> Count:
    """`also_read` has the state of each further nominee, by its id."""
    nominated = set(also_read)
    read = dict(also_read)
    cover_read = set()
    rows = _sent(project, among).values_list("citation", "role", "done", "citation__abstract_state")
    for citation_id, role, done, state in rows:
        is_read = state != State.UNREAD if among == Among.UNREAD else done
        if role == Referral.Role.NOMINEE:
            nominated.add(citation_id)
            if is_read:
                read[citation_id] = state
        elif is_read:
            cover_read.add(citation_id)
    kept = sum(state == State.INCLUDED for state in read.values())
    return Count(len(nominated), len(read), kept, len(cover_read))


def _sent(project: Project, among: Among | None) -> QuerySet[Referral]:
    sent = project.referrals.exclude(role="").filter(citation__in=pool.citations(project))
    if among is None:
        return sent
    is_first_look = Q(kind=Referral.Kind.FIRST_LOOK)
    return sent.filter(is_first_look if among == Among.UNREAD else ~is_first_look)
