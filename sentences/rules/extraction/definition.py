"""What a form asks. Answers are filed under keys that never change, so any wording can be edited mid-review."""

from enum import StrEnum
from typing import Literal

from more_itertools import map_reduce
from pydantic import BaseModel

# Fields that the evidence table can suggest, and whose agreed answers it shows in return.
DESIGN = "design"
SAMPLE_SIZE = "sample_size"
POPULATION = "population"


class Kind(StrEnum):
    TEXT = "text"
    PARAGRAPH = "paragraph"
    NUMBER = "number"
    COUNT = "count"
    DATE = "date"
    CHOICE = "choice"
    CHOICES = "choices"


KIND_NAMES = {
    Kind.TEXT: "Short text",
    Kind.PARAGRAPH: "Longer text",
    Kind.NUMBER: "Number",
    Kind.COUNT: "Whole number",
    Kind.DATE: "Date",
    Kind.CHOICE: "One choice",
    Kind.CHOICES: "Many choices",
}


class Scope(StrEnum):
    """What a field is asked about."""

    STUDY = "study"
    ARM = "arm"
    OUTCOME = "outcome"
    ASSESSED = "assessed"  # each of a list that comes from outside the form, such as a study's agreed results


class Choice(BaseModel, frozen=True):
    key: str
    label: str
    retired: bool = False  # no longer offered, but still the answer of those who chose it


class Field(BaseModel, frozen=True):
    key: str
    label: str
    kind: Kind = Kind.TEXT
    scope: Scope = Scope.STUDY
    section: str = ""
    guidance: str = ""
    choices: tuple[Choice, ...] = ()
    optional: bool = False
    essential: bool = False  # an arm's name, say, which cannot be "Not reported"
    explains: str = ""  # the key of the judgement for which this field holds the reason
    retired: bool = False  # no longer asked. Its answers are kept, and return with it
    retired_since: int = 0  # the form's revision
    asked_since: int = 0  # the form's revision. A sheet that was finished before then needs another look

    @property
    def has_choices(self) -> bool:
        return self.kind in (Kind.CHOICE, Kind.CHOICES)

    @property
    def offered(self) -> list[Choice]:
        return [choice for choice in self.choices if not choice.retired]

    @property
    def kind_name(self) -> str:
        return KIND_NAMES[self.kind]


class PlannedOutcome(BaseModel, frozen=True):
    """An outcome in the review's protocol. It has one name in every study, so that its results can be pooled."""

    key: str
    name: str
    layout: str  # a key of `layouts.LAYOUTS`: how a study is first expected to report it
    retired: bool = False


class Definition(BaseModel, frozen=True):
    fields: tuple[Field, ...] = ()
    # What the form calls a study's arms and outcomes. It does not ask for those that it has no word for.
    arm_word: Literal["", "arm", "group"] = ""
    outcome_word: Literal["", "outcome", "test"] = ""
    outcomes: tuple[PlannedOutcome, ...] = ()  # for a risk-of-bias tool, those whose results it judges
    bias_tool: str = ""  # a key of `rules.bias.tools.TOOLS`, if the form is one

    def asked(self, scope: Scope) -> list[Field]:
        return [field for field in self.fields if field.scope == scope and not field.retired]

    @property
    def sections(self) -> dict[str, list[Field]]:
        """What it asks about the study as a whole, by the title of each section."""
        return dict(map_reduce(self.asked(Scope.STUDY), keyfunc=lambda field: field.section or "Study"))

    @property
    def listed_outcomes(self) -> list[PlannedOutcome]:
        return [outcome for outcome in self.outcomes if not outcome.retired]

    @property
    def usual_layout(self) -> str:
        """How a new outcome is first taken to be reported."""
        return "two_by_two" if self.outcome_word == "test" else "events"

    @property
    def judges_results(self) -> bool:
        return bool(self.asked(Scope.ASSESSED))

    def field(self, key: str) -> Field | None:
        return next((field for field in self.fields if field.key == key), None)

    def planned(self, key: str) -> PlannedOutcome | None:
        return next((outcome for outcome in self.outcomes if outcome.key == key), None)

    @property
    def last_question_added(self) -> int:
        """The revision since which the form has asked all that it now requires."""
        required = [field for field in self.fields if not field.retired and not field.optional]
        return max((field.asked_since for field in required), default=0)
