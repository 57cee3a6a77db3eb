"""The pages' own protocol, their cost, the evidence table and the API."""

import html
import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts import tokens
from screening.errors import UserError
from sentences.queries import studies
from sentences.services import correcting
from sentences.services.extraction import assignment, forms, sheets
from tests import factories
from tests.extraction import helpers
from tests.extraction.helpers import NOT_REPORTED, as_answers, fill, settle, trial
from tests.mock_tagger import ABSTRACT


def sent(typed):
    return {"changes": [{"key": key, "answer": answer} for key, answer in as_answers(typed).items()]}


def save(client, sheet, typed, state):
    shapes = {block["key"]: block["shape"] for block in state["blocks"]}
    url = reverse("save_sheet", args=[sheet.form.project_id, sheet.pk])
    return client.post(url, sent(typed) | {"shapes": shapes}, content_type="application/json").json()


def redrawn(state):
    return [block["key"] for block in state["blocks"] if block["html"]]


@pytest.fixture
def tagged(team):
    """A study whose abstract has a design, a size, a population, two arms and an outcome."""
    [row] = helpers.include(team, [factories.record(1, abstract=ABSTRACT)])
    factories.work()
    return row


def test_a_save_redraws_only_the_blocks_whose_questions_changed(team, form, study, as_):
    sheet = fill(team.ann, form, study, trial(), finish=False)
    client = as_(team.ann)
    state = client.get(sheet.get_absolute_url()).context["state"]
    assert redrawn(save(client, sheet, {"study/age": "58", "result/o/a/events": "13"}, state)) == []
    assert redrawn(save(client, sheet, {"outcome/o/layout": "mean_se"}, state)) == ["outcome/o"]


def test_a_save_brings_back_messages_and_conversions_by_field(team, form, study, as_):
    sheet = fill(team.ann, form, study, trial(), finish=False)
    typed = {"study/women": "many", "outcome/o/layout": "mean_se", "result/o/a/mean": "3", "result/o/a/se": "0.5"}
    state = save(as_(team.ann), sheet, typed, {"blocks": []})
    assert list(state["errors"]) == ["study/women"]
    assert state["conversions"] == {"result/o/a": "SD 5. SD = SE × √N (Cochrane Handbook 6.5.2.2)"}


def test_the_evidence_table_suggests_and_fills_in_nothing(team, form, tagged, as_):
    sheet = assignment.take(team.ann, form, tagged.pk)
    page = as_(team.ann).get(sheet.get_absolute_url()).text
    offers = re.findall(r'class="suggestion" data-gives="([^"]+)"', page)
    given = [(key, answer) for offer in offers for key, answer in json.loads(html.unescape(offer)).items()]
    assert [(key, answer["value"]) for key, answer in given] == [
        ("study/design", "rct"),
        ("study/population", "Children"),
        ("study/sample_size", "120"),
        ("arm/NEW/name", "Budesonide"),
        ("arm/NEW/role", "intervention"),
        ("arm/NEW/name", "Placebo"),
        ("arm/NEW/role", "control"),
        ("outcome/NEW/name", "Wheeze"),
        ("outcome/NEW/layout", "events"),
    ]
    assert dict(given)["study/sample_size"]["quotes"][0]["text"] == "We randomised 120 children."
    sheet.refresh_from_db()
    assert sheet.answers == {}


def test_agreed_values_win_in_the_evidence_table_and_unagreed_ones_never_show(team, form, tagged, as_):
    def cells():
        return {cell.column: cell.texts for cell in studies.of(team.lead, tagged.pk).cells}

    from_abstract = cells()
    typed = trial() | {"study/design": "cluster_rct", "study/population": NOT_REPORTED}
    both = [fill(member, form, tagged, typed) for member in (team.ann, team.bo)]
    assert cells() == from_abstract
    settle(team.ann, form, tagged)
    assert cells() == {
        "design": ["Cluster-randomised trial"],
        "sample_size": ["200"],
        "population": [],
        "intervention": ["Inventomab"],
        "comparator": ["Placebo"],
        "outcome": ["Death"],
    }
    found = as_(team.lead).get(reverse("evidence", args=[team.project.pk]), {"intervention": "inventomab"})
    assert "Inventomab" in found.text
    assert "the data extraction" in as_(team.lead).get(reverse("study", args=[team.project.pk, tagged.pk])).text

    with pytest.raises(UserError, match="Change it there"):
        correcting.set_fact(team.lead, tagged.pk, None, "sample_size", 7)
    correcting.confirm_all(team.lead, tagged.pk, None)
    sheets.reopen(team.ann, both[0])
    assert cells() == from_abstract


