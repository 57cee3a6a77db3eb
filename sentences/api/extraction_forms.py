"""Forms for extraction and risk of bias, and who works on which study."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from pydantic import ConfigDict, StringConstraints

from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.forms.fields import Id
from screening.models import Member
from sentences.forms.extraction.editor import LONGEST_GUIDANCE, LONGEST_LABEL, LONGEST_SECTION
from sentences.models import StudyForm
from sentences.queries.extraction import finding
from sentences.rules.extraction import definition, editing
from sentences.rules.extraction.definition import Definition, Kind, Scope
from sentences.rules.extraction.layouts import LAYOUTS
from sentences.rules.extraction.templates import TEMPLATES
from sentences.services.extraction import assignment, forms

router = Router(tags=["Extraction"])


def _text(longest: int, shortest: int = 0) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=shortest, max_length=longest, pattern=r"^[^\x00]*$")


Label = Annotated[str, _text(LONGEST_LABEL, shortest=1)]
Section = Annotated[str, _text(LONGEST_SECTION)]
Guidance = Annotated[str, _text(LONGEST_GUIDANCE)]
Layout = Annotated[str, Field(pattern=f"^({'|'.join(LAYOUTS)})$")]


class Strict(Schema):
    model_config = ConfigDict(extra="forbid")


class FormOut(Schema):
    id: int
    name: str
    purpose: str
    template: str
    reviewers: int
    definition: Definition


class NewForm(Strict):
    template: Annotated[str, Field(pattern=f"^({'|'.join(TEMPLATES)})$")] = "trial"
    copy_from: Annotated[Id | None, Field(description="In place of a template: another of your projects")] = None
    reviewers: Annotated[Literal[1, 2] | None, Field(description="Two, unless you are alone in the project")] = None


class FormChange(Strict):
    reviewers: Literal[1, 2]


class NewQuestion(Strict):
    label: Label
    kind: Kind = Kind.TEXT
    scope: Literal["study", "arm", "outcome"] = "study"
    section: Section = ""
    guidance: Guidance = ""
    optional: bool = False
    choices: list[Label] = []


class QuestionChange(Strict):
    label: Label | None = None
    kind: Kind | None = None
    section: Section | None = None
    guidance: Guidance | None = None
    optional: bool | None = None
    choices: Annotated[list[Label] | None, Field(description="Those to offer. Answers with another are kept")] = None
    retired: Annotated[bool | None, Field(description="A retired question is not asked, and keeps its answers")] = None


class NewOutcome(Strict):
    name: Label
    layout: Layout = "events"


class OutcomeChange(Strict):
    name: Label | None = None
    layout: Layout | None = None
    retired: bool | None = None


class Assignment(Strict):
    members: list[Id]
    studies: Annotated[list[Id] | None, Field(description="Ids of their reports. Without it, every study")] = None


class Assigned(Schema):
    assignments: int


@router.get("/projects/{project_id}/forms", response=list[FormOut])
def list_forms(request: HttpRequest, project_id: Id) -> Any:
    return access.member(request.user, project_id).project.study_forms.order_by("id")


@router.post("/projects/{project_id}/forms", response={201: FormOut})
def create_form(request: HttpRequest, project_id: Id, new: NewForm) -> Any:
    """Set up the project's extraction form."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    if new.copy_from is None:
        source, template = TEMPLATES[new.template].definition, new.template
    else:
        others = {form.project_id: form for form in finding.forms_elsewhere(lead)}
        if new.copy_from not in others:
            raise UserError("copy_from: none of your other projects with an extraction form has that id.")
        source, template = others[new.copy_from].definition, ""
    return Status(201, forms.create(lead, source, template=template, reviewers=new.reviewers))


@router.patch("/projects/{project_id}/forms/{form_id}", response=FormOut)
def change_form(request: HttpRequest, project_id: Id, form_id: Id, change: FormChange) -> Any:
    lead = access.member(request.user, project_id, Action.MANAGE)
    form = finding.form(lead, form_id)
    forms.set_reviewers(lead, form, change.reviewers)
    return form


@router.post("/projects/{project_id}/forms/{form_id}/questions", response={201: definition.Field})
def add_question(request: HttpRequest, project_id: Id, form_id: Id, new: NewQuestion) -> Any:
    lead, form = _editable(request, project_id, form_id)
    field = definition.Field(
        key="",
        scope=Scope(new.scope),
        choices=editing.edited_choices([], [], new.choices),
        **new.model_dump(exclude={"scope", "choices"}),
    )
    return Status(201, forms.add_field(lead, form, field))


@router.patch("/projects/{project_id}/forms/{form_id}/questions/{key}", response=definition.Field)
def change_question(request: HttpRequest, project_id: Id, form_id: Id, key: str, change: QuestionChange) -> Any:
    lead, form = _editable(request, project_id, form_id)
    edits = change.model_dump(exclude_none=True, exclude={"retired"})
    if change.choices is not None:
        edits["choices"] = editing.edited_choices(editing.existing(form.definition, key).choices, [], change.choices)
    forms.change_field(lead, form, key, **edits)
    if change.retired is not None:
        (forms.retire_field if change.retired else forms.restore_field)(lead, form, key)
    return form.definition.field(key)


@router.post("/projects/{project_id}/forms/{form_id}/outcomes", response={201: definition.PlannedOutcome})
def add_review_outcome(request: HttpRequest, project_id: Id, form_id: Id, new: NewOutcome) -> Any:
    """One of the review's outcomes, which then has the same name in every study."""
    lead, form = _editable(request, project_id, form_id)
    forms.add_outcome(lead, form, new.name, new.layout)
    return Status(201, form.definition.outcomes[-1])


@router.patch("/projects/{project_id}/forms/{form_id}/outcomes/{key}", response=definition.PlannedOutcome)
def change_review_outcome(request: HttpRequest, project_id: Id, form_id: Id, key: str, change: OutcomeChange) -> Any:
    lead, form = _editable(request, project_id, form_id)
    forms.change_outcome(lead, form, key, **change.model_dump(exclude_none=True))
    return form.definition.planned(key)


@router.post("/projects/{project_id}/forms/{form_id}/assignments", response=Assigned)
def assign_studies(request: HttpRequest, project_id: Id, form_id: Id, asked: Assignment) -> Any:
    """Share the free places on some studies evenly among some members."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    return {"assignments": assignment.share_out(lead, finding.form(lead, form_id), asked.members, asked.studies)}


def _editable(request: HttpRequest, project_id: int, form_id: int) -> tuple[Member, StudyForm]:
    """A risk-of-bias tool has an editor of its own, which keeps a published tool's domains as they are."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    return lead, get_object_or_404(lead.project.study_forms, pk=form_id, purpose=StudyForm.Purpose.EXTRACTION)
