"""What a study has in each role, as reviewers type, mark, confirm, merge and link."""

import random
from dataclasses import replace
from io import BytesIO

import pytest

from screening.errors import UserError
from screening.models import Citation, Reference
from screening.services.projects.archive import packing
from sentences import tagger
from sentences.models import AbstractVersion, Correction, Prediction
from sentences.queries import studies
from sentences.rules.cells import ROLES
from sentences.services import categories, correcting
from sentences.tagger import Entry, Summary
from tests.calls.base import FIRST_ARCHIVE
from tests.factories import work
from tests.mock_tagger import ABSTRACT, invented_tag
from tests.projects.whole_review import take_in
from tests.sentences.helpers import cell, confirm_all, listed, map_counts, mark, merge, retag, sentence, type_in

TRIAL = "Formerly a betablocker was usual. Adults had budesonide or placebo. Oral budesonide eased wheeze."


@pytest.fixture
def trial(store):
    [citation] = store(TRIAL, title="Budesonide in adults")
    work()
    return citation


def shown(citation):
    return {role: [entry.label for entry in cell(citation, role).entries] for role in ROLES}


def with_summary(summary):
    return lambda abstract, title, *_: replace(invented_tag(abstract, title), summary=summary)


def store_as_first_release_did(member, citation, place, value):
    found = sentence(citation, place)
    version, _ = AbstractVersion.objects.get_or_create(citation=citation, abstract=citation.reference.abstract)
    replaced = found.edits[0].id if found.edits else None
    version.corrections.create(
        member=member, part="sentence", start=found.start, end=found.end, value=value, replaces_id=replaced
    )


def test_a_cell_joins_near_repeats_and_leaves_out_the_background(trial, get):
    assert cell(trial, "intervention").texts == ["Oral budesonide"]
    assert listed(get(intervention="betablocker")) == []
    assert map_counts(get("evidence_map")) == {("Oral budesonide", "wheeze"): 1}


@pytest.mark.parametrize("seed", range(6))
def test_confirming_changes_no_entry_whatever_was_marked_before(team, trial, get, seed):
    chance = random.Random(seed)
    phrases = [(0, "betablocker"), (1, "budesonide"), (1, "placebo"), (2, "Oral budesonide"), (2, "wheeze")]
    for place, words in chance.sample(phrases, seed % 4):
        mark(team.ann, trial, place, words, chance.choice(["", *ROLES]))
    before = shown(trial)
    mapped = map_counts(get("evidence_map"))

    for place in chance.sample(range(3), 2):
        correcting.confirm_sentence(team.ann, trial.pk, sentence(trial, place).stamp)
        assert shown(trial) == before
    confirm_all(team.ann, trial)
    assert shown(trial) == before
    assert map_counts(get("evidence_map")) == mapped
    assert studies.of(team.ann, trial.pk).confirmed


def test_confirming_keeps_a_quoted_outcome_and_its_place_on_the_map(team, store, monkeypatch, get):
    def tag(abstract, title, *_):
        tagged = invented_tag(abstract, title)
        if "Few" not in abstract:
            return tagged
        return replace(tagged, phrases=tagged.phrases[:1], summary=Summary(interventions=tagged.summary.interventions))

    monkeypatch.setattr(tagger, "tag", tag)
    _, quoted = store(ABSTRACT, "They had budesonide. Few had wheeze.")
    work()
    for _ in range(2):
        [entry] = cell(quoted, "outcome").entries
        assert entry.text == "Few had wheeze."
        assert entry.is_quotation
        assert map_counts(get("evidence_map")) == {("budesonide", "wheeze"): 2}
        confirm_all(team.ann, quoted)


def test_a_confirmed_row_outlasts_a_tagger_that_says_otherwise(team, trial, monkeypatch):
    before = shown(trial)
    confirm_all(team.ann, trial)
    retag(team, monkeypatch, with_summary(Summary(interventions=[Entry("Formerly", 0, 8)])))
    assert shown(trial) == before


