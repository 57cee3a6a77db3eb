"""Citation chasing: gather what the included reports cite and what cites them, as one import under other methods.

The works are gathered outside the queue of imports, so that a wait for OpenAlex holds no other import up. From then on
it is an ordinary import, which is checked for duplicates, ranked, reported and undone as any other is.
"""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from screening import formats
from screening.errors import UserError
from screening.formats import Record
from screening.matching.text import words
from screening.models import Chase, ChasedWork, Citation, Event, Job, Member, Project, Reference, Source, Stage
from screening.openalex import BATCH, FIRST_PAGE, OpenAlex, ShortList, Work
from screening.queries import lookups, pool
from screening.queries.imports import chases
from screening.rules.wording import counted
from screening.services.core import audit_log, jobs, locking, outside_services, storage
from screening.services.imports import sources
from screening.services.lookups import looking_up

METHOD = "Citation searching"  # PRISMA's name for it
MOST_REPORTS = 2_000
MOST_WORKS = 50_000
_MOST_NAMED = 20  # reports in a warning
_DIRECTIONS = {
    Chase.Direction.BOTH: "Backward and forward",
    Chase.Direction.BACKWARD: "Backward",
    Chase.Direction.FORWARD: "Forward",
}


def start(lead: Member, stage: str = Stage.FULLTEXT, direction: str = Chase.Direction.BOTH) -> Job:
    """A chase that failed or was cancelled is replaced. To go on with that one, retry its job."""
    outside_services.require_openalex_key()
    with locking.locked(lead.project) as project:
        _refuse_if_one_is_unfinished(project)
        reports = list(chases.starting_points(project, stage).order_by("id").values_list("id", flat=True))
        if not reports:
            raise UserError(f"Nothing is included at {Stage(stage).label.lower()} yet, so there is nothing to chase.")
        if len(reports) > MOST_REPORTS:
            raise UserError(f"A chase starts from at most {MOST_REPORTS:,} reports, and these are {len(reports):,}.")
        Chase.objects.filter(project=project).delete()
        chase = Chase.objects.create(project=project, member=lead, direction=direction, reports=reports)
        summary = f"Asked OpenAlex to chase the citations of {counted(len(reports), 'report')}"
        audit_log.record(project, lead, Event.Kind.IMPORT, summary)
        return jobs.enqueue_afresh("chase", project, title="Chasing citations", chase=chase.pk)


def run(job: Job) -> None:
    chase = Chase.objects.select_related("project", "member").filter(pk=job.arguments["chase"]).first()
    if chase is None:
        return
    turn = jobs.Turn(job)
    with outside_services.openalex(job) as openalex:
        if chase.references_left is None:
            _look_up_reports(job, chase, openalex)
        while chase.references_left:
            _gather_references(job, chase, openalex)
            turn.give_way_if_over()
        while chase.cited_left:
            _gather_citing(job, chase, openalex)
            turn.give_way_if_over()
    _import(job, chase)


def _refuse_if_one_is_unfinished(project: Project) -> None:
    if project.jobs.pending().filter(kind="chase").exists():
        raise UserError("Citations are being chased already. Wait for that to finish, or cancel it.")
    if chases.rounds(project).filter(status__in=[Source.Status.IMPORTING, Source.Status.FAILED]).exists():
        raise UserError("The last chase has not been imported yet. Finish or discard it under Files first.")


def _reports(chase: Chase) -> QuerySet[Citation]:
    return pool.records(chase.project).filter(pk__in=chase.reports)


def _look_up_reports(job: Job, chase: Chase, openalex: OpenAlex) -> None:
    progress = jobs.step_progress(job, "Looking up the included reports", 0, 0.1)
    looking_up.look_up_all(job, openalex, _reports(chase), progress, since=chase.created_at)
    found = dict(lookups.found(_reports(chase)).values_list("work", "references"))
    if not found:
        raise UserError("OpenAlex has none of these reports. Check that they have a DOI or a PMID.")
    references = {work for cited in found.values() for work in cited}
    if len(references) > MOST_WORKS and chase.direction != Chase.Direction.FORWARD:
        raise UserError(_too_many())
    chase.references_left = [] if chase.direction == Chase.Direction.FORWARD else sorted(references)
    chase.cited_left = [] if chase.direction == Chase.Direction.BACKWARD else sorted(filter(None, found))
    _keep(job, chase, [])


def _gather_references(job: Job, chase: Chase, openalex: OpenAlex) -> None:
    """One batch."""
    left = chase.references_left or []
    gathered = chase.works.count()
    progress = jobs.step_progress(job, f"Fetching what they cite: {gathered:,} so far", 0.1, 0.5)
    progress(gathered / (gathered + len(left)))
    works = openalex.by_id(left[:BATCH])
    chase.references_left = left[BATCH:]
    _keep(job, chase, works.values())


def _gather_citing(job: Job, chase: Chase, openalex: OpenAlex) -> None:
    """One page."""
    try:
        page = next(openalex.citing(chase.cited_left[:BATCH], chase.cursor or FIRST_PAGE, chase.received))
    except ShortList:
        # What is missing may be on an earlier page, so asking for this one again would fail for ever.
        chase.cursor = ""
        chase.received = 0
        _keep(job, chase, [])
        raise
    if max(page.total, chase.works.count()) > MOST_WORKS:
        raise UserError(_too_many())
    received = chase.received + len(page.works)
    progress = jobs.step_progress(job, f"Fetching what cites them: {received:,} of {page.total:,}", 0.5, 1)
    progress(min(received / max(page.total, 1), 1))
    chase.cursor = page.cursor
    chase.received = received
    if not page.cursor:
        chase.cited_left = chase.cited_left[BATCH:]
        chase.received = 0
    _keep(job, chase, page.works)


