from dataclasses import replace
from math import log

import pytest

from sentences.formats.handover import files, revman
from sentences.rules.bias.judgements import Appraisal
from sentences.rules.bias.tools import ROB2
from sentences.rules.extraction.definition import PlannedOutcome
from tests.extraction.helpers import NOT_REPORTED, TRIAL_FORM
from tests.handover.helpers import filled_cells, outcome, review, study, unzipped

DEATH = outcome("1", "Death", "events", a=(10, 100), z=(20, 100))
PLANNED_FORM = TRIAL_FORM.model_copy(update={"outcomes": (PlannedOutcome(key="d", name="Death", layout="events"),)})


def rows_of(name, *studies):
    return filled_cells(unzipped(files.make(review(*studies), "revman"))[name])


def messages(*studies):
    return [finding.message for finding in revman.prepare(review(*studies)).findings]


def test_each_arm_has_a_row_of_its_events():
    common = {"Study": "Ade 2001", "Outcome": "Death, 28 days", "Data type": "Arm level", "Sample size": "100"}
    assert rows_of("study-results.csv", study("Ade 2001", DEATH)) == [
        common | {"Arm": "Inventomab", "Cases": "10"},
        common | {"Arm": "Placebo", "Cases": "20"},
    ]


def test_a_converted_result_has_its_original_in_a_footnote():
    pain = outcome("1", "Pain", "mean_se", a=(-1.5, 0.5, 16), z=(2, 1, 25))
    first, _ = rows_of("study-results.csv", study("Ade 2001", pain))
    assert first["Mean"] == "-1.5"
    assert first["SD"] == "2.0"
    assert first["Footnotes"].startswith("Reported as: Mean -1.5 (SE 0.5), N = 16. SD = SE × √N")


def test_a_ratio_goes_as_its_logarithm_against_a_reference_arm():
    survival = outcome("1", "Survival", "effect_ci", {"measure": "HR"}, a=(0.5, 0.25, 1))
    effect, reference = rows_of("study-results.csv", study("Ade 2001", survival))
    assert effect["Effect measure"] == "LOG_HR"
    assert float(effect["Mean"]) == pytest.approx(log(0.5))
    assert float(effect["SE"]) == pytest.approx(log(2) / 1.959964)
    assert reference["Arm"] == "Placebo"
    assert reference["Reference arm"] == "TRUE"
    assert "Mean" not in reference


def test_names_are_the_same_in_every_file():
    arms = {"a": ("Dose <5 mg/kg (oral)", "intervention"), "z": ("Placebo", "control")}
    trial = study("Ade (b)", DEATH, arms=arms)
    for name in ("study-arms.csv", "study-results.csv"):
        first = rows_of(name, trial)[0]
        assert first["Study"] == "Ade b"
        assert first["Arm"] == "Dose below 5 mg-kg oral"


def test_characteristics_say_what_is_not_reported_and_what_is_retracted():
    trial = study("Ade 2001", {"study/countries": NOT_REPORTED, "study/funding": "None"}, retraction="Retracted")
    [row] = rows_of("study-information.csv", trial)
    assert "Countries: Not reported" in row["Char: Methods"]
    assert row["Char: Notes"].startswith("Retracted\nFunding: None")


@pytest.mark.parametrize(
    ("trial", "problem"),
    [
        (study("Ade", DEATH, arms={"a": ("Drug", "intervention"), "z": ("(drug)", "control")}), "Two arms are called"),
        (study("Ade", DEATH, arms={"a": ("#", "intervention"), "z": ("Placebo", "control")}), "Rename it"),
        (study("Ade", DEATH, outcome("2", "death", "percent", a=(9, 100), z=(5, 100))), "It has 2 results for"),
    ],
)
def test_files_that_revman_would_misread_are_held_back(trial, problem):
    with pytest.raises(files.HeldBack, match=f"Mend 1 problem .* Ade: .*{problem}"):
        files.make(review(trial), "revman")


@pytest.mark.parametrize(
    ("result", "why"),
    [
        (outcome("1", "Pain", "mean_sd", a=(1, None, 9), z=(2, 0, 9)), "Inventomab is left out, for want of: SD."),
        (outcome("1", "Death", "events", a=(11, 10), z=(None, 10)), "for want of: Events"),
        (outcome("1", "Swab", "two_by_two", all=(1, 2, 3, 4)), "no place for a 2×2 table"),
        (outcome("1", "Survival", "effect_ci", a=(0.5, 0.25, 1)), "until it has an effect measure"),
    ],
)
def test_a_result_that_revman_cannot_use_is_left_out_and_named(result, why):
    trial = study("Ade", result)
    assert rows_of("study-results.csv", trial) == []
    assert why in messages(trial)[0]
    assert why in unzipped(files.make(review(trial), "revman"))["README.txt"].decode()


def test_an_outcome_with_two_types_of_result_becomes_two():
    counted = study("Ade", outcome("1", "Pain", "events", a=(1, 9), z=(2, 9)))
    measured = study("Bo", outcome("1", "Pain", "mean_sd", a=(1, 1, 9), z=(2, 1, 9)))
    outcomes = revman.prepare(review(counted, measured)).outcomes
    assert [each.name for each in outcomes] == ["Pain, 28 days, dichotomous", "Pain, 28 days, continuous"]


def test_a_review_outcome_is_one_analysis_until_a_study_gives_it_twice():
    def names(*times_by_study):
        studies = []
        for number, times in enumerate(times_by_study):
            deaths = [
                outcome(str(key), "", "events", {"planned": "d", "time": time}, a=(1, 9), z=(2, 9))
                for key, time in enumerate(times)
            ]
            studies.append(study(f"Study {number}", *deaths, form=PLANNED_FORM))
        return [each.name for each in revman.prepare(review(*studies, form=PLANNED_FORM)).outcomes]

    assert names(["day 28"], ["day 29"]) == ["Death"]
    assert names(["day 28"], ["Day 28", "1 year"]) == ["Death, 1 year", "Death, day 28"]


def test_a_tool_with_no_settled_judgement_is_named_as_left_out():
    begun = replace(review(study("Ade", DEATH)), appraisals=[Appraisal(2, ROB2, assessments=[], gaps=[])])
    [note] = revman.prepare(begun).notes
    assert note.message == "RoB 2 is left out, since none of its judgements is settled yet."
