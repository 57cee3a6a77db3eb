import csv
import html
import io
import re

import docx
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening import formats
from screening.models import Citation, Reference
from screening.services.duplicates import corrections
from sentences.queries import tags
from sentences.rules.corrections import Part
from sentences.services import correcting
from tests.factories import vote, work
from tests.mock_tagger import ABSTRACT
from tests.sentences.helpers import confirm_all, listed, map_counts


@pytest.fixture
def three(store):
    citations = store(
        ABSTRACT,
        "It is rare in kids. We saw 9 adults with asthma. They had Beta-blockers. Haemoglobin rose.",
        "Adults had a betablocker. We gave oral budesonide. Hemoglobin and wheeze fell.",
    )
    work()
    return citations


def test_an_empty_table_says_how_to_fill_it(get):
    assert "No included studies yet" in get().text
    assert "No included studies yet" in get("evidence_map").text
    assert "No citation is waiting" in get("tagging").text


def test_every_entry_leads_to_its_sentence(study, get):
    [row] = get().context["rows"]
    page = get("study", study.pk).text
    shown = [cell.texts for cell in row.cells]
    assert shown == [
        ["Randomised controlled trial"], ["120"], ["children"], ["budesonide"], ["placebo"], ["wheeze"],
    ]  # fmt: skip
    for cell in row.cells:
        [entry] = cell.entries
        words = re.search(rf'id="{entry.anchor}".*?class="words"[^>]*>(.*?)</p>', page, re.S)[1]
        assert re.sub("<.*?>", "", words) == entry.source


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"population": "child"}, [0]),
        ({"population": "asthma"}, []),  # two abstracts have the word, but no cell
        ({"population": "adult* -children"}, [1, 2]),
        ({"population": "adults", "intervention": '"oral budesonide" OR nothing'}, [2]),
        ({"outcome": "hemoglobin"}, [1, 2]),
        ({"comparator": "budesonide"}, []),
        ({"intervention": "placebo"}, []),
        ({"missing": "comparator"}, [1, 2]),
        ({"q": "kids"}, [1]),
        ({"design": "rct"}, [0]),
        ({"design": "unknown"}, [1, 2]),
        ({"size_from": 10}, [0]),
        ({"size_to": 10}, [1]),
        ({"sort": "sample_size"}, [1, 0, 2]),
        ({"sort": "-sample_size"}, [0, 1, 2]),
        ({"sort": "-year"}, [2, 1, 0]),
        ({"sort": "population"}, [1, 2, 0]),
    ],
)
def test_filters_and_sorts(three, get, query, expected):
    assert listed(get(**query)) == [three[place].pk for place in expected]


def test_an_accent_does_not_send_a_study_to_the_end(team, three, get):
    for citation, author in zip(three, ("Zhang, W", "Álvarez, M", "Berg, A"), strict=True):
        corrections.correct(team.lead, citation.pk, {"authors": [author]})
    assert listed(get()) == [three[1].pk, three[2].pk, three[0].pk]


def test_a_bad_filter_says_what_is_wrong(get):
    assert "Sample size from:</b> Enter a whole number" in get(size_from="many").text
    assert get("evidence_export", format="pdf").status_code == 422


def test_full_text_decisions_narrow_the_table(team, three, get):
    vote(team.lead, three[0], "include", "fulltext")
    vote(team.lead, three[1], "exclude", "fulltext", reason_id=team.project.reasons.first().pk)
    assert listed(get()) == [three[0].pk, three[2].pk]
    assert listed(get(included="final")) == [three[0].pk]


def test_linked_reports_are_one_study_and_a_confirmed_value_wins(team, three, get):
    main, further, other = three
    Citation.objects.filter(pk=further.pk).update(report_of=main)
    correcting.set_fact(team.ann, further.pk, None, Part.SAMPLE_SIZE, 9)
    response = get()
    assert listed(response) == [main.pk, other.pk]
    study = response.context["rows"][0].study
    assert study.cell("population").texts == ["children", "adults"]
    assert [entry.report for entry in study.cell("population").entries] == [main.pk, further.pk]
    assert study.cell("sample_size").value == 9
    assert study.cell("sample_size").confirmed


def test_next_study_walks_the_table_even_as_confirmed_rows_leave_it(team, three, get):
    for citation in three[:2]:
        confirm_all(team.ann, citation)
    assert listed(get(status="confirmed")) == [three[0].pk, three[1].pk]
    assert get("next_study", three[0].pk, status="predicted").url.endswith(f"/{three[2].pk}/?status=predicted")
    assert get("next_study", three[2].pk).url.endswith("/evidence/")


