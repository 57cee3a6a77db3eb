import json
import sys
from math import comb
from pathlib import Path

import pytest
from django.urls import reverse

from screening.errors import UserError
from screening.models import Citation, Event, Pilot, Source, Stop
from screening.queries import model_runs
from screening.queries.stopping import stops
from screening.queries.stopping.review_progress import progress_of
from screening.queries.votes import reading_page
from screening.rules import progress_words, sampling
from screening.rules.consensus import Decision
from screening.services.duplicates import merging
from screening.services.imports import sources
from screening.services.projects import project_setup
from screening.services.stopping import stop_control
from screening.services.votes import assignment, pilots, voting
from siftwell import cli
from tests.factories import citations, record, vote, work


def page(client, team):
    return client.get(reverse("stop", args=[team.project.pk])).text


def unread(team):
    return Citation.objects.filter(project=team.project, abstract_state="unread")


def test_a_stop_is_logged_ends_screening_and_can_be_resumed(stopped, as_):
    lead = as_(stopped.lead)
    assert stopped.stop.rule_met
    assert "Stopped screening after 45 of 80" in Event.objects.get(kind="stop").summary
    assert assignment.assign(stopped.bo) == []
    assert "35 not screened (automation)" in page(lead, stopped)
    assert unread(stopped).count() == 35

    assert as_(stopped.ann).post(reverse("resume", args=[stopped.project.pk])).status_code == 403
    lead.post(reverse("resume", args=[stopped.project.pk]))
    assert assignment.assign(stopped.bo)
    assert "Resumed on" in page(lead, stopped)


def test_stopping_early_needs_a_reason_and_is_reported_as_early(review, as_):
    lead = as_(review.lead)
    url = reverse("confirm_stop", args=[review.project.pk])
    assert "write down why" in lead.post(url, {"reason": " "}).text
    assert "5,000 characters" in lead.post(url, {"reason": "x" * 5001}).text
    lead.post(url, {"reason": "No <b>funds</b>"})
    assert not Stop.objects.get().rule_met
    assert "before the rule was met" in page(lead, review)
    assert "No &lt;b&gt;funds" in page(lead, review)
    assert "already stopped" in lead.post(url, {"reason": "Again"}).text


def test_open_work_and_a_late_estimate_each_refuse_a_stop(review, catch_up):
    def refused(why):
        with pytest.raises(UserError, match=why):
            stop_control.stop(review.lead, "A reason")

    vote(review.ann, review.rows[0], "maybe")
    refused("1 maybe")
    vote(review.bo, review.rows[0], "exclude")
    refused("1 conflict")
    vote(review.ann, review.rows[0], "exclude")
    refused("latest votes")
    catch_up()
    pilot = Pilot.objects.create(project=review.project)
    refused("an open pilot")
    pilot.delete()
    source = Source.objects.create(project=review.project, created_by=review.lead, status="importing")
    refused("an unfinished import")
    source.delete()
    project_setup.change(review.lead, abstract_reviewers=2)
    refused("still being applied")
    work()
    refused("9 citations awaiting a vote")
    assert not Stop.objects.exists()


def test_a_review_read_to_the_end_needs_no_stop(team, screen, as_):
    citations(team.project, 6)
    screen(team.ann, 6)
    assert "you need no statistical stop" in page(as_(team.lead), team)
    with pytest.raises(UserError, match="no statistical stop"):
        stop_control.stop(team.lead)


@pytest.mark.parametrize(
    ("change", "because"),
    [
        (lambda t: citations(t.project, [record(900)]), "citations were imported"),
        (lambda t: (sources.undo(t.lead, t.rows[0].source), work()), "an import was undone"),
        (lambda t: merging.merge(t.lead, t.rows[0].pk, unread(t).last().pk), "duplicates were merged"),
        (
            lambda t: voting.record_final_decision(t.lead, [t.rows[0].pk], voting.Ballot(Decision.EXCLUDE)),
            "a decision was reversed",
        ),
        (lambda t: vote(t.ann, t.rows[1], "include"), "a decision was reversed"),
        (lambda t: vote(t.ann, t.rows[0], "withdrawn"), "a settled decision was reopened"),
        (lambda t: vote(t.bo, t.rows[0], "exclude"), "a settled decision was reopened"),
        (lambda t: vote(t.bo, unread(t).first(), "maybe"), "a citation that it left unread may be relevant"),
        (lambda t: project_setup.change(t.lead, recall_target=0.99), "the stopping rule was changed"),
        (lambda t: project_setup.change(t.lead, abstract_reviewers=2), "citations now need a second vote"),
    ],
)
def test_a_stop_lapses_and_says_why(team, catch_up, as_, change, because):
    team.rows = citations(team.project, 5)
    vote(team.ann, team.rows[0], "include")
    vote(team.ann, team.rows[1], "exclude")
    catch_up()
    stop_control.stop(team.lead, "A reason")
    change(team)
    assert Stop.objects.get().stale_because == because
    assert f"no longer holds:</b> {because}" in as_(team.ann).get(team.project.get_absolute_url()).text


