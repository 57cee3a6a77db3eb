"""Where one record or file ends and the next begins. Every record here is invented."""

import pytest

from screening.formats import FormatError
from screening.formats.readers import source_file
from tests.formats.helpers import ABSTRACT, EXPORTS, PMID, TITLE, one, read, ris, zipped

BOM = "\ufeff"


def enw(order, name):
    lines = {"0": "%0 Journal Article", "T": f"%T {name}", "A": f"%A {name}, A\n%A {name}, B", "D": "%D 2019"}
    lines["X"] = f"%X About {name}."
    return "".join(f"{lines[tag]}\n" for tag in order)


@pytest.mark.parametrize("gap", ["", "\n", "\n\n"])
@pytest.mark.parametrize(
    "orders",
    [
        ("0TADX", "0TADX", "0TADX"),
        ("T0ADX", "TADX", "T0ADX"),
        ("TADX", "TADX", "TADX"),
        ("ATDX", "ATDX", "ATDX"),
        ("0TADX", "TADX", "T0ADX"),
        ("TADX", "0ATDX", "TADX"),
    ],
    ids=" ".join,
)
def test_endnote_text_keeps_each_papers_fields_together_wherever_its_type_is(orders, gap):
    names = ["Zinc", "Iron", "Copper"]
    records = read(gap.join(map(enw, orders, names)))
    assert [record.title for record in records] == names
    assert [record.abstract for record in records] == [f"About {name}." for name in names]
    assert [record.authors for record in records] == [[f"{name}, A", f"{name}, B"] for name in names]


def test_blank_lines_within_a_tagged_record_do_not_part_it():
    text = (enw("0ATDX", "Zinc") + enw("0ATDX", "Iron")).replace("\n", "\n\n")
    assert [(record.title, record.authors[0]) for record in read(text)] == [("Zinc", "Zinc, A"), ("Iron", "Iron, A")]


def test_a_title_in_two_languages_is_one_record():
    assert one("RT Journal Article\nT1 锌\nT1 Zinc\nYR 2019\n").title == "锌"


def test_tagged_text_without_blank_lines_is_not_held_whole(monkeypatch):
    monkeypatch.setattr(source_file, "BLOCK", 1000)
    monkeypatch.setattr(source_file, "MAX_RECORD_CHARS", 2000)
    assert len(read(enw("0TADX", "Zinc") * 100)) == 100


TEXTS = [name for name in EXPORTS if "json" not in name and name != "embase sideways"]


@pytest.mark.parametrize("last_line_break", ["\n", ""])
@pytest.mark.parametrize("name", TEXTS)
def test_files_joined_with_their_byte_order_marks_give_both_records(name, last_line_break):
    text = EXPORTS[name].rstrip("\n") + last_line_break
    text = text.replace('"About the data: exported today, for private use"\n', "")
    records = read(BOM + text + BOM + text)
    assert [(record.title, record.abstract, record.pmid) for record in records] == [(TITLE, ABSTRACT, PMID)] * 2


def test_labelled_text_from_several_databases_can_be_joined():
    names = ["cochrane text", "ovid text", "embase text", "proquest text", "cochrane text"]
    records = read("".join(EXPORTS[name] for name in names))
    assert [(record.title, record.abstract, record.pmid) for record in records] == [(TITLE, ABSTRACT, PMID)] * 5


@pytest.mark.parametrize("gap", ["", "\n"])
def test_pubmed_files_may_be_joined_to_ris(gap):
    texts = [EXPORTS[name] for name in ("medline", "medline", "ris", "medline", "medline")]
    records = read(gap.join(texts))
    assert [(record.title, record.pmid, record.year) for record in records] == [(TITLE, PMID, 2019)] * 5


def test_each_joined_ovid_file_has_its_own_database():
    medline = "Database: Ovid MEDLINE(R)\nSearch Strategy:\n1 zinc\n\n<1>\nUnique Identifier\n  123\nTitle\n  Zinc\n\n"
    records = read(medline + medline.replace("Ovid MEDLINE(R)", "Embase"))
    assert [(record.title, record.pmid) for record in records] == [("Zinc", "123"), ("Zinc", "")]


@pytest.mark.parametrize(
    "second",
    [
        "Year,Title\n2020,Iron\n",
        f'{BOM}"Year","Title"\n2020,Iron\n',
        "Publication Year,Authors,Article Title,Volume,Issue,DOI\n2020,Li W,Iron,1,2,\n",
        "year;title\n2020;Iron\n",
        f"{BOM}PY\tTI\tAU\tVL\tIS\n2020\tIron\tLi, W\t1\t2\n",
    ],
)
@pytest.mark.parametrize("mapping", [None, {"Title": "title", "Year": "year"}])
def test_a_joined_table_is_read_by_its_own_header(second, mapping):
    records = read(f"Title,Year\nZinc,2019\n{second}", mapping=mapping)
    assert [(record.title, record.year) for record in records] == [("Zinc", 2019), ("Iron", 2020)]


