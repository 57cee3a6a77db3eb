"""Look over a study's answers: what is still to do, what is wrong, and what was worked out from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sentences.rules.bias import checks as bias_checks
from sentences.rules.extraction import answers as stored
from sentences.rules.extraction import checks, outline, study_data, values
from sentences.rules.extraction.answers import WHOLE_STUDY, Answers
from sentences.rules.extraction.definition import SAMPLE_SIZE, Definition
from sentences.rules.extraction.outline import Question
from sentences.rules.extraction.study_data import Arm, Outcome, Result, StudyData


@dataclass
class Review:
    """Messages are by the key of the question that they belong beside."""

    required: int = 0
    unanswered: list[Question] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)  # these must be mended before finishing
    warnings: dict[str, str] = field(default_factory=dict)
    conversions: dict[str, str] = field(default_factory=dict)  # by "result/OUTCOME/ARM"


def review(form: Definition, answers: Answers, subjects: outline.Subjects | None = None) -> Review:
    found = Review()
    for group in outline.groups(form, answers, subjects):
        for question in group.every_question:
            _check_question(found, question, answers.get(question.key, {}))
    data = study_data.read(form, answers, subjects)
    if form.bias_tool:
        found.warnings.update(bias_checks.warnings(form, data))
    size = _study_size(data)
    _check_arms(found, data.arms, size, form.arm_word)
    _check_outcomes(found, data.outcomes, form.outcome_word)
    arm_sizes = {arm.id: arm.size for arm in data.arms}
    for outcome in data.outcomes:
        for result in outcome.results:
            _check_result(found, outcome, result, arm_sizes.get(result.arm or ""), size)
    return found


def _check_question(found: Review, question: Question, answer: stored.Answer) -> None:
    of = question.field
    if not of.optional:
        found.required += 1
        if not (answer.get("value") if of.essential else stored.is_answered(answer)):
            found.unanswered.append(question)
    try:
        value = values.read(of, answer)
    except values.BadValue as error:
        found.errors[question.key] = str(error)
        return
    if of is outline.LEVEL and value is not None and not study_data.is_level(value):
        found.errors[question.key] = "Type a percentage, such as 90 or 99."


def _study_size(data: StudyData) -> int | None:
    size = data.fields[SAMPLE_SIZE].value if SAMPLE_SIZE in data.fields else None
    return size if isinstance(size, int) else None


def _check_arms(found: Review, arms: Sequence[Arm], study_size: int | None, word: str) -> None:
    names = set()
    for arm in arms:
        name = arm.fields["name"].text.casefold()
        if name and name in names:
            found.errors[f"arm/{arm.id}/name"] = f"Another {word} has this name. Say what tells them apart."
        names.add(name)
    sized = [arm for arm in arms if arm.size is not None]
    together = sum(arm.size or 0 for arm in sized)
    if study_size is not None and together > study_size:
        message = (
            f"The {word}s add up to {together:,}, but the study has {study_size:,} people. "
            f"That can be right only if people are in more than one {word}, as in a crossover trial."
        )
        found.warnings[f"study/{SAMPLE_SIZE}"] = message
        found.warnings[f"arm/{sized[-1].id}/size"] = message


def _check_outcomes(found: Review, outcomes: Sequence[Outcome], word: str) -> None:
    seen = set()
    for outcome in outcomes:
        identity = (outcome.name.casefold(), outcome.time_point.casefold(), outcome.kind, outcome.measure)
        if outcome.name and outcome.time_point and identity in seen:
            found.warnings[f"outcome/{outcome.id}/time"] = f"This {word} is entered twice at this time point."
        seen.add(identity)


def _check_result(found: Review, outcome: Outcome, result: Result, arm_size: int | None, size: int | None) -> None:
    row = f"result/{outcome.id}/{result.arm or WHOLE_STUDY}"
    given = study_data.given(result.reported)
    errors = checks.impossible(outcome.layout, given, outcome.measure)
    warnings = {} if errors else checks.doubtful(outcome.layout, given, outcome.measure, arm_size, size)
    found.errors.update({f"{row}/{cell}": message for cell, message in errors.items()})
    found.warnings.update({f"{row}/{cell}": message for cell, message in warnings.items()})
    if result.converted:
        found.conversions[row] = f"{study_data.worked_out(outcome, result)}. {result.formula}"
