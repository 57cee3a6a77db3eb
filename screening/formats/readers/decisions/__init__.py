"""The decisions, reasons, notes and labels that records carry from other tools. Each tool has a module."""

from dataclasses import replace

from screening.formats.conventions import own_notes
from screening.formats.readers.decisions import abstrackr, asreview, covidence, headers, own, rayyan, words
from screening.formats.readers.decisions.own import DECISION, NOTES, REASONS, STAGE, TAGS, VOTE_PREFIX
from screening.formats.readers.decisions.shapes import (
    ABSTRACT,
    EXCLUDE,
    FULLTEXT,
    INCLUDE,
    MAYBE,
    Ballot,
    Carried,
    Note,
)
from screening.formats.record import Record

__all__ = [
    "DECISION",
    "EXCLUDE",
    "INCLUDE",
    "MAYBE",
    "NOTES",
    "REASONS",
    "STAGE",
    "TAGS",
    "VOTE_PREFIX",
    "Ballot",
    "Carried",
    "Note",
    "carried",
]


def carried(
    record: Record, label_column: str | None = None, *, decide_all: str | None = None, stage: str = ABSTRACT
) -> Carried:
    """What the record brings along.

    With `label_column`, that column alone gives the decision. `decide_all` is the decision on every record of the
    file. `stage` is the one at which the decisions were made, unless the file says so itself.
    """
    extra = own_notes.lifted(headers.in_lower_case(record.extra))
    found = _from_its_tool(extra)
    if decide_all:
        found = Carried(decide_all, reasons=found.reasons, notes=found.notes, labels=found.labels)
    elif label_column:
        value = (record.extra | extra).get(label_column, "")
        cell = abstrackr.read_label(value) if abstrackr.recognises(extra) else words.read(value)
        remarks = [note for note in cell.notes if note not in found.notes]  # a column headed "decision" is read twice
        found = replace(cell, reasons=cell.reasons or found.reasons, notes=found.notes + remarks, labels=found.labels)
    elif found.decision is None and len(set(found.votes.values())) == 1:
        found.decision = next(iter(found.votes.values()))

    has_own_stages = own.names_stages(extra) and not (decide_all or label_column)
    if stage == FULLTEXT and found.has_decisions and not has_own_stages:
        # Whatever became of its full text, it was included on title and abstract first.
        fulltext = replace(found, notes=[], labels=[], unreadable=[], fulltext=None)
        return Carried(INCLUDE, notes=found.notes, labels=found.labels, unreadable=found.unreadable, fulltext=fulltext)
    return found


def _from_its_tool(extra: dict[str, str]) -> Carried:
    if abstrackr.recognises(extra):
        return abstrackr.read(extra)
    notes = extra.get(NOTES) or extra.get("Notes", "")
    is_own = own.recognises(extra)
    # Siftwell never exports another tool's marks. Where its export has some, they were added later.
    if rayyan.recognises(notes):
        if own.names_stages(extra):
            return own.read(extra | {NOTES: rayyan.without_marks(notes)}, newer=rayyan.read(notes))
        if not words.decision_of(extra.get(DECISION, "")):  # which someone has added to Rayyan's export
            return rayyan.read(notes)
        return own.added_to(rayyan.read(notes), extra | {NOTES: ""})
    if asreview.recognises(extra, notes):
        found = asreview.read(extra, notes)
        return own.read(extra | {NOTES: asreview.without_marks(notes)}, newer=found) if is_own else found
    if covidence.recognises(extra, notes) and not own.names_stages(extra):
        listed = covidence.read(extra, notes)
        return own.added_to(listed, extra | {NOTES: "", TAGS: ""}) if is_own else listed
    return own.read(extra) if is_own else Carried()
