"""Where a review's evidence about its unread citations begins. A draw says nothing of those it could not have hit."""

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet

from screening.learning.settings import DRAWS
from screening.models import Project, Stage, Vote
from screening.queries import pool
from screening.queries.stopping import stops


def starts_after(project: Project) -> int:
    """The last `read_order` to set aside, because of the latest import that still has unread citations."""
    growth = pool.last_growth(project)
    later_draws = Vote.objects.counted().filter(stage=Stage.ABSTRACT, chosen__in=DRAWS, read_order__gt=growth)
    return max(_end_of_old_order(project, growth, later_draws), _end_of_old_pilots(project, growth, later_draws))


def _end_of_old_pilots(project: Project, growth: int, later_draws: QuerySet[Vote]) -> int:
    """A pilot that has none of the import's citations is taken to have been drawn before it.

    The whole of it is set aside, since colleagues outside the pilot may go on to a newer ranking at once.
    """
    newcomers = pool.records(project).filter(pilot=OuterRef("pk"), source__joined_revision__gte=growth)
    old_pilots = list(project.pilots.exclude(Exists(newcomers)))
    if not old_pilots:
        return growth
    from_old_pilots = later_draws.filter(run=None, citation__pilot__in=old_pilots)
    return from_old_pilots.aggregate(last=Max("read_order", default=growth))["last"]


def _end_of_old_order(project: Project, growth: int, later_draws: QuerySet[Vote]) -> int:
    """After an import, the team may read on from an older ranking, or finish an audit that was drawn before it.

    That is set aside up to the first draw from a newer ranking. Only the few citations that reviewers already held
    come later, and they must not cost the evidence that was gathered meanwhile.
    """
    chosen_earlier = [Q(run__in=project.runs.filter(revision__lte=growth))]
    for stop in stops.history(project):
        audit = stops.audit_draws(stop)
        if audit.exists() and stops.revision(stop) <= growth:
            chosen_earlier.append(Q(run=None, citation__in=audit.values("citation")))
    orders: list[int] = []
    for way in chosen_earlier:  # asked apart, so that each can use its index
        orders += later_draws.filter(way).values_list("read_order", flat=True)
    if not orders:
        return growth
    from_newer_rankings = later_draws.filter(run__in=project.runs.filter(revision__gt=growth))
    first_newer = from_newer_rankings.aggregate(first=Min("read_order"))["first"]
    return max((order for order in orders if first_newer is None or order < first_newer), default=growth)
