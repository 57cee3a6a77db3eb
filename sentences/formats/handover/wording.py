"""A study's characteristics and results in words, for a manuscript and for RevMan."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sentences.formats.handover.review import NOT_EXTRACTED, Study, text_of
from sentences.rules.extraction.definition import Definition, Field, Scope
from sentences.rules.extraction.layouts import MEASURES, cell_field
from sentences.rules.extraction.study_data import NOT_REPORTED, Datum, Outcome, Result

# How a result reads when every cell has a number.
_PATTERNS = {
    "events": "{events}/{total}",
    "percent": "{percent}% of {total}",
    "mean_sd": "Mean {mean} (SD {sd}), N = {total}",
    "mean_se": "Mean {mean} (SE {se}), N = {total}",
    "mean_ci": "Mean {mean} ({level:g}% CI {lower} to {upper}), N = {total}",
    "quartiles": "Median {median} (IQR {q1} to {q3}), N = {total}",
    "range": "Median {median} (range {minimum} to {maximum}), N = {total}",
    "quartiles_range": "Median {median} (IQR {q1} to {q3}; range {minimum} to {maximum}), N = {total}",
    "two_by_two": "TP {tp}, FP {fp}, FN {fn}, TN {tn}",
    "effect_ci": "{measure} {estimate} ({level:g}% CI {lower} to {upper})",
    "effect_se": "{measure} {estimate} ({se_label} {se})",
}


class Line(NamedTuple):
    label: str
    text: str


def sections(form: Definition, study: Study) -> dict[str, list[Line]]:
    """The answers about the study as a whole, by the form's sections."""
    found = {title: _lines(fields, study.data.fields) for title, fields in form.sections.items()}
    return {title: lines for title, lines in found.items() if lines}


def arms(form: Definition, study: Study) -> list[Line]:
    lines = []
    for arm in study.data.arms:
        size = f"Participants: {arm.fields['size'].text or NOT_EXTRACTED}"
        name = f"{arm.name} (control)" if arm.is_control else arm.name
        lines.append(Line(name, "; ".join([size, *answers(form.asked(Scope.ARM), arm.fields)])))
    return lines


def outcomes(form: Definition, study: Study) -> list[Line]:
    asked = form.asked(Scope.OUTCOME)
    return [Line(outcome.title, "; ".join(answers(asked, outcome.fields))) for outcome in study.data.outcomes]


def answers(fields: Iterable[Field], data: Mapping[str, Datum]) -> list[str]:
    return [f"{label}: {text}" for label, text in _lines(fields, data)]


def _lines(fields: Iterable[Field], data: Mapping[str, Datum]) -> list[Line]:
    lines = [Line(field.label, text_of(field, data[field.key])) for field in fields]
    return [line for line in lines if line.text]


def time_point(outcome: Outcome) -> str:
    return outcome.fields["time"].text


def reported(outcome: Outcome, result: Result) -> str:
    """In the paper's own figures."""
    cells = result.reported
    if all(cell.not_reported for cell in cells.values()):
        return NOT_REPORTED
    measure = MEASURES.get(outcome.measure, "Effect")
    labels = {key: cell_field(key, outcome.measure).label for key in cells} | {"estimate": measure}
    if all(cell.value is not None for cell in cells.values()):
        typed = {key: cell.text for key, cell in cells.items()}
        return _PATTERNS[outcome.layout].format(
            **typed, level=outcome.level, measure=measure, se_label=labels.get("se")
        )
    return "; ".join(f"{labels[key]}: {cell.text or NOT_EXTRACTED}" for key, cell in cells.items())
