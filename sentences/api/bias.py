"""Risk-of-bias tools and their agreed judgements. Assessing goes through the routes that every form has."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging
from screening.downloads import described, download
from screening.forms.fields import Id, Text
from screening.models import Member
from sentences.charts import downloads, files
from sentences.models import StudyForm
from sentences.queries import bias
from sentences.rules.bias import editing, judgements
from sentences.rules.bias.tools import OWN, TOOLS, Grade
from sentences.rules.quotations import Quotation
from sentences.services import bias_tools

router = Router(tags=["Risk of bias"])
ToolKey = Literal[(*TOOLS,)]  # type: ignore[valid-type]
FileName = Literal[(*files.FIGURES, *downloads.TABLES)]  # type: ignore[valid-type]
FileKind = Literal[("", *files.KINDS, *downloads.TABLE_KINDS)]  # type: ignore[valid-type]
Name = Annotated[Text, Field(min_length=1, max_length=editing.LONGEST_NAME)]


class NewBiasTool(Schema):
    tool: ToolKey
    name: Annotated[Name, Field(description="Only for your own tool")] = OWN.name
    domains: Annotated[list[Name], Field(description="Only for your own tool", max_length=editing.MOST_DOMAINS)] = []
    per_result: Annotated[bool, Field(description="RoB 2 always judges each result")] = False
    reviewers: Annotated[int | None, Field(ge=1, le=2, description="By default two, if the team has two")] = None


class OneOutcome(Schema):
    outcome: Annotated[Text, Field(description="Only its results, as `Mortality` or `Mortality, 28 days`")] = ""


class BiasLevel(Schema):
    grade: Grade
    label: str


class BiasDomain(Schema):
    key: Annotated[str, Field(description="The key of its judgement in the form. That of its reason adds `_reason`")]
    code: str
    name: str
    group: Annotated[str, Field(description="Risk of bias, or Applicability concerns")]


class BiasTool(Schema):
    id: Annotated[int, Field(description="That of its form")]
    tool: str
    name: str
    url: str
    per_result: bool
    reviewers: int
    levels: list[BiasLevel]
    domains: Annotated[list[BiasDomain], Field(description="With the overall judgement, if the tool has one")]


class BiasResult(Schema):
    id: Annotated[str, Field(description="That of the outcome in the study's extraction")]
    outcome: str
    time_point: str
    title: str


class BiasJudgement(Schema):
    grade: Annotated[Grade | None, Field(description="Null if it has not been judged")]
    label: str
    reason: str
    quotations: list[Quotation]
    answers: Annotated[list[list[str]], Field(description="Each of the team's own questions, with its answer")]


class BiasAssessment(Schema):
    study_id: Annotated[int, Field(description="The citation id of its main report")]
    study: str
    retraction: str
    result: BiasResult | None
    judgements: Annotated[dict[str, BiasJudgement], Field(description="By the key of each domain")]


class BiasGap(Schema):
    study_id: int
    study: str
    problem: str


class BiasAssessments(Page[BiasAssessment]):
    gaps: Annotated[list[BiasGap], Field(description="What studies that are done still lack, or have wrong")]


@router.get("/projects/{project_id}/bias", response=list[BiasTool])
def list_bias_tools(request: HttpRequest, project_id: Id) -> Any:
    member = access.member(request.user, project_id)
    return [_described(form) for form in bias.forms(member.project)]


@router.post("/projects/{project_id}/bias", response={201: BiasTool})
def add_bias_tool(request: HttpRequest, project_id: Id, new: NewBiasTool) -> Any:
    lead = access.member(request.user, project_id, Action.MANAGE)
    settings = {"name": new.name, "new_domains": "\n".join(new.domains)}
    form = bias_tools.add(lead, TOOLS[new.tool], settings, per_result=new.per_result, reviewers=new.reviewers)
    return Status(201, _described(form))


@router.get("/projects/{project_id}/bias/{form_id}/assessments", response=BiasAssessments)
def list_bias_assessments(
    request: HttpRequest, project_id: Id, form_id: Id, paging: Query[Paging], only: Query[OneOutcome]
) -> Any:
    """The settled judgements, for each study or result. A study is here once its assessors have agreed."""
    appraisal = _appraisal(access.member(request.user, project_id), form_id)
    chosen = judgements.narrowed(appraisal.assessments, only.outcome)
    items = chosen[paging.offset : paging.offset + paging.limit]
    return {"count": len(chosen), "items": items, "gaps": appraisal.gaps}


@router.get(
    "/projects/{project_id}/bias/{form_id}/files/{slug}",
    response=None,
    openapi_extra=described([*files.KINDS, *downloads.TABLE_KINDS]),
)
def get_bias_file(
    request: HttpRequest,
    project_id: Id,
    form_id: Id,
    slug: FileName,
    only: Query[OneOutcome],
    format: FileKind = "",
) -> HttpResponseBase:
    """A figure as SVG, PNG or PDF, or the table for robvis as CSV or Excel."""
    member = access.member(request.user, project_id)
    appraisal = _appraisal(member, form_id)
    file = downloads.make(slug, format, appraisal.tool, appraisal.assessments, only.outcome)
    return download(member, file.name, file.kind, iter([file.content]))


def _appraisal(member: Member, form_id: int) -> judgements.Appraisal:
    return bias.appraisal(member, bias.form_by_id(member, form_id))


def _described(form: StudyForm) -> dict[str, Any]:
    tool = bias.tool_of(form)
    return {
        "id": form.pk,
        "tool": tool.key,
        "name": tool.name,
        "url": tool.url,
        "per_result": tool.per_result,
        "reviewers": form.reviewers,
        "levels": [level for level in tool.levels if not level.retired],
        "domains": judgements.columns(tool),
    }
