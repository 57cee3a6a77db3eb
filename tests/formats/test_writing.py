import csv
import io
import re
import zipfile
from dataclasses import replace
from itertools import islice, repeat

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from screening import formats
from screening.formats import Carried, Note, Record, clean
from screening.formats.writers import excel, word
from tests.formats.helpers import read

EXTRA = ["decision", "reasons", "tags", "notes", "vote: Ana Müller"]
AWKWARD = [
    *(
        "=1+1",
        "'=",
        "@article{x,",
        "ER  - ",
        "TY  - JOUR",
        "PMID- 1",
        "Siftwell [notes]: ",
        "<i>",
        "&amp;",
        "<r>",
        "</r>",
    ),
    *(
        " and ",
        "others",
        "; ",
        ",",
        '"',
        "{",
        "}",
        "},",
        "\\",
        "%",
        "$",
        "_x000D_",
        "NA",
        "title = {",
        "-",
        " ",
        "é中😀",
    ),
]
pieces = st.lists(st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cs"]), max_size=4), max_size=4)
line = pieces.map("".join).map(clean.squeeze)
filled = line.filter(bool)
paragraphs = st.lists(line, max_size=3).map(lambda lines: "\n".join(lines).strip())
items = st.lists(filled, max_size=3)
records = st.builds(
    Record,
    **dict.fromkeys(("journal", "volume", "issue", "pages", "language"), line),
    **dict.fromkeys(("authors", "mesh", "keywords", "publication_types"), items),
    title=line,
    abstract=paragraphs,
    year=st.none() | st.integers(1600, 2099),
    doi=st.sampled_from(["", "10.5555/a_b(1)<2>;3-#"]),
    pmid=st.sampled_from(["", "31234567"]),
    url=st.sampled_from(["", "https://example.org/a_b?c=%20%40&d=@{e}#f"]),
    record_id=filled,
    extra=st.fixed_dictionaries(dict.fromkeys(EXTRA, paragraphs)),
)


def round_trip(given, to, extra=EXTRA):
    return [comparable(record) for record in read(b"".join(formats.write(given, to, extra)))]


def comparable(record):
    return replace(record, original="", line=0, extra={name: text for name, text in record.extra.items() if text})


@pytest.mark.parametrize("to", formats.MEDIA_TYPES)
@settings(derandomize=True, max_examples=30, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(written=st.lists(records, min_size=1, max_size=2))
def test_exports_read_back_without_loss(to, written):
    assert round_trip(written, to) == [comparable(record) for record in written]


@pytest.mark.parametrize("to", formats.MEDIA_TYPES)
@pytest.mark.parametrize("name", ["pubmed_01.nbib", "rayyan_01.ris", "scopus_01.csv"])
def test_real_records_read_back_without_loss(shared, name, to):
    written = list(formats.read(shared / "data/exports" / name))
    assert round_trip(written, to, list(written[0].extra)) == [comparable(record) for record in written]


@pytest.mark.parametrize("to", formats.MEDIA_TYPES)
def test_decisions_come_back_from_our_own_exports(to):
    extra = dict(zip(EXTRA, ["exclude", "Wrong dose; Animals", "rct", "One.\nTwo.", "maybe"], strict=True))
    (record,) = round_trip([Record(title="Invented", keywords=["zinc"], extra=extra)], to)
    assert record.keywords == ["zinc"]
    assert formats.carried(record) == Carried(
        "exclude", {"Ana Müller": "maybe"}, ["Wrong dose", "Animals"], [Note("One.\nTwo.")], ["rct"]
    )


def test_ris_shows_decisions_as_notes_and_a_keyword():
    record = Record(title="Invented", pages="4-5", extra={"decision": "exclude", "reasons": "Animals", "secret": "x"})
    lines = b"".join(formats.write([record], "ris", EXTRA)).decode().split("\r\n")
    assert lines == [
        *("TY  - JOUR", "TI  - Invented", "SP  - 4", "EP  - 5", "KW  - Siftwell: exclude"),
        *(
            "N1  - Siftwell [decision]: exclude",
            "N1  - Siftwell [reasons]: Animals",
            "DP  - Siftwell",
            "ER  - ",
            "",
            "",
        ),
    ]


def test_an_extra_column_with_a_fields_name_stays_extra():
    record = Record(title="Invented", record_id="1", extra={"subject": "zinc"})
    assert round_trip([record], "csv", ["subject"]) == [record]


def test_our_decision_keyword_is_dropped_after_another_tool_has_had_the_file():
    assert read("TY  - JOUR\nTI  - A\nKW  - Siftwell: include\nKW  - zinc\nER  - \n")[0].keywords == ["zinc"]


@pytest.mark.parametrize("place", [0, 1])
def test_text_too_long_for_an_excel_cell_is_kept(place):
    records = [Record(title="Invented", record_id="1"), Record(title="Invented too", record_id="2")]
    records[place].authors = [f"Author, Number {n}" for n in range(5000)]
    assert round_trip(records, "xlsx") == records


@pytest.mark.parametrize("rows", [[], [["first", 2, ""], [1, "second", "third"]]])
def test_a_workbook_keeps_its_header_and_columns_with_the_same_heading(rows):
    header = ["Dose", "Dose", ""]
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(excel.write_table([*header, "Notes"], rows))))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        [*header, "Notes"],
        *([*row, ""] for row in rows),
    ]