def test_what_confirms_a_stop_leaves_it_in_force(stopped):
    later = unread(stopped).first()
    for decision in ("exclude", "withdrawn", "exclude"):
        vote(stopped.bo, later, decision)
    vote(stopped.bo, stopped.rows[0], "include")
    vote(stopped.ann, stopped.rows[0], "include", stage="fulltext")
    assert stops.in_force(stopped.project) == stopped.stop


def test_a_blind_first_vote_does_not_show_by_ending_the_stop(team, catch_up):
    project_setup.change(team.lead, abstract_reviewers=2)
    rows = citations(team.project, 10)
    vote(team.ann, rows[0], "include")
    vote(team.bo, rows[0], "include")
    catch_up()
    stop_control.stop(team.lead, "A reason")
    vote(team.ann, rows[5], "include")
    assert Stop.objects.get().ended_at is None
    vote(team.bo, rows[5], "exclude")
    assert "may be relevant" in Stop.objects.get().stale_because


def test_an_audit_assigns_a_sample_of_the_unread_and_reports_it(stopped, screen, as_):
    lead = as_(stopped.lead)
    before = set(unread(stopped))
    lead.post(reverse("draw_audit", args=[stopped.project.pk]), {"size": 10})
    assert set(screen(stopped.bo, 4)) < before
    assert stops.audit(stopped.stop) == stops.Audit(drawn=10, read=4, relevant=[], at_most=None)
    assert len(screen(stopped.bo, 20)) == 6
    assert "at most 4 of the citations left unread" in page(lead, stopped)

    assert stop_control.draw_audit(stopped.lead, 1000) == 25
    [missed] = assignment.assign(stopped.bo)
    vote(stopped.bo, missed, "include")
    assert stops.audit(Stop.objects.get()).relevant == [missed]
    assert f"citation {missed}</a>" in page(lead, stopped)
    with pytest.raises(UserError, match="has not stopped"):
        stop_control.draw_audit(stopped.lead, 5)


def test_an_audit_that_is_read_after_an_import_is_no_evidence_about_its_citations(stopped, screen):
    stop_control.draw_audit(stopped.lead, 30)
    citations(stopped.project, [record(number, relevant=True) for number in range(100, 140)])
    screen(stopped.ann, 30)
    assert stops.audit(Stop.objects.get()).read == 30
    assert not progress_of(stopped.lead).rule_met


def test_an_audit_draw_whose_vote_is_undone_is_assigned_again(stopped):
    stop_control.draw_audit(stopped.lead, 1)
    [drawn] = assignment.assign(stopped.bo)
    vote(stopped.bo, drawn, "exclude")
    vote(stopped.bo, drawn, "withdrawn")
    assert assignment.assign(stopped.bo) == [drawn]
    vote(stopped.bo, drawn, "exclude")
    assert stops.audit(stopped.stop).read == 1
    assert assignment.assign(stopped.ann) == []


def test_the_audit_bound_is_the_largest_count_that_the_sample_cannot_rule_out():
    bound = sampling.most_relevant(3000, 100, 0, 0.95)
    assert comb(3000 - bound, 100) / comb(3000, 100) >= 0.05 > comb(2999 - bound, 100) / comb(3000, 100)
    assert sampling.most_relevant(50, 50, 3, 0.95) == 3
    assert sampling.most_relevant(500_000, 1000, 1000, 0.95) == 500_000


