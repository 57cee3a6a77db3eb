"""Cross-validate the CRF of Kim et al. (2011) on NICTA-PIBOSO's training split, beside the paper's figures."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from sentences.tagger.paper.published import TABLES
from sentences.tagger.training.corpora import read_piboso
from siftwell.tagger_training import packages_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="NICTA-PIBOSO as JSON Lines; docs/tagger.md gives the layout")
    parser.add_argument("--vocabulary", type=Path, help="MeSH or UMLS, for the concept features")
    parser.add_argument(
        "--tables",
        type=int,
        nargs="+",
        choices=TABLES,
        default=TABLES,
        help="the paper's tables to reproduce (default: all); 7 and 8 together also give 9, 12 and 13",
    )
    parser.add_argument("--folds", type=int, choices=range(2, 21), default=10, metavar="2..20", help="default: 10")


def run(arguments: Namespace) -> None:
    with packages_of("reproduce"):
        from sentences.tagger.paper.features import Thesaurus
        from sentences.tagger.paper.report import reproduce
    from screening.learning import vocabulary

    abstracts = [abstract for abstract in read_piboso(arguments.corpus) if abstract.split == "train"]
    thesaurus = Thesaurus(vocabulary.read(arguments.vocabulary)) if arguments.vocabulary else None
    if not thesaurus:
        print("Without --vocabulary, the experiments on concepts are left out.", file=sys.stderr)
    structured = [abstract for abstract in abstracts if abstract.structured]
    print(
        f"F-scores in {arguments.folds}-fold cross-validation on {len(structured)} structured (S) and "
        f"{len(abstracts) - len(structured)} unstructured (U) abstracts. The paper's are in brackets."
    )
    if lacking := sum(not any(abstract.headings) for abstract in structured):
        print(f"{lacking} lack their headings' text, so in Sec, SecM and B a section's place stands in for it.")
    for table in reproduce(abstracts, thesaurus, set(arguments.tables), arguments.folds):
        print(f"\n{table}", end="", flush=True)
