"""Tidying of the values that exports carry: white space, abstracts, lists, years and pages."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from unicodedata import normalize

from screening.formats import abstract_notices, markup

MAX_FIELD_CHARS = 200_000  # about 60 printed pages, or the names of 8,000 authors
CUT_MARK = " [Cut here: the rest is in the original record.]"
# What R, pandas, Excel and databases write for a missing value.
BLANKS = frozenset(("", " ", "NA", "N/A", "#N/A", "NULL", "null", "nan", "NaN", "None"))

_SHORT = 60  # characters
_ASCII_CONTROLS = bytes([*range(32), 127])
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_HEADING_END = re.compile(r": (?<=[A-Z]{2}[A-Z)]: )")
_HEADING = re.compile(r"[.?!)\]\"”%],? ([A-Z][A-Z ,/&()'-]{2,60})\Z")
_STARTS_SECTION = re.compile(r"[A-Z][A-Z ,/&()'-]{3,60}: ")
_NO_ABSTRACT = re.compile(
    r"\W*(?:(?:there is )?no (?:abstract|summary)(?: is| was)?(?: available| provided| found)?(?: for this \w+)?"
    r"|(?:abstract|summary) (?:is )?(?:not |un)(?:available|provided|found)|abstract available from the publisher"
    r"|(?:not|none) (?:available|applicable|provided)|unavailable|n[./]?a|none|null|nan|abstract|unknown"
    r"|sin resumen|sem resumo|pas de résumé|暂?无(?:摘要)?)?\W*",
    re.I,
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=^\d)[,. '’]")
_ISO_DATE = re.compile(r"(?:19|20)\d\d-[01]\d-[0-3]\d")
_NO_PAGES = ("N.PAG", "No", "No-Specified", "no pagination")  # EBSCO's and Ovid's words
_OTHER_SEPARATOR = re.compile("[\n\r|；]")  # besides the semicolon
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def shortened(value: str) -> str:
    """Cut a field that is too long to be shown, ranked or tidied cheaply, and say so in it."""
    if len(value) <= MAX_FIELD_CHARS:
        return value
    return value[: MAX_FIELD_CHARS - len(CUT_MARK)] + CUT_MARK


def squeeze(value: str) -> str:
    """One line, single spaces, nothing invisible."""
    # No-break and thin spaces are common, and would otherwise send the value down the slow branch.
    value = value.replace("\xa0", " ").replace("\u2009", " ")
    if not _is_printable(value):
        return " ".join(_INVISIBLE.sub("", value).split())
    return " ".join(value.split()) if "  " in value else value.strip()


def _is_printable(value: str) -> bool:
    if len(value) > 300 and value.isascii():  # for an abstract, bytes are several times as quick
        return len(value.encode().translate(None, _ASCII_CONTROLS)) == len(value)
    return value.isprintable()


def storable(value: str) -> str:
    """Without the two things that JSON escapes can make and databases refuse: NUL and half a surrogate pair."""
    return value.replace("\0", " ").encode(errors="replace").decode()


def text(value: str) -> str:
    return _short_text(value) if len(value) <= _SHORT else squeeze(markup.remove(shortened(value)))


@lru_cache(maxsize=1 << 14)
def _short_text(value: str) -> str:
    """Journals, volumes and languages recur throughout a file."""
    return squeeze(markup.remove(value))


def each(values: list[str]) -> list[str]:
    """`text` for a list, with one look at the whole for the usual case that nothing needs doing."""
    whole = "".join(values)
    has_markup = "&" in whole or "<" in whole
    is_tidy = len(whole) < MAX_FIELD_CHARS and not has_markup and "  " not in whole and whole.isprintable()
    return list(filter(None, map(str.strip if is_tidy else text, values)))


def abstract(value: str) -> str:
    """A line for each paragraph or section, without a copyright notice. Empty for a placeholder."""
    if not value:
        return ""
    value = markup.remove(shortened(value))
    if "\n" in value or "\r" in value:
        lines = map(squeeze, value.replace("\r", "\n").split("\n"))
        value = _unwrapped([line for line in lines if line])
    else:
        value = squeeze(value)
    value = abstract_notices.remove(_break_at_headings(value))
    return "" if is_placeholder(value) else value


def holds_abstract(value: str) -> bool:
    """Whether there is more to the value than "NA", "[No abstract available]" or a database's notice."""
    if len(value) > 1500:
        return True
    tidied = abstract(value)
    return bool(tidied) and not abstract_notices.is_only_notice(tidied)


