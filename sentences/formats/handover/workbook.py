"""Everything that was extracted and judged, as one Excel workbook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from screening.formats.writers import excel
from screening.formats.writers.excel import Sheet
from sentences.formats.handover import manuscript, wording
from sentences.formats.handover.review import Review, Study, text_of
from sentences.rules.bias import judgements
from sentences.rules.bias.judgements import Appraisal
from sentences.rules.extraction import outline
from sentences.rules.extraction.conversions import NEEDED
from sentences.rules.extraction.definition import Field, Kind, Scope
from sentences.rules.extraction.layouts import CELLS, MEASURES, cell_field
from sentences.rules.extraction.study_data import NOT_REPORTED, Datum, Outcome, Result
from sentences.rules.quotations import Quotation

_NARROW, _USUAL, _WIDE = 12, 22, 55  # characters
_STUDY = [("Study", _USUAL), ("Retraction", _NARROW)]
_WIDTH_OF = {Kind.NUMBER: _NARROW, Kind.COUNT: _NARROW, Kind.DATE: _NARROW, Kind.PARAGRAPH: _WIDE}

Columns = Sequence[tuple[str, int]]  # each heading and its width


def write(review: Review) -> bytes:
    sheets = []
    if review.studies:
        sheets.append(_characteristics(review))
        if review.form.arm_word:
            sheets.append(_arms(review))
        if review.form.outcome_word:
            sheets.append(_results(review))
        sheets.append(_quotations(review))
    of_bias = [_bias(number, each) for number, each in enumerate(review.appraisals, 1) if each.assessments]
    sheets += of_bias
    if review.unfinished:
        sheets.append(_names("Not finished", review.unfinished.values()))
    if of_bias and review.unassessed:
        sheets.append(_names("Not assessed", review.unassessed))
    return b"".join(excel.write_sheets(sheets, wrap=True))


def _sheet(name: str, columns: Columns, rows: Sequence[Sequence[object]]) -> Sheet:
    return Sheet(name, [heading for heading, _ in columns], rows, [width for _, width in columns])


def _names(title: str, studies: Iterable[str]) -> Sheet:
    return _sheet(title, [("Study", _WIDE)], [[name] for name in studies])


def _columns(fields: Sequence[Field]) -> Columns:
    return [(field.label, _WIDTH_OF.get(field.kind, _USUAL)) for field in fields]


def _cells(fields: Sequence[Field], data: Mapping[str, Datum]) -> list[object]:
    """Numbers stay numbers, and dates are in the ISO form, which sorts."""
    cells: list[object] = []
    for field in fields:
        datum = data[field.key]
        is_read = field.kind in (Kind.NUMBER, Kind.COUNT, Kind.DATE) and datum.value is not None
        cells.append(datum.value if is_read else text_of(field, datum))
    return cells


def _characteristics(review: Review) -> Sheet:
    fields = review.form.asked(Scope.STUDY)
    columns = [*_STUDY, ("Title", _WIDE), ("Year", _NARROW), ("DOI", _USUAL), *_columns(fields)]
    rows = [
        [study.name, study.retraction, study.title, study.year, study.doi, *_cells(fields, study.data.fields)]
        for study in review.studies
    ]
    return _sheet("Characteristics", columns, rows)


def _arms(review: Review) -> Sheet:
    fields = [outline.NAME, outline.ROLE, outline.SIZE, *review.form.asked(Scope.ARM)]
    rows = [
        [study.name, study.retraction, *_cells(fields, arm.fields)]
        for study in review.studies
        for arm in study.data.arms
    ]
    return _sheet(f"{review.form.arm_word.capitalize()}s", [*_STUDY, *_columns(fields)], rows)


def _results(review: Review) -> Sheet:
    fields = review.form.asked(Scope.OUTCOME)
    kinds = {outcome.kind for study in review.studies for outcome in study.data.outcomes}
    numbers = [cell for cell in CELLS if any(cell in NEEDED[kind] for kind in kinds if kind)]
    about = ["Outcome", "Time point or threshold", "Arm", "Compared with", "Measure or unit"]
    columns = [
        *_STUDY,
        *((heading, _USUAL) for heading in about),
        ("As reported", _WIDE),
        *((CELLS[cell].label, _NARROW) for cell in numbers),
        ("Conversion", _WIDE),
        *_columns(fields),
    ]
    rows = [
        [
            study.name,
            study.retraction,
            outcome.name,
            wording.time_point(outcome),
            study.arm_name(result.arm),
            study.arm_name(outcome.reference_arm) if outcome.reference_arm else "",
            MEASURES.get(outcome.measure, outcome.unit),
            wording.reported(outcome, result),
            *(_number(outcome, result, cell) for cell in numbers),
            result.formula,
            *_cells(fields, outcome.fields),
        ]
        for study in review.studies
        for outcome in study.data.outcomes
        for result in outcome.results
    ]
    return _sheet("Results", columns, rows)


def _number(outcome: Outcome, result: Result, cell: str) -> object:
    """Empty where this kind of result has no such number."""
    if outcome.kind is None or cell not in NEEDED[outcome.kind]:
        return None
    return result.numbers.get(cell, NOT_REPORTED)


def _quotations(review: Review) -> Sheet:
    rows = []
    for study in review.studies:
        for about, label, datum in _answers(review, study):
            for quotation in map(Quotation.model_validate, datum.quotes):
                rows.append([study.name, study.retraction, about, label, datum.text, quotation.text, quotation.place])
    columns = [("About", _USUAL), ("Question", _USUAL), ("Answer", _USUAL), ("Quotation", _WIDE), ("Where", _USUAL)]
    return _sheet("Quotations", [*_STUDY, *columns], rows)


def _answers(review: Review, study: Study) -> Iterator[tuple[str, str, Datum]]:
    """Each answer, after what it is about and its question."""
    built_in = [outline.NAME, outline.ROLE, outline.SIZE, outline.TIME, outline.LAYOUT, outline.UNIT, outline.MEASURE]
    labels = {field.key: field.label for field in [*built_in, outline.LEVEL, *review.form.fields]}
    groups = [("Study", study.data.fields), *((arm.name, arm.fields) for arm in study.data.arms)]
    groups += [(outcome.title, outcome.fields) for outcome in study.data.outcomes]
    for about, data in groups:
        yield from ((about, labels.get(key, key.capitalize()), datum) for key, datum in data.items())
    for outcome in study.data.outcomes:
        for result in outcome.results:
            about = f"{outcome.title}: {study.arm_name(result.arm)}"
            for key, datum in result.reported.items():
                yield about, cell_field(key, outcome.measure).label, datum


def _bias(number: int, appraisal: Appraisal) -> Sheet:
    """Its number keeps the sheet's name apart from any other."""
    domains = judgements.columns(appraisal.tool)
    columns = [*_STUDY, ("Result", _USUAL)] if appraisal.tool.per_result else list(_STUDY)
    columns += [(manuscript.domain_name(domain), _USUAL) for domain in domains]
    columns += [(f"Support: {manuscript.domain_name(domain)}", _WIDE) for domain in domains]
    rows = []
    for assessment in appraisal.assessments:
        given = [assessment.judgements[domain.key] for domain in domains]
        result = [assessment.result.title] if assessment.result else []
        labels = [judgement.label for judgement in given]
        rows.append([assessment.study, assessment.retraction, *result, *labels, *map(manuscript.support, given)])
    return _sheet(f"Bias {number}, {appraisal.tool.name}", columns, rows)
