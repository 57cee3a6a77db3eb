"""Who sees the language model's answers, and which votes they could have swayed."""

from functools import partial

import pytest
from django.urls import reverse

from screening.models import Referral
from screening.queries.language_model import answers, history, sight, trials
from screening.queries.reports import methods_text
from screening.rules.consensus import Decision
from screening.services.language_model import choices
from screening.services.projects import invitations, project_setup
from screening.services.projects import team as teams
from screening.services.projects.archive import packing
from screening.services.votes import assignment, second_looks, stand_ins, voting
from tests import factories
from tests.factories import vote
from tests.language_model.helpers import try_it
from tests.mock_chat import MODEL, store_answers
from tests.projects.whole_review import take_in

ANSWER = "chance of inclusion at <b>37%</b>"


@pytest.fixture
def answered(review):
    """Two reviewers a citation. The first is excluded, the second a conflict, and the third has only Ann's vote."""
    project_setup.change(review.lead, abstract_reviewers=2)
    review.judge = review.project.members.create(user=factories.user("judge"), name="Judge", adjudicator=True)
    store_answers(review.project, dict.fromkeys(review.rows, 0.37))
    for row in review.rows[:3]:
        vote(review.ann, row, "exclude")
    vote(review.bo, review.rows[0], "exclude")
    vote(review.bo, review.rows[1], "include")
    return review


def seen_by(review, member):
    ids = set(sight.visible(member, answers.current(review.project)).values_list("citation", flat=True))
    return [place for place, row in enumerate(review.rows) if row.pk in ids]


def cards(client, member):
    url = reverse("exchange", args=[member.project_id])
    return "".join(client.post(url, {"user": member.user_id, "want": 5}, "application/json").json()["cards"].values())


@pytest.mark.parametrize(
    ("who", "places"), [("ann", [0, 1, 2]), ("bo", [0, 1]), ("judge", [1]), ("lead", [0, 1]), ("observer", [0, 1])]
)
def test_a_citations_pages_show_an_answer_only_where_it_can_sway_no_vote(answered, as_, who, places):
    member = getattr(answered, who)
    client = as_(member)
    for route in ("citation", "conflict"):
        pages = [client.get(reverse(route, args=[answered.project.pk, row.pk])).text for row in answered.rows[:4]]
        assert [place for place, page in enumerate(pages) if ANSWER in page] == places


def test_seeing_colleagues_votes_does_not_show_the_models_answers(answered):
    project_setup.change(answered.lead, blind=False)
    assert seen_by(answered, answered.lead) == [0, 1]
    assert seen_by(answered, answered.bo) == [0, 1]


def test_an_answer_is_hidden_again_while_a_second_look_is_due(answered):
    Referral.objects.create(project=answered.project, citation=answered.rows[0], member=answered.ann, kind="own_look")
    assert seen_by(answered, answered.ann) == [1, 2]
    assert seen_by(answered, answered.lead) == [1]


def test_the_reading_page_shows_answers_only_while_a_lead_has_chosen_so(answered, as_):
    bo = as_(answered.bo)
    assert MODEL not in cards(bo, answered.bo)
    choices.show_before_voting(answered.lead, True)
    choices.show_before_voting(answered.lead, True)
    assert MODEL in cards(bo, answered.bo)
    choices.show_before_voting(answered.lead, False)
    assert MODEL not in cards(bo, answered.bo)
    assert [entry.step for entry in history.entries(answered.project)] == ["shown", "hidden"]


def test_a_vote_is_marked_if_its_answer_was_ever_on_show(answered):
    assert not answered.project.votes.filter(saw_model_answer=True).exists()
    choices.show_before_voting(answered.lead, True)
    assert vote(answered.bo, answered.rows[3], "exclude").saw_model_answer
    choices.show_before_voting(answered.lead, False)
    assert vote(answered.bo, answered.rows[4], "exclude").saw_model_answer

    [late] = factories.citations(answered.project, [factories.record(20)])
    store_answers(answered.project, {late: 0.5})
    assert not vote(answered.bo, late, "exclude").saw_model_answer


def test_a_vote_on_a_citation_that_the_model_has_not_read_is_not_marked(review):
    choices.show_before_voting(review.lead, True)
    assert not vote(review.bo, review.rows[0], "exclude").saw_model_answer


def test_a_vote_given_after_an_undo_or_on_a_conflict_is_marked(answered):
    vote(answered.ann, answered.rows[2], "withdrawn")
    assert vote(answered.ann, answered.rows[2], "include").saw_model_answer
    assert vote(answered.judge, answered.rows[1], "include").saw_model_answer
    assert not vote(answered.lead, answered.rows[2], "include").saw_model_answer


