"""How far the reviewers are with a second look at their own decisions."""

from typing import NamedTuple

from django.db.models import QuerySet

from screening.models import Event, Project, Referral
from screening.queries import pool


class OwnLooks(NamedTuple):
    done: int
    waiting: int
    being_chosen: bool
    none_left: bool  # the last time that a lead asked, nothing was worth a second look


def asked_for(project: Project) -> QuerySet[Referral]:
    """Those for a language model's nominations too, but none that left the project with an undone import."""
    return project.referrals.filter(kind=Referral.Kind.OWN_LOOK, citation__in=pool.citations(project))


def is_under_way(project: Project) -> bool:
    return asked_for(project).filter(done=False).exists()


def of(project: Project) -> OwnLooks:
    looks = asked_for(project).filter(role="")
    choosing = project.jobs.pending().filter(kind="choose_own_looks")
    last_round = project.events.filter(kind=Event.Kind.TEAM, detail__has_key="own_looks").order_by("id").last()
    return OwnLooks(
        done=looks.filter(done=True).count(),
        waiting=looks.filter(done=False).count(),
        being_chosen=choosing.exists(),
        none_left=last_round is not None and not last_round.detail["own_looks"],
    )
