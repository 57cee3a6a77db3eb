"""A trial of the language model on a few citations, before a lead turns it on. Its answers are kept and used."""

from screening.errors import UserError
from screening.models import Job, Member
from screening.queries.job_status import latest_job
from screening.queries.language_model import backlog, trials
from screening.queries.language_model.history import Step
from screening.rules.wording import counted
from screening.services.core import jobs, locking
from screening.services.language_model import answers, asking, choices, server
from screening.services.language_model.reader import Reader


def start(lead: Member, address: str, model: str) -> Job:
    """`address` and `model` are what the lead saw, and so agrees to."""
    with locking.locked(lead.project) as project:
        choices.server_seen(project, address, model)
        citation_ids = trials.sample(lead)
        if not citation_ids:
            raise UserError("There are no citations to try it on. Import some first.")
        latest = latest_job(project, backlog.TRIAL)
        if latest and latest.is_pending:
            raise UserError("A trial is under way. Wait for it, or cancel it.")
        answers.brief(project, model).failures.filter(citation__in=citation_ids).delete()
        host = server.host(address)
        summary = f"Tried the language model {model} at {host} on {counted(len(citation_ids), 'citation')}"
        choices.log(lead, Step.TRIAL, summary, model=model, host=host)
        title = "Trying the language model"
        return jobs.enqueue_afresh(
            backlog.TRIAL, project, title=title, address=address, model=model, citations=citation_ids
        )


def run(job: Job) -> None:
    project = job.project
    assert project
    agreed = choices.server_seen(project, job.arguments["address"], job.arguments["model"])
    asking.wait_if_paused(job)
    briefing = answers.brief(project, agreed.model)
    sample = job.arguments["citations"]
    left = list(backlog.waiting(project, briefing).filter(pk__in=sample).values_list("id", flat=True))
    if not left or project.deleted_at:
        return
    reader = Reader(job, agreed, briefing)

    def show_progress() -> None:
        read = len(sample) - len(left) + reader.stored
        jobs.report(job, read / len(sample), f"Read {read} of {len(sample)} citations")

    reader.read(left, lambda: server.configured() == agreed, show_progress)
    jobs.requeue(job)
