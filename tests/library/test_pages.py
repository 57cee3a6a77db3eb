import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from screening.models import Citation, Project, Source
from screening.queries.search import library
from screening.services.duplicates import merging
from screening.services.projects import project_setup
from screening.services.votes import notes
from tests import factories
from tests.factories import record, vote


@pytest.fixture
def rows(team):
    project_setup.change(team.lead, abstract_reviewers=2)
    first = [record(0, True), record(1, abstract=""), record(2, year=None), record(3, title="An <i>early</i> title")]
    return factories.citations(team.project, first) + factories.citations(team.project, [record(4)], "Second database")


@pytest.fixture
def listed(team, as_, rows):
    def places(member, **query):
        page = as_(member).get(reverse("library", args=[team.project.pk]), query)
        found = [rows.index(entry.citation) for entry in page.context["entries"]]
        assert page.context["total"] == len(found)
        return found

    return places


def url(route, citation):
    return reverse(route, args=[citation.project_id, citation.pk])


def test_each_filter_narrows_the_list(team, rows, listed):
    reason = team.project.reasons.first().pk
    for member in team.ann, team.bo:
        vote(member, rows[0], "include")
        vote(member, rows[1], "exclude", reason_id=reason)
    vote(team.ann, rows[2], "maybe")
    vote(team.ann, rows[0], "exclude", "fulltext", reason_id=reason)
    notes.add_tag(team.ann, rows[3].pk, "Check")

    assert listed(team.ann) == [0, 1, 2, 3, 4]
    assert listed(team.ann, status=["included", "excluded"]) == [0, 1]
    assert listed(team.ann, status="partial") == [2]
    assert listed(team.ann, stage="fulltext", status="excluded", reason=reason) == [0]
    assert listed(team.ann, reason=reason) == [1]
    assert listed(team.ann, reviewer=team.ann.pk) == [0, 1, 2]
    assert listed(team.ann, reviewer=team.bo.pk, decision="exclude", reason=reason) == [1]
    assert listed(team.ann, tag="CHECK") == [3]
    assert listed(team.ann, source=rows[4].source_id) == [4]
    assert listed(team.ann, year_from=2001, year_to=2003) == [1, 3]
    assert listed(team.ann, no_abstract="on") == [1]
    assert listed(team.ann, q="early OR author4", status="unread") == [3, 4]


def test_sorting_puts_missing_values_last(team, rows, listed):
    vote(team.ann, rows[4], "include")
    vote(team.ann, rows[1], "exclude")
    assert listed(team.ann, sort="year") == [0, 1, 3, 4, 2]
    assert listed(team.ann, sort="-year") == [4, 3, 1, 0, 2]
    assert listed(team.ann, sort="title") == [3, 0, 1, 2, 4]
    assert listed(team.ann, sort="-read") == [1, 4, 0, 2, 3]


def test_duplicates_undone_imports_and_other_projects_stay_out(team, rows, listed, as_):
    Citation.objects.filter(pk=rows[1].pk).update(duplicate_of=rows[0], abstract_state="duplicate")
    Source.objects.filter(pk=rows[4].source_id).update(status="undone")
    [foreign] = factories.citations(factories.team().project, 1)
    assert listed(team.ann, q="invented") == [0, 2, 3]
    assert listed(team.ann, status="duplicate") == [1]
    for hidden in rows[4], foreign:
        assert as_(team.ann).get(reverse("citation", args=[team.project.pk, hidden.pk])).status_code == 404
    assert "This is a duplicate" in as_(team.ann).get(url("citation", rows[1])).text
    assert rows[1].reference.title in as_(team.ann).get(url("citation", rows[0])).text


def test_blind_work_reaches_no_filter_or_page(team, rows, listed, as_):
    vote(team.ann, rows[0], "exclude")
    notes.add_tag(team.ann, rows[0].pk, "secret tag")
    notes.add_note(team.ann, rows[0].pk, "secret note")
    pages = [reverse("library", args=[team.project.pk]), url("citation", rows[0])]
    for query in {"reviewer": team.ann.pk}, {"decision": "exclude"}, {"tag": "secret tag"}:
        assert listed(team.bo, **query) == []
        assert listed(team.observer, **query) == [0]
    assert not any("secret" in as_(team.bo).get(page).text for page in pages)
    vote(team.bo, rows[0], "exclude")
    assert all("secret" in as_(team.bo).get(page).text for page in pages)


def test_what_a_stop_left_unread_is_not_called_excluded(team, rows, listed, as_):
    Project.objects.update(stopped_at=timezone.now())
    assert "Not screened (automation)" in as_(team.ann).get(url("citation", rows[0])).text
    assert listed(team.ann, status="excluded") == []


