"""How a pilot round is going, and what it showed."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from screening.models import Citation, Member, Pilot, Stage
from screening.queries import pool
from screening.queries.votes import agreement, conflicts
from screening.rules.consensus import OPEN, UNSETTLED


class Progress(NamedTuple):
    member: Member
    done: int
    left: int  # not `size - done`: a citation that a lead has settled awaits nobody


@dataclass(frozen=True)
class Round:
    pilot: Pilot
    number: int
    size: int
    progress: list[Progress]

    @property
    def finished(self) -> bool:
        return not any(each.left for each in self.progress)

    def left_for(self, member: Member) -> int:
        return sum(each.left for each in self.progress if each.member == member)


@dataclass(frozen=True)
class Discussion(conflicts.Case):
    changed_from: list[tuple[Member, str]]  # who has changed their vote since they could see the others, and from what


def sample(pilot: Pilot) -> QuerySet[Citation]:
    return pool.citations(pilot.project).filter(pilot=pilot)


def number(pilot: Pilot) -> int:
    return pilot.project.pilots.filter(pk__lte=pilot.pk).count()


def round_of(pilot: Pilot) -> Round:
    """Says who has voted, never how."""
    citations = sample(pilot)
    awaiting = 0 if pilot.closed_at else citations.filter(abstract_state__in=OPEN).count()
    votes = conflicts.counted_votes(pilot.project, Stage.ABSTRACT).filter(citation__in=citations, ruling=False)
    tallies = votes.values_list("member").annotate(
        done=Count("citation", distinct=True),
        still_open=Count("citation", distinct=True, filter=Q(citation__abstract_state__in=OPEN)),
    )
    voted = {pk: (done, still_open) for pk, done, still_open in tallies}
    progress = []
    people = pilot.participants.all() if pilot.closed_at else pilot.participants.awaited()
    for person in people.order_by("id"):
        done, still_open = voted.get(person.pk, (0, 0))
        progress.append(Progress(person, done, max(awaiting - still_open, 0)))
    return Round(pilot, number(pilot), citations.count(), progress)


def to_discuss(member: Member, pilot: Pilot) -> list[Discussion]:
    """Where people first disagreed, settled since or not, and whatever else is unsettled."""
    first = agreement.first_decisions(member, pilot)
    split = [pk for pk, kept in agreement.ratings(first).items() if len(set(kept.values())) > 1]
    citations = sample(pilot).filter(Q(pk__in=split) | Q(abstract_state__in=UNSETTLED))
    cases = conflicts.cases(member, Stage.ABSTRACT, citations.select_related("reference").order_by("id"))
    return [Discussion(**vars(case), changed_from=_changes(case, first[case.citation.pk])) for case in cases]


def _changes(case: conflicts.Case, first: dict[int, str | None]) -> list[tuple[Member, str]]:
    earlier = ((vote, first.get(vote.member_id)) for vote in case.votes)
    return [(vote.member, decision) for vote, decision in earlier if decision and decision != vote.decision]
