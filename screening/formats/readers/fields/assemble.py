"""From the raw values of any format to a tidy record, with its identifiers found wherever the source put them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from screening.formats import clean, identifiers
from screening.formats.conventions.ris_tags import RIS_TYPES
from screening.formats.readers.fields import authors, one_line_reference
from screening.formats.record import Record
from screening.formats.retractions import CONCERN, RETRACTED, is_retracted_title

_LONGEST_TYPES = 2000  # characters
_MEDLINE = re.compile(r"medline|pubmed|\bnlm\b|^MED$|\b(?:cmedm|mdc|mnh|mdl)\b", re.I)  # Europe PMC's, EBSCO's
_OTHER_DATABASE = re.compile(r"embase|ovid|ebsco|scopus|proquest|cochrane|webof|bvsalud|cabi|ieee|eric\.ed", re.I)
_MEDLINE_LINK = re.compile(  # at Ovid or EBSCO
    r"&(?:D=(?:med\w*|prem\w*|pmnm\w*|mes[xz]|ppez\w*)|db=(?:cmedm|mdc|mnh|mdl))&(?:\w+=\w+&)*AN=(\d{1,8})\b"
)
# Notes also cite other papers (comments, errata, references), so an identifier must open a line to be the record's.
# EBSCO and Zotero run their own fields together on one.
_NOTED_PMID = re.compile(
    r"^(?:Accession Number: .*\. |(?:Place|Publisher|Number|_eprint): .* )?(?:PMID|PubMed ID): ?(?:NLM)?(\d{1,8})\b",
    re.M,
)
_NOTED_DOI = re.compile(r"^doi: ?(\S+)", re.M | re.I)
_RETRACTION = re.compile(r"^Retracted Publication$|\bRetraction in\b|^This article has been retracted", re.M)
# An ISSN, or the addresses that reference managers move here from Embase's M1.
_NOT_AN_ISSUE = re.compile(r"\d{4}-(?!19|20)\d{3}[\dX]\b|.{50}")
_VOLUME_AND_ISSUE = re.compile(r"(\d+) ?\(([^()]+)\)")


def assemble(values: Mapping[str, str], verbatim: bool) -> Record:
    """`values` go by the names of Record's fields, a line for each item of a list, and these clues:

    last_page, citation (a one-line reference), links, accession, database and notes.
    """
    get = values.get
    record = Record(
        title=clean.text(get("title", "")),
        abstract=get("abstract", "") if verbatim else clean.abstract(get("abstract", "")),
        authors=authors.split(get("authors", "")),
        year=clean.year(get("year", "")),
        doi=identifiers.doi(get("doi", "")),
        pmid=identifiers.pmid(get("pmid", "")),
        keywords=clean.terms(get("keywords", "")),
        record_id=get("record_id", "").strip(),
    )
    _add_place(record, values)
    if value := get("publication_types"):
        record.publication_types = list(_publication_types(value[:_LONGEST_TYPES]))
    if value := get("mesh"):
        record.mesh = clean.mesh(clean.terms(value + ";"))  # a heading may hold a comma
    if value := get("language"):
        record.language = "; ".join(clean.terms(value)) if value.startswith("[") else clean.text(value)  # Rayyan's list
    links = f"{get('url', '')}\n{get('links', '')}".strip()
    notes = get("notes", "")
    if links:
        record.url = _first_link(links)
    if not record.doi and (links or notes):
        noted = _NOTED_DOI.search(notes)
        record.doi = identifiers.doi_in_link(links) or (identifiers.doi(noted[1]) if noted else "")
    if not record.pmid:
        record.pmid = _unlabelled_pmid(get("accession", ""), get("database", ""), links, notes, record)
    if is_retracted_title(record.title) or (notes and _RETRACTION.search(notes)):
        flag(record, RETRACTED)
    if CONCERN in notes:
        flag(record, CONCERN)
    return record


def _add_place(record: Record, values: Mapping[str, str]) -> None:
    """The journal, volume, issue and pages."""
    record.journal = clean.text(values.get("journal", ""))
    record.volume = clean.numbering(values.get("volume", ""))
    record.issue = clean.numbering(values.get("issue", ""))
    if "(" in record.volume and not record.issue:
        both = _VOLUME_AND_ISSUE.fullmatch(record.volume)
        if both:
            record.volume, record.issue = both.groups()
    if len(record.issue) > 8 and _NOT_AN_ISSUE.match(record.issue):
        record.issue = ""
    if value := values.get("pages"):
        record.pages = clean.pages(clean.numbering(value), clean.numbering(values.get("last_page", "")))
    if value := values.get("citation"):
        one_line_reference.fill(record, clean.text(value))


@lru_cache(maxsize=1024)
def _publication_types(value: str) -> tuple[str, ...]:
    return tuple(RIS_TYPES.get(kind, kind) for kind in clean.terms(value))


def _first_link(links: str) -> str:
    words = clean.terms(links) if links.startswith("[") else links.split()
    return next((word.rstrip(";") for word in words if word.startswith(("http://", "https://"))), "")


def flag(record: Record, publication_type: str) -> None:
    if publication_type not in record.publication_types:
        record.publication_types.append(publication_type)


def _unlabelled_pmid(accession: str, database: str, links: str, notes: str, record: Record) -> str:
    if not (accession or links or notes):
        return ""
    if found := identifiers.labelled_pmid(accession) or identifiers.pmid_in_link(f"{links} {accession}"):
        return found
    if match := _MEDLINE_LINK.search(links) or _NOTED_PMID.search(notes):
        return match[1]
    if found := identifiers.suffixed_pmid(f"{accession}\n{notes}"):
        return found
    number = identifiers.pmid(accession.rpartition(";")[2])  # ProQuest puts its own number first
    if not number or "embase" in database.lower():
        return ""
    if _MEDLINE.search(database):
        return number
    unsourced = not database.strip() and not _OTHER_DATABASE.search(links)
    return number if unsourced and _looks_like_pubmed(int(number), record) else ""


def _looks_like_pubmed(number: int, record: Record) -> bool:
    """By PubMed's language codes, or the numbers it gave out that year. Embase's and EBSCO's run far ahead."""
    if len(record.language) == 3 and record.language.islower():
        return True
    if record.year is None:
        return 1_000_000 < number < 45_000_000
    lowest = 8_000_000 + 900_000 * (record.year - 2000) if record.year >= 2000 else 100_000
    return lowest < number < max(20_000_000, 14_000_000 + 1_250_000 * (record.year - 2000))
