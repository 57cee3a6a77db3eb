"""The job that reads citations, against a mock on loopback."""

import io
import threading
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from screening.models import Job, ModelAnswer, ModelRun, Ranking, RecordCorrection
from screening.queries.language_model import answers, backlog
from screening.services.core import jobs
from screening.services.duplicates import corrections, merging
from screening.services.imports import sources
from screening.services.language_model import asking, choices, reading, server, status
from screening.services.language_model.answers import brief
from screening.services.projects import deletion, project_setup
from screening.services.projects.archive import packing
from tests import factories
from tests.language_model.helpers import agree, catch_up, read_all, reading_job, work
from tests.mock_chat import KEY, MODEL, Raw, screen
from tests.projects.whole_review import take_in


def scores(review):
    return answers.current_scores(review.project)


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def between_answers(monkeypatch, action):
    """Act once, as someone else would while the job waits for the server."""
    several = asking.several
    actions = [action]

    def interrupted(*arguments):
        for outcomes in several(*arguments):
            while actions:
                actions.pop()()
            yield outcomes

    monkeypatch.setattr(asking, "several", interrupted)


def test_it_reads_every_citation_once_and_has_the_ranking_take_the_scores_in(review, model):
    factories.vote(review.ann, review.rows[1], "exclude")
    review.project.jobs.all().delete()
    job = read_all(review, model)
    catch_up()
    assert job.state == "done"
    assert len(model.requests) == 6
    assert scores(review) == {row.pk: 0.07 if 0 < n < 5 else 0.93 for n, row in enumerate(review.rows)}
    assert backlog.cost_so_far(review.project) == (6, 1800, 240)
    assert review.project.jobs.filter(kind="rank").exists()


def test_several_requests_are_under_way_at_once(review, model):
    model.set_up_site(parallel=3)
    three = threading.Barrier(3, timeout=30)

    def respond(request):
        three.wait()
        return screen(request)

    model.respond = respond
    read_all(review, model)
    assert len(scores(review)) == 6


def test_the_head_of_the_queue_takes_turns_with_citations_that_have_votes(review, model):
    rows = review.rows
    factories.vote(review.ann, rows[1], "exclude")
    run = ModelRun.objects.create(project=review.project, revision=0, seed=0, labels=0, includes=0, seconds=0)
    Ranking.objects.create(project=review.project, run=run, head=[rows[4].pk, rows[2].pk])
    model.set_up_site(parallel=1)
    read_all(review, model)
    assert [request.title for request in model.requests[:3]] == [rows[n].reference.title for n in (4, 1, 2)]


def test_it_gives_the_worker_back_when_its_turn_is_over(review, model, monkeypatch):
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    agree(review.project, model)
    reading.queue_due()
    jobs.run(reading_job(review).pk)
    job = reading_job(review)
    assert job.state == "queued"
    assert job.message == "Read 1 of 6 citations"


def test_one_project_waits_while_another_is_read(review, model):
    other = factories.team().project
    Job.objects.create(project=other, kind=backlog.READING, state="running", message="Read 1 of 9 citations")
    agree(review.project, model)
    reading.queue_due()
    jobs.run(reading_job(review).pk)
    assert "another project" in reading_job(review).message
    assert not model.requests


def test_a_new_import_is_taken_up_and_identical_text_is_paid_for_once(review, model):
    read_all(review, model)
    factories.citations(review.project, [factories.record(1), factories.record(50), factories.record(50)])
    catch_up()
    assert len(scores(review)) == 9
    assert len(model.requests) == 7


def test_changed_criteria_are_read_again_and_changing_back_costs_nothing(review, model):
    read_all(review, model)
    before = scores(review)
    project_setup.change(review.lead, exclusion_criteria="Adults")
    assert scores(review) == {}
    catch_up()
    assert "exclusion_1: Adults" in model.requests[-1].instructions
    project_setup.change(review.lead, exclusion_criteria="\n•  Animals \r\n")
    assert scores(review) == before
    catch_up()
    assert len(model.requests) == 12


