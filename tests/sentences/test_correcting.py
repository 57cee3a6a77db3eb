import json

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from screening.errors import UserError
from screening.models import Citation, Reference
from sentences.models import Correction, Prediction
from sentences.queries import studies, tags
from sentences.rules.corrections import Part
from sentences.services import correcting, tagging
from sentences.tagger import Sentence, Tagged
from tests import factories
from tests.mock_tagger import ABSTRACT
from tests.sentences.helpers import cell, confirm_all, label, mark, merge, retag, sentence, span


def phrases(citation, place):
    found = sentence(citation, place)
    return [(found.words(start, end), label, confirmed) for start, end, label, confirmed in found.phrases]


def training_data(client, team):
    response = client.get(reverse("training_data", args=[team.project.pk]))
    return [json.loads(line) for line in response.getvalue().splitlines()]


def test_labels_go_on_and_off_and_other_stands_alone(team, study):
    seen = []
    for name, on in [("study_design", True), ("other", True), ("outcome", True), ("outcome", False)]:
        label(team.ann, study, 1, name, on)
        seen.append(sentence(study, 1).labels)
    assert seen == [["population", "study_design"], ["other"], ["outcome"], ["other"]]


def test_marking_one_phrase_confirms_no_other_and_leaves_the_prediction_alone(team, study):
    before = Prediction.objects.get().result
    mark(team.ann, study, 2, " had budesonide ", "outcome")
    assert phrases(study, 2) == [("had budesonide", "outcome", True), ("placebo", "comparator", False)]
    mark(team.ann, study, 2, "placebo", "")
    mark(team.ann, study, 2, "sonide", "intervention")
    assert phrases(study, 2) == [("sonide", "intervention", True)]
    assert Prediction.objects.get().result == before

    correcting.reset_sentence(team.bo, study.pk, sentence(study, 2).stamp)
    assert phrases(study, 2) == [("budesonide", "intervention", False), ("placebo", "comparator", False)]
    assert Correction.objects.count() == 4


@pytest.mark.parametrize(
    ("words", "role", "why"),
    [("children. They", "outcome", "one sentence"), ("We", "", "not marked"), ("We", "dose", "one of")],
)
def test_a_mark_that_makes_no_sense_is_refused(team, study, words, role, why):
    with pytest.raises(UserError, match=why):
        mark(team.ann, study, 1, words, role)


def test_an_edit_made_without_seeing_a_colleagues_is_refused(team, study):
    seen = studies.of(team.bo, study.pk)
    sentences = seen.reports[0].tags.sentences
    label(team.ann, study, 1, "outcome")
    with pytest.raises(UserError, match="changed while"):
        correcting.confirm_sentence(team.bo, study.pk, sentences[1].stamp)
    with pytest.raises(UserError, match="changed while"):
        correcting.confirm_all(team.bo, study.pk, seen.stamp(study.pk))
    correcting.confirm_sentence(team.bo, study.pk, sentences[2].stamp)  # another sentence is no clash
    assert sentence(study, 1).labels == ["population", "outcome"]


def test_corrections_survive_a_tagger_that_splits_differently(team, study, monkeypatch):
    mark(team.ann, study, 1, "120 children", "population")
    label(team.ann, study, 1, "study_design")
    correcting.set_fact(team.ann, study.pk, None, Part.DESIGN, "cohort")
    unseen = sentence(study, 2).stamp
    retag(team, monkeypatch, lambda text, title: Tagged([Sentence(0, len(text), ("other",), {"other": 0.5})]))

    after = tags.of(study)
    assert [each.labels for each in after.sentences] == [["other"], ["population", "study_design"], ["other"]]
    assert "".join(each.text for each in after.sentences) == ABSTRACT
    assert phrases(study, 1) == [("120 children", "population", True)]
    assert cell(study, "design").value == "cohort"
    assert cell(study, "design").entries[0].source == "We randomised 120 children."
    with pytest.raises(UserError, match="changed while"):
        correcting.confirm_sentence(team.ann, study.pk, unseen)


def test_a_correction_follows_its_sentence_into_a_new_abstract_or_is_set_aside(team, study, as_):
    mark(team.ann, study, 1, "120 children", "population")
    mark(team.ann, study, 3, "eased", "outcome")
    Reference.objects.filter(pk=study.pk).update(abstract="We randomised 120 children. It eased nothing.")
    tagging.catch_up(team.project)
    factories.work()
    assert (phrases(study, 0), phrases(study, 1)) == ([("120 children", "population", True)], [])
    assert "“eased” is outcome" in as_(team.bo).get(reverse("study", args=[team.project.pk, study.pk])).text
    [line] = training_data(as_(team.lead), team)
    assert (line["abstract"], len(line["phrases"])) == (ABSTRACT, 2)


