"""The one learner behind live projects and simulations."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from screening.learning import stopping, strategies
from screening.learning.ensemble import Term
from screening.learning.features import Features
from screening.learning.language_model import Advice
from screening.learning.learned_stop import total_lateness
from screening.learning.settings import (
    DEFAULT_STRATEGY,
    RULES_THAT_CREDIT_RANKING,
    Assessment,
    Chosen,
    Label,
    Prior,
    StopSettings,
    check_strategy,
)
from screening.learning.strategies import Ranking, Review

__all__ = ["Learner", "Ranking", "Term"]

_JOINT_SCALE = 4  # from a language model's sure no to its sure yes, in standard deviations of the SVMs' scores


class Learner:
    """Every method is a pure function of the constructor's arguments and its own; caches only save time.

    `labels` are always in reading order, with one label for a row at most. A learner is cheap to make:
    the caches live with the features, and calls with the same labels share one training.
    """

    def __init__(
        self,
        features: Features,
        strategy: str = DEFAULT_STRATEGY,
        prior: Prior | None = None,
        seed: int = 0,
        language_scores: np.ndarray | None = None,
    ) -> None:
        """`language_scores` has a language model's score for every row, from 0 to 1, or NaN where it has not read one.

        Only the default strategy ranks by them.
        """
        check_strategy(strategy)
        self.features = features
        self.strategy = strategy
        self.prior = prior or Prior()
        self.seed = seed
        self.language_scores = language_scores

    def rank(self, labels: Sequence[Label], batch: int) -> Ranking:
        """`batch` is how many will be read before the next ranking. Ties fall in an order that the seed fixes."""
        return strategies.BY_NAME[self.strategy].rank(self._review(labels), batch)

    def assess(
        self,
        labels: Sequence[Label],
        settings: StopSettings,
        read_before_growth: int = 0,
        read_on_advice: int = 0,
        drawn_before_growth: Sequence[int] = (),
    ) -> Assessment:
        """`read_before_growth`: how many of `labels` came before some of today's unread citations joined the pool.

        Those draws could not have hit the newcomers, so they are no evidence. Nor are the later `labels` at the
        places in `drawn_before_growth`, which had been drawn by then.

        `read_on_advice`: how many of `labels` there are up to the last whose ranking a language model had shaped.
        It counts whether or not this learner has the model's scores.
        """
        diagnostics = self.diagnostics(labels, settings, read_on_advice) | {"read_before_growth": read_before_growth}
        return stopping.assess(labels, len(self.features), settings, diagnostics, drawn_before_growth)

    def diagnostics(self, labels: Sequence[Label], settings: StopSettings, read_on_advice: int = 0) -> dict[str, float]:
        """What the rule needs to know about the model. A language model's scores play no part in it."""
        half = stopping.half(len(self.features))
        if settings.rule == "half-pool" and len(labels) >= half:
            flagged = strategies.BY_NAME[self.strategy].flagged(self._review(labels), half)
            return {"flagged_unread": len(flagged)}
        if settings.rule in RULES_THAT_CREDIT_RANKING and self.strategy == DEFAULT_STRATEGY:
            review = self._review(labels)
            if len(review.unread) and review.model:
                diagnostics = {"separation": round(review.model.separation(review.unread), 4)}
                if read_on_advice:
                    diagnostics["read_on_advice"] = read_on_advice
                nominated = [label.row for label in labels if label.chosen == Chosen.NOMINATED and label.relevant]
                if read_on_advice or nominated:
                    diagnostics["head_start"] = round(_head_start(review, read_on_advice, nominated), 4)
                return diagnostics
        return {}

    def language_weight(self, labels: Sequence[Label]) -> float:
        """The weight that these labels give the language model's scores, from 0 to 1."""
        return self._review(labels).language_weight if self.strategy == DEFAULT_STRATEGY else 0.0

    def follows_advice(self, labels: Sequence[Label]) -> bool:
        """Whether the order may still follow those scores, or the SVMs have taken over for the last stretch."""
        return self._review(labels).follows_advice

    def joint_scores(self, labels: Sequence[Label]) -> np.ndarray:
        """How like an include every row is to the SVMs, without its own vote, and to the language model together."""
        review = self._review(labels)
        by_svms = review.held_out.scores if review.held_out else np.zeros(len(self.features))
        return by_svms + _JOINT_SCALE * self.advice.log_odds if self.advice else by_svms

    def strongest_terms(self, labels: Sequence[Label], limit: int = 15) -> list[Term]:
        """Up to `limit` terms for inclusion and as many against, by falling weight. Empty before both classes exist."""
        model = self._review(labels).model
        return model.terms(limit) if model else []

    def surprises(self, labels: Sequence[Label], limit: int = 20) -> list[int]:
        """Rows of the exclusions that look like includes, most surprising first. There may be none."""
        model = self._review(labels).model
        return model.surprises()[:limit].tolist() if model else []

    def likeliest_mistakes(self, labels: Sequence[Label]) -> list[int]:
        """Rows of all the exclusions, those most like an include first. Empty before both classes exist."""
        review = self._review(labels)
        if not review.model:
            return []
        exclusions = review.rows[~review.relevant]
        scores = review.model.scores_without_own_vote()[exclusions]
        return exclusions[np.argsort(-scores, kind="stable")].tolist()

    def flagged(self, labels: Sequence[Label]) -> np.ndarray:
        """The unread rows that the 2010 ensemble would call relevant now: all of them before it can be trained."""
        return strategies.BY_NAME[self.strategy].flagged(self._review(labels), len(labels))

    def _review(self, labels: Sequence[Label]) -> Review:
        rows = np.array([label.row for label in labels], int)
        relevant = np.array([label.relevant for label in labels], bool)
        ranked = np.array([label.chosen == Chosen.RANKED for label in labels], bool)
        is_unread = np.ones(len(self.features), bool)
        is_unread[rows] = False
        unread = self._shuffled[is_unread[self._shuffled]]
        return Review(self.features, self.prior, self.seed, rows, relevant, ranked, unread, self.advice)

    @cached_property
    def advice(self) -> Advice | None:
        """None unless a language model has read some citation. Every strategy can nominate by it."""
        scores = self.language_scores
        if scores is None or np.isnan(scores).all():
            return None
        return self.features.remember("advice", scores.tobytes(), lambda: Advice.of(self.features, scores))

    @cached_property
    def _shuffled(self) -> np.ndarray:
        return np.random.default_rng(self.seed).permutation(len(self.features))


def _head_start(review: Review, read_on_advice: int, nominated: list[int]) -> float:
    """How much later the includes that were read on a language model's advice come in the SVMs' own order.

    The model brings forward the includes that it recognises, which says nothing about those that it misses.
    `nominated` are the rows of those that it took out of the ranking altogether.
    """
    count = int(review.ranked.sum())
    svm_places = review.held_out.places if review.held_out else np.full(len(review.features), count)
    advised = np.flatnonzero((review.ranked & review.relevant)[:read_on_advice])
    as_read = np.cumsum(review.ranked)[advised]
    brought_forward = total_lateness(svm_places[review.rows[advised]], count) - total_lateness(as_read, count)
    # A nominee that the SVMs would not have reached yet is a plain gain, and must not put the stop back.
    nominees_places = svm_places[nominated]
    taken_out = total_lateness(nominees_places[nominees_places <= count], count)
    return max(0.0, brought_forward) + taken_out
