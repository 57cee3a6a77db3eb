"""Importing files and typed references, and marking known studies."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Json

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging, one_of, page
from screening.formats import Record
from screening.forms.fields import Id, Text
from screening.models import Job, Source, Stage
from screening.queries.imports import sources as queries
from screening.queries.imports import whole_files
from screening.services.imports import sources, typed_references
from screening.services.imports.imported_decisions import Choice
from screening.services.votes import known_studies

router = Router(tags=["Imports"])


class EarlierDecisions(Schema):
    decisions: Annotated[bool, Field(description="Bring along another tool's votes, notes and labels")] = False
    label_column: Annotated[Text, Field(description="Take decisions from this column")] = ""
    decide_all: Annotated[Literal["include", "exclude", ""], Field(description="The decision on every record")] = ""
    stage: Annotated[Stage, Field(description="At which the decisions were made")] = Stage.ABSTRACT


class Options(EarlierDecisions):
    database: Annotated[Text, Field(max_length=120, description="Guessed from the file unless given")] = ""
    kind: Annotated[Source.Kind, one_of(Source.Kind)] | None = None
    searched_on: date | None = None
    query: Annotated[Text, Field(max_length=50_000)] = ""
    mapping: Annotated[Json[dict[Text, Text]] | None, Field(description='For a table: {"header": "field"}')] = None
    encoding: Annotated[Text, Field(max_length=30, description="Such as cp1250. Detected unless given")] = ""
    fill_in: Annotated[bool, Field(description="Fetch a PMID list's records from PubMed")] = False
    again: Annotated[bool, Field(description="Accept a file that was imported before")] = False


class Rejection(Schema):
    line: int
    reason: str


class Unreadable(Schema):
    value: str
    records: int
    line: Annotated[int, Field(description="Where it first stands")]


class Part(Schema):
    id: int
    name: str
    database: str
    status: Source.Status
    read: int
    new: int
    duplicates: int
    rejected: int


class Import(Schema):
    id: int
    name: str
    format: str
    database: str
    created_at: datetime
    status: Source.Status
    error: str
    progress: Annotated[float | None, Field(description="From 0 to 1, while a worker is at it")] = None
    read: int
    new: int
    duplicates: int
    rejected: int
    decisions_brought: Annotated[int | None, Field(description="Null if release 0.1.0 brought some, uncounted")]
    decisions_in_file: Annotated[int, Field(description="Whether or not they were brought along")]
    unreadable_decisions: Annotated[list[Unreadable], Field(description="Up to 100 different values")]
    databases: Annotated[list[Part], Field(description="Empty unless the file held several")]

    @staticmethod
    def resolve_decisions_brought(source: Source) -> int | None:
        return queries.decisions_brought(source)

    @staticmethod
    def resolve_decisions_in_file(source: Source) -> int:
        return source.decisions.get("decisions", 0)

    @staticmethod
    def resolve_unreadable_decisions(source: Source) -> list[dict[str, Any]]:
        return source.decisions.get("unreadable_values", [])

    @staticmethod
    def resolve_databases(source: Source) -> list[Source]:
        return list(queries.parts(source)) if whole_files.is_split(source) else []


class ImportWithRejections(Import):
    rejections: list[Rejection]


ShortText = Annotated[Text, Field(max_length=500)]


class ReferenceIn(Schema):
    title: Annotated[Text, Field(max_length=2_000)]
    abstract: Annotated[Text, Field(max_length=50_000)] = ""
    authors: Annotated[list[ShortText], Field(max_length=5_000)] = []
    journal: ShortText = ""
    year: int | None = None
    volume: ShortText = ""
    issue: ShortText = ""
    pages: ShortText = ""
    doi: ShortText = ""
    pmid: ShortText = ""
    url: Annotated[Text, Field(max_length=2_000)] = ""
    found_by: Annotated[Text, Field(max_length=120, description="Its line in PRISMA")] = typed_references.USUAL_METHOD
    found_on: Annotated[date | None, Field(description="Today unless given")] = None


class KnownIn(Schema):
    citations: Annotated[list[Id], Field(max_length=known_studies.MOST_PASTED)]


class KnownOut(Schema):
    marked: Annotated[list[int], Field(description="Citations that already have votes are left as they are")]


@router.post("/projects/{project_id}/imports", response={202: Import})
def start_import(request: HttpRequest, project_id: Id, file: File[UploadedFile], options: Form[Options]) -> Any:
    """Leads only. A worker imports the file: poll until `status` is no longer `importing`."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    source = sources.upload(lead, file, file.name or "upload", glance=True)
    sources.start_without_preview(source, **options.model_dump(exclude_defaults=True))
    return Status(202, source)


