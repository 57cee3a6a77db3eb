from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.models import SavedSearch, Source
from screening.queries import pool
from screening.queries.imports import overlap
from screening.queries.reports import figures, search_appendix
from screening.queries.search import library
from screening.services.imports import pubmed_searches, sources
from tests.factories import citations, record, work
from tests.imports.helpers import imported, zipped
from tests.mock_eutils import MockEutils, Paper


@pytest.fixture
def ncbi(settings):
    papers = [Paper(101, "Invented trial of magnesium", "Its abstract."), Paper(102, "Invented survey of nurses")]
    with MockEutils(papers, api_key="invented-key") as mock:
        settings.PUBMED_URL = mock.url
        settings.PUBMED_API_KEY = mock.api_key
        settings.PUBMED_EMAIL = "a@example.org"
        yield mock


@pytest.fixture
def post(team, as_, ncbi):
    def send(route, *ids, **form):
        as_(team.lead).post(reverse(route, args=[team.project.pk, *ids]), form)
        work()
        return as_(team.lead).get(reverse("pubmed", args=[team.project.pk])).text

    return send


def pmids(team):
    return sorted(pool.records(team.project).values_list("reference__pmid", flat=True))


def test_a_query_is_imported_and_a_rerun_adds_only_what_is_new(team, ncbi, post):
    assert "1 new</a> of 1 found" in post("search_pubmed", query="magnesium")
    source = Source.objects.get()
    assert source.database == "PubMed"
    assert source.query == "magnesium"
    assert source.searched_on == timezone.localdate()
    assert {(form["api_key"], form["email"]) for form in ncbi.requests} == {("invented-key", "a@example.org")}

    for _ in range(2):
        assert "0 new</a> of 1 found" in post("rerun_search", source.search_id)
    ncbi.papers.append(Paper(103, "Another invented look at magnesium"))
    assert "1 new</a> of 2 found" in post("rerun_search", source.search_id)
    assert pmids(team) == ["101", "103"]
    assert Source.objects.count() == 2


def test_a_run_that_fails_leaves_the_date_of_the_last_search_as_it_was(team, ncbi, post):
    post("search_pubmed", query="magnesium")
    Source.objects.update(searched_on=date(2020, 1, 1))
    search_id = SavedSearch.objects.get().pk
    post("rerun_search", search_id)

    ncbi.faults.append((403, ""))
    assert "it failed" in post("rerun_search", search_id)

    days = [search.searched_on for search in search_appendix.searches(team.project)]
    assert days == [date(2020, 1, 1), timezone.localdate()]


def test_a_scheduled_search_runs_when_due_and_not_before(team, ncbi, post):
    post("search_pubmed", query="magnesium", every_days=7)
    ncbi.papers.append(Paper(103, "Another invented look at magnesium"))
    for days, expected in ((6, ["101"]), (7, ["101", "103"])):
        SavedSearch.objects.update(last_run_at=timezone.now() - timedelta(days=days))
        pubmed_searches.run_due()
        work()
        assert pmids(team) == expected


def test_a_refusal_changes_nothing_and_the_search_can_be_run_again(team, ncbi, post):
    ncbi.faults.append((403, ""))
    assert "it failed" in post("search_pubmed", query="magnesium")
    assert pmids(team) == []
    assert Source.objects.get().error == "PubMed refused the request (HTTP 403)."
    post("rerun_search", SavedSearch.objects.get().pk)
    assert pmids(team) == ["101"]


def test_words_that_pubmed_does_not_know_are_pointed_out(post):
    assert "PubMed found nothing for magnesim" in post("search_pubmed", query="magnesim")


def test_a_pmid_list_is_filled_in_line_by_line(team, ncbi):
    source = imported(team.lead, b"101\n999\n101\n102\n", fill_in=True)
    assert source.read == 4
    assert source.new == 2
    assert source.duplicates == 1
    assert source.rejected == 1
    assert source.rejections == [{"line": 2, "reason": "PubMed has no record with the PMID 999."}]
    assert pool.citations(team.project).earliest("id").reference.abstract == "Its abstract."