def test_the_map_groups_spellings_and_each_cell_opens_its_studies(team, three, get, as_):
    response = get("evidence_map")
    assert map_counts(response) == {
        ("betablocker", "Hemoglobin"): 2,
        ("betablocker", "wheeze"): 1,
        ("budesonide", "Hemoglobin"): 1,
        ("budesonide", "wheeze"): 2,
    }
    links = re.findall(r'class="shade-\d"\s+href="([^"]+)"[^>]*>\s*(\d+)\s*<', response.text)
    assert [len(listed(as_(team.ann).get(html.unescape(url)))) for url, _ in links] == [int(n) for _, n in links]
    assert len(links) == 4


def test_exports_follow_the_filters_and_say_what_is_confirmed(team, three, get):
    correcting.confirm_sentence(team.ann, three[0].pk, tags.of(three[0]).sentences[1].stamp)
    Reference.objects.filter(pk=three[0].pk).update(authors=["=cmd\x0b(), A"])

    def export(to):
        return get("evidence_export", format=to, design="rct").getvalue()

    [row] = csv.DictReader(io.StringIO(export("csv").decode("utf-8-sig")))
    assert row["Study"].startswith("'=")
    assert [row[f"Population{part}"] for part in ("", " status", " source")] == [
        "children", "confirmed", "We randomised 120 children.",
    ]  # fmt: skip
    assert row["Outcome status"] == "predicted"
    [record] = formats.read(io.BytesIO(export("xlsx")))
    assert record.extra["Sample size"] == "120"
    _, line = docx.Document(io.BytesIO(export("docx"))).tables[0].rows
    assert [cell.text for cell in line.cells[2:5]] == ["120*", "Children", "Budesonide*"]


def test_not_reported_is_said_in_every_export_and_nothing_found_stays_empty(team, three, get):
    correcting.set_fact(team.ann, three[1].pk, None, Part.SAMPLE_SIZE, None)
    correcting.set_entries(team.ann, three[1].pk, Part.OUTCOME, [])

    _, row, _ = csv.DictReader(io.StringIO(get("evidence_export").getvalue().decode("utf-8-sig")))
    assert row["Sample size"] == row["Outcome"] == "Not reported"
    assert row["Comparator"] == ""
    _, record, _ = formats.read(io.BytesIO(get("evidence_export", format="xlsx").getvalue()))
    assert record.extra["Sample size"] == "Not reported"
    line = docx.Document(io.BytesIO(get("evidence_export", format="docx").getvalue())).tables[0].rows[2]
    assert line.cells[2].text == line.cells[6].text == "Not reported"


def test_a_study_without_an_abstract_is_found_by_its_title_or_else_counted(store, get):
    [titled] = store("", title="Budesonide for wheeze")
    [bare] = store("", title="A letter")
    work()
    searched = get(intervention="budesonide")
    assert listed(searched) == [titled.pk]
    assert "1 study has nothing under Intervention" in " ".join(searched.text.split())
    assert (
        "nothing under Intervention to search: 1"
        in get("evidence_export", intervention="budesonide").getvalue().decode()
    )
    mapped = get("evidence_map")
    assert map_counts(mapped) == {("Budesonide", "wheeze"): 1}
    assert mapped.context["map"].incomplete == 1
    assert listed(get(missing="map")) == [bare.pk]


def test_namesakes_keep_their_letters_under_any_filter(team, store, get):
    store(ABSTRACT, authors=["Diener, Hans"], year=2002)
    store("We saw adults.", authors=["Diener HC"], year=2002)
    work()
    assert [row.name for row in get().context["rows"]] == ["Diener 2002a", "Diener 2002b"]
    assert [row.name for row in get(population="adults").context["rows"]] == ["Diener 2002b"]


def test_hidden_authors_stay_hidden(team, study, get):
    team.project.hide_authors = True
    team.project.save()
    assert "Author0" in get(member=team.lead).text
    for response in (get(), get("study", study.pk), get("evidence_export")):
        assert b"Author0" not in response.getvalue()


def test_an_abstract_stays_text(store, get):
    [citation] = store("<img src=x> children.", title="<img src=x>")
    work()
    for response in (get(), get("study", citation.pk)):
        assert "<img src=x>" not in response.text
        assert "&lt;img src=x&gt;" in response.text


def test_pages_hold_every_study_once_and_take_no_more_queries_for_more(study, store, get):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            get(population="children")
        return len(captured)

    queries()
    few = queries()
    more = store(*[ABSTRACT] * 29)
    work()
    queries()  # the first look at new votes is noted
    assert queries() == few
    assert sorted(listed(get()) + listed(get(page=2))) == [each.pk for each in (study, *more)]
