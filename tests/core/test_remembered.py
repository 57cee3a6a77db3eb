"""Slow answers are kept only while they are true. The state machine and the permission matrix check the stamps too."""

import re

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.models import Citation, Job, Member
from screening.queries import lookups, per_request, pool, remembered
from screening.queries.imports import overlap
from screening.queries.language_model import backlog, nominations
from screening.queries.reports import aids, figures
from screening.queries.search import library
from screening.queries.stopping import totals
from screening.queries.stopping.review_progress import progress_of
from screening.queries.votes import agreement, workload
from screening.services.core import jobs
from screening.services.duplicates import corrections
from screening.services.projects import project_setup
from screening.services.projects import team as teams
from screening.services.votes import notes
from tests import factories, unlogged
from tests.factories import record, vote
from tests.mock_chat import store_answers

asked = []


@remembered.until_the_review_changes
def years(member):
    asked.append(member)
    return sorted(Citation.objects.values_list("year", flat=True))


@remembered.until_the_text_changes
def titles(project):
    asked.append(project)
    return sorted(Citation.objects.values_list("reference__title", flat=True))


def change_years_unlogged(job):
    lead = job.project.members.get(role="lead")
    for year in (1990, 1991):
        Citation.objects.update(year=year)
        assert years(lead) == [year, year]
    Citation.objects.update(year=1992)


@pytest.fixture
def rows(team):
    asked.clear()
    project_setup.change(team.lead, abstract_reviewers=2, blind=True)
    return factories.citations(team.project, [record(number) for number in range(2)])


def test_an_answer_is_kept_until_someone_votes(team, rows):
    first = years(team.lead)
    assert years(team.lead) == first
    assert len(asked) == 1
    vote(team.ann, rows[0], "include")
    years(team.lead)
    assert len(asked) == 2


def test_an_answer_about_the_text_outlasts_votes_but_not_a_correction(team, rows):
    titles(team.project)
    vote(team.ann, rows[0], "exclude")
    titles(team.project)
    assert len(asked) == 1
    corrections.correct(team.lead, rows[0].pk, {"title": "Corrected"})
    assert "Corrected" in titles(team.project)


def test_nothing_is_kept_through_a_job_that_writes_no_line_in_the_log(team, rows, settings):
    settings.JOBS = {"unlogged": ("bulk", f"{__name__}.change_years_unlogged")}
    years(team.lead)
    job = jobs.enqueue("unlogged", team.project, title="Changing years")
    jobs.run(job.pk)
    job.refresh_from_db()
    assert job.state == Job.State.DONE
    assert years(team.lead) == [1992, 1992]


def test_a_blind_member_never_gets_what_was_kept_for_an_observer(team, rows):
    vote(team.ann, rows[0], "include")
    assert totals.found_curve(team.observer)[-1] == (1, 1)
    assert totals.found_curve(team.lead)[-1] == (0, 0)


def test_a_request_that_began_before_a_lead_was_blinded_leaves_them_nothing_hidden(team, rows):
    vote(team.ann, rows[0], "include")
    teams.set_blind(team.lead, blind=False)
    as_that_request_loaded_them = Member.objects.get(pk=team.lead.pk)
    teams.set_blind(team.lead, blind=True)
    assert totals.found_curve(as_that_request_loaded_them)[-1] == (1, 1)
    assert totals.found_curve(Member.objects.get(pk=team.lead.pk))[-1] == (0, 0)


def test_a_page_asks_once_and_the_next_page_asks_again(team, rows, django_assert_num_queries):
    with per_request.only_reading():
        assert pool.size(team.project) == 2
        with django_assert_num_queries(0):
            assert pool.size(team.project) == 2
    factories.citations(team.project, [record(3)])
    with per_request.only_reading():
        assert pool.size(team.project) == 3


def test_what_a_page_learnt_before_a_vote_is_not_remembered_as_true_after_it(team, rows):
    with per_request.only_reading():
        pool.counts(team.project)
        vote(team.ann, rows[0], "include")  # as if by another request, while this page is being drawn
        progress_of(team.lead)
    assert progress_of(team.lead).unread == 1


def test_a_tally_by_tag_follows_the_tags(team, rows):
    tagged = library.Filters(tag="children")
    assert library.tally(team.ann, tagged).total() == 0
    notes.add_tag(team.ann, rows[0].pk, "children")
    assert library.tally(team.ann, tagged).total() == 1


def test_remembered_queries_read_no_table_that_changes_unnoticed(team, rows, settings):
    settings.FURTHER_AIDS = []  # those are never remembered
    store_answers(team.project, dict.fromkeys(rows, 0.9))
    for member in (team.ann, team.bo):
        vote(member, rows[0], "include")
    caches[remembered.CACHE].clear()
    with CaptureQueriesContext(connection) as queries:
        aids.used(team.project, figures.facts(team.lead))
        agreement.agreement(team.lead)
        workload.reviewers(team.lead)
        totals.found_curve(team.lead)
        backlog.cost_so_far(team.project)
        backlog.count_waiting(team.project, team.project.briefings.get())
        nominations._count_would_keep(team.project, team.project.briefings.get())
        workload.effort(team.project)
        overlap.databases(team.project)
        totals.count_hidden(team.lead)
        library.tally(team.lead, library.Filters(reviewer=team.ann.pk, reason=1, source=[1], counted_under=[1]))
        lookups.cited_by_includes(team.project)
        lookups.coverage(team.project)
        library.Filters(q="trial", design="rct").by_text(team.project)
    read = {table for query in queries for table in re.findall(r'(?:FROM|JOIN) "(\w+)"', query["sql"])}
    assert "screening_modelanswer" in read
    assert read - unlogged.logged_tables() <= unlogged.HARMLESS
