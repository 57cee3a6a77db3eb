import pytest

from screening.errors import UserError
from sentences.tagger import training_line
from sentences.tagger.training.corpora import read_corrections, read_phrases, read_piboso
from sentences.tagger.training.curriculum import gather, surrounded, teacher_epochs, to_be_taught
from sentences.tagger.training.weak import weak_examples


def test_phrases_are_read_with_their_spans_and_without_the_corpus_headings(conll):
    (example,) = read_phrases(conll)
    assert example.sentences() == ["Oral zinc iron or placebo", "Pain fell"]
    assert [(example.text[start:end], label) for start, end, label in example.phrases] == [
        ("Oral zinc", "intervention"),
        ("iron", "intervention"),
        ("placebo", "comparator"),
        ("Pain", "outcome"),
    ]


def test_a_correction_teaches_only_what_was_confirmed(written):
    line = training_line("AIM: To see. Ten men came.", [(13, 26, ["population"])], [(13, 20, "population")], [(13, 26)])
    (example,) = read_corrections(written(line + "\n"))
    assert [{label for label, chance in known.items() if chance} for known in example.labels] == [set(), {"population"}]
    assert (example.labels[0], example.phrases, example.phrases_checked) == ({}, [(13, 20, "population")], [(13, 26)])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not json", "line 2: expected a corrected abstract"),
        ("{}", "lacks 'abstract'"),
        (training_line("Short.", [(0, 99, ["other"])]), "0 to 99 is not within"),
        (training_line("Short.", phrases=[(0, 5, "dose")]), "'dose' is not one of"),
    ],
)
def test_a_bad_correction_is_named_by_line_and_cause(written, line, cause):
    with pytest.raises(UserError, match=cause):
        read_corrections(written(training_line("Fine.") + line))


def test_no_test_abstract_is_learned_from_even_among_the_unlabelled(piboso, unlabelled):
    abstracts = read_piboso(piboso)
    leak = f"AIM: To see. RESULTS: {abstracts[-1].sentences[0].upper()}. CONCLUSION: It works."
    bare_leak = f"We looked into it. {abstracts[-1].sentences[0].capitalize()}. It works well. We are glad of that."
    material = gather(abstracts, [], [], [], [leak, bare_leak, *unlabelled, unlabelled[0]], [])
    learned = [example for epoch in (*teacher_epochs(material), to_be_taught(material)) for example in epoch]
    assert not any("secret" in example.text.lower() for example in learned)
    assert [example.text for example in material.weak] == unlabelled
    assert len(material.labelled) + len(material.held_out) == 30


def test_phrases_keep_their_words_when_set_within_another_abstract(conll, unlabelled):
    (example,) = read_phrases(conll)
    (longer,) = surrounded([example], weak_examples(unlabelled, []))
    assert longer.sentences()[1:-2] == example.sentences()
    assert [longer.text[start:end] for start, end, _ in longer.phrases] == ["Oral zinc", "iron", "placebo", "Pain"]
    assert [longer.text[start:end] for start, end in longer.phrases_checked] == [example.text]


def test_too_few_structured_abstracts_are_refused(piboso):
    with pytest.raises(UserError, match="hold 0 new abstracts with headings"):
        gather(read_piboso(piboso), [], [], [], ["No headings here."], [])


def test_training_never_overwrites_a_model(siftwell, piboso):
    files = [
        word for option in ("sentences", "phrases", "phrases-dev", "unlabelled") for word in (f"--{option}", piboso)
    ]
    with pytest.raises(SystemExit, match="is not empty"):
        siftwell("train-tagger", piboso.parent, *files)
