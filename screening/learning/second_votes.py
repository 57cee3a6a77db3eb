"""The order in which citations go out for a second vote, mixed so that it does not give the first vote away."""

from collections.abc import Container, Sequence

import numpy as np

from screening.learning import selection
from screening.learning.learner import Learner
from screening.learning.settings import StopSettings
from screening.learning.vote_table import VoteTable
from screening.learning.votes import Reading, SecondVote, Selected

_EXCLUSIONS_PER_KEEP = 2


def queue(learner: Learner, readings: Sequence[Reading], settings: StopSettings) -> list[SecondVote]:
    """Every citation that needs a second vote now, and exclusions to hide the keeps among. Empty when none is due.

    The order is drawn afresh after every vote, so that a citation's wait says nothing about it either.
    """
    table = VoteTable.of(readings)
    doubtful = selection.doubtful(table, len(learner.features), settings)
    sampled = selection.in_sample(table) & ~doubtful
    doubtful |= _cover(table, doubtful | sampled)
    reasons = (
        (Selected.KEPT, table.waiting_keeps),
        (Selected.DOUBTFUL, doubtful),
        (Selected.SAMPLED, sampled),
        # Last, since a vote that was due anyway measures the screener's misses, and a nominee's does not.
        (Selected.NOMINEE, _nominees(learner, readings, table) & ~doubtful & ~sampled),
    )
    wanted = [SecondVote(row, selected) for selected, marked in reasons for row in table.rows[marked].tolist()]
    wanted.sort()
    random = np.random.default_rng([learner.seed, len(table.rows), table.read_twice.sum()])
    return [wanted[place] for place in random.permutation(len(wanted))]


def _nominees(learner: Learner, readings: Sequence[Reading], table: VoteTable) -> np.ndarray:
    """Marks the exclusions with one vote that a language model would keep, while the votes give it any weight."""
    if learner.advice is None or not learner.language_weight([reading.label for reading in readings]):
        return np.zeros(len(table.rows), bool)
    return table.unchecked & learner.advice.keeps[table.rows]


def _cover(table: VoteTable, chosen: np.ndarray) -> np.ndarray:
    """The next most doubtful exclusions, as many as it takes to outnumber the keeps.

    Nobody is assigned a citation that they have voted on, so each screener's keeps need that screener's exclusions.
    """
    cover = np.zeros(len(chosen), bool)
    for voter in np.unique(table.first_voter[table.waiting_keeps]):
        own = table.first_voter == voter
        lacking = _EXCLUSIONS_PER_KEEP * (own & table.waiting_keeps).sum() - (own & chosen).sum()
        spare = np.flatnonzero(own & table.unchecked & ~chosen)
        cover[spare[: max(0, lacking)]] = True
    return cover


def second_look(
    learner: Learner, readings: Sequence[Reading], voter: int, limit: int = 20, looked_at: Container[int] = ()
) -> list[int]:
    """Rows for a lone reviewer to judge again: their likeliest mistaken exclusions, shuffled with some keeps."""
    own = [reading for reading in readings if reading.read_once and reading.votes[0].voter == voter]
    own = [reading for reading in own if reading.row not in looked_at]
    excluded = {reading.row for reading in own if not reading.relevant}
    kept = [reading.row for reading in own if reading.relevant]
    mistakes = learner.likeliest_mistakes([reading.label for reading in readings])
    most_keeps = min(len(kept), limit // (1 + _EXCLUSIONS_PER_KEEP))
    doubtful = [row for row in mistakes if row in excluded][: limit - most_keeps]
    random = np.random.default_rng(learner.seed)
    cover = random.permutation(kept)[: min(most_keeps, len(doubtful))].tolist()
    return random.permutation(doubtful + cover).tolist()
