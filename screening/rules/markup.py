"""Cut an abstract into sections, and find the team's terms in it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from screening.rules.headings import find_headings

_GAP = r"[\s\-‐-―−­]+"  # any space or hyphen equals any other


def sections(abstract: str) -> Iterator[tuple[str, str]]:
    """Each section's heading (empty if it has none) and text. Joined up again, they are the abstract exactly."""
    heading, start = "", 0
    for found in find_headings(abstract):
        if found.start:
            yield heading, abstract[start : found.start]
        heading, start = abstract[found.start : found.end], found.end
    yield heading, abstract[start:]


@lru_cache(maxsize=64)
def term_pattern(terms: tuple[tuple[str, bool], ...]) -> re.Pattern[str] | None:
    """Matches any of the (text, positive) terms, longest first. A match's `lastgroup` starts with its side."""
    choices = [
        f"(?P<{'include' if positive else 'exclude'}_{place}>{_phrase(text)})"
        for place, (text, positive) in enumerate(sorted(terms, key=lambda term: -len(term[0])))
    ]
    # The edges leave out scripts that put no spaces between words.
    return re.compile(rf"(?<![^\W⺀-鿿])(?:{'|'.join(choices)})(?![^\W⺀-鿿])", re.I) if choices else None


def highlights(text: str, pattern: re.Pattern[str] | None) -> Iterable[tuple[str, str]]:
    """The text in pieces, each with "include", "exclude" or an empty string."""
    start = 0
    for match in pattern.finditer(text) if pattern else ():
        yield text[start : match.start()], ""
        yield match.group(), (match.lastgroup or "").partition("_")[0]
        start = match.end()
    yield text[start:], ""


def _phrase(term: str) -> str:
    words = [re.split(r"\*+", word) for word in re.split(_GAP, term) if word]
    # Only a word's last wildcard may backtrack, so that no term can make matching slow.
    return _GAP.join(
        re.escape(parts[0])
        + "".join(rf"(?>\w*?{re.escape(part)})" for part in parts[1:-1])
        + "".join(rf"\w*{re.escape(part)}" for part in parts[1:][-1:])
        for parts in words
    )
