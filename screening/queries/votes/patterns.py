"""Who voted with whom, and how. Citations that were voted on in the same way are counted together.

Nearly every citation has one or two votes that never changed, and the database counts those. The rest go through
`independence.decisions` one by one.
"""

import sys
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When

from screening import access
from screening.models import Member, Source, Vote
from screening.models.work import COUNTED, NOT_UNDONE
from screening.queries import id_lists, remembered
from screening.queries.imports.sources import BROUGHT_ALONG
from screening.queries.votes import independence
from screening.rules.consensus import Decision

_DECISIONS = [None, *(decision.value for decision in Decision)]
_ADVISED = Q(independent=True, saw_model_answer=True)
_UNUSUAL = -1  # in place of a voter's number
_GROUPS = f"""
    SELECT visible = 1, one, other, CASE WHEN size > 2 OR one = {_UNUSUAL} THEN voted_on END, count(*) FROM (
        SELECT voted_on, min(voter) AS one, max(voter) AS other, min(visible) AS visible, count(*) AS size
        FROM ({{votes}}) AS votes GROUP BY voted_on
    ) AS citations GROUP BY 1, 2, 3, 4
"""


class Voter(NamedTuple):
    """A reviewer with a current vote on a citation."""

    member: int
    decided_alone: str | None  # as in `independence.decisions`
    imported: bool  # their vote came in a file
    advised: bool  # they voted blind to their colleagues, but in sight of the language model's answer


Pattern = tuple[Voter, ...]  # by member


class Patterns(NamedTuple):
    """How many citations have each pattern."""

    visible: Counter[Pattern]
    hidden: Counter[Pattern]  # of the citations with any vote that the member may not see


@remembered.until_the_review_changes
def at_stage(member: Member, stage: str) -> Patterns:
    return count(member, independence.votes(member.project_id, stage))


def count(member: Member, history: QuerySet[Vote]) -> Patterns:
    """`history` comes from `independence.votes`."""
    patterns: dict[bool, Counter[Pattern]] = {True: Counter(), False: Counter()}  # by whether they are visible
    unusual: dict[bool, list[int]] = defaultdict(list)
    for is_visible, one, other, citation, size in _groups(member, history):
        if citation:
            unusual[is_visible].append(citation)
        else:
            patterns[is_visible][tuple(map(_from_number, sorted({one, other})))] += size
    for is_visible, citations in unusual.items():
        patterns[is_visible].update(one_by_one(history.filter(citation__in=id_lists.listed(citations))))
    return Patterns(visible=patterns[True], hidden=patterns[False])


def one_by_one(history: QuerySet[Vote]) -> Counter[Pattern]:
    """What `count` finds, visible and hidden together, for any history."""
    cast_here = set(history.filter(COUNTED).exclude(BROUGHT_ALONG).values_list("citation", "member"))
    advised = set(history.filter(NOT_UNDONE & _ADVISED).values_list("citation", "member"))
    patterns: Counter[Pattern] = Counter()
    for citation, decisions in independence.decisions(history).items():
        voters = [
            Voter(member, decision, (citation, member) not in cast_here, (citation, member) in advised)
            for member, decision in sorted(decisions.items())
        ]
        patterns[tuple(voters)] += 1
    return patterns


def _groups(member: Member, history: QuerySet[Vote]) -> list[tuple[bool, int, int, int | None, int]]:
    """Citations alike in whether they are visible and in their two voters, and how many. Unusual ones stand alone."""
    has_a_past = ~COUNTED | Q(undo=True) | ~Q(origin=F("citation"))
    votes = history.values(
        # Grouped by the bare column, PostgreSQL would walk its index through every project's votes.
        voted_on=F("citation_id") + 0,
        voter=Case(When(has_a_past, then=_UNUSUAL), default=_as_number(member.project_id)),
        visible=Case(When(access.may_see(member, Vote), then=1), default=0) if member.is_blind else Value(1),
    )
    # Django cannot group the rows of a subquery. With a limit, the database works out each row's values only once.
    query, parameters = votes[: sys.maxsize].query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_GROUPS.format(votes=query), parameters)
        return cursor.fetchall()


def _as_number(project_id: int) -> Any:
    """A vote's `Voter` as one number, so that a citation's two voters are the least and the greatest."""
    decisions = [When(decision=each, then=place) for place, each in enumerate(_DECISIONS) if each]
    # The first test settles it for any vote that was cast here, without a look at its citation.
    imported = Q(at__in=Source.objects.filter(project=project_id).values("created_at"))
    imported &= Q(Exists(Vote.objects.filter(BROUGHT_ALONG, pk=OuterRef("pk"))))
    number = F("member_id") * len(_DECISIONS) + Case(When(independent=False, then=0), *decisions)
    number = number * 2 + Case(When(imported, then=1), default=0)
    return number * 2 + Case(When(_ADVISED, then=1), default=0)


def _from_number(number: int) -> Voter:
    number, advised = divmod(number, 2)
    number, imported = divmod(number, 2)
    member, decision = divmod(number, len(_DECISIONS))
    return Voter(member, _DECISIONS[decision], bool(imported), bool(advised))
