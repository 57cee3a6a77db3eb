"""Read the evidence table, and correct its cells."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging
from screening.api.searching import PublicationType, Search
from screening.errors import UserError
from screening.forms.fields import Id, Text
from screening.models import Member
from screening.queries import pool
from screening.queries.search import text_search
from sentences.queries import evidence, studies, tags
from sentences.rules.cell_editing import Typed
from sentences.rules.cells import NOT_REPORTED, ROLES, Cell
from sentences.rules.study import Study as StudyCells
from sentences.services import correcting
from sentences.services.categories import update_synonyms
from sentences.tagger import DESIGNS

router = Router(tags=["PICO"])
Words = Annotated[Search, Field(description="A Boolean search within this role")]
Design = Literal[("", *DESIGNS, evidence.UNKNOWN)]  # type: ignore[valid-type]
Column = Literal["design", "sample_size", "population", "intervention", "comparator", "outcome"]
Role = Literal[("", *ROLES)]  # type: ignore[valid-type]
_STUDY = "/projects/{project_id}/evidence/{citation_id}"


class Roles(Schema):
    population: Words = ""
    intervention: Words = ""
    comparator: Words = ""
    outcome: Words = ""


class EvidenceFilters(Schema):
    final: Annotated[bool, Field(description="Only studies included at full text")] = False
    q: Annotated[Search, Field(description="A Boolean search of the whole citation")] = ""
    publication_type: PublicationType = ""
    design: Annotated[Design, Field(description="As tagged or confirmed")] = ""
    missing: Annotated[Role, Field(description="Only studies with no entry in this role")] = ""


class Entry(Schema):
    text: str
    confirmed: Annotated[bool, Field(description="By a person, as against predicted")]
    primary: Annotated[bool, Field(description="A primary outcome")] = False
    report: int
    source: Annotated[str, Field(description="The sentence or title that it comes from, if any")]


class Cells(Schema):
    reports: Annotated[list[int], Field(description="Citation ids, the main one first")]
    tagged: bool
    cells: Annotated[
        dict[str, list[Entry]],
        Field(
            description="By design, sample_size and the four roles, the main entry first. An empty list means that "
            f'nothing was found. If a reviewer said that the study has none, the one entry is "{NOT_REPORTED}"'
        ),
    ]


class Study(Cells):
    name: str
    retraction: Annotated[str, Field(description='Of any report: "Retracted", "Expression of concern" or empty')]


class Studies(Page[Study]):
    read_as: Annotated[dict[str, str], Field(description="How each search was understood, by its parameter")]
    unsearched: Annotated[dict[str, int], Field(description="By searched role, how many studies have no entry in it")]
    synonyms_pending: Annotated[bool, Field(description="Synonyms are being looked up, so ask again shortly")]


class TypedEntry(Schema):
    text: Text
    primary: Annotated[bool, Field(description="A primary outcome")] = False


class CellChange(Schema):
    entries: Annotated[list[TypedEntry], Field(description="For a role, in order. An empty list is not reported")] = []
    seen: Annotated[
        list[Text] | None, Field(description="The texts that you last read. Colleagues' changes since then are kept")
    ] = None
    value: Annotated[
        Annotated[int, Field(strict=True)] | Text | None,
        Field(description=f"The sample size, or a design: {', '.join(DESIGNS)}. Null is not reported"),
    ] = None


class Phrase(Schema):
    start: int
    end: int
    label: str
    confirmed: bool


class Sentence(Schema):
    start: int
    end: int
    labels: list[str]
    phrases: list[Phrase]


class Tags(Schema):
    tagged: bool
    note: str
    abstract: Annotated[str, Field(description="Offsets count its characters")]
    sentences: list[Sentence]


@router.get("/projects/{project_id}/evidence", response=Studies, operation_id="sentences_api_list_evidence")
def list_evidence(
    request: HttpRequest, project_id: Id, roles: Query[Roles], asked: Query[EvidenceFilters], paging: Query[Paging]
) -> Any:
    """The evidence table."""
    member = access.member(request.user, project_id)
    filters = evidence.Filters(
        **asked.model_dump(exclude={"missing"}),
        roles=roles.model_dump(exclude_defaults=True),
        missing=(asked.missing,) if asked.missing else (),
    )
    read_as = {name: text_search.read_as(text) for name, text in {**filters.roles, "q": filters.q}.items() if text}
    found = evidence.matches(member, filters)
    rows = evidence.rows(found.studies[paging.offset : paging.offset + paging.limit], found.names)
    job = update_synonyms(member.project) if filters.needs_categories else None
    return {
        "count": len(found.studies),
        "items": [{"name": row.name, "retraction": row.retraction, **_cells(row.study)} for row in rows],
        "read_as": read_as,
        "unsearched": found.unsearched,
        "synonyms_pending": bool(job and job.is_pending),
    }


@router.get(_STUDY, response=Cells)
def get_cells(request: HttpRequest, project_id: Id, citation_id: Id) -> Any:
    """The cells of the study that a citation reports."""
    member = _member(request, project_id, citation_id, Action.VIEW)
    return _cells(studies.of(member, citation_id))


@router.patch(_STUDY + "/cells/{column}", response=Cells)
def change_cell(request: HttpRequest, project_id: Id, citation_id: Id, column: Column, change: CellChange) -> Any:
    """Give a role's `entries`, or the `value` of the design or sample size. The cell is then confirmed."""
    member = _member(request, project_id, citation_id, Action.SCREEN)
    needed = "entries" if column in ROLES else "value"
    if needed not in change.model_fields_set:
        raise UserError(f"To change {column}, send `{needed}`.")
    if column in ROLES:
        entries = [Typed(entry.text, entry.primary) for entry in change.entries]
        correcting.set_entries(member, citation_id, column, entries, change.seen)
    else:
        correcting.set_fact(member, citation_id, None, column, change.value)
    return _cells(studies.of(member, citation_id))


@router.post(_STUDY + "/cells/{column}/reset", response=Cells)
def reset_cell(request: HttpRequest, project_id: Id, citation_id: Id, column: Column) -> Any:
    """Drop what reviewers gave for a cell, and show the prediction again."""
    member = _member(request, project_id, citation_id, Action.SCREEN)
    correcting.reset_cell(member, citation_id, column)
    return _cells(studies.of(member, citation_id))


@router.get("/projects/{project_id}/citations/{citation_id}/pico", response=Tags, operation_id="sentences_api_get_pico")
def get_pico(request: HttpRequest, project_id: Id, citation_id: Id) -> Any:
    """A citation's sentences and phrases, with the team's corrections."""
    member = _member(request, project_id, citation_id, Action.VIEW)
    return tags.of(tags.citation(member, citation_id))


def _member(request: HttpRequest, project_id: int, citation_id: int, may: Action) -> Member:
    member = access.member(request.user, project_id, may)
    get_object_or_404(pool.records(member.project), pk=citation_id)
    return member


def _cells(study: StudyCells) -> dict[str, Any]:
    return {
        "reports": [report.id for report in study.reports],
        "tagged": study.tagged,
        "cells": {cell.column: _entries(study, cell) for cell in study.cells},
    }


def _entries(study: StudyCells, cell: Cell) -> list[Any]:
    if cell.not_reported:
        return [{"text": NOT_REPORTED, "confirmed": True, "report": study.id, "source": ""}]
    return cell.entries
