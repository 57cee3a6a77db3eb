"""From choosing a tool to the settled judgements."""

import io

import pytest

from screening.errors import UserError
from screening.formats import RETRACTED
from screening.models import Event
from screening.rules.consensus import Decision
from screening.services.core import locking
from screening.services.projects.archive import packing
from screening.services.votes import voting
from sentences.queries import bias, bias_overview
from sentences.queries.extraction import agreed, progress
from sentences.queries.handover import settled
from sentences.rules.bias.tools import OWN, QUADAS2, ROB2, ROBINS_I
from sentences.services import bias_tools
from sentences.services.extraction import assignment, consensus, forms, sheets
from tests import factories
from tests.bias.helpers import extract, symbols, typed
from tests.extraction.helpers import NOT_REPORTED, as_changes, compared, fill, include, settle
from tests.projects.whole_review import take_in

QUOTE = {"text": "Sealed envelopes", "source": "trial.pdf", "page": 3}


@pytest.fixture
def study(team):
    [citation] = include(team)
    return citation


def judged(team, form):
    """As the files have them, and the page too, which reads through a cache."""
    form.refresh_from_db()
    in_files = [symbols(each) for each in bias.appraisal(team.observer, form).assessments]
    assert [symbols(each) for each in bias_overview.of(team.observer, form).appraisal.assessments] == in_files
    return in_files


def problems(team, form):
    gaps = bias.appraisal(team.observer, form).gaps
    assert bias_overview.of(team.observer, form).appraisal.gaps == gaps
    return [gap.problem for gap in gaps]


def checklist(team):
    return bias_tools.add(team.lead, OWN, {"name": "Checklist", "new_domains": "Sampling\nFollow-up"}, reviewers=1)


def test_nothing_shows_until_two_assessors_have_settled_their_differences(team, study):
    form = bias_tools.add(team.lead, QUADAS2, {})
    fill(team.ann, form, study, typed(form, "+-x++-x"))
    assert judged(team, form) == []
    fill(team.bo, form, study, typed(form, "+-+++-x"))
    assert judged(team, form) == []
    with pytest.raises(UserError, match="Reference standard: risk of bias"):
        settle(team.ann, form, study)
    settle(team.ann, form, study, {"study/d3": "middle"})
    assert judged(team, form) == ["+--++-x"]


def test_a_judgement_comes_with_its_reason_its_quotations_and_the_teams_questions(team, study):
    form = bias_tools.add(team.lead, ROBINS_I, {"d1_new_questions": "Was age allowed for?"}, reviewers=1)
    quoted = {"study/d1_q1": "probably_no", "study/d1_reason": {"value": "Age differed", "quotes": [QUOTE]}}
    fill(team.ann, form, study, typed(form, "x++++++x") | quoted)
    confounding = bias.appraisal(team.bo, form).assessments[0].judgements["d1"]
    assert confounding.label == "Serious"
    assert confounding.support == "Age differed “Sealed envelopes” (trial.pdf, page 3)"
    assert confounding.answers == [("Was age allowed for?", "Probably no")]


@pytest.mark.parametrize("key", ["study/d2", "study/d2_reason"])
def test_a_judgement_and_its_reason_cannot_be_left_as_not_reported(team, study, key):
    form = checklist(team)
    with pytest.raises(UserError, match="Follow-up"):
        fill(team.ann, form, study, typed(form, "+++") | {key: NOT_REPORTED})


def test_rob_2_waits_for_the_extraction_and_then_judges_each_result(team, study):
    form = bias_tools.add(team.lead, ROB2, {}, reviewers=1)
    with pytest.raises(UserError):
        fill(team.bo, form, study, {})
    extract(team, study)
    fill(team.bo, form, study, typed(form, "++++++", "o") | typed(form, "+++x+x", "p"))
    found = {each.result.title: symbols(each) for each in bias.appraisal(team.ann, form).assessments}
    assert found == {"Death, 28 days": "++++++", "Pain, 1 week": "+++x+x"}