def test_a_record_is_withheld_while_its_votes_are_blind_again(stopped, as_):
    url = reverse("stop_record", args=[stopped.project.pk, stopped.stop.pk])
    assert as_(stopped.bo).get(url).status_code == 200
    project_setup.change(stopped.lead, abstract_reviewers=2)
    work()
    assert [as_(who).get(url).status_code for who in (stopped.bo, stopped.observer)] == [403, 200]


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    def run(content):
        (tmp_path / "stop.json").write_text(content if isinstance(content, str) else json.dumps(content))
        monkeypatch.setattr(sys, "argv", ["siftwell", "check-stop", str(tmp_path / "stop.json")])
        try:
            cli.main()
        except SystemExit as refusal:
            return refusal.code
        return capsys.readouterr().out

    return run


def test_the_command_recomputes_a_stop_from_its_record_and_notices_damage(review, screen, as_, check):
    project_setup.change(review.lead, confidence=0.75)
    screen(review.ann, 35)
    stop = stop_control.stop(review.lead)
    saved = as_(review.observer).get(reverse("stop_record", args=[review.project.pk, stop.pk])).json()
    first, *rest = saved["decisions"]
    assert first.items() >= {"citation": review.rows[0].pk, "relevant": True, "chosen": "searched"}.items()
    assert rest[-1]["chosen"] == "ranked"
    assert "The record matches its decisions. The rule was met." in check(saved)
    assert "Changed after screening began: confidence" in check("\ufeff" + json.dumps(saved, indent=2))

    assert "does not match its own decisions: Citations read" in check(saved | {"decisions": rest})
    assert "Rule met" in check(saved | {"rule_met": False})
    assert "more than once" in check(saved | {"decisions": [first, first]})
    assert "damaged at decisions.0.chosen" in check(saved | {"decisions": [first | {"chosen": "luck"}]})
    assert "only 3 citations" in check(saved | {"pool_size": 3})
    assert "no stopping rule 'knee'" in check(saved | {"settings": {"rule": "knee"}})
    for other in ("", "[]", "{}", "TY  - JOUR", json.dumps(saved)[:500], "[" * 100_000):
        assert "not a stop record" in check(other)


def test_an_estimate_of_a_smaller_pool_is_not_shown(review, screen):
    screen(review.ann, 35)
    assert progress_words.sentence(progress_of(review.lead)).startswith(
        "You can stop: after 45 of 80 citations, the rule expects that at least "
    )
    citations(review.project, [record(number) for number in range(100, 300)])
    assert progress_words.sentence(progress_of(review.lead)) == "The team has read 45 of 280 citations."


def test_a_pause_assigns_second_votes_only_until_it_is_ended(team, as_):
    project_setup.change(team.lead, abstract_reviewers=2)
    citations(team.project, 10)
    first, *_ = assignment.assign(team.ann, 3)
    vote(team.ann, first, "exclude")
    lead = as_(team.lead)
    url = reverse("pause", args=[team.project.pk])
    assert "Pause unread citations" in page(lead, team)
    assert "Unread citations are paused" in lead.post(url, follow=True).text
    assert assignment.assign(team.ann, 3) == []
    assert assignment.assign(team.bo, 3) == [first]
    lead.post(url, {"end": ""})
    assert len(assignment.assign(team.ann, 3)) == 3


def newcomers(team, number):
    return citations(team.project, [record(100 + each, relevant=each == 0) for each in range(number)])


def test_a_search_update_is_read_first_and_then_the_earlier_evidence_counts_again(stopped, screen, as_):
    update = newcomers(stopped, 4) + citations(stopped.project, [record(200), record(201)])
    read = screen(stopped.bo, 5)
    assert not progress_of(stopped.lead).assessment.stop
    during_update = page(as_(stopped.lead), stopped)
    assert "search update has 1 citation left" in during_update
    assert "The search update is not yet read" in during_update
    assert "can only say" not in during_update
    assert "the strict test</b>" not in during_update
    assert not reading_page.may_stop(stopped.lead, model_runs.last_estimate(stopped.project))

    read += screen(stopped.bo, 1)
    assert reading_page.may_stop(stopped.lead, model_runs.last_estimate(stopped.project))
    assert set(read) == set(update)
    decisions = stop_control.stop(stopped.lead).record["decisions"]
    assert [each["chosen"] for each in decisions[-6:]] == ["update"] * 6
    assert unread(stopped).count() == 35
    assert "6 records from a search update" in as_(stopped.lead).get(reverse("methods", args=[stopped.project.pk])).text


