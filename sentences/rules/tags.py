"""An abstract's tags as people see them: the prediction, with their corrections laid over it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from sentences.rules import stamps
from sentences.rules.corrections import Edit, Part, Value
from sentences.rules.predictions import Packed
from sentences.tagger import SENTENCE_LABELS


class Phrase(NamedTuple):
    start: int
    end: int
    label: str
    confirmed: bool = False


class Mark(NamedTuple):
    """Words that a reviewer gave a role, or with an empty label said have none."""

    start: int
    end: int
    label: str
    edit_id: int  # of the correction that made it
    accepted: bool  # the tagger made it, and a reviewer only confirmed the sentence


@dataclass(slots=True)
class Sentence:
    start: int
    end: int
    text: str
    predicted: dict[str, float]  # the tagger's labels, with its confidence in each
    phrases: list[Phrase] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list, repr=False)  # newest first

    @property
    def correction(self) -> Value:
        return self.edits[0].value if self.edits else {}

    @property
    def rival(self) -> Edit | None:
        """A different correction that the newest one's author never saw, as when two copies were merged."""
        if len(self.edits) < 2:
            return None
        newest, earlier = self.edits[:2]
        if newest.replaces == earlier.id or earlier.value in ({}, newest.value):
            return None
        return earlier

    @property
    def stamp(self) -> str:
        return stamps.of((self, [edit.id for edit in self.edits]))

    @property
    def labels(self) -> list[str]:
        return list(filter(self.has_label, SENTENCE_LABELS))

    def has_label(self, label: str) -> bool:
        return label in self.correction.get("labels", self.predicted)

    @property
    def confirmed(self) -> bool:
        return bool(self.correction.get("complete"))

    def words(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]

    def pieces(self) -> Iterator[tuple[str, Phrase | None]]:
        """The text, cut at its phrases."""
        done = self.start
        for phrase in self.phrases:
            yield self.words(done, phrase.start), None
            yield self.words(phrase.start, phrase.end), phrase
            done = phrase.end
        yield self.words(done, self.end), None

    def marks(self) -> Iterator[Mark]:
        """The marks that bear on the table. A mere mention that was confirmed with its sentence does not."""
        since_reset = list(takewhile(lambda edit: edit.value and edit.quote == self.text, self.edits))
        for start, end, label, in_table in self.correction.get("accepted", ()):
            if in_table:
                yield Mark(self.start + start, self.start + end, label, self.edits[0].id, accepted=True)

        made_in: dict[tuple[int, int, str], int] = {}
        for edit in reversed(since_reset):
            made = _made_by_hand(edit.value)
            # Confirming a sentence drops its empty marks, but those words are still no phrase.
            removals = [mark for mark in made_in if not mark[2]] if edit.value.get("complete") else []
            made_in = {mark: made_in.get(mark, edit.id) for mark in made + removals}
        for (start, end, label), edit_id in made_in.items():
            yield Mark(self.start + start, self.start + end, label, edit_id, accepted=False)


def _made_by_hand(correction: Value) -> list[tuple[int, int, str]]:
    accepted = [mark[:3] for mark in correction.get("accepted", ())]
    return [tuple(mark) for mark in correction.get("marks", ()) if mark not in accepted]


@dataclass(slots=True)
class Tags:
    abstract: str
    tagged: bool
    note: str
    sentences: list[Sentence]
    unplaced: list[Edit]  # corrections to sentences that the abstract no longer has

    def sentence_at(self, offset: int) -> Sentence | None:
        return next((sentence for sentence in self.sentences if offset < sentence.end), None)

    def under_headings(self) -> Iterator[tuple[str, Sentence]]:
        """Each sentence with what stands between it and the one before, which is a heading or nothing."""
        previous_end = 0
        for sentence in self.sentences:
            yield self.abstract[previous_end : sentence.start].strip(" :\r\n\t"), sentence
            previous_end = sentence.end


def resolve(abstract: str, prediction: Packed | None, edits: Sequence[Edit] = ()) -> Tags:
    """`prediction` must be of this very text. `edits`, newest first, may have been made on other versions of it."""
    packed = prediction or {"sentences": [], "phrases": [], "note": ""}
    corrected: list[Sentence] = []
    unplaced: dict[str, Edit] = {}
    for edit in edits:
        if edit.part != Part.SENTENCE:
            continue
        start = _place(edit, abstract)
        if start is None:
            unplaced.setdefault(edit.quote, edit)
            continue
        end = start + len(edit.quote)
        newer = next((each for each in corrected if start < each.end and each.start < end), None)
        if newer:
            newer.edits.append(edit)
        else:
            corrected.append(Sentence(start, end, edit.quote, {}, edits=[edit]))

    sentences = _fit(abstract, packed["sentences"], [each for each in corrected if each.correction])
    predicted = [Phrase(*row) for row in packed["phrases"]]
    for sentence in sentences:
        sentence.phrases = _phrases(sentence, predicted)
    still_meant = [edit for edit in unplaced.values() if edit.value]
    return Tags(abstract, prediction is not None, packed["note"], sentences, still_meant)


def key_sentences(tags: Tags) -> list[Sentence]:
    """Who was studied, how and with what; the first mention of each role; the conclusion; and whatever has no label.

    Where the tagger found neither a population nor an intervention it cannot say what matters, and all are kept.
    """
    sentences = tags.sentences
    if not any({"population", "intervention"} & {*each.labels} for each in sentences):
        return sentences
    first_mentions = {phrase.label: each.start for each in reversed(sentences) for phrase in each.phrases}
    outcomes = [each.start for each in sentences if "outcome" in each.labels]
    kept = {*first_mentions.values(), *outcomes[-1:]}
    key_labels = {"population", "intervention", "study_design"}
    return [each for each in sentences if each.start in kept or not each.labels or key_labels & {*each.labels}]


def _place(edit: Edit, abstract: str) -> int | None:
    """Where a corrected sentence now starts. In another version of the text it must stand once, word for word."""
    if edit.abstract == abstract:
        return edit.start
    return abstract.index(edit.quote) if abstract.count(edit.quote) == 1 else None


def _fit(abstract: str, predicted: list[list[Any]], corrected: list[Sentence]) -> list[Sentence]:
    """Corrected sentences keep their bounds even if the tagger now splits elsewhere. Its sentences fill the gaps."""
    corrected.sort(key=lambda each: each.start)
    sentences = list(corrected)
    for start, end, labels in predicted:
        for taken in corrected:
            if taken.start < end and start < taken.end:
                taken.predicted = taken.predicted or labels
                sentences.append(Sentence(start, taken.start, abstract[start : taken.start], labels))
                start = taken.end
        sentences.append(Sentence(start, end, abstract[start:end], labels))
    return sorted((each for each in sentences if each.text.strip()), key=lambda each: each.start)


def _phrases(sentence: Sentence, predicted: list[Phrase]) -> list[Phrase]:
    inside = [phrase for phrase in predicted if sentence.start <= phrase.start and phrase.end <= sentence.end]
    if not sentence.edits:
        return sorted(inside)
    marks = [
        Phrase(sentence.start + start, sentence.start + end, label, confirmed=True)
        for start, end, label in sentence.correction.get("marks", ())
    ]
    phrases = [mark for mark in marks if mark.label]
    if not sentence.confirmed:
        for phrase in inside:
            if not any(phrase.start < mark.end and mark.start < phrase.end for mark in marks):
                phrases.append(phrase)
    return sorted(phrases)
