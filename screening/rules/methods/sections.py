"""The methods text as a whole: study selection, and after it the steps that other apps report on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

PARAGRAPH_BREAK = "\n\n"


class Sentence(NamedTuple):
    text: str
    reference: str = ""  # a work to cite at its end


class Section(NamedTuple):
    heading: str
    sentences: list[Sentence]


class WrittenSection(NamedTuple):
    heading: str
    text: str

    @property
    def paragraphs(self) -> list[str]:
        return self.text.split(PARAGRAPH_BREAK)


class Aid(NamedTuple):
    """One automated aid, as the report discloses it."""

    name: str
    version: str
    purpose: str
    check: str
    decision: str

    @property
    def details(self) -> list[tuple[str, str]]:
        """Each with its heading."""
        return [
            ("Version", self.version),
            ("Used for", self.purpose),
            ("How it was checked", self.check),
            ("Who decided", self.decision),
        ]

    def __str__(self) -> str:
        return "\n".join([self.name, *(f"{heading}: {words}" for heading, words in self.details)])


@dataclass(frozen=True)
class MethodsText:
    sections: list[WrittenSection]
    references: list[str]  # in the order cited
    aids: Sequence[Aid] = ()  # the last section introduces them

    @property
    def numbered_references(self) -> list[str]:
        return [f"{number}. {work}" for number, work in enumerate(self.references, 1)]

    def __str__(self) -> str:
        selection, *later = self.sections
        headed = [f"{section.heading}\n{section.text}" for section in later]
        return "\n\n".join([selection.text, *headed, *map(str, self.aids), "\n".join(self.numbered_references)])


def joined(
    selection: str, its_references: list[str], later: Iterable[Section], aids: Sequence[Aid] = ()
) -> MethodsText:
    """The later sections' references are numbered on from those of study selection."""
    written = [WrittenSection("Study selection", selection)]
    references = list(its_references)
    for section in later:
        sentences = []
        for text, reference in section.sentences:
            if reference and reference not in references:
                references.append(reference)
            sentences.append(f"{text.removesuffix('.')} [{references.index(reference) + 1}]." if reference else text)
        written.append(WrittenSection(section.heading, " ".join(sentences)))
    return MethodsText(written, references, aids)
