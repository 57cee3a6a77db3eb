"""Which database each record of a file came from, by the marks that exports leave in their records."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from screening.formats.record import Record

REGISTERS = ("ClinicalTrials.gov", "WHO ICTRP")
_SIFTWELL = "Siftwell"
# A tool's export keeps the marks of the databases that fed it, so tools are looked for first.
TOOLS = {
    _SIFTWELL: ("abstract_decision",),
    "Rayyan": ("RAYYAN-INCLUSION", *(f"rayyan-{digit}" for digit in range(1, 10))),
    "ASReview": ("asreview_", "ASReview_"),
    "Abstrackr": ("(internal) id", "resolution_labels"),
    "Covidence": ("covidence #",),
}
# Plain text, because every record of an import is searched, and patterns would take several times as long.
_MARKS = TOOLS | {
    "Cochrane CENTRAL": (" CN-0", "/CN-0", "{CN-0", '"CN-0', ",CN-0", ">CN-0"),
    "PsycINFO": ("&D=psy", "DB  - psyh", "APA PsycInfo", "APA PsycINFO"),
    "CINAHL": ("DB  - CINAHL", "- ccm\n", "- rzh\n", "- cin20", "- c8h\n", "db=ccm", "db=rzh", "db=cin20", "db=c8h"),
    "Embase": ("embase.com", "&D=eme", "&D=emc", "DB  - Embase", "Embase Accession ID"),
    "MEDLINE": ("&D=med", "&D=prem", "&D=pmnm", "Ovid MEDLINE", "DB  - MEDLINE", "- cmedm", "DB  - mdc", "DB  - mnh"),
    "Scopus": ("scopus.com", "DB  - Scopus"),
    "Web of Science": ("WOS:", "ISI:0", "ISI:A"),
    "LILACS": ("bvsalud.org", "DB  - LILACS"),
    "ProQuest": ("proquest.com",),
    "EBSCO": ("ebscohost.com",),
    "ClinicalTrials.gov": ("NCT Number", '"protocolSection"'),
    "WHO ICTRP": ("TrialID",),
    "IEEE Xplore": ("ieeexplore.ieee.org",),
    "Dimensions": ("app.dimensions.ai",),
    "ERIC": ("OWN - ERIC",),
    "PubMed": ("NIHMS ID", "ShortDetails", "\nPMID- ", "<PMID", ">NLM</style></remote-", ">NLM</remote-"),
}
# The records of other databases bear these marks too.
_SHARED = ("MEDLINE", "PubMed", "EBSCO", "ProQuest", "")
_PUBMED_FORMATS = ("PubMed text", "PubMed XML", "PMID list")
_GAP = 3  # fewer unmarked records than this, among marked ones, have only lost their marks
_MOST_UNNAMED = 20
_ALWAYS_SEARCHED, _STEADY, _HANDFUL = 2_000, 50, 10  # records


class Origin(NamedTuple):
    database: str
    file: str = ""  # within a zip, for records that name no database


class Origins:
    """Add a file's records in order, and then ask where each came from."""

    def __init__(self) -> None:
        self._marks: list[Origin] = []
        self._last_marked = Origin("")
        self._alike = 0  # how many of the latest records had the same mark
        self._waiting: list[Record] = []

    def add(self, record: Record) -> None:
        # Searching every record would slow a large import by half. Well into a stretch of one database, only the
        # last of each handful is searched, and the others only if that one differs.
        self._waiting.append(record)
        if len(self._marks) < _ALWAYS_SEARCHED or self._alike < _STEADY:
            self._search_waiting()
        elif len(self._waiting) == _HANDFUL:
            if self._mark(record) == self._marks[-1]:
                self._marks += [self._marks[-1]] * _HANDFUL
                self._waiting.clear()
            else:
                self._search_waiting()

    def _search_waiting(self) -> None:
        for record in self._waiting:
            mark = self._mark(record)
            self._alike = self._alike + 1 if self._marks and mark == self._marks[-1] else 1
            self._marks.append(mark)
            if mark.database:
                self._last_marked = mark
        self._waiting.clear()

    def _mark(self, record: Record) -> Origin:
        previous = self._last_marked.database if self._last_marked.file == record.file else ""
        return Origin(_database(record, previous), record.file)

    def each(self) -> list[Origin]:
        """One for each record. Unmarked files in a zip stay apart, unless their names differ only by a number."""
        self._search_waiting()
        origins: list[Origin] = []
        first_alike: dict[str, str] = {}
        for file, marks in groupby(self._marks, key=lambda mark: mark.file):
            unnamed = Origin("", first_alike.setdefault(re.sub(r"[\W\d_]+", "", file), file))
            databases = _within_one_file([mark.database for mark in marks])
            origins += [Origin(database) if database else unnamed for database in databases]
        if len({origin for origin in origins if origin.file}) > _MOST_UNNAMED:  # a file for each record, say
            return [Origin(origin.database) for origin in origins]
        return origins


def _database(record: Record, previous: str) -> str:
    # A review's abstract names the databases that it searched, so its marks do not count. Where the file has it
    # word for word it is cut out, which leaves little to search.
    before, abstract, after = record.original[:50_000].partition(record.abstract or "\0")
    uncut_abstract = "" if abstract else record.abstract
    headers = "\n".join(record.extra)
    text = f"{headers}\n{headers.lower()}\n\n{before}\0{after}"  # a tool's headers count in any letter case
    if record.format == "PubMed format" and "OWN - ERIC" not in text:
        return "PubMed"
    if record.format in _PUBMED_FORMATS:
        return "PubMed"
    # The database of the record before comes first, so that a link among a record's references does not mislead.
    for name in _MARKS if previous in _SHARED else (previous, *_MARKS):
        for mark in _MARKS[name]:
            if mark in text and text.count(mark) > uncut_abstract.count(mark):
                return name
    return ""


def _within_one_file(marks: list[str]) -> Sequence[str]:
    """A file is parted only where it was plainly joined. Marks scattered among unmarked records prove too little."""
    counts = Counter(marks)
    for tool in TOOLS:
        if counts[tool]:
            return ["" if tool == _SIFTWELL else tool] * len(marks)
    commonest, size = counts.most_common(1)[0]
    whole = [commonest if size > len(marks) / 2 else ""] * len(marks)
    if counts[""] == len(marks):
        return whole

    filled: list[str] = []
    stretches = 0  # of unmarked records
    for mark, run in groupby(marks):
        length = len(list(run))
        if not mark and length < _GAP:
            mark = filled[-1] if filled else marks[length]
        stretches += not mark
        filled += [mark] * length
    runs = [mark for mark, _ in groupby(filled)]
    is_scattered = stretches > 0 and len(runs) > len(set(runs))
    return whole if is_scattered else filled
