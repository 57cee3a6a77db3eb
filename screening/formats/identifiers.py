"""PMIDs and DOIs, wherever they are written."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from unicodedata import normalize
from urllib.parse import unquote

from more_itertools import spy

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"|]+")
_LINK_OPTIONS = re.compile(r"(10\.\d{4,9}/[^\s?]{1,200})\?\w+=\S*")  # as in "?via=ihub"
_NEXT_DOI = re.compile(r"[,;](?=10\.\d{4,9}/|https?://|doi:)", re.I)
_PMID = re.compile(r"0*([1-9][0-9]{0,7})(?:\.0| [\[(].*)?")  # Ovid and Embase add a link
GROUPED = re.compile(r"\d\d?([,. '’])\d{3}\1\d{3}")  # 31,234,567
_PUBMED_URL = (
    r"pubmed\.ncbi\.nlm\.nih\.gov[\w.-]*/(?:pubmed/)?|nih\.gov[\w.-]*/(?:m/)?pubmed/(?:\?term=)?|pubmed\.gov/|^/pubmed/"
    r"|db=pubmed\S{0,60}?list_uids=|europepmc\.org/(?:abstract|article)/med/|[:/=]pmid[:/=]|\bmdl-"
)
_LINKED_PMID = re.compile(rf"(?:{_PUBMED_URL})([1-9]\d{{0,7}})(?!\w)", re.I)
_LABELLED_PMID = re.compile(
    r"\b(?:PMID|PubMed(?:[ -]?ID)?|MEDLINE)(?:\s*[:=]\s*|\s+|-\s+)(?:NLM)?([1-9][0-9]{0,7})(?![\w-])", re.I
)
_SUFFIXED_PMID = re.compile(r"^(?:U\d +- )?([1-9]\d{0,7}) ?\[(?:pmid|pubmed(?: id)?)\]", re.I | re.M)
# Links whose path is the DOI of the article. A DOI in any other link may be that of a database's own record.
_DOI_LINK = re.compile(
    r"doi\.org[\w.-]*/(10\.\S+)|/doi/(?:abs/|full/|e?pdf/)?(10\.[^\s?#]+)|[?&]doi=(10\.[^\s&]+)", re.I
)
# What stands around the identifiers in a pasted list or search: numbering, labels and operators.
_LIST_FURNITURE = re.compile(r"^\s*\d+[.)]\s|\b(?:pmids?|doi)\b:?|\[(?:pmid|uid)\]|\b(?:or|and)\b", re.I)
# The first of a PMID's groups of digits is no row number.
_ROW_NUMBER = re.compile(r"\A *(?!\d\d?(?:[, ]\d{3}){2}\s*$)(\d{1,6})(?:[.):](?:[ \t]+|$)|[,;\t ] *)")
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}


def doi(value: str) -> str:
    """The first DOI in a field meant for one, bare and in lower case."""
    if "10." not in value:
        return ""
    if "%" in value:
        value = unquote(value)
    if "&" in value and ";" in value:
        value = unescape(value)
    if not value.isascii():
        value = value.replace("\u2010", "-").replace("\u2011", "-").replace("\u200b", "")
    if "=" in value:
        value = _LINK_OPTIONS.sub(r"\1", value)
    match = _DOI.search(value)
    return _trimmed(match[0]) if match else ""


def _trimmed(found: str) -> str:
    found = _NEXT_DOI.split(found[:300], 1)[0].lower().removesuffix("[doi]").rstrip(".,;:'”’")
    # A closing bracket belongs to the DOI only if the DOI opens it.
    while found[-1] in _CLOSERS and found.count(_CLOSERS[found[-1]]) < found.count(found[-1]):
        found = found[:-1].rstrip(".,;:")
    return "" if found.endswith("/") and found.count("/") == 1 else found


def doi_in_link(links: str) -> str:
    match = _DOI_LINK.search(unquote(links)) if "10." in links else None
    found = doi(match[1] or match[2] or match[3]) if match else ""
    return "" if found.startswith("10.1002/central/") else re.sub(r"/(?:full|abstract|e?pdf)$", "", found)


def pmid(value: str) -> str:
    """The PMID in a field meant for one."""
    if not value:
        return ""
    value = value.strip()
    match = _PMID.fullmatch(value) or _PMID.fullmatch(_as_typed(value))
    if match:
        return match[1]
    return labelled_pmid(value) or pmid_in_link(value)


def _as_typed(value: str) -> str:
    """A number without a spreadsheet's formatting. An exponent counts only if no digit was rounded away."""
    value = normalize("NFKC", value[:30])
    if GROUPED.fullmatch(value):
        return re.sub(r"\D", "", value)
    match = re.fullmatch(r"(\d)[.,](\d+)[eE]\+?0?(\d)", value)
    return match[1] + match[2] if match and len(match[2]) == int(match[3]) else value


def labelled_pmid(value: str) -> str:
    """A number that the text itself calls a PMID."""
    match = _LABELLED_PMID.search(value)
    return match[1] if match else ""


def suffixed_pmid(lines: str) -> str:
    """A line such as "31234567 [PMID]", as Dimensions and PubMed Central write it and reference managers keep it."""
    match = _SUFFIXED_PMID.search(lines) if "]" in lines else None
    return match[1] if match else ""


def pmid_in_link(links: str) -> str:
    lower = links.lower()
    if not ("pubmed" in lower or "pmid" in lower or "/med/" in lower or "mdl-" in lower):  # spares the slow pattern
        return ""
    match = _LINKED_PMID.search(links)
    return match[1] if match else ""


def find_dois(text: str) -> list[str]:
    """Every DOI in pasted text, once each, in order."""
    found = (doi_in_link(word) or doi(word) for word in _NEXT_DOI.sub(" ", text).split())
    return list(dict.fromkeys(filter(None, found)))


def without_row_numbers(lines: Iterable[str]) -> Iterator[str]:
    """The lines of a list that may be numbered. Every small number is also the PMID of some paper."""
    first_lines, lines = spy(lines, 10)
    numbers = [number for line in first_lines for number in _ROW_NUMBER.findall(line)]
    is_numbered = numbers[:2] in (["0", "1"], ["1", "2"])
    for line in lines:
        yield _ROW_NUMBER.sub("", line) if is_numbered else line


def find_pmids(text: str) -> list[str]:
    """Every PMID in pasted text, once each, in order.

    A bare number counts only on a line of nothing but identifiers, so the year and pages of a citation do not.
    """
    found: list[str] = []
    for line in without_row_numbers(text.splitlines()):
        marked = sorted([*_LABELLED_PMID.finditer(line), *_LINKED_PMID.finditer(line)], key=re.Match.start)
        words = re.split(r"[\s,;]+", _LIST_FURNITURE.sub(" ", line))
        words = list(filter(None, (word.strip(".\"'()[]•*-") for word in words)))
        numbers = [pmid(word) for word in words]
        if all(number or doi(word) for number, word in zip(numbers, words, strict=True)):
            found += filter(None, numbers)
        else:
            found += [match[1] for match in marked]
    return list(dict.fromkeys(found))
