"""A language model as a second pair of eyes. The citations and its answers are invented."""

import pytest
from django.urls import reverse

from screening.errors import UserError
from screening.learning.settings import DRAWS
from screening.learning.votes import Selected
from screening.models import Ranking, Referral, Vote
from screening.queries.language_model.history import Step
from screening.queries.language_model.nominations import Among, Count, tally, waiting
from screening.queries.reports import figures, methods_text
from screening.queries.votes import reading_page, readings
from screening.rules import methods
from screening.services.language_model import choices, nominations
from screening.services.projects import project_setup
from screening.services.projects import team as team_service
from screening.services.stopping import stop_control
from screening.services.votes import assignment, second_looks, voting
from tests.factories import citations, vote, work
from tests.mock_chat import MODEL, store_answers


def screen(team, *reviewers, read=40, **settings):
    """Every fifth of 60 citations is relevant, as the model knows. The reviewers all miss `team.missed`."""
    project_setup.change(team.lead, inclusion_criteria="About asthma", **settings)
    team.rows = citations(team.project, 60)
    team.relevant = team.rows[::5]
    team.missed = team.rows[35]
    store_answers(team.project, {row: float(row in team.relevant) for row in team.rows})
    for reviewer in reviewers:
        for row in team.rows[:read]:
            vote(reviewer, row, "include" if row in team.relevant and row != team.missed else "exclude")
    work()


def send(team, among):
    nominations.send(team.lead, among)
    work()
    return set(waiting(team.project, among).values_list("citation", flat=True))


def leave(team, *members):
    for member in members:
        team_service.remove(team.lead, member)
    work()


def paragraph(team):
    return methods.write(figures.facts(team.lead))[0]


def test_an_exclusion_goes_to_a_colleague_among_an_include_and_another_exclusion(team):
    screen(team, team.ann)
    votes_before = Vote.objects.count()
    sent = send(team, Among.EXCLUSIONS)
    assert Vote.objects.count() == votes_before
    assert team.missed.pk in sent
    assert sorted(row.abstract_state for row in team.rows if row.pk in sent) == ["excluded", "excluded", "included"]
    assert not sent & set(assignment.assign(team.ann, 3))
    assert set(assignment.assign(team.bo, 3)) == sent
    for card in reading_page.cards(team.bo, list(sent)):
        assert card.occasion == ""
        assert card.votes == []


def test_a_nominee_that_a_lead_sends_to_one_reviewer_stays_a_nominee(team):
    screen(team, team.ann)
    sent = send(team, Among.EXCLUSIONS)
    second_looks.send(team.lead, [team.missed.pk], team.bo.pk)
    assert set(waiting(team.project).values_list("citation", flat=True)) == sent
    assert team.missed.referrals.get().member == team.bo
    assert tally(team.project)[0] == Count(1, 0, 0, 0)


def test_where_everyone_has_voted_the_second_looks_are_shared(team):
    project_setup.change(team.lead, inclusion_criteria="About asthma", abstract_reviewers=2)
    leave(team, team.bo)
    rows = citations(team.project, 12)
    store_answers(team.project, dict.fromkeys(rows, 0.9))
    for reviewer in (team.lead, team.ann):
        for row in rows:
            vote(reviewer, row, "exclude")
    work()
    send(team, Among.EXCLUSIONS)
    assert [member.referrals.count() for member in (team.lead, team.ann)] == [6, 6]


def test_a_round_keeps_to_its_limit_however_many_reviewers_excluded_the_nominees(team, monkeypatch):
    monkeypatch.setattr("screening.learning.nominations.MOST_NOMINEES", 4)
    project_setup.change(team.lead, inclusion_criteria="About asthma")
    rows = citations(team.project, 12)
    store_answers(team.project, {row: 0.99 if row in rows[:4] else 0.6 for row in rows})
    for row, reviewer in zip(rows, [team.lead, team.ann, team.bo] * 4, strict=True):
        vote(reviewer, row, "exclude")
    assert send(team, Among.EXCLUSIONS) == {row.pk for row in rows[:4]}


