"""How screening has gone over time, as far as a member may see it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, QuerySet

from screening.learning.settings import Assessment
from screening.models import Citation, Member, Project, Stage, Vote
from screening.queries import learning, pool
from screening.rules.consensus import State

POINTS = 80
Item = TypeVar("Item")


def begun(project: Project) -> bool:
    """Whether a reviewer has voted. Marking a known study is no screening."""
    return project.votes.filter(ruling=False).exists()


def sees_totals(member: Member) -> bool:
    """Totals and estimates count votes that are still blind, so a blind reviewer gets none of them."""
    return member.leads or not member.is_blind


def hidden(member: Member) -> QuerySet[Citation]:
    """Citations whose title and abstract carry a colleague's vote that this member may not see yet."""
    if not member.is_blind:
        return Citation.objects.none()
    colleagues = Vote.objects.counted().filter(citation=OuterRef("pk"), stage=Stage.ABSTRACT).exclude(member=member)
    return pool.at_stage(member.project, Stage.ABSTRACT, State.PARTIAL).filter(Exists(colleagues))


def found_curve(member: Member) -> list[tuple[int, int]]:
    """(citations read, includes found), from zero. Hidden citations are left out: a step would betray their votes."""
    read = pool.records(member.project).filter(read_order__isnull=False).order_by("read_order")
    orders: QuerySet[Citation, Any] = read.values_list("read_order", flat=True)
    unseen = set(hidden(member).values_list("read_order", flat=True))
    seen = [order for order in orders if order not in unseen]
    includes = [order for order in orders.filter(relevant=True) if order not in unseen]
    return [(n, bisect_right(includes, seen[n - 1]) if n else 0) for n in _spaced(range(len(seen) + 1))]


def assessments(member: Member) -> list[Assessment]:
    """What the rule said along the way, by rising citations read. Of those that count hidden votes, only the last."""
    estimates = member.project.estimates.order_by("id")
    first_hidden = hidden(member).order_by("read_order").values_list("read_order", flat=True).first()
    earlier = estimates.filter(revision__lt=first_hidden) if first_hidden else estimates
    wanted = [
        *_spaced(list(earlier.values_list("id", flat=True))),
        *estimates.reverse().values_list("id", flat=True)[:1],
    ]
    kept: list[Assessment] = []
    for assessment in map(learning.assessment, estimates.filter(pk__in=wanted).reverse()):
        if assessment.read and (not kept or assessment.read < kept[-1].read):  # an undo takes the count back
            kept.append(assessment)
    return kept[::-1]


def _spaced(items: Sequence[Item]) -> list[Item]:
    if len(items) <= POINTS:
        return list(items)
    return [items[round(step * (len(items) - 1) / POINTS)] for step in range(POINTS + 1)]
