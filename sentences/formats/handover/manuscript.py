"""The tables of characteristics, results and risk of bias, as Word documents."""

from collections.abc import Iterator, Sequence

from screening.formats.writers.word import Cell, Column, Document, Run
from sentences.formats.handover import wording
from sentences.formats.handover.review import Review, Study
from sentences.rules.bias import judgements
from sentences.rules.bias.judgements import RISK_OF_BIAS, Appraisal, Judgement
from sentences.rules.extraction.study_data import NOT_REPORTED, Outcome, Result, worked_out

_ACROSS = 26.7  # centimetres, on a page on its side
_NAME_WIDTH = 4.0


def characteristics(review: Review) -> bytes:
    """A table for each study, as in a Cochrane review."""
    document = _begin(review, "Characteristics of included studies", review.unfinished_note, landscape=False)
    form = review.form
    for study in review.studies:
        document.heading(study.label, 2)
        document.paragraph(f"{study.title} doi:{study.doi}" if study.doi else study.title)
        parts = list(wording.sections(form, study).items())
        if form.arm_word:
            parts.append((f"{form.arm_word.capitalize()}s", wording.arms(form, study)))
        if form.outcome_word:
            parts.append((f"{form.outcome_word.capitalize()}s", wording.outcomes(form, study)))
        if parts:
            rows = [[[Run(heading, bold=True)], _labelled(lines)] for heading, lines in parts]
            document.table([Column("", 3.2), Column("", 14.8)], rows)
    return document.to_bytes()


def results(review: Review) -> bytes:
    """A table for each outcome, with a row for each arm."""
    document = _begin(review, "Results of included studies", review.unfinished_note)
    by_name: dict[str, list[tuple[Study, Outcome]]] = {}
    planned = [outcome.name for outcome in review.form.outcomes]
    for name in planned:  # so that the review's own outcomes come first, in its order
        by_name[name.casefold()] = []
    for study in review.studies:
        for outcome in study.data.outcomes:
            by_name.setdefault(outcome.name.casefold(), []).append((study, outcome))
    for reports in filter(None, by_name.values()):
        document.heading(reports[0][1].name, 2)
        _outcome_table(document, reports, "Time point" if review.form.outcome_word == "outcome" else "Threshold")
    return document.to_bytes()


def bias(review: Review) -> bytes:
    """For each tool, the judgements at a glance and then the support for each."""
    document = _begin(review, "Risk of bias in included studies", review.unassessed_note)
    for appraisal in review.appraisals:
        if not appraisal.assessments:
            continue
        document.heading(appraisal.tool.name, 2)
        _judgements_table(document, appraisal)
        for gap in appraisal.gaps:
            document.paragraph(f"{gap.study}: {gap.problem}")
        if appraisal.tool.reference:
            document.paragraph(f"The tool: {appraisal.tool.reference}")
        for assessment in appraisal.assessments:
            document.heading(assessment.title, 3)
            rows = []
            for column in judgements.columns(appraisal.tool):
                judgement = assessment.judgements[column.key]
                rows.append([domain_name(column), judgement.label, support(judgement)])
            document.table([Column("Domain", 6.5), Column("Judgement", 3.2), Column("Support", 17)], rows)
    return document.to_bytes()


def domain_name(column: judgements.Column) -> str:
    return column.name if column.group == RISK_OF_BIAS else f"{column.name} (applicability)"


def support(judgement: Judgement) -> str:
    """With the answers to the team's own questions."""
    answered = [f"{question} {answer}" for question, answer in judgement.answers if answer]
    return "\n".join(filter(None, [judgement.support, *answered]))


def _begin(review: Review, title: str, note: str, *, landscape: bool = True) -> Document:
    document = Document(f"{title}: {review.name}", landscape=landscape)
    document.heading(title)
    if note:
        document.paragraph(note)
    return document


def _labelled(lines: Sequence[wording.Line]) -> Cell:
    runs = []
    for place, (label, text) in enumerate(lines):
        line_break = "\n" if place else ""
        runs.append(Run(f"{line_break}{label}{': ' if text else ''}", bold=bool(text)))
        runs.append(Run(text))
    return runs or NOT_REPORTED


def _outcome_table(document: Document, reports: list[tuple[Study, Outcome]], time_heading: str) -> None:
    every = [result for _, outcome in reports for result in outcome.results]
    formulas = list(dict.fromkeys(result.formula for result in every if result.converted))
    columns = [Column("Study", 5), Column(time_heading, 3.5), Column("Arm", 6)]
    if formulas:
        columns += [Column("As reported", 7.7), Column("Worked out from that", 4.5)]
    else:
        columns.append(Column("As reported", 12.2))
    document.table(columns, _result_rows(reports, formulas))
    if formulas:
        document.paragraph("\n".join(f"[{number}] {formula}" for number, formula in enumerate(formulas, 1)))


def _result_rows(reports: list[tuple[Study, Outcome]], formulas: list[str]) -> Iterator[list[str]]:
    for study, outcome in reports:
        for place, result in enumerate(outcome.results):
            about = ["", ""] if place else [study.label, wording.time_point(outcome)]
            unit = f"; {outcome.unit}" if outcome.unit else ""
            row = [*about, _arms(study, outcome, result), wording.reported(outcome, result) + unit]
            if result.converted:
                row.append(f"{worked_out(outcome, result)} [{formulas.index(result.formula) + 1}]")
            elif formulas:
                row.append("–")
            yield row


def _arms(study: Study, outcome: Outcome, result: Result) -> str:
    name = study.arm_name(result.arm)
    return f"{name} versus {study.arm_name(outcome.reference_arm)}" if result.arm and outcome.reference_arm else name


def _judgements_table(document: Document, appraisal: Appraisal) -> None:
    judged_columns = judgements.columns(appraisal.tool)
    first = Column("Study and result", 1.6 * _NAME_WIDTH) if appraisal.tool.per_result else Column("Study", _NAME_WIDTH)
    width = (_ACROSS - first.width) / max(1, len(judged_columns))
    rows = [
        [assessment.title, *(assessment.judgements[column.key].label for column in judged_columns)]
        for assessment in appraisal.assessments
    ]
    document.table([first, *(Column(domain_name(column), width) for column in judged_columns)], rows)
