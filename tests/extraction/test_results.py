"""The four kinds of result: conversions, and arithmetic that cannot be right."""

import gzip
import json

import numpy as np
import pytest

from sentences.rules.extraction import changes, editing, outline, review, study_data
from sentences.rules.extraction.templates import TEMPLATES
from tests.extraction.helpers import NOT_REPORTED, TRIAL_FORM, as_answers, as_changes, trial


def answers(layout, measure="", level="", **cells):
    typed = {key: value for key, value in trial().items() if not key.startswith("result/")}
    typed |= {"outcome/o/layout": layout, "outcome/o/measure": measure, "outcome/o/level": level}
    return as_answers(typed | {f"result/o/a/{cell}": str(value) for cell, value in cells.items()})


def result(layout, **given):
    return study_data.read(TRIAL_FORM, answers(layout, **given)).outcomes[0].results[0]


def test_a_standard_error_becomes_an_sd_and_the_original_is_kept():
    converted = result("mean_se", mean=10, se=1.5, total=36)
    assert converted.numbers == {"mean": 10, "sd": 9, "total": 36}
    assert converted.reported["se"].text == "1.5"
    assert converted.converted == ["sd"]
    assert "SE × √N" in converted.formula


def test_a_small_groups_interval_is_divided_by_t():
    """The Cochrane Handbook's divisor for a group of 25 is 4.128."""
    converted = result("mean_ci", mean=32.1, lower=30.0, upper=34.2, total=25)
    assert converted.numbers["sd"] == pytest.approx(5 * 4.2 / 4.128, abs=0.001)


@pytest.mark.parametrize(("level", "divisor"), [("", 3.92), ("90", 3.29), ("99", 5.15)])
def test_a_large_groups_interval_is_divided_by_the_normal_width(level, divisor):
    converted = result("mean_ci", level=level, mean=0, lower=-1, upper=1, total=10_000)
    assert converted.numbers["sd"] == pytest.approx(100 * 2 / divisor, rel=0.001)


@pytest.mark.parametrize("layout", ["quartiles", "range", "quartiles_range"])
@pytest.mark.parametrize("size", [21, 101])
def test_medians_give_back_the_mean_and_sd_of_normal_samples(layout, size):
    samples = np.random.default_rng(1).normal(50, 10, (4000, size))
    usual = np.percentile(samples, [0, 25, 50, 75, 100], axis=1).mean(axis=1)
    converted = result(
        layout, total=size, **dict(zip(["minimum", "q1", "median", "q3", "maximum"], usual, strict=True))
    )
    assert converted.numbers["mean"] == pytest.approx(50, rel=0.005)
    assert converted.numbers["sd"] == pytest.approx(10, rel=0.015)
    assert "Wan et al. 2014" in converted.formula


@pytest.mark.parametrize(("layout", "mean"), [("quartiles", 5), ("range", 7), ("quartiles_range", 6.25)])
def test_the_mean_of_skewed_numbers_follows_wans_weights(layout, mean):
    assert result(layout, minimum=0, q1=2, median=4, q3=9, maximum=20, total=50).numbers["mean"] == mean


def test_a_percentage_becomes_whole_events():
    assert result("percent", percent=24.6, total=532).numbers == {"events": 131, "total": 532}


def test_a_ratios_standard_error_is_that_of_its_logarithm():
    converted = result("effect_ci", measure="HR", estimate=1, lower=0.5, upper=2)
    assert converted.numbers["se"] == pytest.approx(np.log(4) / 3.92, rel=0.001)


def test_a_differences_standard_error_is_on_its_own_scale():
    converted = result("effect_ci", measure="MD", estimate=1, lower=-0.96, upper=2.96)
    assert converted.numbers["se"] == pytest.approx(1, rel=0.001)


def test_an_effect_is_asked_of_each_arm_but_the_control():
    [outcome] = study_data.read(TRIAL_FORM, answers("effect_ci", measure="RR")).outcomes
    assert outcome.reference_arm == "b"
    assert [each.arm for each in outcome.results] == ["a"]


@pytest.mark.parametrize(("measure", "label"), [("OR", "SE of the log"), ("MD", "SE")])
def test_the_form_says_which_standard_error_an_effect_needs(measure, label):
    [row] = outline.groups(TRIAL_FORM, answers("effect_se", measure=measure))[-1].rows
    assert [question.field.label for question in row.questions] == ["Estimate", label]


def test_a_built_in_choice_means_the_same_by_its_label_as_by_its_key():
    form = editing.add_outcome(TRIAL_FORM, "All deaths", "events")
    by_label = {
        "arm/b/role": "Control",
        "outcome/o/planned": "All deaths",
        "outcome/o/layout": "Effect and confidence interval",
        "outcome/o/measure": "Risk ratio",
        "outcome/o/reference": "Inventomab",
    }
    saved, _ = changes.apply(form, {}, as_changes(trial() | by_label))
    data = study_data.read(form, saved)
    [outcome] = data.outcomes
    assert [arm.is_control for arm in data.arms] == [False, True]
    assert outcome.name == "All deaths"
    assert outcome.layout == "effect_ci"
    assert outcome.measure == "RR"
    assert outcome.reference_arm == "a"


