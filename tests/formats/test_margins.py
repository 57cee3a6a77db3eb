"""Tagged text that a mail or a web page has indented. Every record here is invented."""

import re
from dataclasses import replace

import pytest

from screening import formats
from screening.formats import FormatError, Record
from screening.formats.readers import source_file
from tests.formats.helpers import EXPORTS, TITLE, one, read, ris

TAGGED = [
    *("ris", "medline", "enw", "refworks", "wos"),
    *("cochrane text", "ovid text", "ovid medlars", "embase text", "proquest text"),
]


def indented(text, margin="    "):
    return re.sub(r"(?m)^(?=.|\n)", margin, text)


def fields(text):
    return [replace(record, original="") for record in read(text)]


@pytest.mark.parametrize("margin", [" ", "\t", " " * 12, "\xa0 \xa0 ", "> "])
@pytest.mark.parametrize("name", TAGGED)
def test_an_indented_file_reads_like_a_clean_one(name, margin):
    clean = "\n".join([EXPORTS[name]] * 2).replace("Database: Ovid MEDLINE(R)\nSearch Strategy:\n1 zinc\n\n", "")
    assert fields(indented(clean, margin)) == fields(clean)


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("name", TAGGED)
def test_indented_records_among_clean_ones_are_read(name, gap):
    clean = EXPORTS[name].replace("Database: Ovid MEDLINE(R)\nSearch Strategy:\n1 zinc\n\n", "")
    mixed = [indented(clean), clean, indented(clean, " " * 10), indented(clean, " "), clean]
    assert fields(gap.join(mixed)) == fields(gap.join([clean] * 5))


@pytest.mark.parametrize("name", ["ris", "medline", "enw", "refworks", "wos"])
def test_a_paste_may_have_lost_the_indent_of_its_first_line(name):
    clean = "\n".join([EXPORTS[name].removeprefix("FN Clarivate\nVR 1.0\n")] * 2)
    assert fields(indented(clean).lstrip()) == fields(clean)


@pytest.mark.parametrize("missing", ["TY  - JOUR\n", "ER  - \n"])
def test_indented_ris_may_lack_its_first_or_last_line(missing):
    record = ris("PY  - 2019").replace(missing, "")
    assert [record.title for record in read(record + indented(record) + record)] == [TITLE] * 3


def test_no_indented_record_is_lost_between_two_blocks_of_the_file(monkeypatch):
    record = ris("PY  - 2019").replace("TY  - JOUR\n", "")
    for size in range(200, 300, 5):
        monkeypatch.setattr(source_file, "BLOCK", size)
        assert [item.title for item in read((record + indented(record)) * 5)] == [TITLE] * 10


@pytest.mark.parametrize("margin", ["", "    "])
@pytest.mark.parametrize(
    "text",
    [
        "TY  - JOUR\nTI  - Zinc\nAB  - Given for\n      ER - positive and\n      TY - negative tumours.\nER  - \n",
        "PMID- 1\nTI  - Zinc\nAB  - Given for\n      TNF - positive and\n      CRP - negative tumours.\n",
        "PT J\nTI Zinc\nAB Given in the\n   ER\n   PT and\n   RT Alone for\n   CT negative tumours.\nER\n",
    ],
    ids=["ris", "medline", "wos"],
)
def test_a_wrapped_line_of_an_abstract_is_not_taken_for_a_tag(text, margin):
    assert one(indented(text, margin)).abstract.endswith("negative tumours.")


@pytest.mark.parametrize("margin", ["", "    "])
def test_a_record_that_siftwells_own_export_quotes_stays_text(margin):
    abstract = f"Cite as\n\n{ris('PY  - 2019')}and no other way."
    exported = b"".join(formats.write([Record(title="Zinc", abstract=abstract)], "ris")).decode()
    assert one(indented(exported, margin)).abstract == abstract


@pytest.mark.parametrize("first", ["medline", "bibtex", "enw", "endnote xml", "cochrane csv"])
def test_an_indented_export_of_another_format_is_not_lost_without_a_word(first):
    with pytest.raises(FormatError, match="joins two formats"):
        read(EXPORTS[first] + "\n\n" + indented(EXPORTS["wos"]))


def test_an_indented_book_from_pubmed_keeps_its_title():
    assert one(indented("PMID- 1\nSTAT- Publisher\nDP  - 2020\nBTI - Invented book\n")).title == "Invented book"


@pytest.mark.parametrize("margin", [" ", "\t", " " * 8])
@pytest.mark.parametrize(
    "clean",
    [
        "@article{a,\n  title = {Zinc for\n    colds},\n  abstract = {Aim: To try.\nResult: It helped.}\n}\n" * 2,
        "\n\n".join([EXPORTS["pubmed abstract"]] * 2),
        EXPORTS["pubmed abstract"].removeprefix("1. "),
    ],
    ids=["bibtex", "pubmed abstracts", "one pubmed abstract"],
)
def test_indented_text_without_tags_reads_like_clean_text(clean, margin):
    assert fields(indented(clean, margin)) == fields(clean)
