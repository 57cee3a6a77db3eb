"""Attach PDFs to citations, one at a time or by the folder."""

import filecmp
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from screening import __version__
from screening.errors import UserError
from screening.formats import limits, subprocess_reader
from screening.formats.readers import pdf
from screening.models import Citation, Document, Event, Job, Member, Project, Stage, Upload
from screening.queries import pool
from screening.rules.consensus import State
from screening.rules.pdf_matching import Match, Matcher, Report
from screening.services.core import audit_log, jobs, locking, storage
from screening.services.fulltext import assessing

MOST_PER_CITATION = 20  # a paper with its supplements


def attach(member: Member, citation_id: int, file: File, replacing: Document | None = None) -> Document:
    name = _name(file)
    pdf.sniff(file, name, file.size)
    with storage.saved_unless_refused(member.project.folder("fulltext"), file, ".pdf") as path:
        try:
            subprocess_reader.call(pdf.check, storage.path(path), limits.PDF, name=name)
        except limits.TooCostly as error:
            raise UserError(f"{name} cannot be attached. {error}") from None
        with locking.locked(member.project):
            if replacing:
                remove(member, replacing)
            return attach_stored(member, citation_id, path, name)


def attach_stored(member: Member, citation_id: int, path: str, name: str, matched_by: str = "") -> Document:
    """Under the lock: attach a file that is already in storage and has been checked."""
    citation = pool.main_copy(member.project, citation_id)
    if citation.abstract_state != State.INCLUDED:
        raise UserError("This citation has not been included on its abstract, so it has no full-text stage.")
    if citation.documents.count() >= MOST_PER_CITATION:
        raise UserError(f"A citation can have at most {MOST_PER_CITATION} files.")
    if same_file := _identical(path, citation.documents.all()):
        raise UserError(f"This report already has that very file, as {same_file.name}.")
    summary = f"Attached {name}, matched by {matched_by}" if matched_by else f"Attached {name}"
    detail = {"siftwell_version": __version__} if matched_by else {}  # for the report's disclosure of automated aids
    audit_log.record(member.project, member, Event.Kind.FULLTEXT, summary, citation.pk, **detail)
    assessing.retrieved(member, citation)
    return citation.documents.create(origin=citation, member=member, stage=Stage.FULLTEXT, file=path, name=name)


def leave_to_a_person(member: Member, citation: Citation, path: str, name: str, problem: str) -> None:
    """List a stored file among those that may belong to a citation, unless the same one is there already."""
    uploads = member.project.uploads
    if _identical(path, uploads.filter(name=name).exclude(file="")):
        default_storage.delete(path)
    else:
        uploads.create(member=member, name=name, file=path, problem=problem, candidates=[citation.pk])


def remove(member: Member, document: Document) -> None:
    with locking.locked(member.project) as project:
        if _delete(document):
            audit_log.record(project, member, Event.Kind.FULLTEXT, f"Removed {document.name}", document.citation_id)


def upload(member: Member, files: Iterable[File]) -> None:
    """Keep files for a worker to match. One that is refused is listed, with the reason, until someone dismisses it."""
    uploads = member.project.uploads
    for file in files:
        name = _name(file)
        try:
            pdf.sniff(file, name, file.size)
        except UserError as error:
            if not uploads.filter(name=name, file="", problem=str(error)).exists():
                uploads.create(member=member, name=name, problem=str(error))
        else:
            file.seek(0)
            uploads.create(member=member, name=name, file=storage.save(member.project.folder("fulltext"), file, ".pdf"))
    _match_soon(member.project)


def match_again(member: Member) -> None:
    """For files that arrived before their citations were included."""
    member.project.uploads.exclude(file="").update(problem="")
    _match_soon(member.project)


def match(job: Job) -> None:
    assert job.project
    waiting = list(job.project.uploads.filter(problem="").select_related("member__project").order_by("id"))
    fields = ("id", "reference__title", "reference__doi", "reference__pmid")
    matcher = Matcher(map(Report._make, pool.at_stage(job.project, Stage.FULLTEXT).values_list(*fields)))
    for place, each in enumerate(jobs.in_turns(job, waiting)):
        jobs.report(job, place / len(waiting), f"{place:,} of {len(waiting):,} files")
        row = Upload.objects.filter(pk=each.pk)
        if not row.exists():  # discarded meanwhile
            continue
        try:
            found = matcher.match(each.name, first_page(job, each.file, each.name))
        except limits.TooCostly:
            row.update(problem="Reading its first page took too much time or memory. Choose its citation by hand.")
            continue
        except UserError as error:
            row.update(problem=str(error), file="")
            each.file.delete(save=False)
            continue
        try:
            _attach_if_certain(each, found)
        except UserError as error:
            certain = [found.certain] if found.certain else []
            row.update(problem=str(error), candidates=found.candidates or certain)


def assign(member: Member, waiting: Upload, citation_id: int, matched_by: str = "") -> Document:
    with locking.locked(member.project) as project:
        deleted, _ = project.uploads.filter(pk=waiting.pk).exclude(file="").delete()
        if not deleted:
            raise UserError(f"{waiting.name} has already been attached or discarded.")
        return attach_stored(member, citation_id, str(waiting.file), waiting.name, matched_by)


def discard(member: Member, waiting: Upload) -> None:
    with locking.locked(member.project) as project:
        if _delete(waiting):
            audit_log.record(project, member, Event.Kind.FULLTEXT, f"Discarded {waiting.name}, which was not attached")


def first_page(job: Job, file: File | str, name: str) -> pdf.Front:
    """Read a stored PDF in a reader process, which is stopped if the job is cancelled."""
    with storage.reading(file, name) as path:
        unless_cancelled = partial(jobs.check_ownership, job)
        return subprocess_reader.call(pdf.front, path, limits.PDF, meanwhile=unless_cancelled, name=name)


def _attach_if_certain(waiting: Upload, found: Match) -> None:
    present = list(Document.objects.filter(citation=found.certain)) if found.certain else []
    sent_before = waiting.project.uploads.filter(name=waiting.name, pk__lt=waiting.pk).exclude(file="")
    if _identical(str(waiting.file), [*present, *sent_before]):
        _delete(waiting)
    elif found.certain is None:
        raise UserError(found.why)
    elif present:
        raise UserError("Its citation already has another PDF.")
    else:
        assign(waiting.member, waiting, found.certain, found.why)


def _match_soon(project: Project) -> None:
    if project.uploads.filter(problem="").exists():
        jobs.enqueue("match_pdfs", project, title="Matching PDFs to citations")


def _name(file: File) -> str:
    return storage.label(file.name) or "Unnamed.pdf"


def _delete(row: Document | Upload) -> bool:
    """Returns whether the row was still there. Its file and cached pages go once the transaction has committed."""
    deleted, _ = type(row).objects.filter(pk=row.pk).delete()
    path = row.file.name
    if deleted and path:
        transaction.on_commit(lambda: default_storage.delete(path))
        transaction.on_commit(lambda: storage.delete(storage.cache_folder(path)))
    return deleted > 0


def _identical(path: str, rows: Iterable[Document | Upload]) -> Document | Upload | None:
    """The first of these whose file has the same bytes."""
    for row in rows:
        with suppress(FileNotFoundError):  # a file that has gone missing may be sent again
            if filecmp.cmp(storage.path(path), storage.path(row.file), shallow=False):
                return row
    return None
