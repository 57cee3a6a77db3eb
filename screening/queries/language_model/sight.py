"""Who may see which of the language model's answers. Every page, route and export goes through here."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from screening.models import Member, ModelAnswer, Referral, Stage, Vote
from screening.queries.language_model import answers, history
from screening.queries.language_model.history import Step
from screening.rules.consensus import OPEN, UNSETTLED, Decision


def sees_all(member: Member) -> bool:
    return answers.use_of(member.project).shown_before_voting


def visible(member: Member, rows: QuerySet[ModelAnswer]) -> QuerySet[ModelAnswer]:
    """Narrow answers to those that cannot sway a vote that this member has yet to give."""
    if sees_all(member):
        return rows
    # Without the project, PostgreSQL reads every project's citations.
    return rows.filter(_seen_by(member), citation__project=member.project_id)


def _seen_by(member: Member) -> Q:
    """A condition on answers.

    Everyone sees them where they have voted, and an adjudicator on conflicts too. Leads and observers see them wherever
    a citation has all its votes and awaits no second look. A lead may also have chosen to look, on the record.
    """
    own_votes = Vote.objects.counted().filter(member=member, stage=Stage.ABSTRACT, citation=OuterRef("citation"))
    second_looks = Referral.objects.filter(citation=OuterRef("citation"), done=False)
    seen = Q(Exists(own_votes)) & ~Q(Exists(second_looks.filter(member=member)))
    if member.resolves:
        seen |= Q(citation__abstract_state__in=UNSETTLED)
    if member.leads or not member.screens:
        seen |= ~Q(citation__abstract_state__in=OPEN) & ~Q(Exists(second_looks))
    if member.leads:
        seen |= Q(citation__in=_looked_at(member, history.entries(member.project)))
    return seen


def hides_answers(lead: Member) -> bool:
    """Whether the project holds any answer, under any criteria, that this lead may not see."""
    stored = ModelAnswer.objects.filter(briefing__project=lead.project_id, citation__duplicate_of=None)
    return not sees_all(lead) and stored.exclude(_seen_by(lead)).exists()


def could_have_seen(member: Member, citation_ids: Collection[int]) -> set[int]:
    """Of the citations that a member is about to decide, those on which they may ever have seen an answer."""
    if not member.project.has_briefings:
        return set()
    stored = ModelAnswer.objects.filter(citation__in=citation_ids)
    first_answers = dict(stored.values_list("citation").annotate(first=Min("at")))
    if not first_answers:
        return set()
    entries = history.entries(member.project)
    all_seen_at = _all_seen_at(member, entries)
    seen = {pk for pk, answered_at in first_answers.items() if all_seen_at and answered_at <= all_seen_at}
    seen |= _looked_at(member, entries)

    earlier_votes = list(Vote.objects.filter(citation__in=list(first_answers), stage=Stage.ABSTRACT))
    # A vote opens the answer to its author, even if it was undone since.
    seen |= {vote.citation_id for vote in earlier_votes if vote.member_id == member.pk}
    for step, until in _sight_from_roles(member, entries).items():
        opened = _opened_by_role(member, step, until, earlier_votes)
        seen |= {pk for pk in opened if first_answers[pk] <= until}
    return seen & first_answers.keys()


def sight_from_role(member: Member) -> Step | None:
    """Which answers a member's present role opens to them, beyond those on which they have voted."""
    if member.leads or not member.screens:
        return Step.SAW_DECIDED
    return Step.SAW_CONFLICTS if member.resolves else None


def _sight_from_roles(member: Member, entries: list[history.Entry]) -> dict[Step, datetime]:
    """What the member's roles, past and present, have opened to them, and until when."""
    own = [entry for entry in entries if entry.member_id == member.pk]
    ended = [entry for entry in own if entry.step in (Step.SAW_DECIDED, Step.SAW_CONFLICTS)]
    until: dict[Step, datetime] = {entry.step: entry.at for entry in ended}
    present = sight_from_role(member)
    if present:
        until[present] = timezone.now()
    return until


def _opened_by_role(member: Member, step: Step, until: datetime, votes: list[Vote]) -> set[int]:
    """The citations of these votes that had been decided, or for an adjudicator in doubt, while the role lasted."""
    cast = [vote for vote in votes if vote.at <= until and vote.decision != Decision.WITHDRAWN]
    not_shown_now = [vote.pk for vote in cast if vote.shown_at is None]
    seen_before_an_undo = set(member.votes_seen.filter(pk__in=not_shown_now).values_list("id", flat=True))
    decisions: dict[int, set[str]] = defaultdict(set)
    for vote in cast:
        # A final decision goes on show at once, but keeps no trace of that if it is undone.
        if vote.was_on_show_by(until) or vote.ruling or vote.pk in seen_before_an_undo:
            decisions[vote.citation_id].add(vote.decision)
    if step == Step.SAW_DECIDED:
        return set(decisions)
    return {pk for pk, given in decisions.items() if len(given) > 1 or Decision.MAYBE in given}


def _looked_at(member: Member, entries: list[history.Entry]) -> set[int]:
    looks = [entry for entry in entries if entry.step == Step.LOOKED and entry.member_id == member.pk]
    return {pk for look in looks for pk in look.citations or () if pk}


def _all_seen_at(member: Member, entries: list[history.Entry]) -> datetime | None:
    """The last moment at which every answer was open to a member: on show to the team, or in an archive."""
    last = None
    is_shown = False
    for entry in entries:
        if entry.step in (Step.SHOWN, Step.HIDDEN):
            is_shown = entry.step == Step.SHOWN
        had_archive = entry.step == Step.LOOKED and entry.member_id == member.pk and entry.citations is None
        if entry.step == Step.HIDDEN or had_archive:
            last = entry.at
    return timezone.now() if is_shown else last
