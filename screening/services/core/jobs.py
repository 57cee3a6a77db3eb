"""Background work. A job is a row written in the transaction that needs it; the message only wakes a worker.

A handler takes its `Job`, may be run more than once, and raises `UserError` to fail with a message for people.
"""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, NoReturn, TypeVar

from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from screening.errors import UserError
from screening.models import Job, Project
from screening.queries import remembered
from screening.services.core import job_messages, outages

logger = logging.getLogger(__name__)
T = TypeVar("T")

LEASE_SECONDS = 20
RESEND_SECONDS = 5
TURN_SECONDS = 20  # of a long job, before other projects' jobs get a turn
MOST_DEATHS = 5  # of the workers that run one job, each within a day of the last
MOST_WAITS_FOR_AN_OUTAGE = 500  # likewise


class Interrupted(Exception):
    """The job was cancelled, or given to another worker."""


def enqueue(
    kind: str, project: Project | None, *, title: str = "", delay: float = 0, lane: str = "", **arguments: Any
) -> Job:
    """Queue a job, unless the same one is already waiting.

    Jobs with equal arguments run one at a time and in order, and so do a project's jobs that name the same `lane`.
    """
    owner = project.pk if project else ""
    key = f"{lane}:{owner}" if lane else f"{kind}:{owner}:{json.dumps(arguments, sort_keys=True)}"
    with transaction.atomic():
        # Locked, so that no worker starts it before the caller's changes are committed.
        waiting = Job.objects.select_for_update().filter(key=key, kind=kind, state=Job.State.QUEUED)
        job = next((each for each in waiting if not lane or each.arguments == arguments), None)
        if job is None:
            job = Job.objects.create(
                project=project,
                kind=kind,
                arguments=arguments,
                key=key,
                title=title[:300],
                due_at=_seconds_from_now(delay or RESEND_SECONDS),
            )
        if not delay:
            _wake(job)
    return job


def enqueue_afresh(kind: str, project: Project, *, title: str, **arguments: Any) -> Job:
    """Queue a job in place of any of its kind that failed or were cancelled, which can then no longer be retried.

    The kind is its lane, so its arguments may be too long for a key.
    """
    project.jobs.filter(kind=kind, state__in=[Job.State.FAILED, Job.State.CANCELLED]).delete()
    return enqueue(kind, project, title=title, lane=kind, **arguments)


def report(job: Job, progress: float | None, message: str = "") -> None:
    """Show progress, and raise `Interrupted` unless the job is still this worker's.

    Inside a transaction, it also keeps a second run of the job from writing until that transaction ends.
    """
    if not _if_owned(job).update(progress=progress, message=message, due_at=_seconds_from_now(LEASE_SECONDS)):
        raise Interrupted


def check_ownership(job: Job) -> None:
    """Raise `Interrupted` unless the job is still this worker's, as `report` does, leaving the progress as it is."""
    if not _if_owned(job).update(due_at=_seconds_from_now(LEASE_SECONDS)):
        raise Interrupted


def step_progress(
    job: Job, message: str, start: float, end: float, *, cancellable: bool = True
) -> Callable[[float], None]:
    """A callback for one step of a job. It shows the step's progress, from 0 to 1, between `start` and `end`."""

    def show(share: float) -> None:
        try:
            report(job, start + share * (end - start), message)
        except Interrupted:
            if cancellable:
                raise

    return show


def override_cancel(job: Job) -> None:
    """Mark a cancelled job as done. Call it at the end of work that had to be finished once it had started."""
    Job.objects.filter(pk=job.pk, state=Job.State.CANCELLED).update(state=Job.State.DONE)


@contextmanager
def transaction_if_owned(job: Job) -> Iterator[None]:
    """A transaction that commits only if the job is still this worker's. Otherwise it raises `Interrupted`."""
    with transaction.atomic():
        check_ownership(job)
        yield


def remember(job: Job, **facts: Any) -> None:
    """Add to the job's stored arguments, so that a later turn or attempt knows how far this one got."""
    with transaction_if_owned(job):
        job.arguments |= facts
        job.save(update_fields=["arguments"])


def requeue(job: Job) -> NoReturn:
    """Go to the back of the queue, so that a job of hours does not keep a worker from others."""
    _if_owned(job).update(state=Job.State.QUEUED, due_at=_seconds_from_now(RESEND_SECONDS))
    _wake(job)
    raise Interrupted


class Turn:
    """A spell of work by a long job that saves as it goes."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._ends = time.monotonic() + TURN_SECONDS

    @property
    def is_over(self) -> bool:
        return time.monotonic() >= self._ends

    def give_way_if_over(self) -> None:
        if self.is_over:
            requeue(self._job)


def in_turns(job: Job, items: Iterable[T]) -> Iterator[T]:
    """The items of a job's work, between which it gives way to other jobs. It must save each one as it goes."""
    turn = Turn(job)
    for number, item in enumerate(items):
        if number:
            turn.give_way_if_over()
        yield item


def postpone(job: Job, seconds: float, message: str) -> NoReturn:
    """Stop for now, saying why. The scheduler starts the job again when the time has passed."""
    _if_owned(job).update(state=Job.State.QUEUED, message=message, due_at=_seconds_from_now(seconds))
    raise Interrupted


def cancel(job: Job) -> None:
    Job.objects.pending().filter(pk=job.pk).update(state=Job.State.CANCELLED, finished_at=timezone.now())


def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    # The count goes on rising, since it tells this run from any earlier one that has yet to notice its end.
    if ended.update(
        state=Job.State.QUEUED, message="", progress=None, finished_at=None, due_at=_seconds_from_now(RESEND_SECONDS)
    ):
        _wake(job)


