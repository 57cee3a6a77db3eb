"""A study's answers, read: the plain data that tables, exports and the API are made from."""

from dataclasses import dataclass, field

from sentences.rules.extraction import answers as stored
from sentences.rules.extraction import checks, conversions, outline, values
from sentences.rules.extraction.answers import WHOLE_STUDY, Answers, Quote
from sentences.rules.extraction.definition import Definition, Field, Scope
from sentences.rules.extraction.layouts import LAYOUTS, MEASURES, USUAL_LEVEL, ResultKind, cell_field
from sentences.rules.extraction.outline import Group, Question, Row

NOT_REPORTED = "Not reported"
LOWEST_LEVEL, HIGHEST_LEVEL = 50, 99.999


@dataclass(frozen=True, slots=True)
class Datum:
    """The answer to one field. It is not yet done if its text is empty."""

    text: str  # for a table: the value in words, or "Not reported"
    value: values.Value | None = None  # None too where the text is no valid value
    not_reported: bool = False
    quotes: list[Quote] = field(default_factory=list)


@dataclass(frozen=True)
class Arm:
    id: str
    name: str
    is_control: bool
    size: int | None
    fields: dict[str, Datum]  # by key, with name, role and size among them


@dataclass(frozen=True)
class Result:
    """One arm's numbers for one outcome. An effect is that arm's against the outcome's reference arm."""

    arm: str | None  # an arm's id, or None for the whole study
    reported: dict[str, Datum]  # the cells, as the paper gives them
    numbers: dict[str, float]  # those of `conversions.NEEDED` that are known. A ratio's SE is of its logarithm
    converted: list[str]  # which of those were worked out
    formula: str


@dataclass(frozen=True)
class Outcome:
    """An outcome at one time point."""

    id: str
    name: str
    time_point: str
    planned: str  # the key of the review's outcome that it is, if any
    kind: ResultKind | None
    layout: str
    unit: str
    measure: str  # of an effect: a key of `layouts.MEASURES`
    level: float  # of the intervals, in percent
    reference_arm: str | None  # of an effect
    fields: dict[str, Datum]
    results: list[Result]

    @property
    def title(self) -> str:
        return f"{self.name}, {self.time_point}" if self.time_point else self.name


@dataclass(frozen=True)
class StudyData:
    fields: dict[str, Datum]  # by key, in the form's order
    arms: list[Arm]
    outcomes: list[Outcome]
    assessed: dict[str, dict[str, Datum]]  # by subject and then by field


def read(form: Definition, answers: Answers, subjects: outline.Subjects | None = None) -> StudyData:
    data = StudyData({}, [], [], {})
    for group in outline.groups(form, answers, subjects):
        fields = _data(group.questions, answers)
        if group.scope == Scope.STUDY:
            data.fields.update(fields)
        elif group.scope == Scope.ARM:
            is_control = stored.typed(answers, f"arm/{group.id}/role") == outline.CONTROL
            size = fields["size"].value
            data.arms.append(Arm(group.id, group.title, is_control, size if isinstance(size, int) else None, fields))
        elif group.scope == Scope.OUTCOME:
            data.outcomes.append(_outcome(form, answers, group, fields, data.arms))
        else:
            data.assessed[group.id] = fields
    return data


def datum(of: Field, answer: stored.Answer) -> Datum:
    quotes = answer.get("quotes", [])
    if answer.get("not_reported"):
        return Datum(NOT_REPORTED, None, True, quotes)
    return Datum(values.shown(of, answer), values.read_or_none(of, answer), False, quotes)


def given(cells: dict[str, Datum]) -> dict[str, float]:
    """The cells that hold a valid number."""
    return {key: cell.value for key, cell in cells.items() if isinstance(cell.value, int | float)}


def is_level(value: object) -> bool:
    return isinstance(value, float) and LOWEST_LEVEL <= value <= HIGHEST_LEVEL


def worked_out(outcome: Outcome, result: Result) -> str:
    """Such as "Mean 4.33, SD 2.26". Empty if nothing was converted."""
    labels = {cell: cell_field(cell, outcome.measure).label for cell in result.converted}
    return ", ".join(f"{label} {_rounded(result.numbers[cell])}" for cell, label in labels.items())


def _rounded(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}"


def _data(questions: list[Question], answers: Answers) -> dict[str, Datum]:
    return {each.field.key: datum(each.field, answers.get(each.key, {})) for each in questions}


def _outcome(form: Definition, answers: Answers, group: Group, fields: dict[str, Datum], arms: list[Arm]) -> Outcome:
    def typed(key: str) -> str:
        return stored.typed(answers, f"outcome/{group.id}/{key}") if key in fields else ""

    kind = LAYOUTS[group.layout].kind if group.layout else None
    measure = typed("measure") if typed("measure") in MEASURES else ""
    level = values.number(typed("level")) if "level" in fields and is_level(fields["level"].value) else USUAL_LEVEL
    reference = outline.reference_arm(answers, group.id, [arm.id for arm in arms])
    return Outcome(
        id=group.id,
        name=outline.outcome_name(form, answers, group.id),
        time_point=typed("time"),
        planned=typed(outline.PLANNED),
        kind=kind,
        layout=group.layout,
        unit=typed("unit"),
        measure=measure,
        level=level,
        reference_arm=reference if kind == ResultKind.EFFECT else None,
        fields=fields,
        results=[_result(row, answers, group.layout, level, measure) for row in group.rows],
    )


def _result(row: Row, answers: Answers, layout: str, level: float, measure: str) -> Result:
    arm = None if row.arm == WHOLE_STUDY else row.arm
    reported = _data(row.questions, answers)
    numbers = given(reported)
    if checks.impossible(layout, numbers, measure):
        return Result(arm, reported, {}, [], "")
    conversion = conversions.convert(layout, numbers, level, measure)
    known = numbers | conversion.numbers
    needed = {cell: known[cell] for cell in conversions.NEEDED[LAYOUTS[layout].kind] if cell in known}
    return Result(arm, reported, needed, list(conversion.numbers), conversion.formula)
