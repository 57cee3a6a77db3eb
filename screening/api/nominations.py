"""The language model as a second pair of eyes: what it would keep that the team has not."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import one_of
from screening.forms.fields import Id
from screening.queries.language_model.nominations import Among, offers
from screening.services.language_model import nominations

router = Router(tags=["Language model"])
_PATH = "/projects/{project_id}/language-model/nominations"


class NominatedSoFar(Schema):
    nominated: int
    read: int
    kept: Annotated[int, Field(description="Of those read, how many are now included on their abstract")]
    cover_read: Annotated[int, Field(description="Other citations that were read so that the nominees stayed hidden")]


class Nominations(Schema):
    among: Annotated[Among, one_of(Among)]
    would_keep: Annotated[int, Field(description="How many it would keep that have yet to be sent out")]
    waiting: Annotated[int, Field(description="Citations sent out and yet to be read: nominees and others")]
    being_chosen: bool
    so_far: NominatedSoFar


class NominationChoice(Schema):
    among: Annotated[Among, one_of(Among)]


@router.get(_PATH, response=list[Nominations])
def list_nominations(request: HttpRequest, project_id: Id) -> Any:
    """Leads only. It gives totals, so that no answer is seen before a vote. It is empty while the model is off."""
    return offers(access.member(request.user, project_id, Action.MANAGE).project)


@router.post(_PATH, response={202: list[Nominations]})
def send_nominations(request: HttpRequest, project_id: Id, choice: NominationChoice) -> Any:
    """Leads only. Reviewers are assigned the nominees next, mixed with other citations."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    nominations.send(lead, choice.among)
    return Status(202, offers(lead.project))


@router.post(f"{_PATH}/withdraw", response=list[Nominations])
def withdraw_nominations(request: HttpRequest, project_id: Id, choice: NominationChoice) -> Any:
    """Leads only. It calls off those that are yet to be read."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    nominations.withdraw(lead, choice.among)
    return offers(lead.project)
