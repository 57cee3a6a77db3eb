"""The files of a frozen version: the job that writes them, and their downloads."""

from django.http import Http404, HttpResponseBase
from django.utils import timezone

from screening import report_files
from screening.downloads import attachment, file_name
from screening.errors import UserError
from screening.models import Job, Member, ReviewVersion
from screening.services.core import storage
from screening.services.living import versions

TITLES = {
    "prisma": "PRISMA diagram",
    "methods": "Methods",
    "searches": "Searches",
    **{name: table.title for name, table in report_files.TABLES.items()},
}
_NEED_THE_SERVERS_FONTS = ("png", "pdf")


def freeze(job: Job) -> None:
    versions.freeze(job, _written)


def answer(version: ReviewVersion, name: str, to: str) -> HttpResponseBase:
    """Without a format, it comes in the first that the report offers."""
    formats = report_files.FORMATS.get(name, ())
    if not formats or (to and to not in formats):
        raise Http404
    stored = version.files.filter(name=name, format=to or formats[0]).exclude(file="").first()
    if stored is None:
        raise Http404
    called = file_name(version.project, f"version-{version.number}-{name}", timezone.localdate(version.frozen_at))
    with storage.reading(stored.file, f"This file of version {version.number}", "A backup may have it.") as path:
        return attachment(called, stored.format, path.read_bytes())


def offered(version: ReviewVersion) -> dict[str, list[str]]:
    """The formats that a version has of each part of the report."""
    stored = set(version.files.exclude(file="").values_list("name", "format"))
    return {name: [to for to in formats if (name, to) in stored] for name, formats in report_files.FORMATS.items()}


def _written(member: Member) -> versions.Files:
    files = {}
    for name, formats in report_files.FORMATS.items():
        for to in formats:
            try:
                files[name, to] = b"".join(report_files.content(member, name, to))
            except UserError:
                # The diagram is still there as SVG and for Word, which need no font on the server.
                if to not in _NEED_THE_SERVERS_FONTS:
                    raise
    return files
