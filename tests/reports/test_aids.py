"""The report discloses each automated aid that was used, and no other."""

import io

import docx
import pytest
from django.urls import reverse

from accounts import tokens
from screening import report_files
from screening.learning.votes import SecondVotes
from screening.models import DuplicatePair, Ranking, Referral, Stage
from screening.queries import duplicates
from screening.queries.language_model.history import Step
from screening.queries.reports import methods_text
from screening.services.duplicates import merging, possible_duplicates
from screening.services.fulltext import documents
from screening.services.language_model import choices
from screening.services.living import versions
from screening.services.projects import project_setup
from screening.services.votes import assignment, second_looks
from sentences.models import Prediction
from tests import pdfs
from tests.factories import citations, record, vote, work
from tests.imports.helpers import imported
from tests.mock_chat import MODEL, store_answers
from tests.reports.test_methods import paragraph, read, stop

READING = "Language model, reading"


def aids(team):
    team.project.refresh_from_db()
    return methods_text.of(team.lead).aids


def aid(team, name):
    return next((each for each in aids(team) if each.name.startswith(name)), None)


def turn_on(team, scores):
    store_answers(team.project, scores)
    choices.log(team.lead, Step.ON, "Turned it on", model=MODEL, host="models.example.org")


@pytest.fixture
def rows(team):
    project_setup.change(team.lead, inclusion_criteria="Children with asthma")
    return citations(team.project, 6)


def test_a_review_done_by_hand_discloses_nothing(team, rows):
    vote(team.ann, rows[1], "exclude")
    merging.merge(team.lead, rows[2].pk, rows[3].pk)
    assert aids(team) == []
    assert "RAISE" not in str(methods_text.of(team.lead))


def test_the_ranking_and_the_stop_are_disclosed_as_they_were_whatever_is_set_now(team, rows):
    read(team, 3)
    stop(team, "An invented deadline")
    project_setup.change(team.lead, strategy="random")
    assert aid(team, "Ranking").purpose.endswith("It chose 3 records.")
    assert "did not check it" in aid(team, "Ranking").check
    assert aid(team, "Stopping rule (learned)").decision.startswith("A lead decided to stop, before")


def test_duplicate_detection_is_disclosed_with_what_people_undid(team):
    imported(team.lead, b"title,doi\nInvented trial,10.5555/a\nInvented trial,10.5555/a\n")
    assert aid(team, "Duplicate").decision == "The rules merged 1 record on import."
    merging.unmerge(team.lead, team.project.sources.get().citations.get(duplicate_of__isnull=False).pk)
    first, second = citations(team.project, 2)
    merging.unmerge(team.lead, merging.merge(team.lead, first.pk, second.pk))
    assert "We separated 1 record again." in aid(team, "Duplicate").check


@pytest.mark.parametrize("last_verdict", [DuplicatePair.Verdict.SAME, DuplicatePair.Verdict.DIFFERENT])
def test_a_pair_that_other_decisions_settled_is_not_reported_as_unchecked(team, last_verdict):
    imported(team.lead, [record(number) for number in range(3)])
    a, b, c = team.project.sources.get().citations.order_by("id").values_list("id", flat=True)
    possible_duplicates.add(team.project, [(a, b, "Alike"), (a, c, "Alike"), (b, c, "Alike")])
    merging.decide(team.lead, duplicates.doubtful(team.project).first().pk, DuplicatePair.Verdict.SAME)
    assert aid(team, "Duplicate").decision == "Of 2 doubtful pairs left to a person, we compared 1."
    merging.decide(team.lead, duplicates.doubtful(team.project).first().pk, last_verdict)
    assert aid(team, "Duplicate").decision == "Of 2 doubtful pairs left to a person, we compared 2."


def test_pdf_matching_is_disclosed_only_if_it_attached_one(team, rows):
    for row in rows[:2]:
        vote(team.ann, row, "include")
    documents.attach(team.lead, rows[0].pk, pdfs.pdf("Cases and controls, matched by age.pdf"))
    assert aid(team, "Matching") is None
    documents.upload(team.lead, [pdfs.pdf(f"{record(1).pmid}.pdf")])
    team.project.jobs.exclude(kind="match_pdfs").delete()
    work()
    assert "1 uploaded PDF" in aid(team, "Matching").purpose


def test_the_tagger_is_disclosed_without_giving_a_hidden_include_away(team, rows):
    project_setup.change(team.lead, abstract_reviewers=2)
    vote(team.ann, rows[0], "include")
    Prediction.objects.create(citation=rows[0], version="2", result={})
    assert aid(team, "PICO") is None
    vote(team.bo, rows[0], "include")
    assert aid(team, "PICO").version == "Version 2 of Siftwell's tagger"


