"""How screening has gone over time, as far as a member may see it."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from screening import access
from screening.learning.votes import Reading
from screening.models import Citation, Estimate, Member, Project, Stage, Vote
from screening.queries import per_request, pool, remembered
from screening.queries.votes import readings
from screening.rules.consensus import Decision, State

POINTS = 80  # on a chart
RULE_SETTINGS = ["stop_rule", "recall_target", "confidence"]
Item = TypeVar("Item")


def screening_has_begun(project: Project) -> bool:
    """Whether a reviewer has voted. Marking a known study is no screening."""
    return project.votes.filter(ruling=False).any()


def sees_totals(member: Member) -> bool:
    """Estimates are for whoever decides on the stop or sees every vote. A blind lead's leave out what is hidden."""
    return member.leads or not member.is_blind


def hidden(member: Member) -> QuerySet[Citation]:
    """Citations whose title and abstract carry a colleague's vote that this member may not see yet."""
    if not member.is_blind:
        return Citation.objects.none()
    colleagues = Vote.objects.counted().filter(citation=OuterRef("pk"), stage=Stage.ABSTRACT).exclude(member=member)
    waiting = pool.at_stage(member.project, Stage.ABSTRACT, State.PARTIAL).filter(Exists(colleagues))
    return waiting.exclude(pk__in=access.piloted_by_all(member.project)) if member.project.needs_senior else waiting


@remembered.until_the_review_changes
def count_hidden(member: Member) -> int:
    return hidden(member).count()


@per_request.once
def hidden_since(member: Member) -> datetime | None:
    """When the earliest title and abstract vote that is hidden from this member was cast.

    Whatever the workers made from every vote after that moment could give a hidden one away. That stays so if the vote
    or its import is undone.
    """
    if not member.is_blind:
        return None
    colleagues = Vote.objects.filter(stage=Stage.ABSTRACT, ruling=False).exclude(member=member)
    colleagues = colleagues.exclude(decision=Decision.WITHDRAWN)
    never_shown = colleagues.filter(project=member.project, shown_at=None)
    since = never_shown.aggregate(first=Min("at"))["first"]
    # A vote that was once on show can be hidden again. That is rare, and a simpler query tells whether to look.
    once_shown = colleagues.filter(shown_at__isnull=False)
    if since:
        once_shown = once_shown.filter(at__lt=since)
    # The two ask the same. Each lets the database start from the few: early votes, or citations that await a vote.
    project = member.project
    if project.targeted:
        reopened = once_shown.filter(project=project, citation__project=project, citation__abstract_state=State.PARTIAL)
    else:
        reopened = once_shown.filter(citation__in=pool.at_stage(project, Stage.ABSTRACT, State.PARTIAL))
    if not reopened.count():
        return since
    return once_shown.filter(citation__in=hidden(member)).aggregate(first=Min("at"))["first"] or since


def estimates(member: Member, since: datetime | None) -> QuerySet[Estimate]:
    """Those that count no vote which is hidden from this member, oldest first. `since` is `hidden_since`."""
    made = member.project.estimates.order_by("id")
    if since is None:
        return made.filter(viewer=None)
    return made.filter(Q(viewer=member) | Q(viewer=None, at__lt=since))


def readings_for(member: Member) -> list[Reading]:
    """What a blind member's estimate is made from. It is the same whatever the hidden votes say.

    With two reviewers, the few citations that await a vote count as unread. Where second votes are targeted, most
    never get one, so they count as exclusions. That comes true once every keep has had its second vote.
    """
    every_reading = readings.in_order(member.project)
    hidden_ids = set(hidden(member).values_list("id", flat=True))
    if member.project.targeted:
        return readings.as_if_excluded(every_reading, hidden_ids)
    return [reading for reading in every_reading if reading.row not in hidden_ids]


def read_in_sight(member: Member) -> int:
    """How many readings `readings_for` gives."""
    read = pool.read(member.project).count()
    return read if member.project.targeted else read - count_hidden(member)


@remembered.until_the_review_changes
def found_curve(member: Member) -> list[tuple[int, int]]:
    """(citations read, includes found), from zero. A step would betray a hidden vote: see `readings_for`."""
    read = pool.read(member.project).order_by("read_order")
    orders: QuerySet[Citation, Any] = read.values_list("read_order", flat=True)
    # Where second votes are targeted a hidden citation counts as read, so only the hidden includes matter.
    matter = hidden(member).filter(relevant=True) if member.project.targeted else hidden(member)
    unseen = set(matter.values_list("read_order", flat=True))
    seen = list(orders) if member.project.targeted else [order for order in orders if order not in unseen]
    includes = [order for order in orders.filter(relevant=True) if order not in unseen]
    curve = []
    for read_so_far in _evenly_spaced(range(len(seen) + 1)):
        found = bisect_right(includes, seen[read_so_far - 1]) if read_so_far else 0
        curve.append((read_so_far, found))
    return curve


def _evenly_spaced(items: Sequence[Item]) -> list[Item]:
    if len(items) <= POINTS:
        return list(items)
    return [items[round(step * (len(items) - 1) / POINTS)] for step in range(POINTS + 1)]
