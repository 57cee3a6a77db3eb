"""A review's progress, and stopping it."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.forms.fields import Id, Text
from screening.learning.settings import Assessment
from screening.learning.votes import TeamAssessment
from screening.queries import model_runs
from screening.queries.stopping.review_progress import progress_of
from screening.rules import progress_words
from screening.rules.consensus import State
from screening.rules.progress import Phase
from screening.rules.stop_claims import track_record
from screening.services.ranking import refreshing
from screening.services.stopping import stop_control

router = Router(tags=["Progress and stopping"])


class Run(Schema):
    id: int
    labels: Annotated[int, Field(description="How many read citations it learned from")]
    at: datetime


class Progress(Schema):
    phase: Phase
    sentence: str
    abstracts: dict[State, int]
    fulltexts: dict[State, int]
    assessment: Annotated[
        Assessment | None,
        Field(description="Null for a blind reviewer, and before the first. A blind lead's leaves out hidden votes"),
    ]
    team: Annotated[
        TeamAssessment | None,
        Field(description="Overall recall and screeners' misses. The recall is null where no second votes measure it"),
    ]
    coverage: Annotated[str, Field(description="What the figures on recall count, and what they do not")]
    rule_met: Annotated[bool, Field(description="With targeted second votes, it covers what was read once too")]
    track_record: Annotated[str, Field(description="How the rule did in finished reviews, if it is no formal test")]
    current: Annotated[bool, Field(description="Whether the assessment has seen every vote; if not, ask again")]
    obstacles: Annotated[list[str], Field(description="What to settle before stopping")]


class StopIn(Schema):
    reason: Annotated[Text, Field(description="Needed if the rule is not met")] = ""


class Pause(Schema):
    paused: bool = True


class Stop(Schema):
    id: int
    at: datetime
    rule_met: bool
    reason: str


@router.get("/projects/{project_id}/progress", response=Progress)
def get_progress(request: HttpRequest, project_id: Id) -> Any:
    member = access.member(request.user, project_id)
    progress = progress_of(member)
    if not progress.current:
        refreshing.request_estimate(member)
    return {
        "phase": progress.phase,
        "sentence": progress_words.sentence(progress),
        "abstracts": progress.abstracts,
        "fulltexts": progress.fulltexts,
        "assessment": progress.assessment,
        "team": progress.team,
        "coverage": progress_words.coverage(progress),
        "rule_met": progress.rule_met,
        "current": progress.current,
        "obstacles": [each.text for each in progress.obstacles],
        "track_record": track_record(progress.settings, progress.assessment),
    }


@router.get("/projects/{project_id}/model", response=Run | None)
def get_model(request: HttpRequest, project_id: Id) -> Any:
    """The retraining that the queue now follows, or null before the first."""
    return model_runs.last_run(access.member(request.user, project_id).project)


@router.post("/projects/{project_id}/pause", response={204: None})
def pause(request: HttpRequest, project_id: Id, pause: Pause) -> Status[None]:
    """Leads only. Assign no more unread citations, so that the last second votes can be given before a stop."""
    stop_control.pause(access.member(request.user, project_id, Action.MANAGE), paused=pause.paused)
    return Status(204, None)


@router.post("/projects/{project_id}/stops", response={201: Stop})
def stop(request: HttpRequest, project_id: Id, why: StopIn) -> Any:
    """Leads only. Stop title and abstract screening."""
    return Status(201, stop_control.stop(access.member(request.user, project_id, Action.MANAGE), why.reason))


@router.get("/projects/{project_id}/stops/{stop_id}", response=dict[str, Any])
def get_stop_record(request: HttpRequest, project_id: Id, stop_id: Id) -> Any:
    """The record that `siftwell check-stop` recomputes."""
    member = access.member(request.user, project_id)
    return stop_control.record_for(member, get_object_or_404(member.project.stops, pk=stop_id))


@router.post("/projects/{project_id}/resume", response={204: None})
def resume(request: HttpRequest, project_id: Id) -> Status[None]:
    """Leads only."""
    stop_control.resume(access.member(request.user, project_id, Action.MANAGE))
    return Status(204, None)