def give_role(review, member, role):
    teams.change(review.lead, member, role=role, senior=False, adjudicator=False)
    return member


def rejoin(review, member):
    teams.remove(review.lead, member)
    return invitations.join(member.user, invitations.invite(review.lead, "reviewer"))


def take_a_place(review, member):
    invitations.offer_place(review.lead, stand_ins.named(review.project, "Cy"))
    return give_role(review, invitations.join(member.user, review.project.invitations.get()), "reviewer")


def second_look(review, member, row):
    second_looks.send(review.lead, [row.pk], member.pk)
    assert assignment.assign(member) == [row.pk]
    return vote(member, row, "exclude")


@pytest.mark.parametrize("role", ["lead", "observer"])
@pytest.mark.parametrize("become_a_reviewer", [partial(give_role, role="reviewer"), rejoin, take_a_place])
def test_a_second_look_by_a_former_lead_or_observer_is_marked(answered, role, become_a_reviewer):
    reviewer = become_a_reviewer(answered, give_role(answered, answered.observer, role))
    assert second_look(answered, reviewer, answered.rows[0]).saw_model_answer
    assert "For 1 vote, the reviewer could have seen its answer first." in str(methods_text.of(answered.lead))


def test_a_former_observer_saw_no_answer_on_what_was_decided_afterwards(answered):
    reviewer = give_role(answered, answered.observer, "reviewer")
    vote(answered.bo, answered.rows[2], "exclude")
    assert not second_look(answered, reviewer, answered.rows[2]).saw_model_answer


@pytest.mark.parametrize("is_still_an_adjudicator", [True, False])
def test_an_adjudicator_saw_the_answer_on_a_conflict_that_has_been_settled_since(answered, is_still_an_adjudicator):
    if not is_still_an_adjudicator:
        give_role(answered, answered.judge, "reviewer")
    voting.record_final_decision(answered.lead, [answered.rows[1].pk], voting.Ballot(Decision.EXCLUDE))
    assert second_look(answered, answered.judge, answered.rows[1]).saw_model_answer
    assert not second_look(answered, answered.judge, answered.rows[0]).saw_model_answer


def test_a_lead_who_looked_before_an_undo_reopened_a_citation_saw_its_answer(answered, as_):
    as_(answered.lead).get(reverse("citation", args=[answered.project.pk, answered.rows[0].pk]))
    vote(answered.bo, answered.rows[0], "withdrawn")
    assert vote(answered.lead, answered.rows[0], "exclude").saw_model_answer


def test_a_change_of_role_says_nothing_of_a_model_that_has_not_answered(review):
    give_role(review, review.observer, "reviewer")
    assert not history.entries(review.project)


def test_a_trial_takes_decided_citations_first(review):
    rows = factories.citations(review.project, [factories.record(n) for n in range(10, 50)])
    decided = {vote(review.ann, row, "exclude").citation_id for row in rows[:4]}
    sample = trials.sample(review.lead)
    assert len(sample) == 20
    assert set(sample[:4]) == decided


def test_a_lead_sees_a_trials_answers_before_voting_only_on_the_record(review, model, as_):
    try_it(review, model)
    lead = as_(review.lead)
    page = reverse("language_model", args=[review.project.pk])
    assert "93%" not in lead.get(page).text
    assert not vote(review.lead, review.rows[1], "exclude").saw_model_answer

    for _ in range(2):
        lead.post(reverse("look_at_model_trial", args=[review.project.pk]))
    assert "93%" in lead.get(page).text
    _, look = history.entries(review.project)
    assert set(look.citations) == {row.pk for row in review.rows} - {review.rows[1].pk}
    assert vote(review.lead, review.rows[0], "include").saw_model_answer
    assert not vote(review.ann, review.rows[2], "include").saw_model_answer


def test_having_an_archive_counts_as_a_look_at_every_answer(answered, as_):
    assert (
        "no longer count as independent"
        in as_(answered.lead).get(reverse("project_data", args=[answered.project.pk])).text
    )
    packing.start(answered.lead)
    factories.work()
    assert not vote(answered.lead, answered.rows[3], "exclude").saw_model_answer
    for _ in range(2):
        with packing.download(answered.lead) as file:
            archive = file.read()
    assert [entry.step for entry in history.entries(answered.project)] == ["looked"]
    assert vote(answered.lead, answered.rows[4], "exclude").saw_model_answer

    importer = take_in(archive)
    unread = answers.current(importer.project).order_by("citation").last().citation_id
    assert vote(importer, unread, "exclude").saw_model_answer