@pytest.mark.parametrize("confirmed_first", [False, True])
def test_an_arm_marked_as_comparator_leaves_intervention_everywhere(team, trial, get, confirmed_first):
    if confirmed_first:
        confirm_all(team.ann, trial)
    mark(team.ann, trial, 1, "budesonide", "comparator")
    mark(team.ann, trial, 2, "budesonide", "comparator")
    assert cell(trial, "intervention").texts == []
    assert cell(trial, "comparator").texts == ["placebo", "budesonide"]
    assert listed(get(intervention="budesonide")) == []
    assert listed(get(comparator="budesonide")) == [trial.pk]
    assert map_counts(get("evidence_map")) == {}


def test_an_entry_goes_once_its_last_mention_is_unmarked_and_stays_gone_when_confirmed(team, trial):
    mark(team.ann, trial, 2, "Oral budesonide", "")
    assert "budesonide" in cell(trial, "intervention").texts[0].lower()
    mark(team.ann, trial, 1, "budesonide", "")
    confirm_all(team.ann, trial)
    assert cell(trial, "intervention").texts == []


def test_entries_are_typed_reordered_deleted_and_reset_without_an_abstract(team, store, get):
    [letter] = store("")
    type_in(team.ann, letter, "intervention", " zinc\n lozenges ", "", "honey", "Honey")
    type_in(team.ann, letter, "outcome", "cough")
    assert cell(letter, "intervention").texts == ["zinc lozenges", "honey"]
    assert listed(get(intervention="zinc")) == [letter.pk]
    assert map_counts(get("evidence_map")) == {("honey", "cough"): 1, ("zinc lozenges", "cough"): 1}

    type_in(team.ann, letter, "intervention", "honey", "zinc lozenges")
    assert cell(letter, "intervention").texts == ["honey", "zinc lozenges"]
    type_in(team.ann, letter, "intervention")
    assert cell(letter, "intervention").not_reported
    correcting.reset_cell(team.ann, letter.pk, "intervention")
    assert cell(letter, "intervention").status == ""


def test_typed_words_outlast_marks_and_a_new_abstract(team, study):
    type_in(team.ann, study, "intervention", "budesonide 200 mg")
    mark(team.ann, study, 2, "budesonide", "comparator")
    Reference.objects.filter(pk=study.pk).update(abstract="Something else.")
    assert cell(study, "intervention").texts == ["budesonide 200 mg"]


def test_a_marked_entry_can_be_deleted_from_its_cell(team, study):
    type_in(team.ann, study, "outcome", "wheeze")
    mark(team.ann, study, 0, "Asthma", "outcome")
    assert cell(study, "outcome").texts == ["wheeze", "Asthma"]
    type_in(team.ann, study, "outcome", "wheeze")
    correcting.confirm_sentence(team.ann, study.pk, sentence(study, 0).stamp)
    assert cell(study, "outcome").texts == ["wheeze"]


def test_two_editors_of_one_cell_keep_each_others_changes(team, study):
    seen = cell(study, "outcome").texts
    type_in(team.ann, study, "outcome", "cough", seen=seen)
    type_in(team.bo, study, "outcome", "wheeze", "sleep", seen=seen)
    assert cell(study, "outcome").texts == ["sleep", "cough"]

    rows = Correction.objects.count()
    type_in(team.bo, study, "outcome", "wheeze", "sleep", seen=seen)  # sent twice
    assert Correction.objects.count() == rows


def test_a_size_given_over_a_colleagues_unseen_one_is_refused_with_theirs(team, study):
    seen = cell(study, "sample_size").stamp
    correcting.set_fact(team.ann, study.pk, seen, "sample_size", 118)
    with pytest.raises(UserError, match="Ann changed this to “118”"):
        correcting.set_fact(team.bo, study.pk, seen, "sample_size", 99)
    with pytest.raises(UserError, match="changed while"):
        correcting.reset_cell(team.bo, study.pk, "sample_size", stamp=seen)
    assert cell(study, "sample_size").value == 118


@pytest.mark.parametrize(("texts", "why"), [(["x" * 501], "500 characters"), (list(map(str, range(51))), "50 entries")])
def test_too_much_for_a_cell_is_refused(team, study, texts, why):
    with pytest.raises(UserError, match=why):
        type_in(team.ann, study, "outcome", *texts)