def test_a_second_vote_on_a_nominee_is_no_measure_of_misses(team):
    screen(team, team.ann)
    send(team, Among.EXCLUSIONS)
    assignment.assign(team.bo, 3)
    vote(team.bo, team.missed, "include")
    assert team.missed.abstract_state == "conflict"
    [reading] = [each for each in readings.in_order(team.project) if each.row == team.missed.pk]
    assert reading.votes[1].selected == Selected.OTHER


def test_a_lone_reviewer_recovers_a_miss_in_a_blind_second_look_and_the_report_says_so(team):
    leave(team, team.ann, team.bo)
    screen(team, team.lead)
    sent = send(team, Among.EXCLUSIONS)
    assert set(assignment.assign(team.lead, 3)) == sent
    assert {card.occasion for card in reading_page.cards(team.lead, list(sent))} == {"own_look"}
    for row in team.rows:
        if row.pk in sent:
            vote(team.lead, row, "include" if row in team.relevant else "exclude", may_replace=False)
    assert team.missed.abstract_state == "included"
    assert tally(team.project).exclusions == Count(nominated=1, read=1, kept=1, cover_read=2)
    assert "1 exclusion that a language model would have kept" in paragraph(team)
    assert "most resembled" not in paragraph(team)
    choices.log(team.lead, Step.ON, "Turned it on", model=MODEL)
    disclosure = "We sent to a reviewer 1 exclusion that it would have kept. We read 1 of them, and included 1."
    assert disclosure in str(methods_text.of(team.lead))
    with pytest.raises(UserError, match="no more of the exclusions"):
        send(team, Among.EXCLUSIONS)


def test_what_both_of_a_pair_excluded_goes_back_to_one_of_them(team):
    leave(team, team.bo)
    screen(team, team.lead, team.ann, abstract_reviewers=2)
    sent = send(team, Among.EXCLUSIONS)
    reader = team.missed.referrals.get().member
    assert set(assignment.assign(reader, 3)) == sent
    vote(reader, team.missed, "include", may_replace=False)
    assert team.missed.abstract_state == "conflict"


def test_where_second_votes_are_targeted_a_late_miss_gets_one_unasked(team):
    project_setup.change(team.lead, inclusion_criteria="About asthma", second_votes="targeted", recall_target=0.8)
    rows = citations(team.project, 100)
    relevant = rows[::5]
    others = [row for row in rows if row not in relevant]
    missed = next(row for row in relevant if row.shuffle % 20)  # outside the random sample
    store_answers(team.project, {row: float(row in relevant) for row in rows})
    for row in [*(row for row in relevant if row != missed), *others, missed]:
        assignment.claim(team.ann, "abstract", [assignment.Pick(row.pk, "ranked")])
        vote(team.ann, row, "include" if row in relevant and row != missed else "exclude")
    work()
    queue = Ranking.objects.get(project=team.project).second_votes
    assert [each["citation"] for each in queue if each["selected"] == Selected.NOMINEE] == [missed.pk]
    assert tally(team.project).exclusions.nominated == 0  # which would tell of a hidden vote

    assignment.claim(team.bo, "abstract", [assignment.Pick(missed.pk, "random", selected=Selected.NOMINEE)])
    vote(team.bo, missed, "include")
    assert tally(team.project).exclusions.read == 1

    choices.turn_off(team.lead)
    work()
    queue = Ranking.objects.get(project=team.project).second_votes
    assert Selected.NOMINEE not in {each["selected"] for each in queue}


def test_unread_nominees_are_read_first_among_others_and_are_no_draws(team, as_):
    screen(team, team.ann)
    lead = as_(team.lead)
    page = reverse("stop", args=[team.project.pk])
    assert "It would keep 4." in lead.get(page).text
    assert "would keep" not in as_(team.ann).get(page).text
    lead.post(reverse("send_nominations", args=[team.project.pk]), {"among": "unread"})
    work()
    assert "6 waiting" in lead.get(page).text
    sent = [row for row in team.rows if row.pk in assignment.assign(team.ann, 6)]
    assert set(team.relevant[8:]) < set(sent)
    for row in sent:
        vote(team.ann, row, "include" if row in team.relevant else "exclude")
        assert row.chosen not in DRAWS
    assert tally(team.project).unread == Count(nominated=4, read=4, kept=4, cover_read=2)
    assert "4 further records that a language model would have kept" in paragraph(team)


