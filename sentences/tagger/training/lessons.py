"""Examples as the network learns from them."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from sentences.tagger.encoding import Encoded, encode
from sentences.tagger.result import PHRASE_LABELS, SENTENCE_LABELS
from sentences.tagger.training.corpora import Example
from sentences.tagger.training.network import PHRASE_TAGS

CLIPPED_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Lesson:
    encoded: Encoded
    labels: Tensor  # each sentence's chance of each label; NaN where unknown
    tags: Tensor  # each piece's chance of each tag; all 0 where unknown
    weak: bool


def lesson(tokenizer: Tokenizer, example: Example) -> Lesson:
    encoded = encode(tokenizer, example.text, example.segments)
    starts = encoded.offsets[:, 0]
    tags = np.full(len(starts), PHRASE_TAGS)
    for start, end in example.phrases_checked:
        tags[(starts >= start) & (starts < end)] = 0
    for start, end, label in example.phrases:
        inside = np.flatnonzero((starts >= start) & (starts < end))
        tags[inside] = 2 + 2 * PHRASE_LABELS.index(label)
        tags[inside[:1]] -= 1
    labels = [[known.get(label, np.nan) for label in SENTENCE_LABELS] for known in example.labels]
    return Lesson(encoded, torch.tensor(labels), torch.eye(PHRASE_TAGS + 1, PHRASE_TAGS)[tags], example.weak)


def clipped(item: Lesson) -> Lesson:
    """Take the full stop, and often a few pieces more, off some sentences, so the network learns where they end."""
    encoded = item.encoded
    sizes = np.bincount(encoded.owners)
    lost = np.minimum(np.random.geometric(0.3, len(sizes)), sizes // 2) * (np.random.rand(len(sizes)) < CLIPPED_SHARE)
    kept = np.arange(len(encoded.owners)) < (sizes.cumsum() - lost)[encoded.owners]
    fields = {name: getattr(encoded, name)[kept] for name in ("pieces", "offsets", "opens_word", "capitals", "owners")}
    return replace(item, encoded=replace(encoded, **fields), tags=item.tags[kept])