def run(job_id: int) -> None:
    try:
        with transaction.atomic():
            earlier = Job.objects.filter(key=OuterRef("key"), state=Job.State.QUEUED, pk__lt=job_id)
            waiting = Job.objects.filter(~Exists(earlier), pk=job_id, state=Job.State.QUEUED)
            if not waiting.update(
                state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=_seconds_from_now(LEASE_SECONDS)
            ):
                return
            job = Job.objects.select_related("project").get(pk=job_id)
    except IntegrityError:  # a job with the same key is running, and wakes this one when it ends
        return
    logger.info("Took job %s (%s) of project %s", job.pk, job.kind, job.project_id)
    try:
        with _renewing_lease(job):
            if job.project and job.kind in remembered.unlogged_jobs():
                Project.objects.filter(pk=job.project.pk).update(last_job_at=timezone.now())
            import_string(settings.JOBS[job.kind][1])(job)
    except Interrupted:
        pass
    except UserError as error:
        _retry_through_outage(_end, job, Job.State.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        _retry_through_outage(_end_or_wait, job, error)
    else:
        _retry_through_outage(_end, job, Job.State.DONE)
    next_with_key = Job.objects.filter(key=job.key, state=Job.State.QUEUED).exclude(pk=job.pk).order_by("id").first()
    if next_with_key:
        _wake(next_with_key)


def sweep() -> None:
    """Take jobs back from dead workers, and send again whatever a broker may have lost."""
    now = timezone.now()
    for job in Job.objects.pending().filter(due_at__lte=now):
        unchanged = Job.objects.filter(pk=job.pk, state=job.state, due_at=job.due_at)
        with transaction.atomic():
            if not unchanged.update(state=Job.State.QUEUED, due_at=_seconds_from_now(RESEND_SECONDS)):
                continue
            if job.state == Job.State.RUNNING and is_once_too_often(job, "deaths", MOST_DEATHS):
                message = "The worker died each time it tried this. It may be short of memory."
                Job.objects.filter(pk=job.pk).update(state=Job.State.FAILED, message=message, finished_at=now)
            else:
                _wake(job)


def expire_leases(queue: str) -> None:
    """Let the next sweep take a queue's running jobs without waiting for their leases, as none has a worker."""
    Job.objects.filter(kind__in=kinds_on(queue), state=Job.State.RUNNING).update(due_at=timezone.now())


def kinds_on(queue: str) -> list[str]:
    return [kind for kind, (its_queue, _) in settings.JOBS.items() if its_queue == queue]


def is_once_too_often(job: Job, mishaps: str, most: int) -> bool:
    """Count one more of a job's mishaps. `attempts` will not do: it also rises with each retry, wait and turn."""
    key = f"{mishaps}:{job.pk}"
    count = cache.get(key, 0) + 1
    cache.set(key, count % most, 24 * 3600)  # a retry starts from none
    return count == most


def _seconds_from_now(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def _if_owned(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


def _wake(job: Job) -> None:
    transaction.on_commit(lambda: job_messages.wake(settings.JOBS[job.kind][0], job.pk))


def _retry_through_outage(record: Callable[..., None], *arguments: Any) -> None:
    """Record how a job ended as soon as the database allows, or it would be taken for a dead worker's."""
    while True:
        try:
            return record(*arguments)
        except Exception as error:
            # Inside a transaction, the caller's work is lost, and the job with it.
            if connection.in_atomic_block or not outages.is_outage(error):
                raise
            connection.close()
            time.sleep(1)


def _end(job: Job, state: Job.State, message: str = "") -> None:
    with transaction.atomic():
        if state == Job.State.DONE or not job.title:  # routine work keeps only its newest failure
            _delete_earlier_failures(job)
        if state == Job.State.DONE and not job.title:
            _if_owned(job).delete()
        else:
            _if_owned(job).update(state=state, message=message, finished_at=timezone.now())


def _delete_earlier_failures(job: Job) -> None:
    """A key holds the arguments that its job was queued with, unless it is a lane's, which unlike jobs share."""
    failed = Job.objects.filter(key=job.key, state=Job.State.FAILED)
    is_in_a_lane = not job.key.endswith("}")
    if is_in_a_lane:
        # This job may have remembered more on its way than the failed one did.
        same_work = [each.pk for each in failed if each.arguments.items() <= job.arguments.items()]
        failed = failed.filter(pk__in=same_work)
    failed.delete()


def _end_or_wait(job: Job, error: Exception) -> None:
    if outages.is_outage(error) and not is_once_too_often(job, "outages", MOST_WAITS_FOR_AN_OUTAGE):
        message = "Waiting for the database or for disk space"
        _if_owned(job).update(
            state=Job.State.QUEUED, message=message, due_at=_seconds_from_now(min(2 * job.attempts, 60))
        )
    elif isinstance(error, PermissionError):
        message = "Siftwell is not permitted to use one of its files or folders. The server's log names it."
        _end(job, Job.State.FAILED, message)
    elif isinstance(error, FileNotFoundError):
        _end(job, Job.State.FAILED, "A file that this needs is missing from the server. The server's log names it.")
    else:
        _end(job, Job.State.FAILED, f"Siftwell hit an unexpected {type(error).__name__}. The server's log has more.")


@contextmanager
def _renewing_lease(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE_SECONDS / 4):
            with suppress(DatabaseError):
                _if_owned(job).update(due_at=_seconds_from_now(LEASE_SECONDS))
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