def test_a_lead_chooses_the_outcomes_to_judge_and_is_told_what_widening_leaves_undone(team, study):
    extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {}, reviewers=1)
    bias_tools.change(team.lead, form, {}, outcomes=["pain"])
    assert agreed.subjects(progress.of_study(form, study.pk)) == {"p": "Pain, 1 week"}
    fill(team.bo, form, study, typed(form, "+++x+x", "p"))
    assert problems(team, form) == []
    bias_tools.change(team.lead, form, {}, outcomes=[])
    assert problems(team, form) == ["“Death, 28 days” has not been judged."]


def test_widening_the_outcomes_reopens_a_consensus_that_was_agreed_without_their_judgements(team, study):
    extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {})
    for member in (team.ann, team.bo):
        fill(member, form, study, typed(form, "++++++", "o") | typed(form, "+++x+x", "p"))
    bias_tools.change(team.lead, form, {}, outcomes=["pain"])
    settle(team.ann, form, study)

    bias_tools.change(team.lead, form, {}, outcomes=[])
    assert progress.of_study(form, study.pk).status == progress.Status.NEEDS_CONSENSUS
    settle(team.ann, form, study)
    for outcomes in (["pain"], []):  # now it has them all, so it stands
        bias_tools.change(team.lead, form, {}, outcomes=outcomes)
    assert judged(team, form) == ["++++++", "+++x+x"]


def test_a_consensus_stands_if_nobody_has_judged_the_results_that_widening_adds(team, study):
    extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {})
    bias_tools.change(team.lead, form, {}, outcomes=["pain"])
    for member in (team.ann, team.bo):
        fill(member, form, study, typed(form, "+++x+x", "p"))
    settle(team.ann, form, study)
    bias_tools.change(team.lead, form, {}, outcomes=[])
    assert judged(team, form) == ["+++x+x"]
    assert problems(team, form) == ["“Death, 28 days” has not been judged."]


def test_the_same_outcome_reported_in_two_ways_is_two_results(team, study):
    sheet = extract(team, study)
    sheets.reopen(team.ann, sheet)
    hazard = {"name": "Death", "time": "28 days", "layout": "effect_ci", "measure": "HR"}
    fill(team.ann, sheet.form, study, {f"outcome/q/{name}": value for name, value in hazard.items()})
    form = bias_tools.add(team.lead, ROB2, {})
    titles = agreed.subjects(progress.of_study(form, study.pk))
    assert titles["q"] == "Death, 28 days (Hazard ratio)"
    assert len(set(titles.values())) == 3


def test_judgements_step_aside_while_their_extraction_is_reopened_and_then_return(team, study):
    extracted = extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {})
    for member in (team.ann, team.bo):
        fill(member, form, study, typed(form, "++++++", "o") | typed(form, "+++x+x", "p"))
    settle(team.ann, form, study)
    sheets.reopen(team.ann, extracted)
    assert judged(team, form) == []
    assert problems(team, form) == ["Its judgements are left out until its extraction is done again."]
    sheets.finish(team.ann, extracted)
    assert judged(team, form) == ["++++++", "+++x+x"]


def test_a_consensus_cannot_be_agreed_while_its_results_are_out_of_sight(team, study):
    extracted = extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {})
    for member, pain in ((team.ann, "++++++"), (team.bo, "+++x+x")):
        fill(member, form, study, typed(form, "++++++", "o") | typed(form, pain, "p"))
    sheets.reopen(team.ann, extracted)
    with pytest.raises(UserError, match="extraction"):
        consensus.agree(team.ann, form, study.pk)


def test_an_overall_judgement_milder_than_a_domain_is_pointed_out(team, study):
    form = bias_tools.add(team.lead, ROBINS_I, {}, reviewers=1)
    fill(team.ann, form, study, typed(form, "x++++++-"))
    assert problems(team, form) == [
        "“Confounding” was judged “Serious”. In ROBINS-I, the overall risk is at least that."
    ]