def test_criteria_that_change_while_it_reads_are_not_asked_about_again(review, model, monkeypatch):
    model.set_up_site(parallel=1)
    between_answers(monkeypatch, lambda: project_setup.change(review.lead, exclusion_criteria="Adults"))
    read_all(review, model)
    assert len(scores(review)) == 6
    assert len(model.requests) == 7


def test_finding_what_is_left_looks_each_citation_up_in_an_index(review):
    plan = backlog.waiting(review.project, brief(review.project, MODEL)).explain()
    # PostgreSQL reads a table this small whole, whatever its indexes.
    assert connection.vendor != "sqlite" or "model_scores (briefing_id=? AND citation_id=?)" in plan


def test_a_corrected_title_is_read_again_and_putting_it_back_costs_nothing(review, model):
    read_all(review, model)
    pk = review.rows[1].pk
    corrections.correct(review.lead, pk, {"title": "It was about asthma"})
    assert pk not in scores(review)
    catch_up()
    assert scores(review)[pk] == 0.93
    corrections.restore(review.lead, pk, RecordCorrection.Field.TITLE)
    assert scores(review)[pk] == 0.07
    catch_up()
    assert len(model.requests) == 7


def test_an_answer_on_text_that_was_corrected_meanwhile_does_not_count(review, model, monkeypatch):
    model.set_up_site(parallel=6)
    pk = review.rows[1].pk
    between_answers(monkeypatch, lambda: corrections.correct(review.lead, pk, {"title": "It was about asthma"}))
    read_all(review, model)
    assert answers.current(review.project).get(citation=pk).score == 0.93


def test_unmerging_brings_back_the_answers_from_before_the_merge(review, model):
    records = [factories.record(70, title="The fuller title", abstract=""), factories.record(71, title="Asthma")]
    bare, full = factories.citations(review.project, records)
    read_all(review, model)
    before = scores(review)
    merging.merge(review.lead, bare.pk, full.pk)
    assert not {bare.pk, full.pk} & scores(review).keys()
    merging.unmerge(review.lead, full.pk)
    assert scores(review) == before


def test_a_copy_that_takes_over_from_an_undone_import_has_its_answer(review, model):
    read_all(review, model)
    first = review.rows[0]
    [copy] = factories.citations(review.project, [factories.record(0, True)])
    merging.merge(review.lead, first.pk, copy.pk)
    sources.undo(review.lead, first.source)
    factories.work()
    assert scores(review) == {copy.pk: 0.93}
    assert len(model.requests) == 6


def test_it_waits_as_long_as_a_throttling_server_asks(review, model):
    model.set_up_site(parallel=1)
    model.respond = lambda request: Raw(429, headers={"Retry-After": "900"})
    job = read_all(review, model)
    assert job.state == "queued"
    assert "too many requests" in job.message
    model.respond = screen
    with later(seconds=800):
        catch_up()
    assert len(model.requests) == 1
    with later(seconds=901):
        catch_up()
    assert len(scores(review)) == 6


def test_a_long_outage_skips_no_citation(review, model):
    model.respond = lambda request: Raw(503)
    read_all(review, model)
    for hours in range(1, 8):
        with later(hours=hours):
            catch_up()
    model.respond = screen
    with later(hours=9):
        catch_up()
    assert len(scores(review)) == 6


@pytest.mark.parametrize("reply", ["No comment", Raw(500)], ids=["broken answer", "crash"])
def test_a_citation_that_always_fails_is_skipped_with_its_cause(review, model, reply):
    bad = review.rows[2].reference.title
    model.respond = lambda request: reply if request.title == bad else screen(request)
    read_all(review, model)
    for hours in range(1, 6):
        with later(hours=hours):
            catch_up()
    assert reading_job(review).state == "done"
    assert len(model.requests) == 5 + backlog.MOST_ATTEMPTS
    assert list(status.of(review.lead).skipped.values()) == [1]

    model.respond = screen
    choices.try_skipped_again(review.lead)
    with later(hours=7):
        work()
    assert len(scores(review)) == 6


def test_the_count_of_what_is_left_leaves_out_the_answered_the_skipped_and_duplicates(review, model):
    factories.citations(review.project, [factories.record(9, title="", abstract="")])
    read_all(review, model)
    first, second, _ = factories.citations(review.project, [factories.record(number) for number in (70, 71, 72)])
    merging.merge(review.lead, first.pk, second.pk)
    briefing = answers.current_briefing(review.project)
    assert backlog.count_waiting(review.project, briefing) == backlog.waiting(review.project, briefing).count() == 2


