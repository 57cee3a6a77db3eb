"""Checks for retractions."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.jobs import JobOut
from screening.forms.fields import Id
from screening.models import Index, Project
from screening.queries.job_status import latest_job
from screening.queries.living import retraction_checks
from screening.services.living import retractions

router = Router(tags=["Report"])


class IndexCheck(Schema):
    index: Index
    at: datetime


class FlaggedReport(Schema):
    citation_id: int
    title: str
    retraction: str


class Retractions(Schema):
    checks: Annotated[list[IndexCheck], Field(description="When each index last answered")]
    flagged: list[FlaggedReport]
    not_found: Annotated[list[int], Field(description="Included citations that must be checked by hand")]
    unchecked: Annotated[int, Field(description="How many reports have been included since the last check")]
    watched: bool
    job: Annotated[JobOut | None, Field(description="The latest check")]


class Watch(Schema):
    watched: Annotated[bool, Field(description="Check again whenever someone opens the report")]


@router.get("/projects/{project_id}/retractions", response=Retractions)
def get_retractions(request: HttpRequest, project_id: Id) -> Any:
    return _described(access.member(request.user, project_id).project)


@router.post("/projects/{project_id}/retractions", response={202: Retractions})
def check_retractions(request: HttpRequest, project_id: Id) -> Any:
    """Leads only. It sends the included reports' PMIDs and DOIs to PubMed and, if the site has a key, to OpenAlex."""
    project = access.member(request.user, project_id, Action.MANAGE).project
    retractions.ask(project)
    return Status(202, _described(project))


@router.patch("/projects/{project_id}/retractions", response=Retractions)
def watch_retractions(request: HttpRequest, project_id: Id, change: Watch) -> Any:
    """Leads only."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    retractions.set_watched(lead, change.watched)
    return _described(lead.project)


def _described(project: Project) -> dict[str, Any]:
    status = retraction_checks.status(project)
    return {
        "checks": status.checks,
        "flagged": retraction_checks.flagged(project),
        "not_found": sorted(status.not_found),
        "unchecked": status.unchecked,
        "watched": retraction_checks.is_watched(project),
        "job": latest_job(project, retraction_checks.JOB),
    }
