"""Keep what is stored about a project's latest stop in step with the review: it lapses, and it can hold again.

Everything here runs under the project's lock.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from screening.models import Claim, Event, Project, Stage, Stop, Vote
from screening.queries import job_status, pool
from screening.queries.stopping import stop_validity, stops
from screening.rules.consensus import UNSETTLED, State
from screening.services.core import audit_log, jobs

_MAY_BE_RELEVANT = (State.INCLUDED, *UNSETTLED)


class StateChange(NamedTuple):
    """How the outcome of one citation's title and abstract has changed."""

    citation_id: int
    before: str
    after: str


def recheck(project: Project) -> None:
    """Call after any change to the pool, or to the settings that a stop depends on."""
    if stop := stops.history(project).first():
        if stops.can_hold(stop):
            _store(project, stop, stop_validity.why_lapsed(project, stop))
        _store_search_update(project, stop)


def recheck_after(project: Project, changes: Sequence[StateChange]) -> None:
    """Call after outcomes change. A full check reads the whole pool, so it is made only if they could matter."""
    stop = stops.history(project).first() if changes else None
    if stop is None or not stops.can_hold(stop):
        return
    changed = [change.citation_id for change in changes]
    read_before_stop = Vote.objects.filter(citation__in=changed, stage=Stage.ABSTRACT, at__lte=stop.at)
    if project.stopped_at:  # the stop holds, and a new find can end it
        may_matter = any(change.after in _MAY_BE_RELEVANT for change in changes)
    else:  # it has lapsed, and can hold again if a find is taken back
        may_matter = any(change.before in _MAY_BE_RELEVANT for change in changes)
    if may_matter or read_before_stop.exists():
        recheck(project)


def settle_or_reopen_single_votes(project: Project) -> None:
    """Call when a stop begins or ceases to hold. There may be too many to change under the lock, so a worker does."""
    if pool.records(project).filter(left_at_one_vote=True).exists():
        jobs.enqueue(job_status.RECOMPUTE_OUTCOMES, project)


def _store(project: Project, stop: Stop, why_lapsed: str) -> None:
    if why_lapsed == stop.stale_because:
        return
    if not why_lapsed:
        stop.ended_at = None
        audit_log.record(project, None, Event.Kind.STOP, "The stop holds again: what ended it has been taken back")
    elif stop.ended_at is None:
        stop.ended_at = timezone.now()
        summary = f"The stop no longer holds: {why_lapsed}"
        audit_log.record(project, None, Event.Kind.STOP, summary, lapsed_because=why_lapsed)
    stop.stale_because = why_lapsed
    stop.save(update_fields=["ended_at", "stale_because"])
    project.stopped_at = None if why_lapsed else stop.at
    project.save(update_fields=["stopped_at"])
    settle_or_reopen_single_votes(project)


def _store_search_update(project: Project, stop: Stop) -> None:
    """What is imported after a stop is a search update: read first and in full, so that the evidence counts again.

    If it outnumbers what the stop left unread, it joins the ranking instead, since that takes less reading.
    """
    assessment, _ = stops.findings(stop)
    revision = stops.revision(stop)
    newcomers = pool.citations(project).filter(source__joined_revision__gte=revision).count()
    is_update = project.stopped_at is None and 0 < newcomers <= assessment.unread
    if is_update and project.update_from is None:
        # Take back what reviewers were given earlier, so that the update comes first.
        Claim.objects.filter(member__project=project, stage=Stage.ABSTRACT).release()
    project.update_from = revision if is_update else None
    project.save(update_fields=["update_from"])