def is_placeholder(value: str) -> bool:
    return len(value) < 60 and bool(_NO_ABSTRACT.fullmatch(value))


def _unwrapped(lines: list[str]) -> str:
    """Lines joined again where they were only wrapped."""
    joined = lines[:1]
    for above, line in pairwise(lines):
        fills_its_line = 55 < len(above) < 100 and line[0] not in "*•-"
        is_wrapped = above[-1] not in ".?!" and (line[0].islower() or fills_its_line)
        follows_heading = above[-1] == ":" and len(above) < 40
        continues = (is_wrapped or follows_heading) and not _STARTS_SECTION.match(line)
        joined.append(" " if continues else "\n")
        joined.append(line)
    return "".join(joined)


def _break_at_headings(value: str) -> str:
    if ":" not in value:
        return value
    colons = [match.start() for match in _HEADING_END.finditer(value)]
    if len(colons) < 2:  # one alone is as likely an abbreviation
        return value
    sections, start = [], 0
    for colon in colons:
        if heading := _HEADING.search(value, max(start, colon - 64), colon):
            sections.append(value[start : heading.start() + 1])
            start = heading.start(1)
    return "\n".join([*sections, value[start:]])


def year(value: str) -> int | None:
    match = _YEAR.search(value)
    if not match and value:  # as a spreadsheet groups its thousands, or in the wide digits of Chinese text
        match = _YEAR.fullmatch(_THOUSANDS_SEPARATOR.sub("", normalize("NFKC", value[:10]).strip()))
    return int(match[1]) if match else None


def numbering(value: str) -> str:
    """A volume, issue or page, without what spreadsheets and pandas make of numbers."""
    if len(value) < 10 and value.isdecimal():
        return value
    value = text(value)
    if value.endswith(".0") and value[:-2].isdecimal():
        return value[:-2]
    # Excel takes "4-14" for a date, and there is no telling which numbers it was made from.
    return "" if len(value) == 10 and _ISO_DATE.fullmatch(value) else value


def pages(first: str, last: str = "") -> str:
    first = first.replace("\u2010", "-").removeprefix("UNSP ").strip(" -+&")
    last = last.strip(" -+&")
    if first in _NO_PAGES:
        return ""
    if first and last and first != last and "-" not in first:
        return f"{first}-{last}"
    return first or last


def is_list(value: str) -> bool:
    """Whether something stronger than commas separates the value's items."""
    return ";" in value or bool(_OTHER_SEPARATOR.search(value)) or _is_python_list(value)


def _is_python_list(value: str) -> bool:
    """As pandas saves a list in a cell."""
    return value.startswith(("['", '["')) and value.endswith("]")


def terms(value: str) -> list[str]:
    """Keywords or the like from one cell. Commas separate only where nothing stronger does."""
    if not value:
        return []
    value = markup.remove(shortened(value))
    if _is_python_list(value):
        value = "".join(f"{single or double};" for single, double in _QUOTED.findall(value))
    value = value.replace("\n", ";").replace("\r", ";").replace("|", ";").replace("；", ";")
    items = squeeze(value).split(";" if ";" in value else ",")
    return list(filter(None, map(str.strip, items)))


def mesh(headings: Iterable[str]) -> list[str]:
    """Descriptors alone, without qualifiers or the star of a major topic."""
    return list(dict.fromkeys([heading.partition("/")[0].strip("* ") or heading for heading in headings]))
