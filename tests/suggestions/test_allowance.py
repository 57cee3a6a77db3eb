"""Suggestions for extraction count toward the site's monthly limit."""

from screening.models import Job
from screening.services.core import jobs
from screening.services.language_model import allowance
from tests.mock_chat import Raw
from tests.suggestions.helpers import offered, suggest


def test_suggestions_wait_at_the_limit_and_come_once_it_is_raised(paper, model):
    allowance.set_limit(0)
    job = suggest(paper.sheet)
    assert not model.requests
    assert job.state == Job.State.QUEUED
    assert "if an admin raises the limit" in job.message

    allowance.set_limit(1)
    jobs.run(job.pk)
    assert offered(paper.sheet)
    assert allowance.current().used == 1


def test_a_long_wait_at_the_limit_leaves_a_job_its_patience_with_a_busy_server(paper, model):
    allowance.set_limit(0)
    job = suggest(paper.sheet)
    Job.objects.filter(pk=job.pk).update(attempts=24 * 20)  # it has looked once an hour
    allowance.set_limit(10)
    model.respond = lambda request: Raw(429, headers={"Retry-After": "30"})
    jobs.run(job.pk)
    job.refresh_from_db()
    assert job.state == Job.State.QUEUED
    assert "too many requests" in job.message
