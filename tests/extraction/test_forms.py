"""Setting up a form, copying it, and changing it in the middle of a review."""

import re

import pytest
from django.urls import reverse

from screening.services.projects import project_setup
from sentences.queries.extraction import progress
from sentences.queries.extraction.progress import Status
from sentences.rules.extraction import editing, review
from sentences.rules.extraction.definition import Field, Kind, Scope
from sentences.rules.extraction.templates import TEMPLATES
from sentences.services.extraction import assignment, forms, sheets
from tests import factories
from tests.extraction import helpers
from tests.extraction.helpers import agreed_study, fill, settle, trial


@pytest.fixture
def form(team):
    return helpers.new_form(team, reviewers=1)


def text(form, study, key):
    return agreed_study(form, study).data.fields[key].text


def to_do(member, form, study):
    return progress.of_study(form, study.pk).to_do(member)


class Editor:
    """A question's page, opened now and saved later."""

    def __init__(self, client, form, query):
        self.client = client
        self.url = reverse("edit_question", args=[form.project_id]) + query
        self.opened(client.get(self.url))

    def opened(self, response):
        editor = response.context["editor"]
        self.shown = {field.name: field.value() or "" for field in editor}
        self.choices = {field.value(): field.name for field in editor.choice_fields()}

    def save(self, **typed):
        return self.client.post(self.url, self.shown | typed)


@pytest.mark.parametrize("template", TEMPLATES)
def test_every_template_has_distinct_keys_and_can_be_finished(team, study, template):
    form = helpers.new_form(team, template, reviewers=1)
    keys = [field.key for field in form.definition.fields]
    assert len(set(keys)) == len(keys)
    fill(team.ann, form, study, {})
    assert agreed_study(form, study).status == Status.DONE


def test_a_form_is_copied_from_another_of_ones_projects_without_its_past(team, form, as_):
    forms.add_field(team.lead, form, Field(key="", label="Smokers", kind=Kind.COUNT))
    forms.retire_field(team.lead, form, "age")
    other = project_setup.create(team.lead.user, name="Another invented review")
    copying = {"source": f"project-{team.project.pk}", "reviewers": 1}
    as_(other).post(reverse("set_up_extraction", args=[other.project_id]), copying)
    copy = progress.extraction_form(other.project).definition
    assert copy.field("smokers").label == "Smokers"
    assert copy.field("age") is None
    assert copy.last_question_added == 0


def test_a_strangers_form_cannot_be_copied(team, form, as_):
    stranger = project_setup.create(factories.user("cy"), name="Another invented review")
    copying = {"source": f"project-{team.project.pk}", "reviewers": 1}
    as_(stranger).post(reverse("set_up_extraction", args=[stranger.project_id]), copying)
    assert progress.extraction_form(stranger.project) is None


def test_questions_from_another_form_are_added_once(team, form):
    other = TEMPLATES["diagnostic"].definition
    assert forms.add_missing(team.lead, form, other, "a template") > 0
    assert form.definition.field("target_condition")
    assert forms.add_missing(team.lead, form, other, "a template") == 0


def test_a_new_question_sends_people_back_and_the_agreed_data_stay_meanwhile(team, form, study):
    sheet = fill(team.ann, form, study, trial())
    forms.add_field(team.lead, form, Field(key="", label="Smokers"))
    assert text(form, study, "sample_size") == "200"
    assert text(form, study, "smokers") == ""
    assert assignment.take_next(team.ann, form) == sheet
    sheets.reopen(team.ann, sheet)
    fill(team.ann, form, study, {"study/smokers": "12"})
    assert to_do(team.ann, form, study) == []


def test_an_optional_question_or_a_new_wording_sends_nobody_back(team, form, study):
    fill(team.ann, form, study, {"study/age": "58"})
    forms.add_field(team.lead, form, Field(key="", label="Remarks", optional=True))
    forms.change_field(team.lead, form, "age", label="Mean age", section="Baseline")
    assert to_do(team.ann, form, study) == []
    assert text(form, study, "age") == "58"


def test_a_new_question_goes_through_consensus_too(team, form, study):
    forms.set_reviewers(team.lead, form, 2)
    both = [fill(member, form, study, trial()) for member in (team.ann, team.bo)]
    settle(team.ann, form, study)
    forms.add_field(team.lead, form, Field(key="", label="Smokers"))
    for sheet in both:
        sheets.reopen(sheet.member, sheet)
        fill(sheet.member, form, study, {"study/smokers": sheet.member.name})
    assert [point.question.key for point in helpers.compared(form, study).open_points] == ["study/smokers"]


def test_removing_a_question_and_bringing_it_back_restores_everything(team, form, study):
    fill(team.ann, form, study, {"study/age": "58"})
    before = form.definition
    forms.retire_field(team.lead, form, "age")
    assert "age" not in agreed_study(form, study).data.fields
    forms.restore_field(team.lead, form, "age")
    assert form.definition == before
    assert text(form, study, "age") == "58"


def test_only_a_consensus_that_lacks_the_answers_to_a_returning_question_is_reopened(team, form):
    forms.set_reviewers(team.lead, form, 2)
    before, meanwhile = helpers.include(team, 2)
    for study in (before, meanwhile):
        for member in (team.ann, team.bo):
            fill(member, form, study, {"study/age": "58"})
    settle(team.ann, form, before)
    forms.retire_field(team.lead, form, "age")
    settle(team.ann, form, meanwhile)

    forms.restore_field(team.lead, form, "age")
    assert text(form, before, "age") == "58"
    assert agreed_study(form, meanwhile).status == Status.NEEDS_CONSENSUS
    settle(team.ann, form, meanwhile)
    assert text(form, meanwhile, "age") == "58"


