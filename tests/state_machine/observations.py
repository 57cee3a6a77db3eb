"""What a team can observe of a review, with no ids in it, so that two projects can be compared."""

import io
import re
from difflib import ndiff
from pprint import pformat

from django.db import connection

from screening.api.citations import present
from screening.models import Citation, Source, Stage
from screening.queries import pool
from screening.queries.reports import figures, methods_text
from screening.queries.stopping import stops
from screening.rules.consensus import OPEN
from screening.services.projects.archive import packing
from sentences.queries import bias
from sentences.queries.extraction import agreed, progress
from tests.projects.whole_review import take_in
from tests.routes import rows_of
from tests.unlogged import logged_tables


def places(project):
    """Each record's place in the order of import, which an archive keeps, by its id."""
    ids = Citation.objects.filter(project=project).order_by("id").values_list("id", flat=True)
    return {pk: place for place, pk in enumerate(ids)}


def outcomes(project):
    place = places(project)
    described = {}
    for citation in pool.records(project).select_related("reference", "fulltext_reason"):
        if citation.duplicate_of_id:
            described[place[citation.pk]] = {"duplicate of": place[citation.duplicate_of_id]}
            continue
        described[place[citation.pk]] = {
            "title": citation.reference.title,
            "abstract": citation.abstract_state,
            "full text": citation.fulltext_state,
            "reason": str(citation.fulltext_reason),
            "report of": place.get(citation.report_of_id),
            "in a pilot": citation.pilot_id is not None,
            "chosen": citation.chosen,
            "retraction": citation.reference.retraction,
        }
    return described


def diagram(project):
    flow = figures.flow(project)
    boxes = [box for arm in flow.arms for step in arm.steps for box in step]
    return [str(line) for box in [*boxes, flow.included, flow.previous, flow.total, flow.pending] for line in box]


def extracted(project):
    """What has been settled about each included study, on the extraction form and with each tool for risk of bias."""
    place = places(project)
    described = {}
    for form in project.study_forms.order_by("id"):
        every_work = progress.of_included(form)
        for work, study in zip(every_work, agreed.read(every_work), strict=True):
            reports = tuple(sorted(place[pk] for pk in study.reports))
            described[form.name, reports] = {"status": study.status, "by": len(work.finishers), "data": study.data}
    return described


def judgements(lead):
    assessments = [each for appraisal in bias.appraisals(lead) for each in appraisal.assessments]
    return sorted(str((each.study, each.retraction, each.judgements)) for each in assessments)


def review(lead):
    """Outcomes, the diagram, the stop and the included studies' data."""
    project = lead.project
    project.refresh_from_db()
    return {
        "outcomes": outcomes(project),
        "diagram": diagram(project),
        "stopped": bool(stops.in_force(project)),
        "extracted": extracted(project),
        "judgements": judgements(lead),
    }


def review_and_methods(lead):
    observed = review(lead)
    return observed | {"methods": re.split(r"(?<=\.)\s", str(methods_text.of(lead)))}


def copy_through_an_archive(project):
    """The lead of a new project that was made from this one's archive."""
    archive = io.BytesIO()
    packing.write(project, archive)
    return take_in(archive.getvalue())


def hidden_votes_shown_to(member):
    """Colleagues' votes that the API would show on citations that still await a vote."""
    ids = list(pool.citations(member.project).values_list("id", flat=True))
    shown = []
    for citation in present(member, ids):
        states = {Stage.ABSTRACT: citation["abstract_state"], Stage.FULLTEXT: citation["fulltext_state"]}
        colleagues = [vote for vote in citation["votes"] if vote.member_id != member.pk]
        shown += [vote for vote in colleagues if states[vote.stage] in OPEN]
    return shown


def unfinished_answers_shown_to(member):
    """Colleagues' sheets that the member may read, on studies that somebody has yet to finish."""
    shown = []
    for form in member.project.study_forms.all():
        for work in progress.of_included(form):
            if not work.all_finished:
                shown += [sheet for sheet in work.visible_to(member) if sheet.member_id != member.pk]
    return shown


def all_rows():
    return {table: rows_of(table) for table in connection.introspection.django_table_names()}


def logged_rows():
    """All that a remembered query may read. An import that has yet to start is no part of the review."""
    rows = {table: rows_of(table) for table in logged_tables()}
    rows["screening_source"] = list(Source.objects.filter(status=Source.Status.DONE).order_by("id").values())
    return rows


def pool_and_text(project):
    return {
        "pool": list(pool.records(project).order_by("id").values_list("id", "duplicate_of")),
        "text": rows_of("screening_reference"),
        "lookups": rows_of("screening_lookup"),
        "answers": rows_of("screening_modelanswer"),
    }


def check_alike(one, other):
    """Compared part by part, so that a failure names just what differs."""
    for part in one:
        if one[part] == other[part]:
            continue
        lines, other_lines = (pformat(each[part], width=200).splitlines() for each in (one, other))
        difference = [line for line in ndiff(lines, other_lines) if line[0] in "+-"]
        assert not difference, "\n".join([part, *difference])