def test_a_retraction_goes_with_the_judgements(team):
    [retracted] = include(team, [factories.record(7, publication_types=[RETRACTED])])
    form = checklist(team)
    fill(team.ann, form, retracted, typed(form, "+++"))
    assert bias.appraisal(team.ann, form).assessments[0].study_label == "Author7 2007 (retracted)"


def test_namesakes_have_the_same_letters_beside_their_judgements_as_beside_their_data(team):
    namesakes = [factories.record(number, authors=["Okafor, A"], year=2019) for number in (1, 2, 3)]
    [awaiting_full_text] = factories.citations(team.project, namesakes[:1])
    with locking.locked(team.project):
        voting.record_final_decision(team.lead, [awaiting_full_text.pk], voting.Ballot(Decision.INCLUDE))
    judged_study, _ = include(team, namesakes[1:])
    extract(team, judged_study)
    form = checklist(team)
    fill(team.ann, form, judged_study, typed(form, "+++"))

    review = settled.review(team.ann)
    assert review.studies[0].name == "Okafor 2019b"
    assert review.appraisals[0].assessments[0].study == "Okafor 2019b"
    assert bias_overview.of(team.ann, form).appraisal.assessments[0].study == "Okafor 2019b"


def test_editing_a_tool_mid_review_loses_no_judgement(team, study):
    form = checklist(team)
    fill(team.ann, form, study, typed(form, "+x-"))
    changes = {"d1_name": "Recruitment", "d2_retired": True, "level_middle": "", "new_domains": "Funding"}
    bias_tools.change(team.lead, form, changes)
    assert judged(team, form) == ["+ -"]
    assert problems(team, form) == ["There is no judgement for Funding."]
    bias_tools.change(team.lead, form, {"d2_retired": False, "d3_retired": True})
    assert judged(team, form) == ["+x-"]


def test_only_a_new_question_sends_a_finished_study_back_to_its_assessor(team, study):
    form = checklist(team)
    fill(team.ann, form, study, typed(form, "+x-"))
    bias_tools.change(team.lead, form, {"d1_name": "Recruitment", "d1_guidance": "Look at the flow chart"})
    assert progress.of_study(form, study.pk).to_do(team.ann) == []
    bias_tools.change(team.lead, form, {"d1_new_questions": "Were they consecutive?"})
    assert len(progress.of_study(form, study.pk).to_do(team.ann)) == 1


def test_the_audit_log_says_what_changed_in_a_tool(team):
    form = checklist(team)
    bias_tools.change(team.lead, form, {"name": "List", "d2_retired": True, "has_overall": False})
    bias_tools.change(team.lead, form, {})
    summaries = team.project.events.filter(kind=Event.Kind.EXTRACTION).order_by("id").values_list("summary", flat=True)
    assert list(summaries)[1:] == [
        "Checklist: Renamed the tool to List",
        "List: Removed the domain “Follow-up”, keeping its judgements. Dropped the overall judgement",
    ]


def test_a_tool_is_added_only_once(team):
    bias_tools.add(team.lead, ROB2, {})
    with pytest.raises(UserError, match="already has “RoB 2”"):
        bias_tools.add(team.lead, ROB2, {})


def test_a_teams_own_tool_cannot_pass_for_a_published_one(team):
    with pytest.raises(UserError, match="is a published tool"):
        bias_tools.add(team.lead, OWN, {"name": "rob 2", "new_domains": "Luck"})


def test_a_tool_can_be_removed_only_until_someone_types_into_it(team, study):
    unused, used = bias_tools.add(team.lead, QUADAS2, {}), checklist(team)
    assignment.take(team.ann, unused, study.pk)
    sheets.save(team.ann, assignment.take(team.ann, used, study.pk), as_changes({"study/d1_reason": "So far"}))
    bias_tools.remove(team.lead, unused)
    with pytest.raises(UserError, match="holds someone's judgements"):
        bias_tools.remove(team.lead, used)
    assert list(bias.forms(team.project)) == [used]


