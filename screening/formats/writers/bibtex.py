"""Records as BibTeX that reference managers import, and that Siftwell reads back unchanged."""

import re
from collections.abc import Iterable, Iterator, Sequence

from screening.formats import retractions
from screening.formats.conventions import author_names, latex, own_columns
from screening.formats.conventions.bibtex_fields import AS_GIVEN, EXTRA_PREFIX, KINDS, OWN_NAMES
from screening.formats.record import Record


def write(records: Iterable[Record], extra: Sequence[str]) -> Iterator[bytes]:
    extra_fields = {_extra_field(number, name): name for number, name in enumerate(extra, 1)}
    for position, record in enumerate(records, 1):
        kinds = (kind for kind, name in KINDS.items() if name in record.publication_types)
        lines = [f"@{next(kinds, 'article')}{{{_key(record, position)},"]
        for name, value in _fields(record, extra_fields).items():
            if value or name == "siftwell_id":  # even when empty, it marks the entry as Siftwell's own
                lines.append(f"  {name} = {{{value}}},")
        yield "\n".join([*lines, "}", "", ""]).encode(errors="replace")


def _key(record: Record, position: int) -> str:
    """Such as Berg2020_1."""
    surname = re.split("[, ]", record.authors[0])[0] if record.authors else ""
    letters = re.sub(r"[^A-Za-z]", "", surname)
    return f"{letters}{record.year or ''}_{position}"


def _extra_field(number: int, name: str) -> str:
    slug = re.sub(r"[^a-z\d]+", "-", name.lower(), flags=re.A)[:20]
    return f"{EXTRA_PREFIX}{number}-{slug}"


def _fields(record: Record, extra_fields: dict[str, str]) -> dict[str, str]:
    fields = {OWN_NAMES.get(name, name): latex.encode(text) for name, text in own_columns.flatten(record).items()}
    authors = [author_names.surname_first(name) for name in record.authors]
    if authors == record.authors:
        del fields[OWN_NAMES["authors"]]
    fields["author"] = " and ".join(_author(name) for name in authors)
    for name in AS_GIVEN:
        fields[name] = re.sub(r"[{}\\]", lambda match: latex.encode(match[0]), getattr(record, name))
    # A bibliography prints the note, and reference managers keep it. Neither knows the field with the types.
    if retraction := retractions.status("", record.publication_types):
        fields["note"] = retractions.PUBLICATION_TYPES[retraction]
    for field, name in extra_fields.items():
        if value := record.extra.get(name):
            fields[field] = latex.encode(f"{name} = {value}")
    return fields


def _author(name: str) -> str:
    """In braces where BibTeX would otherwise split the name or turn it round."""
    encoded = latex.encode(name)
    if author_names.is_group(encoded) or re.search(r"\b(?:and|AND|others)\b", encoded):
        return f"{{{encoded}}}"
    return encoded
