"""Look for trial registration numbers in full texts, and dismiss a link that they suggest. Nothing is sent anywhere."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q
from more_itertools import sliced

from screening.errors import UserError
from screening.models import DismissedLink, Document, Event, Job, Member, PdfTrialNumbers, Project, TrialNumbers
from screening.queries import pool
from screening.queries.fulltext import companions
from screening.queries.job_status import latest_job
from screening.rules import trial_numbers
from screening.services.core import audit_log, jobs, locking, unasked_jobs
from screening.services.fulltext.documents import first_page

_CHUNK = 100
# Databases give the number in a field of its own, which only the record as it was exported keeps.
_SEARCHED_FIELDS = ("title", "abstract", "url", "keywords", "extra", "original")


def request_search(project: Project) -> None:
    """Have a worker look at the reports and PDFs that are new."""
    if companions.is_out_of_date(project) and unasked_jobs.may_start(latest_job(project, companions.JOB)):
        jobs.enqueue(companions.JOB, project, title="Looking for trial registration numbers")


def search(job: Job) -> None:
    project = job.project
    assert project
    ids = list(companions.reports_to_search(project).values_list("id", flat=True))
    for number, chunk in enumerate(sliced(ids, _CHUNK)):
        jobs.report(job, 0.2 * number * _CHUNK / len(ids), "Reading the citations")
        found = _in_citations(project, chunk)
        rows = [
            TrialNumbers(citation_id=pk, corpus_revision=project.corpus_revision, numbers=sorted(found[pk]))
            for pk in chunk
        ]
        with jobs.transaction_if_owned(job):
            TrialNumbers.objects.filter(citation__in=chunk).delete()
            TrialNumbers.objects.bulk_create(rows)

    documents = list(companions.pdfs_to_search(project))
    for number, document in enumerate(documents):
        jobs.report(job, 0.2 + 0.8 * number / len(documents), "Reading the first page of each PDF")
        numbers = sorted(_in_pdf(job, document))
        with locking.locked(project), jobs.transaction_if_owned(job):
            if Document.objects.filter(pk=document.pk).exists():  # it may have been removed meanwhile
                PdfTrialNumbers.objects.update_or_create(document=document, defaults={"numbers": numbers})


def dismiss(member: Member, first_id: int, second_id: int) -> DismissedLink:
    """Say that two reports are not of one study, so that their studies are not suggested for each other again."""
    with locking.locked(member.project) as project:
        first, second = sorted(pool.main_copy(project, pk).pk for pk in (first_id, second_id))
        if first == second:
            raise UserError("These two are one citation.")
        dismissed, is_new = project.dismissed_links.get_or_create(
            first_id=first, second_id=second, defaults={"member": member}
        )
        if is_new:
            summary = f"Said that it is not of the same study as “{dismissed.first.reference.display_title}”"
            audit_log.record(project, member, Event.Kind.FULLTEXT, summary, second, other=first)
        return dismissed


def suggest_again(member: Member, dismissed: DismissedLink) -> None:
    with locking.locked(member.project) as project:
        dismissed.delete()
        summary = f"Took back that it is not of the same study as “{dismissed.first.reference.display_title}”"
        audit_log.record(project, member, Event.Kind.FULLTEXT, summary, dismissed.second_id, other=dismissed.first_id)


def _in_citations(project: Project, ids: Sequence[int]) -> dict[int, set[str]]:
    copies = pool.records(project).filter(Q(pk__in=ids) | Q(duplicate_of__in=ids))
    columns = [f"reference__{name}" for name in _SEARCHED_FIELDS]
    found: dict[int, set[str]] = defaultdict(set)
    for pk, main_copy, *texts in copies.values_list("id", "duplicate_of", *columns):
        found[main_copy or pk] |= trial_numbers.find(" | ".join(map(str, texts)))
    return found


def _in_pdf(job: Job, document: Document) -> set[str]:
    """Only its first page, since the rest of a paper names the trials that it cites."""
    try:
        front = first_page(job, document.file, document.name)
    except UserError:  # one unreadable PDF must not hold up the others
        return set()
    return trial_numbers.find(front.page)
