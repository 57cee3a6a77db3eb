"""Answers that one press of a button gives, such as a suggestion or a colleague's side of a difference."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from sentences.rules.extraction.answers import Answer, Quote

NEW = "NEW"  # in a key, it stands for the id of an arm or outcome that is yet to be added


@dataclass(frozen=True)
class Offer:
    text: str
    answers: dict[str, Answer]  # the first is what is offered, and has any quotations
    model: str = ""  # the language model that suggested it

    @property
    def key(self) -> str:
        return next(iter(self.answers))

    @property
    def quotes(self) -> list[Quote]:
        return self.answers[self.key].get("quotes", [])

    @property
    def answers_json(self) -> str:
        return json.dumps(self.answers, ensure_ascii=False)


@dataclass
class Offers:
    """What the abstract, or a language model, suggests for one sheet."""

    by_question: dict[str, list[Offer]] = field(default_factory=dict)
    new_arms: list[Offer] = field(default_factory=list)
    new_outcomes: list[Offer] = field(default_factory=list)

    def __iter__(self) -> Iterator[Offer]:
        for offers in [*self.by_question.values(), self.new_arms, self.new_outcomes]:
            yield from offers

    def __bool__(self) -> bool:
        return bool(self.by_question or self.new_arms or self.new_outcomes)


def new_item(scope: str, **answers: Answer) -> dict[str, Answer]:
    """The answers that add an arm or an outcome."""
    return {f"{scope}/{NEW}/{question}": answer for question, answer in answers.items()}
