"""Train a tagger from labelled corpora, unlabelled structured abstracts and reviewers' corrections."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from sentences.tagger.training.corpora import read_corrections, read_phrases, read_piboso
from siftwell.tagger_training import packages_of, require_empty, titles_and_abstracts

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
TEACHER = "sentence-transformers/all-mpnet-base-v2"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="a new or empty folder for the model")
    parser.add_argument("--sentences", type=Path, required=True, help="NICTA-PIBOSO as JSON Lines")
    parser.add_argument("--phrases", type=Path, required=True, help="EBM-NLPmod's training file")
    parser.add_argument("--phrases-dev", type=Path, required=True, help="EBM-NLPmod's development file")
    parser.add_argument("--phrases-test", type=Path, help="its test file, only to keep it out of the unlabelled data")
    parser.add_argument("--unlabelled", type=Path, nargs="+", required=True, help="exports with structured abstracts")
    parser.add_argument("--corrections", type=Path, nargs="+", default=[], help="corrections exported from projects")
    parser.add_argument("--encoder", default=ENCODER, help=f"a BERT model's folder or name (default: {ENCODER})")
    parser.add_argument("--teacher", default=TEACHER, help=f"a larger model with its vocabulary (default: {TEACHER})")
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: Namespace) -> None:
    require_empty(arguments.output)
    sentences = read_piboso(arguments.sentences)
    phrases = read_phrases(arguments.phrases)
    development_phrases = read_phrases(arguments.phrases_dev)
    corrections = [example for path in arguments.corrections for example in read_corrections(path)]
    keep_out = read_phrases(arguments.phrases_test) if arguments.phrases_test else []
    with packages_of("train"):
        from sentences.tagger.training.curriculum import gather
        from sentences.tagger.training.labelled_trials import can_teach, find_trials
        from sentences.tagger.training.recipe import train
        from sentences.tagger.training.summary_fitting import add_summary
    abstracts = (abstract for _, abstract in titles_and_abstracts(arguments.unlabelled))
    material = gather(sentences, phrases, development_phrases, corrections, abstracts, keep_out)
    trials = find_trials(titles_and_abstracts(arguments.unlabelled))
    print(
        f"Found {len(material.labelled):,} labelled abstracts, and {len(material.weak):,} unlabelled ones with "
        f"headings and {len(material.plain):,} without.",
        file=sys.stderr,
    )
    if not can_teach(trials):
        print(
            f"Only {len(trials)} of the labelled trials are in these exports, too few to train the summary network. "
            "This model will sum up studies from their phrases, which miss most active controls.",
            file=sys.stderr,
        )
    arguments.output.mkdir(parents=True, exist_ok=True)
    for table in train(material, arguments.encoder, arguments.teacher, arguments.output, arguments.seed):
        print(table, flush=True)
    if can_teach(trials):
        print(add_summary(arguments.output, trials, arguments.seed))
    print(f"Saved. Try it with: siftwell tag FILE --model {arguments.output}")
