"""Take in a file, and start, discard, undo or redo its import."""

import hashlib
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from screening import formats
from screening.errors import UserError
from screening.formats import limits, subprocess_reader
from screening.formats.readers.databases import REGISTERS
from screening.models import Event, Job, Member, Source
from screening.queries.imports import search_runs
from screening.queries.imports import sources as queries
from screening.services.core import audit_log, jobs, storage
from screening.services.imports.imported_decisions import Choice

PMID_LIST = "PMID list"
_UNFINISHED = (Source.Status.DRAFT, Source.Status.IMPORTING, Source.Status.FAILED)


def upload(lead: Member, file: File, name: str, *, glance: bool = False) -> Source:
    """Keep a readable file as a draft, which changes nothing in the project until it is started.

    A `glance` at the file is enough when nobody will see a preview, as the import then reads the whole of it.
    """
    name = storage.label(name)
    digest = hashlib.sha256()
    for block in file.chunks():
        digest.update(block)
    drafts = lead.project.sources.filter(status=Source.Status.DRAFT, created_by=lead)
    same_draft = drafts.filter(sha256=digest.hexdigest()).first()
    if same_draft:
        return same_draft
    with storage.saved_unless_refused(lead.project.folder("imports"), file) as stored:
        try:
            found = _preview(storage.path(stored), None, "", glance)
        except formats.FormatError as error:
            raise UserError(f"{name} cannot be imported. {error}") from None
        return Source.objects.create(
            project=lead.project,
            created_by=lead,
            name=name,
            sha256=digest.hexdigest(),
            format=found.format,
            database=found.database,
            kind=Source.Kind.REGISTER if found.database in REGISTERS else Source.Kind.DATABASE,
            file=stored,
        )


def preview(
    source: Source, mapping: dict[str, str] | None = None, encoding: str = "", *, glance: bool = False
) -> formats.Preview:
    with storage.reading(source.file, source.name) as path:
        return _preview(path, None if mapping is None else tuple(mapping.items()), encoding, glance)


@lru_cache(maxsize=32)
def _preview(path: Path, mapping: tuple[tuple[str, str], ...] | None, encoding: str, glance: bool) -> formats.Preview:
    """Remembered, since a stored file never changes and its page asks again on every visit."""
    options: dict[str, Any] = {"mapping": None if mapping is None else dict(mapping), "encoding": encoding or None}
    return subprocess_reader.call(formats.preview, path, limits.PREVIEW, count=3, glance=glance, **options)


def start(
    source: Source,
    *,
    database: str | None = None,
    kind: str | None = None,
    searched_on: date | None = None,
    query: str = "",
    mapping: dict[str, str] | None = None,
    encoding: str = "",
    decisions: bool = False,
    label_column: str = "",
    decide_all: str = "",
    stage: str = "",
    fill_in: bool = False,
    again: bool = False,
) -> Job:
    """Queue a draft's import.

    Unless `database` is given it is guessed, and a file of several becomes one import for each. `mapping` is
    {header: field} for a table. `decisions`, `label_column`, `decide_all` and `stage` make up a `Choice` of earlier
    decisions. `fill_in` fetches a PMID list's records from PubMed. `again` accepts a file that was imported before.
    """
    choice = Choice.checked(decisions, label_column, decide_all, stage)
    if searched_on and is_in_the_future(searched_on):
        raise UserError(f"The date of the search, {searched_on}, is in the future.")
    earlier = None if again else queries.same_file(source)
    if earlier:
        raise UserError(
            f"{source.name} is already in this project, as {earlier.name} of {earlier.created_at:%d %b %Y}."
        )
    found = preview(source, mapping, encoding, glance=not label_column)  # that column may be in a later sheet
    if found.problem:
        raise UserError(f"{source.name}: {found.problem}")
    if label_column and found.complete and label_column not in found.extra_columns:
        raise UserError(f"{source.name} has no column of labels called “{label_column}”.")
    if fill_in and source.format != PMID_LIST:
        raise UserError(f"{source.name} is not a list of PMIDs, so there is nothing to fill in.")
    options = {
        "mapping": mapping,
        "encoding": encoding,
        "fill_in": fill_in,
        "guess_database": not database,
        "guess_kind": not kind,
        **choice.as_options(),
    }
    return _begin(
        source,
        Source.Status.DRAFT,
        database=database or source.database,
        kind=kind or source.kind,
        searched_on=searched_on,
        query=query,
        options={name: value for name, value in options.items() if value},
    )


