"""Reviews that were under way in Siftwell 0.1.0 arrive as they were, and can be carried on."""

import csv
import io
import sys
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse

from screening import upgrades
from screening.models import RecordCorrection, Reference, Source
from screening.queries import pool
from screening.queries.reports import methods_text
from screening.queries.stopping import stops
from screening.services.core import audit_log
from screening.services.duplicates import merging
from screening.services.fulltext import documents
from screening.services.imports import sources
from screening.services.votes import assignment
from siftwell import cli
from tests.factories import record, vote, work
from tests.imports.helpers import imported
from tests.pdfs import pdf
from tests.projects.whole_review import take_in

FIXTURES = Path(__file__).parents[1] / "fixtures" / "first_release_in_use"


@pytest.fixture
def opened(team):
    """`opened(name)` imports an archive, and gives its new lead."""
    return lambda name: take_in((FIXTURES / name).read_bytes())


def test_outcomes_are_exported_as_the_first_release_exported_them(opened, as_):
    lead = opened("two_reviewers.zip")
    before = list(csv.DictReader(io.StringIO((FIXTURES / "two_reviewers.csv").read_text())))

    exported = as_(lead).get(reverse("export", args=[lead.project_id]), {"format": "csv"}).getvalue()

    rows = csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))
    assert [{column: row[column] for column in before[0]} for row in rows] == before


# Sentences of the methods text that Siftwell 0.1.0 wrote for each archive's review
REPORTED = {
    "two_reviewers.zip": [
        "We identified 79 records from Embase (last searched 5 January 2026), CENTRAL",
        "We removed 8 duplicates. Studies were selected in Siftwell 0.1.0.",
        "We imported decisions from earlier screening for 4 records.",
        "The criteria were piloted on 10 randomly sampled records.",
        "A lead or adjudicator made the final decision on 4 records.",
        "Of 36 records screened, we excluded 21 and sought 6 in full text, of which 1 could not be retrieved.",
        "Two reviewers independently assessed 3 reports, blind to each other's decisions.",
        "We excluded 1 report, with reasons, and included 1 study in 2 reports.",
    ],
    "stopped.zip": [
        "We identified 120 records from MEDLINE (last searched 5 January 2026). We removed 1 duplicate.",
        "A team of 2 screened 102 records, with one reviewer for each.",
        "The rule was met after 100 records",
        "gave p = 0.178 for the hypothesis that it was below 95%.",
        "We left 17 records unscreened. Of 102 records screened, we excluded 90 and sought 12 in full text.",
    ],
}


@pytest.mark.parametrize("archive", REPORTED)
def test_the_report_says_what_the_first_release_said(opened, archive):
    report = str(methods_text.of(opened(archive)))
    assert [sentence for sentence in REPORTED[archive] if sentence not in report] == []


def test_the_aids_that_the_first_release_used_are_disclosed_with_its_version(opened):
    aids = methods_text.of(opened("two_reviewers.zip")).aids
    [duplicates] = [aid for aid in aids if aid.name.startswith("Duplicate")]
    assert duplicates.version == "Siftwell 0.1.0"


def test_lines_that_the_first_release_logged_are_counted_as_the_same_work_is_today(team):
    imported(team.lead, [record(1), record(1)])
    main_copy, copy = team.project.sources.get().citations.order_by("id")
    merging.unmerge(team.lead, copy.pk)
    vote(team.ann, main_copy, "include")
    documents.attach(team.lead, main_copy.pk, pdf("Cases and controls, matched by age.pdf"))
    audit_log.record(team.project, team.lead, "fulltext", "Attached a.pdf, matched by its title")
    team.project.events.filter(kind__in=["import", "merge", "fulltext"]).update(detail={})

    upgrades.aids_in_the_log(apps, team.project.pk)

    duplicates, pdfs = methods_text.of(team.lead).aids
    assert "We separated 1 record again." in duplicates.check
    assert "1 uploaded PDF " in pdfs.purpose
    assert pdfs.version == "Siftwell 0.1.0"


def test_an_old_merge_and_an_old_undone_import_can_be_taken_back(opened):
    lead = opened("two_reviewers.zip")
    project = lead.project
    pasted_on_copy = RecordCorrection.objects.get(origin__project=project, origin__duplicate_of__isnull=False)

    merging.unmerge(lead, pasted_on_copy.origin_id)
    sources.redo(lead, project.sources.get(status=Source.Status.UNDONE))
    work()

    assert Reference.objects.get(pk=pasted_on_copy.origin_id).abstract == "Pasted invented abstract on a copy."
    assert pool.citations(project).get(reference__title__contains="study 80:").abstract_state == "included"


def test_an_old_stop_outlasts_a_slip_in_its_audit(opened):
    lead = opened("stopped.zip")
    project = lead.project
    stop = stops.in_force(project)
    [drawn] = assignment.assign(lead)

    slip = vote(lead, drawn, "include")
    assert stops.in_force(project) is None
    vote(lead, drawn, "withdrawn", undoes=slip.pk)
    vote(lead, drawn, "exclude")

    assert stops.in_force(project) == stop
    assert stops.audit(stop).read == 3


def test_an_old_stop_record_still_matches_its_decisions(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["siftwell", "check-stop", str(FIXTURES / "stop.json")])
    cli.main()
    assert "The record matches its decisions. The rule was met." in capsys.readouterr().out
