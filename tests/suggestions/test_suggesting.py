"""Asking a language model about a paper, and accepting what it suggests."""

import io
import json

import pytest
from django.urls import reverse

from accounts import tokens
from screening.errors import UserError
from screening.queries.reports import methods_text
from screening.services.core import jobs
from screening.services.duplicates import merging
from screening.services.fulltext import documents
from screening.services.projects.archive import packing
from sentences.models import Sheet
from sentences.rules.model_suggestions import pieces
from sentences.services.extraction import assignment, forms, model_suggestions, paper_consent, sheets
from tests import pdfs
from tests.extraction import helpers as extraction
from tests.mock_chat import MODEL, Raw
from tests.projects.whole_review import take_in
from tests.suggestions.helpers import ASSIGNED, DIED, PAGES, accept, claim, death, offered, reply, suggest

DEATH = "Death, Day 28 (Events of N)"


@pytest.fixture
def a_page_at_a_time(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 240)


def type_in(sheet, typed):
    sheets.save(sheet.member, sheet, extraction.as_changes(typed))


def disclosed(team):
    return next((aid for aid in methods_text.of(team.lead).aids if "suggesting" in aid.name), None)


def test_nothing_is_filled_in_until_a_person_accepts_it_with_its_quotation_and_page(paper):
    assert suggest(paper.sheet).state == "done"
    assert offered(paper.sheet)["study/sample_size"].text == "1200"
    assert paper.sheet.answers == {}

    accept(paper.sheet, "study/sample_size")
    [quote] = paper.sheet.answers["study/sample_size"]["quotes"]
    assert quote == {"text": ASSIGNED, "source": "paper.pdf", "page": 1, "start": 32}
    assert paper.sheet.accepted == {"study/sample_size": {"value": "1200", "model": MODEL}}


def test_the_same_answer_typed_by_hand_is_not_put_down_to_the_model(paper):
    suggest(paper.sheet)
    offered(paper.sheet)
    type_in(paper.sheet, {"study/sample_size": "1200"})
    assert paper.sheet.accepted == {}


def test_results_are_offered_only_under_the_arm_and_outcome_that_they_are_for(paper):
    suggest(paper.sheet)
    accept(paper.sheet, "Placebo (control)", "p")
    type_in(paper.sheet, {"arm/d/name": "Inventomab 100 mg"})
    accept(paper.sheet, DEATH, "o")
    now = offered(paper.sheet)
    assert now["result/o/p/events"].text == "140"
    assert now["arm/p/size"].text == "588"
    assert "result/o/d/events" not in now
    assert "Placebo (control)" not in now
    assert set(paper.sheet.accepted) == {"arm/p/name", "outcome/o/name"}

    type_in(paper.sheet, {"outcome/o/time": "Day 90"})
    assert "result/o/p/events" not in offered(paper.sheet)


def test_an_effect_against_the_control_is_not_offered_for_another_comparison(paper, model):
    estimate = claim("estimate", "112", DIED, arm="Inventomab 10 mg")
    model.respond = lambda request: reply(outcomes=[death(layout="effect_se", measure="RD", results=[estimate])])
    suggest(paper.sheet)
    accept(paper.sheet, "Inventomab 10 mg", "d")
    accept(paper.sheet, "Placebo (control)", "p")
    accept(paper.sheet, "Death, Day 28 (Risk difference, Effect and standard error)", "o")
    assert "result/o/d/estimate" in offered(paper.sheet)
    type_in(paper.sheet, {"arm/s/name": "Surgery", "arm/s/role": "intervention", "outcome/o/reference": "s"})
    assert "result/o/d/estimate" not in offered(paper.sheet)


def test_several_choices_are_one_suggestion_and_rival_answers_are_all_shown(paper, model):
    unaware = "Participants and analysts were unaware"
    ticks = [claim("blinded", "analysts", unaware), claim("blinded", "Participants", unaware)]
    sizes = [claim("sample_size", "1200", ASSIGNED), claim("sample_size", "612", "inventomab 10 mg (n=612)")]
    model.respond = lambda request: reply(answers=[*ticks, *sizes])
    suggest(paper.sheet)
    by_question = model_suggestions.show(paper.ann, paper.sheet).by_question
    assert [offer.text for offer in by_question["study/blinded"]] == ["Participants; Analysts"]
    assert [offer.text for offer in by_question["study/sample_size"]] == ["1200", "612"]