def is_in_the_future(day: date) -> bool:
    return (day - timezone.localdate()).days > 1  # it is tomorrow somewhere


def start_without_preview(source: Source, **details: Any) -> Job:
    """As `start`, for a draft that nobody will come back to. If it is refused, it is not kept."""
    try:
        return start(source, **details)
    except UserError:
        with transaction.atomic():
            # A request that was sent twice shares its draft, and the other one may have started the import.
            draft = Source.objects.select_for_update().filter(pk=source.pk, status=Source.Status.DRAFT).first()
            if draft:
                delete(draft)
        raise


def bring_decisions(lead: Member, source: Source, choice: Choice) -> Job:
    """Queue bringing along the decisions in a file that was imported without them."""
    if not queries.may_bring_decisions(source):
        raise UserError("Decisions can be brought along only once, from a file whose import is finished.")
    title = f"Bringing along the decisions in {source.name}"
    return queue("bring_decisions", source, title, member=lead.pk, choice=choice.as_options())


def retry(source: Source) -> Job:
    """Run an import again that failed or was cancelled."""
    if source.split_from_id or source.status not in (Source.Status.FAILED, Source.Status.IMPORTING):
        raise UserError("Only an import that has stopped can be tried again.")
    if not source.file and not search_runs.runs(source.project).contains(source):
        raise UserError(f"{source.name} did not come with the project's archive. Discard it, and import it again.")
    return _begin(source, source.status, error="")


@transaction.atomic
def describe(lead: Member, source: Source, **details: Any) -> None:
    """Correct the database, kind, date or query that the report gives for an import."""
    Source.objects.filter(pk=source.pk).update(**details)
    audit_log.record(lead.project, lead, Event.Kind.IMPORT, f"Edited the search details of {source.name}")


def discard(source: Source) -> None:
    """Throw away an import that never finished."""
    source = source.split_from or source
    with transaction.atomic():
        for job in queries.jobs_of(source.project).filter(arguments__source=source.pk, kind="import"):
            jobs.cancel(job)
        if not Source.objects.filter(pk=source.pk, status__in=_UNFINISHED).update(status=Source.Status.FAILED):
            raise UserError("This import has finished. Undo it instead.")
        if source.citations.exists():
            queue("discard_import", source, f"Discarding {source.name}")
        else:
            delete(source)


def delete(source: Source) -> None:
    file = source.file
    source.delete()
    transaction.on_commit(lambda: file.delete(save=False))


def undo(lead: Member, source: Source) -> Job:
    if source.status != Source.Status.DONE:
        raise UserError("Only a finished import can be undone.")
    return queue("undo_import", source, f"Undoing {source.name}", member=lead.pk)


def redo(lead: Member, source: Source) -> Job:
    if source.status != Source.Status.UNDONE:
        raise UserError("Only an import that was undone can be restored.")
    return queue("redo_import", source, f"Restoring {source.name}", member=lead.pk)


def queue(kind: str, source: Source, title: str, **arguments: Any) -> Job:
    """A project's imports run one at a time, so that each is checked for duplicates against all before it."""
    return jobs.enqueue(kind, source.project, title=title, lane=queries.LANE, source=source.pk, **arguments)


@transaction.atomic
def _begin(source: Source, expected: str, **fields: Any) -> Job:
    if not Source.objects.filter(pk=source.pk, status=expected).update(status=Source.Status.IMPORTING, **fields):
        raise UserError(f"The import of {source.name} has already been started.")
    source.refresh_from_db()
    return queue("import", source, f"Importing {source.name}")
