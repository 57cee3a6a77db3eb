"""The methods paragraph claims only what the record shows."""

import io
from datetime import date

import docx
import pytest
from django.urls import reverse
from django.utils import timezone

from accounts import tokens
from screening import __version__, report_files
from screening.learning.settings import STRATEGIES
from screening.models import Citation, Reference
from screening.queries.reports import figures, history, methods_text
from screening.rules import methods
from screening.rules.methods import order, stops
from screening.rules.stop_lapses import Lapse
from screening.services.projects import project_setup
from screening.services.ranking import refreshing
from screening.services.stopping import stop_control
from screening.services.votes import assignment, second_looks
from tests.factories import citations, vote, work
from tests.formats.helpers import ris, zipped
from tests.imports.helpers import imported


def paragraph(team):
    team.project.refresh_from_db()
    return methods.write(figures.facts(team.lead))[0]


def test_nothing_is_said_of_steps_that_have_not_happened(team):
    citations(team.project, 5)
    text = paragraph(team)
    assert not [words for words in ("presented", "excluded", "included", "removed") if words in text]


def test_imported_votes_are_not_called_independent_or_a_leads(team):
    votes = '{""Cy""=>""Included"", ""Di""=>""Excluded""}'
    imported(team.lead, f'title,notes\nInvented trial,"RAYYAN-INCLUSION: {votes}"\n'.encode(), decisions=True)
    text = paragraph(team)
    assert "We imported decisions from earlier screening for 1 record." in text
    assert not [words for words in ("reviewer", "presented", "lead") if words in text]


def trial_with_an_imported_vote(team):
    project_setup.change(team.lead, abstract_reviewers=2)
    source = imported(
        team.lead, b'title,notes\nInvented trial,"RAYYAN-INCLUSION: {""Cy""=>""Included""}"\n', decisions=True
    )
    team.ann.project.refresh_from_db()
    return Citation.objects.get(source=source)


def test_a_vote_beside_an_imported_one_is_a_second_vote(team):
    vote(team.ann, trial_with_an_imported_vote(team), "include")
    text = paragraph(team)
    assert "A second reviewer screened 1 record that also had an imported vote, blind to that vote." in text
    assert "One reviewer" not in text
    assert "independently" not in text

    [other] = citations(team.project, 1)
    vote(team.ann, other, "include")
    assert "A single reviewer screened a further 1 record." in paragraph(team)


def test_whoever_imported_a_vote_is_not_called_blind_to_it(team):
    vote(team.lead, trial_with_an_imported_vote(team), "include")
    text = paragraph(team)
    assert "For 1 record, an imported vote was checked by a second reviewer who could see it." in text
    assert "blind" not in text


def test_two_votes_beside_an_imported_one_are_counted_once(team):
    trial = trial_with_an_imported_vote(team)
    vote(team.ann, trial, "include")
    vote(team.bo, trial, "include")
    text = paragraph(team)
    assert "For 1 record, one reviewer's decision was checked by another who could see it." in text
    assert "imported vote" not in text


def test_imported_full_text_decisions_are_reported_as_such(team):
    columns = "title,abstract_decision,fulltext_decision,fulltext_reason"
    imported(team.lead, f"{columns}\nInvented trial,included,excluded,\n".encode(), decisions=True)
    text = paragraph(team)
    assert "We imported full-text decisions from earlier screening for 1 report." in text
    assert "We excluded 1 report, 1 of them with no reason recorded," in text


def test_a_second_vote_in_sight_of_the_first_is_a_check(team):
    project_setup.change(team.lead, abstract_reviewers=2, blind=False)
    first, second = citations(team.project, 2)
    for member, row in ((team.ann, first), (team.bo, first), (team.ann, second)):
        member.project.refresh_from_db()
        vote(member, row, "include")
    text = paragraph(team)
    assert "For 1 record, one reviewer's decision was checked by another who could see it." in text
    assert "A single reviewer screened a further 1 record." in text
    assert "independently" not in text


def read(team, number):
    """Ann screens what she is assigned, and includes the studies of asthma."""
    for _ in range(number):
        work()
        assignment.release(team.ann)
        [citation_id] = assignment.assign(team.ann)
        relevant = "asthma study" in Reference.objects.get(pk=citation_id).title
        vote(team.ann, citation_id, "include" if relevant else "exclude")


def stop(team, reason):
    refreshing.request_estimate(team.lead)
    work()
    return stop_control.stop(team.lead, reason)


