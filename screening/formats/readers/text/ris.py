"""RIS, in the dialects of the databases and reference managers.

This is not rispy because that loses, without a word, a record that lacks its closing ER line.
"""

import re
from collections.abc import Iterator

from screening.formats import clean, identifiers, retractions
from screening.formats.conventions import author_names, own_columns, own_notes
from screening.formats.conventions.own_notes import MARK
from screening.formats.conventions.ris_tags import DASH, OWN_TAGS, RIS_TYPES, TAG
from screening.formats.readers.fields.assemble import flag
from screening.formats.readers.source_file import SourceFile
from screening.formats.readers.text import medline, tagged
from screening.formats.record import Record
from screening.formats.retractions import RETRACTED

_ANY_DASH = rf"(?:{DASH}|(?<=\n..) -(?!\S))"  # for a file that has one space throughout
# Ovid leaves a few lines after a record's closing tag, and they may come first.
_PUBMED_OPENING = re.compile(r"(?:(?!T[YI1] ).*+\n){0,5}?PMID- \d+\s+OWN -")
_INDENT_BEFORE_TAG = re.compile(r"\n[ \t]{1,8}(?=[A-Z][A-Z\d]  - )")
_VOCABULARY = tagged.vocabulary(
    title="TI T1 TT OT ST CT BT",
    abstract="AB N2",
    authors="AU A1 A2 ED",
    journal="JF T2 JO JT JA J2 J1 BT",
    year="PY Y1 YR DA",
    volume="VL VO",
    issue="IS CP IP",
    pages="SP PG C7",
    last_page="EP",
    doi="DO DOI DI",
    pmid="PMID PM",
    url="UR URL",
    links="L2 LK L1 L3",
    language="LA",
    mesh="MH",
    keywords="KW",
    publication_types="PT",
    accession="AN",
    database="DB DP",
    notes="N1 RN",
)
_CUSTOM = ("C3", "C1", "C2", "C4", "C5", "C6", "C7", "C8", "U1", "U2", "U3", "U4", "U5", "ID")
_MAY_HOLD_DOI = ("L3", "M3", "M1", "N1", "ID", "U1", "U2", "U3", "U4", "U5")
_ONLY_A_DOI = re.compile(r"(?:doi:? ?|\S*doi.org/)?10\.\S+(?: \[doi\])?", re.I)
_SAYS_PMID = re.compile(r"(?:^|, ?)(?:pubmed|pmid)", re.I)


def recognises(source: SourceFile) -> bool:
    return bool(re.search(r"^TY[ \xa0]{1,2}[-–—]", source.head, re.M) or re.search(r"^ER  -", source.head, re.M))


def read(source: SourceFile) -> Iterator[Record]:
    dash = DASH if re.search(r"^TY  -", source.head, re.M) else _ANY_DASH
    has_indents = bool(_INDENT_BEFORE_TAG.search(source.head))
    for entry in tagged.closed_entries(source, TAG, dash, start="TY", end="ER", also_read="PubMed format"):
        if _PUBMED_OPENING.match(entry.original):  # a PubMed file has been joined to this one
            yield from _take_pubmed_records(entry, source)
            if not entry.original:
                continue
        is_own = entry.first("DP") == MARK
        # Siftwell indents a line to show that it is no tag. Other sources indent a tag by mistake.
        if not is_own and (has_indents or "AB" not in entry.tags):
            _add_indented_tags(entry)
        record = _own(entry) if is_own else _foreign(entry, source)
        if MARK in entry.original:
            _take_own_keywords(record)
        yield record


def _take_own_keywords(record: Record) -> None:
    """Left among the keywords, a decision would teach the model its own answers."""
    for retraction, publication_type in retractions.PUBLICATION_TYPES.items():
        # After a trip through Zotero, the keyword is all that is left of the type.
        if f"{MARK}: {retraction}" in record.keywords and not retractions.status("", record.publication_types):
            flag(record, publication_type)
    record.keywords = [word for word in record.keywords if not word.startswith(f"{MARK}: ")]


def _add_indented_tags(entry: tagged.Entry) -> None:
    text, indents = _INDENT_BEFORE_TAG.subn("\n", entry.original)
    if indents:
        _read_again(entry, text)


