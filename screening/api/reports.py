"""What to tell the journal."""

from datetime import date
from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Router, Schema

from screening import access, downloads, report_files
from screening.forms.fields import Id
from screening.queries.reports import figures, methods_text, search_appendix
from screening.services.living import retractions

router = Router(tags=["Report"])
_FORMATS = sorted({to for offered in report_files.FORMATS.values() for to in offered})
ReportFile: Any = Literal[tuple(report_files.FORMATS)]
ReportFormat: Any = Literal[("", *_FORMATS)]


class FlowLine(Schema):
    key: Annotated[str, Field(description="Those of the two arms of the diagram repeat each other")]
    text: str
    count: int | None


class MethodsSection(Schema):
    heading: str
    text: Annotated[str, Field(description="The whole section, with a blank line between its paragraphs")]
    paragraphs: list[str]


class AutomatedAid(Schema):
    name: str
    version: str
    purpose: str
    check: Annotated[str, Field(description="How it was checked")]
    decision: Annotated[str, Field(description="Who decided")]


class ReportedSearch(Schema):
    source: str
    kind: str
    searched_on: date | None
    query: str
    records: int
    imports: list[int]


class Report(Schema):
    flow: Annotated[list[FlowLine], Field(description="The lines of the PRISMA diagram")]
    methods: list[MethodsSection]
    aids: Annotated[list[AutomatedAid], Field(description="Those that were used, after the RAISE recommendations")]
    references: Annotated[list[str], Field(description="In the order that the methods text cites them")]
    searches: list[ReportedSearch]


@router.get("/projects/{project_id}/report", response=Report)
def get_report(request: HttpRequest, project_id: Id) -> Any:
    member = access.member(request.user, project_id)
    retractions.ask_before_a_report(member.project)
    flow = figures.flow(member.project)
    in_arms = [line for arm in flow.arms for step in arm.steps for box in step for line in box]
    text = methods_text.of(member)
    return {
        "flow": [*flow.previous, *in_arms, *flow.included, *flow.pending, *flow.total],
        "methods": text.sections,
        "aids": text.aids,
        "references": text.references,
        "searches": search_appendix.searches(member.project),
    }


@router.get("/projects/{project_id}/report/{slug}", response=None, openapi_extra=downloads.described(_FORMATS))
def get_report_file(
    request: HttpRequest, project_id: Id, slug: ReportFile, format: ReportFormat = ""
) -> HttpResponseBase:
    """The diagram (svg, png, pdf, docx), the methods text (txt, docx) or a table (docx, xlsx, csv).

    Without a `format`, it comes in the first of those.
    """
    member = access.member(request.user, project_id)
    return report_files.answer(member, slug, format or report_files.FORMATS[slug][0])
