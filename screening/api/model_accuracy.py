"""The language model's accuracy on the team's blind decisions."""

from datetime import datetime
from typing import Annotated, Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging
from screening.api.language_model import ModelAnswer
from screening.forms.fields import Id
from screening.learning.settings import WOULD_KEEP
from screening.models import Briefing, Member
from screening.queries.language_model import accuracy
from screening.queries.language_model.accuracy import KindOfDifference

router = Router(tags=["Language model"])
_PATH = "/projects/{project_id}/language-model"


class ShareOut(Schema):
    part: int
    total: int
    share: Annotated[float | None, Field(description="Null while there is nothing to count")]
    lower: Annotated[float | None, Field(description="Of the exact 95% interval")]
    upper: float | None


class ModelBriefing(Schema):
    """A model, with the criteria that it was given."""

    id: int
    model: str
    prompt_version: int
    question: str
    inclusion_criteria: str
    exclusion_criteria: str
    at: datetime


class ModelAccuracy(Schema):
    briefing: Annotated[ModelBriefing, Field(description="Whose answers these figures are for")]
    briefings: Annotated[list[int], Field(description="The ids of all that have answers, the newest first")]
    keeps_from: Annotated[float, Field(description="The score from which the model counts as keeping a citation")]
    sensitivity: ShareOut
    specificity: ShareOut
    included_studies: Annotated[ShareOut, Field(description="Those with a report that the model would keep")]
    not_blind: Annotated[int, Field(description="Left out: decided only in sight of its answer")]
    excluded_unread: Annotated[int, Field(description="Left out: excluded by a lead with no reviewer's vote")]
    awaiting_second_look: Annotated[int, Field(description="Left out until that is done")]


@router.get(f"{_PATH}/accuracy", response=ModelAccuracy)
def get_model_accuracy(request: HttpRequest, project_id: Id, briefing: Id | None = None) -> Any:
    """Leads only, and not found until the model has answered.

    People read citations in ranked order, so the figures describe those that they read, and not the unread.
    """
    lead = access.member(request.user, project_id, Action.MANAGE)
    measured = _briefing(lead, briefing)
    return vars(accuracy.compare(lead.project, measured).accuracy) | {
        "briefing": measured,
        "briefings": list(accuracy.briefings(lead.project).values_list("id", flat=True)),
        "keeps_from": WOULD_KEEP,
    }


@router.get(f"{_PATH}/differences", response=Page[ModelAnswer])
def list_model_differences(
    request: HttpRequest,
    project_id: Id,
    paging: Query[Paging],
    difference: KindOfDifference,
    briefing: Id | None = None,
) -> Any:
    """Leads only. Its answers where it would exclude what the team kept (`missed`), keep what the team excluded
    (`extra`), or lose a study that is included at full text (`missed_study`). Its surest come first.
    """
    lead = access.member(request.user, project_id, Action.MANAGE)
    measured = _briefing(lead, briefing)
    citations = accuracy.compare(lead.project, measured).differences[difference]
    cases = accuracy.cases(lead, measured, citations[paging.offset : paging.offset + paging.limit])
    return {"count": len(citations), "items": [case.answer for case in cases]}


def _briefing(lead: Member, briefing_id: int | None) -> Briefing:
    if briefing_id is not None:
        return get_object_or_404(accuracy.briefings(lead.project), pk=briefing_id)
    usual = accuracy.usual_briefing(lead.project)
    if usual is None:
        raise Http404
    return usual