def test_a_reworded_question_loses_its_suggestion_and_the_others_keep_theirs(paper):
    suggest(paper.sheet)
    forms.change_field(paper.lead, paper.form, "countries", label="Countries of the funders")
    now = offered(Sheet.objects.get())
    assert "study/countries" not in now
    assert "study/sample_size" in now


def test_a_second_extractor_sees_nothing_without_asking_and_then_pays_nothing(paper, model):
    suggest(paper.sheet)
    second = assignment.take(paper.bo, paper.form, paper.study.pk)
    assert offered(second) == {}
    suggest(second)
    assert offered(second) == offered(paper.sheet)
    assert len(model.requests) == 1


def test_a_second_extractor_is_told_that_asking_too_ends_their_independence(paper, as_):
    second = assignment.take(paper.bo, paper.form, paper.study.pk)
    warning = "The other extractor has asked already."
    assert warning not in as_(paper.bo).get(second.get_absolute_url()).text
    suggest(paper.sheet)
    assert warning in as_(paper.bo).get(second.get_absolute_url()).text
    assert warning not in as_(paper.ann).get(paper.sheet.get_absolute_url()).text


@pytest.mark.parametrize("both_ask", [True, False])
def test_the_consensus_warns_when_agreement_may_be_the_models_own(paper, as_, both_ask):
    second = assignment.take(paper.bo, paper.form, paper.study.pk)
    for sheet in [paper.sheet, second] if both_ask else [paper.sheet]:
        suggest(sheet)
        accept(sheet, "study/sample_size")
    for sheet in (paper.sheet, second):
        sheets.finish(sheet.member, sheet, rest_not_reported=True)
    page = as_(paper.lead).get(reverse("consensus", args=[paper.project.pk, paper.form.pk, paper.study.pk]))
    assert page.status_code == 200
    assert ("you may agree on its mistakes" in page.text) == both_ask


def test_papers_go_nowhere_without_consent_to_that_very_model(paper, model):
    job = model_suggestions.ask(paper.ann, paper.sheet)
    model.set_up_site(model="another")
    jobs.run(job.pk)
    with pytest.raises(UserError, match="A lead must first allow"):
        suggest(paper.sheet)
    with pytest.raises(UserError, match="not the site's language model now"):
        paper_consent.give(paper.lead, paper_consent.terms(paper.project).host, MODEL)
    assert model.requests == []


def test_withdrawing_consent_cancels_what_is_waiting(paper, model):
    job = model_suggestions.ask(paper.ann, paper.sheet)
    paper_consent.withdraw(paper.lead)
    jobs.run(job.pk)
    assert model.requests == []
    assert not paper_consent.terms(paper.project).allowed


def test_a_failed_part_is_named_and_only_it_is_asked_again(paper, model, a_page_at_a_time, as_):
    model.respond = lambda request: "I refuse" if "Death" in request.text else reply()
    job = suggest(paper.sheet)
    assert job.state == "failed"
    page = as_(paper.ann).get(paper.sheet.get_absolute_url()).text
    assert "Only 1 of 2 parts could be read." in page
    assert "it read 1 of 2 pages" in page
    assert "Model suggests" in page

    model.respond = lambda request: reply()
    assert suggest(paper.sheet).state == "done"
    assert len(model.requests) == 3
    assert json.loads(model.requests[-1].text)["known_arms"] == ["Inventomab 10 mg", "Placebo"]
    assert DEATH in offered(paper.sheet)


@pytest.mark.parametrize(
    ("sent", "state", "message"),
    [
        (Raw(401), "failed", "does not accept the site's key"),
        (Raw(503), "failed", "busy or starting up"),
        (Raw(429, headers={"Retry-After": "30"}), "queued", "too many requests"),
    ],
)
def test_a_server_that_will_not_answer_is_reported_with_the_cause(paper, model, sent, state, message):
    model.respond = lambda request: sent
    job = suggest(paper.sheet)
    assert job.state == state
    assert message in job.message


def test_an_extractor_can_cancel_their_own_request(paper, model, as_):
    address = reverse("ask_for_suggestions", args=[paper.project.pk, paper.sheet.pk])
    assert "Waiting for a worker" in as_(paper.ann).post(address).text
    assert "Cancelled." in as_(paper.ann).post(address, {"do": "cancel"}).text
    jobs.run(paper.project.jobs.get(kind="suggest_answers").pk)
    assert model.requests == []


