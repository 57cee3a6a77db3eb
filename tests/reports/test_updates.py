"""A review that updates an earlier one counts each study once."""

import pytest
import time_machine
from django.urls import reverse

from screening.queries.reports import figures
from screening.rules import methods
from screening.services.fulltext import assessing
from screening.services.projects import project_setup
from tests.factories import citations, record, vote


def included(team, numbers):
    """Import invented records, and include each at both stages."""
    rows = citations(team.project, [record(number) for number in numbers])
    for row in rows:
        vote(team.ann, row, "include")
        vote(team.ann, row, "include", "fulltext")
    return rows


def boxes(team):
    flow = figures.flow(team.project)
    return {line.key: line.count for line in flow.included + flow.total}


def test_studies_included_before_the_update_are_not_new(team):
    included(team, range(23))
    included(team, [23])
    project_setup.change(team.lead, previous_studies=23)
    assert boxes(team) == {"studies": 1, "reports": 1, "total_studies": 24, "total_reports": 24}
    assert figures.flow(team.project).count("reports_kept") == 23
    text = methods.write(figures.facts(team.lead))[0]
    assert "We included 1 new study in 1 report." in text
    assert "included 23 studies in 23 reports, so the review now includes 24 studies in 24 reports." in text


def test_an_exclusion_that_was_undone_leaves_the_study_in_the_earlier_review(team):
    earlier = included(team, range(3))
    mistake = vote(team.ann, earlier[0], "exclude", "fulltext", reason_id=team.project.reasons.first().pk)
    vote(team.ann, earlier[0], "withdrawn", "fulltext", undoes=mistake.pk)
    included(team, [3])
    project_setup.change(team.lead, previous_studies=3)
    assert boxes(team) == {"studies": 1, "reports": 1, "total_studies": 4, "total_reports": 4}


def test_a_study_that_was_then_excluded_on_its_abstract_is_no_part_of_the_earlier_review(team):
    earlier = included(team, range(4))
    vote(team.ann, earlier[0], "exclude")
    included(team, [4])
    project_setup.change(team.lead, previous_studies=3)
    assert boxes(team) == {"studies": 1, "reports": 1, "total_studies": 4, "total_reports": 4}


def test_an_earlier_review_that_was_screened_elsewhere_is_added(team):
    included(team, range(2))
    included(team, [2])
    project_setup.change(team.lead, previous_studies=5, previous_reports=7)
    assert boxes(team) == {"studies": 3, "reports": 3, "total_studies": 8, "total_reports": 10}


def test_a_record_of_the_first_search_that_is_included_during_the_update_is_new(team):
    [overlooked] = citations(team.project, [record(9)])
    included(team, range(2))
    included(team, [2])
    vote(team.ann, overlooked, "include")
    vote(team.ann, overlooked, "include", "fulltext")
    project_setup.change(team.lead, previous_studies=2)
    assert boxes(team) == {"studies": 2, "reports": 2, "total_studies": 4, "total_reports": 4}


def test_a_new_report_of_an_earlier_study_is_no_new_study(team):
    earlier = included(team, range(3))
    assessing.link(team.lead, earlier[1].pk, earlier[0].pk)
    [follow_up] = included(team, [3])
    assessing.link(team.lead, follow_up.pk, earlier[0].pk)
    project_setup.change(team.lead, previous_studies=2)
    assert boxes(team) == {"studies": 0, "reports": 1, "total_studies": 2, "total_reports": 4}


def test_an_earlier_study_that_is_since_excluded_leaves_the_total(team):
    earlier = included(team, range(3))
    included(team, [3])
    vote(team.ann, earlier[0], "exclude", "fulltext", reason_id=team.project.reasons.first().pk)
    project_setup.change(team.lead, previous_studies=3)
    assert boxes(team) == {"studies": 1, "reports": 1, "total_studies": 3, "total_reports": 3}
    assert "of which we have since excluded 1 study" in methods.write(figures.facts(team.lead))[0]


def test_the_day_on_which_the_earlier_review_was_finished_says_which_studies_are_its_own(team, as_):
    """The update's search arrived while the earlier review was still being finished, so no import marks its end."""
    with time_machine.travel("2024-03-01 12:00 +0000"):
        rows = citations(team.project, [record(number) for number in range(5)])
        for row in rows:
            vote(team.ann, row, "include")
        for row in rows[:3]:
            vote(team.ann, row, "include", "fulltext")
    vote(team.ann, rows[3], "include", "fulltext")
    address = reverse("previous_review", args=[team.project.pk])
    too_few = as_(team.lead).post(address, {"previous_studies": 2, "previous_finished_on": "2024-03-01"})
    assert "On that day 3 studies were included" in too_few.text

    saved = as_(team.lead).post(address, {"previous_studies": 3, "previous_finished_on": "2024-03-01"}, follow=True)
    assert 'value="2024-03-01"' in saved.text
    team.project.refresh_from_db()
    assert boxes(team) == {"studies": 1, "reports": 1, "total_studies": 4, "total_reports": 4}


@pytest.mark.parametrize(("overlap", "new", "total"), [(0, 4, 7), (2, 2, 5)])
def test_the_lead_can_say_how_many_studies_the_versions_share(team, overlap, new, total):
    included(team, range(3))
    included(team, [3])
    project_setup.change(team.lead, previous_studies=3, previous_overlap=overlap)
    assert boxes(team) == {"studies": new, "reports": new, "total_studies": total, "total_reports": total}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"previous_studies": 12, "previous_reports": 5}, "Each study has at least one report"),
        ({"previous_studies": 0, "previous_reports": 5}, "has no reports"),
        ({"previous_studies": 5, "previous_finished_on": "2020-01-01"}, "No study was included"),
        ({"previous_studies": 5, "previous_overlap": 2, "previous_finished_on": "2020-01-01"}, "Give either"),
        ({"previous_reports": 5}, "Give the number of studies"),
        ({"previous_studies": 3, "previous_overlap": 5}, "included only 3"),
    ],
)
def test_figures_that_cannot_be_are_refused_beside_their_field(team, as_, typed, message):
    citations(team.project, 1)
    response = as_(team.lead).post(reverse("previous_review", args=[team.project.pk]), typed)
    assert response.status_code == 422
    assert message in response.text
    assert 'value="5"' in response.text
    team.project.refresh_from_db()
    assert team.project.previous_studies is None