def _too_many() -> str:
    return (
        f"This chase would bring more than {MOST_WORKS:,} records. Chase in one direction, or start only from the "
        "reports that are included at full text."
    )


def _keep(job: Job, chase: Chase, works: Iterable[Work]) -> None:
    """Save what has arrived together with how far the chase has come."""
    rows = [ChasedWork(chase=chase, work=work.id, record=asdict(work.record)) for work in works]
    with jobs.transaction_if_owned(job):
        ChasedWork.objects.bulk_create(rows, ignore_conflicts=True)
        chase.save()


def _import(job: Job, chase: Chase) -> None:
    project = chase.project
    ranks_by_links = lookups.cover_the_pool(project)
    options = {"linked": chase.works.count(), "warnings": _warnings(chase)}
    description = _description(chase)
    with tempfile.TemporaryFile() as file:
        records = _without_rival_abstracts(project, _not_found_before(chase))
        file.writelines(formats.write(records, "jsonl"))
        has_records = file.tell() > 0
        with (
            storage.saved_unless_refused(project.folder("imports"), File(file)) as stored,
            locking.locked(project),
            jobs.transaction_if_owned(job),
        ):
            source = project.sources.create(
                created_by=chase.member,
                # A round that finds nothing new is kept too, since the report gives the date of the last search.
                status=Source.Status.IMPORTING if has_records else Source.Status.DONE,
                file=stored,
                name=f"Citation chasing from {counted(len(chase.reports), 'report')}",
                format=chases.FORMAT,
                kind=Source.Kind.OTHER,
                database=METHOD,
                searched_on=timezone.localdate(),
                query=description,
                options=options,
            )
            if has_records:
                sources.queue("import", source, f"Importing {source.name}")
                if ranks_by_links:  # which it would stop doing, if the new citations had none
                    looking_up.fetch_links_after_import(source)
            chase.delete()


def _not_found_before(chase: Chase) -> Iterator[Record]:
    """OpenAlex may have merged a work into another since an earlier round, so its DOI and PMID count too."""
    earlier = chases.rounds(chase.project).filter(status=Source.Status.DONE)
    references = Reference.objects.filter(citation__source__in=earlier)
    seen_ids = set()
    seen_papers = set()
    for record_id, doi, pmid, title in references.values_list("record_id", "doi", "pmid", "title").iterator():
        seen_ids.add(record_id)
        seen_papers |= _paper_keys(Record(title=title, doi=doi, pmid=pmid))
    for work, fields in chase.works.order_by("work").values_list("work", "record").iterator():
        record = replace(Record(**fields), record_id=f"W{work}")
        if record.record_id not in seen_ids and seen_papers.isdisjoint(_paper_keys(record)):
            yield record


def _without_rival_abstracts(project: Project, records: Iterable[Record]) -> Iterator[Record]:
    """A merge keeps the longer abstract. OpenAlex's has lost its sections, and must not replace one that was read."""
    with_abstract = Reference.objects.filter(citation__in=pool.citations(project)).exclude(abstract="")
    known = set()
    for doi, pmid, title in with_abstract.values_list("doi", "pmid", "title").iterator():
        known |= _paper_keys(Record(title=title, doi=doi, pmid=pmid))
    for record in records:
        yield record if known.isdisjoint(_paper_keys(record)) else replace(record, abstract="")


def _paper_keys(record: Record) -> set[tuple[str, str]]:
    """With the title, since the abstracts of one conference can share a DOI."""
    title = "".join(words(record.title))
    return {(identifier, title) for identifier in (record.doi, record.pmid) if identifier}


def _description(chase: Chase) -> str:
    """What a reader needs in order to repeat the search."""
    found = lookups.found(_reports(chase)).order_by("citation").values_list("doi", "pmid")
    names = [doi or f"PMID {pmid}" for doi, pmid in found]
    direction = _DIRECTIONS[Chase.Direction(chase.direction)]
    return f"{direction} citation searching in OpenAlex, from {counted(len(names), 'report')}:\n" + "\n".join(names)


def _warnings(chase: Chase) -> list[str]:
    reports = _reports(chase)
    found = lookups.found(reports)
    gaps = {"OpenAlex does not have": reports.exclude(pk__in=found.values("citation"))}
    if chase.direction != Chase.Direction.FORWARD:
        without_references = [pk for pk, references in found.values_list("citation", "references") if not references]
        gaps["OpenAlex has no reference list for"] = reports.filter(pk__in=without_references)
    warnings = []
    for problem, citations in gaps.items():
        titles = [
            f"“{Truncator(each.reference.display_title).chars(100)}”" for each in citations.select_related("reference")
        ]
        if titles:
            more = f", and {len(titles) - _MOST_NAMED:,} more" if len(titles) > _MOST_NAMED else ""
            named = ", ".join(sorted(titles)[:_MOST_NAMED])
            warnings.append(f"{problem} {counted(len(titles), 'report')}. Chase by hand: {named}{more}.")
    return warnings