def test_an_update_vote_that_is_undone_takes_the_evidence_away_again(stopped, screen, catch_up):
    [newcomer] = newcomers(stopped, 1)
    screen(stopped.bo, 1)
    assert progress_of(stopped.lead).phase == "met"
    vote(stopped.bo, newcomer, "withdrawn")
    catch_up()
    assert progress_of(stopped.lead).phase == "screening"


def test_an_update_larger_than_what_was_left_unread_is_ranked_with_the_rest(stopped, screen, catch_up):
    newcomers(stopped, 36)
    catch_up()
    read = screen(stopped.bo, 3)
    assert {each.chosen for each in Citation.objects.filter(pk__in=[each.pk for each in read])} == {"ranked"}
    now = progress_of(stopped.lead)
    assert now.update == 0
    assert now.assessment.stop is False
    assert now.assessment.diagnostics["read_before_growth"] == 45


def set_aside(team):
    """How many citations were read before the import, and how many more had been drawn by then."""
    assessment = progress_of(team.lead).assessment
    return assessment.diagnostics["read_before_growth"], len(assessment.drawn_before_growth)


@pytest.mark.parametrize(("is_drawn_first", "drawn_before"), [(True, 60), (False, 0)])
def test_a_pilot_is_evidence_about_an_import_only_if_drawn_afterwards(review, screen, is_drawn_first, drawn_before):
    def draw():
        pilots.start(review.lead, 60, [review.ann.pk, review.bo.pk])

    if is_drawn_first:
        draw()
    citations(review.project, [record(number, relevant=True) for number in range(100, 140)])
    if not is_drawn_first:
        draw()
    work()
    screen(review.lead, 2)  # who is not in the pilot, and reads from the new ranking
    screen(review.ann, 60)
    screen(review.bo, 60)
    assert set_aside(review) == (10, drawn_before)


def test_reading_on_from_a_ranking_made_before_an_import_is_no_evidence_about_its_citations(review, screen, catch_up):
    [held] = assignment.assign(review.bo)
    citations(review.project, [record(number, relevant=True) for number in range(100, 140)])
    screen(review.ann, 30)  # while the worker has yet to rank the import
    screen(review.ann, 3)
    vote(review.bo, held, "exclude")
    catch_up()
    assessment = progress_of(review.lead).assessment
    assert assessment.read == 44
    assert assessment.drawn_before_growth == [*range(10, 40), 43]


@pytest.mark.parametrize("is_ranked", [True, False])
def test_citations_that_were_held_before_an_import_are_no_evidence_about_it(team, screen, as_, check, is_ranked):
    project_setup.change(team.lead, recall_target=0.8, confidence=0.8)
    rows = citations(team.project, [record(number, relevant=number < 8) for number in range(30)])
    for row in rows[:8]:
        vote(team.ann, row, "include")
    if is_ranked:
        work()
    assignment.assign(team.bo, 20)
    update = citations(team.project, [record(number, relevant=True) for number in range(100, 106)])
    work()
    screen(team.ann, 1)
    screen(team.bo, 20)
    assert unread(team).filter(source=update[0].source).count() >= 5
    assert not progress_of(team.lead).rule_met
    assert set_aside(team) == (8, 20)

    stop = stop_control.stop(team.lead, "No funds")
    saved = as_(team.lead).get(reverse("stop_record", args=[team.project.pk, stop.pk])).json()
    assert "The record matches its decisions. The rule was NOT met." in check(saved)
    saved["assessment"]["drawn_before_growth"] = [29]
    assert "sets aside a decision that it does not list" in check(saved)


def test_draws_that_were_set_aside_count_again_once_the_import_is_read(review, screen):
    assignment.assign(review.bo, 5)
    [newcomer] = newcomers(review, 1)
    screen(review.bo, 5)
    assert set_aside(review) == (10, 5)
    vote(review.ann, newcomer, "include")
    screen(review.ann, 1)
    assert set_aside(review) == (0, 0)


def test_a_record_of_the_first_release_still_passes_the_check(check):
    saved = Path(__file__).parents[1] / "fixtures/stop_record_of_first_release.json"
    assert "The record matches its decisions. The rule was met." in check(saved.read_text())
