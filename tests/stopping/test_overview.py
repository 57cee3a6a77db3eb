import re
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from django.urls import reverse
from lxml import html

from screening.errors import UserError
from screening.learning.settings import Assessment, StopSettings
from screening.models import Citation, Insight, Job
from screening.queries import agenda
from screening.queries.imports import overlap
from screening.queries.stopping import totals
from screening.queries.stopping.review_progress import progress_of
from screening.queries.votes import workload
from screening.rules import progress_words
from screening.rules.burden import Effort, Work, burden
from screening.rules.consensus import State
from screening.rules.progress import Progress
from screening.services.duplicates import merging
from screening.services.imports import sources
from screening.services.projects import project_setup
from screening.services.votes import assignment, second_looks
from screening.views.projects.overview import MODEL_TABS, TABS
from tests.factories import citations, record, vote, work

ESTIMATE = Assessment(50, 1000, 4000, 0.9, 0.7999, 5, 12, 0.4, 0.5, 0.45, stop=False, forecast=1234)
MIDWAY = Progress(
    Counter({State.UNREAD: 4000, State.EXCLUDED: 900, State.PARTIAL: 100, State.DUPLICATE: 7}),
    Counter(),
    StopSettings(),
    obstacles=[],
    stopped=False,
    assessment=ESTIMATE,
    current=True,
)


def tab(client, team, name="progress"):
    response = client.get(team.project.get_absolute_url(), {"tab": name})
    assert response.status_code == 200
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", response.text)


def test_the_sentence_rounds_a_forecast_and_never_rounds_a_bound_up():
    assert (
        progress_words.sentence(MIDWAY)
        == "You have read 1,000 of 5,000 citations and cannot stop yet: about 1,200 more to go."
    )
    met = replace(MIDWAY, assessment=replace(ESTIMATE, stop=True))
    assert "at least 79%" in progress_words.sentence(met)
    assert "can stop" not in progress_words.sentence(replace(met, current=False))


def test_it_says_early_when_little_will_be_saved():
    long_way = replace(ESTIMATE, forecast=3900)
    assert progress_words.caution(MIDWAY) == ""
    assert "hard to tell" in progress_words.caution(replace(MIDWAY, assessment=long_way))
    assert "so few includes" in progress_words.caution(replace(MIDWAY, assessment=replace(long_way, found=6)))
    assert "small" in progress_words.caution(replace(MIDWAY, abstracts=Counter({State.UNREAD: 120})))


def test_the_forecast_counts_second_votes_at_the_measured_pace():
    work = burden(MIDWAY, Effort(votes=1900, timed=1800, seconds=1800 * 36, per_day=500), 2, date(2020, 1, 1))
    assert work.so_far == Work(1000, 1900, pytest.approx(18))
    assert work.at_stop == Work(2234, 1900 + 100 + 2 * 1234, pytest.approx(18 + 25.68))
    assert work.hours_saved == pytest.approx(2 * (4000 - 1234) / 100)
    assert work.finish == date(2020, 1, 7)


def test_idle_gaps_and_undone_votes_are_left_out_of_the_figures(team):
    rows = citations(team.project, 4)
    for row, decision, seconds in zip(rows, ["include", "exclude", "exclude"], [10, 20, 5000], strict=False):
        vote(team.ann, row, decision, seconds=seconds)
    vote(team.ann, rows[1], "withdrawn")
    assert workload.effort(team.project) == Effort(votes=2, timed=2, seconds=30, per_day=None)
    ann = workload.reviewers(team.lead)[0]
    assert ann.member == team.ann
    assert ann.votes == 2
    assert ann.pace == 15
    assert ann.include_rate == 0.5


def test_votes_that_outlast_an_undone_import_stay_in_the_figures(team):
    staying, leaving = citations(team.project, 2)
    [copy] = citations(team.project, 1, "Another invented database")
    merging.merge(team.lead, staying.pk, copy.pk)
    for row in (staying, leaving):
        vote(team.ann, row, "include", seconds=10)
    sources.undo(team.lead, staying.source)
    work()
    assert workload.effort(team.project) == Effort(votes=1, timed=1, seconds=10, per_day=None)
    assert workload.reviewers(team.lead)[0].votes == 1


def test_the_chart_of_includes_tells_a_blind_reviewer_that_it_lacks_the_hidden_ones(team, as_):
    project_setup.change(team.lead, second_votes="targeted")
    rows = citations(team.project, 5)
    vote(team.bo, rows[0], "include")
    vote(team.ann, rows[1], "include")
    assert "shows here only after its second vote" in tab(as_(team.ann), team)
    assert "shows here only after its second vote" not in tab(as_(team.observer), team)


