"""The one learner behind live projects and simulations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from screening.learning import ensemble, guidance, paper, stopping
from screening.learning.ensemble import Model, Term
from screening.learning.features import Features
from screening.learning.settings import DEFAULT_STRATEGY, Assessment, Label, Prior, StopSettings, check_strategy
from screening.learning.spaces import Space

__all__ = ["Learner", "Ranking", "Term"]

_PRIOR_HALF_LIFE = 4  # includes found, at which prior knowledge has lost half of its weight


@dataclass(frozen=True)
class Ranking:
    order: np.ndarray  # every unread row, best first
    chosen: Literal["random", "ranked"]  # what to record for citations handed out from this ranking
    scores: np.ndarray  # float32 for every row, read or not; higher is more likely relevant; zeros when at random
    batch: int  # how many to read before ranking again: the batch asked for, or fewer at the 2010 method's turns


class Learner:
    """Every method is a pure function of the constructor's arguments and its own; caches only save time.

    `labels` are always in reading order, with one label for a row at most. A learner is cheap to make:
    the caches live with the features, and calls with the same labels share one training.
    """

    def __init__(
        self, features: Features, strategy: str = DEFAULT_STRATEGY, prior: Prior | None = None, seed: int = 0
    ) -> None:
        check_strategy(strategy)
        self.features, self.strategy, self.prior, self.seed = features, strategy, prior or Prior(), seed

    def rank(self, labels: Sequence[Label], batch: int) -> Ranking:
        """`batch` is how many will be read before the next ranking. Ties fall in an order that the seed fixes."""
        rows, relevant = _arrays(labels)
        unread = self._unread(rows)
        strategy = self._most_likely_first if self.strategy == DEFAULT_STRATEGY else self._as_in_paper
        return strategy(rows, relevant, unread, batch)

    def assess(self, labels: Sequence[Label], settings: StopSettings, read_before_growth: int = 0) -> Assessment:
        """`read_before_growth`: how many of `labels` came before some of today's unread citations joined the pool.

        Those draws could not have hit the newcomers, so they are no evidence.
        """
        diagnostics = self.diagnostics(labels, settings) | {"read_before_growth": read_before_growth}
        return stopping.assess(labels, len(self.features), settings, diagnostics)

    def diagnostics(self, labels: Sequence[Label], settings: StopSettings) -> dict[str, float]:
        """What the rule needs to know about the model."""
        rows, relevant = _arrays(labels)
        half = stopping.half(len(self.features))
        if settings.rule == "half-pool" and len(rows) >= half:
            return {"flagged_unread": len(self._flagged(rows, relevant, half))}
        credited = settings.rule == "model-assisted" and self.strategy == DEFAULT_STRATEGY
        if credited and len(rows) < len(self.features) and (model := self._model(rows, relevant)):
            return {"separation": round(model.separation(self._unread(rows)), 4)}
        return {}

    def strongest_terms(self, labels: Sequence[Label], limit: int = 15) -> list[Term]:
        """Up to `limit` terms for inclusion and as many against, by falling weight. Empty before both classes exist."""
        model = self._model(*_arrays(labels))
        return model.terms(limit) if model else []

    def surprises(self, labels: Sequence[Label], limit: int = 20) -> list[int]:
        """Rows of the exclusions that look like includes, most surprising first. There may be none."""
        model = self._model(*_arrays(labels))
        return model.surprises()[:limit].tolist() if model else []

    def paper_verdict(self, labels: Sequence[Label]) -> int:
        """How many unread citations the 2010 ensemble would call relevant now: all of them before it can be trained."""
        return len(self.flagged(labels))

    def flagged(self, labels: Sequence[Label]) -> np.ndarray:
        """The unread rows that `paper_verdict` counts."""
        return self._flagged(*_arrays(labels), len(labels))

    def _most_likely_first(self, rows: np.ndarray, relevant: np.ndarray, unread: np.ndarray, batch: int) -> Ranking:
        model = self._model(rows, relevant)
        learned = model.scores if model else guidance.likeness_to(self.features, rows[relevant])
        trust = _PRIOR_HALF_LIFE / (_PRIOR_HALF_LIFE + int(relevant.sum()))
        scores = guidance.standardised(learned) + trust * self._prior_scores
        if not len(scores) or scores.min() == scores.max():
            return self._at_random(unread, batch)
        order = _best_first(unread, scores)
        if "words" in self.features.spaces:
            order = guidance.with_scouts(order, self.features.spaces["words"], rows, relevant, batch)
        return Ranking(order, "ranked", scores, batch)

    def _as_in_paper(self, rows: np.ndarray, relevant: np.ndarray, unread: np.ndarray, batch: int) -> Ranking:
        half = stopping.half(len(self.features))
        if len(rows) >= half:
            scores = self._final_scores(rows[:half], relevant[:half])
            if scores is None:
                return self._at_random(unread, batch)
            flagged = int((scores[unread] > 0).sum())
            return Ranking(_best_first(unread, scores), "ranked", scores, min(batch, flagged or batch))
        batch = min(batch, half - len(rows))
        if self.strategy == "random" or not _has_both(relevant) or not self._views:
            return self._at_random(unread, batch)
        if self.strategy != "simple" and not self._explored(rows[relevant]):
            return self._at_random(unread, batch)
        view = self._views[np.random.default_rng([self.seed, len(rows)]).integers(len(self._views))]
        scores = paper.plane(view, rows, relevant).scores(view.matrix)
        return Ranking(_best_first(unread, -np.abs(scores)), "ranked", scores, batch)

    def _at_random(self, unread: np.ndarray, batch: int) -> Ranking:
        return Ranking(unread, "random", np.zeros(len(self.features), np.float32), batch)

    def _unread(self, rows: np.ndarray) -> np.ndarray:
        unread = np.ones(len(self.features), bool)
        unread[rows] = False
        return self._shuffled[unread[self._shuffled]]

    def _flagged(self, rows: np.ndarray, relevant: np.ndarray, trained_on: int) -> np.ndarray:
        scores, unread = self._final_scores(rows[:trained_on], relevant[:trained_on]), self._unread(rows)
        return unread if scores is None else unread[scores[unread] > 0]

    def _model(self, rows: np.ndarray, relevant: np.ndarray) -> Model | None:
        if not _has_both(relevant) or not self.features.spaces:
            return None
        used = ensemble.worth_training(relevant)
        rows, relevant = rows[:used], relevant[:used]
        return self.features.remember("model", _key(rows, relevant), lambda: Model(self.features, rows, relevant))

    def _final_scores(self, rows: np.ndarray, relevant: np.ndarray) -> np.ndarray | None:
        if not _has_both(relevant) or not self._views:
            return None
        random = None if self.strategy in ("pal", DEFAULT_STRATEGY) else np.random.default_rng(self.seed)
        key = (self.strategy, self.seed, _key(rows, relevant))
        return self.features.remember("final", key, lambda: paper.final_scores(self._views, rows, relevant, random))

    def _explored(self, includes: np.ndarray) -> bool:
        return self.features.remember("explored", _key(includes), lambda: paper.explored(self._views, includes))

    @cached_property
    def _shuffled(self) -> np.ndarray:
        return np.random.default_rng(self.seed).permutation(len(self.features))

    @cached_property
    def _prior_scores(self) -> np.ndarray:
        return self.features.remember("prior", self.prior, lambda: guidance.prior_scores(self.features, self.prior))

    @cached_property
    def _views(self) -> list[Space]:
        spaces = self.features.spaces
        if "words" in spaces:  # built for the default strategy
            spaces = self.features.remember("paper", None, lambda: paper.paper_spaces(self.features.corpus))
        return list(spaces.values())


def _arrays(labels: Sequence[Label]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([label.row for label in labels], int), np.array([label.relevant for label in labels], bool)


def _key(*arrays: np.ndarray) -> tuple[bytes, ...]:
    return tuple(array.tobytes() for array in arrays)


def _has_both(relevant: np.ndarray) -> bool:
    return bool(relevant.any() and not relevant.all())


def _best_first(unread: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return unread[np.argsort(-scores[unread], kind="stable")]
