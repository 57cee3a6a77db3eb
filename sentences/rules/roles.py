"""What a study has in a role: its population, interventions, comparators or outcomes.

The entries start as the list that a reviewer saved for the cell or, if there is none, the tagger's summaries of the
study's reports. Words that reviewers have marked in the abstract since then add, move and remove entries.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from more_itertools import unique_everseen

from sentences.rules import cells, concepts, predictions
from sentences.rules.cells import Cell, Entry, are_near_repeats
from sentences.rules.corrections import Edit
from sentences.rules.report import Report
from sentences.rules.tags import Mark

_ABOVE_ANY_CONFIDENCE = 2  # the tagger's run from 0 to 1
_OTHER_ARM = {"intervention": "comparator", "comparator": "intervention"}
MarkedWords = tuple[Mark, Entry]


def cell(reports: Sequence[Report], role: str, edits: list[Edit]) -> Cell:
    saved = [edit for edit in edits if edit.value]
    if not saved:
        suggested = _suggested(reports, role)
        entries = cells.joined(_with_marks(suggested, reports, role, _marked(reports, after=0)))
        # A cell that reviewers have emptied stays empty.
        return Cell(role, entries if entries or suggested else _quotation(reports, role), edits)

    rows = [row for edit in saved for row in edit.value["entries"]]
    rows = list(unique_everseen(rows, key=lambda row: row["text"].casefold()))
    entries = [_saved_entry(row, reports, role) for row in rows]
    marked_since = _marked(reports, after=max(edit.id for edit in saved))
    return Cell(role, _saved_with_marks(entries, reports, role, marked_since), edits)


def entry_at(report: Report, start: int, end: int, *, confirmed: bool = False, in_title: bool = False) -> Entry:
    """The entry that these characters of a report's abstract or title make."""
    text = report.title if in_title else report.abstract
    words = " ".join(text[start:end].split())
    name = concepts.name(text, start, end, report.short_forms)
    if in_title:
        return Entry(words, confirmed, report.id, report.title, "title", name)
    sentence = report.tags.sentence_at(start)
    source, anchor = (sentence.text, f"s{sentence.start}") if sentence else ("", "")
    return Entry(words, confirmed, report.id, source, anchor, name, span=(start, end))


def _suggested(reports: Sequence[Report], role: str) -> list[Entry]:
    """The tagger's entries. Where reports disagree about which arm is the control, the main report decides."""
    main, *further = reports
    entries = list(_predicted(main, role))
    for report in further:
        other_arms = list(_predicted(main, _OTHER_ARM[role])) if role in _OTHER_ARM else []
        for entry in _predicted(report, role):
            if not any(are_near_repeats(entry, arm) for arm in other_arms):
                entries.append(entry)
    return entries


def _predicted(report: Report, role: str) -> Iterator[Entry]:
    if report.prediction is None:
        return
    if _was_settled_in_first_release(report, role):
        yield from (
            entry_at(report, mark.start, mark.end, confirmed=True) for mark in report.marks if mark.label == role
        )
        return
    summary = predictions.summary(report.prediction)
    if summary is None:
        yield from _phrases_outside_background(report, role)
        return
    by_role = {
        "population": summary.population,
        "intervention": summary.interventions,
        "comparator": summary.comparators,
        "outcome": summary.primary_outcomes + summary.other_outcomes,
    }
    for each in by_role[role]:
        entry = entry_at(report, each.start, each.end, in_title=each.source == "title")
        yield replace(entry, primary=role == "outcome" and each in summary.primary_outcomes)


def _was_settled_in_first_release(report: Report, role: str) -> bool:
    """In 0.1.0 a reviewer settled a cell by confirming every sentence. A newer tagger adds nothing to such a cell."""
    if not any(mark.label == role for mark in report.marks):
        return False
    return all(each.confirmed and "accepted" not in each.correction for each in report.tags.sentences)


def _phrases_outside_background(report: Report, role: str) -> Iterator[Entry]:
    """Stands in for the summary until a prediction stored by 0.1.0 has been made again."""
    for sentence in report.tags.sentences:
        if sentence.labels != ["background"]:
            yield from (entry_at(report, each.start, each.end) for each in sentence.phrases if each.label == role)


def _saved_entry(row: dict[str, Any], reports: Sequence[Report], role: str) -> Entry:
    """Only the text is stored, so that it outlasts the abstract. Its source is looked up each time."""
    text = row["text"]
    found = _find(text, reports, role)
    if found is None:
        found = Entry(text, True, reports[0].id, name=concepts.name(text, 0, len(text), reports[0].short_forms))
    is_quotation = not row["typed"] and found.anchor != "title" and text == " ".join(found.source.split())
    return replace(
        found, text=text, confirmed=True, primary=row["primary"], typed=row["typed"], is_quotation=is_quotation
    )


