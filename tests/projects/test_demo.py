import io

import pytest
from django.urls import reverse
from pypdf import PdfReader

from screening import demo
from screening.demo.papers import papers
from screening.models import Job, Member, Stage
from screening.queries import duplicates, pool
from screening.queries.stopping import stops
from screening.rules.consensus import State
from screening.services.core import jobs
from screening.services.votes import assignment
from sentences.queries.extraction import progress
from sentences.queries.extraction.progress import Status
from sentences.services.demo import building, extracting
from sentences.services.extraction import assignment as study_assignment
from tests.factories import vote, work


def test_the_demo_says_that_it_is_invented_and_leaves_work_at_each_stage(team, as_):
    answer = as_(team.ann).post(reverse("demo"))
    lead = Member.objects.get(project__is_demo=True, role="lead")
    project = lead.project
    assert answer.url == reverse("screen", args=[project.pk])

    references = [citation.reference for citation in pool.citations(project).select_related("reference")]
    assert {each.title for each in references} >= {each.record.title for each in demo.studies()}
    assert all(demo.MARK in each.publication_types and not each.pmid and not each.doi for each in references)
    assert all("invented" in vote.member.name for vote in project.votes.all())
    assert duplicates.merged(project).count() == 24
    assert 0 < duplicates.doubtful(project).count() < 10
    assert pool.at_stage(project, Stage.ABSTRACT, State.CONFLICT).count() == 1
    assert [each.documents.count() for each in pool.at_stage(project, Stage.FULLTEXT, State.UNREAD)] == [1, 1, 1]
    form, tool = project.study_forms.order_by("id")
    assert {study.status for study in progress.of_included(form)} == {
        Status.IN_PROGRESS,
        Status.NEEDS_CONSENSUS,
        Status.DONE,
    }
    assert study_assignment.take_next(lead, form)
    assert study_assignment.take_next(lead, tool)


def test_a_newcomer_finds_most_of_the_relevant_studies_early(team):
    lead = building.under_way(team.ann.user)
    relevant = {study.record.title for study in demo.relevant()}
    found = 0
    for _ in range(6):
        work()
        for citation in pool.citations(lead.project).filter(pk__in=assignment.assign(lead, 5)):
            fits = citation.reference.title in relevant
            found += fits
            vote(lead, citation, "include" if fits else "exclude")
    assert found >= 12  # of 30 read, where chance would give two


def test_each_paper_says_that_it_is_invented_and_holds_the_words_that_are_quoted_from_it():
    for paper in papers():
        text = " ".join(PdfReader(io.BytesIO(paper.pdf())).pages[0].extract_text().split())
        for words in [demo.MARK, paper.enrolment, *(conduct.sentence for conduct in paper.conduct)]:
            assert words in text


def test_the_finished_demo_reaches_a_frozen_version_even_if_its_job_fails_on_the_way(team, shipped_tagger, as_):
    as_(team.ann).post(reverse("demo"), {"finished": ""})
    project = Member.objects.get(project__is_demo=True, role="lead").project
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extracting, "finish_a_study", lambda lead: 1 / 0)
        jobs.run(project.jobs.get().pk)
    jobs.retry(project.jobs.get(state=Job.State.FAILED))
    work()

    project.refresh_from_db()
    assert stops.in_force(project).rule_met
    assert project.votes.filter(stage=Stage.ABSTRACT, ruling=True).count() == 2
    included = [paper for paper in papers() if not paper.reason_to_exclude]
    assert project.versions.get().studies == len(included)
    for form in project.study_forms.all():
        studies = progress.of_included(form)
        assert len(studies) == len(included)
        assert all(study.status == Status.DONE and study.is_independent for study in studies)
    check = as_(team.ann).get(reverse("revman_check", args=[project.pk]))
    assert extracting.OUTCOME in check.text