def test_a_test_has_one_table_for_the_whole_study():
    cells = {f"result/t/all/{cell}": "30" for cell in ("tp", "fp", "fn", "tn")}
    typed = as_answers({"study/sample_size": "100", "outcome/t/layout": "two_by_two", **cells})
    form = TEMPLATES["diagnostic"].definition
    assert study_data.read(form, typed).outcomes[0].results[0].numbers == {"tp": 30, "fp": 30, "fn": 30, "tn": 30}
    assert "adds up to 120" in review.review(form, typed).warnings["result/t/all/tn"]


def test_nothing_is_worked_out_from_half_a_row():
    assert result("mean_se", mean=10, se=1.5).numbers == {"mean": 10}


@pytest.mark.parametrize(
    ("layout", "given", "cell"),
    [
        ("events", {"events": 101, "total": 100}, "events"),
        ("events", {"events": 0, "total": 0}, "total"),
        ("percent", {"percent": 101, "total": 100}, "percent"),
        ("mean_sd", {"mean": 1, "sd": -1, "total": 10}, "sd"),
        ("mean_ci", {"mean": 5, "lower": 1, "upper": 4, "total": 10}, "upper"),
        ("mean_ci", {"mean": 2, "lower": 1, "upper": 3, "total": 1}, "total"),
        ("quartiles", {"median": 1, "q1": 2, "q3": 3, "total": 10}, "median"),
        ("effect_ci", {"measure": "RR", "estimate": 1, "lower": 0, "upper": 2}, "lower"),
    ],
)
def test_impossible_numbers_are_marked_beside_their_cell_and_never_handed_over(layout, given, cell):
    assert list(review.review(TRIAL_FORM, answers(layout, **given)).errors) == [f"result/o/a/{cell}"]
    assert result(layout, **given).numbers == {}


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ({"study/sample_size": "150"}, "study/sample_size"),
        ({"result/o/a/total": "101"}, "result/o/a/total"),
        (answers("mean_sd", mean=1, sd=0, total=10), "result/o/a/sd"),
        (answers("effect_ci", measure="RR", estimate=0.93, lower=0.81, upper=10.6), "result/o/a/upper"),
    ],
)
def test_doubtful_numbers_are_flagged_but_may_stand(typed, key):
    found = review.review(TRIAL_FORM, as_answers(trial() | typed))
    assert key in found.warnings
    assert found.errors == {}


def test_a_sound_trial_has_no_message():
    found = review.review(TRIAL_FORM, as_answers(trial()))
    assert found.errors == {}
    assert found.warnings == {}


def test_not_reported_differs_from_not_yet_done():
    typed = as_answers({"study/age": NOT_REPORTED})
    fields = study_data.read(TRIAL_FORM, typed).fields
    assert fields["age"].text == "Not reported"
    assert fields["women"].text == ""
    unanswered = [question.key for question in review.review(TRIAL_FORM, typed).unanswered]
    assert "study/age" not in unanswered
    assert "study/women" in unanswered


def test_numbers_typed_before_there_were_arms_stay_in_sight():
    [outcome] = study_data.read(TRIAL_FORM, as_answers(trial() | {"result/o/all/events": "3"})).outcomes
    assert [each.arm for each in outcome.results] == ["a", "b", None]


def test_the_trial_form_holds_every_real_result(shared):
    columns = {"events": "events", "total": "group_size", "mean": "mean", "sd": "standard_deviation"}
    with gzip.open(shared / "data/results/trial_results.jsonl.gz") as lines:
        results = [each for line in lines for each in json.loads(line)["results"]]
    assert len(results) > 600
    for real in results:
        is_binary = real["outcome_type"] == "binary"
        typed = {"outcome/o/name": real["outcome"], "outcome/o/layout": "events" if is_binary else "mean_sd"}
        expected = []
        for arm in ("comparator", "intervention"):
            cells = ["events", "total"] if is_binary else ["mean", "sd", "total"]
            given = {cell: str(real[f"{arm}_{columns[cell]}"]) for cell in cells}
            typed[f"arm/{arm}/name"] = real[arm]
            typed |= {f"result/o/{arm}/{cell}": text or NOT_REPORTED for cell, text in given.items()}
            expected.append({cell: float(text.replace(",", "")) for cell, text in given.items() if text})
        stored, receipt = changes.apply(TRIAL_FORM, {}, as_changes(typed))
        assert receipt.refusals == {}
        for row, numbers in zip(study_data.read(TRIAL_FORM, stored).outcomes[0].results, expected, strict=True):
            assert study_data.given(row.reported) == numbers
