"""Which results belong together. RevMan calls each such group an outcome, and the R script pools each."""

from collections import Counter
from typing import NamedTuple

from more_itertools import map_reduce

from sentences.formats.handover.review import Review, Study
from sentences.rules.extraction.conversions import NEEDED
from sentences.rules.extraction.layouts import CELLS, ResultKind
from sentences.rules.extraction.study_data import Outcome, Result


class Entry(NamedTuple):
    """What one study gives for an analysis."""

    study: Study
    outcome: Outcome


def of(review: Review) -> dict[str, list[Entry]]:
    """By name, whatever its capitals.

    One of the review's own outcomes is one analysis, since the team chose it for each study: "day 28" and "day 29" go
    together. Once a study gives it at two time points, each time point is its own, as for any other outcome.
    """
    entries = [Entry(study, outcome) for study in review.studies for outcome in study.data.outcomes if outcome.kind]
    times = {(study.id, outcome.planned, outcome.time_point.casefold()) for study, outcome in entries}
    times_given = Counter((study_id, planned) for study_id, planned, _ in times)
    by_time_point = {planned for (_, planned), number in times_given.items() if number > 1}

    def name(entry: Entry) -> str:
        is_whole = review.form.planned(entry.outcome.planned) and entry.outcome.planned not in by_time_point
        return " ".join((entry.outcome.name if is_whole else entry.outcome.title).split())

    grouped = map_reduce(entries, keyfunc=lambda entry: name(entry).casefold())
    return {name(group[0]): group for _, group in sorted(grouped.items())}


def lacking(outcome: Outcome, result: Result) -> list[str]:
    """The names of the numbers that an analysis needs and this result does not have."""
    assert outcome.kind
    needed = ("estimate", "se") if outcome.kind == ResultKind.EFFECT else NEEDED[outcome.kind]
    is_spread = {"sd", "se"}
    return [
        CELLS[cell].label
        for cell in needed
        if cell not in result.numbers or (cell in is_spread and result.numbers[cell] == 0)
    ]
