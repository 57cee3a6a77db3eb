"""Which column of a table holds which field."""

import re
from collections.abc import Iterable
from functools import lru_cache

from screening.formats.readers.tables.headers import BY_SOURCE, FIELDS, HEADERS, LAST

__all__ = ["ESSENTIAL", "FIELDS", "candidates", "guess_mapping", "key"]

ESSENTIAL = frozenset(("title", "abstract", "pmid", "doi"))
_MOST_CANDIDATES = 20  # for one field
_LONGEST_KNOWN = 60  # characters
_RANKED = {name: (field, rank) for field, names in HEADERS.items() for rank, name in enumerate(names)}
_PUNCTUATION = re.compile(r"[\W_]+")
# CNKI's "PageCount-页码" is the pages and its "PageCount-页数" their number, so the Chinese half decides.
_BILINGUAL = re.compile("[A-Za-z]+-([\u4e00-\u9fff]+|DOI)")
_LANGUAGES = (
    "english|chinese|korean|japanese|russian|arabic|persian|spanish|portuguese|french|german|italian|turkish|polish"
    "|en|eng|zh|cn|ko|ja|ru|es|pt|fr|de|scielo|foreign|original|translated|other|native"
)
# "Article Title - Chinese", "Abstract (English)" or "title_es", and the number that a repeated header is given.
_IN_ONE_LANGUAGE = re.compile(
    rf"(\w++(?: \w++){{0,2}}?)[ ([:–-]++(?:in )?(?:{_LANGUAGES})(?: language| transliteration)?[])]?(?: \(\d+\)|\.\d+)?"
    rf"|(?:{_LANGUAGES}) (title|abstract)",
    re.I,
)


def key(header: str) -> str:
    """The header as `headers` spells it."""
    bilingual = _BILINGUAL.fullmatch(header)
    return _PUNCTUATION.sub("", (bilingual[1] if bilingual else header).lower())


@lru_cache(maxsize=4096)
def _keys(header: str) -> tuple[str, str]:
    """The header's key, and that of a more general header of which it may be a variant."""
    if len(header) > _LONGEST_KNOWN:
        return "", ""
    if language := _IN_ONE_LANGUAGE.fullmatch(header.replace("_", " ")):
        return key(header), key(language[1] or language[2])
    first, slash, _ = header.partition("/")  # Dimensions's "Source title/Anthology title"
    is_either_or = slash and " " in first.strip()
    return key(header), key(first) if is_either_or else ""


def candidates(headers: Iterable[str]) -> dict[str, list[str]]:
    """For each field or clue, the headers that may hold it, best first."""
    keys = {header: _keys(header.strip()[: _LONGEST_KNOWN + 1]) for header in headers}
    ranked = _RANKED
    for source_header in sorted(BY_SOURCE.keys() & {own for own, _ in keys.values()}):
        ranked = ranked | BY_SOURCE[source_header]
    has_volume = any(own in HEADERS["volume"] for own, _ in keys.values())
    known = []
    for header, (own, general) in keys.items():
        if own == "number" and not has_volume:  # then it counts the rows, and is not the issue
            continue
        if own in ranked:
            known.append((header, *ranked[own]))
        elif general in ranked:
            known.append((header, ranked[general][0], LAST))
    found: dict[str, list[str]] = {}
    for header, field, _ in sorted(known, key=lambda candidate: candidate[2]):
        if field and len(found.setdefault(field, [])) < _MOST_CANDIDATES:
            found[field].append(header)
    return found


def guess_mapping(headers: Iterable[str]) -> dict[str, str]:
    """Header to field: every column of keywords, and the best column for each other field."""
    found = candidates(headers)
    mapping: dict[str, str] = {}
    for field in FIELDS:
        if best := found.get(field):
            mapping |= dict.fromkeys(best if field == "keywords" else best[:1], field)
    return mapping
