"""The default strategy's model: a linear SVM in every space, trained together so that their scores add up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from screening.learning import svm
from screening.learning.features import Features

_C = 0.03
_INCLUDE_WEIGHT = 22  # times the root of the number of excludes per include
_MOST_OF_A_CLASS = 2500  # beyond this a weighted sample stands for the class, which bounds time and memory
_RETRAIN_ALWAYS = 500
_RETRAIN_GROWTH = 1.04
_WORD_SPACES = ("words", "pairs", "title", "abstract")


@dataclass(frozen=True)
class Term:
    text: str
    weight: float  # above zero for inclusion, below for exclusion
    space: str  # "text" for the words of titles and abstracts, "headings", "authors" or "concepts"


def worth_training(relevant: np.ndarray) -> int:
    """How many of the labels to train on. After the first hundreds, a few more excludes change next to nothing."""
    if len(relevant) <= _RETRAIN_ALWAYS:
        return len(relevant)
    steps = int(np.log(len(relevant) / _RETRAIN_ALWAYS) / np.log(_RETRAIN_GROWTH))
    latest_include = int(np.flatnonzero(relevant).max(initial=0))
    first_exclude = int(np.argmin(relevant))
    return max(int(_RETRAIN_ALWAYS * _RETRAIN_GROWTH**steps), latest_include + 1, first_exclude + 1)


class Model:
    """Needs labels of both classes and at least one space."""

    def __init__(self, features: Features, rows: np.ndarray, relevant: np.ndarray) -> None:
        self.spaces, self.names = features.spaces, features.corpus.names
        includes, excludes = rows[relevant], rows[~relevant]
        samples = [_spread(includes), _spread(excludes)]
        self.rows = np.concatenate(samples)
        self.relevant = np.arange(len(self.rows)) < len(samples[0])
        self.class_weight = {
            True: _INCLUDE_WEIGHT * (len(excludes) / len(includes)) ** 0.5 * len(includes) / len(samples[0]),
            False: len(excludes) / len(samples[1]),
        }
        points = [space.points(self.rows) for space in features.spaces.values()]
        ends = np.cumsum([part.shape[1] for part in points])
        joined = sparse.hstack(points, "csr")
        del points
        self.squared_lengths = sparse.csr_array((joined.data**2, joined.indices, joined.indptr), joined.shape).sum(
            axis=1
        )
        plane = svm.fit(joined, self.relevant, C=_C, class_weight=self.class_weight)
        self.weights = {
            name: space.per_term(part)
            for (name, space), part in zip(features.spaces.items(), np.split(plane.weights, ends[:-1]), strict=True)
        }
        self.scores = plane.offset + np.sum(
            [features.spaces[name].matrix @ weights for name, weights in self.weights.items()], axis=0
        )

    def separation(self, unread: np.ndarray) -> float:
        """How far the includes stand above the best unread citation, in their own standard deviations.

        Each include is scored without its own vote, as if it were still unread.
        """
        includes = self._unaided[self.relevant]
        return float((includes.mean() - self.scores[unread].max()) / (includes.std() + 0.01))

    def surprises(self) -> np.ndarray:
        """The excludes that outscore half of the includes when no citation has its own vote, highest first."""
        excludes = np.flatnonzero(~self.relevant & (self._unaided > np.median(self._unaided[self.relevant])))
        return self.rows[excludes[np.argsort(-self._unaided[excludes], kind="stable")]]

    def terms(self, limit: int) -> list[Term]:
        """What adds most to the scores of the labelled rows, and what takes most from them, by falling weight."""
        totals: dict[tuple[str, str], float] = {}
        for name, weights in self.weights.items():
            space = self.spaces[name]
            # The root keeps common words, whose weights are slight but many, from crowding out telling ones.
            effect = weights * np.sqrt(space.matrix[self.rows].power(2).sum(axis=0) / len(self.rows))
            present = np.flatnonzero(effect)
            for column in present[np.argsort(-np.abs(effect[present]))[: 40 * limit]].tolist():
                key = (space.name(column, self.names), "text" if name in _WORD_SPACES else name)
                totals[key] = totals.get(key, 0) + float(effect[column])
        terms = [Term(text, weight, space) for (text, space), weight in totals.items() if _says_something(text)]
        terms.sort(key=lambda term: -term.weight)
        favouring, against = [term for term in terms if term.weight > 0], [term for term in terms if term.weight < 0]
        return favouring[:limit] + against[-limit:]

    @cached_property
    def _unaided(self) -> np.ndarray:
        """Training scores less each citation's own pull on the plane: the bound of Jaakkola and Haussler (1999)."""
        sign = np.where(self.relevant, 1, -1)
        cost = _C * np.where(self.relevant, self.class_weight[True], self.class_weight[False])
        scores = self.scores[self.rows]
        return scores - sign * 2 * cost * np.maximum(0, 1 - sign * scores) * self.squared_lengths


def _spread(rows: np.ndarray) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_OF_A_CLASS)).round().astype(int)]


def _says_something(text: str) -> bool:
    first, last = text.split()[0], text.split()[-1]
    return not {first, last} & ENGLISH_STOP_WORDS and any(character.isalpha() for character in text)