def test_values_that_could_be_headers_do_not_start_a_table():
    records = read("title,stage,kind\nZinc,Title,Abstract\nIron,Title,Article\n")
    assert [record.title for record in records] == ["Zinc", "Iron"]


JOINABLE = ["ris", "medline", "bibtex", "wos", "enw", "refworks", "pubmed xml", "endnote xml"]


@pytest.mark.parametrize("second", JOINABLE)
@pytest.mark.parametrize("first", JOINABLE)
def test_joining_two_formats_never_loses_a_record_without_a_word(first, second):
    text = "\n".join(EXPORTS[name].rstrip("\n") + "\n" for name in (first, second))
    text = text.replace('% An invented library\n@string{inv = "Invented Journal"}\n', "")
    try:
        outcome = [record.title for record in read(text)]
    except FormatError as error:
        outcome = str(error).partition(":")[0]
    assert outcome in ([TITLE, TITLE], "This file joins two formats")


SUMMARY = "1: Berg A, Li W. An invented trial. Inv J. 2019\nMar;12(3):45-67. PMID: 31234567.\n"
UNTAGGED = {"pubmed summary": SUMMARY, "pmids": "31234567\n31234568\n31234569\n"} | {
    name: text for name, text in EXPORTS.items() if name.endswith((" text", " medlars", " abstract"))
}


@pytest.mark.parametrize("untagged", UNTAGGED)
@pytest.mark.parametrize("tagged", JOINABLE)
def test_pubmed_text_labelled_text_and_pmids_are_not_lost_below_another_format(tagged, untagged):
    with pytest.raises(FormatError, match="joins two formats"):
        read(EXPORTS[tagged] + "\n\n" + UNTAGGED[untagged])


@pytest.mark.parametrize("untagged", UNTAGGED)
def test_nor_are_they_lost_above_one(untagged):
    with pytest.raises(FormatError, match="joins two formats"):
        read(UNTAGGED[untagged] + "\n" + EXPORTS["ris"])


@pytest.mark.parametrize("line_break", ["\n", ""])
@pytest.mark.parametrize("below", ["pubmed xml", "endnote xml", "ebsco xml"])
@pytest.mark.parametrize("above", ["ris", "medline", "wos", "enw", "refworks", "ovid text", "pubmed abstract"])
def test_xml_needs_no_blank_line_to_be_noticed(above, below, line_break):
    with pytest.raises(FormatError, match="joins two formats"):
        read(EXPORTS[above].rstrip() + line_break + EXPORTS[below])


@pytest.mark.parametrize("after", ["", ris()])
@pytest.mark.parametrize("below", ["medline", "cochrane bibtex", "cochrane csv"])
def test_another_format_does_not_vanish_into_a_record_that_was_never_closed(below, after):
    unclosed = ris().replace("ER  - \n", "")
    with pytest.raises(FormatError, match="joins two formats: RIS, and from line 4 "):
        read(f"{unclosed}\n{EXPORTS[below]}\n{after}")


def test_a_pubmed_file_is_read_below_the_lines_that_ovid_leaves_after_a_record():
    ovid = ris() + "NL  - Inv J\n\nLink to the Ovid Full Text or citation: https://example.org/1\n\n"
    assert [record.pmid for record in read(ovid + EXPORTS["medline"] + "\n" + EXPORTS["medline"])] == ["", PMID, PMID]


def test_a_table_whose_first_header_opens_like_a_tag_is_noticed():
    with pytest.raises(FormatError, match="a table"):
        read(ris() + "NCT Number,Study Title,Brief Summary,Start Date\nNCT00000001,Iron,Invented.,2020\n")


def test_an_abstract_may_end_with_numbered_references():
    references = "\n\n1. Inv J. 2018;11:1-5.\n\n2. Berg A. Zinc. Inv J. 2017;10:6-9. PMID: 31234567.\n"
    assert one(f"%0 Journal Article\n%T Zinc\n%X It helped.{references}%D 2019\n").year == 2019


def test_the_refusal_of_joined_formats_names_the_file_both_formats_and_the_line():
    with pytest.raises(FormatError, match=r"all\.txt: This file joins two formats: RIS, and from line 5 BibTeX"):
        read(zipped({"all.txt": ris() + "\n@article{a,\n title = {Iron}\n}\n"}))


