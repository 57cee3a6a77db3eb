"""The evidence table's rows, narrowed and sorted by what their cells hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from more_itertools import sliced

from screening.formats import retractions
from screening.models import Member, Project, Reference
from screening.queries.fulltext.studies import grouped
from screening.queries.search import study_kinds, text_search
from screening.rules import boolean
from screening.rules.folding import plain
from sentences.queries import categories, studies, tags
from sentences.queries.extraction import finding
from sentences.queries.studies import ReportIds
from sentences.rules import role_search
from sentences.rules.categories import Categories
from sentences.rules.cells import COLUMNS, Cell
from sentences.rules.corrections import Part
from sentences.rules.study import Study

SORTS = {"study": "Study", "year": "Year", **COLUMNS}
UNKNOWN = "unknown"  # the design filter's value for studies that have none


@dataclass(frozen=True)
class Filters:
    final: bool = False  # only those included at full text
    q: str = ""  # as in the library
    publication_type: str = ""  # as in the library
    roles: dict[str, str] = field(default_factory=dict)  # a search within each role
    categories: dict[str, str] = field(default_factory=dict)  # a row or column of the map, by role
    missing: tuple[str, ...] = ()  # roles, of which at least one has no entry
    design: str = ""
    size_from: int | None = None
    size_to: int | None = None
    confirmed: bool | None = None
    sort: str = "study"  # a key of SORTS, after "-" for descending

    @property
    def sort_column(self) -> str:
        return self.sort.removeprefix("-")

    @property
    def needs_categories(self) -> bool:
        return bool(self.roles or self.categories)

    @property
    def needs_cells(self) -> bool:
        narrows = self.needs_categories or self.missing or self.design or self.size_from or self.size_to
        return bool(narrows) or self.confirmed is not None or self.sort_column in COLUMNS


class Matches(NamedTuple):
    studies: list[ReportIds]  # in the table's order
    names: dict[int, str]  # by the id of a study's first report
    unsearched: Counter[str]  # for each role that was searched, how many studies have no entry in it


class Row(NamedTuple):
    name: str  # "Okafor 2019"
    reference: Reference  # of the main report
    study: Study
    retraction: str  # of any of its reports

    @property
    def cells(self) -> list[Cell]:
        return self.study.cells


def matches(member: Member, filters: Filters) -> Matches:
    project = member.project
    citations = studies.included(project, filters.final)
    found = grouped(citations)
    names = finding.names(member)
    if filters.q or filters.publication_type:
        condition = text_search.matching(project, filters.q)
        condition &= study_kinds.matching(project, filters.publication_type, design="")
        hits = set(citations.filter(condition).values_list("id", flat=True))
        found = [ids for ids in found if hits.intersection(ids)]
    # A citation that was included or dropped between those queries waits for the next look.
    found = sorted((ids for ids in found if ids[0] in names), key=lambda ids: plain(names[ids[0]]))

    keys: dict[int, Any] = {ids[0]: plain(names[ids[0]]) for ids in found}
    if filters.sort_column == "year":
        keys = dict(citations.values_list("id", "year"))
    unsearched: Counter[str] = Counter()
    if filters.needs_cells:
        admitted, unsearched = _narrowed_by_cells(project, found, filters)
        found = [ids for ids in found if ids[0] in admitted]
        if filters.sort_column in COLUMNS:
            keys = admitted

    return Matches(_in_order(found, keys, descending=filters.sort.startswith("-")), names, unsearched)


def following(member: Member, filters: Filters, citation_id: int) -> int | None:
    """The study after this report's in the table. Its own may have left the table, by being confirmed, say."""
    everything = matches(member, Filters(final=filters.final, sort=filters.sort)).studies
    after = next((place for place, ids in enumerate(everything, 1) if citation_id in ids), 0)
    admitted = {ids[0] for ids in matches(member, filters).studies}
    return next((ids[0] for ids in everything[after:] if ids[0] in admitted), None)


def rows(found: Sequence[ReportIds], names: dict[int, str]) -> Iterator[Row]:
    columns = "title", "authors", "year", "doi", "pmid", "publication_types"
    for chunk in sliced(found, tags.CHUNK):
        references = Reference.objects.only(*columns).in_bulk([pk for ids in chunk for pk in ids])
        for study in studies.load(chunk):
            retraction = retractions.most_serious([references[report.id].retraction for report in study.reports])
            yield Row(names[study.id], references[study.id], study, str(retraction))


def _in_order(found: list[ReportIds], keys: dict[int, Any], *, descending: bool) -> list[ReportIds]:
    """By the key of each study's main report. Those without one come last in either direction."""
    known = [ids for ids in found if keys.get(ids[0]) is not None]
    unknown = [ids for ids in found if keys.get(ids[0]) is None]
    return sorted(known, key=lambda ids: keys[ids[0]], reverse=descending) + unknown


def _narrowed_by_cells(
    project: Project, found: list[ReportIds], filters: Filters
) -> tuple[dict[int, str | int | None], Counter[str]]:
    """The studies that pass, each with its key for sorting by a cell, and the count for `Matches.unsearched`."""
    known = categories.of(project) if filters.needs_categories else Categories()
    admitted = {}
    unsearched: Counter[str] = Counter()
    for study in studies.load(found):
        if not _passes(study, filters, known):
            continue
        unsearched.update(role for role in filters.roles if not study.cell(role).entries)
        if all(
            role_search.matches(study.cell(role), boolean.parse(text), known) for role, text in filters.roles.items()
        ):
            admitted[study.id] = _sort_key(study, filters.sort_column)
    return admitted, unsearched


def _passes(study: Study, filters: Filters, known: Categories) -> bool:
    """Every filter on cells but the searches by role."""
    if filters.design and filters.design != (study.cell(Part.DESIGN).value or UNKNOWN):
        return False
    if filters.size_from or filters.size_to:
        size = study.cell(Part.SAMPLE_SIZE).value
        if not isinstance(size, int) or not (filters.size_from or 0) <= size <= (filters.size_to or size):
            return False
    if filters.missing and all(study.cell(role).entries for role in filters.missing):
        return False
    if filters.confirmed is not None and filters.confirmed != study.confirmed:
        return False
    return all(known.has(study.cell(role).entries, role, name) for role, name in filters.categories.items())


def _sort_key(study: Study, column: str) -> str | int | None:
    if column not in COLUMNS:
        return None
    cell = study.cell(column)
    if column == Part.SAMPLE_SIZE:
        return cell.value
    return plain(cell.entries[0].text) if cell.entries else None