def _find(text: str, reports: Sequence[Report], role: str) -> Entry | None:
    for report in reports:
        for entry in _predicted(report, role):
            if entry.text == text:
                return entry
        for in_title, words in ((False, report.abstract), (True, report.title)):
            span = concepts.find(text, words)
            if span:
                return entry_at(report, *span, in_title=in_title)
    return None


def _marked(reports: Sequence[Report], after: int) -> list[MarkedWords]:
    return [
        (mark, entry_at(report, mark.start, mark.end, confirmed=True))
        for report in reports
        for mark in report.marks
        if mark.edit_id > after
    ]


def _with_marks(entries: list[Entry], reports: Sequence[Report], role: str, marked: list[MarkedWords]) -> list[Entry]:
    """Words marked with the role take the place of an entry that they overlap. The others go at the end."""
    redrawn = [words for mark, words in marked if mark.label == role and not mark.accepted]
    kept = []
    for entry in entries:
        in_its_place = [replace(words, primary=entry.primary) for words in redrawn if _shared_length(entry, words)]
        if in_its_place:
            kept += in_its_place
        elif not _is_overruled(entry, reports, role, marked):
            kept.append(entry)
    return kept + [words for mark, words in marked if mark.label == role and _counts(mark, words, marked)]


def _saved_with_marks(
    entries: list[Entry], reports: Sequence[Report], role: str, marked: list[MarkedWords]
) -> list[Entry]:
    """Marks never reword a saved entry, and never remove one that a reviewer typed."""
    kept = [entry for entry in entries if entry.typed or not _is_overruled(entry, reports, role, marked)]
    added = cells.joined(words for mark, words in marked if mark.label == role and not mark.accepted)
    return kept + [words for words in added if not any(are_near_repeats(words, entry) for entry in kept)]


def _counts(mark: Mark, words: Entry, marked: list[MarkedWords]) -> bool:
    """An arm that was only accepted gives way to a reviewer who marks it as the other arm."""
    return not (mark.accepted and _is_marked_as(words, _OTHER_ARM.get(mark.label), marked))


def _is_marked_as(entry: Entry, role: str | None, marked: list[MarkedWords]) -> bool:
    return any(mark.label == role and not mark.accepted and are_near_repeats(entry, words) for mark, words in marked)


def _is_overruled(entry: Entry, reports: Sequence[Report], role: str, marked: list[MarkedWords]) -> bool:
    """Whether reviewers' marks say that the study does not have this entry in this role."""
    if not marked or _is_marked_as(entry, role, marked):
        return False
    if _is_marked_as(entry, _OTHER_ARM.get(role), marked):
        return True
    is_doubted = any(
        are_near_repeats(entry, words) or 2 * _shared_length(entry, words) >= len(entry.text)
        for mark, words in marked
        if mark.label != role and not mark.accepted
    )
    # Unmarking one mention, say in the background, does not remove what another mention still names.
    return is_doubted and not any(are_near_repeats(entry, mention) for mention in _mentions(reports, role))


def _mentions(reports: Sequence[Report], role: str) -> Iterator[Entry]:
    for report in reports:
        yield from _phrases_outside_background(report, role)


def _shared_length(one: Entry, other: Entry) -> int:
    if one.report != other.report or one.span is None or other.span is None:
        return 0
    return max(0, min(one.span[1], other.span[1]) - max(one.span[0], other.span[0]))


def _quotation(reports: Sequence[Report], role: str) -> list[Entry]:
    """For a cell with no entry, the surest sentence of that role, unless a reviewer has ruled out some of its words."""
    candidates = []
    for report in reports:
        for sentence in report.tags.sentences:
            if not sentence.has_label(role) or any(not mark.accepted for mark in sentence.marks()):
                continue
            if role == "intervention" and _names_a_comparator(sentence.text, reports):
                continue
            text = " ".join(sentence.text.split())
            confirmed = "labels" in sentence.correction
            entry = Entry(text, confirmed, report.id, sentence.text, f"s{sentence.start}", text, is_quotation=True)
            # Confirming a sentence must not change which is quoted, so only a label that a reviewer added comes first.
            candidates.append((sentence.predicted.get(role, _ABOVE_ANY_CONFIDENCE), entry))
    if not candidates:
        return []
    _, surest = max(candidates, key=lambda candidate: candidate[0])
    return [surest]


def _names_a_comparator(sentence: str, reports: Sequence[Report]) -> bool:
    comparators = [*_suggested(reports, "comparator"), *_mentions(reports, "comparator")]
    return any(concepts.is_within(entry.name, sentence) for entry in comparators)