def test_corrections_follow_a_merge_and_a_clash_is_shown_until_settled(team, study, store, as_):
    [copy] = store(ABSTRACT)
    factories.work()
    mark(team.ann, copy, 3, "eased wheeze", "outcome")
    label(team.ann, copy, 0, "outcome")
    label(team.bo, study, 0, "other")
    merge(team, copy, study)
    assert phrases(study, 3) == [("eased wheeze", "outcome", True)]
    assert sentence(study, 0).labels == ["other"]
    assert "Ann gave a different answer" in as_(team.bo).get(reverse("study", args=[team.project.pk, copy.pk])).text

    label(team.bo, study, 0, "other")
    assert sentence(study, 0).rival is None
    Citation.objects.filter(pk=copy.pk).update(duplicate_of=None)
    assert phrases(study, 3) == [("wheeze", "outcome", False)]
    assert sentence(copy, 0).labels == ["background", "outcome"]


def test_training_data_holds_only_what_people_said_in_this_project(team, study, as_):
    label(team.ann, study, 0, "other")
    correcting.confirm_sentence(team.ann, study.pk, sentence(study, 1).stamp)
    mark(team.ann, study, 2, "placebo", "")

    def spans(rows):
        return [(ABSTRACT[row.pop("start") : row.pop("end")], *row.values()) for row in rows]

    [line] = training_data(as_(team.lead), team)
    assert spans(line["sentences"]) == [("Asthma 😀 is common.", ["other"]), (sentence(study, 1).text, ["population"])]
    assert spans(line["phrases"]) == [("children", "population")]
    assert spans(line["phrases_checked"]) == [(sentence(study, 1).text,), ("placebo",)]

    other = factories.team(name="Another invented review")
    [twin] = factories.citations(other.project, [factories.record(0, abstract=ABSTRACT)])
    assert training_data(as_(other.lead), other) == []
    assert tags.of(twin).sentences == []
    with pytest.raises(UserError, match="no citation"):
        confirm_all(other.lead, study)


def test_corrections_are_hidden_while_their_citation_awaits_a_blind_vote(team, study, as_):
    label(team.lead, study, 0, "other")
    factories.vote(team.lead, study, "withdrawn")
    assert training_data(as_(team.ann), team) == []
    assert len(training_data(as_(team.observer), team)) == 1
    with pytest.raises(UserError, match="blind"):
        label(team.ann, study, 0, "outcome")


def test_an_observer_cannot_correct(team, study):
    with pytest.raises(PermissionDenied):
        label(team.observer, study, 0, "other")


def test_the_page_saves_every_kind_of_correction(team, study, as_):
    def post(route, stamp, *column, **fields):
        url = reverse(route, args=[team.project.pk, study.pk, *column])
        return as_(team.ann).post(url, {"stamp": stamp, **fields}, headers={"Accept": "text/plain"})

    def post_size(**fields):
        return post("correct_cell", cell(study, "sample_size").stamp, "sample_size", **fields)

    start, end = span("Asthma 😀")
    post("correct_sentence", sentence(study, 0).stamp, do="mark", label="population", start=start, end=end)
    post("correct_sentence", sentence(study, 0).stamp, do="unlabel", label="background")
    post("correct_cell", cell(study, "design").stamp, "design", value="")
    assert "Sample size:" in post_size(value="0").text
    post_size(value="1,200")
    assert cell(study, "sample_size").value == 1200
    post_size(do="reset")
    assert not cell(study, "sample_size").confirmed
    post("correct_cell", "", "outcome", entry=["sleep", "wheeze", ""], primary=["1"], seen=["wheeze"])
    post("confirm_study", studies.of(team.ann, study.pk).stamp(study.pk))

    assert studies.of(team.ann, study.pk).confirmed
    assert phrases(study, 0) == [("Asthma 😀", "population", True)]
    assert sentence(study, 0).labels == ["other"]
    assert cell(study, "design").not_reported
    assert cell(study, "sample_size").value == 120
    assert [entry.label for entry in cell(study, "outcome").entries] == ["Sleep", "Wheeze (primary)"]
