"""Web of Science's tagged text (.ciw, savedrecs.txt)."""

import re
from collections.abc import Iterator

from screening.formats.readers.source_file import SourceFile
from screening.formats.readers.text import tagged
from screening.formats.record import Record

_TAG = r"(?!FN|VR|EF)[A-Z][A-Z\d]"
_AFTER_TAG = rf"(?!\tAU\t){tagged.SPACE}"  # the header of Web of Science's table starts with PT too
# Tags that start with X, Y or Z hold other languages, in exports from "All Databases".
_VOCABULARY = tagged.vocabulary(
    title="TI Z1 X1 Y1 FT",
    abstract="AB Z4 X4 Y4 AK",
    authors="AF AU Z2 CA GP BE",
    journal="SO Z3 S1 SE",
    year="PY EA PD",
    volume="VL",
    issue="IS",
    pages="BP AR PS",
    last_page="EP",
    doi="DI D2",
    pmid="PM",
    language="LA",
    mesh="MH",
    keywords="DE ID Z5 X5 Y5",
    publication_types="DT",
    accession="UT",
)
# Among authors a new line is a new name, but under these tags it is only wrapping.
_WRAPPED = ("DE", "ID", "DT", "Z5", "X5", "Y5")


def recognises(source: SourceFile) -> bool:
    return all(re.search(pattern, source.head, re.M) for pattern in (r"^PT [A-Z]\w* *$", r"^(?:TI|AU) [^ -]"))


def read(source: SourceFile) -> Iterator[Record]:
    for entry in tagged.closed_entries(source, _TAG, _AFTER_TAG, start="PT", end="ER"):
        for tag in _WRAPPED:
            if tag in entry.tags:
                entry.tags[tag] = [" ".join(entry.first(tag).split())]
        yield entry.record(entry.values(_VOCABULARY), source)
