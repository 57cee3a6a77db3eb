"""The job that has the language model read a project's citations, for as long as a lead has it on."""

from django.db.models import QuerySet

from screening.chat import Server
from screening.models import Briefing, Job, LanguageModelUse, Project
from screening.queries import pool
from screening.queries.job_status import latest_job
from screening.queries.language_model import backlog
from screening.queries.language_model.answers import briefing_for, prompt_of, use_of
from screening.services.core import jobs, locking, unasked_jobs
from screening.services.language_model import answers, asking, server
from screening.services.language_model.reader import Reader

_MOST_IN_A_TURN = 500
_POLL_SECONDS = 2
_READING = "Read"  # how the message of a job that has its turn begins
_WAITING = "Waiting while the model reads for another project"


def agreed_server(project: Project) -> Server | None:
    """The site's server, if this project's text may be sent there now."""
    use = use_of(project)
    configured = server.configured()
    if not use.is_on or configured is None or project.deleted_at or prompt_of(project).obstacle:
        return None
    return configured if (configured.address, configured.model) == (use.address, use.model) else None


def start(project: Project) -> None:
    """Under the lock: begin, or go on after a failure or Cancel."""
    latest = latest_job(project, backlog.READING)
    if latest is None or latest.state == Job.State.DONE:
        jobs.enqueue(backlog.READING, project, title="Reading with the language model")
    else:
        jobs.retry(latest)


def stop(project: Project) -> None:
    """Cancel the reading, and take a failure off the overview."""
    for job in project.jobs.filter(kind=backlog.READING):
        jobs.cancel(job)
    project.jobs.filter(kind=backlog.READING, state=Job.State.FAILED).delete()


def queue_due() -> None:
    """The scheduler calls this each minute, to take up new imports, corrected records and changed criteria.

    What has failed is tried again after a while. What a lead has cancelled stays so, since reading may cost money.
    """
    for use in LanguageModelUse.objects.filter(is_on=True, project__deleted_at=None).select_related("project"):
        project = use.project
        if _may_start(project) and backlog.waiting(project, briefing_for(project, use.model)).exists():
            with locking.locked(project):
                if _may_start(project):
                    start(project)


def run(job: Job) -> None:
    project = job.project
    assert project
    agreed = agreed_server(project)
    if agreed is None:
        return
    asking.wait_if_paused(job)
    # One project reads at a time. That keeps to the admin's limit on requests, and leaves the worker's other threads
    # free for imports.
    if _other_readings(job).filter(state=Job.State.RUNNING, message__startswith=_READING).exists():
        jobs.postpone(job, _POLL_SECONDS, _WAITING)
    briefing = answers.brief(project, agreed.model)
    citation_ids = backlog.next_up(project, briefing, _MOST_IN_A_TURN)
    if not citation_ids:
        return
    _take_a_turn(job, agreed, briefing, citation_ids)
    if _other_readings(job).filter(state=Job.State.QUEUED, message=_WAITING).exists():
        jobs.postpone(job, 3 * _POLL_SECONDS, _WAITING)
    jobs.requeue(job)


def _take_a_turn(job: Job, agreed: Server, briefing: Briefing, citation_ids: list[int]) -> None:
    project = briefing.project
    reader = Reader(job, agreed, briefing)
    total = pool.citations(project).count()
    read_before = total - backlog.waiting(project, briefing).count() - backlog.skipped(project, briefing).count()

    def may_go_on() -> bool:
        project.refresh_from_db()
        return agreed_server(project) == agreed and prompt_of(project).digest(agreed.model) == briefing.digest

    def show_progress() -> None:
        read = read_before + reader.stored
        jobs.report(job, read / max(total, 1), f"{_READING} {read:,} of {total:,} citations")

    try:
        reader.read(citation_ids, may_go_on, show_progress)
    finally:
        if reader.stored:
            answers.scores_added(project)


def _may_start(project: Project) -> bool:
    latest = latest_job(project, backlog.READING)
    was_cancelled = latest is not None and latest.state == Job.State.CANCELLED
    return not was_cancelled and unasked_jobs.may_start(latest) and agreed_server(project) is not None


def _other_readings(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(kind=backlog.READING).exclude(pk=job.pk)
