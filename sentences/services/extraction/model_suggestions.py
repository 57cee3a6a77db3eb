"""Ask a language model for suggestions on one's own sheet, and be shown them. Accepting one is `sheets.save`."""

from screening.errors import UserError
from screening.models import Job, Member
from screening.services.core import jobs, locking
from sentences.models import Sheet, StudyForm
from sentences.queries.extraction import model_suggestions, progress
from sentences.rules.extraction.offer import Offers
from sentences.rules.model_suggestions import offers
from sentences.services.extraction import log, paper_consent, sheets


def ask(member: Member, sheet: Sheet) -> Job:
    """Asking twice is harmless: what the model has already read is not sent again."""
    sheets.require_author(member, sheet)
    with locking.locked(member.project) as project:
        sheet.refresh_from_db(fields=["finished_at", "wants_suggestions"])
        if sheet.form.purpose != StudyForm.Purpose.EXTRACTION:
            raise UserError("The language model suggests extracted data, and no judgements of risk of bias.")
        if sheet.finished_at:
            raise UserError("You have finished this study. Reopen it to ask for suggestions.")
        paper_consent.require_server(project)
        if not model_suggestions.documents(sheet):
            raise UserError("This study has no PDF for the language model to read. Attach one to its report.")
        latest = model_suggestions.latest_job(sheet)
        if latest and latest.is_pending:
            return latest

        study = progress.of_study(sheet.form, sheet.citation_id).id
        if not sheet.wants_suggestions:
            sheet.wants_suggestions = True
            sheet.save(update_fields=["wants_suggestions"])
            log.record(member, sheet.form, "Asked the language model for suggestions", study)
        # In one lane, two extractors who ask at once take turns, and the second finds the first's replies.
        lane = f"{model_suggestions.JOB}:{study}"
        return jobs.enqueue(model_suggestions.JOB, project, title="Suggesting answers", lane=lane, sheet=sheet.pk)


def cancel(member: Member, sheet: Sheet) -> None:
    sheets.require_author(member, sheet)
    job = model_suggestions.latest_job(sheet)
    if job:
        jobs.cancel(job)


def show(member: Member, sheet: Sheet) -> Offers:
    """What to offer this member on a sheet. Every page and route goes through here, so that the report knows of it."""
    if sheet.member_id != member.pk or sheet.finished_at or not member.screens:
        return Offers()
    made = model_suggestions.made(sheet)
    if not made:
        return Offers()
    found = offers.for_sheet(sheet.form.definition, sheet.answers, made)
    if found and not sheet.saw_suggestions:
        sheet.saw_suggestions = True
        sheet.save(update_fields=["saw_suggestions"])
    return found
