"""Which examples train the teacher and the student, and which score them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle

from screening.errors import UserError
from sentences.tagger.training.corpora import Abstract, Example, joined
from sentences.tagger.training.weak import HeadingGuesser, weak_examples

FEWEST_WEAK = 20
WEAK_FOR_TEACHER = 600
TAUGHT_STRUCTURED, TAUGHT_PLAIN = 2800, 1700
_TELLING_ROLES = {"design", "participants", "intervention"}


@dataclass(frozen=True, slots=True)
class Material:
    sentences: list[Example]
    phrases: list[Example]
    corrections: list[Example]
    weak: list[Example]  # labelled by their headings
    plain: list[Example]  # with neither headings nor labels
    surrounded: list[Example]  # the phrase corpus again, within whole abstracts
    held_out: list[Example]  # the development abstracts, as they are learned from once scored
    sentences_to_score: list[Example]
    phrases_to_score: list[Example]

    @property
    def labelled(self) -> list[Example]:
        return self.sentences + self.phrases + self.corrections


def surrounded(examples: list[Example], weak: list[Example]) -> list[Example]:
    """Set each example between another abstract's opening and its findings.

    The phrase corpus has only titles and methods, and a network that knows no more misses phrases in whole abstracts.
    """
    longer = []
    for example, other in zip(examples, cycle(random.Random(0).sample(weak, len(weak)))):
        parts = list(zip(other.sentences(), (segment.role for segment in other.segments), strict=True))
        before = [sentence for sentence, role in parts if role in ("background", "objective")]
        after = [sentence for sentence, role in parts if role in ("results", "conclusions")]
        text, segments = joined([*before, *example.sentences(), *after])
        shift = segments[len(before)].start
        phrases = [(start + shift, end + shift, label) for start, end, label in example.phrases]
        longer.append(Example(text, segments, [{} for _ in segments], phrases, [(shift, shift + len(example.text))]))
    return longer


def gather(
    abstracts: list[Abstract],
    phrases: list[Example],
    development_phrases: list[Example],
    corrections: list[Example],
    unlabelled: Iterable[str],
    keep_out: list[Example],
) -> Material:
    """The test split, like `keep_out`, is read only to keep its abstracts out of the weak examples."""
    known = [example.text for example in (*phrases, *development_phrases, *corrections, *keep_out)]
    fresh = weak_examples(unlabelled, known + [" ".join(abstract.sentences) for abstract in abstracts])
    weak = [example for example in fresh if example.structured]
    if len(weak) < FEWEST_WEAK:
        raise UserError(
            f"The unlabelled files hold {len(weak)} new abstracts with headings. Headings are learned from these, so "
            f"at least {FEWEST_WEAK} are needed, and {TAUGHT_STRUCTURED:,} can be used. Any PubMed export has many."
        )
    guesser = HeadingGuesser(weak)

    def examples(*, development: bool, from_labels: bool) -> list[Example]:
        return [
            guesser.restore(abstract.example(), from_labels=from_labels) if abstract.structured else abstract.example()
            for abstract in abstracts
            if abstract.split == "train" and abstract.for_development == development
        ]

    return Material(
        examples(development=False, from_labels=True),
        phrases,
        corrections,
        weak,
        [example for example in fresh if not example.structured],
        surrounded(phrases, weak),
        examples(development=True, from_labels=True),
        examples(development=True, from_labels=False),
        development_phrases,
    )


def _telling_first(examples: list[Example]) -> list[Example]:
    """A random order in which abstracts whose headings name the rare labels mostly come early."""

    def priority(example: Example) -> float:
        telling = any(segment.role in _TELLING_ROLES for segment in example.segments)
        return random.random() / (10 if telling else 1)

    return sorted(examples, key=priority)


def teacher_epochs(material: Material) -> list[list[Example]]:
    """Abstracts labelled by their headings come early, so people's labels prevail."""
    weak = _telling_first(material.weak)[:WEAK_FOR_TEACHER]
    return [
        material.labelled + weak[len(weak) // 3 :],
        material.labelled + weak[: len(weak) // 3],
        material.sentences + material.corrections + material.surrounded,
        material.labelled,
    ]


def to_be_taught(material: Material) -> list[Example]:
    """The abstracts that the teacher labels for the student."""
    plain = random.sample(material.plain, min(len(material.plain), TAUGHT_PLAIN))
    return _telling_first(material.weak)[:TAUGHT_STRUCTURED] + plain
