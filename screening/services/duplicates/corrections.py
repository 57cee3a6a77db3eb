"""Correct a record, or paste in its missing abstract. The imported text is kept, and each change is logged."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

from screening.errors import UserError
from screening.formats import identifiers
from screening.models import Citation, Event, Member, RecordCorrection, Reference
from screening.queries import pool
from screening.services.core import audit_log, jobs, locking, revisions
from screening.services.duplicates import merged_copies, possible_duplicates

Field = RecordCorrection.Field
LONGEST = {Field.TITLE: 2000, Field.AUTHORS: 200_000, Field.ABSTRACT: 50_000}
YEARS = range(1000, 3000)
_IDENTIFIERS = {
    Field.DOI: (identifiers.doi, "One looks like 10.1000/abc123."),
    Field.PMID: (identifiers.pmid, "One is a number of up to eight digits."),
}


def tidied(field: str, value: Any) -> Any:
    """A typed value as a record stores it. One that cannot be right is refused."""
    field = Field(field)
    if field == Field.YEAR:
        if value is not None and value not in YEARS:
            raise UserError("Give the year in four digits, or leave it empty.")
        return value
    text = RecordCorrection.text_of(value).replace("\r\n", "\n").strip()
    if field == Field.TITLE and not text:
        raise UserError("A title can be corrected, but not removed.")
    if field in _IDENTIFIERS:
        find, example = _IDENTIFIERS[field]
        if text and not find(text):
            raise UserError(f"“{text[:100]}” is not a {field.label}. {example}")
        return find(text)
    if len(text) > LONGEST[field]:
        raise UserError(f"The {field.label} can have at most {LONGEST[field]:,} characters.")
    if field == Field.AUTHORS:
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    return " ".join(text.split()) if field == Field.TITLE else text


def correct(lead: Member, citation_id: int, values: Mapping[str, Any]) -> None:
    """`values` are by field, as a `Record` holds them. An empty one takes the field's text away."""
    values = {field: tidied(field, value) for field, value in values.items()}
    with locking.locked(lead.project) as project:
        citation = pool.main_copy(project, citation_id)
        for name, value in values.items():
            field = Field(name)
            if field == Field.ABSTRACT and not value:
                # An empty correction would also hide an abstract that a later import brings.
                restore(lead, citation.pk, field)
            if value != _current(citation, field):
                _add(lead, citation, field, value)


def paste_abstract(member: Member, citation_id: int, text: str) -> None:
    text = tidied(Field.ABSTRACT, text)
    if not text:
        raise UserError("Paste the abstract into the box first.")
    with locking.locked(member.project) as project:
        citation = pool.main_copy(project, citation_id)
        present = _current(citation, Field.ABSTRACT)
        if present == text:  # sent twice
            return
        if present:
            raise UserError("This citation already has an abstract. A lead can correct it.")
        _add(member, citation, Field.ABSTRACT, text, pasted=True)


def restore(lead: Member, citation_id: int, field: Field) -> None:
    """Take back every correction of a field, so that it shows what was imported."""
    with locking.locked(lead.project) as project:
        citation = pool.main_copy(project, citation_id)
        deleted, _ = RecordCorrection.objects.filter(citation=citation, field=field).delete()
        if deleted:
            _apply_and_log(lead, citation, field, f"Put the {field.label} back as imported")


def _add(member: Member, citation: Citation, field: Field, value: Any, *, pasted: bool = False) -> None:
    text = RecordCorrection.text_of(value)
    RecordCorrection.objects.create(
        citation=citation, origin=citation, member=member, field=field, text=text, pasted=pasted
    )
    _apply_and_log(
        member, citation, field, "Pasted in the missing abstract" if pasted else f"Corrected the {field.label}"
    )
    if field in _IDENTIFIERS and value:
        _flag_possible_duplicates(member, citation, field, value)


def _apply_and_log(member: Member, citation: Citation, field: Field, summary: str) -> None:
    """Bring the citation's text in line with its corrections, and log the change."""
    project = member.project
    old = _current(citation, field)
    merged_copies.reconcile(project, [citation.pk])
    new = _current(citation, field)
    audit_log.record(project, member, Event.Kind.EDIT, summary, citation.pk, field=field.value, old=old, new=new)
    revisions.corpus_changed(project)
    if field in (Field.TITLE, Field.ABSTRACT):
        for kind in settings.JOBS_ON_NEW_TEXT:
            jobs.enqueue(kind, project)


def _current(citation: Citation, field: Field) -> Any:
    return Reference.objects.values_list(field.value, flat=True).get(citation=citation)


def _flag_possible_duplicates(member: Member, citation: Citation, field: Field, value: str) -> None:
    """Pair the citation with others that have its new identifier: the wrong one may have hidden a duplicate."""
    others = pool.citations(member.project).filter(**{f"reference__{field.value}": value}).exclude(pk=citation.pk)
    reason = f"Same {field.label}, after a correction"
    pairs = [(min(pk, citation.pk), max(pk, citation.pk), reason) for pk in others.values_list("id", flat=True)[:10]]
    possible_duplicates.add(member.project, pairs)
