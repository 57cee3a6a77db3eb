"""Fill in one's own sheet, finish it, and open it again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.models import Member
from screening.services.core import locking
from sentences.models import Sheet
from sentences.queries.extraction import agreed, model_suggestions, progress
from sentences.rules.extraction import changes, review
from sentences.rules.extraction.changes import Change, Receipt
from sentences.rules.model_suggestions import offers
from sentences.services.extraction import log, sight


def save(member: Member, sheet: Sheet, sent: Sequence[Change]) -> Receipt:
    """Sending the same changes twice is harmless. A sheet that was set aside meanwhile still takes them."""
    with _opened(member, sheet):
        answers, receipt = changes.apply(sheet.form.definition, sheet.answers, sent)
        if answers == sheet.answers:
            return receipt
        if sheet.finished_at:
            raise UserError("You have finished this study. Reopen it to save further changes.")
        if not sheet.revision:  # the study may have counted as finished without this sheet
            sight.note_shown([progress.of_study(sheet.form, sheet.citation_id)])
        if sheet.shown_at and not sheet.first_answers:
            sheet.first_answers = sheet.answers
        if sheet.saw_suggestions:
            made = model_suggestions.made(sheet)
            sheet.accepted |= offers.accepted(sheet.form.definition, sheet.answers, answers, made)
        sheet.answers = answers
        sheet.revision += 1
        sheet.save(update_fields=["answers", "first_answers", "accepted", "revision"])
        return receipt


def finish(member: Member, sheet: Sheet, *, rest_not_reported: bool = False) -> None:
    with _opened(member, sheet):
        if sheet.finished_at:
            return
        form = sheet.form
        work = progress.of_study(form, sheet.citation_id)
        found = review.review(form.definition, sheet.answers, agreed.subjects(work))
        _check_complete(found, rest_not_reported)
        rest = [
            Change(question.key, {**sheet.answers.get(question.key, {}), "not_reported": True})
            for question in found.unanswered
        ]
        save(member, sheet, rest)

        if not sheet.shown_at and sight.could_see_colleagues(member, work):
            sheet.independent = False
        if sheet.form_revision < form.definition.last_question_added:
            sheet.revision += 1  # a consensus from before the form asked for more no longer stands
        sheet.finished_at = timezone.now()
        sheet.form_revision = form.revision
        sheet.save(update_fields=["finished_at", "form_revision", "revision", "independent"])
        sight.note_shown([progress.of_study(form, sheet.citation_id)])
        log.record(member, form, "Finished the study", work.id)


def reopen(member: Member, sheet: Sheet) -> None:
    """The study has no agreed data until it is finished again. If nothing changes, its consensus then stands again."""
    with _opened(member, sheet):
        if not sheet.finished_at:
            return
        work = progress.of_study(sheet.form, sheet.citation_id)
        sight.note_shown([work])
        sheet.finished_at = None
        sheet.save(update_fields=["finished_at"])
        log.record(member, sheet.form, "Reopened the study", work.id)


def _check_complete(found: review.Review, rest_not_reported: bool) -> None:
    if found.errors:
        raise UserError(f"Not finished: mend what is marked first. {next(iter(found.errors.values()))}")
    needed = [question for question in found.unanswered if question.field.essential or not rest_not_reported]
    if needed:
        first = needed[0].field
        mend = "Answer it." if first.essential else "Answer it, or mark it Not reported."
        others = f", nor are {len(needed) - 1:,} more" if len(needed) > 1 else ""
        raise UserError(f"Not finished: “{first.label}” is not yet done{others}. {mend}")
    if not found.required:
        raise UserError("There is nothing to answer for this study yet.")


def require_author(member: Member, sheet: Sheet) -> None:
    access.require(member, Action.SCREEN)
    if sheet.member_id != member.pk:
        raise PermissionDenied("Only its author can change a sheet.")


@contextmanager
def _opened(member: Member, sheet: Sheet) -> Iterator[None]:
    """Under the project's lock, with the sheet and its form as they are now."""
    require_author(member, sheet)
    with locking.locked(member.project):
        sheet.refresh_from_db(from_queryset=Sheet.objects.select_related("form__project"))
        yield
