"""Merged copies and doubtful pairs. Nothing here reads a vote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from screening import formats
from screening.errors import UserError
from screening.models import Citation, DuplicatePair, Member, Project, Reference, Source
from screening.queries import id_lists, per_request, pool
from screening.rules import differences
from screening.rules.consensus import State

_SHOWN = {
    "title": "Title",
    "authors": "Authors",
    "journal": "Journal",
    "year": "Year",
    "volume": "Volume",
    "issue": "Issue",
    "pages": "Pages",
    "doi": "DOI",
    "pmid": "PMID",
    "publication_types": "Type",
    "language": "Language",
    "abstract": "Abstract",
}


class Row(NamedTuple):
    name: str
    label: str
    sides: tuple[differences.Pieces, differences.Pieces]
    differs: bool


def pairs(project: Project, verdict: str) -> QuerySet[DuplicatePair]:
    """Pairs that are still two citations. `left` and `right` are the ids of their main copies."""
    found = project.duplicate_pairs.filter(verdict=verdict).annotate(
        left=Coalesce("first__duplicate_of", "first"), right=Coalesce("second__duplicate_of", "second")
    )
    for side in ("first", "second"):
        showing = Q(**{f"{side}__source__status": Source.Status.DONE})
        found = found.filter(showing | Q(**{f"{side}__duplicate_of__source__status": Source.Status.DONE}))
    return found.exclude(left=F("right")).order_by("id")


def doubtful(project: Project) -> QuerySet[DuplicatePair]:
    return pairs(project, DuplicatePair.Verdict.OPEN).filter(pk__in=id_lists.listed(doubtful_ids(project)))


@per_request.once
def doubtful_ids(project: Project) -> list[int]:
    """The pairs that await a person. After a merge, several can be about the same two citations, and one is enough."""
    undecided = pairs(project, DuplicatePair.Verdict.OPEN)
    rows = list(undecided.values_list("id", "first", "second", "left", "right", named=True))  # type: ignore[misc]
    if not rows:
        return []
    # A pair of main copies comes first, since deciding any other would replace it.
    rows.sort(key=lambda row: (row.first, row.second) != (row.left, row.right))
    asked = {frozenset(pair) for pair in _kept_apart(project)}
    ids = []
    for row in rows:
        main_copies = frozenset((row.left, row.right))
        if main_copies not in asked:
            ids.append(row.id)
        asked.add(main_copies)
    return ids


def called_different(project: Project, ids: Sequence[int]) -> list[tuple[int, int]]:
    """The pairs that a person kept apart, as positions in `ids`."""
    apart = _kept_apart(project)
    named = {pk for pair in apart for pk in pair}
    position = {pk: place for place, pk in enumerate(ids) if pk in named}
    return [(position[a], position[b]) for a, b in apart if a in position and b in position]


def _kept_apart(project: Project) -> list[tuple[int, int]]:
    return list(pairs(project, DuplicatePair.Verdict.DIFFERENT).values_list("left", "right"))  # type: ignore[misc]


def merged(project: Project) -> QuerySet[Citation]:
    return pool.records(project).filter(abstract_state=State.DUPLICATE)


def side_by_side(member: Member, left: Reference, right: Reference) -> list[Row]:
    """The fields that either has. A citation beside one of its own copies shows its own values, not the merged."""
    left_own = left.own if left.citation_id == right.citation.duplicate_of_id else {}
    rows = []
    for name, label in _SHOWN.items():
        if member.hides_authors and name in ("authors", "journal"):
            continue
        left_text = _as_text(left_own.get(name, getattr(left, name)))
        right_text = _as_text(getattr(right, name))
        if left_text or right_text:
            sides = differences.compare(left_text, right_text)
            differs = any(is_different for side in sides for _, is_different in side)
            rows.append(Row(name, label, sides, differs))
    return rows


def _as_text(value: object) -> str:
    return "; ".join(value) if isinstance(value, list) else str(value or "")


def named(project: Project, text: str) -> int:
    """The id of the citation that a person means by its number, "PMID 123" or its DOI."""
    text = text.strip()
    records = pool.records(project)
    if re.fullmatch(r"#?\d{1,18}", text):
        found = records.filter(pk=int(text.lstrip("#")))
    elif dois := formats.find_dois(text):
        found = records.filter(reference__doi=dois[0])
    else:
        found = records.filter(reference__pmid__in=formats.find_pmids(text)[:1])
    main_copies = {main_copy or pk for pk, main_copy in found.values_list("id", "duplicate_of")}
    if not main_copies:
        raise UserError(f"No citation here has the number, PMID or DOI “{text}”.")
    if len(main_copies) > 1:
        numbers = ", ".join(map(str, sorted(main_copies)[:10]))
        raise UserError(f"Citations {numbers} all have “{text}”. Give one's number.")
    return main_copies.pop()
