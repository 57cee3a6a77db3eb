from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.rules.headings import find_headings, role_of
from sentences.tagger.splitting import split


def sentences(text):
    return [text[segment.start : segment.end] for segment in split(text, find_headings(text))]


@pytest.mark.parametrize(
    "sentence",
    [
        "Mortality was 12.5% vs. 20.1% (P = .03; 95% CI, 0.4-0.9).",
        "Drugs, e.g. Aspirin, were given i.v. twice a day.",
        "They received 5 mg i.v. Morphine at the U.S. Army hospital of St. Mary.",
        "Smith et al. (2004) and J. R. Jones found E. coli in ca. 40 samples.",
        "The risk fell (HR: 0.8. See Fig. 2) in all of them.",
        "The difference was small, P < 0. 05 in both.",
        "A line that an export\nwrapped in the\nMiddle of it.",
        "It is registered at ClinicalTrials.gov as no. 12.",
    ],
)
def test_abbreviations_and_statistics_do_not_end_a_sentence(sentence):
    assert sentences(f"It began. {sentence} It ended.") == ["It began.", sentence, "It ended."]


@pytest.mark.parametrize(
    ("first", "gap", "second"),
    [
        ("The cause is unclear.", "", "To find it we looked."),
        ("The cause is unclear.;", " ", "We looked."),
        ("It was given i.v.", " ", "The pain eased."),
        ("They lacked vitamin D.", " ", "Serum was drawn."),
        ("It ran in 2019.", " ", "240 women took part."),
        ("The mean was 0.5.", " ", "12 women left."),
        ("Cells were lysed.", " ", "mRNA was measured."),
        ("Does it work?", " ", "We asked."),
        ("No full stop", "\n\n", "A new paragraph."),
        ("1. Rats were fed.", " ", "2. They grew."),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(first, gap, second):
    assert sentences(first + gap + second) == [first, second]


@pytest.mark.parametrize("case", [str.upper, str.title, str.capitalize, str.lower])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_headings_are_found_in_any_letter_case(sections, case, gap):
    text = gap.join(f"{case(heading)}: {sentence}" for heading, sentence, _ in sections)
    assert sentences(text) == [sentence for _, sentence, _ in sections]
    roles = "background design setting participants intervention measures results conclusions"
    assert [segment.role for segment in split(text, find_headings(text))] == roles.split()


@pytest.mark.parametrize("mark", [". ", " - ", "--", " ", "", "\n"])
def test_headings_need_no_colon_in_an_abstract_that_is_plainly_structured(mark):
    parts = {"Objective": "To test it.", "Methods": "Patients were asked.", "Results": "Most agreed."}
    assert sentences(" ".join(heading + mark + text for heading, text in parts.items())) == list(parts.values())


@pytest.mark.parametrize(
    "text", ["Treatment A was better. Results were clear.", "It fell. HR: 0.8 overall.", "Two were tried: A and B."]
)
def test_ordinary_words_are_not_headings(text):
    assert find_headings(text) == []


def test_a_heading_in_capitals_ends_a_sentence_that_lost_its_full_stop():
    assert sentences("AIM: To see whether it RESULTS: It did.") == ["To see whether it", "It did."]


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("Patients and Methods", "methods"),
        ("DESIGN, SETTING, AND PARTICIPANTS", "methods"),
        ("Measurements and main results", "methods_and_results"),
        ("Main outcome measure(s)", "measures"),
        ("Summary of background data", "background"),
        ("Authors' conclusions", "conclusions"),
        ("Trial registration", "notes"),
        ("Miscellany", ""),
    ],
)
def test_a_heading_takes_its_role_from_its_words(heading, role):
    assert role_of(heading) == role


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"Aa1.?:;( )\n-é", "RESULTS", "Methods", "Aim", "vs", "The", ". "])).map("".join))
def test_every_letter_lies_in_exactly_one_sentence_or_heading(text):
    headings = find_headings(text)
    spans = sorted((part.start, part.end) for part in [*headings, *split(text, headings)])
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert [c for start, end in spans for c in text[start:end] if c.isalnum()] == [c for c in text if c.isalnum()]
