"""The table that robvis reads (McGuinness and Higgins, Research Synthesis Methods 2021;12:55-61).

It has the study, then each domain, the overall judgement and a weight. robvis goes by a column's place and by a
judgement's first letter, so each of its templates must be given its own words.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sentences.rules.bias import fields, judgements
from sentences.rules.bias.judgements import RISK_OF_BIAS, Assessment
from sentences.rules.bias.tools import QUADAS2, ROB2, ROBINS_I, Grade, Tool

GENERIC = "Generic"  # called ROB1 in robvis 0.3
_TEMPLATES = {ROB2.key: "ROB2", ROBINS_I.key: "ROBINS-I", QUADAS2.key: "QUADAS-2"}
_WORDS = {
    Grade.LOW: "Low",
    Grade.MIDDLE: "Unclear",
    Grade.HIGH: "High",
    Grade.CRITICAL: "Critical",
    Grade.NO_INFORMATION: "No information",
    Grade.NOT_APPLICABLE: "Not applicable",
}
_WORDS_OF_TEMPLATE = {
    "ROB2": _WORDS | {Grade.MIDDLE: "Some concerns"},
    "ROBINS-I": _WORDS | {Grade.MIDDLE: "Moderate", Grade.HIGH: "Serious"},
    "QUADAS-2": _WORDS | {Grade.MIDDLE: "Some concerns"},  # it would leave QUADAS-2's own "Unclear" blank
    GENERIC: _WORDS,
}


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str | int]]


def template(tool: Tool, group: str = RISK_OF_BIAS) -> str:
    """Which of robvis's templates reads the table."""
    return _TEMPLATES.get(tool.key, GENERIC) if group == RISK_OF_BIAS else GENERIC


def table(tool: Tool, assessments: Sequence[Assessment], group: str = RISK_OF_BIAS) -> Table:
    """Every row weighs 1. Where a tool has no overall judgement, that of the worst domain fills robvis's column."""
    chosen = template(tool, group)
    words = _WORDS_OF_TEMPLATE[chosen]
    in_group = [column for column in judgements.columns(tool) if column.group == group]
    domains = [column for column in in_group if column.key != fields.OVERALL]
    # Only the generic template takes its domains' names from the file.
    headings = [column.name if chosen == GENERIC else column.code for column in domains]
    rows: list[list[str | int]] = []
    for name, assessment in zip(_row_names(assessments), assessments, strict=True):
        grades = [assessment.judgements[column.key].grade for column in domains]
        if tool.has_overall and group == RISK_OF_BIAS:
            grades.append(assessment.judgements[fields.OVERALL].grade)
        else:
            grades.append(judgements.worst(grades))
        rows.append([name, *(words[grade] if grade else "" for grade in grades), 1])
    return Table(["Study", *headings, "Overall", "Weight"], rows)


def _row_names(assessments: Sequence[Assessment]) -> list[str]:
    """robvis draws rows of the same name on top of each other."""
    is_one_result = len({each.result.title.casefold() for each in assessments if each.result}) <= 1
    names = []
    seen: Counter[str] = Counter()
    for each in assessments:
        name = each.study_label if is_one_result else each.title
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
