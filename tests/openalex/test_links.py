"""Links between citations: fetching them, the check before stopping, and the ranking."""

import pytest

from screening import __version__
from screening.formats import Record
from screening.learning import features, links
from screening.learning.learner import Learner
from screening.learning.settings import Chosen, Label
from screening.openalex import OpenAlex
from screening.queries import lookups
from screening.queries.reports import figures
from screening.rules.methods import order
from screening.services.duplicates import corrections
from screening.services.fulltext import assessing, open_access
from screening.services.lookups import looking_up
from screening.services.votes import assignment
from tests import factories, mock_openalex
from tests.factories import record, vote, work
from tests.openalex.helpers import include, indexed, numbered, page, press, run_once
from tests.reports.test_aids import aid


@pytest.fixture
def rows(team, openalex):
    """1, 2 and 3 all cite 4. Two of them cite 5, and one cites 6."""
    openalex.works = [indexed(1, cites=[4, 5, 6]), indexed(2, cites=[1, 4, 5]), indexed(3, cites=[1, 4])]
    openalex.works += [indexed(number) for number in (4, 5, 6)]
    return numbered(team.project, 1, 2, 3, 4, 5, 6)


def fetch(team):
    looking_up.ask_for_links(team.lead)
    work()


def cited(team, rows):
    numbers = {row.pk: number for number, row in rows.items()}
    return [(numbers[pk], studies) for pk, studies in lookups.cited_by_includes(team.project)]


def test_unread_and_excluded_citations_that_several_includes_cite_are_listed(team, as_, rows, openalex):
    include(team.ann, rows[1], rows[2], rows[3])
    vote(team.ann, rows[5], "exclude")
    lead = as_(team.lead)
    assert "6 have not been looked up" in page(lead, "link_check", team.project).text
    assert not openalex.requests
    press(lead, "fetch_links", team.project)
    assert cited(team, rows) == [(4, 3), (5, 2)]
    assert "Cited by 3 included studies" in page(lead, "link_check", team.project).text


def test_a_lead_who_sends_an_exclusion_from_the_list_comes_back_to_it_and_sees_that(team, as_, rows):
    include(team.ann, rows[1], rows[2])
    vote(team.ann, rows[5], "exclude")
    fetch(team)
    lead = as_(team.lead)
    text = press(lead, "send_second_look", team.project, **{"citation": rows[5].pk, "from": "links"}).text
    assert "Cited by 2 included studies" in text
    assert "Sent to the team" in text
    vote(team.bo, assignment.assign(team.bo)[0], "exclude")
    assert "Looked at again" in page(lead, "link_check", team.project).text


def test_two_reports_of_one_study_and_a_report_excluded_at_full_text_do_not_count(team, rows):
    include(team.ann, rows[1], rows[2], rows[3])
    fetch(team)
    assessing.link(team.ann, rows[2].pk, rows[1].pk)
    assert cited(team, rows) == [(4, 2)]
    vote(team.ann, rows[3], "exclude", "fulltext", reason_id=team.project.reasons.first().pk)
    assert cited(team, rows) == []


@pytest.mark.parametrize("hidden", ["include", "exclude"])
def test_the_list_is_the_same_whatever_a_hidden_vote_is(team, rows, hidden):
    team.project.abstract_reviewers = 2
    team.project.save()
    for member in (team.ann, team.bo):
        include(member, rows[1], rows[2])
    vote(team.ann, rows[3], hidden)
    vote(team.ann, rows[4], hidden)
    fetch(team)
    assert cited(team, rows) == [(4, 2), (5, 2)]


def test_a_citation_is_looked_up_again_only_when_its_doi_is_corrected(team, rows, openalex):
    fetch(team)
    corrections.correct(team.lead, rows[4].pk, {"doi": "10.5555/corrected"})
    assert lookups.coverage(team.project).waiting == 1
    openalex.requests.clear()
    fetch(team)
    assert openalex.requests[0][1]["filter"] == "doi:10.5555/corrected"


def test_a_used_up_budget_keeps_the_links_that_came(team, rows, openalex, monkeypatch):
    monkeypatch.setattr(looking_up, "CHUNK", 2)
    openalex.budget = 1
    assert "used up" in run_once(looking_up.ask_for_links(team.lead)).message
    assert lookups.coverage(team.project).found == 2
    openalex.budget = 2
    work()
    assert lookups.coverage(team.project).found == 6


def test_looking_up_takes_two_requests_for_each_hundred_even_if_no_doi_is_found(openalex):
    papers = [record(number) for number in range(looking_up.CHUNK)]
    with OpenAlex(openalex.url, mock_openalex.KEY) as client:
        client.look_up(papers)
    assert len(openalex.requests) == 2 * looking_up.CHUNK / 100


def test_among_alike_citations_the_one_that_an_include_cites_comes_first():
    plain = features.build([Record("An invented trial", "Its words are those of every other.")] * 30)
    works = [[100 + row] for row in range(30)]
    works[0].append(117)
    learner = Learner(links.with_links(plain, works))
    labels = [Label(0, True, Chosen.KNOWN), Label(1, False, Chosen.KNOWN)]
    assert learner.rank(labels, 1).order[0] == 17
    assert all(term.space != links.SPACE for term in learner.strongest_terms(labels))


def uses_links(team):
    work()
    return team.project.runs.latest("id").parameters["links"]


def test_the_ranking_uses_links_only_while_nearly_the_whole_pool_has_them(team, rows, openalex):
    openalex.works.append(indexed(7))
    include(team.ann, rows[1], rows[2])
    open_access.ask(team.lead)  # which looks up the includes alone
    work()
    factories.citations(team.project, [record(7)])
    assert not uses_links(team)
    fetch(team)
    assert uses_links(team)
    factories.citations(team.project, [record(8)])
    assert not uses_links(team)
    fetch(team)  # OpenAlex lacks it, which leaves one citation in eight without links
    assert not uses_links(team)


def test_the_methods_and_the_disclosure_say_for_how_many_records_links_were_used(team, rows):
    include(team.ann, rows[1])
    vote(team.ann, rows[6], "exclude")
    fetch(team)
    assert aid(team, "Citation links") is None
    vote(team.bo, assignment.assign(team.bo, 1)[0], "exclude")
    sentences = order.sentences(figures.facts(team.lead).presented)
    assert "For 1 record, the ranking also used citation links from OpenAlex." in list(sentences)
    disclosed = aid(team, "Citation links")
    assert disclosed.purpose == "To help rank 1 record, by which works cite which."
    assert disclosed.version == f"Siftwell {__version__}, with OpenAlex's data as it stood when fetched"
