"""The optional language model: trying it, turning it on and off, and its answers."""

from datetime import date, datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging, one_of, page
from screening.api.jobs import JobOut
from screening.forms.fields import Id
from screening.models import Member
from screening.queries.language_model import answers, shown, sight
from screening.rules.model_prompt import Answer
from screening.services.language_model import choices, status, trial

router = Router(tags=["Language model"])
_PATH = "/projects/{project_id}/language-model"


class CriterionVerdict(Schema):
    criterion: str
    excludes: Annotated[bool, Field(description="Whether it is an exclusion criterion")]
    answer: Annotated[Answer, one_of(Answer), Field(description="Whether the criterion is true of the study")]
    quotation: Annotated[str, Field(description="From the title or abstract. Empty if the model's was not there")]


class ModelAnswer(Schema):
    citation_id: int
    model: str
    score: Annotated[float, Field(description="The model's probability of inclusion, from 0 to 1")]
    verdicts: list[CriterionVerdict]
    at: datetime


class ModelCost(Schema):
    requests: int
    input_tokens: int
    output_tokens: int


class ModelAllowance(Schema):
    """The whole site's requests in this calendar month. At the limit, which an admin sets, reading pauses."""

    used: int
    limit: int
    renews_on: date


class ModelTrial(Schema):
    job: JobOut
    size: int
    answers: list[ModelAnswer]
    hidden: Annotated[list[int], Field(description="Citations that have an answer, and that you could still vote on")]
    problems: list[str]

    @staticmethod
    def resolve_answers(trial: Any) -> Any:
        return [answer for _, answer in trial.results]


class LanguageModel(Schema):
    state: Annotated[status.State, one_of(status.State)]
    address: Annotated[str, Field(description="Where the text goes. Empty until an admin has set a model up")]
    model: str
    obstacle: Annotated[str, Field(description="What must be mended before it can read")]
    shown_before_voting: bool
    citations: int
    read: int
    skipped: Annotated[dict[str, int], Field(description="How many citations, by cause")]
    to_come: Annotated[ModelCost, Field(description="An estimate for the citations that it has yet to read")]
    so_far: ModelCost
    allowance: ModelAllowance
    job: Annotated[JobOut | None, Field(description="The latest reading")]
    trial: ModelTrial | None


class ModelAgreement(Schema):
    """Repeat the site's `address` and `model`, to agree that the project's text is sent there."""

    address: str
    model: str


class ModelShowing(Schema):
    shown_before_voting: Annotated[bool, Field(description="Logged, and stated in the report")]


@router.get(_PATH, response=LanguageModel)
def get_language_model(request: HttpRequest, project_id: Id) -> Any:
    """Leads only."""
    return status.of(_lead(request, project_id))


@router.post(f"{_PATH}/trial", response={202: LanguageModel})
def try_language_model(request: HttpRequest, project_id: Id, agreement: ModelAgreement) -> Any:
    """Leads only. It sends the question, the criteria, and the titles and abstracts of 20 citations."""
    lead = _lead(request, project_id)
    trial.start(lead, agreement.address, agreement.model)
    return Status(202, status.of(lead))


@router.post(f"{_PATH}/trial/look", response=LanguageModel)
def look_at_model_trial(request: HttpRequest, project_id: Id) -> Any:
    """Leads only. See the trial's hidden answers. This is logged, and marks your later votes on those citations."""
    lead = _lead(request, project_id)
    choices.look_at_trial(lead)
    return status.of(lead)


@router.post(f"{_PATH}/on", response=LanguageModel)
def turn_language_model_on(request: HttpRequest, project_id: Id, agreement: ModelAgreement) -> Any:
    """Leads only, after a trial. It sends every title and abstract, now and after each import."""
    lead = _lead(request, project_id)
    choices.turn_on(lead, agreement.address, agreement.model)
    return status.of(lead)


@router.post(f"{_PATH}/off", response=LanguageModel)
def turn_language_model_off(request: HttpRequest, project_id: Id) -> Any:
    """Leads only. Its answers are kept."""
    lead = _lead(request, project_id)
    choices.turn_off(lead)
    return status.of(lead)


@router.post(f"{_PATH}/skipped", response={202: LanguageModel})
def reread_skipped(request: HttpRequest, project_id: Id) -> Any:
    """Leads only. Try again on the citations that it has skipped."""
    lead = _lead(request, project_id)
    choices.try_skipped_again(lead)
    return Status(202, status.of(lead))


@router.patch(_PATH, response=LanguageModel)
def show_model_answers(request: HttpRequest, project_id: Id, change: ModelShowing) -> Any:
    """Leads only."""
    lead = _lead(request, project_id)
    choices.show_before_voting(lead, change.shown_before_voting)
    return status.of(lead)


@router.get(f"{_PATH}/answers", response=Page[ModelAnswer])
def list_model_answers(request: HttpRequest, project_id: Id, paging: Query[Paging], citation: Id | None = None) -> Any:
    """The answers for today's criteria that you may see. As a rule, you see one once you have voted."""
    member = access.member(request.user, project_id)
    briefing = answers.current_briefing(member.project)
    if briefing is None:
        return {"count": 0, "items": []}
    rows = sight.visible(member, answers.under(member.project, briefing)).order_by("citation")
    if citation is not None:
        rows = rows.filter(citation=citation)
    return page(rows, paging, lambda on_page: shown.described(briefing, on_page))


def _lead(request: HttpRequest, project_id: int) -> Member:
    return access.member(request.user, project_id, Action.MANAGE)
