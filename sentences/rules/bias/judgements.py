"""What a team judged, for one study or for one of its results: the plain data behind figures and tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sentences.rules.bias import fields
from sentences.rules.bias.results import Result
from sentences.rules.bias.tools import Grade, Level, Tool
from sentences.rules.extraction.study_data import Datum
from sentences.rules.quotations import Quotation

RISK_OF_BIAS = "Risk of bias"
APPLICABILITY = "Applicability concerns"
_SEVERITY = (Grade.LOW, Grade.MIDDLE, Grade.HIGH, Grade.CRITICAL)


class Column(NamedTuple):
    """One thing that is judged."""

    key: str
    code: str  # what a narrow heading calls it: D1, A1 or Overall
    name: str
    group: str  # RISK_OF_BIAS or APPLICABILITY


@dataclass(frozen=True)
class Judgement:
    level: Level | None  # None if it has not been judged, as when its domain was added later
    reason: str = ""
    quotations: list[Quotation] = field(default_factory=list)
    answers: list[tuple[str, str]] = field(default_factory=list)  # each of the team's own questions, and its answer

    @property
    def grade(self) -> Grade | None:
        return self.level.grade if self.level else None

    @property
    def label(self) -> str:
        return self.level.label if self.level else "Not judged"

    @property
    def support(self) -> str:
        """The reason and its quotations, for one cell of a table."""
        return " ".join(filter(None, [self.reason, *(quotation.cited for quotation in self.quotations)]))


@dataclass(frozen=True)
class Assessment:
    study_id: int  # of its main report
    study: str  # "Okafor 2019"
    retraction: str  # of any of its reports
    result: Result | None  # None where the tool judges a study once
    judgements: dict[str, Judgement]  # by the key of each of `columns`

    @property
    def study_label(self) -> str:
        return f"{self.study} ({self.retraction.lower()})" if self.retraction else self.study

    @property
    def title(self) -> str:
        return f"{self.study_label}: {self.result.title}" if self.result else self.study_label


class Gap(NamedTuple):
    """Something that a study which is done still lacks, or has wrong."""

    study_id: int
    study: str
    problem: str


class Appraisal(NamedTuple):
    """One tool, and everything judged with it."""

    form_id: int
    tool: Tool
    assessments: list[Assessment]  # by the name of the study
    gaps: list[Gap]


def columns(tool: Tool) -> list[Column]:
    numbered = list(enumerate(tool.asked, 1))
    found = [Column(domain.key, f"D{number}", domain.name, RISK_OF_BIAS) for number, domain in numbered]
    if tool.has_overall:
        found.append(Column(fields.OVERALL, "Overall", "Overall", RISK_OF_BIAS))
    for number, domain in numbered:
        if domain.has_applicability:
            found.append(Column(fields.applicability_key(domain.key), f"A{number}", domain.name, APPLICABILITY))
    return found


def read(tool: Tool, data: Mapping[str, Datum]) -> dict[str, Judgement]:
    """The judgements among the answers about one study or result."""
    levels = {level.label: level for level in tool.levels}
    questions = {domain.key: [each for each in domain.questions if not each.retired] for domain in tool.asked}
    found = {}
    for column in columns(tool):
        judgement, reason = data[column.key], data[fields.reason_key(column.key)]
        asked = questions.get(column.key, [])
        quoted = [judgement, reason, *(data[question.key] for question in asked)]
        found[column.key] = Judgement(
            level=levels.get(judgement.value) if isinstance(judgement.value, str) else None,
            reason=reason.text,
            quotations=_quotations(quoted),
            answers=[(question.text, data[question.key].text) for question in asked],
        )
    return found


def worst(grades: Iterable[Grade | None]) -> Grade | None:
    """The most severe of them. What is unknown outranks low and middle, since it could be worse than either."""
    present = set(grades)
    ranking = (Grade.CRITICAL, Grade.HIGH, None, Grade.NO_INFORMATION, Grade.MIDDLE, Grade.LOW, Grade.NOT_APPLICABLE)
    return next((grade for grade in ranking if grade in present), None)


def overall_doubt(tool: Tool, judged: Mapping[str, Judgement]) -> str:
    """RoB 2 and ROBINS-I both hold that a result is no less biased than its worst domain. Says so if this one is."""
    grades = {key: judgement.grade for key, judgement in judged.items()}
    overall = grades.get(fields.OVERALL)
    if not tool.is_published or overall is None or overall not in _SEVERITY:
        return ""
    for grade in reversed(_SEVERITY[_SEVERITY.index(overall) + 1 :]):
        names = [domain.name for domain in tool.asked if grades.get(domain.key) == grade]
        level = tool.level(grade)
        if names and level:
            return f"“{names[0]}” was judged “{level.label}”. In {tool.name}, the overall risk is at least that."
    return ""


def tally(assessments: Sequence[Assessment], column: Column) -> Counter[Grade | None]:
    return Counter(assessment.judgements[column.key].grade for assessment in assessments)


def outcome_names(assessments: Iterable[Assessment]) -> list[str]:
    """What the assessments can be narrowed to: each outcome and, where it has several, each of its time points."""
    by_outcome: dict[str, dict[str, Result]] = {}
    for assessment in assessments:
        if assessment.result:
            by_time = by_outcome.setdefault(assessment.result.outcome.casefold(), {})
            by_time.setdefault(assessment.result.time_point.casefold(), assessment.result)
    names = []
    for _, by_time in sorted(by_outcome.items()):
        results = list(by_time.values())
        names.append(results[0].outcome)
        if len(results) > 1:
            names += sorted(result.outcome_and_time for result in results if result.time_point)
    return names


def narrowed(assessments: Sequence[Assessment], outcome: str) -> list[Assessment]:
    """Those of one of `outcome_names`, or all of them if it is empty."""
    return [each for each in assessments if not outcome or (each.result and each.result.is_called(outcome))]


def _quotations(data: Iterable[Datum]) -> list[Quotation]:
    every = (Quotation.model_validate(quote) for datum in data for quote in datum.quotes)
    return list({quotation.cited: quotation for quotation in every}.values())
