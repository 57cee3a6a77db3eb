"""Correcting a citation's record."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Router, Schema

from screening import access
from screening.access import Action
from screening.api.base import one_of, record_or_404
from screening.api.citations import Citation, present
from screening.forms.fields import Id, Text
from screening.models import Member, RecordCorrection
from screening.services.duplicates import corrections

router = Router(tags=["Citations"])


class Corrections(Schema):
    title: Text = ""
    authors: list[Text] = []
    year: int | None = None
    doi: Text = ""
    pmid: Text = ""
    abstract: Annotated[Text, Field(description="Empty removes it")] = ""


class Restoration(Schema):
    field: Annotated[RecordCorrection.Field, one_of(RecordCorrection.Field)]


@router.patch("/projects/{project_id}/citations/{citation_id}/record", response=Citation)
def correct_citation(request: HttpRequest, project_id: Id, citation_id: Id, changes: Corrections) -> Any:
    """Leads only. Send just the fields to change. The imported text is kept, and each change is logged."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    main_copy_id = _main_copy_id(lead, citation_id)
    corrections.correct(lead, main_copy_id, changes.model_dump(exclude_unset=True))
    return present(lead, [main_copy_id])[0]


@router.post("/projects/{project_id}/citations/{citation_id}/record/restore", response=Citation)
def restore_citation(request: HttpRequest, project_id: Id, citation_id: Id, restoration: Restoration) -> Any:
    """Leads only. Put a corrected field back as it was imported."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    main_copy_id = _main_copy_id(lead, citation_id)
    corrections.restore(lead, main_copy_id, restoration.field)
    return present(lead, [main_copy_id])[0]


def _main_copy_id(member: Member, citation_id: int) -> int:
    citation = record_or_404(member, citation_id)
    return citation.duplicate_of_id or citation.pk