def test_the_record_shows_who_said_what_and_the_formula(team, form, study, as_):
    converted = {"outcome/o/layout": "percent", "result/o/a/percent": "12.4"}
    fill(team.ann, form, study, trial() | converted | {"study/age": "58"})
    fill(team.bo, form, study, trial() | converted | {"study/age": "85"})
    settle(team.lead, form, study, {"study/age": "58"})
    page = as_(team.observer).get(reverse("study_record", args=[team.project.pk, form.pk, study.pk])).text
    assert "Bo:</span> 85" in page
    assert "Events 12. Events = percent × N / 100" in page


def test_an_outcome_that_only_one_found_is_shown_with_its_numbers_before_it_is_kept(team, form, study, as_):
    rash = {"outcome/p/name": "Rash", "outcome/p/layout": "events", "result/p/a/events": "37"}
    fill(team.ann, form, study, trial())
    fill(team.bo, form, study, trial() | rash)
    page = as_(team.ann).get(reverse("consensus", args=[team.project.pk, form.pk, study.pk])).text
    assert "Only Bo has this" in page
    assert "Inventomab: Events</dt> <dd>37" in page


@pytest.mark.parametrize("route", ["form_studies", "api:list_extracted"])
def test_lists_take_as_many_queries_for_six_studies_as_for_two(team, form, as_, route):
    client = as_(team.lead)
    headers = {"Authorization": f"Bearer {tokens.create(team.lead.user, 'Tests')}"}
    url = reverse(route, kwargs={"project_id": team.project.pk, "form_id": form.pk})
    counts = []
    for size in (2, 4):
        for study in helpers.include(team, size):
            fill(team.ann, form, study, trial())
            fill(team.bo, form, study, trial())
            settle(team.ann, form, study)
        client.get(url, headers=headers)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url, headers=headers).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_program_can_extract_a_study_from_form_to_agreed_data(team, study, client):
    def call(member, method, path, body=None):
        headers = {"Authorization": f"Bearer {tokens.create(member.user, 'Tests')}"}
        url = f"/api/v1/projects/{team.project.pk}{path}"
        response = client.generic(method, url, json.dumps(body or {}), "application/json", headers=headers)
        assert response.status_code < 300, response.text
        return response.json()

    form = f"/forms/{call(team.lead, 'POST', '/forms', {'template': 'trial'})['id']}"
    call(
        team.lead, "POST", f"{form}/questions", {"label": "Setting type", "kind": "choice", "choices": ["ICU", "Ward"]}
    )
    for member, deaths in ((team.ann, 12), (team.bo, 21)):
        sheet = f"/sheets/{call(member, 'POST', f'{form}/studies/{study.pk}/sheet')['id']}"
        saved = call(member, "PATCH", sheet, sent(trial(deaths) | {"study/setting_type": "icu"}))
        assert saved["errors"] == saved["refusals"] == {}
        call(member, "POST", f"{sheet}/finish", {"rest_not_reported": True})

    consensus = f"{form}/studies/{study.pk}/consensus"
    [difference] = call(team.ann, "GET", consensus)["differences"]
    assert [said["answer"]["value"] for said in difference["said"]] == ["12", "21"]
    call(team.ann, "PATCH", consensus, sent({difference["key"]: 12}))
    assert call(team.ann, "POST", f"{consensus}/agree")["is_agreed"]

    [listed] = call(team.observer, "GET", f"{form}/studies")["items"]
    assert listed["name"] == "Author0 2000"
    assert listed["data"]["fields"]["setting_type"]["value"] == "ICU"
    assert listed["data"]["outcomes"][0]["results"][0]["numbers"] == {"events": 12, "total": 100}


def test_someone_alone_with_a_form_for_two_is_told_what_to_do(team, form, study, as_):
    team.project.members.exclude(pk=team.lead.pk).update(role="observer")
    assert "Each study needs two people" in as_(team.lead).get(form.get_absolute_url()).text
    forms.set_reviewers(team.lead, form, 1)
    assert "Each study needs two people" not in as_(team.lead).get(form.get_absolute_url()).text


def test_someone_alone_is_not_asked_for_a_colleague_where_one_has_done_their_part(team, form, study, as_):
    fill(team.ann, form, study, trial())
    team.project.members.exclude(pk=team.lead.pk).update(role="observer")
    assert "Each study needs two people" not in as_(team.lead).get(form.get_absolute_url()).text
