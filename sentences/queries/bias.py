"""The risk-of-bias judgements that a team has settled on.

Any member may see all of it, since a study's judgements come here only once all its assessors have finished.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from screening.models import Member, Project
from screening.rules.folding import plain
from sentences.models import StudyForm
from sentences.queries.extraction import agreed, comparing, finding, progress
from sentences.queries.extraction.progress import StudyWork
from sentences.rules.bias import fields, judgements, results
from sentences.rules.bias.judgements import Appraisal, Assessment, Gap, Judgement
from sentences.rules.bias.results import Result
from sentences.rules.bias.tools import Tool
from sentences.rules.extraction.answers import item_ids
from sentences.rules.extraction.definition import PlannedOutcome, Scope
from sentences.rules.extraction.study_data import StudyData


class Findings(NamedTuple):
    """What was settled about one study."""

    judged: list[tuple[Result | None, dict[str, Judgement]]]
    problems: list[str]


def forms(project: Project) -> QuerySet[StudyForm]:
    return project.study_forms.filter(purpose=StudyForm.Purpose.BIAS).order_by("id")


def form_by_id(member: Member, form_id: int) -> StudyForm:
    return get_object_or_404(forms(member.project), pk=form_id)


def tool_of(form: StudyForm) -> Tool:
    return fields.as_tool(form.definition, form.name)


def review_outcomes(project: Project) -> tuple[PlannedOutcome, ...]:
    """Those that the extraction form lists, among which a lead chooses the ones to judge."""
    extraction = progress.extraction_form(project)
    return extraction.definition.outcomes if extraction else ()


def appraisals(member: Member) -> list[Appraisal]:
    return [appraisal(member, form) for form in forms(member.project)]


def appraisal(member: Member, form: StudyForm) -> Appraisal:
    done = progress.done(form)
    return with_names(member, form, done, findings(form, done, extractions(form)))


def extractions(form: StudyForm) -> dict[int, StudyWork]:
    """For a tool that judges results, the extraction of each study whose extraction is done."""
    return progress.extracted(form.project) if form.definition.judges_results else {}


def findings(form: StudyForm, studies: Sequence[StudyWork], extracted: dict[int, StudyWork]) -> dict[int, Findings]:
    """For each of the studies that is done. `extracted` is what `extractions` gives."""
    tool = tool_of(form)
    done = {study.id: study.data for study in agreed.read(studies) if study.data}
    answers = agreed.answers([work for study_id, work in extracted.items() if study_id in done])
    found = {}
    for study_id, data in done.items():
        if not tool.per_result:
            study = Findings([(None, judgements.read(tool, data.fields))], [])
        elif study_id in answers:
            to_judge = results.to_judge(form.definition, extracted[study_id].form.definition, answers[study_id])
            study = _of_results(tool, to_judge, data)
        else:
            study = Findings([], ["Its judgements are left out until its extraction is done again."])
        for result, judged in study.judged:
            study.problems.extend(_problems(tool, result, judged))
        found[study_id] = study
    return found


def consensuses_without_results(form: StudyForm) -> list[int]:
    """The ids of those that lack a result which is to be judged, although an assessor has judged it."""
    extracted = extractions(form)
    studies = {study.id: study for study in progress.done(form) if study.is_agreed and study.id in extracted}
    judged = agreed.each_answers(list(studies.values()))
    settled = {study_id: item_ids(answers, Scope.ASSESSED) for study_id, answers in judged}
    found = []
    for study_id, answers in agreed.answers([extracted[study_id] for study_id in studies]).items():
        study = studies[study_id]
        assert study.consensus
        to_judge = results.to_judge(form.definition, extracted[study_id].form.definition, answers)
        lacking = {result.id for result in to_judge}.difference(settled[study_id])
        sheets = comparing.sides(study) if lacking else []
        if any(lacking.intersection(item_ids(sheet.answers, Scope.ASSESSED)) for sheet in sheets):
            found.append(study.consensus.pk)
    return found


def with_names(member: Member, form: StudyForm, studies: Sequence[StudyWork], found: dict[int, Findings]) -> Appraisal:
    """In the order of the studies' names. `found` is by the id of a study."""
    headings = finding.headings(studies, finding.names(member))
    assessments = []
    gaps = []
    for study_id in sorted(found, key=lambda pk: plain(headings[pk].name)):
        name, _, retraction = headings[study_id]
        for result, judged in found[study_id].judged:
            assessments.append(Assessment(study_id, name, retraction, result, judged))
        gaps += [Gap(study_id, name, problem) for problem in found[study_id].problems]
    return Appraisal(form.pk, tool_of(form), assessments, gaps)


def _of_results(tool: Tool, to_judge: list[Result], data: StudyData) -> Findings:
    found = Findings([], [])
    for result in to_judge:
        if result.id in data.assessed:
            found.judged.append((result, judgements.read(tool, data.assessed[result.id])))
        else:
            found.problems.append(f"“{result.title}” has not been judged.")
    return found


def _problems(tool: Tool, result: Result | None, judged: dict[str, Judgement]) -> Iterator[str]:
    about = f"{result.title}: " if result else ""
    if not all(judgement.level for judgement in judged.values()):
        names = dict.fromkeys(column.name for column in judgements.columns(tool) if not judged[column.key].level)
        yield f"{about}There is no judgement for {', '.join(names)}."
    if doubt := judgements.overall_doubt(tool, judged):
        yield about + doubt