def test_records_zipped_with_a_pmid_list_are_left_as_they_are(team, ncbi):
    imported(team.lead, zipped({"list.txt": "101\n", "more.ris": "TY  - JOUR\nTI  - Invented\nER  - \n"}), fill_in=True)
    titles = pool.citations(team.project).order_by("id").values_list("reference__title", flat=True)
    assert list(titles) == ["Invented trial of magnesium", "Invented"]


def test_nothing_is_sent_to_pubmed_unless_asked(team, ncbi):
    imported(team.lead, b"101\n")
    assert pmids(team) == ["101"]
    assert ncbi.requests == []


def test_missing_abstracts_are_fetched_without_touching_other_text(team, post):
    title = "Invented trial of magnesium, with our own subtitle"
    lacking = [record(1, title=title, pmid="101", abstract=""), record(2, pmid="102", abstract="")]
    wanting, _ = citations(team.project, lacking)
    assert "Fetched 1 of 2 missing abstracts" in post("fetch_abstracts")
    wanting.reference.refresh_from_db()
    assert wanting.reference.title == title
    assert wanting.reference.abstract == "Its abstract."


@pytest.fixture
def five(ncbi):
    subjects = ["asthma", "cramp", "migraine", "eclampsia", "tetanus"]
    ncbi.papers = [Paper(pmid, f"Invented trial of zinc for {subject}") for pmid, subject in enumerate(subjects, 201)]


def identified(team):
    return figures.flow(team.project).count("identified")


def test_records_that_pubmed_did_not_send_are_fetched_by_a_rerun_and_counted_once(team, ncbi, five, post):
    ncbi.withheld = {202, 203}
    assert "PubMed did not send 2 of the records" in post("search_pubmed", query="zinc")
    assert identified(team) == 5
    for still_withheld in ({203}, set()):
        ncbi.withheld = still_withheld
        post("rerun_search", SavedSearch.objects.get().pk)
        assert identified(team) == 5
    assert pmids(team) == ["201", "202", "203", "204", "205"]
    assert figures.flow(team.project).count("rejected") == 0


def test_a_run_that_is_restored_after_a_rerun_counts_no_pmid_twice(team, five, post):
    post("search_pubmed", query="zinc")
    first = Source.objects.get()
    post("undo_import", first.pk)
    post("rerun_search", first.search_id)
    post("redo_import", first.pk)
    assert identified(team) == 5
    assert figures.flow(team.project).count("duplicates") == 0
    assert overlap.databases(team.project)[0].records == 5
    [arm] = figures.flow(team.project).arms
    for line in [line for box in arm.steps[0] for line in box if line.filters]:
        assert library.matches(team.lead, library.Filters(**line.filters)).count() == line.count, line

    sources.undo(team.lead, Source.objects.latest("id"))
    work()
    assert identified(team) == 5


def test_a_search_that_is_removed_and_saved_again_finds_nothing_twice(team, five, post):
    post("search_pubmed", query="zinc")
    post("remove_search", SavedSearch.objects.get().pk)
    assert "0 new</a> of 5 found" in post("search_pubmed", query="zinc")
    assert identified(team) == 5


def test_each_run_is_named_after_its_search(ncbi, post):
    post("search_pubmed", query="magnesium")
    post("search_pubmed", query="nurses", name="Staffing")
    post("rerun_search", SavedSearch.objects.get(name="Staffing").pk)
    names = [source.name for source in Source.objects.order_by("id")]
    assert names == ["PubMed search: magnesium", "PubMed search: Staffing", "PubMed update: Staffing"]


def test_a_line_of_a_search_history_is_refused_and_stays_in_the_box(team, as_):
    page = as_(team.lead).post(reverse("search_pubmed", args=[team.project.pk]), {"query": "#1 AND #2"}).text
    assert "refers to a search history" in page
    assert "#1 AND #2</textarea>" in page
    assert not SavedSearch.objects.exists()
