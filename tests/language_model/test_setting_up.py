"""The admin's and the lead's pages, and the same through the API."""

import io
import logging

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from accounts import tokens
from screening.models import SiteSetting
from screening.queries.job_status import latest_job
from screening.queries.language_model import answers, backlog, history
from screening.services.language_model import server
from screening.services.projects import project_setup
from screening.services.site import service_checks
from tests import factories
from tests.language_model.helpers import agree, try_it, work
from tests.mock_chat import KEY, MODEL, Raw


@pytest.fixture
def admin(db, as_):
    return as_(factories.user("admin", is_admin=True))


def save(admin, address, key="", monthly_limit=500):
    form = {"model-address": address, "model-name": MODEL, "model-key": key, "model-parallel": 2}
    form["model-monthly_limit"] = monthly_limit
    return admin.post(reverse("admin_set_language_model"), form, follow=True).text


def press(client, review, route, **form):
    page = reverse("language_model", args=[review.project.pk])
    return client.post(reverse(route, args=[review.project.pk]), form, follow=True, headers={"Referer": page}).text


def test_the_key_is_used_for_the_test_and_is_never_shown_or_logged(admin, model, caplog):
    caplog.set_level(logging.DEBUG)
    server.remove()
    saved = save(admin, f"{model.address}/chat/completions/", KEY)
    assert not model.requests
    tested = admin.post(reverse("admin_test_language_model"), follow=True).text
    assert "gave a well-formed answer" in tested
    assert model.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    stored = str(SiteSetting.objects.values_list("value", flat=True))
    for text in (saved, tested, caplog.text, stored, repr(server.configured())):
        assert KEY not in text


def test_the_key_is_kept_for_its_address_and_forgotten_with_it(admin, model):
    save(admin, model.address)
    assert server.configured().key == KEY
    assert "Saved without a key" in save(admin, f"{model.address}/other")
    assert server.configured().key == ""
    save(admin, model.address)
    assert server.configured().key == ""


@pytest.mark.parametrize(
    "address", ["ftp://{}", "{}", "http://", "http://me:secret@{}", "http://{}?key=1", "http://{} x"]
)
def test_an_address_that_is_wrong_or_holds_a_secret_is_refused(admin, model, address):
    assert "Address of the server:" in save(admin, address.format(model.address.removeprefix("http://")))
    assert server.configured().address == model.address


def test_the_command_checks_the_model_only_if_there_is_one(model, monkeypatch):
    for other in ("pubmed", "openalex_key", "openalex_works"):
        monkeypatch.setattr(service_checks, other, lambda: "Not asked in this test")
    model.respond = lambda request: Raw(404)
    output = io.StringIO()
    with pytest.raises(CommandError, match="1 of 4"):
        call_command("check_services", stdout=output)
    assert "FAILED  The language model's server answered HTTP 404" in output.getvalue()
    server.remove()
    call_command("check_services", stdout=output)
    assert len(model.requests) == 1


def test_a_lead_sees_the_cost_tries_it_and_turns_it_on_and_off(review, model, as_):
    factories.citations(review.project, [factories.record(n) for n in range(10, 30)])
    lead = as_(review.lead)
    seen = {"address": model.address, "model": MODEL}
    page = lead.get(reverse("language_model", args=[review.project.pk])).text
    assert model.address in page
    assert "take 26 requests" in page
    assert "Try the model on 20 citations first" in press(lead, review, "turn_language_model_on", **seen)

    press(lead, review, "try_language_model", **seen)
    work()
    page = lead.get(reverse("language_model", args=[review.project.pk])).text
    assert "usable answer on 20 of 20" in page
    assert "take 6 requests, with roughly 1,800 tokens in and 240 out" in page
    assert answers.current_scores(review.project) == {}

    press(lead, review, "turn_language_model_on", **seen)
    press(lead, review, "turn_language_model_on", **seen)
    work()
    assert len(model.requests) == 26
    press(lead, review, "turn_language_model_off")
    press(lead, review, "turn_language_model_off")
    entries = history.entries(review.project)
    assert [entry.step for entry in entries] == ["trial", "on", "off"]
    assert entries[1].model == MODEL
    assert entries[1].host == server.host(model.address)


@pytest.mark.parametrize("route", ["try_language_model", "turn_language_model_on"])
def test_a_page_that_showed_another_server_agrees_to_nothing(review, model, as_, route):
    try_it(review, model)
    model.requests.clear()
    factories.citations(review.project, [factories.record(10)])
    server.save(f"{model.address}/other", MODEL, None)
    assert "Nothing was sent" in press(as_(review.lead), review, route, address=model.address, model=MODEL)
    work()
    assert not model.requests


def test_a_trial_that_was_waiting_when_the_address_changed_sends_nothing(review, model, as_):
    press(as_(review.lead), review, "try_language_model", address=model.address, model=MODEL)
    server.save(f"{model.address}/other", MODEL, None)
    work()
    assert latest_job(review.project, backlog.TRIAL).state == "failed"
    assert not model.requests


@pytest.mark.parametrize(("lines", "words"), [(0, "needs criteria"), (41, "at most 40 criteria")])
def test_criteria_that_it_cannot_answer_are_refused(review, model, as_, lines, words):
    project_setup.change(review.lead, inclusion_criteria="A line\n" * lines, exclusion_criteria="")
    assert words in press(as_(review.lead), review, "try_language_model", address=model.address, model=MODEL)
    assert not review.project.jobs.filter(kind=backlog.TRIAL).exists()


def test_a_lead_is_told_what_changing_the_criteria_costs(review, model, as_):
    page = reverse("settings", args=[review.project.pk])
    assert "reads every citation again" not in as_(review.lead).get(page).text
    agree(review.project, model)
    assert "reads every citation again" in as_(review.lead).get(page).text


def test_a_script_can_do_the_same(review, model):
    api = Client(headers={"Authorization": f"Bearer {tokens.create(review.lead.user, 'Tests')}"})
    path = f"/api/v1/projects/{review.project.pk}/language-model"
    factories.vote(review.lead, review.rows[0], "include")
    status = api.get(path)
    assert KEY not in status.text
    agreement = {name: status.json()[name] for name in ("address", "model")}
    assert api.post(f"{path}/trial", agreement, "application/json").status_code == 202
    work()
    status = api.post(f"{path}/on", agreement, "application/json").json()
    assert status["state"] == "on"
    assert status["so_far"] == {"requests": 6, "input_tokens": 1800, "output_tokens": 240}
    assert len(status["trial"]["hidden"]) == 5

    [answer] = api.get(f"{path}/answers").json()["items"]
    title = review.rows[0].reference.title
    assert answer["score"] == 0.93
    assert answer["verdicts"] == [
        {"criterion": "Children", "excludes": False, "answer": "yes", "quotation": title},
        {"criterion": "Asthma", "excludes": False, "answer": "yes", "quotation": title},
        {"criterion": "Animals", "excludes": True, "answer": "no", "quotation": title},
    ]
    assert api.post(f"{path}/off").json()["state"] == "off"
