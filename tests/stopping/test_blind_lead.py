"""A lead who screens can follow the review and stop it, without learning a hidden vote from any total."""

import pytest

from screening.queries.stopping import estimate_history, totals
from screening.queries.stopping.review_progress import progress_of
from screening.rules import progress_words
from screening.services.imports import sources
from screening.services.projects import project_setup
from screening.services.projects import team as teams
from screening.services.ranking import refreshing
from screening.services.stopping import stop_control
from screening.services.votes import assignment, pilots
from tests.factories import citations, record, vote, work


def settled_standing(member):
    """What the member is shown once the workers have answered their page."""
    member.refresh_from_db()
    refreshing.request_estimate(member)
    work()
    now = progress_of(member)
    assert now.current
    return now


@pytest.fixture
def rows(team):
    project_setup.change(team.lead, abstract_reviewers=2)
    rows = citations(team.project, 20)
    for member in (team.ann, team.bo):
        vote(member, rows[0], "include")
        vote(member, rows[1], "exclude")
    return rows


def test_the_estimate_leaves_out_a_colleagues_first_vote_but_counts_the_leads_own(team, rows):
    vote(team.ann, rows[5], "include")
    vote(team.lead, rows[10], "include")
    now = settled_standing(team.lead)
    assert now.assessment.read == 3
    assert now.assessment.found == 2
    assert "leave out 1 citation" in progress_words.blind_spot(now)
    assert settled_standing(team.observer).assessment.found == 3


def test_an_estimate_that_counted_a_vote_since_undone_is_never_shown(team, rows):
    vote(team.ann, rows[5], "include")
    assert settled_standing(team.observer).assessment.found == 2
    vote(team.ann, rows[5], "withdrawn")
    team.lead.refresh_from_db()
    assert progress_of(team.lead).assessment is None
    assert settled_standing(team.lead).assessment.found == 1


@pytest.mark.parametrize("way", ["all", "targeted"])
def test_a_vote_that_was_on_show_counts_as_hidden_once_it_needs_a_second(team, way):
    early, late = citations(team.project, 2)
    vote(team.ann, early, "include")
    project_setup.change(team.lead, second_votes=way)
    work()
    team.ann.refresh_from_db()
    vote(team.ann, late, "include")
    team.lead.refresh_from_db()
    assert totals.hidden_since(team.lead) == early.votes.get().at


def test_undoing_an_import_does_not_show_the_estimates_that_counted_its_hidden_votes(team, rows):
    [later] = citations(team.project, [record(100)])
    vote(team.ann, later, "include")
    assert settled_standing(team.observer).assessment.found == 2
    vote(team.lead, rows[5], "exclude")
    vote(team.lead, rows[6], "exclude")
    sources.undo(team.lead, later.source)
    work()
    settled_standing(team.lead)
    assert {each.found for each in estimate_history.assessments(team.lead)} == {1}


def test_unblinding_gives_the_full_estimate(team, rows):
    vote(team.ann, rows[5], "include")
    teams.set_blind(team.lead, blind=False)
    assert settled_standing(team.lead).assessment.found == 2


def test_the_estimate_takes_in_votes_that_closing_a_pilot_shows(team):
    citations(team.project, 20)
    pilot = pilots.start(team.lead, 2, [team.ann.pk, team.bo.pk])
    kept, undone = assignment.assign(team.ann, 2)
    vote(team.ann, kept, "include")
    vote(team.ann, undone, "include")
    vote(team.ann, undone, "withdrawn")
    assert settled_standing(team.lead).assessment.found == 0
    pilots.close(team.lead, pilot)
    assert settled_standing(team.lead).assessment.found == 1


def test_the_estimate_catches_up_when_votes_are_hidden_and_then_shown_again(team, rows):
    vote(team.ann, rows[5], "include")
    teams.change(team.lead, team.lead, role="lead", senior=True, adjudicator=False)
    for needs_senior, read in [(False, 2), (True, 0), (False, 2)]:
        project_setup.change(team.lead, needs_senior=needs_senior)
        work()
        assert settled_standing(team.lead).assessment.read == read


def test_a_blind_lead_stops_on_the_full_figures_once_the_second_votes_are_in(team, rows):
    vote(team.ann, rows[5], "include")
    assert settled_standing(team.lead).assessment.found == 1
    vote(team.bo, rows[5], "include")
    settled_standing(team.lead)
    stop = stop_control.stop(team.lead, "An invented reason")
    assert stop.record["assessment"]["found"] == 2
