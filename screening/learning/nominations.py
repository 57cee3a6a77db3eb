"""The citations that a language model would keep and that the team has not, mixed with others that hide them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from screening.learning.learner import Learner
from screening.learning.settings import MOST_NOMINEES, Label

_NOMINEES_PER_COVER = 2


class Round(NamedTuple):
    """Rows to hand out together."""

    nominees: list[int]
    cover: list[int]


def choose(learner: Learner, labels: Sequence[Label], candidates: Sequence[int], includes: Sequence[int] = ()) -> Round:
    """The `candidates` that the model would keep, likeliest includes first. Candidates are exclusions or unread rows.

    So that the model's answer cannot be told, they go out with the likeliest candidates that it rejected or has not
    read. So that an earlier vote cannot be told, they go out with some of the `includes`.
    """
    would_keep, others = _likeliest_first(learner, labels, candidates)
    nominees = would_keep[:MOST_NOMINEES]
    of_each_cover = math.ceil(len(nominees) / _NOMINEES_PER_COVER)  # rounded up, so that no nominee goes out alone
    some_includes = np.random.default_rng(learner.seed).permutation(np.array(includes, int))[:of_each_cover].tolist()
    return Round(nominees, others[:of_each_cover] + some_includes)


def for_later_rounds(learner: Learner, labels: Sequence[Label], candidates: Sequence[int]) -> list[int]:
    """The `candidates` that the model would keep, but for which this round has no room."""
    would_keep, _ = _likeliest_first(learner, labels, candidates)
    return would_keep[MOST_NOMINEES:]


def _likeliest_first(learner: Learner, labels: Sequence[Label], rows: Sequence[int]) -> tuple[list[int], list[int]]:
    """The rows that the model would keep, and the others."""
    if learner.advice is None:
        return [], []
    unsorted = np.array(rows, int)
    in_order = unsorted[np.argsort(-learner.joint_scores(labels)[unsorted], kind="stable")]
    would_keep = learner.advice.keeps[in_order]
    return in_order[would_keep].tolist(), in_order[~would_keep].tolist()
