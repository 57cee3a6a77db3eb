"""Combine the copies of one publication."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from screening.formats import retractions
from screening.formats.record import Record
from screening.formats.retractions import Retraction


def _letter_count(text: str) -> int:
    """Count letters, so that a final full stop wins nothing, and prefer a text that is not all capitals."""
    letters = sum(map(str.isalnum, text))
    return letters // 2 if text.isupper() else letters


def _warning_then_count(publication_types: list[str]) -> tuple[bool, bool, int]:
    """A retraction or a concern must survive, however the database spells it."""
    status = retractions.status("", publication_types)
    return status == Retraction.RETRACTED, status == Retraction.CONCERN, len(publication_types)


# How full a value is. Volumes, issues and identifiers are not better for being longer.
_FULLNESS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["title", "abstract", "journal"], _letter_count),
    **dict.fromkeys(["year", "volume", "issue", "doi", "pmid", "url", "language"], bool),
    **dict.fromkeys(["mesh", "keywords"], len),
    "publication_types": _warning_then_count,
    "authors": lambda names: (len(names), _letter_count("".join(names))),
    "pages": lambda pages: (bool(pages), sum(map(str.isdigit, pages))),
}


def fullest(records: Iterable[Record]) -> Record:
    """A new record with the fullest value of each field. The first copy wins ties and gives its id and original."""
    copies = list(records)
    best = {}
    for name, fullness in _FULLNESS.items():
        best[name] = max((getattr(copy, name) for copy in copies), key=fullness)
    extra = dict(copies[0].extra)
    for copy in copies[1:]:
        extra.update({name: value for name, value in copy.extra.items() if not extra.get(name)})
    return replace(copies[0], **best, extra=extra)
