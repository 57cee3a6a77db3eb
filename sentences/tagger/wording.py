"""A second opinion on each sentence, from what the 2011 CRF sees: words, word pairs, position and heading."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from screening.rules.headings import ROLES
from sentences.tagger.encoding import Encoded, Integers

TERMS = 131_071  # a prime, as pairs of pieces are hashed
_PLACES = 10
COLUMNS = TERMS + len(ROLES) + 1 + 3 * _PLACES + 1
_LAYOUT_VALUE = 0.4  # against a sentence's terms, which have a length of 1 together

Floats = NDArray[np.float32]


def terms(encoded: Encoded) -> tuple[Integers, Integers]:
    """The sentence and the column of each distinct piece, and pair of pieces, in a sentence."""
    pieces, owners = encoded.pieces, encoded.owners
    pairs = (pieces[:-1] + 1) * 1_000_003 + pieces[1:]
    within = owners[:-1] == owners[1:]
    keys = np.concatenate([owners * TERMS + pieces % TERMS, (owners[1:] * TERMS + pairs % TERMS)[within]])
    return np.divmod(np.unique(keys), TERMS)


def features(encoded: Encoded, rarity: Floats) -> tuple[Integers, Integers, Floats]:
    """The rows, columns and values of a sparse matrix with a row for each sentence."""
    rows, columns = terms(encoded)
    values = rarity[columns] / (np.sqrt(np.bincount(rows, rarity[columns] ** 2))[rows] + 1e-6)
    numbers = np.arange(len(encoded.roles))
    places = np.minimum([numbers, numbers[::-1], _PLACES * numbers // len(numbers)], _PLACES - 1)
    layout = [
        TERMS + encoded.roles,
        *(TERMS + len(ROLES) + 1 + kind * _PLACES + place for kind, place in enumerate(places)),
        np.full(len(numbers), COLUMNS - 1),
    ]
    return (
        np.concatenate([rows, np.tile(numbers, len(layout))]),
        np.concatenate([columns, *layout]),
        np.concatenate([values, np.full(len(layout) * len(numbers), _LAYOUT_VALUE)], dtype=np.float32),
    )


@dataclass(frozen=True, slots=True)
class Wording:
    rarity: Floats  # of each term; 0 for those seen too seldom to count
    weights: Floats  # a column for each label

    def logits(self, encoded: Encoded) -> Floats:
        rows, columns, values = features(encoded, self.rarity)
        logits = np.zeros((len(encoded.roles), self.weights.shape[1]), np.float32)
        np.add.at(logits, rows, values[:, None] * self.weights[columns])
        return logits

    def save(self, path: Path) -> None:
        np.savez_compressed(path, rarity=self.rarity.astype(np.float16), weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(arrays["rarity"].astype(np.float32), arrays["weights"].astype(np.float32))