@pytest.mark.parametrize("relation", ["duplicate_of", "report_of"])
def test_what_was_typed_is_pooled_by_a_merge_or_link_and_returned_when_they_part(team, study, store, relation):
    [other] = store(ABSTRACT)
    type_in(team.ann, other, "outcome", "cough")
    type_in(team.bo, study, "outcome", "sleep")
    if relation == "duplicate_of":
        merge(team, other, study)
    else:
        Citation.objects.filter(pk=other.pk).update(report_of=study)
    assert cell(study, "outcome").texts == ["sleep", "cough"]

    type_in(team.bo, study, "outcome", "sleep quality")
    assert cell(study, "outcome").texts == ["sleep quality"]
    Citation.objects.filter(pk=other.pk).update(**{relation: None})
    assert cell(other, "outcome").texts == ["cough"]
    assert cell(study, "outcome").texts == ["sleep quality"]


def test_a_size_given_on_a_further_report_replaces_the_one_that_the_study_showed(team, study, store):
    [further] = store(ABSTRACT)
    correcting.set_fact(team.ann, study.pk, None, "sample_size", 100)
    correcting.set_fact(team.bo, further.pk, None, "sample_size", 90)
    Citation.objects.filter(pk=further.pk).update(report_of=study)
    assert cell(study, "sample_size").value == 100
    assert cell(study, "sample_size").rival.value == {"value": 90}

    correcting.set_fact(team.bo, further.pk, cell(further, "sample_size").stamp, "sample_size", 95)
    assert cell(study, "sample_size").value == 95
    assert cell(study, "sample_size").rival is None


def test_typed_cells_marks_and_categories_arrive_in_an_archive(team, study, store):
    [copy] = store(ABSTRACT)
    type_in(team.ann, copy, "outcome", "cough")
    merge(team, copy, study)
    type_in(team.bo, study, "outcome", "sleep")
    mark(team.ann, study, 0, "Asthma", "outcome")
    categories.merge(team.ann, "outcome", ["sleep"], "Rest")
    archive = BytesIO()
    packing.write(team.project, archive)

    project = take_in(archive.getvalue()).project
    [arrived] = studies.every(project)
    assert arrived.cell("outcome").texts == ["sleep", "Asthma"]
    assert project.map_categories.get().terms == ["sleep"]


def test_the_first_releases_corrections_arrive_under_their_new_names(team):
    project = take_in(FIRST_ARCHIVE.read_bytes()).project
    first, second = Correction.objects.filter(abstract_version__citation__project=project).order_by("id")
    assert second.replaces == first
    assert first.abstract_version.abstract.startswith("METHODS:")


def test_a_prediction_of_the_first_release_shows_its_phrases_until_it_is_made_again(study):
    prediction = Prediction.objects.get()
    del prediction.result["summary"]
    prediction.save()
    assert cell(study, "intervention").texts == ["budesonide"]


def test_a_row_confirmed_in_the_first_release_keeps_its_phrases_and_its_removals(team, study, monkeypatch):
    store_as_first_release_did(team.ann, study, 2, {"marks": [[23, 30, ""]]})  # "placebo"
    marks = [[[0, 6, "outcome"]], [[18, 26, "population"]], [[9, 19, "intervention"]], [[9, 15, "outcome"]]]
    for place, kept in enumerate(marks):
        labels = sentence(study, place).labels
        store_as_first_release_did(team.ann, study, place, {"labels": labels, "marks": kept, "complete": True})
    summary = replace(invented_tag(ABSTRACT).summary, interventions=[Entry("Asthma", 0, 6)])
    retag(team, monkeypatch, with_summary(summary))

    assert shown(study) == {
        "population": ["Children"],
        "intervention": ["Budesonide"],
        "comparator": [],
        "outcome": ["Asthma", "Wheeze"],
    }
    assert cell(study, "outcome").confirmed


def test_a_cell_confirmed_in_the_first_release_stays_ahead_of_a_further_reports_predictions(team, study, store):
    for place, kept in enumerate([[[0, 6, "intervention"]], [], [], []]):  # "Asthma"
        labels = sentence(study, place).labels
        store_as_first_release_did(team.ann, study, place, {"labels": labels, "marks": kept, "complete": True})
    [further] = store(ABSTRACT)
    work()
    Citation.objects.filter(pk=further.pk).update(report_of=study)

    assert cell(study, "intervention").texts == ["Asthma", "budesonide"]