def test_search_words_are_marked_and_text_is_escaped(team, rows, as_):
    page = as_(team.ann).get(reverse("library", args=[team.project.pk]), {"q": "earl*"}).text
    assert 'An &lt;i&gt;<mark class="include">early</mark>&lt;/i&gt; title' in page


@pytest.mark.parametrize("query", [{"status": "nonsense"}, {"year_from": "soon"}, {"sort": "relevant"}, {"q": "a\x00"}])
def test_a_bad_filter_is_explained(team, as_, query):
    assert as_(team.ann).get(reverse("library", args=[team.project.pk]), query).status_code == 422


def test_pages_cover_everything_once_in_a_constant_number_of_queries(team, as_):
    client = as_(team.ann)
    counts = []
    for size in 2, 58:
        for row in factories.citations(team.project, size)[:6]:
            vote(team.ann, row, "exclude", reason_id=team.project.reasons.first().pk)
            notes.add_tag(team.ann, row.pk, "seen")
        with CaptureQueriesContext(connection) as queries:
            for route in "library", "history", "audit":
                assert client.get(reverse(route, args=[team.project.pk])).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
    pages = [client.get(reverse("library", args=[team.project.pk]), {"page": page}) for page in (1, 99)]
    assert [entry.citation for page in pages for entry in page.context["entries"]] == list(
        Citation.objects.order_by("id")
    )


def test_a_vote_is_cast_changed_and_undone_on_the_citation_page(team, as_):
    [row] = factories.citations(team.project, 1)
    for decision, state in ("include", "included"), ("exclude", "excluded"), ("withdrawn", "unread"):
        as_(team.ann).post(url("citation_vote", row), {"stage": "abstract", "decision": decision})
        row.refresh_from_db()
        assert row.abstract_state == state
    refused = as_(team.observer).post(url("citation_vote", row), {"stage": "abstract", "decision": "include"})
    assert refused.status_code == 403


def test_undo_can_be_pressed_once_there_is_a_vote_to_undo(team, as_):
    [row] = factories.citations(team.project, 1)

    def undo_button(address):
        return re.search(r'<button id="undo-[^>]*>', as_(team.ann).get(address).text).group()

    assert "disabled" in undo_button(url("citation", row))
    vote(team.ann, row, "exclude")
    assert "disabled" not in undo_button(url("citation", row))
    assert "disabled" not in undo_button(reverse("history", args=[team.project.pk]))


def test_a_tag_sent_from_a_copy_that_was_merged_meanwhile_waits_for_both_full_text_votes(team, rows, as_):
    project_setup.change(team.lead, fulltext_reviewers=2)
    for member in team.ann, team.bo:
        vote(member, rows[0], "include")
    merging.merge(team.lead, rows[0].pk, rows[1].pk)

    as_(team.ann).post(url("citation_tag", rows[1]), {"text": "wrong dose"})

    assert library.tag_names(team.ann) == ["wrong dose"]
    assert library.tag_names(team.bo) == []


def test_tags_and_a_missing_abstract_are_added(team, rows, listed, as_):
    client = as_(team.ann)
    for change, text in ("tag", "One"), ("tag", "two"), ("untag", "one"), ("abstract", "Zebras"):
        entry = client.post(url(f"citation_{change}", rows[1]), {"text": text}, follow=True).context["entry"]
    assert entry.tag_names == ["two"]
    assert listed(team.ann, q="zebras") == [1]


def test_the_original_record_does_not_give_away_imported_votes(team, as_):
    [row] = factories.citations(team.project, [record(0, original="as in the file", extra={"vote: Cy": "exclude"})])
    assert "as in the file" not in as_(team.ann).get(url("citation", row)).text
    assert "as in the file" in as_(team.observer).get(url("citation", row)).text


def test_history_lists_own_votes_newest_first_and_changes_them_in_place(team, rows, as_):
    for row, decision in zip(rows, ["include", "exclude", "maybe"], strict=False):
        vote(team.ann, row, decision)
    vote(team.ann, rows[2], "withdrawn")
    vote(team.bo, rows[3], "include")
    client = as_(team.ann)
    history = reverse("history", args=[team.project.pk])
    assert [each.citation for each in client.get(history).context["votes"]] == [rows[1], rows[0]]

    ballot = {"stage": "abstract", "decision": "maybe"}
    changed = client.post(url("citation_vote", rows[0]), ballot, headers={"HX-Request": "true"})
    assert 'value="maybe" aria-pressed="true"' in changed.text
    assert [each.citation for each in client.get(history, {"decision": "maybe"}).context["votes"]] == [rows[0]]
