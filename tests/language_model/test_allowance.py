"""The admin's limit on the site's requests in a month."""

from datetime import UTC, date, datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts import tokens
from screening.models import Job
from screening.queries.job_status import latest_job
from screening.queries.language_model import answers, backlog
from screening.services.core import jobs
from screening.services.language_model import allowance, reading, trial
from tests import factories
from tests.language_model.helpers import agree, work
from tests.language_model.test_setting_up import save
from tests.mock_chat import MODEL, Raw

PAUSED = "Paused: the site has reached its limit of 4 requests a month."


def take_a_turn(review, kind=backlog.READING):
    job = latest_job(review.project, kind)
    jobs.run(job.pk)
    job.refresh_from_db()
    return job


@pytest.fixture
def limited(review, model):
    """The model is to read the review's six citations, and the site may send four requests."""
    allowance.set_limit(4)
    agree(review.project, model)
    reading.queue_due()
    return review


def test_reading_pauses_at_the_limit_and_keeps_what_it_has_read(limited, model, as_):
    take_a_turn(limited)
    job = take_a_turn(limited)
    assert len(model.requests) == 4
    assert answers.current(limited.project).count() == 4
    assert job.state == Job.State.QUEUED
    page = as_(limited.lead).get(reverse("language_model", args=[limited.project.pk])).text
    assert PAUSED in page
    assert "This site has 0 of its 4 requests left" in page


def test_reading_goes_on_when_an_admin_raises_the_limit(limited, model, as_):
    job = take_a_turn(limited)
    assert job.due_at > timezone.now()
    admin = as_(factories.user("admin", is_admin=True))
    assert "The model is paused for every project." in admin.get(reverse("admin_services")).text
    assert "<b>4 of 6</b> requests are used" in save(admin, model.address, monthly_limit=6)
    job.refresh_from_db()
    assert job.due_at <= timezone.now()
    work()
    job.refresh_from_db()
    assert job.state == Job.State.DONE  # though it took the very last request
    assert len(model.requests) == 6


def test_reading_goes_on_when_the_month_turns(limited, model, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 12, 31, 23, 30, tzinfo=UTC))
    job = take_a_turn(limited)
    assert "by itself on 1 January" in job.message
    assert job.due_at == datetime(2031, 1, 1, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: job.due_at)
    work()
    assert len(model.requests) == 6
    assert allowance.current() == allowance.Allowance(used=2, limit=4, renews_on=date(2031, 2, 1))


def test_a_trial_keeps_to_the_limit_too(review, model, client):
    allowance.set_limit(4)
    trial.start(review.lead, model.address, MODEL)
    assert take_a_turn(review, backlog.TRIAL).message.startswith(PAUSED)
    assert len(model.requests) == 4
    headers = {"Authorization": f"Bearer {tokens.create(review.lead.user, 'Tests')}"}
    status = client.get(f"/api/v1/projects/{review.project.pk}/language-model", headers=headers).json()
    assert status["allowance"]["used"] == 4


@pytest.mark.parametrize(("status", "is_counted"), [(503, False), (401, False), (500, True), (400, True)])
def test_only_a_request_that_the_server_turned_away_is_not_counted(limited, model, status, is_counted):
    model.respond = lambda request: Raw(status)
    take_a_turn(limited)
    assert model.requests
    assert allowance.current().used == (4 if is_counted else 0)


def test_a_site_has_a_limit_before_any_admin_has_thought_of_one(db):
    assert allowance.current().limit == allowance.USUAL_LIMIT