def test_a_question_that_returns_is_asked_of_those_who_finished_without_it(team, form, study):
    forms.retire_field(team.lead, form, "age")
    sheet = fill(team.ann, form, study, {})
    forms.restore_field(team.lead, form, "age")
    assert to_do(team.ann, form, study) == [sheet]


def test_an_answer_typed_as_its_question_is_removed_is_kept(team, form, study):
    forms.retire_field(team.lead, form, "age")
    assert fill(team.ann, form, study, {"study/age": "58"}).answers["study/age"] == {"value": "58"}


@pytest.mark.parametrize("kind", [Kind.NUMBER, Kind.COUNT, Kind.DATE, Kind.CHOICE, Kind.CHOICES])
def test_an_answer_that_no_longer_fits_its_kind_is_kept_and_marked(team, form, study, kind, as_):
    sheet = fill(team.ann, form, study, {"study/age": "mostly elderly"})
    forms.change_field(team.lead, form, "age", kind=kind, choices=editing.edited_choices([], [], ["Young"]))
    assert text(form, study, "age") == "mostly elderly"
    assert "study/age" in review.review(form.definition, sheet.answers).errors
    assert to_do(team.ann, form, study) == [sheet]
    page = as_(team.ann).get(sheet.get_absolute_url()).text
    assert 'value="mostly elderly"' in page


def test_choices_turned_into_text_read_as_their_labels(team, form, study):
    fill(team.ann, form, study, {"study/design": "rct"})
    forms.change_field(team.lead, form, "design", kind=Kind.TEXT)
    assert text(form, study, "design") == "Randomised controlled trial"


def test_choices_are_reworded_reordered_and_removed_without_changing_an_answer(team, form, study, as_):
    fill(team.ann, form, study, {"study/blinded": ["Participants", "Carers", "Analysts"]})
    editor = Editor(as_(team.lead), form, "?key=blinded")
    typed = {"Participants": "Patients", "Carers": "Nobody", "Nobody": "Carers", "Analysts": ""}
    editor.save(new_choices="Pharmacists", **{editor.choices[old]: new for old, new in typed.items()})
    form.refresh_from_db()
    offered = [choice.label for choice in form.definition.field("blinded").choices if not choice.retired]
    assert offered == ["Patients", "Nobody", "Outcome assessors", "Carers", "Pharmacists"]
    assert text(form, study, "blinded") == "Patients; Carers; Analysts"


def test_two_leads_editing_one_question_keep_both_changes(team, form, as_):
    one, other = (Editor(as_(team.lead), form, "?key=blinded") for _ in range(2))
    one.save(label="Blinding", new_choices="Pharmacists")
    other.save(guidance="As the methods say")
    form.refresh_from_db()
    question = form.definition.field("blinded")
    assert question.label == "Blinding"
    assert question.guidance == "As the methods say"
    assert not question.choices[-1].retired


def test_two_leads_rewording_one_question_are_told_and_lose_nothing(team, form, as_):
    one, other = (Editor(as_(team.lead), form, "?key=age") for _ in range(2))
    one.save(label="Mean age")
    refused = other.save(label="Median age")
    assert refused.status_code == 422
    assert "A colleague changed this to “Mean age”" in refused.text
    assert 'value="Median age"' in refused.text


def test_a_choice_question_without_choices_gets_a_message_beside_them(team, form, as_):
    refused = Editor(as_(team.lead), form, "").save(label="Smoking", kind="choice")
    assert list(refused.context["editor"].errors) == ["new_choices"]


def test_a_new_question_for_each_arm_cannot_take_a_built_in_key(team, form, as_):
    Editor(as_(team.lead), form, "?scope=arm").save(label="Size", kind="number")
    form.refresh_from_db()
    assert form.definition.asked(Scope.ARM)[-1].key == "size_2"


def test_a_question_is_added_to_the_section_whose_button_was_pressed(team, form, as_):
    Editor(as_(team.lead), form, "?scope=study&section=Methods").save(label="Centres", kind="count")
    form.refresh_from_db()
    assert [field.key for field in form.definition.fields if field.section == "Methods"][-1] == "centres"


def test_questions_and_sections_move(team, form):
    forms.move(team.lead, form, "registration", -1)
    forms.move(team.lead, form, "registration", -1)
    assert form.definition.fields[0].key == "registration"
    forms.move(team.lead, form, "age", -1, whole_section=True)
    assert form.definition.fields[0].section == "Participants"


def test_a_review_outcome_is_renamed_in_every_study(team, form, study):
    forms.add_outcome(team.lead, form, "Mortality", "events")
    fill(team.ann, form, study, trial() | {"outcome/o/planned": "mortality"})
    forms.change_outcome(team.lead, form, "mortality", name="All-cause mortality", retired=True)
    assert agreed_study(form, study).data.outcomes[0].name == "All-cause mortality"


def test_the_editor_brings_back_a_removed_question_and_outcome(team, form, as_):
    forms.add_outcome(team.lead, form, "Pain", "mean_sd")
    before = form.definition
    client = as_(team.lead)
    editor = reverse("edit_form", args=[team.project.pk])
    for action in ("remove age", "remove_outcome pain"):
        client.post(editor, {"do": action})

    offered = re.findall(r'value="(restore[^"]+)"', client.get(editor).text)
    assert offered == ["restore age", "restore_outcome pain"]
    for action in offered:
        client.post(editor, {"do": action})
    form.refresh_from_db()
    assert form.definition == before
