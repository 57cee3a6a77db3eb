"""Suggestions for extraction count toward the site's monthly limit."""

from screening.models import Job
from screening.services.core import jobs
from screening.services.language_model import allowance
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