def test_a_stop_waits_until_nominations_are_read_or_called_off(team):
    screen(team, team.ann)
    send(team, Among.UNREAD)
    with pytest.raises(UserError, match="yet to be read"):
        send(team, Among.UNREAD)
    with pytest.raises(UserError, match="nominations"):
        stop_control.stop(team.lead, "Out of time")
    nominations.withdraw(team.lead, Among.UNREAD)
    assert not Referral.objects.exists()
    stop_control.stop(team.lead, "Out of time")
    with pytest.raises(UserError, match="has stopped"):
        send(team, Among.UNREAD)


def test_an_unread_nominee_waits_only_while_it_is_unread(team):
    screen(team, team.ann)
    nominee = team.relevant[-1]
    send(team, Among.UNREAD)
    from_library = vote(team.ann, nominee, "include")
    assert nominee.pk not in assignment.assign(team.bo, 6)
    assert waiting(team.project).count() == 5
    voting.cast(team.ann, nominee.pk, voting.Ballot("withdrawn", undoes=from_library.pk))
    assert waiting(team.project).count() == 6


def test_a_model_that_is_off_nominates_nothing(team):
    screen(team, team.ann)
    choices.turn_off(team.lead)
    with pytest.raises(UserError, match="is off"):
        send(team, Among.EXCLUSIONS)


def stopping_page(team, as_):
    return as_(team.lead).get(reverse("stop", args=[team.project.pk])).text


def test_a_model_that_has_not_read_todays_criteria_gives_no_all_clear(team, as_):
    screen(team, team.ann)
    assert "yet to read" not in stopping_page(team, as_)
    project_setup.change(team.lead, inclusion_criteria="About wheeze")
    page = stopping_page(team, as_)
    assert "It has yet to read 60 citations" in page
    assert "nothing to nominate" not in page


def test_a_model_that_is_off_gives_no_all_clear(team, as_):
    screen(team, team.ann)
    send(team, Among.UNREAD)
    choices.turn_off(team.lead)
    page = stopping_page(team, as_)
    assert "The model is off, so it nominates no more." in page
    assert "nothing to nominate" not in page


def test_second_votes_on_what_nominations_brought_up_are_reported_as_that(team):
    project_setup.change(team.lead, second_votes="targeted")
    [row] = citations(team.project, 1)
    assignment.claim(team.ann, "abstract", [assignment.Pick(row.pk, "nominated")])
    vote(team.ann, row, "exclude")
    assignment.claim(team.bo, "abstract", [assignment.Pick(row.pk, "random", selected=Selected.DOUBTFUL)])
    vote(team.bo, row, "exclude")
    assert "1 exclusion among the records that were read for a language model's nominations" in paragraph(team)


def test_the_report_owns_up_to_what_the_model_would_keep_and_nobody_read(team):
    screen(team, team.ann)
    choices.log(team.lead, Step.ON, "Turned it on", model=MODEL)
    stop_control.stop(team.lead, "Out of time")
    assert "It would have kept 4 records that we did not screen." in str(methods_text.of(team.lead))


def test_the_report_says_which_wording_of_the_criteria_its_figures_are_for(team):
    screen(team, team.ann)
    project_setup.change(team.lead, inclusion_criteria="About wheeze")
    team.project.refresh_from_db()
    store_answers(team.project, {team.rows[0]: 0.9})
    report = str(methods_text.of(team.lead))
    assert "2 wordings of the criteria in turn, and the figures are for number 1." in report


def test_nominations_are_reported_once_however_many_models_there_were(team):
    screen(team, team.ann)
    send(team, Among.UNREAD)
    store_answers(team.project, {team.rows[0]: 0.9}, model="another-model")
    for model in (MODEL, "another-model"):
        choices.log(team.lead, Step.ON, "Turned it on", model=model)
    report = str(methods_text.of(team.lead))
    assert "another-model" in report
    assert report.count("We sent to a reviewer 4 further records") == 1
