"""The questions that a form puts about one study, which depend on the arms and outcomes entered so far."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sentences.rules.extraction import answers as stored
from sentences.rules.extraction.answers import WHOLE_STUDY, Answers
from sentences.rules.extraction.definition import Choice, Definition, Field, Kind, Scope
from sentences.rules.extraction.layouts import LAYOUTS, MEASURES, Layout, ResultKind, cell_field

Subjects = Mapping[str, str]  # for fields that are asked about each of an outside list: its ids and titles
CONTROL = "control"


def _choices(labels: Mapping[str, str]) -> tuple[Choice, ...]:
    return tuple(Choice(key=key, label=label) for key, label in labels.items())


NAME = Field(key="name", label="Name", essential=True)
ROLE = Field(
    key="role",
    label="Role",
    kind=Kind.CHOICE,
    essential=True,
    choices=_choices({"intervention": "Intervention", CONTROL: "Control"}),
)
GROUP_ROLE = ROLE.model_copy(update={"choices": _choices({"intervention": "Exposed", CONTROL: "Control"})})
SIZE = Field(key="size", label="Participants", kind=Kind.COUNT, guidance="Randomised or enrolled to it.")
TIME = Field(key="time", label="Time point", guidance="Such as 28 days, or end of treatment.")
THRESHOLD = Field(key="time", label="Threshold or time point", optional=True)
LAYOUT = Field(
    key="layout",
    label="Reported as",
    essential=True,
    kind=Kind.CHOICE,
    choices=_choices({key: layout.label for key, layout in LAYOUTS.items()}),
)
UNIT = Field(key="unit", label="Unit or scale", optional=True)
MEASURE = Field(key="measure", label="Effect measure", kind=Kind.CHOICE, essential=True, choices=_choices(MEASURES))
LEVEL = Field(key="level", label="Confidence level, if not 95%", kind=Kind.NUMBER, optional=True)
KEEP = "keep"  # in a consensus: whether to keep an arm or outcome that not everyone has
PLANNED = "planned"  # holds the key of the review's outcome that this one is
REFERENCE = "reference"  # holds the id of the arm that effects are measured against
BUILT_IN: dict[str, set[str]] = {
    Scope.ARM: {NAME.key, ROLE.key, SIZE.key, stored.REMOVED},
    Scope.OUTCOME: {
        NAME.key,
        TIME.key,
        LAYOUT.key,
        UNIT.key,
        MEASURE.key,
        LEVEL.key,
        PLANNED,
        REFERENCE,
        stored.REMOVED,
    },
}


@dataclass(frozen=True, slots=True)
class Question:
    key: str
    field: Field
    row: str = ""  # the title of its row, if it is a cell of results

    @property
    def label(self) -> str:
        return f"{self.row}: {self.field.label}" if self.row else self.field.label


@dataclass(frozen=True, slots=True)
class Row:
    """One arm's numbers for one outcome."""

    key: str  # with which the keys of its questions begin
    arm: str
    title: str
    questions: list[Question]


@dataclass(frozen=True)
class Group:
    """A section of the form, an arm, or an outcome at one time point."""

    scope: Scope
    id: str
    title: str
    questions: list[Question]
    layout: str = ""
    rows: list[Row] = field(default_factory=list)

    @property
    def key(self) -> str:
        return f"{self.scope}/{self.id}"

    @property
    def every_question(self) -> list[Question]:
        return [*self.questions, *(question for row in self.rows for question in row.questions)]


def groups(form: Definition, answers: Answers, subjects: Subjects | None = None) -> list[Group]:
    arms = [_arm(form, answers, arm) for arm in stored.item_ids(answers, Scope.ARM)] if form.arm_word else []
    outcome_ids = stored.item_ids(answers, Scope.OUTCOME) if form.outcome_word else []
    outcomes = [_outcome(form, answers, outcome, arms) for outcome in outcome_ids]
    assessed = [
        Group(Scope.ASSESSED, subject, title, _questions(f"assessed/{subject}", form.asked(Scope.ASSESSED)))
        for subject, title in (subjects or {}).items()
    ]
    return [*_sections(form), *arms, *outcomes, *assessed]


def built_in_choice(form: Definition, key: str) -> Field | None:
    """The built-in field with this key, if it has choices that are the same in every study."""
    fields = (_role_field(form), _planned_field(form), LAYOUT, MEASURE)
    return next((each for each in fields if each.key == key), None)


def outcome_name(form: Definition, answers: Answers, outcome: str) -> str:
    planned = form.planned(stored.typed(answers, f"outcome/{outcome}/{PLANNED}"))
    return planned.name if planned else stored.typed(answers, f"outcome/{outcome}/name")