@router.post("/projects/{project_id}/references", response={202: Import})
def add_reference(request: HttpRequest, project_id: Id, reference: ReferenceIn) -> Status[Source]:
    """Leads only. Add one reference found by hand, as an import that PRISMA counts under other methods."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    record = Record(**reference.model_dump(exclude={"found_by", "found_on"}))
    return Status(202, typed_references.add(lead, record, reference.found_by, reference.found_on))


@router.get("/projects/{project_id}/imports", response=Page[Import])
def list_imports(request: HttpRequest, project_id: Id, paging: Query[Paging]) -> Any:
    project = access.member(request.user, project_id).project
    files = project.sources.filter(split_from=None).exclude(status=Source.Status.DRAFT)
    return page(files.defer("rejections").order_by("id"), paging, lambda rows: list(map(whole_files.summed, rows)))


@router.get("/projects/{project_id}/imports/{source_id}", response=ImportWithRejections)
def get_import(request: HttpRequest, project_id: Id, source_id: Id) -> Source:
    """When it is done, read = new + duplicates + rejected."""
    project = access.member(request.user, project_id).project
    job = queries.jobs_of(project).filter(arguments__source=source_id).order_by("id").last()
    found = whole_files.summed(get_object_or_404(project.sources, pk=source_id))
    if job and found.status == Source.Status.IMPORTING:
        found.progress = job.progress  # type: ignore[attr-defined]
        if job.state in (Job.State.FAILED, Job.State.CANCELLED):
            found.status = Source.Status.FAILED
            found.error = job.message or "The import was cancelled."
    return found


@router.post("/projects/{project_id}/imports/{source_id}/decisions", response={202: Import})
def bring_decisions(request: HttpRequest, project_id: Id, source_id: Id, wanted: EarlierDecisions) -> Status[Source]:
    """Leads only. Bring along the decisions of a file that was imported without them."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    source = get_object_or_404(lead.project.sources, pk=source_id)
    choice = Choice.checked(True, wanted.label_column, wanted.decide_all, wanted.stage)
    parts = [part for part in queries.parts(source) if queries.may_bring_decisions(part)]
    for part in parts or [source]:  # if none may, the service says why
        sources.bring_decisions(lead, part, choice)
    return Status(202, whole_files.summed(source))


@router.post("/projects/{project_id}/imports/{source_id}/undo", response={202: Import})
def undo_import(request: HttpRequest, project_id: Id, source_id: Id) -> Status[Source]:
    """Leads only. Nothing is deleted: `status` becomes `undone`."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    source = get_object_or_404(lead.project.sources, pk=source_id)
    finished = queries.parts(source).filter(status=Source.Status.DONE)
    for part in finished or [source]:  # if none is, the service says why
        sources.undo(lead, part)
    return Status(202, whole_files.summed(source))


@router.post("/projects/{project_id}/known", response=KnownOut)
def mark_known(request: HttpRequest, project_id: Id, studies: KnownIn) -> KnownOut:
    """Leads only. Include studies that you knew to be relevant before screening."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    return KnownOut(marked=known_studies.mark(lead, studies.citations))
