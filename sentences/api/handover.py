"""What was extracted and judged, as files for a manuscript, for RevMan and for R."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Router, Schema

from screening import access, downloads
from screening.forms.fields import Id
from sentences.formats.handover import files, revman
from sentences.queries.handover import settled

router = Router(tags=["Exporting extracted data"])
ExportName: Any = Literal[tuple(files.OFFERS)]


class RevManFinding(Schema):
    form_id: Annotated[int, Field(description="The form on which it is mended")]
    study_id: int | None
    study: str
    message: str
    blocks: Annotated[bool, Field(description="Whether the files are refused until it is mended")]


class RevManOutcome(Schema):
    name: str
    type: str
    studies: int
    time_points: list[str]


class RevManCheck(Schema):
    findings: list[RevManFinding]
    outcomes: Annotated[list[RevManOutcome], Field(description="RevMan's review criteria must have these names")]
    interventions: Annotated[list[str], Field(description="And these")]


@router.get("/projects/{project_id}/revman-check", response=RevManCheck)
def check_for_revman(request: HttpRequest, project_id: Id) -> Any:
    """What RevMan's files would lack, and what must be mended before they can be had."""
    return revman.prepare(settled.review(access.member(request.user, project_id)))


@router.get(
    "/projects/{project_id}/extracted/{slug}",
    response=None,
    openapi_extra=downloads.described(offer.extension for offer in files.OFFERS.values()),
)
def export_extracted(request: HttpRequest, project_id: Id, slug: ExportName) -> HttpResponseBase:
    """`characteristics`, `results` and `bias` are Word documents, and `tables` is an Excel workbook of everything.

    `revman` and `metafor` are zips, and `tidy` is the CSV in the second. They hold only the studies that are done.
    """
    member = access.member(request.user, project_id)
    content = files.make(settled.review(member), slug)
    return downloads.download(member, slug, files.OFFERS[slug].extension, iter([content]))
