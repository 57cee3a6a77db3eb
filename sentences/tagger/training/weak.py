"""Learn from the headings of unlabelled abstracts, and restore the headings that the labelled ones have lost."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from screening.rules.headings import find_headings
from sentences.tagger.result import SENTENCE_LABELS
from sentences.tagger.splitting import Segment, split
from sentences.tagger.training.corpora import Example

# The chance of each of SENTENCE_LABELS under a heading: set by judgement, from the corpus's definitions of the labels.
_CHANCES = {
    "background": (0.96, 0.02, 0.02, 0.02, 0.01, 0.02),
    "objective": (0.93, 0.11, 0.11, 0.01, 0.02, 0.03),
    "methods": (0.02, 0.25, 0.25, 0.04, 0.11, 0.5),
    "design": (0.01, 0.15, 0.15, 0.01, 0.5, 0.4),
    "setting": (0.01, 0.11, 0.01, 0.01, 0.01, 0.9),
    "participants": (0.01, 0.85, 0.11, 0.01, 0.03, 0.15),
    "intervention": (0.01, 0.11, 0.8, 0.01, 0.03, 0.2),
    "measures": (0.01, 0.01, 0.02, 0.11, 0.01, 0.9),
    "methods_and_results": (0.01, 0.11, 0.11, 0.6, 0.02, 0.25),
    "results": (0.01, 0.02, 0.02, 0.96, 0.01, 0.02),
    "conclusions": (0.02, 0.01, 0.01, 0.97, 0.01, 0.01),
    "notes": (0.02, 0.01, 0.01, 0.02, 0.01, 0.95),
}
# Only what a heading all but settles is taught.
_SETTLED = {
    role: {label: chance for label, chance in zip(SENTENCE_LABELS, chances, strict=True) if not 0.1 < chance < 0.75}
    for role, chances in _CHANCES.items()
}
_SHINGLE = 8
_LONGEST = 3000  # characters; longer abstracts cost more than they teach
_FEWEST_SENTENCES = 4


def _shingles(text: str) -> set[int]:
    words = re.findall(r"[a-z]{2,}", text.lower())
    return {hash(tuple(words[start : start + _SHINGLE])) for start in range(len(words) - _SHINGLE + 1)}


def _labels_under(segment: Segment) -> dict[str, float]:
    # The corpus gives Population to one sentence of an abstract, however many stand under the heading.
    return {} if segment.role == "participants" and not segment.opens_section else _SETTLED.get(segment.role, {})


def weak_examples(abstracts: Iterable[str], keep_out: Iterable[str]) -> list[Example]:
    """Fully structured abstracts, labelled by their headings, and abstracts with neither headings nor labels.

    Repeats are left out, and so is any abstract that overlaps a text in `keep_out`.
    """
    barred = {shingle for text in keep_out for shingle in _shingles(text)}
    seen: set[int] = set()
    examples = []
    for text in abstracts:
        if len(text) > _LONGEST:
            continue
        segments = split(text, find_headings(text))
        roles = {segment.role for segment in segments}
        structured = "" not in roles and "conclusions" in roles and roles & {"results", "methods_and_results"}
        if len(segments) < _FEWEST_SENTENCES or not (structured or roles == {""}):
            continue
        shingles = _shingles(text)
        # Stock wording gives unrelated abstracts a few shingles in common.
        if len(shingles & barred) < 8 and len(shingles & seen) < len(shingles) / 4:
            seen |= shingles
            examples.append(Example(text, segments, list(map(_labels_under, segments)), weak=True))
    return examples


def _described(example: Example) -> list[str]:
    count = len(example.segments)
    return [
        f"{sentence} tenth{10 * place // count} from{min(place, 6)} left{min(count - place, 6)}"
        for place, sentence in enumerate(example.sentences())
    ]


class HeadingGuesser:
    """A hidden Markov model of the roles in an abstract whose headings have lost their text but not their place."""

    def __init__(self, examples: list[Example]) -> None:
        self._words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        features = self._words.fit_transform(text for example in examples for text in _described(example))
        roles = [segment.role for example in examples for segment in example.segments]
        self._model = SGDClassifier("log_loss", alpha=2e-6, max_iter=15, tol=None, random_state=0).fit(features, roles)
        self._roles = [str(role) for role in self._model.classes_]
        self._priors = np.array([roles.count(role) for role in self._roles]) / len(roles)
        changes = np.full((len(self._roles),) * 2, 0.1)
        for example in examples:
            for before, after in pairwise(segment.role for segment in example.segments if segment.opens_section):
                changes[self._roles.index(before), self._roles.index(after)] += 1
        self._changes = changes / changes.sum(1, keepdims=True)

    def restore(self, example: Example, *, from_labels: bool) -> Example:
        """Give the sentences roles. With `from_labels` the true labels help, so the example is unfit for scoring."""
        evidence = np.log(self._model.predict_proba(self._words.transform(_described(example))) + 1e-4)
        evidence -= np.log(self._priors) / 2
        if from_labels:
            chances = np.array([_CHANCES[role] for role in self._roles])
            truth = np.array([[labels[label] for label in SENTENCE_LABELS] for labels in example.labels])
            evidence += (truth @ np.log(chances).T + (1 - truth) @ np.log1p(-chances).T) / 2
        best, paths = evidence[0], [[role] for role in self._roles]
        for segment, row in zip(example.segments[1:], evidence[1:], strict=True):
            change = 0.95 if segment.opens_section else 0.02
            steps = best[:, None] + np.log(change * self._changes + (1 - change) * np.eye(len(self._roles)))
            paths = [[*paths[source], role] for source, role in zip(steps.argmax(0), self._roles, strict=True)]
            best = steps.max(0) + row
        segments = [
            segment._replace(role=role, opens_section=role != before)
            for segment, (before, role) in zip(example.segments, pairwise(["", *paths[best.argmax()]]), strict=True)
        ]
        return replace(example, segments=segments)