def test_a_new_project_shows_its_lead_a_checklist_until_screening_begins(team, as_):
    assert "Import citations" in tab(as_(team.lead), team)
    assert "Set up your review" not in tab(as_(team.ann), team)
    rows = citations(team.project, 5)
    assert [step.page for step in agenda.checklist(team.lead, progress_of(team.lead)) if not step.done] == [
        "settings",
        "known",
    ]
    for name in TABS | MODEL_TABS:
        assert "Start screening" in tab(as_(team.lead), team, name)
    vote(team.ann, rows[0], "include")
    assert "Set up your review" not in tab(as_(team.lead), team)


def test_every_tab_and_download_works_for_an_observer(review, as_):
    observer = as_(review.observer)
    assert "Working out the terms" in tab(observer, review, "details")
    work()
    assert "of the 70 unread citations relevant" in tab(observer, review, "details")
    for name in TABS | MODEL_TABS:
        assert "10 of 80 citations" in tab(observer, review, name)
    for slug in ("includes-found", "recall", "stopping"):
        table = observer.get(reverse("overview_chart", args=[review.project.pk, slug]), {"format": "csv"})
        assert table["Content-Disposition"] == f'attachment; filename="{slug}.csv"'
        assert "\n10," in table.text


def test_a_poll_gets_nothing_until_something_changes(review, as_, django_assert_max_num_queries):
    lead = as_(review.lead)
    poll = re.search(r'id="live"[^>]* hx-get="([^"]+)"', tab(lead, review))[1].replace("&amp;", "&")
    with django_assert_max_num_queries(10):
        assert lead.get(poll, headers={"HX-Request": "true"}).status_code == 204
    vote(review.ann, assignment.assign(review.ann)[0], "exclude")
    changed = lead.get(poll, headers={"HX-Request": "true"}).text
    assert "11 of 80" in changed
    assert "<html" not in changed


def test_a_failed_job_shows_with_a_retry_and_is_not_run_again_by_looking(review, as_):
    vote(review.ann, assignment.assign(review.ann)[0], "exclude")
    job = Job.objects.create(project=review.project, kind="assess", state="failed", message="Out of memory")
    page = tab(as_(review.lead), review)
    assert "Out of memory" in page
    assert reverse("retry_job", args=[review.project.pk, job.pk]) in page
    assert Job.objects.filter(kind="assess").count() == 1


def test_a_hidden_vote_changes_nothing_for_a_blind_reviewer_or_in_a_leads_chart(team, as_, catch_up):
    project_setup.change(team.lead, abstract_reviewers=2)
    rows = citations(team.project, 20)
    for member in (team.ann, team.bo):
        vote(member, rows[0], "include")
    seen = []
    for decision in ("include", "exclude"):
        vote(team.ann, rows[1], decision)
        for member in (team.ann, team.bo):
            vote(member, rows[2], "exclude")
        catch_up()
        pages = [re.sub(r"seen=\w+", "", tab(as_(team.bo), team, name)) for name in TABS | MODEL_TABS]
        rates = [row.include_rate for row in workload.reviewers(team.lead)]
        seen.append((pages, rates, totals.found_curve(team.lead)))
    assert seen[0] == seen[1]
    assert seen[0][2] == [(0, 0), (1, 1), (2, 1)]
    assert len(totals.found_curve(team.observer)) == 4
    assert as_(team.bo).get(reverse("overview_chart", args=[team.project.pk, "recall"])).status_code == 404


def test_a_citation_counts_for_every_database_that_found_it(team):
    first = citations(team.project, 4, "PubMed")
    second = citations(team.project, 3, "Embase")
    third = citations(team.project, 1, "pubmed")
    for copy in (second[0], second[1], third[0]):
        Citation.objects.filter(pk=copy.pk).update(duplicate_of=first[0], abstract_state="duplicate")
    for row in (first[0], second[2]):
        vote(team.ann, row, "include")
    vote(team.ann, first[0], "include", stage="fulltext")
    assert overlap.databases(team.project) == [
        overlap.Database("PubMed", 5, 4, 3, 1, 0, 1, Counter(Embase=1)),
        overlap.Database("Embase", 3, 2, 1, 2, 1, 1, Counter(PubMed=1)),
    ]


