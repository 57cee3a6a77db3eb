"""Notes on citations."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import record_or_404
from screening.api.citations import Note
from screening.forms.fields import Id, Key, Text
from screening.models import Stage
from screening.services.votes import notes

router = Router(tags=["Notes"])


class NoteText(Schema):
    text: Text


class NewNote(NoteText):
    stage: Stage = Stage.ABSTRACT
    shared: Annotated[bool, Field(description="At full text: show it to the team before both have voted")] = False
    key: Annotated[Key, Field(description="Any text of your own: a note sent twice with one key is kept once")] = ""


@router.post("/projects/{project_id}/citations/{citation_id}/notes", response={201: Note})
def add_note(request: HttpRequest, project_id: Id, citation_id: Id, note: NewNote) -> Any:
    member = access.member(request.user, project_id, Action.SCREEN)
    record_or_404(member, citation_id)
    return Status(201, notes.add_note(member, citation_id, **note.model_dump()))


@router.patch("/projects/{project_id}/notes/{note_id}", response=Note)
def edit_note(request: HttpRequest, project_id: Id, note_id: Id, change: NoteText) -> Any:
    """One of your own."""
    member = access.member(request.user, project_id, Action.SCREEN)
    note = get_object_or_404(member.notes, pk=note_id)
    notes.edit_note(note, change.text)
    return note


@router.post("/projects/{project_id}/notes/{note_id}/delete", response={204: None})
def delete_note(request: HttpRequest, project_id: Id, note_id: Id) -> Status[None]:
    """One of your own."""
    member = access.member(request.user, project_id, Action.SCREEN)
    get_object_or_404(member.notes, pk=note_id).delete()
    return Status(204, None)
