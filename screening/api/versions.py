"""Frozen versions of a review's report."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from screening import access, version_files
from screening.access import Action
from screening.api.base import Page, Paging, page
from screening.api.jobs import JobOut
from screening.api.reports import ReportFile, ReportFormat
from screening.forms.fields import Id, Text
from screening.queries.fulltext import studies
from screening.queries.living import versions as queries
from screening.services.living import versions

router = Router(tags=["Report"])


class Version(Schema):
    id: int
    number: int
    note: str
    frozen_at: datetime
    withdrawn_at: datetime | None
    studies: int
    reports: int
    methods: str


class NewVersion(Schema):
    note: Annotated[Text, Field(max_length=versions.LONGEST_NOTE)] = ""
    check_retractions: Annotated[
        bool, Field(description="First send the included reports' PMIDs and DOIs to PubMed and OpenAlex")
    ] = False


class Withdrawal(Schema):
    withdrawn: bool


class News(Schema):
    imports: list[int]
    new_studies: Annotated[list[list[int]], Field(description="Each as the ids of its citations")]
    new_reports: Annotated[list[int], Field(description="Of studies that the version included")]
    dropped_reports: list[int]


@router.get("/projects/{project_id}/versions", response=Page[Version])
def list_versions(request: HttpRequest, project_id: Id, paging: Query[Paging]) -> Any:
    """The latest first."""
    return page(access.member(request.user, project_id).project.versions.all(), paging)


@router.post("/projects/{project_id}/versions", response={202: JobOut})
def freeze_version(request: HttpRequest, project_id: Id, version: NewVersion) -> Any:
    """Leads only. The version is listed once its job is done."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    return Status(202, versions.start(lead, version.note, check_retractions=version.check_retractions))


@router.patch("/projects/{project_id}/versions/{version_id}", response=Version)
def withdraw_version(request: HttpRequest, project_id: Id, version_id: Id, change: Withdrawal) -> Any:
    """Leads only. A withdrawn version can still be read, but no update builds on it."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    version = get_object_or_404(lead.project.versions, pk=version_id)
    versions.set_withdrawn(lead, version, change.withdrawn)
    return version


@router.get("/projects/{project_id}/versions/{version_id}/news", response=News)
def get_version_news(request: HttpRequest, project_id: Id, version_id: Id) -> Any:
    """How the review differs now from that version."""
    project = access.member(request.user, project_id).project
    version = get_object_or_404(project.versions, pk=version_id)
    update = queries.between(version, studies.included(project), queries.import_ids(project))
    return vars(update.changes) | {"imports": update.imports}


@router.get("/projects/{project_id}/versions/{version_id}/files/{slug}", response=None)
def get_version_file(
    request: HttpRequest, project_id: Id, version_id: Id, slug: ReportFile, format: ReportFormat = ""
) -> HttpResponseBase:
    """One of the report's files, exactly as it was when the version was frozen."""
    project = access.member(request.user, project_id).project
    return version_files.answer(get_object_or_404(project.versions, pk=version_id), slug, format)
