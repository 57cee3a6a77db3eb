"""All that a team has settled on, for export. Any member may see it, as with the queries that it is made from."""

from screening.models import Member, Reference
from screening.queries.consistent_read import snapshot
from screening.queries.fulltext.studies import included
from screening.rules.folding import plain
from sentences.formats.handover.review import Review, Study
from sentences.queries import bias
from sentences.queries.extraction import agreed, finding, progress
from sentences.rules.bias.judgements import Appraisal
from sentences.rules.extraction.definition import Definition


def review(member: Member) -> Review:
    with snapshot():
        appraisals = bias.appraisals(member)
        names = finding.names(member)
        unassessed = _unassessed(member, appraisals, names)
        form = progress.extraction_form(member.project)
        if form is None:
            return Review(member.project.name, 0, Definition(), [], {}, appraisals, unassessed)
        work = progress.of_included(form)
        headings = finding.headings(work, names)
        references = Reference.objects.only("year", "doi").in_bulk(list(headings))
        extracted = agreed.read(work)

    studies = []
    unfinished = {}
    for each in sorted(extracted, key=lambda study: plain(headings[study.id].name)):
        name, title, retraction = headings[each.id]
        reference = references[each.id]
        if each.data:
            studies.append(Study(each.id, name, retraction, title, reference.year, reference.doi, each.data))
        else:
            unfinished[each.id] = name
    return Review(member.project.name, form.pk, form.definition, studies, unfinished, appraisals, unassessed)


def _unassessed(member: Member, appraisals: list[Appraisal], names: dict[int, str]) -> list[str]:
    assessed = {assessment.study_id for each in appraisals for assessment in each.assessments}
    main_reports = {reports[0] for reports in included(member.project)}
    return sorted((names[pk] for pk in main_reports - assessed), key=plain)