def test_a_citation_with_no_text_is_not_sent_until_it_has_some(review, model):
    [empty] = factories.citations(review.project, [factories.record(9, title="", abstract="")])
    read_all(review, model)
    assert status.of(review.lead).skipped == {"There is no title or abstract to read.": 1}
    corrections.paste_abstract(review.ann, empty.pk, "Found elsewhere")
    catch_up()
    assert empty.pk in scores(review)
    assert len(model.requests) == 7


def test_a_model_that_fails_on_everything_is_not_sent_the_whole_review(review, model):
    factories.citations(review.project, [factories.record(n) for n in range(10, 30)])
    model.set_up_site(parallel=1)
    model.respond = lambda request: {"probability": 50}
    job = read_all(review, model)
    assert job.message.startswith("10 citations in a row got no usable answer.")
    assert "left out a criterion" in job.message
    assert len(model.requests) == 10


def test_a_refusal_shows_its_cause_and_is_tried_again_after_an_hour(review, model, as_):
    model.respond = lambda request: Raw(401, KEY.encode())
    read_all(review, model)
    page = as_(review.lead).get(review.project.get_absolute_url()).text
    assert "does not accept the site" in page
    assert KEY not in page
    model.respond = screen
    catch_up()
    assert scores(review) == {}
    with later(minutes=61):
        catch_up()
    assert len(scores(review)) == 6


def test_cancel_does_not_wait_for_a_slow_server_and_holds_until_a_lead_goes_on(review, model, monkeypatch):
    model.set_up_site(parallel=2)
    first_request = threading.Lock()
    released = threading.Event()

    def respond(request):
        if not first_request.acquire(blocking=False):
            released.wait(60)
        return screen(request)

    model.respond = respond
    between_answers(monkeypatch, lambda: jobs.cancel(reading_job(review)))
    read_all(review, model)
    released.set()
    with later(days=1):
        catch_up()
    assert len(scores(review)) == 1
    choices.turn_on(review.lead, model.address, MODEL)
    work()
    assert len(scores(review)) == 6


ENDINGS = {
    "turned off": lambda review, model: choices.turn_off(review.lead),
    "server removed": lambda review, model: server.remove(),
    "another address": lambda review, model: server.save(f"{model.address}/other", MODEL, None),
    "another model": lambda review, model: server.save(model.address, "other", None),
    "no criteria": lambda review, model: project_setup.change(
        review.lead, inclusion_criteria="", exclusion_criteria=""
    ),
    "project deleted": lambda review, model: deletion.delete(review.lead, review.project.name),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_more_is_sent_once_what_the_lead_agreed_to_has_ended(review, model, monkeypatch, ending):
    model.set_up_site(parallel=1)
    between_answers(monkeypatch, lambda: ENDINGS[ending](review, model))
    read_all(review, model)
    catch_up()
    assert len(model.requests) == 1


def test_its_scores_are_not_used_while_it_is_off_and_return_for_nothing(review, model):
    read_all(review, model)
    choices.turn_off(review.lead)
    assert scores(review) == {}
    choices.turn_on(review.lead, model.address, MODEL)
    work()
    assert len(scores(review)) == 6
    assert len(model.requests) == 6


def test_an_archive_brings_the_answers_but_not_the_agreement_to_send(review, model):
    read_all(review, model)
    file = io.BytesIO()
    packing.write(review.project, file)
    choices.turn_off(review.lead)
    lead = take_in(file.getvalue())
    factories.citations(lead.project, [factories.record(60)])
    catch_up()
    assert sorted(answers.current_scores(lead.project).values()) == [0.07] * 4 + [0.93] * 2
    assert status.of(lead).state == "awaits_agreement"
    assert len(model.requests) == 6


def test_purging_a_project_deletes_its_answers(review, model):
    read_all(review, model)
    deletion.delete(review.lead, review.project.name)
    with later(days=31):
        deletion.queue_purges()
        factories.work()
    assert not ModelAnswer.objects.exists()
