"""Abstrackr's two exports: the JSON Lines of today's site, and the CSV of the earlier one."""

import json
import re
from collections.abc import Iterator
from typing import Any

from screening.formats import clean
from screening.formats.readers.decisions import words
from screening.formats.readers.decisions.shapes import EXCLUDE, INCLUDE, MAYBE, Carried, Note

_CODES = {"1": INCLUDE, "0": MAYBE, "-1": EXCLUDE}
_NO_CONSENSUS = ("o", "x")  # too few labels, and labels that conflict
_CSV_COLUMNS = {
    *("(internal) id", "(source) id", "pubmed id", "keywords", "abstract", "title", "journal", "authors"),
    *("tags", "consensus"),
}
_KINDS_OF_NOTE = ("general", "population", "intervention_comparator", "outcome")


def recognises(extra: dict[str, str]) -> bool:
    return "(internal) id" in extra or "resolution_labels" in extra or '"user_id":' in extra.get("labels", "")


def read(extra: dict[str, str]) -> Carried:
    return _from_csv(extra) if "(internal) id" in extra else _from_json(extra)


def read_label(value: str) -> Carried:
    """Abstrackr's 0 is a maybe, and its -1 an exclusion."""
    value = value.strip()
    if value in _NO_CONSENSUS:
        return Carried()
    decision = _coded(value)
    return Carried(decision) if decision else words.read(value)


def _coded(value: str) -> str | None:
    return _CODES.get(value.removesuffix(".0"))  # pandas writes 1.0 in a column that has gaps


def _from_csv(extra: dict[str, str]) -> Carried:
    """Beside its own columns are one for each reviewer, and notes headed "KIND notes (reviewer)"."""
    found = read_label(extra.get("consensus", ""))
    found.labels = clean.terms(extra.get("tags", ""))
    # By name, not by place: PostgreSQL does not keep the order of a stored record's columns.
    for name in sorted(extra.keys() - _CSV_COLUMNS):
        value = extra[name].strip()
        noted = re.fullmatch(r"(.+?) notes \((.*)\)", name, re.I)
        if noted and value:
            found.notes.append(_note(noted[1].lower(), value, noted[2]))
        elif decision := _coded(value):
            found.votes[name] = decision
    return found


def _from_json(extra: dict[str, str]) -> Carried:
    """`labels` holds each reviewer's vote, and `resolution_labels` how a conflict was settled."""
    found = Carried(labels=clean.each(extra.get("tags", "").splitlines()))
    for column in ("labels", "resolution_labels"):
        for label in _objects(extra.get(column, "")):
            vote = read_label(clean.storable(str(label.get("value"))))
            found.unreadable += vote.unreadable
            if vote.decision and column == "labels":
                found.votes[_reviewer(label)] = vote.decision
            elif vote.decision:
                found.decision, found.ruled_by = vote.decision, _reviewer(label)
    for note in _objects(extra.get("notes", "")):
        texts = {kind: clean.storable(str(note[kind])) for kind in _KINDS_OF_NOTE if note.get(kind)}
        found.notes += [_note(kind.replace("_", "/"), text, _reviewer(note)) for kind, text in texts.items()]
    return found


def _objects(cell: str) -> Iterator[dict[str, Any]]:
    """The reader of JSON gives a list as one line for each item. What is not an object is taken as a bare value."""
    for line in filter(None, cell.split("\n")):
        try:
            item = json.loads(line)
        except (ValueError, RecursionError):
            item = line
        yield item if isinstance(item, dict) else {"value": item}


def _reviewer(item: dict[str, Any]) -> str:
    number = f"Abstrackr user {item['user_id']}" if "user_id" in item else ""
    return clean.storable(str(item.get("email") or number))


def _note(kind: str, text: str, reviewer: str) -> Note:
    return Note(text if kind == "general" else f"{kind}: {text}", reviewer)
