"""The little that is kept of a record in order to compare it."""

import re
from typing import NamedTuple

from screening.formats.record import Record
from screening.matching import preprints, titles
from screening.matching.caches import remembered
from screening.matching.text import words

_PARTICLES = frozenset(["van", "von", "der", "den", "de", "del", "da", "di", "dos", "la", "le", "el", "al", "the"])
_NOBODY = frozenset(["anonymous", "anon", "no", "unknown", "na"])
_JOURNAL_FILLER = frozenset(["the", "of", "and", "for", "in", "on", "de", "et", "fur", "und", "la", "des", "der", "d"])
_JOURNAL_END = re.compile(r"[(\[=/]| : |\.\s*conference|: (?:an? |the )?(?:official|journal)", re.IGNORECASE)
_MEETING = re.compile(r"suppl|conference|meeting|abstracts?\b|congress|^\d+\)|^s\d", re.IGNORECASE)
_PAGES = re.compile(r"([a-z]{0,2})-?(\d{1,9})([a-z]?)(?:\s*[-–—‐]+\s*[a-z]{0,2}-?(\d{1,9}))?")
# Spreadsheets turn 4-14 into "Apr-14", Ovid leaves "Suppl-42" or "t-42" of a range, and "215 p" is a thesis's length.
_NOT_PAGES = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|^(?:suppl|t)-|\d ?p+\.?$|\d/\d+/\d")
_NUMBER = re.compile(r"\d{1,9}")
_TRIAL = re.compile(r"(?:clinicaltrials\.gov/\S{0,20}?|trialid=|isrctn\.com/)((?:nct|isrctn)\d{8}|(?<==)[\w/-]+)")
_NOTICE_TYPES = re.compile(r"erratum|correction$|retraction (?:of|notice)", re.IGNORECASE)


class Key(NamedTuple):
    """Empty and zero mean unknown. Keys sort so that likely copies are neighbours."""

    title: str
    year: int
    volume: int
    page: int
    first_author: str  # the surname
    journal: str
    issue: int
    last_page: int
    authors: str  # the words of the first two names
    doi: str
    pmid: str
    trial: str  # the id of a trial register's entry
    excerpt: str  # of the abstract
    abstract_length: int
    meeting: bool  # in a supplement or a conference's abstracts
    notice: bool  # typed by its database as an erratum or a retraction, though its title does not say so
    preprint: bool
    signs: tuple[str, ...]  # in the title


def key(record: Record) -> Key:
    first_author, authors = _names(record.authors)
    journal, conference = _journal(record.journal)
    volume, issue, supplement = _volume(record.volume, record.issue)
    page, last_page, like_an_abstract = _pages(record.pages)
    typed_meeting, notice = _types(*record.publication_types)
    title = titles.normalise(record.title)
    return Key(
        title=title,
        year=record.year or 0,
        volume=0 if volume == record.year else volume,
        page=page,
        first_author=first_author,
        journal=journal,
        issue=issue,
        last_page=last_page,
        authors=authors,
        doi=record.doi,
        pmid=record.pmid,
        trial=_trial(record.url),
        excerpt=_excerpt(record.abstract),
        abstract_length=len(record.abstract),
        meeting=conference or supplement or like_an_abstract or typed_meeting,
        notice=notice and not any(titles.notices(title)),
        preprint=preprints.is_preprint(record),
        signs=titles.signs(record.title),
    )


def _names(authors: list[str]) -> tuple[str, str]:
    """The first author's surname, as the first word that is no initial or particle, and the first two names."""
    names = words(" ".join(authors[:2])[:48])
    for name in names:
        if (len(name) > 1 or not name.isascii()) and name not in _PARTICLES:
            return ("", "") if name in _NOBODY else (name, " ".join(names))
    return "", ""


@remembered
def _journal(journal: str) -> tuple[str, bool]:
    """The words of the journal's name, and whether it names a meeting."""
    name = _JOURNAL_END.split(journal[:200], maxsplit=1)[0]
    return " ".join(word for word in words(name) if word not in _JOURNAL_FILLER), bool(_MEETING.search(journal))


@remembered
def _volume(volume: str, issue: str) -> tuple[int, int, bool]:
    """The volume, the issue and whether it is a supplement.

    Ovid writes "44 (8)" for a volume and its issue, and leaves only "1)" of "44 (Suppl 1)".
    """
    supplement = bool(_MEETING.search(volume) or _MEETING.search(issue))
    if ")" in volume and "(" not in volume:
        return 0, 0, supplement
    outside, _, inside = volume.partition("(")
    return _first_number(outside), _first_number(inside) or _first_number(issue), supplement


def _first_number(text: str) -> int:
    found = _NUMBER.search(text)
    return int(found[0]) if found else 0


def _pages(pages: str) -> tuple[int, int, bool]:
    """The first and last page, and whether they are written as a conference abstract's are (S12, 12A, 12-12)."""
    first, _, last = pages[:40].partition("-")
    like_an_abstract = False
    if not (first.isdecimal() and last.isdecimal()):
        pages = pages[:40].lower()
        found = _PAGES.search(pages)
        if not found or _NOT_PAGES.search(pages):
            return 0, 0, False
        before, first, after, last = found.groups("")
        like_an_abstract = (before or after) in ("s", "a")
    full_last = first[: max(len(first) - len(last), 0)] + last  # MEDLINE writes 127-39
    return int(first), max(int(first), int(full_last)), like_an_abstract or first == last


@remembered
def _types(*types: str) -> tuple[bool, bool]:
    """Whether the publication types call it a conference abstract, and whether a notice about another paper."""
    return any("abstract" in kind.lower() for kind in types), any(map(_NOTICE_TYPES.search, types))


def _trial(url: str) -> str:
    found = _TRIAL.search(url.lower())
    return found[1] if found else ""


def _excerpt(abstract: str) -> str:
    """A stretch past the opening, which related papers reuse. A very short abstract is a placeholder."""
    if len(abstract) < 100:
        return ""
    start = min(len(abstract) // 3, 200)
    return abstract[start : start + 150]
