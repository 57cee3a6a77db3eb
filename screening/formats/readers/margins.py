"""Taking off the margin that a mail or a web page has put before the lines of tagged records.

Only the margin goes, so a wrapped line stays indented under its tag and is not taken for one.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from screening.formats.conventions.own_notes import MARK

CHARACTERS = " \t\xa0\u3000>"  # a mail that quotes another sets ">" before its lines

_DASHED_TAG = r"[A-Z][A-Z\d][ \xa0]{2}-[ \xa0]"
# A wrapped line of an abstract can look like a tag, but not like one of these. So they show how wide the margin is.
_SURE_LINES = (
    rf"{_DASHED_TAG}.*\n(?P=margin){_DASHED_TAG}",  # RIS and PubMed
    r"TY[ \xa0]{1,2}[-–—][ \xa0]+[A-Z]+ *\n",
    r"(?:PMID-[ \xa0]\d+|OWN - [A-Z]+|STAT- [\w-]+) *\n",  # a book has STAT but no OWN
    r"%[0A-Z] .*\n(?P=margin)%[A-Z] ",  # EndNote
    r"RT .{1,60}\n(?P=margin)(?:SR|ID|A1|T1) ",  # RefWorks
    r"A1 .*\n(?P=margin)(?:A1|T1) ",
    r"FN .*\n(?P=margin)VR 1\.0|VR 1\.0\n",  # Web of Science
    r"PT [A-Z] *\n",
    r"AU [A-Z][a-z]+, [A-Z]+ *\n",
    r"\{Reference Type\}",  # NoteExpress
    r"(?:<\d+(?:\. ?)?>|Record #\d+ of \d+|RECORD \d+|_{60,}) *\n",  # Ovid, Cochrane, Embase and ProQuest
)
_SURE_LINE = "|".join(_SURE_LINES)
_LOOK_AHEAD = 2_000  # characters of the next block, in which a pair of sure lines may end


def removed(text: str) -> str:
    return "".join(removed_from_blocks([text]))


def removed_from_blocks(blocks: Iterable[str]) -> Iterator[str]:
    """Each block must end with a whole line. A margin holds until a record shows another."""
    margin = ""
    for block, next_block in pairwise(chain(blocks, [""])):
        text = f"\n{block}{next_block}"
        end = 1 + len(block)
        parts = []
        start = 0
        while change := _next_change(text, start, end, margin):
            parts.append(_without(margin, text[start : change.start()]))
            start, margin = change.start(), change["margin"]
        parts.append(_without(margin, text[start:end]))
        yield "".join(parts)[1:]


def _next_change(text: str, start: int, end: int, margin: str) -> re.Match[str] | None:
    """The first sure line between `start` and `end` that has another margin."""
    other_margin = rf"\n(?!{margin}[^{CHARACTERS}])(?P<margin>[{CHARACTERS}]{{0,40}}+)"
    pattern = re.compile(rf"{other_margin}(?:{_SURE_LINE})")
    while change := pattern.search(text, start, end + _LOOK_AHEAD):
        if change.start() >= end - 1:
            return None
        # Siftwell indents the RIS that a value quotes. Its own mark then comes before the next record does.
        closing = re.compile(rf"\n{margin}(?:TY  - |(DP  - {MARK}))").search(text, change.end() - 1)
        if not (closing and closing[1]):
            return change
        start = closing.end()
    return None


def _without(margin: str, text: str) -> str:
    if not margin:
        return text
    # A blank line may have lost the spaces at the end of its margin.
    return re.sub(rf"\n(?:{margin}|{margin.rstrip()}(?=\n))", "\n", text)