@pytest.mark.parametrize("strategy", sorted(STRATEGIES.keys() - {"shuffled"}))
def test_every_order_that_ranks_has_its_words(strategy):
    presented = order.Presented(10, ranked=True, model=order.Model(strategy, seed=1, batch_size=5, version="0.1.0"))
    assert "support vector machines" in next(order.sentences([presented]))


def test_the_order_is_the_one_used_whatever_is_set_afterwards(team):
    project_setup.change(team.lead, inclusion_criteria="Children with asthma")
    citations(team.project, 6)
    read(team, 6)
    project_setup.change(team.lead, strategy="random", seed=99, batch_size=50)
    text = paragraph(team)
    assert "Titles and abstracts were presented in order of predicted relevance" in text
    assert "retrained after every 5 votes. The random seed was 1." in text
    assert "in random order" not in text


def test_each_order_that_was_used_is_given_with_its_count(team):
    project_setup.change(team.lead, inclusion_criteria="Children with asthma")
    citations(team.project, 20)
    read(team, 4)
    project_setup.change(team.lead, strategy="random", seed=2)
    read(team, 3)
    text = paragraph(team)
    assert "4 records in order of predicted relevance" in text
    assert "; 3 records in random order." in text
    assert "The random seeds were 1 and 2." in text


def test_a_record_picked_from_the_library_was_not_presented_by_the_ranking(team):
    vote(team.ann, citations(team.project, 3)[0], "include")
    assert "presented" not in paragraph(team)


def test_the_version_is_the_one_that_presented_the_records(team, monkeypatch):
    citations(team.project, 3)
    read(team, 1)
    monkeypatch.setattr(history, "__version__", "99.0")
    assert f"Studies were selected in Siftwell {__version__}." in paragraph(team)


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("question", "Do inhalers help?", "the review question"),
        ("inclusion_criteria", "Adults", "the inclusion criteria"),
        ("exclusion_criteria", "Animals", "the exclusion criteria"),
        ("fulltext_reviewers", 2, "the reviewers per full text from 1 to 2"),
        ("blind", False, "the blinding from on to off"),
        ("needs_senior", True, "the need for a senior reviewer from off to on"),
    ],
)
def test_a_change_to_the_protocol_is_in_the_methods_and_the_stops_record(team, setting, value, words):
    rows = citations(team.project, 6)
    vote(team.ann, rows[0], "include")
    vote(team.ann, rows[1], "exclude")
    project_setup.change(team.lead, **{setting: value})
    vote(team.ann, rows[2], "exclude")
    today = history.in_words(timezone.localdate())
    assert f"After screening began we changed {words} ({today}, after 2 records)." in paragraph(team)
    work()
    changes = stop(team, "An invented deadline").record["changes"]
    assert [change["setting"] for change in changes] == [setting]


def test_a_change_before_the_first_vote_is_no_amendment(team):
    project_setup.change(team.lead, question="Do inhalers help?")
    vote(team.ann, citations(team.project, 3)[0], "include")
    assert "we changed" not in paragraph(team)


def test_every_stop_is_reported_with_its_audit(team):
    rows = citations(team.project, 40)
    for row in rows[:10]:
        vote(team.ann, row, "include" if row is rows[0] else "exclude")
    stop(team, "The first deadline")
    stop_control.draw_audit(team.lead, 15)
    for place, citation_id in enumerate(assignment.assign(team.ann, 15)):
        vote(team.ann, citation_id, "include" if place < 5 else "exclude")
    stop(team, "The second deadline")
    stop_control.draw_audit(team.lead, 4)
    vote(team.ann, assignment.assign(team.ann)[0], "exclude")
    text = paragraph(team)
    assert (
        "We stopped after 10 records, before the rule was met (“The first deadline”). "
        "In a random audit of 15 unscreened records, we kept 5 as possibly relevant. Screening was then reopened "
        "because a record that had been left unscreened was found to be possibly relevant.\n\n"
        "We stopped again after 25 records"
    ) in text
    assert "In a random audit of 4 unscreened records, we screened 1 and kept none as possibly relevant." in text
    assert text.count("The stopping rule was") == 1
    assert "in random order" not in text