def test_two_reasons_for_the_same_judgement_are_both_kept_and_only_a_dispute_is_put_to_the_assessors(team, study):
    form = bias_tools.add(team.lead, OWN, {"name": "Checklist", "new_domains": "Sampling\nFollow-up"})
    quoted = {"study/d1_reason": {"value": "Consecutive", "quotes": [QUOTE]}}
    fill(team.ann, form, study, typed(form, "+xx", reason="Half were lost") | quoted)
    fill(team.bo, form, study, typed(form, "+-x", reason="Not stated"))
    assert [point.question.key for point in compared(form, study).open_points] == ["study/d2", "study/d2_reason"]
    settle(team.ann, form, study, {"study/d2": "high", "study/d2_reason": "Half were lost"})
    sampling = bias.appraisal(team.ann, form).assessments[0].judgements["d1"]
    assert sampling.reason == "Consecutive\nNot stated"
    assert [quotation.text for quotation in sampling.quotations] == ["Sealed envelopes"]


def test_next_for_me_passes_over_studies_that_have_no_result_to_judge(team):
    not_extracted, extracted = include(team, 2)
    form = bias_tools.add(team.lead, ROB2, {})
    assignment.take(team.bo, form, not_extracted.pk)
    assert assignment.take_next(team.bo, form) is None
    extraction_form = extract(team, extracted).form
    assert assignment.take_next(team.bo, form).citation_id == extracted.pk

    forms.add_outcome(team.lead, extraction_form, "Stroke", "events")
    bias_tools.change(team.lead, form, {}, outcomes=["stroke"])
    assert assignment.take_next(team.bo, form) is None


def test_the_page_follows_a_changed_judgement_a_changed_consensus_and_a_renamed_result(team, study):
    extracted = extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {})
    bias_tools.change(team.lead, form, {}, outcomes=["pain"])
    sheet = fill(team.ann, form, study, typed(form, "+++++x", "p"))
    fill(team.bo, form, study, typed(form, "+++++-", "p"))
    settle(team.ann, form, study, {"assessed/p/overall": "high"})
    assert judged(team, form) == ["+++++x"]

    consensus.reopen(team.ann, form, study.pk)
    settle(team.ann, form, study, {"assessed/p/overall": "middle"})
    assert judged(team, form) == ["+++++-"]
    sheets.reopen(team.ann, sheet)
    fill(team.ann, form, study, {"assessed/p/d1": "middle"})
    settle(team.ann, form, study, {"assessed/p/d1": "middle"})
    assert judged(team, form) == ["-++++-"]

    forms.change_outcome(team.lead, extracted.form, "pain", name="Headache")
    assert bias_overview.of(team.ann, form).appraisal.assessments[0].result.title == "Headache, 1 week"
    sheets.reopen(team.ann, extracted)
    fill(team.ann, extracted.form, study, {"outcome/p/time": "2 weeks"})
    assert bias_overview.of(team.ann, form).appraisal.assessments[0].result.title == "Headache, 2 weeks"


def test_an_archive_keeps_the_tool_and_its_settled_judgements(team, study):
    extract(team, study)
    form = bias_tools.add(team.lead, ROB2, {"d1_guidance": "See the registry"})
    bias_tools.change(team.lead, form, {}, outcomes=["pain"])
    for member in (team.ann, team.bo):
        quoted = {"assessed/p/d1": {"value": "low", "quotes": [QUOTE]}}
        fill(member, form, study, typed(form, "+-+++-", "p", reason=member.name) | quoted)
    settle(team.ann, form, study)
    archive = io.BytesIO()
    packing.write(team.project, archive)

    [original], [copy] = bias.appraisals(team.lead), bias.appraisals(take_in(archive.getvalue()))
    assert copy.tool == original.tool
    assert copy.assessments[0].result == original.assessments[0].result
    assert copy.assessments[0].judgements == original.assessments[0].judgements
