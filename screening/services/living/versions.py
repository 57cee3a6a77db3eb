"""Freeze a version of a review's report, and withdraw one that was frozen by mistake."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from copy import copy

from django.core.files.base import ContentFile
from django.db.models import Max
from django.utils import timezone

from screening.errors import UserError
from screening.models import Event, Job, Member, ReviewVersion, VersionFile
from screening.queries.consistent_read import snapshot
from screening.queries.fulltext import studies
from screening.queries.living import retraction_checks, versions
from screening.queries.reports import figures, methods_text
from screening.services.core import audit_log, jobs, locking, storage
from screening.services.living import retractions

LONGEST_NOTE = 200

Files = Mapping[tuple[str, str], bytes]  # by the part of the report, and the format


def start(lead: Member, note: str = "", *, check_retractions: bool) -> Job:
    with locking.locked(lead.project) as project:
        if not versions.import_ids(project):
            raise UserError("There is no report to freeze yet. Import your search results first.")
        if project.jobs.pending().filter(kind=versions.JOB).exists():
            raise UserError("A version is being frozen just now. Wait for it, or cancel it.")
        return jobs.enqueue_afresh(
            versions.JOB,
            project,
            title="Freezing a version of the report",
            member=lead.pk,
            note=note,
            check_retractions=check_retractions,
            imports=versions.import_ids(project),
        )


def freeze(job: Job, write_files: Callable[[Member], Files]) -> None:
    """The job's work. Everything in the version is read at one moment, so its files agree with each other."""
    assert job.project
    if "frozen" in job.arguments:  # by an attempt whose worker died just afterwards
        return
    if job.arguments["check_retractions"] and retraction_checks.included_reports(job.project).exists():
        try:
            # A wait until midnight would freeze the review as it is then, which is not what the lead saw.
            retractions.check(job, wait_for_budget=False)
        except UserError as error:
            raise UserError(f"Nothing was frozen. {error} You can also freeze a version without the check.") from None
    jobs.report(job, None, "Writing the diagram, the methods and the tables")
    with snapshot():
        lead = Member.objects.select_related("project").get(pk=job.arguments["member"])
        reader = copy(lead)
        reader.unblinded_at = None  # the whole team reads the version, so it must hold no hidden vote
        version = _described(reader, job.arguments["note"])
        if version.imports != job.arguments["imports"]:
            # The check can take minutes. A search update that got into this version would never count as new.
            raise UserError(
                "Nothing was frozen, because the project's imports changed after you asked. "
                "Look at the report as it is now, and then choose “Freeze this version” again."
            )
        files = write_files(reader)
    _store(job, version, files)


def set_withdrawn(lead: Member, version: ReviewVersion, withdrawn: bool) -> None:
    with locking.locked(lead.project) as project:
        version.refresh_from_db()
        if withdrawn == (version.withdrawn_at is not None):
            return
        version.withdrawn_at = timezone.now() if withdrawn else None
        version.save(update_fields=["withdrawn_at"])
        verb = "Withdrew" if withdrawn else "Reinstated"
        audit_log.record(project, lead, Event.Kind.SETTING, f"{verb} version {version.number} of the report")


def _described(lead: Member, note: str) -> ReviewVersion:
    project = lead.project
    flow = figures.flow(project)
    in_all = flow.total or flow.included
    return ReviewVersion(
        project=project,
        member=lead,
        note=note,
        studies=in_all[0].count or 0,
        reports=in_all[1].count or 0,
        identified=flow.count("identified"),
        screened=flow.count("screened"),
        included=studies.included(project),
        imports=versions.import_ids(project),
        methods=str(methods_text.of(lead)),
    )


def _store(job: Job, version: ReviewVersion, files: Files) -> None:
    folder = version.project.folder("versions")
    with ExitStack() as saved:
        rows = []
        for (name, to), content in files.items():
            path = saved.enter_context(storage.saved_unless_refused(folder, ContentFile(content), f".{to}"))
            rows.append(VersionFile(version=version, name=name, format=to, file=path))
        with locking.locked(version.project) as project, jobs.transaction_if_owned(job):
            version.number = project.versions.aggregate(last=Max("number", default=0))["last"] + 1
            version.save()
            VersionFile.objects.bulk_create(rows)
            jobs.remember(job, frozen=version.pk)
            audit_log.record(
                project, version.member, Event.Kind.SETTING, f"Froze version {version.number} of the report"
            )
