"""A list of PMIDs."""

import re
from collections.abc import Iterator

from screening.formats import identifiers
from screening.formats.readers import other_formats
from screening.formats.readers.source_file import SourceFile
from screening.formats.record import Record, Rejection

_SEPARATORS = re.compile(r"[\s,;\"\ufeff]+")
_LABEL = re.compile(r"\b(?:pmids?|pubmed ids?)\b:?", re.I)
_NUMBER_OR_LINK = re.compile(r"(?:pmid)?\d+/?|\S{0,200}pubmed\S{0,200}/\d+/?", re.I)
_PLAIN_WORD = re.compile(r"[^\W\d]{2}\D*")
_WORDS_IN_COLUMNS = re.compile(r"[^\W\d].*[,;\t].*[^\W\d]")


def recognises(source: SourceFile) -> bool:
    lines = list(filter(str.strip, identifiers.without_row_numbers(source.head.split("\n", 200)[:200])))
    if not lines:
        return False
    first = lines[0][:500].lower()
    is_table = _WORDS_IN_COLUMNS.search(first) and "pmid:" not in first
    if is_table or re.search(r"record.?id", first):
        return False
    return sum(map(_is_only_numbers, lines)) >= len(lines) / 2


def _is_only_numbers(line: str) -> bool:
    words = _words(line)
    return bool(words) and all(map(_NUMBER_OR_LINK.fullmatch, words))


def _words(line: str) -> list[str]:
    whole = line.strip('"\n ')
    if identifiers.GROUPED.fullmatch(whole):
        return [identifiers.pmid(whole)]
    return [word for word in _SEPARATORS.split(_LABEL.sub(" ", line)) if word]


def read(source: SourceFile) -> Iterator[Record | Rejection]:
    for number, line in enumerate(identifiers.without_row_numbers(source.lines()), 1):
        words = _words(line)
        # The numbers in a heading such as "Search of 12 March 2024" are no PMIDs.
        if any(map(_PLAIN_WORD.fullmatch, words)):
            other_formats.refuse(line, number, source)
            words = identifiers.find_pmids(line) or [line.strip()]
        for word in words:
            if pmid := identifiers.pmid(word):
                yield Record(pmid=pmid, original=word, line=number)
            else:
                yield Rejection(number, "This is not a PMID, which is a number of up to eight digits.", word)
