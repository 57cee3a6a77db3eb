"""The model is measured only against decisions that people made without seeing its answers."""

import pytest
from django.urls import reverse

from accounts import tokens
from screening.models import Referral, Stage
from screening.queries.language_model import accuracy
from screening.rules.consensus import Decision
from screening.services.fulltext import assessing
from screening.services.language_model import choices
from screening.services.projects import project_setup
from screening.services.votes import voting
from tests.factories import vote
from tests.language_model.helpers import try_it
from tests.mock_chat import store_answers


def read(review, *scores):
    store_answers(review.project, dict(zip(review.rows, scores, strict=False)))


def decide(review, *decisions):
    for row, decision in zip(review.rows, decisions, strict=False):
        vote(review.ann, row, decision)


def measured(review):
    review.project.refresh_from_db()
    return accuracy.compare(review.project, accuracy.usual_briefing(review.project)).accuracy


def counts(share):
    return f"{share.part} of {share.total}"


@pytest.fixture
def page(review, as_):
    return lambda **query: as_(review.lead).get(reverse("model_accuracy", args=[review.project.pk]), query).text


def test_sensitivity_and_specificity_count_only_what_people_have_decided(review, page):
    read(review, 0.9, 0.2, 0.5, 0.1, 0.1, 0.1)
    decide(review, "include", "include", "exclude", "exclude", "exclude")
    assert counts(measured(review).sensitivity) == "1 of 2"
    assert counts(measured(review).specificity) == "2 of 3"
    assert "95% interval: 9.4% to 99.2%" in page()


def test_the_differences_are_listed_with_links_and_quotations(review, page):
    read(review, 0.9, 0.2, 0.8)
    decide(review, "include", "include", "exclude")
    agreed, missed, extra = (row.reference.title for row in review.rows[:3])
    assert f'<q dir="auto">{missed}</q>' in page()
    assert reverse("citation", args=[review.project.pk, review.rows[1].pk]) in page()
    assert extra not in page()
    assert extra in page(difference="extra")
    assert agreed not in page() + page(difference="extra")


def test_the_differences_come_a_page_at_a_time(review, page, monkeypatch):
    monkeypatch.setattr("screening.views.language_model.accuracy._CASES_ON_A_PAGE", 1)
    read(review, 0.3, 0.1)
    decide(review, "include", "include")
    assert review.rows[0].reference.title not in page()
    assert review.rows[0].reference.title in page(page=2)


def test_votes_in_sight_of_the_answer_do_not_count(review):
    read(review, 0.9, 0.1)
    choices.show_before_voting(review.lead, True)
    decide(review, "include", "exclude")
    assert measured(review).compared == 0
    assert measured(review).not_blind == 2


def test_a_vote_changed_after_seeing_the_answer_counts_as_it_was_first_cast(review):
    read(review, 0.9)
    decide(review, "exclude")
    decide(review, "include")
    assert counts(measured(review).specificity) == "0 of 1"
    assert measured(review).sensitivity.total == 0


def test_a_conflict_resolved_in_sight_of_the_answer_does_not_count(review):
    project_setup.change(review.lead, abstract_reviewers=2)
    read(review, 0.9)
    decide(review, "include")
    vote(review.bo, review.rows[0], "exclude")
    voting.record_final_decision(review.lead, [review.rows[0].pk], voting.Ballot(Decision.INCLUDE))
    assert measured(review).compared == 0
    assert measured(review).not_blind == 1


def test_citations_that_a_lead_excluded_unread_are_no_exclusions(review):
    read(review, 0.1, 0.1)
    voting.record_final_decision(review.lead, [row.pk for row in review.rows], voting.Ballot(Decision.EXCLUDE))
    assert measured(review).compared == 0
    assert measured(review).excluded_unread == 2


def test_neither_a_hidden_vote_nor_the_answer_on_an_open_citation_shows(review, page):
    project_setup.change(review.lead, abstract_reviewers=2)
    read(review, 0.1, 0.9)
    decide(review, "include", "exclude")
    assert "There is nothing to compare yet." in page()
    assert "Invented asthma" not in page()
    assert "Invented other" not in page(difference="extra")


def test_an_exclusion_that_awaits_a_second_look_is_not_shown(review, page):
    read(review, 0.9)
    decide(review, "exclude")
    review.project.referrals.create(citation=review.rows[0], kind=Referral.Kind.SECOND_LOOK)
    assert review.rows[0].reference.title not in page(difference="extra")
    assert "1 awaiting a second look" in page()


def test_an_included_study_is_found_by_any_one_of_its_reports(review, page):
    read(review, 0.1, 0.9, 0.2, 0.1)
    decide(review, "include", "include", "include", "include")
    for row in review.rows[:3]:
        vote(review.ann, row, "include", Stage.FULLTEXT)
    assessing.link(review.lead, review.rows[1].pk, review.rows[0].pk)
    assert counts(measured(review).included_studies) == "1 of 2"
    assert review.rows[2].reference.title in page(difference="missed_study")


def test_figures_are_for_the_answers_that_they_name(review, page):
    read(review, 0.1)
    decide(review, "include")
    first = accuracy.usual_briefing(review.project)
    project_setup.change(review.lead, inclusion_criteria="Wheeze")
    assert "has changed since it gave these answers" in page()

    review.project.refresh_from_db()
    read(review, 0.9)
    assert "It would keep 1 of the 1 that you kept" in page()
    assert "It would keep 0 of the 1 that you kept" in page(briefing=first.pk)


def test_answers_of_a_trial_are_not_called_out_of_date(review, model, page, as_):
    try_it(review, model)
    assert "This is not the model" not in page()
    assert "has changed since" not in page()
    settings_page = reverse("language_model", args=[review.project.pk])
    assert "How far it agrees" not in as_(review.lead).get(settings_page).text

    decide(review, "include")
    assert "It would keep 1 of the 1 that you kept" in as_(review.lead).get(settings_page).text


def test_figures_of_an_earlier_model_say_so(review, page):
    read(review, 0.9)
    earlier = accuracy.usual_briefing(review.project)
    store_answers(review.project, {review.rows[0]: 0.1}, model="another-model")
    assert "This is not the model that the project uses now." in page(briefing=earlier.pk)
    assert "This is not the model" not in page()


def test_the_api_gives_the_figures_and_the_differences(review, client):
    read(review, 0.9, 0.2)
    decide(review, "include", "include")
    headers = {"Authorization": f"Bearer {tokens.create(review.lead.user, 'Tests')}"}
    path = f"/api/v1/projects/{review.project.pk}/language-model"
    figures = client.get(f"{path}/accuracy", headers=headers).json()
    assert figures["sensitivity"]["share"] == 0.5
    assert figures["specificity"]["share"] is None
    differences = client.get(f"{path}/differences?difference=missed", headers=headers).json()
    assert [each["citation_id"] for each in differences["items"]] == [review.rows[1].pk]