def test_a_workbook_keeps_every_character_its_numbers_and_its_sheets():
    texts = [" padded ", "a\x0bb\rc\x00", "_x0041_", "<&>\"'", "two\nlines", "\uffff", "ÿ 哮喘 😀"]
    wide = [*range(1, 30), 0.25, None, True]
    sheets = [
        excel.Sheet("R&D: <1>", ["text"], [[text] for text in texts], [10]),
        excel.Sheet("", [f"column {number}" for number in range(len(wide))], [wide], []),
    ]
    file = io.BytesIO(b"".join(excel.write_sheets(sheets, wrap=True)))
    book = CalamineWorkbook.from_filelike(file)
    assert book.sheet_names == ["R&D  <1>", "Sheet2"]
    first, second = (book.get_sheet_by_index(place, load_merged_cells=False).to_python() for place in (0, 1))
    assert first == [["text"], *([text] for text in texts)]
    assert second[1] == [*range(1, 30), 0.25, "", "True"]


def test_sheets_with_one_name_are_told_apart():
    sheets = [excel.Sheet(name, ["Study"], [], [10]) for name in ("Results", "RESULTS", "x" * 40, "x" * 41)]
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(excel.write_sheets(sheets))))
    assert book.sheet_names == ["Results", "RESULTS (2)", "x" * 31, "x" * 27 + " (4)"]


def test_long_text_goes_on_in_another_cell_under_a_long_heading_too():
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(excel.write_table(["h" * 1000], [["x" * 70_000]]))))
    _, row = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert "".join(row).count("x") == 70_000


def test_an_edited_row_of_our_own_export_is_rejected_rather_than_shifted():
    export = b"".join(formats.write([Record(title="Zinc, again", publication_types=["Letter"])], "csv")).decode()
    (rejection,) = read(export.replace('"Zinc, again"', "Zinc, again"))
    assert "17 cells under 16 headers" in rejection.reason


def test_a_tables_columns_are_as_wide_as_their_text_within_reason():
    rows = iter([[2020, "An invented journal", "A long title " * 20]])
    with zipfile.ZipFile(io.BytesIO(b"".join(excel.write_table(["Year", "Journal", "Title"], rows)))) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert re.findall(r'width="(\d+)', sheet) == ["10", "21", "60"]
    assert "An invented journal" in sheet


@pytest.mark.parametrize(("text", "is_kept_whole"), [("A short cell", True), ("Pages of text. " * 500, False)])
def test_only_a_short_row_of_a_word_table_is_kept_on_one_page(text, is_kept_whole):
    with zipfile.ZipFile(io.BytesIO(word.write("Invented", "", {"Notes": 5}, [[text]]))) as document:
        assert (b"cantSplit" in document.read("word/document.xml")) == is_kept_whole


def test_cells_never_become_formulas():
    row = ["=1+1", "+1", "-1", "@a", "\t=1", " =1", "{=1}", -1, None]
    text = b"".join(formats.write_table(["=head"], [row])).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [
        ["'=head"],
        ["'=1+1", "'+1", "'-1", "'@a", "'\t=1", "' =1", "{=1}", "-1", ""],
    ]
    book = b"".join(formats.write_table(["=head"], [[*row, "<r></r></is><f>1</f><is><r></r>"]], "xlsx"))
    sheet = zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f>" not in sheet


@pytest.mark.parametrize("to", ["ris", "csv", "bib", "jsonl"])
def test_writers_stream(to):
    assert all(islice(formats.write(repeat(Record(title="Invented")), to), 3))
