"""A first look at a file, before it is imported."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from screening.formats import decisions, reading
from screening.formats.record import FormatError, Record, Rejection
from screening.formats.source import Options, Table
from screening.formats.tables import UnmappedError

SAMPLE = 500
# Tools first, since their exports keep the marks of the databases that fed them.
_MARKS = {
    "Rayyan": r"rayyan-\d|RAYYAN-INCLUSION",
    "ASReview": r"(?i:asreview_)",
    "Abstrackr": r"\(internal\) id",
    "Covidence": r"Covidence #",
    "Cochrane CENTRAL": r"\bCN-\d{8}",
    "PsycINFO": r"&D=psy|DB  - psyh|(?i:APA PsycInfo\W*$)",
    "CINAHL": r"DB  - (?:ccm|rzh|cin20|c8h|CINAHL)|db=(?:ccm|rzh|cin20|c8h)",
    "Embase": r"embase\.com|&D=em[ec]|DB  - Embase|Medline PMID",
    "MEDLINE": r"&D=(?:med|prem|pmnm)|DB  - (?:Ovid )?MEDLINE|DB  - (?:cmedm|mdc|mnh)",
    "Scopus": r"scopus\.com|DB  - Scopus",
    "Web of Science": r"\b(?:WOS|ISI):\w{10}",
    "LILACS": r"bvsalud\.org|DB  - LILACS",
    "ProQuest": r"proquest\.com",
    "EBSCO": r"ebscohost\.com",
    "ClinicalTrials.gov": r"NCT Number",
    "WHO ICTRP": r"TrialID",
    "IEEE Xplore": r"ieeexplore\.ieee\.org",
    "Dimensions": r"app\.dimensions\.ai",
    "ERIC": r"OWN - ERIC",
    "PubMed": r"NIHMS ID|EntrezUID|^PMID- |<PMID|<remote-database-provider>.{0,80}NLM",
}


@dataclass
class Preview:
    format: str
    database: str = ""  # a guess, or empty
    records: list[Record] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)  # among the first 500
    columns: list[str] = field(default_factory=list)  # of a table; empty for other formats
    mapping: dict[str, str] = field(default_factory=dict)  # header to field, as guessed or as given
    label_columns: list[str] = field(default_factory=list)  # columns that seem to hold decisions
    has_decisions: bool = False  # whether `carried` finds any without being told a column
    problem: str = ""  # why a table gives no records until its columns are mapped


def preview(
    file: reading.File, *, mapping: dict[str, str] | None = None, encoding: str | None = None, count: int = 5
) -> Preview:
    """Look at the start of the file only. Raises FormatError as `read` does, except for want of a mapping."""
    with reading.opened(file) as stream:
        try:
            sample = list(islice(reading.items(stream, Options(mapping, encoding=encoding)), SAMPLE))
        except UnmappedError as error:
            table = error.source.table
            assert table is not None
            return Preview(error.source.format, columns=table.columns, mapping=table.mapping, problem=str(error))
    source = sample[0][0]
    records = [item for _, item in sample if isinstance(item, Record)]
    table = source.table or Table([], {})
    is_pubmed = source.format in ("PubMed text", "PMID list")
    return Preview(
        format=source.format,
        database="PubMed" if is_pubmed else _database(records[:20], table.columns),
        records=records[:count],
        rejections=[item for _, item in sample if isinstance(item, Rejection)],
        columns=table.columns,
        mapping=table.mapping,
        label_columns=decisions.label_columns(records),
        has_decisions=any(found.decision or found.votes for found in map(decisions.carried, records)),
    )


def remapped(file: reading.File, changes: list[str], encoding: str | None = None) -> dict[str, str] | None:
    """A table's guessed mapping with the changes that a command's `--column HEADER=FIELD` options ask for."""
    if not changes:
        return None
    look = preview(file, encoding=encoding)
    if not look.columns:
        raise FormatError(f"--column is for tables, and this file is {look.format}.")
    spelt = {header.casefold(): header for header in look.columns} | {header: header for header in look.columns}
    pairs = (change.rpartition("=") for change in changes)
    given = {spelt.get(header) or spelt.get(header.casefold(), header): field for header, _, field in pairs}
    if not given.keys() <= set(look.columns):
        raise FormatError(f"Write --column as HEADER=FIELD. The headers are: {', '.join(look.columns)}.")
    return {header: field for header, field in look.mapping.items() if field not in given.values()} | given


def _database(records: list[Record], columns: list[str]) -> str:
    """The source whose marks most of the records bear."""
    votes: Counter[str] = Counter()
    for record in records:
        text = "\n".join([*columns, record.original[:50_000]])
        votes[next((name for name, mark in _MARKS.items() if re.search(mark, text, re.M)), "")] += 1
    return next((name for name, count in votes.items() if count > len(records) / 2), "")
