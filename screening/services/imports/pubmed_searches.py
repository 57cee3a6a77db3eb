"""PubMed directly. NCBI is contacted only by workers, and only because a lead asked."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import TypeGuard

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from screening.formats import Record, Rejection
from screening.models import Citation, Event, Job, Member, SavedSearch, Source
from screening.pubmed import FETCH_BATCH, check_query
from screening.queries.imports import search_runs
from screening.services.core import audit_log, jobs, locking, outside_services
from screening.services.imports import sources
from screening.services.living import retractions

_FOUND_NOTHING = Q(new=0, duplicates=0)  # such a run is kept only until the next


@transaction.atomic
def save(lead: Member, query: str, every_days: int | None = None, name: str = "") -> SavedSearch:
    """Keep a query and run it. Giving one that the project already has runs that again."""
    check_query(query)
    search, _ = lead.project.searches.get_or_create(query=query.strip(), defaults={"created_by": lead})
    if name:
        search.name = name
        search.save(update_fields=["name"])
    # If it was saved before and removed, what it found then must not be found again.
    search_runs.runs(lead.project).filter(search=None, query=search.query).update(search=search)
    schedule(lead, search, every_days)
    run(lead, search)
    return search


def schedule(lead: Member, search: SavedSearch, every_days: int | None) -> None:
    if every_days != search.every_days:
        search.every_days = every_days
        search.created_by = lead
        search.save(update_fields=["every_days", "created_by"])
        audit_log.record(
            lead.project,
            lead,
            Event.Kind.IMPORT,
            f"Set a PubMed search to run {_how_often(every_days)}: {search.query[:200]}",
        )


def _how_often(every_days: int | None) -> str:
    if not every_days:
        return "only by hand"
    return "every day" if every_days == 1 else f"every {every_days} days"


def forget(lead: Member, search: SavedSearch) -> None:
    """What it has found stays in the project."""
    search.delete()
    audit_log.record(lead.project, lead, Event.Kind.IMPORT, f"Removed a saved PubMed search: {search.query[:200]}")


def run(lead: Member, search: SavedSearch) -> Source:
    """Import what the query finds that its earlier runs did not."""
    with locking.locked(search.project) as project:
        search.last_run_at = timezone.now()
        search.save(update_fields=["last_run_at"])
        unfinished = search.sources.filter(status__in=[Source.Status.IMPORTING, Source.Status.FAILED]).first()
        if unfinished:
            sources.retry(unfinished)
            return unfinished
        is_update = search.sources.filter(status=Source.Status.DONE).exclude(_FOUND_NOTHING).exists()
        source = project.sources.create(
            created_by=lead,
            status=Source.Status.IMPORTING,
            name=f"PubMed update: {search}" if is_update else f"PubMed search: {search}",
            format=search_runs.FORMAT,
            database="PubMed",
            query=search.query,
            search=search,
        )
        sources.queue("import", source, f"Searching PubMed: {search}")
        return source


def run_due() -> None:
    """Run the saved searches that are due. The scheduler calls it."""
    scheduled = SavedSearch.objects.filter(every_days__isnull=False, project__deleted_at=None)
    for search in scheduled.select_related("project", "created_by"):
        interval = timedelta(days=search.every_days or 0)
        if not search.last_run_at or timezone.now() - search.last_run_at >= interval:
            run(search.created_by, search)
            retractions.ask_with_a_scheduled_search(search.project)


def results(job: Job, source: Source, progress: Callable[[float], None]) -> Iterator[Record | Rejection]:
    """The new records of a search. Notes on `source` how PubMed understood the query."""
    with outside_services.pubmed(job) as pubmed:
        found = pubmed.search(source.query)
    source.searched_on = timezone.localdate()
    source.options = {"found": len(found.pmids), "translation": found.translation, "warnings": found.warnings}
    earlier = Source.objects.filter(search__isnull=False, search=source.search_id, status=Source.Status.DONE)
    seen = set(Citation.objects.filter(source__in=earlier).values_list("reference__pmid", flat=True))
    wanted = [pmid for pmid in found.pmids if pmid not in seen]
    listed = (Record(pmid=pmid, line=line) for line, pmid in enumerate(wanted, 1))
    missing = 0
    for item in filled_in(job, listed, len(wanted), progress):
        if isinstance(item, Rejection):
            missing += 1
            item.reason = f"PubMed listed the PMID {item.original} but did not send its record."
        yield item
    if missing:
        warning = f"PubMed did not send {missing:,} of the records that it listed. Run the search again to fetch them."
        source.options["warnings"].append(warning)
    # Only now: until PubMed has answered, such a run gives the report the date of the last search.
    with jobs.transaction_if_owned(job):
        earlier.filter(_FOUND_NOTHING).delete()


def filled_in(
    job: Job, items: Iterator[Record | Rejection], total: int, progress: Callable[[float], None]
) -> Iterator[Record | Rejection]:
    """PubMed's record in place of each lone PMID, one for one, so that counts and lines still fit the list."""
    with outside_services.pubmed(job) as pubmed:
        for done in range(0, total, FETCH_BATCH):
            progress(done / total)
            batch = list(islice(items, FETCH_BATCH))
            pmids = list(dict.fromkeys(item.pmid for item in batch if _is_only_a_pmid(item)))
            fetched = dict(zip(pmids, pubmed.fetch(pmids), strict=True))
            for item in batch:
                if not _is_only_a_pmid(item):
                    yield item
                    continue
                found = replace(fetched[item.pmid], line=item.line, file=item.file)
                if isinstance(found, Record):
                    found.record_id = item.record_id or str(item.line)
                yield found


def _is_only_a_pmid(item: Record | Rejection) -> TypeGuard[Record]:
    """A zip may hold whole records beside a list of PMIDs."""
    return isinstance(item, Record) and bool(item.pmid) and not item.title
