"""RevMan's risk-of-bias file. A review there has one tool: RoB 2 by result, or one like RoB 1 by study."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sentences.formats.handover import manuscript
from sentences.formats.handover.review import Finding, Review
from sentences.rules.bias import judgements
from sentences.rules.bias.judgements import Appraisal
from sentences.rules.bias.tools import OWN, ROB2, Grade, Tool

_ROB2_DOMAINS = {
    "d1": "Bias arising from the randomization process",
    "d2": "Bias due to deviations from intended interventions",
    "d3": "Bias due to missing outcome data",
    "d4": "Bias in measurement of the outcome",
    "d5": "Bias in selection of the reported result",
    "overall": "Overall bias",
}
_ROB1_WORDS = {Grade.LOW: "Low risk", Grade.MIDDLE: "Unclear risk", Grade.HIGH: "High risk"}
_ROB2_WORDS = _ROB1_WORDS | {Grade.MIDDLE: "Some concerns"}


@dataclass
class Table:
    header: list[str] = field(default_factory=list)
    rows: list[dict[str, object]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def table(review: Review, studies: Mapping[int, str], outcomes: Mapping[tuple[int, str], str]) -> Table:
    """`studies` and `outcomes` are the names in the other files: by the study's id, and by that and the outcome's."""
    fitting = [each for each in review.appraisals if each.assessments and _fits(each.tool)]
    chosen = min(fitting, key=lambda each: each.tool.key != ROB2.key, default=None)
    found = _table(chosen, studies, outcomes) if chosen else Table()
    for appraisal in review.appraisals:
        if not appraisal.assessments:
            message = f"{appraisal.tool.name} is left out, since none of its judgements is settled yet."
            found.findings.append(Finding(appraisal.form_id, None, "", message))
        elif appraisal is not chosen:
            message = (
                f"{appraisal.tool.name} is left out. RevMan imports one tool: RoB 2, or one that judges each study as "
                "low, unclear or high. Use its Word table."
            )
            found.findings.append(Finding(appraisal.form_id, None, "", message))
    return found


def _fits(tool: Tool) -> bool:
    if tool.key == OWN.key:
        return not tool.per_result and all(level.grade in _ROB1_WORDS for level in tool.levels)
    return tool.key == ROB2.key


def _table(appraisal: Appraisal, studies: Mapping[int, str], outcomes: Mapping[tuple[int, str], str]) -> Table:
    is_rob2 = appraisal.tool.key == ROB2.key
    words = _ROB2_WORDS if is_rob2 else _ROB1_WORDS
    domains = {column.key: column.name for column in judgements.columns(appraisal.tool)}
    if is_rob2:
        domains = {key: _ROB2_DOMAINS.get(key, name) for key, name in domains.items()}
    gaps = [Finding(appraisal.form_id, *gap) for gap in appraisal.gaps]
    found = Table(["Study", "Outcome"] if is_rob2 else ["Study"], findings=gaps)
    for name in domains.values():
        found.header += [f"Domain (judgement): {name}", f"Domain (support): {name}"]

    written = set()
    for assessment in appraisal.assessments:
        study = studies.get(assessment.study_id)
        result = assessment.result
        outcome = outcomes.get((assessment.study_id, result.id)) if result else ""
        if study is None or outcome is None or (study, outcome) in written:
            about = f"The judgements of “{result.title}”" if result else "Its judgements"
            why = "RevMan takes one set for an outcome" if (study, outcome) in written else "its data are"
            message = f"{about} are left out, since {why}."
            found.findings.append(Finding(appraisal.form_id, assessment.study_id, assessment.study, message))
            continue
        written.add((study, outcome))
        row: dict[str, object] = {"Study": study, "Outcome": outcome}
        for key, name in domains.items():
            judgement = assessment.judgements[key]
            row[f"Domain (judgement): {name}"] = words.get(judgement.grade) if judgement.grade else None
            row[f"Domain (support): {name}"] = manuscript.support(judgement)
        found.rows.append(row)
    return found