@pytest.mark.parametrize(
    ("reopen", "words"),
    [
        (lambda team: stop_control.resume(team.lead), "A lead then chose to resume screening."),
        (lambda team: imported(team.lead, b"title\nA later trial\n"), "reopened because we imported more records."),
        (
            lambda team: vote(team.ann, team.kept, "exclude"),
            "because we reversed a decision that the stop had counted.",
        ),
    ],
)
def test_screening_was_reopened_for_the_reason_that_ended_the_stop_whatever_changes_later(team, reopen, words):
    team.kept = citations(team.project, 10)[0]
    vote(team.ann, team.kept, "include")
    stop(team, "An invented deadline")
    reopen(team)
    project_setup.change(team.lead, recall_target=0.9)
    assert words in paragraph(team)
    [rule] = [aid for aid in methods_text.of(team.lead).aids if aid.name.startswith("Stopping rule")]
    assert rule.decision.endswith(words)


@pytest.mark.parametrize("lapse", Lapse)
def test_every_lapse_has_its_words(lapse):
    stopped = stops.Stop(None, None, "", None, False, True, lapsed_because=lapse, way=None, team=None)
    assert lapse not in stops.reopening(stopped)


def test_study_selection_comes_in_the_same_short_paragraphs_in_every_form(team, as_, client):
    imported(team.lead, b"title\nAn undated cohort\nAn undated trial\n", database="Embase")
    read(team, 1)
    stop(team, "A deadline.\n\nAn invented one.")
    paragraphs = paragraph(team).split("\n\n")
    assert [" ".join(each.split()[:3]) for each in paragraphs] == [
        "We identified 2",
        "Titles and abstracts",
        "One reviewer screened",
        "The stopping rule",
        "We stopped after",
        "We left 1",
        "The selection is",
        "[Missing: the date",
    ]
    page = as_(team.ann).get(reverse("methods", args=[team.project.pk])).text
    assert f'<p class="manuscript">{paragraphs[0]}</p>' in page
    word_file = docx.Document(io.BytesIO(b"".join(report_files.content(team.ann, "methods", "docx"))))
    assert set(paragraphs) < {each.text for each in word_file.paragraphs}
    headers = {"Authorization": f"Bearer {tokens.create(team.ann.user, 'Tests')}"}
    selection = client.get(f"/api/v1/projects/{team.project.pk}/report", headers=headers).json()["methods"][0]
    assert selection["paragraphs"] == paragraphs
    assert selection["text"] == paragraph(team)


def test_an_earlier_stop_keeps_the_rule_that_it_was_made_under(team):
    vote(team.ann, citations(team.project, 10)[0], "include")
    stop(team, "An invented deadline")
    project_setup.change(team.lead, strategy="pal")
    stop(team, "Another deadline")
    text = paragraph(team)
    assert "The stopping rule was Siftwell's rule learned from finished reviews" in text
    assert "For the next stop, the rule was to screen half the records" in text
    assert "This rule sets no recall target" in text


def test_a_second_look_is_reported_once_it_is_taken(team):
    [row] = citations(team.project, 1)
    vote(team.ann, row, "exclude")
    second_looks.send(team.lead, [row.pk], team.bo.pk)
    assert "second look" not in paragraph(team)
    vote(team.bo, assignment.assign(team.bo)[0], "exclude")
    assert "Another reviewer took a second look at 1 exclusion" in paragraph(team)


def test_a_missing_search_date_is_pointed_out(team, as_):
    imported(team.lead, b"title\nA dated trial\n", database="Embase", searched_on=date(2020, 5, 1))
    client = as_(team.lead)
    pages = [reverse(name, args=[team.project.pk]) for name in ("reports", "methods")]
    assert "[Missing" not in paragraph(team)
    assert not any("search date is missing" in client.get(page).text for page in pages)

    imported(team.lead, b"title\nAn undated cohort\n", database="Embase")
    assert "2 records from Embase. " in paragraph(team)
    assert "[Missing: the date of the last search of Embase.]" in paragraph(team)
    assert all("search date is missing" in client.get(page).text for page in pages)


def test_a_source_is_named_once_with_its_last_search(team):
    for year in (2021, 2020):
        imported(team.lead, f"title\nTrial of {year}\n".encode(), database="Embase", searched_on=date(year, 5, 1))
    assert "2 records from Embase (last searched 1 May 2021)." in paragraph(team)


def test_a_read_me_in_a_zip_is_not_an_identified_record(team):
    source = imported(team.lead, zipped({"export.ris": ris() + "TY  - JOUR\nER  - \n", "README": "Searched in May."}))
    flow = figures.flow(team.project)
    assert source.rejected == 2
    assert flow.count("identified") == 2
    assert flow.count("rejected") == 1