def _take_pubmed_records(entry: tagged.Entry, source: SourceFile) -> Iterator[Record]:
    """They have neither TY nor ER, so they all arrive as one entry, perhaps with the next RIS record at its end."""
    first_ris_tag = re.search(r"^TY  -", entry.original, re.M)
    end = first_ris_tag.start() if first_ris_tag else len(entry.original)
    for piece in re.split(r"(?m)^(?=PMID- )", entry.original[:end]):
        yield from medline.records_in(piece, entry.line, source.options.verbatim)
        entry.line += piece.count("\n")
    entry.original = entry.original[end:]
    _read_again(entry, entry.original)


def _read_again(entry: tagged.Entry, text: str) -> None:
    entry.tags.clear()
    entry.add(re.split(rf"\n({TAG}){_ANY_DASH}", "\n" + text)[1:])


def _foreign(entry: tagged.Entry, source: SourceFile) -> Record:
    values = entry.values(_VOCABULARY)
    first = entry.first
    database = values.get("database", "").lower()
    if "&D=em" in values.get("links", ""):  # Ovid Embase tells a conference abstract only by the journal's name
        values["journal"], conference, _ = values.get("journal", "").partition(". Conference: ")
        values["publication_types"] = values.get("publication_types", "") + ";ABST" * bool(conference)
    if "pmid" not in values:
        values["pmid"] = _pmid(entry, database)
    if "accession" not in values and (database.startswith("ovid medline") or first("ID").startswith("mdl-")):
        values["accession"], values["database"] = first("ID"), "medline"
    if not identifiers.doi(values.get("doi", "")):
        values["doi"] = _doi_elsewhere(entry)
    if not clean.year(values.get("year", "")):
        values["year"] = f"{first('Y1')} {first('DA')}"
    if "JO" in entry.tags and "sciencedirect.com" in first("UR"):  # whose T2 names a special issue
        values["journal"] = first("JO")
    if "C7" in entry.tags and first("C7").startswith("PMC") and values.get("pages") == first("C7"):
        del values["pages"]
    kinds = [kind for kind in entry.tags.get("M3", ()) if not re.search(r"\d", kind)]  # PsycINFO's are subject codes
    kinds = kinds or [RIS_TYPES.get(first("TY"), "")]
    values["publication_types"] = ";".join([values.get("publication_types", ""), *kinds])
    record = entry.record(values, source)
    if any("Retraction in" in related for related in entry.tags.get("T3", ())):
        flag(record, RETRACTED)
    return record


def _pmid(entry: tagged.Entry, database: str) -> str:
    """Scopus uses C2 and Embase C5, where other sources keep other numbers; Cochrane says what it means in C3."""
    links = entry.first("UR")
    if "scopus" in database or "scopus.com" in links:
        return entry.first("C2")
    if "embase.com" in links or re.fullmatch(r"L\d+", entry.first("U2")):
        return entry.first("C5")
    if "nih.gov" in entry.first("ID"):  # Ovid Embase
        return identifiers.pmid_in_link(entry.first("ID"))
    for tag in _CUSTOM:
        for value in entry.tags.get(tag, ()):
            pmid = identifiers.labelled_pmid(value) if _SAYS_PMID.search(value) else identifiers.suffixed_pmid(value)
            if pmid:
                return pmid
    return ""


def _doi_elsewhere(entry: tagged.Entry) -> str:
    """Only from a field that holds nothing else, since M1 may list references."""
    values = (entry.first(tag) for tag in _MAY_HOLD_DOI if tag in entry.tags)
    return next(filter(_ONLY_A_DOI.fullmatch, values), "")


def _own(entry: tagged.Entry) -> Record:
    values = {name: entry.first(tag).replace("\n ", "\n") for name, tag in OWN_TAGS.items()}
    values["pages"] = "-".join(filter(None, (entry.first("SP"), entry.first("EP"))))
    record = own_columns.restore(values)
    record.extra = own_notes.read(entry.tags.get("N1", ()))
    record.authors = author_names.as_given(entry.tags.get("AU", []), entry.first("C8"), author_names.for_ris)
    record.mesh = own_columns.split(record.extra.pop("mesh", ""))
    record.keywords = [word for line in entry.tags.get("KW", ()) for word in line.split("\n")]
    record.line, record.original = entry.line, entry.original
    return record
