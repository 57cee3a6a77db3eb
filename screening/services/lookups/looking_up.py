"""Find citations in OpenAlex and keep what it says. Only workers call it, and only because a lead asked."""

from collections.abc import Callable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from more_itertools import sliced

from screening.formats import Record
from screening.models import Citation, Event, Job, Lookup, Member, Reference, Source
from screening.openalex import OpenAlex, Work
from screening.queries import lookups, pool
from screening.queries.imports import sources
from screening.services.core import audit_log, jobs, locking, outside_services, revisions

CHUNK = 400  # citations; several batches, so that the few not found by DOI share one request by PMID


@transaction.atomic
def ask_for_links(lead: Member) -> Job:
    outside_services.require_openalex_key()
    audit_log.record(lead.project, lead, Event.Kind.IMPORT, "Asked OpenAlex what each citation cites")
    return jobs.enqueue("fetch_links", lead.project, title="Fetching links between citations")


def fetch_links_after_import(source: Source) -> None:
    """For the citations of an import that came from OpenAlex, and so tell it nothing new."""
    title = "Fetching the links of the new citations"
    jobs.enqueue("fetch_links", source.project, title=title, source=source.pk)


def fetch_links(job: Job) -> None:
    assert job.project
    citations = pool.citations(job.project)
    if "source" in job.arguments:
        source_id = job.arguments["source"]
        if sources.jobs_of(job.project).filter(arguments__source=source_id, finished_at=None).exists():
            jobs.postpone(job, 5, "Waiting for their import")
        citations = citations.filter(source=source_id)
    with outside_services.openalex(job) as openalex:
        look_up_all(job, openalex, citations, jobs.step_progress(job, "Asking OpenAlex", 0, 1))
    with locking.locked(job.project) as project:
        revisions.corpus_changed(project)  # so that the ranking takes them in


def look_up_all(
    job: Job,
    openalex: OpenAlex,
    citations: QuerySet[Citation],
    progress: Callable[[float], None],
    since: datetime | None = None,
) -> None:
    """Look up those that have no answer yet, or none `since` a time. So a job that stopped goes on where it was."""
    waiting = list(lookups.not_looked_up(citations, since).order_by("id").values_list("id", flat=True))
    total = citations.count()
    left = len(waiting)
    for chunk in jobs.in_turns(job, sliced(waiting, CHUNK)):
        progress(1 - left / total)
        look_up(job, openalex, chunk)
        left -= len(chunk)


def look_up(job: Job, openalex: OpenAlex, citation_ids: Sequence[int]) -> dict[int, Work]:
    """Returns the work of each citation that OpenAlex has."""
    records = papers(citation_ids)
    answers = openalex.look_up(list(records.values()))
    found = {}
    kept = []
    for (pk, record), work in zip(records.items(), answers, strict=True):
        lookup = Lookup(citation_id=pk, doi=record.doi, pmid=record.pmid)
        if work:
            found[pk] = work
            lookup.work = work.id
            lookup.references = work.references
            lookup.free_copies = work.free_copies
        kept.append(lookup)
    with jobs.transaction_if_owned(job):
        Lookup.objects.filter(pk__in=records).delete()
        Lookup.objects.bulk_create(kept)
    return found


def papers(citation_ids: Sequence[int]) -> dict[int, Record]:
    """Of each citation, what it is looked up by and what the answer is checked against."""
    rows = Reference.objects.filter(pk__in=citation_ids).order_by("pk").values_list("pk", "title", "doi", "pmid")
    return {pk: Record(title=title, doi=doi, pmid=pmid) for pk, title, doi, pmid in rows}
