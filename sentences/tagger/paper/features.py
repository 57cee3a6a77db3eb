"""The paper's features, under the paper's names. A feature is a string that a sentence has or lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

from textblob.en import parser

from screening.learning.text import words
from screening.learning.vocabulary import Vocabulary
from screening.rules.headings import role_of
from sentences.tagger.training.corpora import Abstract

Features = dict[str, list[str]]  # one sentence's, by family

HEADING_FAMILIES = ("Sec", "SecM")
CONCEPT_FAMILIES = ("Token-CUI", "Token-Syn", "Token-Syn-B", "MetaMap-CUI")

_TOKEN = re.compile(r"\w+(?:[-.]\w+)*|[^\w\s]")
_LONGEST_TERM = 6
_FOUR_ROLES = {
    "background": "Aim",
    "objective": "Aim",
    "methods_and_results": "Results",
    "results": "Results",
    "conclusions": "Conclusions",
    "notes": "Conclusions",
}


class Thesaurus:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._concepts = vocabulary.concepts
        self._synonyms: dict[str, list[str]] = defaultdict(list)
        for term, concept in vocabulary.concepts.items():
            self._synonyms[concept].append(term)

    def _longest_matches(self, tokens: list[str]) -> Iterator[str]:
        """Stands in for MetaMap, which needs a UMLS licence."""
        start = 0
        while start < len(tokens):
            sizes = range(_LONGEST_TERM, 0, -1)
            size = next((n for n in sizes if " ".join(tokens[start : start + n]) in self._concepts), 0)
            if size:
                yield self._concepts[" ".join(tokens[start : start + size])]
            start += size or 1

    def features(self, sentence: str) -> Features:
        tokens = words(sentence)
        concepts = [self._concepts[token] for token in tokens if token in self._concepts]
        synonyms = [synonym for concept in concepts for synonym in self._synonyms[concept]]
        broken_down = [word for synonym in synonyms for word in synonym.split()]
        found = (concepts, synonyms, broken_down, list(self._longest_matches(tokens)))
        return dict(zip(CONCEPT_FAMILIES, found, strict=True))


def _sections(abstract: Abstract) -> Iterator[tuple[str, str]]:
    """Each sentence's heading, raw and mapped. Where its text is lost, the section's place stands in for it."""
    count, heading = sum(abstract.openings), ""
    for number, opens, text in zip(accumulate(abstract.openings), abstract.openings, abstract.headings, strict=True):
        heading = text if opens else heading
        if heading:
            yield heading, _FOUR_ROLES.get(role_of(heading), "Method")
        else:
            by_place = {count - 1: "Results", count: "Conclusions", 0: "Aim", 1: "Aim"}
            yield f"{number} of {count}", by_place.get(number, "Method")


def describe(abstract: Abstract, thesaurus: Thesaurus | None) -> list[Features]:
    described = []
    for place, (sentence, (heading, role)) in enumerate(zip(abstract.sentences, _sections(abstract), strict=True)):
        tagged = [f"{word.lower()}/{part}" for word, part in parser.find_tags(_TOKEN.findall(sentence))]
        features = {
            "1.P": tagged,
            "2.P": [" ".join(pair) for pair in pairwise(tagged)],
            "Pst": [str(place)],
            "Sec": [heading],
            "SecM": [role],
        }
        described.append(features | (thesaurus.features(sentence) if thesaurus else {}))
    return described


def select(sentences: list[Features], families: list[str], neighbours: tuple[int, ...]) -> list[list[str]]:
    """Each sentence's own features, and the unigrams of the sentences at the `neighbours` distances from it."""
    selected = []
    for place, sentence in enumerate(sentences):
        own = [f"{family}={value}" for family in families for value in sentence[family]]
        near = [distance for distance in neighbours if 0 <= place + distance < len(sentences)]
        borrowed = [f"{distance}:{word}" for distance in near for word in sentences[place + distance]["1.P"]]
        selected.append(list(dict.fromkeys(["bias", *own, *borrowed])))
    return selected


def with_previous_labels(features: list[list[str]], predicted: list[str], reach: int) -> list[list[str]]:
    return [
        [*own, *(f"label-{back}={predicted[place - back]}" for back in range(1, min(reach, place) + 1))]
        for place, own in enumerate(features)
    ]
