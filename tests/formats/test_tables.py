import io

import pytest
import xlsxwriter

from screening import formats
from screening.formats import FormatError, Rejection
from tests.formats.helpers import EXPORTS, one, read, zipped


def workbook(*sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Title,Year\nA,2019\nB,2020\n",
        "sep=;\nTITLE;YEAR\nA;2019\n;\n\nB;2020",
        "My search, 3 May\n\n title \t year\nA\t2019\t\nB\t2020\t\n",
        "title|year\nA|03/05/2019\ntitle|year\nB|20200503\n",
        '"title","year"\n"1","A",2019\n"2","B",2020\n',
        'title, year\n"A", "2019"\nB,="May2020"\n',
    ],
)
def test_tables_as_people_save_them_read_alike(text):
    assert [(item.title, item.year) for item in read(text)] == [("A", 2019), ("B", 2020)]


def test_ids_and_other_columns_come_through():
    items = read("record_id,title,abstract,pmid,label,label\nx,,,,1,a\n,,Only an abstract.,,0,b\n,,,5.0,,\n")
    assert [item.record_id for item in items] == ["x", "2", "3"]
    assert items[0].extra == {"label": "1", "label (2)": "a"}
    assert items[2].pmid == "5"


def test_abstracts_can_be_read_verbatim():
    assert one('abstract\n" A  <b>b</b>\r\n&amp; c "\n', verbatim=True).abstract == " A  <b>b</b>\r\n&amp; c "


def test_an_empty_cell_is_filled_from_a_second_column_of_its_kind():
    record = one("title,primary_title,abstract,notes_abstract\n,A,NA,B\n")
    assert (record.title, record.abstract) == ("A", "B")


def test_a_stray_quote_costs_only_its_own_row():
    items = read('title,abstract,year\n"A,x,2019\n"B","y",2020\n"C "so-called" D","z","2021"\n')
    assert (type(items[0]), items[0].line) == (Rejection, 2)
    assert [(item.title, item.line) for item in items[1:]] == [("B", 3), ('C "so-called" D', 4)]


def test_quotes_in_a_tab_file_may_be_text():
    assert [item.title for item in read('title\tyear\n"Zinc" again\t2019\n"Open\t2020\n')] == ['"Zinc" again', '"Open']


def test_a_row_with_too_many_cells_is_rejected_rather_than_shifted():
    assert "3 cells under 2 headers" in read("title,year\nA,2019\nB, again,2020\n")[1].reason


def test_a_cell_that_quotes_another_format_is_only_text():
    assert one('title,notes\nA,"x\nTY  - JOUR\nPMID- 1\nER  - "\n').title == "A"


def test_unknown_columns_can_be_mapped_after_a_preview():
    text = "Paper,What it says,Keep\nA,B,yes\nC,D,no\n"
    with pytest.raises(FormatError, match="Paper, What it says, Keep"):
        read(text)
    look = formats.preview(io.BytesIO(text.encode()))
    assert (look.format, look.columns, look.records) == ("CSV", ["Paper", "What it says", "Keep"], [])
    assert "No column" in look.problem
    look = formats.preview(
        io.BytesIO(text.encode()), mapping={"Paper": "title", "What it says": "abstract", "Keep": ""}
    )
    assert [(record.title, record.abstract) for record in look.records] == [("A", "B"), ("C", "D")]
    assert look.label_columns == ["Keep"]


def test_a_value_that_could_be_a_header_does_not_hide_the_rows_above_it():
    items = read("Paper,Kind\nA,Article\nB,Abstract\nC,Letter\n", mapping={"Paper": "title"})
    assert [item.title for item in items] == ["A", "B", "C"]


def test_capital_headers_are_not_embases_sideways_layout():
    assert one('"TITLE","ABSTRACT"\n"A","B"\n').abstract == "B"


def test_a_mapping_replaces_the_guess():
    record = one("title,summary\nA,B\n", mapping={"summary": "title"})
    assert (record.title, record.abstract, record.extra) == ("B", "", {"title": "A"})
    with pytest.raises(FormatError, match="'heading' is not a field"):
        read("title\nA\n", mapping={"title": "heading"})


