"""Copy a tagger's model, and train its summary network again on the labelled trials. It takes a few minutes."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from screening.errors import UserError
from sentences.tagger import model_folder
from sentences.tagger.training.labelled_trials import can_teach, find_trials
from siftwell.tagger_training import packages_of, require_empty, titles_and_abstracts


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="a new or empty folder for the model")
    parser.add_argument("exports", type=Path, nargs="+", help="the reviews that hold the labelled trials' text")
    parser.add_argument("--model", type=Path, default=model_folder.WEIGHTS, help="to copy (default: the shipped one)")
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: Namespace) -> None:
    require_empty(arguments.output)
    trials = find_trials(titles_and_abstracts(arguments.exports))
    if not can_teach(trials):
        raise UserError(
            f"Only {len(trials)} of the labelled trials are in these exports, which is too few. "
            "Their text is not shipped: docs/tagger.md names the reviews that hold it."
        )
    with packages_of("train"):
        from sentences.tagger.pipeline import Tagger
        from sentences.tagger.training.summary_fitting import add_summary
    Tagger(arguments.model)  # refuses a folder that holds no model, before anything is copied
    without_summary = shutil.ignore_patterns(model_folder.SUMMARY)
    shutil.copytree(arguments.model, arguments.output, ignore=without_summary, dirs_exist_ok=True)
    print(add_summary(arguments.output, trials, arguments.seed))
    print(f"Saved. Try it with: siftwell tag FILE --model {arguments.output}")
