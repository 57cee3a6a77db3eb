"""Getting citations to read, voting, and resolving conflicts."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging, page, record_or_404
from screening.api.citations import Citation, present
from screening.errors import UserError
from screening.forms.fields import Id, Key
from screening.models import Stage
from screening.queries.votes import conflicts as conflict_queries
from screening.rules.consensus import Decision
from screening.services.fulltext import assessing
from screening.services.votes import assignment, conflicts, voting

router = Router(tags=["Screening"])


class NextCitations(Schema):
    citations: Annotated[list[Citation], Field(description="Empty when there is nothing for you just now")]


class Ballot(Schema):
    decision: Annotated[Decision, Field(description="`withdrawn` leaves you with no vote")]
    stage: Stage = Stage.ABSTRACT
    reason_id: Id | None = None
    key: Annotated[Key, Field(description="Any text of your own: a vote sent twice with one key counts once")] = ""
    seconds: Annotated[float | None, Field(description="Time spent reading")] = None
    undo: Annotated[bool, Field(description="With `withdrawn`: go back to the vote that you had before")] = False


class Resolution(Schema):
    decision: Annotated[Decision, Field(description="`withdrawn` undoes the final decision; `maybe` reopens it")]
    stage: Stage = Stage.ABSTRACT
    reason_id: Id | None = None
    seen: Annotated[Id, Field(description="The conflict's `seen`: it is refused if someone has acted since")]


class Conflict(Citation):
    seen: int


@router.post("/projects/{project_id}/next", response=NextCitations)
def next_citations(
    request: HttpRequest,
    project_id: Id,
    stage: Stage = Stage.ABSTRACT,
    count: Annotated[int, Query(ge=1, le=assignment.MOST_ASSIGNED)] = 1,
) -> Any:
    """What to read next, kept from colleagues for a while. You get the same until you vote on it."""
    member = access.member(request.user, project_id, Action.SCREEN)
    return {"citations": present(member, assignment.assign(member, count, stage))}


@router.post("/projects/{project_id}/citations/{citation_id}/votes", response={204: None})
def vote(request: HttpRequest, project_id: Id, citation_id: Id, ballot: Ballot) -> Status[None]:
    """Cast, change, withdraw or undo your vote. It is on disk when the answer comes."""
    member = access.member(request.user, project_id, Action.SCREEN)
    record_or_404(member, citation_id)
    if ballot.undo and ballot.decision != Decision.WITHDRAWN:
        raise UserError("Send `undo` with the decision `withdrawn`.")
    undoes = voting.last_vote(member, citation_id, ballot.stage).pk if ballot.undo else None
    assessing.vote(member, citation_id, voting.Ballot(**ballot.model_dump(exclude={"undo"}), undoes=undoes))
    return Status(204, None)


@router.get("/projects/{project_id}/conflicts", response=Page[Conflict])
def list_conflicts(request: HttpRequest, project_id: Id, paging: Query[Paging], stage: Stage = Stage.ABSTRACT) -> Any:
    """Conflicts and maybes."""
    member = access.member(request.user, project_id)

    def with_seen(ids: list[int]) -> list[dict[str, Any]]:
        seen = conflict_queries.newest_ids(member, stage, ids)
        return [each | {"seen": seen[each["id"]]} for each in present(member, ids)]

    return page(conflict_queries.unsettled(member.project, stage).values_list("id", flat=True), paging, with_seen)


@router.post("/projects/{project_id}/citations/{citation_id}/resolution", response=Citation)
def resolve(request: HttpRequest, project_id: Id, citation_id: Id, resolution: Resolution) -> Any:
    """Leads and adjudicators only."""
    member = access.member(request.user, project_id, Action.RESOLVE)
    record_or_404(member, citation_id)
    conflicts.resolve(member, citation_id, voting.Ballot(**resolution.model_dump(exclude={"seen"})), resolution.seen)
    return present(member, [citation_id])[0]
