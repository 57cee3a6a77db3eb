"""A reference that a lead found by hand. It is an import of one record, so it is checked, counted and undone as one."""

from dataclasses import replace
from datetime import date

from django.core.files.base import ContentFile
from django.utils import timezone
from django.utils.text import Truncator

from screening import formats
from screening.errors import UserError
from screening.formats import clean
from screening.models import Member, Source
from screening.services.duplicates import corrections
from screening.services.imports import sources

FORMAT = "Typed in"
USUAL_METHOD = "Hand searching"


def add(lead: Member, record: formats.Record, found_by: str = "", found_on: date | None = None) -> Source:
    """`found_by` is the line under which PRISMA counts it, among the other methods."""
    record = _tidied(record)
    file = ContentFile(b"".join(formats.write([record], "jsonl")))
    source = sources.upload(lead, file, Truncator(record.title).chars(120))
    Source.objects.filter(pk=source.pk).update(format=FORMAT)
    sources.start_without_preview(
        source,
        database=found_by or USUAL_METHOD,
        kind=Source.Kind.OTHER,
        searched_on=found_on or timezone.localdate(),
    )
    return source


def _tidied(record: formats.Record) -> formats.Record:
    """A mistyped identifier is refused, since dropping it would hide a duplicate."""
    title = clean.squeeze(record.title)
    if not title:
        raise UserError("Enter the reference's title.")
    doi = corrections.tidied("doi", record.doi)
    pmid = corrections.tidied("pmid", record.pmid)
    if record.year is not None and clean.year(str(record.year)) != record.year:
        raise UserError(f"{record.year} is not a year of publication.")
    if record.url and not record.url.startswith(("http://", "https://")):
        raise UserError("A web address starts with https:// or http://.")
    return replace(record, title=title, abstract=clean.abstract(record.abstract), doi=doi, pmid=pmid)
