"""Make a demo: one that is under way and leaves work at each stage, or one that is finished."""

from collections.abc import Callable

from django.db import transaction

from accounts.models import User
from screening.models import Job, Member
from screening.services.core import jobs
from screening.services.living import versions
from screening.services.projects import demo
from sentences.services.demo import extracting

JOB = "finish_demo"


@transaction.atomic
def under_way(user: User) -> Member:
    """Returns its lead. It is ready at once."""
    lead = demo.create(user, finished=False)
    demo.import_searches(lead)
    demo.begin_screening(lead)
    extracting.begin(lead)
    return lead


@transaction.atomic
def finished(user: User) -> Member:
    """Returns its lead. A worker plays the review through, since that needs the ranking."""
    lead = demo.create(user, finished=True)
    jobs.enqueue(JOB, lead.project, title="Building the demo", member=lead.pk, steps_done=0)
    return lead


def finish(job: Job) -> None:
    """Each step is committed with a note that it is done, so a second run goes on where the first ended."""
    lead = Member.objects.select_related("project").get(pk=job.arguments["member"])
    steps: list[tuple[str, Callable[[Member], bool | None]]] = [
        ("Importing the searches", _import),
        ("Screening titles and abstracts", demo.screen_a_batch),
        ("Assessing full texts", demo.assess_full_texts),
        ("Setting up the forms", extracting.set_up_forms),
        ("Extracting data and judging risk of bias", extracting.finish_a_study),
        ("Freezing the report", _freeze),
    ]
    while job.arguments["steps_done"] < len(steps):
        message, step = steps[job.arguments["steps_done"]]
        jobs.report(job, job.arguments["steps_done"] / len(steps), message)
        with jobs.transaction_if_owned(job):
            # A long step does a little at a time, so that nobody's vote waits, and returns False until it is done.
            if step(lead) is not False:
                jobs.remember(job, steps_done=job.arguments["steps_done"] + 1)


def _import(lead: Member) -> None:
    demo.import_searches(lead)
    demo.merge_possible_duplicates(lead)
    demo.retrain(lead.project)


def _freeze(lead: Member) -> None:
    versions.start(lead, "As first submitted", check_retractions=False)
