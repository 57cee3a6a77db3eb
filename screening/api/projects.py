"""Projects, their settings and their teams."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from screening import access, links
from screening.access import Action
from screening.api.base import Page, Paging, page, signed_in
from screening.forms.fields import Id, Text
from screening.learning.settings import DEFAULT_RULE, DEFAULT_STRATEGY, RULES, STRATEGIES
from screening.learning.votes import SecondVotes
from screening.models import Member, Project, Role
from screening.services.projects import invitation_mail, project_setup

router = Router(tags=["Projects"])


def _one_of(names: dict[str, Any]) -> Any:
    return Field(pattern=f"^({'|'.join(names)})$", json_schema_extra={"enum": list(names)})


class Settings(Schema):
    """Send only the fields that you want to set."""

    model_config = {"extra": "forbid"}

    name: Annotated[Text, Field(min_length=1, max_length=200)] = "Untitled review"
    question: Annotated[Text, Field(max_length=5000)] = ""
    inclusion_criteria: Annotated[Text, Field(max_length=20000)] = ""
    exclusion_criteria: Annotated[Text, Field(max_length=20000)] = ""
    second_votes: Annotated[SecondVotes, Field(description="Which titles and abstracts get a second vote")] = (
        SecondVotes.NONE
    )
    abstract_reviewers: Annotated[
        Literal[1, 2],
        Field(description="1 sets `second_votes` to `none`, and 2 to `all`. It is 2 under `targeted` too"),
    ] = 1
    fulltext_reviewers: Literal[1, 2] = 1
    blind: bool = True
    needs_senior: bool = False
    hide_authors: bool = False
    strategy: Annotated[str, _one_of(STRATEGIES)] = DEFAULT_STRATEGY
    stop_rule: Annotated[str, _one_of(RULES)] = DEFAULT_RULE
    recall_target: Annotated[float, Field(ge=0.5, le=1)] = 0.95
    confidence: Annotated[float, Field(ge=0.5, le=0.999)] = 0.95
    batch_size: Annotated[int, Field(ge=1, le=1000)] = 5
    seed: Annotated[int, Field(ge=0, lt=2**31, description="Random unless given")] = 0


class Reason(Schema):
    id: int
    label: str
    retired: bool
    merged_into_id: Annotated[int | None, Field(description="The reason that its votes count as")]


class ProjectOut(Settings):
    model_config = {"extra": "ignore"}

    id: int
    created_at: datetime
    stopped_at: datetime | None
    reasons: list[Reason]


class MemberOut(Schema):
    id: int
    name: str
    role: Role
    senior: bool
    adjudicator: bool
    removed_at: datetime | None
    deactivated: bool

    @staticmethod
    def resolve_deactivated(member: Member) -> bool:
        return member.user is not None and not member.user.is_active


class InvitationIn(Schema):
    role: Role = Role.REVIEWER
    label: Annotated[Text, Field(max_length=150)] = ""
    email: Annotated[Text, Field(description="Where to mail the link, if the site has a mail server")] = ""


class InvitationOut(Schema):
    link: str
    expires_at: datetime


@router.get("/projects", response=Page[ProjectOut])
def list_projects(request: HttpRequest, paging: Query[Paging]) -> Any:
    members = access.memberships(request.user).prefetch_related("project__reasons").order_by("project")
    return page(members, paging, lambda found: [member.project for member in found])


@router.post("/projects", response={201: ProjectOut})
def create_project(request: HttpRequest, settings: Settings) -> Status[Project]:
    """You become its lead."""
    values = {"name": settings.name} | settings.model_dump(exclude_unset=True)  # only the name has no stored default
    lead = project_setup.create(signed_in(request), **values)
    return Status(201, lead.project)


@router.get("/projects/{project_id}", response=ProjectOut)
def get_project(request: HttpRequest, project_id: Id) -> Project:
    return access.member(request.user, project_id).project


@router.patch("/projects/{project_id}", response=ProjectOut)
def change_project(request: HttpRequest, project_id: Id, settings: Settings) -> Project:
    """Leads only. Each change is logged."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    project_setup.change(lead, **settings.model_dump(exclude_unset=True))
    return lead.project


@router.get("/projects/{project_id}/members", response=Page[MemberOut])
def list_members(request: HttpRequest, project_id: Id, paging: Query[Paging]) -> Any:
    project = access.member(request.user, project_id).project
    return page(Member.objects.filter(project=project).select_related("user").order_by("id"), paging)


@router.post("/projects/{project_id}/invitations", response={201: InvitationOut})
def invite(request: HttpRequest, project_id: Id, invitation: InvitationIn) -> Status[InvitationOut]:
    """Leads only. The link admits one person."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    made = invitation_mail.invite(lead, invitation.role, invitation.label, invitation.email)
    link = links.to_share(request, made.get_absolute_url())
    return Status(201, InvitationOut(link=link, expires_at=made.expires_at))