@pytest.mark.parametrize(
    ("name", "format_", "database"),
    [("medline", "PubMed format", "PubMed"), ("ris", "RIS", "MEDLINE"), ("bibtex", "BibTeX", "")],
)
def test_preview_names_the_format_and_guesses_the_database(name, format_, database):
    look = formats.preview(io.BytesIO(EXPORTS[name].encode() * 9), count=2)
    assert (look.format, look.database, len(look.records), look.columns) == (format_, database, 2, [])


def test_every_sheet_of_citations_is_read():
    data = workbook([["Search log"]], [[], ["Title", "PMID", "Year"], ["A", 123, 2019]], [], [["title"], ["B"]])
    first, second, rejection = read(data)
    assert (first.title, first.pmid, first.year, first.line, second.title) == ("A", "123", 2019, 3, "B")
    assert "Sheet 'Sheet1' was left out" in rejection.reason
    assert formats.preview(io.BytesIO(data)).mapping == {"Title": "title", "PMID": "pmid", "Year": "year"}


@pytest.mark.parametrize(
    "data",
    [
        workbook([["Paper", "Keep"], ["Zinc", "yes"]], [], []),
        zipped({"read me.pdf": "%PDF-1.7", "search.csv": "Paper,Keep\nZinc,yes\n"}),
    ],
    ids=["beside empty sheets", "in a zip"],
)
def test_unknown_columns_can_be_mapped_wherever_the_table_is(data):
    look = formats.preview(io.BytesIO(data))
    assert look.columns == ["Paper", "Keep"]
    assert "No column" in look.problem
    assert read(data, mapping={"Paper": "title"})[0].title == "Zinc"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_web_of_sciences_table_may_have_been_saved_by_a_spreadsheet(separator):
    rows = [["PT", "AU", "TI", "UT"], ["J", '"Berg, A; Li, W"', '"Zinc, the ""cure"""', "WOS:1"]]
    record = one("".join(separator.join(row) + "\n" for row in rows))
    assert record.title == 'Zinc, the "cure"'
    assert record.authors == ["Berg, A", "Li, W"]


@pytest.mark.parametrize(
    ("header", "cell", "field", "value"),
    [
        ("year", "2,019", "year", 2019),
        ("year", "2\xa0019", "year", 2019),
        ("year", "２０１９", "year", 2019),
        ("year", "12,019", "year", None),
        ("start_page", "45.0", "pages", "45"),
        ("pages", "2024-04-14", "pages", ""),
        ("issue", "2024-01-02", "issue", ""),
        ("journal", "Invented Medicine 2.0", "journal", "Invented Medicine 2.0"),
    ],
)
def test_a_spreadsheets_formatting_is_not_taken_for_the_value(header, cell, field, value):
    assert getattr(one(f'title,{header}\nZinc,"{cell}"\n'), field) == value


def test_a_column_headed_number_is_the_issue_only_beside_a_volume():
    assert one("Number,Title\n1,Zinc\n").issue == ""
    assert one("Title,Volume,Number\nZinc,12,3\n").issue == "3"


def test_a_shifted_row_is_rejected_although_its_last_cell_is_empty():
    first, shifted, last = read("title,year,notes\nA,2019,\nZinc, again,2020,\nC,2021,\n")
    assert "4 cells under 3 headers" in shifted.reason
    assert (first.year, last.year) == (2019, 2021)


@pytest.mark.parametrize(
    "table",
    [
        'title,year\nA,2019\n"Zinc, again",2020,\nC,2021\n',
        "title,year\nA,2019,\nZinc, 2020,\nC,2021,\n",
        "title\tyear\nA\t2019\nZinc, again\t2020\t\nC\t2021\n",
        "title, year\nA, 2019\nZinc, 2020,\nC, 2021\n",
    ],
    ids=["quoted", "after every row", "tabs", "spaces throughout"],
)
def test_a_separator_at_the_end_of_a_row_is_no_shift(table):
    assert [record.year for record in read(table)] == [2019, 2020, 2021]
