"""Following, cancelling and retrying the background work that a lead asked for."""

from typing import Annotated

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from screening import access
from screening.access import Action
from screening.api.base import one_of
from screening.forms.fields import Id
from screening.models import Job
from screening.services.core import jobs

router = Router(tags=["Jobs"])


class JobOut(Schema):
    id: int
    title: str
    state: Annotated[Job.State, one_of(Job.State)]
    progress: Annotated[float | None, Field(description="From 0 to 1")]
    message: Annotated[str, Field(description="What it is doing or waiting for, or why it failed")]


@router.get("/projects/{project_id}/jobs/{job_id}", response=JobOut)
def get_job(request: HttpRequest, project_id: Id, job_id: Id) -> Job:
    return _job(request, project_id, job_id, Action.VIEW)


@router.post("/projects/{project_id}/jobs/{job_id}/cancel", response=JobOut)
def cancel_job(request: HttpRequest, project_id: Id, job_id: Id) -> Job:
    job = _job(request, project_id, job_id, Action.MANAGE)
    jobs.cancel(job)
    job.refresh_from_db()
    return job


@router.post("/projects/{project_id}/jobs/{job_id}/retry", response=JobOut)
def retry_job(request: HttpRequest, project_id: Id, job_id: Id) -> Job:
    """Go on with a job that failed or was cancelled."""
    job = _job(request, project_id, job_id, Action.MANAGE)
    jobs.retry(job)
    job.refresh_from_db()
    return job


def _job(request: HttpRequest, project_id: int, job_id: int, may: Action) -> Job:
    """Routine work has no title, and is not the caller's to see or stop."""
    project = access.member(request.user, project_id, may).project
    return get_object_or_404(project.jobs.exclude(title=""), pk=job_id)
