"""A pool's citations as runs of term numbers, from which every feature space is counted."""

import fnmatch
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count, islice
from operator import itemgetter

import numpy as np

from screening.errors import UserError
from screening.formats.record import Record
from screening.learning import text

GAP = 0  # the term that ends each text, so that no phrase spans two
_GAP_NAME = b""
TERM_BITS, ROW_BITS = 24, 15  # two term numbers and a row within a block fit one 64-bit integer
_LONG = np.iinfo(np.uint16).max
_BLOCK = 100_000  # terms handled at a time, which bounds scratch memory
_BLOCK_ROWS = (1 << ROW_BITS) - 1
# Far beyond any real abstract or indexing, so that one damaged record cannot fill a worker's memory.
_MAX_CHARACTERS = 50_000
_MAX_HEADINGS = 5_000
_MAX_AUTHORS = 30


@dataclass(frozen=True)
class Field:
    """Row r holds `all_terms()[starts[r]:starts[r + 1]]`.

    Common words come early and so have low numbers. A term is kept in two bytes if it fits, which halves a pool's text.
    """

    short: np.ndarray  # for each term: its number, or `_LONG`
    long: np.ndarray  # the numbers of those that are `_LONG`, in order
    starts: np.ndarray

    @staticmethod
    def of(terms: np.ndarray, starts: np.ndarray) -> "Field":
        is_long = terms >= _LONG
        short = terms.astype(np.uint16)
        short[is_long] = _LONG
        return Field(short, terms[is_long], starts)

    def all_terms(self) -> np.ndarray:
        return _widened(self.short, self.long)[0]

    def blocks(self) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Whole rows, some at a time: how many, each term's row within the block, and the terms."""
        cuts = np.searchsorted(self.starts, np.arange(_BLOCK, len(self.short), _BLOCK))
        size, first = len(self.starts) - 1, 0
        long = self.long
        for last in np.unique([*cuts, *range(_BLOCK_ROWS, size, _BLOCK_ROWS), size]):
            starts = self.starts[first : last + 1]
            rows = np.repeat(np.arange(last - first), np.diff(starts))
            terms, long = _widened(self.short[starts[0] : starts[-1]], long)
            yield int(last - first), rows, terms
            first = last

    def subset(self, kept: np.ndarray) -> "Field":
        """The rows for which `kept` is true."""
        lengths = np.diff(self.starts)
        kept_terms = np.repeat(kept, lengths)
        kept_long = kept_terms[self.short == _LONG]
        return Field(self.short[kept_terms], self.long[kept_long], np.append(0, np.cumsum(lengths[kept])))


def _widened(short: np.ndarray, long: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The terms' numbers, and what is left of `long` for later terms."""
    places = np.flatnonzero(short == _LONG)
    terms = short.astype(np.int32)
    terms[places] = long[: len(places)]
    return terms, long[len(places) :]


@dataclass(frozen=True)
class Corpus:
    """`text` holds each title, a gap, the abstract and a gap; in `headings` and `authors` a term is a phrase."""

    names: list[str]
    fields: dict[str, Field]

    def __len__(self) -> int:
        return len(self.fields["text"].starts) - 1

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def rows_with(self, term: str) -> np.ndarray:
        """The rows whose title or abstract has a phrase, in which `*` stands for any letters."""
        field = self.fields["text"]
        parts = "*".join(map(text.fold, term.split("*"))).split()
        if not "".join(parts).strip("*"):
            return np.empty(0, int)
        terms = field.all_terms()
        places = np.flatnonzero(self._matching(parts[0])[terms])
        for part in parts[1:]:
            places = places[self._matching(part)[terms[places + 1]]] + 1
        return np.unique(np.searchsorted(field.starts, places, "right") - 1)

    def _matching(self, word: str) -> np.ndarray:
        matches = np.zeros(len(self.names), bool)
        names = fnmatch.filter(self.names, word) if "*" in word else [word]
        matches[[self.numbers.get(name, GAP) for name in names]] = True
        matches[GAP] = False
        return matches


def read(records: Iterable[Record]) -> Corpus:
    numbers: dict[bytes, int] = defaultdict(count(GAP + 1).__next__, {_GAP_NAME: GAP})
    number = numbers.__getitem__
    heading_name = lru_cache(maxsize=50_000)(_heading_name)
    runs = {name: (array("I"), array("q", [0])) for name in ("text", "title", "headings", "authors")}
    for record in records:
        title_words = _words_and_gap(record.title)
        words = title_words + _words_and_gap(record.abstract)
        whole_text = list(itemgetter(*words)(numbers))  # a quarter quicker than looking up each word
        title = whole_text[: len(title_words)]
        indexing = islice(chain(record.mesh, record.keywords, record.publication_types), _MAX_HEADINGS)
        headings = list(map(number, filter(None, map(heading_name, indexing))))
        authors = list(map(number, filter(None, map(_phrase, record.authors[:_MAX_AUTHORS]))))
        for (terms, starts), found in zip(runs.values(), (whole_text, title, headings, authors), strict=True):
            terms.fromlist(found)
            starts.append(len(terms))
    if len(numbers) >= 1 << (TERM_BITS - 1):
        raise UserError(f"These citations hold {len(numbers):,} different words and names, too many to rank together.")
    fields = {
        name: Field.of(np.frombuffer(terms, np.int32), np.frombuffer(starts, np.int64))
        for name, (terms, starts) in runs.items()
    }
    # The words as bytes go first, so that the words as text take their place in memory.
    names = b"\n".join(numbers)
    numbers.clear()
    heading_name.cache_clear()
    return Corpus(names.decode().split("\n"), fields)


def _words_and_gap(passage: str) -> list[bytes]:
    words = text.fold_to_bytes(passage[:_MAX_CHARACTERS]).split()
    words.append(_GAP_NAME)
    return words


def _heading_name(heading: str) -> bytes:
    without_qualifiers = heading[:_MAX_CHARACTERS].partition("/")[0]
    return _phrase(without_qualifiers)


def _phrase(passage: str) -> bytes:
    return b" ".join(text.fold_to_bytes(passage).split())
