"""Agreed extraction, for the evidence table."""

from collections.abc import Sequence

from screening.models import Citation
from sentences.models import StudyForm
from sentences.queries.extraction import agreed, progress
from sentences.rules.extraction import evidence_cells
from sentences.rules.extraction.evidence_cells import Extracted


def by_report(studies: Sequence[Sequence[int]]) -> dict[int, dict[str, Extracted]]:
    """For those of one project's studies that are done: their cells by column, under the id of each included report."""
    if not studies:
        return {}
    project = Citation.objects.filter(pk=studies[0][0]).values("project")
    forms = StudyForm.objects.filter(project__in=project, purpose=StudyForm.Purpose.EXTRACTION)
    form = forms.select_related("project").first()
    if form is None:
        return {}
    if len(studies) == 1:
        work = [study for study in [progress.of_study(form, studies[0][0])] if progress.is_included(study)]
    else:
        wanted = {report for reports in studies for report in reports}
        work = [study for study in progress.of_included(form) if wanted.intersection(study.reports)]
    reports = {study.id: study.reports for study in work}
    found = {}
    for study_id, settled in agreed.each_answers(work):
        found.update(dict.fromkeys(reports[study_id], evidence_cells.by_column(form.definition, settled)))
    return found