@pytest.mark.parametrize("gap", ["", "\n", BOM])
@pytest.mark.parametrize("table", ["Title,Year\nIron,2020\n", EXPORTS["citavi csv"], EXPORTS["wos tab"]], ids=len)
@pytest.mark.parametrize("name", [*JOINABLE, "cochrane text", "pubmed abstract"])
def test_a_table_below_another_format_is_refused_with_its_line(name, table, gap):
    above = EXPORTS[name].rstrip("\n") + "\n" + gap
    line = above.count("\n") + 1
    with pytest.raises(FormatError, match=f"joins two formats: .*, and from line {line} a table"):
        read(above + table)


@pytest.mark.parametrize("above", [ris().rstrip("\n"), "PMID- 1\nTI  - Zinc\nSO  - Inv J. 2019.\n"])
def test_a_short_table_straight_after_the_closing_tag_is_refused(above):
    with pytest.raises(FormatError, match="a table"):
        read(above + "Title,Year\nIron,2020\n")


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize("name", JOINABLE)
def test_another_format_below_a_table_is_refused_with_its_line(name, line_break):
    below = EXPORTS[name].replace("FN Clarivate\nVR 1.0\n", "")
    below = below.replace('% An invented library\n@string{inv = "Invented Journal"}\n', "")
    with pytest.raises(FormatError, match="joins two formats: CSV, and from line 3 "):
        read(f"Title,Year\nIron,2020\n{below}".replace("\n", line_break))


@pytest.mark.parametrize(
    "below",
    ["TY  -  JOUR\nTI  -  Zinc\nER  -\n", "OWN - ERIC\nTI  - Zinc\n", EXPORTS["endnote xml"].replace("\n", "")],
    ids=["Cochrane's RIS", "ERIC", "XML on one line"],
)
def test_dialects_below_a_table_are_refused_too(below):
    with pytest.raises(FormatError, match="joins two formats: CSV, and from line 3 "):
        read(f"Title,Year\nIron,2020\n{below}")


def test_a_cell_may_quote_a_record_in_another_format():
    assert one(f'Title,Notes\nIron,"{ris()}\n{ris()}"\n').title == "Iron"


@pytest.mark.parametrize(
    "lines",
    ["title, abstract, keywords\nin Embase, Scopus, CINAHL", "title,abstract,keywords\nin Embase", "Arm,Dose\nZinc,5"],
)
def test_an_abstract_may_list_fields_or_hold_a_table_of_results(lines):
    assert one(f"%0 Journal Article\n%T Zinc\n%X We searched\n{lines}\n%D 2019\n").year == 2019


def test_ris_far_into_a_pubmed_file_is_noticed(monkeypatch):
    monkeypatch.setattr(source_file, "BLOCK", 1000)
    with pytest.raises(FormatError, match="joins two formats: PubMed format"):
        read("\n".join([EXPORTS["medline"]] * 5 + [ris()]))


def test_a_note_may_quote_a_record_in_another_format():
    assert one(ris("N1  - Cite as\n\n@article{a,\n title = {Zinc}\n}")).title == TITLE


@pytest.mark.parametrize("gap", ["", " ", ",", ", "])
@pytest.mark.parametrize("kind", ["article", "incollection", "PHDTHESIS"])
def test_bibtex_entries_may_share_a_line(kind, gap):
    records = read(f"@article{{a, title={{Zinc}} }}{gap}@{kind}{{b, title={{Iron}} }}")
    assert [record.title for record in records] == ["Zinc", "Iron"]


def test_a_rule_may_stand_above_a_joined_ovid_file():
    records = read(EXPORTS["proquest text"] + "_" * 60 + "\n" + EXPORTS["ovid text"])
    assert [record.title for record in records] == [TITLE, TITLE]


def test_no_break_spaces_do_not_hide_where_a_pubmed_summary_starts():
    summary = "{}: Berg A. {}. Inv J. 2019 Mar;12(3):45-67. PMID: {}.\n\n"
    text = summary.format(1, "Zinc", 31234567) + summary.format(2, "Iron", 31234568)
    assert [record.title for record in read(text.replace(" ", "\xa0"))] == ["Zinc.", "Iron."]


@pytest.mark.parametrize(
    "table",
    ["Title,Year\nRT Plus Zinc,2019\nCT in colds,2020\n", "Title\nRT with zinc\nCT in colds\n"],
)
def test_titles_that_open_with_abbreviations_are_no_second_format(table):
    assert [record.title[:2] for record in read(table)] == ["RT", "CT"]


@pytest.mark.parametrize("name", ["bibtex", "pubmed xml", "endnote xml"])
def test_ovids_numbered_ris_below_another_format_is_refused(name):
    above = EXPORTS[name].rstrip("\n") + "\n\n"
    line = above.count("\n") + 1
    with pytest.raises(FormatError, match=f"joins two formats: .*, and from line {line} RIS"):
        read(f"{above}1. \n{ris()}")
