"""The votes and the reading time that people have put into titles and abstracts."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet, Sum
from django.utils import timezone

from screening import access
from screening.models import Chosen, Member, Project, Stage, Vote
from screening.models.work import COUNTED
from screening.queries import pool, remembered
from screening.queries.stopping import totals
from screening.rules.burden import FEWEST_FOR_A_PACE, Effort
from screening.rules.consensus import Decision

LATELY = timedelta(days=14)


@dataclass(frozen=True)
class Reviewer:
    member: Member
    votes: int = 0
    timed: int = 0
    seconds: float | None = None
    last_at: datetime | None = None
    seen: int = 0  # votes that whoever asks may see
    kept: int = 0  # includes and maybes among those

    @property
    def pace(self) -> float | None:
        """Seconds a vote."""
        return self.seconds / self.timed if self.seconds else None

    @property
    def hours(self) -> float | None:
        return self.seconds and self.seconds / 3600

    @property
    def include_rate(self) -> float | None:
        return self.kept / self.seen if self.seen else None


def effort(project: Project) -> Effort:
    now = timezone.now()
    sums = _sums(project, now.replace(minute=0, second=0, microsecond=0) - LATELY)
    per_day = None
    if sums["recent"] >= FEWEST_FOR_A_PACE:
        per_day = sums["recent"] / max(1, (now - sums["since"]) / timedelta(days=1))
    return Effort(sums["votes"], sums["timed"], sums["total"], per_day)


def reviewers(member: Member) -> list[Reviewer]:
    """Everyone who screens or has voted, busiest first. A blind reviewer gets only their own figures."""
    people = member.project.members.all()
    if not totals.sees_totals(member):
        people = people.filter(pk=member.pk)
    figures = _figures(member)
    rows = [
        Reviewer(person, *figures.get(person.pk, ()))
        for person in people.order_by("id")
        if person.pk in figures or (person.screens and person.user_id and not person.removed_at)
    ]
    return sorted(rows, key=lambda row: -row.votes)


@remembered.until_the_review_changes
def _sums(project: Project, lately_from: datetime) -> dict[str, Any]:
    lately = COUNTED & Q(at__gt=lately_from) & ~Q(chosen=Chosen.IMPORTED)
    return _votes(project).aggregate(
        votes=Count("id", filter=COUNTED),
        timed=Count("seconds"),
        total=Sum("seconds", default=0),
        recent=Count("id", filter=lately),
        since=Min("at", filter=lately),
    )


@remembered.until_the_review_changes
def _figures(member: Member) -> dict[int, list[Any]]:
    """By the id of each person who has voted, the fields of their `Reviewer` after the first."""
    votes = _votes(member.project)
    if not totals.sees_totals(member):
        votes = votes.filter(member=member)
    work = votes.values_list("member").annotate(
        votes=Count("id", filter=COUNTED), timed=Count("seconds"), total=Sum("seconds"), last=Max("at")
    )
    seen = access.visible(member, votes.filter(COUNTED)).values_list("member")
    kept = seen.annotate(seen=Count("id"), kept=Count("id", filter=~Q(decision=Decision.EXCLUDE)))
    rates = {pk: figures for pk, *figures in kept}
    return {pk: figures + rates.get(pk, []) for pk, *figures in work}


def _votes(project: Project) -> QuerySet[Vote]:
    votes = Vote.objects.filter(project=project, stage=Stage.ABSTRACT, ruling=False)
    return pool.on_records(project.pk, votes)
