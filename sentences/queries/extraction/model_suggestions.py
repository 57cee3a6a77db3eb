"""What a language model has suggested from a study's papers."""

from typing import NamedTuple

from django.db.models import QuerySet

from screening.models import Document, Job
from sentences.models import PaperReading, Sheet
from sentences.queries import papers
from sentences.queries.extraction import progress
from sentences.rules.model_suggestions.offers import Made
from sentences.rules.model_suggestions.suggestion import Suggestion

JOB = "suggest_answers"


class PaperRead(NamedTuple):
    name: str
    pages_read: int
    page_count: int  # 0 if none has been read
    dropped: int


def documents(sheet: Sheet) -> list[Document]:
    """The PDFs of all the study's reports, those of the main report first."""
    reports = papers.of_study(sheet.form.project, sheet.citation_id)
    return [document for report in reports for document in report.documents if document.file]


def made(sheet: Sheet) -> list[Made]:
    """None unless the sheet's author has asked, so that nobody is swayed without choosing it."""
    if not sheet.wants_suggestions:
        return []
    found = []
    for document in documents(sheet):
        for model, suggestions in _readings(sheet, document).values_list("model", "suggestions"):
            found += [Made(Suggestion.model_validate(each), model, document.name) for each in suggestions]
    return found


def papers_read(sheet: Sheet) -> list[PaperRead]:
    """How much of each of the study's PDFs the model has read."""
    found = []
    for document in documents(sheet):
        readings = list(_readings(sheet, document).defer("suggestions"))
        pages = {page for reading in readings for page in reading.pages}
        page_count = readings[0].page_count if readings else 0
        found.append(PaperRead(document.name, len(pages), page_count, sum(each.dropped for each in readings)))
    return found


def colleague_has_asked(sheet: Sheet) -> bool:
    """Whether another extractor of the study has. That gives none of their answers away."""
    on_study = progress.of_study(sheet.form, sheet.citation_id).all_sheets
    return any(each.wants_suggestions and not each.set_aside for each in on_study if each.member_id != sheet.member_id)


def latest_job(sheet: Sheet) -> Job | None:
    return Job.objects.filter(project=sheet.form.project_id, kind=JOB, arguments__sheet=sheet.pk).order_by("id").last()


def _readings(sheet: Sheet, document: Document) -> QuerySet[PaperReading]:
    return sheet.form.readings.filter(document=document).order_by("id")