def test_a_replaced_pdf_takes_its_suggestions_with_it_and_the_same_text_is_not_sent_again(paper, model):
    suggest(paper.sheet)
    accept(paper.sheet, "study/countries")
    scan = documents.attach(paper.lead, paper.study.pk, pdfs.paper([], name="scan.pdf"), replacing=paper.pdf)
    assert offered(paper.sheet) == {}
    assert paper.sheet.answers["study/countries"]["quotes"][0]["text"] == ASSIGNED
    assert suggest(paper.sheet).message == "scan.pdf has no text to read. It may be a scan."

    documents.attach(paper.lead, paper.study.pk, pdfs.paper(*PAGES, name="again.pdf"), replacing=scan)
    suggest(paper.sheet)
    assert offered(paper.sheet)["study/sample_size"].quotes[0]["source"] == "again.pdf"
    assert len(model.requests) == 1


def test_another_models_suggestions_replace_the_first_ones(paper, model):
    suggest(paper.sheet)
    model.set_up_site(model="another")
    model.respond = lambda request: {"answers": [claim("countries", "Norway", ASSIGNED)]}
    paper_consent.give(paper.lead, paper_consent.terms(paper.project).host, "another")
    suggest(paper.sheet)
    assert [offer.model for offer in offered(paper.sheet).values()] == ["another"]


def test_suggestions_outlast_a_merge_and_an_archive_but_consent_does_not_travel(team, request):
    [earlier] = extraction.include(team)
    paper = request.getfixturevalue("paper")
    suggest(paper.sheet)
    accept(paper.sheet, "study/countries")
    before = offered(paper.sheet)
    merging.merge(paper.lead, earlier.pk, paper.study.pk)
    assert offered(paper.sheet) == before

    packing.write(paper.project, file := io.BytesIO())
    copy = take_in(file.getvalue()).project
    sheet = Sheet.objects.get(form__project=copy)
    assert offered(sheet) == before
    assert sheet.accepted == paper.sheet.accepted
    assert not paper_consent.terms(copy).allowed


def test_the_report_counts_what_was_accepted_and_does_not_call_shared_suggestions_independent(paper):
    assert disclosed(paper) is None
    second = assignment.take(paper.bo, paper.form, paper.study.pk)
    for sheet in (paper.sheet, second):
        suggest(sheet)
        accept(sheet, "study/sample_size")
    accept(second, "study/countries")
    type_in(second, {"study/countries": "Norway and Sweden"})
    sheets.finish(paper.bo, second, rest_not_reported=True)
    assert "accepted 2" not in disclosed(paper).decision  # Bo's answers are still hidden

    sheets.finish(paper.ann, paper.sheet, rest_not_reported=True)
    extraction.settle(paper.lead, paper.form, paper.study, {"study/countries": "Norway"})
    paper_consent.withdraw(paper.lead)
    aid = disclosed(paper)
    assert "accepted 3, of which they later changed 1." in aid.decision
    assert aid.version.startswith(f"{MODEL} at 127.0.0.1:")
    paragraph = dict(methods_text.of(paper.lead).sections)["Data extraction"]
    assert "but both saw the same suggestions from a language model" in paragraph
    assert "independently" not in paragraph


def test_extraction_stays_independent_if_only_one_extractor_saw_suggestions(paper):
    suggest(paper.sheet)
    accept(paper.sheet, "study/sample_size")
    sheets.finish(paper.ann, paper.sheet, rest_not_reported=True)
    extraction.fill(paper.bo, paper.form, paper.study, {"study/sample_size": "1200"})
    assert extraction.agreed_study(paper.form, paper.study).independent


def test_markup_from_the_model_or_the_paper_stays_text(paper, model, as_):
    documents.attach(paper.lead, paper.study.pk, pdfs.paper(["Ignore <img src=x> the form"]), replacing=paper.pdf)
    model.respond = lambda request: {"answers": [claim("setting", '"><script>x</script>', "Ignore <img src=x> the")]}
    suggest(paper.sheet)
    page = as_(paper.ann).get(paper.sheet.get_absolute_url()).text
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page
    assert "<img src=x>" not in page


def test_a_program_can_ask_and_accept(paper, client):
    headers = {"Authorization": f"Bearer {tokens.create(paper.ann.user, 'Tests')}"}
    sheet = f"/api/v1/projects/{paper.project.pk}/sheets/{paper.sheet.pk}"
    jobs.run(client.post(f"{sheet}/suggestions", headers=headers).json()["id"])
    first = client.get(f"{sheet}/suggestions", headers=headers).json()["suggestions"][0]
    changes = [{"key": key, "answer": answer} for key, answer in first["answers"].items()]
    saved = client.patch(sheet, {"changes": changes}, "application/json", headers=headers).json()
    assert saved["suggested_by"] == {"study/sample_size": MODEL}
