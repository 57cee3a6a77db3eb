"""From sheets in the database to the pages, the files and the methods text."""

import io

import docx
import pytest
from django.urls import reverse
from python_calamine import CalamineWorkbook

from screening.queries.reports import methods_text
from sentences.queries.extraction import finding
from sentences.rules.bias.tools import OWN, ROB2, ROBINS_I
from sentences.services import bias_tools
from sentences.services.extraction import forms, sheets
from tests.bias import helpers as assessing
from tests.extraction import helpers
from tests.extraction.helpers import fill, trial
from tests.handover.helpers import filled_cells, outcome, unzipped


@pytest.fixture
def get(team, as_):
    return lambda route, *args: as_(team.observer).get(reverse(route, args=[team.project.pk, *args]), follow=True)


def assess(team, study, tool, symbols, result=None, **settings):
    form = bias_tools.add(team.lead, tool, settings, reviewers=1)
    fill(team.ann, form, study, assessing.typed(form, symbols, result))


def paragraphs(team):
    return dict(methods_text.of(team.lead).sections)


def test_only_what_was_agreed_is_exported(team, get):
    [study] = helpers.include(team)
    form = helpers.new_form(team, reviewers=2)
    fill(team.ann, form, study, trial("12"))
    fill(team.bo, form, study, trial("21"))
    assert "Nothing to export yet" in get("handover").text
    assert "nothing to export" in get("handover_file", "tidy").text
    assert list(paragraphs(team)) == ["Study selection"]

    helpers.settle(team.lead, form, study, {"result/o/a/events": "21"})
    assert [row["events"] for row in filled_cells(get("handover_file", "tidy").getvalue())] == ["21", "20"]
    assert "Ready for RevMan" in get("revman_check").text


def test_a_download_that_is_held_back_leads_to_the_study(team, get):
    [study] = helpers.include(team)
    form = helpers.new_form(team, reviewers=1)
    fill(team.ann, form, study, trial() | {"arm/a/name": "(Placebo)"})
    page = get("handover_file", "revman")
    assert "Mend this first" in page.text
    assert reverse("study_record", args=[team.project.pk, form.pk, study.pk]) in page.text


def test_rob_2_goes_to_revman_under_its_results_name_and_robins_i_does_not(team, get):
    [study] = helpers.include(team)
    fill(team.ann, helpers.new_form(team, reviewers=1), study, trial())
    assess(team, study, ROBINS_I, "++++++++")
    assess(team, study, ROB2, "+-+x+x", "o")

    files = unzipped(get("handover_file", "revman").getvalue())
    [judged] = filled_cells(files["risk-of-bias.csv"])
    assert judged["Outcome"] == filled_cells(files["study-results.csv"])[0]["Outcome"]
    assert judged["Domain (judgement): Bias due to deviations from intended interventions"] == "Some concerns"
    assert judged["Domain (support): Overall bias"] == "As the paper says"
    assert "ROBINS-I is left out" in files["README.txt"].decode()
    assert "robvis-2-ROB2.csv" in unzipped(get("handover_file", "metafor").getvalue())


def test_judgements_are_exported_without_an_extraction_form(team, get):
    [study] = helpers.include(team)
    assess(team, study, OWN, "+xx", name="Ours: v1/2", new_domains="Blinding\nAttrition")
    summary = docx.Document(io.BytesIO(get("handover_file", "bias").getvalue())).tables[0]
    assert [cell.text for cell in summary.rows[1].cells][1:] == ["Low", "High", "High"]
    assert b'name="Bias 1, Ours  v1 2"' in unzipped(get("handover_file", "tables").getvalue())["xl/workbook.xml"]


def test_the_tables_of_bias_name_the_studies_and_results_that_they_lack(team, get):
    judged, waiting = helpers.include(team, 2)
    sheet = fill(team.ann, helpers.new_form(team, reviewers=1), judged, trial())
    assess(team, judged, ROB2, "++++++", "o")
    sheets.reopen(team.ann, sheet)
    fill(team.ann, sheet.form, judged, outcome("p", "Pain", "events", a=(1, 9), b=(2, 9)))
    names = finding.names(team.lead)

    written = docx.Document(io.BytesIO(get("handover_file", "bias").getvalue()))
    texts = [paragraph.text for paragraph in written.paragraphs]
    assert f"Not shown, since they have no settled judgement: {names[waiting.pk]}." in texts
    assert f"{names[judged.pk]}: “Pain, 28 days” has not been judged." in texts
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(get("handover_file", "tables").getvalue()))
    left_out = workbook.get_sheet_by_name("Not assessed", load_merged_cells=False)
    assert left_out.to_python() == [["Study"], [names[waiting.pk]]]


def test_the_methods_text_says_what_happened_and_not_what_is_set(team, get):
    alone, shared, _ = helpers.include(team, 3)
    form = helpers.new_form(team, reviewers=2)
    for member in (team.ann, team.bo):
        fill(member, form, shared, trial() | outcome("p", "Pain", "quartiles", a=(3, 2, 5, 90), b=(4, 2, 6, 90)))
    helpers.settle(team.lead, form, shared)
    forms.set_reviewers(team.lead, form, 1)
    form.refresh_from_db()
    fill(team.ann, form, alone, trial() | outcome("p", "Pain", "mean_se", a=(3, None, 90), b=(4, None, 90)))
    assess(team, alone, ROBINS_I, "++++++++")

    text = paragraphs(team)
    assert text["Data extraction"].split(". ")[1:] == [
        "Two reviewers independently extracted data from 1 study, blind to each other's answers",
        "Their answers were compared, and any differences were resolved",
        "A single reviewer extracted data from 1 study",
        "We estimated means and standard deviations where studies reported medians [2]",
        "[Unfinished: 1 study still to be extracted.]",
    ]
    assert text["Risk of bias"].startswith("We assessed the risk of bias in 1 study with ROBINS-I [3].")
    assert methods_text.of(team.lead).references[2] == ROBINS_I.reference
    assert "A single reviewer assessed 1 study." in get("methods").text
