import pytest

from sentences.tagger import SENTENCE_LABELS, Phrase, Sentence
from sentences.tagger.design import study_design
from sentences.tagger.sample import sample_size


def labelled(*parts):
    text, sentences = "", []
    for words, label in parts:
        confidence = {name: float(name == label) for name in SENTENCE_LABELS}
        sentences.append(Sentence(len(text), len(text) + len(words), (label,), confidence))
        text += words + " "
    return text, sentences


@pytest.mark.parametrize(
    ("words", "value", "span"),
    [
        ("We enrolled 1,204 postmenopausal women.", 1204, "1,204"),
        ("A total of 44 241 adults took part.", 44241, "44 241"),
        ("Two hundred and seventy-one patients were seen.", 271, "Two hundred and seventy-one"),
        ("In 2004, 60 type 2 diabetic patients (35 men and 25 women) were seen.", 60, "60"),
        ("Smokers (n = 88) were asked.", 88, "88"),
        ("We compared 40 cases and 80 matched controls.", 120, "40 cases and 80"),
        ("Of 900 patients screened, 310 patients were randomised.", 310, "310"),
        ("After inviting 90 adults, 60 patients enrolled.", 60, "60"),
        ("In all, 100 patients were enrolled and 90 patients completed.", 100, "100"),
        (
            "We saw 30 men [aged 61], 40 women, and 50 donors.",
            120,
            "30 men [aged 61], 40 women, and 50",
        ),
        ("We saw 90 patients, 40 men and 50 women.", 90, "90"),
        ("Adults had a drug (n = 20) or none (n = 21).", 41, "20) or none (n = 21"),
        ("Adults (n = 41) had a drug (n = 20) or none (n = 21).", 41, "41"),
    ],
)
def test_the_sample_size_is_read_with_its_span(words, value, span):
    text, sentences = labelled(("It affects 90,000 children.", "background"), (words, "population"))
    size = sample_size(text, sentences, [])
    assert (size.value, text[size.start : size.end]) == (value, span)


@pytest.mark.parametrize(
    "words",
    [
        "There were 30 patients per group.",
        "Group I (194 patients) had surgery.",
        "In 2004 patients aged 18 to 65 years were seen.",
        "Over 12 months patients took 2.5 mg.",
    ],
)
def test_arms_years_and_doses_are_not_a_sample_size(words):
    assert sample_size(*labelled((words, "population")), []) is None


@pytest.mark.parametrize(
    ("words", "design"),
    [
        ("A randomized, double-blind, placebo-controlled trial.", "rct"),
        ("Patients were randomly assigned to two groups.", "rct"),
        ("A cluster-randomised controlled trial.", "cluster_rct"),
        ("A parallel-group randomised controlled trial.", "rct"),
        ("A group-randomised trial.", "cluster_rct"),
        ("A randomised, open-label, crossover study.", "crossover_rct"),
        ("A non-randomised controlled trial.", "non_randomised"),
        ("A systematic review of randomised controlled trials.", "systematic_review"),
        ("A retrospective, single-centre cohort study.", "retrospective_cohort"),
        ("A nested case-control study.", "case_control"),
        ("A Mendelian randomization analysis of a random sample.", None),
    ],
)
def test_the_design_is_the_one_that_the_study_claims(words, design):
    found = study_design(*labelled((words, "study_design")), "")
    assert (found and found.value) == design


def test_a_population_phrase_makes_any_noun_countable():
    text, sentences = labelled(("Seventy-two migraineurs had tablets.", "population"))
    assert sample_size(text, sentences, []) is None
    assert sample_size(text, sentences, [Phrase(0, 23, "population", 0.9)]).value == 72


def test_other_peoples_trials_are_not_the_design():
    text, sentences = labelled(
        ("A large randomised trial found no effect.", "background"),
        ("A cross-sectional survey.", "study_design"),
        ("We think that a randomised trial is needed.", "outcome"),
    )
    found = study_design(text, sentences, "")
    assert (found.value, text[found.start : found.end]) == ("cross_sectional", "cross-sectional survey")


def test_the_title_gives_the_design_when_the_abstract_does_not():
    found = study_design("", [], "Zinc for colds: a meta-analysis")
    assert (found.value, found.source, found.start, found.end) == ("meta_analysis", "title", 18, 31)
