"""Set up a form, and change it."""

from collections.abc import Callable
from typing import Any

from django.db.models import Max

from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.models import Member
from screening.services.core import locking
from sentences.models import StudyForm
from sentences.queries.extraction import progress
from sentences.rules.extraction import editing
from sentences.rules.extraction.definition import Definition, Field
from sentences.services.extraction import consensus, log, sight

Purpose = StudyForm.Purpose
MOST_FORMS = 10


def usual_reviewers(lead: Member) -> int:
    """Two wherever there are two people to do it."""
    return min(2, lead.project.members.screeners().count())


def create(
    lead: Member,
    definition: Definition,
    *,
    name: str = Purpose.EXTRACTION.label,
    purpose: str = Purpose.EXTRACTION,
    template: str = "",
    reviewers: int | None = None,
) -> StudyForm:
    access.require(lead, Action.MANAGE)
    with locking.locked(lead.project) as project:
        if purpose == Purpose.EXTRACTION and progress.extraction_form(project):
            raise UserError("This project already has an extraction form. Edit that one, or add questions to it.")
        if project.study_forms.count() >= MOST_FORMS:
            raise UserError(f"A project can have at most {MOST_FORMS} forms.")
        form = project.study_forms.create(
            name=name,
            purpose=purpose,
            template=template,
            reviewers=reviewers or usual_reviewers(lead),
            content=editing.fresh_copy(definition).model_dump(mode="json"),
        )
        _log(lead, form, f"Set up the form, for {form.get_reviewers_display().lower()} a study")
        return form


def set_reviewers(lead: Member, form: StudyForm, reviewers: int) -> None:
    """Finished sheets all stay. A study that has two still needs its consensus."""
    access.require(lead, Action.MANAGE)
    with locking.locked(lead.project):
        form.refresh_from_db()
        if reviewers != form.reviewers:
            sight.note_shown(progress.of_included(form))
            form.reviewers = reviewers
            form.save(update_fields=["reviewers"])
            _log(lead, form, f"Changed to {form.get_reviewers_display().lower()} a study")


def add_field(lead: Member, form: StudyForm, field: Field) -> Field:
    before = edit(lead, form, f"Added “{field.label}”", lambda old, now: editing.add_field(old, field, now))
    return next(each for each in form.definition.fields if before.field(each.key) is None)


def change_field(lead: Member, form: StudyForm, key: str, **edits: Any) -> None:
    summary = f"Changed the {', '.join(edits)} of “{editing.existing(form.definition, key).label}”"
    edit(lead, form, summary, lambda old, now: editing.change_field(old, key, now, **edits))


def retire_field(lead: Member, form: StudyForm, key: str) -> None:
    summary = f"Removed “{editing.existing(form.definition, key).label}”, keeping its answers"
    edit(lead, form, summary, lambda old, now: editing.retire_field(old, key, now))


def restore_field(lead: Member, form: StudyForm, key: str) -> None:
    def restore(old: Definition, revision: int) -> Definition:
        return editing.restore_field(old, key, revision, last_worked_on(form))

    edit(lead, form, f"Brought back “{editing.existing(form.definition, key).label}”", restore)


def last_worked_on(form: StudyForm) -> int:
    """The form's revision when a sheet was last finished."""
    return form.sheets.aggregate(last=Max("form_revision", default=0))["last"]


def move(lead: Member, form: StudyForm, key: str, step: int, *, whole_section: bool = False) -> None:
    """The order changes no answer, so it is not logged."""
    mover = editing.move_section if whole_section else editing.move_field
    edit(lead, form, "", lambda old, _: mover(old, key, step))


def add_outcome(lead: Member, form: StudyForm, name: str, layout: str) -> None:
    edit(lead, form, f"Listed “{name}”", lambda old, _: editing.add_outcome(old, name, layout))


def change_outcome(lead: Member, form: StudyForm, key: str, **edits: Any) -> None:
    outcome = form.definition.planned(key)
    summary = f"Changed the listing of “{outcome.name if outcome else key}”"
    edit(lead, form, summary, lambda old, _: editing.change_outcome(old, key, **edits))


def add_missing(lead: Member, form: StudyForm, other: Definition, source: str) -> int:
    """Returns how many questions were added."""
    before = edit(lead, form, f"Added questions from {source}", lambda old, now: editing.add_missing(old, other, now))
    return len(form.definition.fields) - len(before.fields)


def edit(lead: Member, form: StudyForm, summary: str, change: Callable[[Definition, int], Definition]) -> Definition:
    """Apply a change to the form as it is now, whatever a colleague has done meanwhile. Returns it as it was."""
    access.require(lead, Action.MANAGE)
    with locking.locked(lead.project):
        form.refresh_from_db()
        before = form.definition
        after = change(before, form.revision + 1)
        if after != before:
            form.content = after.model_dump(mode="json")
            form.revision += 1
            form.save(update_fields=["content", "revision"])
            if summary:
                _log(lead, form, summary)
            were_retired = {field.key for field in before.fields if field.retired}
            returned = [field for field in after.fields if field.key in were_retired and not field.retired]
            if returned:
                consensus.reopen_those_without(lead, form, returned)
        return before


def _log(lead: Member, form: StudyForm, summary: str) -> None:
    log.record(lead, form, summary, purpose=form.purpose, reviewers=form.reviewers)
