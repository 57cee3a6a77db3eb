"""Siftwell's own exports.

Each stage has the columns STAGE_decision, STAGE_reason and STAGE_votes. `decision`, `reasons` and `vote: NAME` repeat
the stage that was exported. They are the ones that people edit, so for that stage they have the last word.
"""

import re
from dataclasses import replace

from screening.formats.conventions import own_columns
from screening.formats.readers.decisions import words
from screening.formats.readers.decisions.shapes import (
    ABSTRACT,
    AWAITING,
    EXCLUDE,
    FULLTEXT,
    INCLUDE,
    MAYBE,
    NOT_RETRIEVED,
    ONGOING,
    Carried,
    Note,
)

DECISION, REASONS, TAGS, NOTES, VOTE_PREFIX = "decision", "reasons", "tags", "notes", "vote: "
STAGE = "decision_stage"  # only in an export of full texts

_VOTE = re.compile(
    r"(?P<name>.*?)(?P<ruling> \(ruling\))?: (?P<vote>include|maybe|exclude|not_retrieved|ongoing|awaiting)"
    r"(?: \((?P<reason>.*)\))?",
    re.S,
)
_AT_FULLTEXT = {
    "not retrieved": NOT_RETRIEVED,
    "ongoing": ONGOING,
    "awaiting": AWAITING,
    "awaiting classification": AWAITING,
}


def recognises(extra: dict[str, str]) -> bool:
    """Without one of these columns, a table's "notes" and "tags" are a database's, and not a reviewer's."""
    return DECISION in extra or f"{ABSTRACT}_decision" in extra or bool(_vote_columns(extra))


def names_stages(extra: dict[str, str]) -> bool:
    return bool(extra.get(f"{ABSTRACT}_decision"))


def read(extra: dict[str, str], newer: Carried | None = None) -> Carried:
    """`newer` is what another tool has added since the export."""
    stages = {stage: _stage(extra, stage) for stage in (ABSTRACT, FULLTEXT)}
    exported = _exported_stage(extra, stages[FULLTEXT])
    stages[exported] = _as_edited(stages[exported], extra, exported)
    if newer:
        stages[exported] = _overtaken(stages[exported], newer)

    found, fulltext = stages[ABSTRACT], stages[FULLTEXT]
    notes = [Note(extra[NOTES])] if extra.get(NOTES) else []
    found.notes = notes + found.notes + fulltext.notes
    found.labels = own_columns.split(extra.get(TAGS, "")) + found.labels + fulltext.labels
    found.unreadable += fulltext.unreadable
    if fulltext.has_decisions:
        found.fulltext = replace(fulltext, notes=[], labels=[], unreadable=[])
        if not found.has_decisions:
            found.decision = INCLUDE
    return found


def added_to(earlier: Carried, extra: dict[str, str]) -> Carried:
    """Another tool's export, to which someone has added a column such as `decision`."""
    return _overtaken(earlier, read(extra))


def _stage(extra: dict[str, str], stage: str) -> Carried:
    outcome = extra.get(f"{stage}_decision", "")
    found = _cell(outcome, stage)
    reason = extra.get(f"{stage}_reason", "")
    if reason:
        found.reasons = [reason]
    ruled_by = None
    for entry in own_columns.split(extra.get(f"{stage}_votes", "")):
        vote = _VOTE.fullmatch(entry)
        if vote is None:
            found.unreadable.append(entry)
        elif vote["ruling"]:
            ruled_by = vote["name"]
        else:
            found.votes[vote["name"]] = vote["vote"]
            if vote["vote"] == EXCLUDE and (vote["reason"] or "") != reason:
                found.own_reasons[vote["name"]] = vote["reason"] or ""

    # A question that was reopened is in conflict although its votes agree. A ruling of "maybe" keeps it so.
    opinions = {(vote, found.own_reasons.get(name)) for name, vote in found.votes.items()}
    if outcome == "conflict" and (ruled_by is not None or len(opinions) < 2):
        found.decision, found.ruled_by = MAYBE, ruled_by or ""
    elif found.decision:
        found.ruled_by = ruled_by
    return found


def _cell(value: str, stage: str) -> Carried:
    spelling = value.strip().lower().replace("_", " ")
    if stage == FULLTEXT and spelling in _AT_FULLTEXT:
        return Carried(_AT_FULLTEXT[spelling])
    return words.read(value)


def _vote_columns(extra: dict[str, str]) -> dict[str, str]:
    return {name.removeprefix(VOTE_PREFIX): value for name, value in extra.items() if name.startswith(VOTE_PREFIX)}


def _exported_stage(extra: dict[str, str], fulltext: Carried) -> str:
    if extra.get(STAGE) == FULLTEXT:
        return FULLTEXT
    # Release 0.1.0 wrote no such column. Its full-text exports are known by repeating that stage's columns.
    outcome = extra.get(f"{FULLTEXT}_decision")
    votes = {name: vote for name, vote in _vote_columns(extra).items() if vote}
    repeats_fulltext = bool(outcome) and extra.get(DECISION) == outcome and votes == fulltext.votes
    return FULLTEXT if repeats_fulltext and outcome != extra.get(f"{ABSTRACT}_decision") else ABSTRACT


def _as_edited(found: Carried, extra: dict[str, str], stage: str) -> Carried:
    outcome = extra.get(f"{stage}_decision", "")
    # Where both stages ended alike, a 0.1.0 export does not show which of them the `vote:` columns are from.
    is_ambiguous = bool(outcome) and stage == ABSTRACT and outcome == extra.get(f"{FULLTEXT}_decision")
    for name, value in ({} if is_ambiguous else _vote_columns(extra)).items():
        vote = _cell(value, stage)
        found.unreadable += vote.unreadable
        if vote.decision:
            found.votes[name] = vote.decision
        if vote.reasons:
            found.own_reasons[name] = vote.reasons[0]
    found.reasons = own_columns.split(extra.get(REASONS, "")) or found.reasons
    if extra.get(DECISION, outcome) == outcome:
        return found
    return _overtaken(found, _cell(extra[DECISION], stage))


def _overtaken(found: Carried, newer: Carried) -> Carried:
    """A later decision settles the stage. The earlier votes stay on record beneath it."""
    found.notes += newer.notes
    found.labels += newer.labels
    found.unreadable += newer.unreadable
    if not newer.has_decisions:
        return found
    found.votes |= newer.votes
    found.reasons = newer.reasons or found.reasons
    opinions = set(newer.votes.values())
    decision = newer.decision or (opinions.pop() if len(opinions) == 1 else None)
    if decision != found.decision:
        reopens = decision == MAYBE and found.decision is not None
        found.decision, found.ruled_by = decision, "" if reopens else None
    return found
