"""Assigning full texts to people."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging, page
from screening.forms.fields import Id
from screening.queries.fulltext import assigned_reports
from screening.services.fulltext import sharing_out

router = Router(tags=["Full text"])


class AssignedReport(Schema):
    citation_id: int
    member_id: int


class Sharing(Schema):
    members: Annotated[list[Id], Field(max_length=500)]
    citations: Annotated[
        list[Id] | None, Field(max_length=5000, description="Without it, every vote that is not yet assigned")
    ] = None


class SharedOut(Schema):
    reports: int


@router.get("/projects/{project_id}/assigned-reports", response=Page[AssignedReport])
def list_assigned_reports(request: HttpRequest, project_id: Id, paging: Query[Paging]) -> Any:
    """Those that still await their member's vote."""
    waiting = assigned_reports.waiting(access.member(request.user, project_id).project)
    return page(waiting.values("citation_id", "member_id").order_by("citation_id", "member_id").distinct(), paging)


@router.post("/projects/{project_id}/assigned-reports", response=SharedOut)
def assign_reports(request: HttpRequest, project_id: Id, sharing: Sharing) -> Any:
    """Leads only. The votes that the reports still need are shared evenly among the members."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    return {"reports": sharing_out.share_out(lead, sharing.members, sharing.citations)}


@router.post("/projects/{project_id}/members/{member_id}/take-reports-back", response={204: None})
def take_reports_back(request: HttpRequest, project_id: Id, member_id: Id) -> Status[None]:
    """Leads only. What still awaits that member goes back to the team."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    sharing_out.take_back(lead, get_object_or_404(lead.project.members, pk=member_id))
    return Status(204, None)