def test_the_language_model_is_disclosed_with_its_accuracy_after_it_is_turned_off(team, rows):
    turn_on(team, {rows[0]: 0.9, rows[1]: 0.8, rows[2]: 0.1})
    vote(team.ann, rows[0], "include")
    vote(team.ann, rows[0], "include", Stage.FULLTEXT)
    vote(team.ann, rows[1], "exclude")
    choices.turn_off(team.lead)
    project_setup.change(team.lead, inclusion_criteria="Adults")
    disclosed = aid(team, READING)
    assert disclosed.version.startswith(f"{MODEL} at models.example.org, on ")
    assert "It read 3 records." in disclosed.purpose
    assert "sensitivity was 100% (1 of 1; 95% CI 2.5% to 100%) and specificity 0% (0 of 1;" in disclosed.check
    assert "No reviewer was shown its answer before voting on a title and abstract." in disclosed.decision


def test_a_trial_is_called_a_trial(team, rows):
    store_answers(team.project, {rows[0]: 0.9})
    assert "This was only a trial." in aid(team, READING).purpose


def test_votes_in_sight_of_the_model_are_counted_and_not_called_independent(team, rows):
    project_setup.change(team.lead, abstract_reviewers=2)
    turn_on(team, dict.fromkeys(rows, 0.1))
    for row, is_shown in zip(rows, (False, True, True), strict=False):
        choices.show_before_voting(team.lead, is_shown)
        vote(team.ann, row, "exclude")
        vote(team.bo, row, "exclude")
    choices.show_before_voting(team.lead, False)
    assert "For 4 votes, the reviewer could have seen its answer first." in aid(team, READING).decision
    assert "Two reviewers independently screened 1 record," in paragraph(team)
    assert "For 2 records, reviewers were blind to each other's decisions but" in paragraph(team)


def test_the_disclosure_is_in_every_form_of_the_report(team, rows, as_, client, monkeypatch):
    turn_on(team, {rows[0]: 0.9})
    words = "It never voted or excluded a record."
    assert words in as_(team.ann).get(reverse("methods", args=[team.project.pk])).text
    assert words.encode() in b"".join(report_files.content(team.ann, "methods", "txt"))
    word_file = docx.Document(io.BytesIO(b"".join(report_files.content(team.ann, "methods", "docx"))))
    assert words in word_file.tables[0].cell(3, 1).text
    headers = {"Authorization": f"Bearer {tokens.create(team.ann.user, 'Tests')}"}
    report = client.get(f"/api/v1/projects/{team.project.pk}/report", headers=headers).json()
    assert words in report["aids"][0]["decision"]
    assert report["references"][-1].startswith("Flemyng")

    monkeypatch.setattr(report_files, "FORMATS", {})
    versions.start(team.lead, check_retractions=False)
    work()
    assert words in team.project.versions.get().methods


def test_targeted_second_votes_are_disclosed_with_the_sample_that_checks_them(team, rows):
    project_setup.change(team.lead, second_votes=SecondVotes.TARGETED)
    read(team, 4)
    work()
    excluded = team.project.votes.filter(decision="exclude").values_list("citation", flat=True)
    assert aid(team, "Selection of second votes") is None

    def give_second_vote(citation_id, why):
        Ranking.objects.update(second_votes=[{"citation": citation_id, "selected": why}])
        assert assignment.assign(team.bo) == [citation_id]
        vote(team.bo, citation_id, "exclude")
        return aid(team, "Selection of second votes")

    first, second = excluded.order_by("id")[:2]
    disclosed = give_second_vote(first, "doubtful")
    assert disclosed.purpose == "To choose the exclusions most likely to be wrong. It chose 1."
    assert disclosed.check == "No random sample of the other exclusions had a second vote."
    disclosed = give_second_vote(second, "sampled")
    assert disclosed.purpose.endswith("It chose 1.")
    assert disclosed.check == "To measure what it missed, a second vote also went to 1 exclusion drawn at random."


def test_second_looks_are_disclosed_once_they_are_taken(team, rows):
    for row in rows[:2]:
        vote(team.ann, row, "exclude")
    second_looks.send(team.lead, [rows[0].pk], team.bo.pk)
    Referral.objects.create(project=team.project, citation=rows[1], member=team.ann, kind="own_look")
    assert aid(team, "Suggestion of second looks") is None
    vote(team.bo, assignment.assign(team.bo)[0], "exclude")
    assert aid(team, "Suggestion of second looks").check == "Reviewers read 1 record again."
    vote(team.ann, assignment.assign(team.ann)[0], "exclude")
    assert aid(team, "Suggestion of second looks").check == "Reviewers read 2 records again."
