"""Listing, searching and exporting citations."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema

from screening import access, formats
from screening.api.base import Page, Paging, page, record_or_404
from screening.api.searching import Design, PublicationType, Search
from screening.downloads import described, download
from screening.forms.fields import Id, Text
from screening.models import Member, Stage
from screening.queries.reports import exports
from screening.queries.search import library, text_search
from screening.rules.consensus import Decision, State

router = Router(tags=["Citations"])
Year = Annotated[int, Field(ge=1, le=9999)]


class Filters(Schema):
    q: Annotated[Search, Field(description='Words, "phrases", prefix*, AND, OR, NOT, brackets, a PMID or a DOI')] = ""
    stage: Annotated[Stage, Field(description="What status, reviewer, decision and reason speak of")] = Stage.ABSTRACT
    status: list[State] = []
    reviewer: Annotated[Id | None, Field(description="A member's id")] = None
    decision: Decision | None = None
    reason: Id | None = None
    tag: Text = ""
    source: Annotated[list[Id], Field(max_length=1000, description="Ids of imports that found it")] = []
    publication_type: PublicationType = ""
    design: Annotated[Design, Field(description="By the record's publication type and words")] = ""
    year_from: Year | None = None
    year_to: Year | None = None
    no_abstract: bool = False
    sort: Literal["added", "-added", "title", "year", "-year", "read", "-read"] = "added"

    def of_library(self) -> library.Filters:
        return library.Filters(**self.model_dump(exclude_none=True))


class Vote(Schema):
    id: int
    citation_id: int
    member_id: int
    stage: Stage
    decision: Decision
    reason_id: int | None
    ruling: Annotated[bool, Field(description="A final decision, as against one reviewer's vote")]
    at: datetime


class Note(Schema):
    id: int
    member_id: int
    text: str
    at: datetime
    edited_at: datetime | None


class Reference(Schema):
    record_id: str
    title: str
    abstract: str
    authors: list[str]
    journal: str
    year: int | None
    doi: str
    pmid: str
    mesh: list[str]
    keywords: list[str]
    publication_types: list[str]
    retraction: Annotated[str, Field(description='"Retracted", "Expression of concern" or empty')]


class Citation(Reference):
    id: int
    source_id: int
    duplicate_of: int | None
    abstract_state: State
    fulltext_state: Annotated[State | None, Field(description="Null unless it is included on its abstract")]
    votes: Annotated[list[Vote], Field(description="The current ones that you may see")]
    tags: list[str]
    notes: list[Note]


def present(member: Member, citation_ids: list[int]) -> list[dict[str, Any]]:
    """The values of a `Citation` for each of these, as the member may see it."""
    return [_values(member, entry) for entry in library.entries(member, citation_ids)]


def _values(member: Member, entry: library.Entry) -> dict[str, Any]:
    citation = entry.citation
    reference = {name: getattr(citation.reference, name) for name in Reference.model_fields}
    if member.hides_authors:
        reference |= {"authors": [], "journal": ""}
    return reference | {
        "id": citation.pk,
        "source_id": citation.source_id,
        "duplicate_of": citation.duplicate_of_id,
        "abstract_state": citation.abstract_state,
        "fulltext_state": citation.fulltext_state if citation.abstract_state == State.INCLUDED else None,
        "votes": entry.votes,
        "tags": entry.tag_names,
        "notes": entry.notes,
    }


class Found(Page[Citation]):
    read_as: Annotated[str, Field(description="How `q` was understood")]


@router.get("/projects/{project_id}/citations", response=Found)
def list_citations(request: HttpRequest, project_id: Id, filters: Query[Filters], paging: Query[Paging]) -> Any:
    member = access.member(request.user, project_id)
    ids = library.matches(member, filters.of_library()).values_list("id", flat=True)
    return page(ids, paging, lambda found: present(member, found)) | {"read_as": text_search.read_as(filters.q)}


@router.get("/projects/{project_id}/citations/{citation_id}", response=Citation)
def get_citation(request: HttpRequest, project_id: Id, citation_id: Id) -> Any:
    member = access.member(request.user, project_id)
    citation = record_or_404(member, citation_id)
    return present(member, [citation.pk])[0]


@router.get(
    "/projects/{project_id}/export",
    response=None,
    openapi_extra=described(formats.MEDIA_TYPES),
)
def export_citations(
    request: HttpRequest,
    project_id: Id,
    filters: Query[Filters],
    format: Literal["csv", "ris", "xlsx", "bib", "jsonl"] = "csv",
) -> HttpResponseBase:
    """The matching citations with their decisions, streamed as a file."""
    member = access.member(request.user, project_id)
    given = filters.model_dump(mode="json", exclude_defaults=True, exclude={"stage", "status", "sort"})
    narrowed = [f"{name}: {value}" for name, value in given.items()]
    chosen = filters.of_library()
    content = exports.write(member, chosen, format, narrowed)
    return download(member, exports.file_name(chosen, narrowed), format, content)