def title(form: Definition, answers: Answers, scope: str, item: str) -> str:
    """Of an arm or an outcome."""
    if scope == Scope.ARM:
        return stored.typed(answers, f"arm/{item}/name") or f"Unnamed {form.arm_word}"
    name = outcome_name(form, answers, item) or f"Unnamed {form.outcome_word}"
    time = stored.typed(answers, f"outcome/{item}/time")
    return f"{name}, {time}" if time else name


def reference_arm(answers: Answers, outcome: str, arms: list[str]) -> str | None:
    """The arm that was chosen, or else the only control. A program may choose one by its name."""
    chosen = stored.typed(answers, f"outcome/{outcome}/{REFERENCE}")
    if chosen in arms:
        return chosen
    for arm in arms:
        if chosen and chosen.casefold() == stored.typed(answers, f"arm/{arm}/name").casefold():
            return arm
    controls = [arm for arm in arms if stored.typed(answers, f"arm/{arm}/role") == CONTROL]
    return controls[0] if len(controls) == 1 and len(arms) > 1 else None


def _sections(form: Definition) -> Iterator[Group]:
    for number, (section, fields) in enumerate(form.sections.items(), 1):
        yield Group(Scope.STUDY, str(number), section, _questions("study", fields))


def _arm(form: Definition, answers: Answers, arm: str) -> Group:
    fields = [NAME, _role_field(form), SIZE, *form.asked(Scope.ARM)]
    return Group(Scope.ARM, arm, title(form, answers, Scope.ARM, arm), _questions(f"arm/{arm}", fields))


def _role_field(form: Definition) -> Field:
    return ROLE if form.arm_word == "arm" else GROUP_ROLE


def _outcome(form: Definition, answers: Answers, outcome: str, arms: list[Group]) -> Group:
    prefix = f"outcome/{outcome}"
    layout_key = stored.typed(answers, f"{prefix}/layout")
    layout = LAYOUTS.get(layout_key)
    fields = _naming_fields(form, stored.typed(answers, f"{prefix}/{PLANNED}"))
    fields += [TIME if form.outcome_word == "outcome" else THRESHOLD, LAYOUT]
    rows = []
    if layout:
        fields += _layout_fields(layout, answers, outcome, arms)
        measure = stored.typed(answers, f"{prefix}/measure") if layout.kind == ResultKind.EFFECT else ""
        cells = [cell_field(cell, measure) for cell in layout.cells]
        for arm, name in _row_titles(layout, answers, outcome, arms).items():
            key = f"result/{outcome}/{arm}"
            rows.append(Row(key, arm, name, _questions(key, cells, name)))
    questions = _questions(prefix, [*fields, *form.asked(Scope.OUTCOME)])
    heading = title(form, answers, Scope.OUTCOME, outcome)
    return Group(Scope.OUTCOME, outcome, heading, questions, layout_key if layout else "", rows)


def _naming_fields(form: Definition, planned: str) -> list[Field]:
    """One of the review's outcomes takes its name from the form."""
    if not form.outcomes:
        return [NAME]
    return [_planned_field(form)] if form.planned(planned) else [_planned_field(form), NAME]


def _planned_field(form: Definition) -> Field:
    choices = tuple(Choice(key=each.key, label=each.name, retired=each.retired) for each in form.outcomes)
    return Field(
        key=PLANNED,
        label=f"Review {form.outcome_word}",
        kind=Kind.CHOICE,
        choices=choices,
        optional=True,
        essential=True,
    )


def _layout_fields(layout: Layout, answers: Answers, outcome: str, arms: list[Group]) -> list[Field]:
    fields = []
    if layout.kind == ResultKind.CONTINUOUS:
        fields.append(UNIT)
    if layout.kind == ResultKind.EFFECT:
        fields.append(MEASURE)
        if len(arms) > 1:
            is_known = reference_arm(answers, outcome, [arm.id for arm in arms]) is not None
            choices = _choices({arm.id: arm.title for arm in arms})
            label = "Compared with, if not the control" if is_known else "Compared with"
            fields.append(
                Field(key=REFERENCE, label=label, kind=Kind.CHOICE, choices=choices, optional=is_known, essential=True)
            )
    if layout.has_interval:
        fields.append(LEVEL)
    return fields


def _row_titles(layout: Layout, answers: Answers, outcome: str, arms: list[Group]) -> dict[str, str]:
    titles = {arm.id: arm.title for arm in arms}
    if layout.kind == ResultKind.DIAGNOSTIC:
        titles = {}
    if layout.kind == ResultKind.EFFECT:
        titles.pop(reference_arm(answers, outcome, list(titles)) or "", None)
    # Numbers that were typed before the arms were added must not drop out of sight.
    is_in_use = any(stored.typed(answers, f"result/{outcome}/{WHOLE_STUDY}/{cell}") for cell in layout.cells)
    if is_in_use or not titles:
        titles[WHOLE_STUDY] = "Whole study"
    return titles


def _questions(prefix: str, fields: list[Field], row: str = "") -> list[Question]:
    return [Question(f"{prefix}/{each.key}", each, row) for each in fields]
