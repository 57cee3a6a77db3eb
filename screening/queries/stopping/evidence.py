"""What is no evidence about a review's unread citations. A draw says nothing of those it could not have hit."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from screening.learning.settings import DRAWS
from screening.models import Project, Referral, Stage, Vote
from screening.queries import pool
from screening.queries.stopping import stops


class SetAside(NamedTuple):
    """Ids of citations, because of the latest import that still has unread ones."""

    read_before: set[int]
    drawn_before: set[int]  # and read since, as when a reviewer already held them


def set_aside(project: Project) -> SetAside:
    growth = pool.last_growth(project)
    read_before = pool.records(project).filter(read_order__lte=growth).values_list("id", flat=True)
    later_draws = Vote.objects.counted().filter(stage=Stage.ABSTRACT, chosen__in=DRAWS, read_order__gt=growth)
    drawn_before: set[int] = set()
    for way in _ways_of_missing(project, growth):  # asked apart, so that each can use its index
        drawn_before.update(later_draws.filter(way).values_list("citation", flat=True))
    return SetAside(set(read_before), drawn_before)


def _ways_of_missing(project: Project, growth: int) -> Iterator[Q]:
    """Conditions on a vote whose draw may have missed the import that joined at this revision."""
    yield Q(run__in=project.runs.filter(revision__lte=growth))

    for stop in stops.history(project):
        audit = stops.audit_draws(stop)
        if audit.exists() and stops.revision(stop) <= growth:
            yield Q(run=None, citation__in=audit.values("citation"))

    # A pilot that has none of the import's citations is taken to have been drawn before it.
    newcomers = pool.records(project).filter(source__joined_revision__gte=growth)
    old_pilots = list(project.pilots.exclude(Exists(newcomers.filter(pilot=OuterRef("pk")))))
    if old_pilots:
        yield Q(run=None, citation__pilot__in=old_pilots)

    # Nothing records when a citation was drawn without any ranking. That is rare, so every such draw is set aside.
    if pool.records(project).filter(source__joined_revision__lt=growth).exists():
        audited = project.referrals.filter(kind=Referral.Kind.AUDIT).values("citation")
        yield Q(project=project, run=None, citation__pilot=None) & ~Q(citation__in=audited)
