"""Full texts that may report the same trial."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.forms.fields import Id
from screening.queries.fulltext import companions as queries
from screening.services.fulltext import assessing, companions

router = Router(tags=["Full text"])


class ReportPair(Schema):
    first: Id
    second: Id


class SuggestedLink(ReportPair):
    numbers: Annotated[list[str], Field(description="The trial registration numbers that they share")]
    several_trials: Annotated[bool, Field(description="One of them names other trials too")]


class Dismissed(Schema):
    id: int
    first_id: int
    second_id: int


class Companions(Schema):
    current: Annotated[bool, Field(description="False while a worker has yet to read new reports: ask again")]
    suggestions: list[SuggestedLink]
    dismissed: list[Dismissed]


@router.get("/projects/{project_id}/companions", response=Companions)
def list_companions(request: HttpRequest, project_id: Id) -> Any:
    project = access.member(request.user, project_id).project
    companions.request_search(project)
    return {
        "current": not queries.is_out_of_date(project),
        "suggestions": [suggestion._asdict() for suggestion in queries.suggestions(project)],
        "dismissed": project.dismissed_links.order_by("id"),
    }


@router.post("/projects/{project_id}/companions/link", response={204: None})
def link_companions(request: HttpRequest, project_id: Id, pair: ReportPair) -> Status[None]:
    """Make `second` a further report of the study of `first`, whether or not that was suggested."""
    assessing.link(access.member(request.user, project_id, Action.SCREEN), pair.second, pair.first)
    return Status(204, None)


@router.post("/projects/{project_id}/companions/dismissed", response={201: Dismissed})
def dismiss_companions(request: HttpRequest, project_id: Id, pair: ReportPair) -> Any:
    """They are not of one study."""
    member = access.member(request.user, project_id, Action.SCREEN)
    return Status(201, companions.dismiss(member, pair.first, pair.second))


@router.post("/projects/{project_id}/companions/dismissed/{dismissed_id}/undo", response={204: None})
def suggest_companions_again(request: HttpRequest, project_id: Id, dismissed_id: Id) -> Status[None]:
    member = access.member(request.user, project_id, Action.SCREEN)
    companions.suggest_again(member, get_object_or_404(member.project.dismissed_links, pk=dismissed_id))
    return Status(204, None)