def test_a_second_look_goes_to_another_reviewer_and_may_become_a_conflict(review, as_):
    slip = review.rows[0]
    lead = as_(review.lead)
    vote(review.ann, slip, "exclude")
    tab(lead, review, "second-look")
    work()
    assert slip.pk in Insight.objects.get().surprises
    with pytest.raises(UserError, match="Ann has already voted"):
        second_looks.send(review.lead, [slip.pk], review.ann.pk)
    with pytest.raises(UserError, match="does not screen"):
        second_looks.send(review.lead, [slip.pk], review.observer.pk)
    lead.post(reverse("send_second_look", args=[review.project.pk]), {"citation": [slip.pk], "reviewer": review.bo.pk})
    assert "Sent to Bo" in tab(lead, review, "second-look")
    assert assignment.assign(review.bo) == [slip.pk]
    vote(review.bo, slip, "include")
    assert slip.abstract_state == "conflict"
    assert f'id="send-{slip.pk}"' not in tab(lead, review, "second-look")


def test_the_home_page_lists_what_awaits_each_person(team, as_):
    project_setup.change(team.lead, abstract_reviewers=2)
    rows = citations(team.project, [record(number) for number in range(6)])
    for row in rows[:4]:
        vote(team.ann, row, "include")
    vote(team.bo, rows[0], "include")
    vote(team.bo, rows[1], "exclude")

    def awaiting(member):
        return re.findall(r'class="badge accent"[^>]*>([^<]+)', as_(member).get("/").text)

    assert awaiting(team.ann) == ["2 unread citations", "1 full text"]
    assert awaiting(team.lead) == ["2 second votes", "2 unread citations", "1 decision to settle", "1 full text"]
    assert awaiting(team.observer) == []
    team.bo.delete()
    assert "Drop your search results here to start" in as_(team.bo).get("/").text


def test_older_projects_on_the_home_page_fetch_their_own_progress(team, as_):
    citations(team.project, [record(number) for number in range(6)])
    project_setup.create(team.lead.user, name="A newer review")
    lead = as_(team.lead)
    page = lead.get("/").text
    assert "Import citations" in page
    assert "6 unread citations" not in page
    [address] = re.findall(r'hx-get="([^"]+)"', page)
    assert "6 unread citations" in lead.get(address).text


def next_action(member):
    now = progress_of(member)
    task = agenda.next_task(member, now, agenda.tasks(member, now))
    return task and task.action


def test_a_review_is_not_called_read_while_second_votes_are_outstanding(team):
    project_setup.change(team.lead, abstract_reviewers=2)
    rows = citations(team.project, 3)
    for row in rows:
        vote(team.ann, row, "include")
    assert (
        progress_words.sentence(progress_of(team.ann))
        == "Every citation has a first vote. Another is still needed on 3 of the 3."
    )
    assert next_action(team.ann) is None
    assert next_action(team.observer) is None

    for row in rows:
        vote(team.bo, row, "exclude")
    assert (
        progress_words.sentence(progress_of(team.ann))
        == "Every citation has its votes. A decision is still needed on 3 citations."
    )
    assert next_action(team.ann) is None


def test_a_lone_lead_who_needs_second_votes_is_told_to_invite_someone(team):
    team.project.members.exclude(pk=team.lead.pk).delete()
    project_setup.change(team.lead, abstract_reviewers=2)
    vote(team.lead, citations(team.project, 1)[0], "include")
    assert next_action(team.lead) == "Invite a second reviewer"


def test_the_overview_follows_the_review_through_full_text(team, as_):
    rows = citations(team.project, 4)
    for row in rows:
        vote(team.ann, row, "exclude" if row is rows[3] else "include")
    assert progress_words.fulltext_sentence(progress_of(team.lead)) == "Next, assess 3 full texts."
    assert next_action(team.observer) is None

    vote(team.ann, rows[0], "include", "fulltext")
    assert (
        progress_words.fulltext_sentence(progress_of(team.lead))
        == "At full text, 1 of 3 reports is included, with 2 still open."
    )

    for row in rows[1:3]:
        vote(team.ann, row, "exclude", "fulltext", reason_id=team.project.reasons.first().pk)
    assert next_action(team.observer) == "Open the report"
    page = tab(as_(team.lead), team)
    assert "<span>Included studies</span><b>1</b>" in page
    stages = " ".join(html.fromstring(page).get_element_by_id("stages").text_content().split())
    assert stages.endswith("Reached this stage 4 3 Included 3 1 Excluded 1 2")


def test_the_half_pool_rule_is_not_credited_with_a_recall_target(team, as_):
    project_setup.change(team.lead, strategy="pal")
    citations(team.project, 3)
    for route in ("overview", "stop"):
        page = as_(team.lead).get(reverse(route, args=[team.project.pk])).text
        assert "Sets no recall target" in page
        assert "95%" not in page
    met = replace(MIDWAY, settings=StopSettings("half-pool"), assessment=replace(ESTIMATE, stop=True))
    assert progress_words.sentence(met).startswith(
        "The half-pool rule is met after 1,000 of 5,000 citations: at least 79%"
    )
