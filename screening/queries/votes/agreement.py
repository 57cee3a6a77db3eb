"""Agreement between reviewers, on whether to keep a citation. A maybe keeps it, as it does for the model."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

from django.db.models import QuerySet

from screening import access
from screening.models import Member, Pilot, Stage, Vote
from screening.queries.votes import independence, patterns
from screening.rules import agreement as rules
from screening.rules.consensus import Decision

Table = Counter[tuple[bool, bool]]  # how often (one kept it, the other kept it)
_KEEPS: dict[str | None, bool] = {
    Decision.INCLUDE.value: True,
    Decision.MAYBE.value: True,
    Decision.ONGOING.value: True,
    Decision.AWAITING.value: True,
    Decision.EXCLUDE.value: False,
}


@dataclass(frozen=True)
class Comparison:
    """One reviewer against another or, without `second`, against every colleague who read the same citations."""

    first: Member
    second: Member | None
    both_kept: int
    only_first: int
    only_second: int
    both_excluded: int
    percent: float | None  # a share, from 0 to 1
    kappa: float | None

    @property
    def compared(self) -> int:
        return self.both_kept + self.only_first + self.only_second + self.both_excluded

    @property
    def strength(self) -> str:
        return rules.strength(self.kappa)


@dataclass(frozen=True)
class Agreement:
    citations: int  # with independent votes from two or more people
    disagreements: int
    percent: float | None  # a share, from 0 to 1
    alpha: float | None
    pairs: list[Comparison]  # those who shared most come first
    reviewers: list[Comparison]

    @property
    def agreed(self) -> int:
        return self.citations - self.disagreements

    @property
    def strength(self) -> str:
        return rules.strength(self.alpha)


def agreement(member: Member, stage: str = Stage.ABSTRACT, pilot: Pilot | None = None) -> Agreement:
    """Over the citations whose votes this member may see."""
    units: Counter[tuple[bool, ...]] = Counter()
    pairs: dict[tuple[int, int], Table] = defaultdict(Counter)
    reviewers: dict[int, Table] = defaultdict(Counter)
    for voters, times in _visible_patterns(member, stage, pilot).items():
        rated = [(voter.member, _KEEPS[voter.decided_alone]) for voter in voters if voter.decided_alone in _KEEPS]
        if len(rated) > 1:
            units[tuple(kept for _, kept in rated)] += times
        for (one, one_kept), (other, other_kept) in combinations(rated, 2):
            pairs[one, other][one_kept, other_kept] += times
            reviewers[one][one_kept, other_kept] += times
            reviewers[other][other_kept, one_kept] += times
    people = member.project.members.in_bulk()
    compared = [_compare(people[one], people[other], table) for (one, other), table in sorted(pairs.items())]
    return Agreement(
        citations=units.total(),
        disagreements=sum(times for unit, times in units.items() if len(set(unit)) > 1),
        percent=rules.percent_agreement(units),
        alpha=rules.krippendorff_alpha(units),
        pairs=sorted(compared, key=lambda pair: -pair.compared),
        reviewers=[_compare(people[pk], None, table) for pk, table in sorted(reviewers.items())],
    )


def first_decisions(member: Member, pilot: Pilot) -> independence.Decisions:
    """The independent decisions that this member may see."""
    return independence.decisions(_visible_votes(member, Stage.ABSTRACT, pilot))


def ratings(decisions: independence.Decisions) -> dict[int, dict[int, bool]]:
    """By citation and then by reviewer, whether their independent decision kept it."""
    return {
        citation: {reviewer: _KEEPS[decision] for reviewer, decision in by_reviewer.items() if decision in _KEEPS}
        for citation, by_reviewer in decisions.items()
    }


def _visible_patterns(member: Member, stage: str, pilot: Pilot | None) -> Counter[patterns.Pattern]:
    if pilot:
        return patterns.count(member, _visible_votes(member, stage, pilot)).visible
    return patterns.at_stage(member, stage).visible


def _visible_votes(member: Member, stage: str, pilot: Pilot) -> QuerySet[Vote]:
    votes = independence.votes(member.project_id, stage)
    return access.visible(member, votes.filter(citation__pilot=pilot))


def _compare(first: Member, second: Member | None, table: Table) -> Comparison:
    return Comparison(
        first,
        second,
        both_kept=table[True, True],
        only_first=table[True, False],
        only_second=table[False, True],
        both_excluded=table[False, False],
        percent=(table[True, True] + table[False, False]) / table.total(),
        kappa=rules.cohen_kappa(table),
    )
