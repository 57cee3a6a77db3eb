"""Train a tagger from labelled corpora, unlabelled structured abstracts and reviewers' corrections."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from screening import formats
from screening.errors import UserError
from sentences.tagger.training.corpora import read_corrections, read_phrases, read_piboso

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
    if arguments.output.exists() and any(arguments.output.iterdir()):
        raise UserError(f"{arguments.output} is not empty. Name a new folder, so that no model is overwritten.")
    corpora = (
        read_piboso(arguments.sentences),
        read_phrases(arguments.phrases),
        read_phrases(arguments.phrases_dev),
        [example for path in arguments.corrections for example in read_corrections(path)],
    )
    keep_out = read_phrases(arguments.phrases_test) if arguments.phrases_test else []
    try:
        from sentences.tagger.training.curriculum import gather
        from sentences.tagger.training.recipe import train
    except ModuleNotFoundError as error:
        raise UserError(f'{error.name} is missing. In the checkout, run: pip install ".[train]"') from error
    material = gather(*corpora, _abstracts(arguments.unlabelled), keep_out)
    print(
        f"Found {len(material.labelled):,} labelled abstracts, and {len(material.weak):,} unlabelled ones with "
        f"headings and {len(material.plain):,} without.",
        file=sys.stderr,
    )
    arguments.output.mkdir(parents=True, exist_ok=True)
    for table in train(material, arguments.encoder, arguments.teacher, arguments.output, arguments.seed):
        print(table, flush=True)
    print(f"Saved. Try it with: siftwell tag FILE --model {arguments.output}")


def _abstracts(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        try:
            yield from (record.abstract for record in formats.read(path) if isinstance(record, formats.Record))
        except formats.FormatError as error:
            raise UserError(f"{path}: {error}") from error
