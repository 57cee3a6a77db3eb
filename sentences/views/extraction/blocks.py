"""What the sheet and consensus pages share: blocks that are redrawn one at a time, so that typing is not disturbed.

A block's shape changes when its questions do, and not when their answers do. With each save the page says which
shapes it has, and `static/js/extraction/blocks.js` puts in the blocks that come back.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.template.loader import get_template
from django.utils.safestring import SafeString

from sentences.rules import stamps
from sentences.rules.extraction import values
from sentences.rules.extraction.answers import Answer
from sentences.rules.extraction.changes import Receipt
from sentences.rules.extraction.definition import Kind
from sentences.rules.extraction.offer import Offer
from sentences.rules.extraction.outline import Question
from sentences.rules.extraction.review import Review
from sentences.rules.extraction.study_data import NOT_REPORTED


@dataclass(frozen=True)
class Block:
    key: str
    template: str  # in templates/sentences/extraction/blocks
    outline: object  # anything whose `repr` changes when the block must be redrawn
    context: Callable[[], dict[str, Any]]  # called only if it is drawn
    title: str = ""  # changes without a redraw

    @property
    def shape(self) -> str:
        return stamps.of(self.outline)

    @property
    def html(self) -> SafeString:
        template = get_template(f"sentences/extraction/blocks/{self.template}.html")
        return SafeString(template.render({"part": self, **self.context()}))


class Widget:
    """One question with its answer, as question.html draws it."""

    def __init__(self, question: Question, answer: Answer, *, name: str = "", editable: bool = True) -> None:
        self.key = question.key
        self.field = question.field
        self.name = name or question.label  # in full, for the paper's Quote button and for screen readers
        self.editable = editable
        self.answer = answer
        self.not_reported = bool(answer.get("not_reported"))
        self.quotes = answer.get("quotes", [])
        self.text = values.shown(self.field, answer)
        self.suggestions: list[Offer] = []  # from the abstract
        self.model_suggestions: list[Offer] = []
        self.suggested_by = ""  # the language model whose suggestion this answer is
        self.first_answer = ""

    @property
    def control(self) -> str:
        if self.field.has_choices:
            return "select" if self.field.kind == Kind.CHOICE else "checkboxes"
        return "textarea" if self.field.kind == Kind.PARAGRAPH or "\n" in self.text else "input"

    @property
    def options(self) -> list[tuple[str, str, bool]]:
        """Each one's key, label and whether it is chosen. An answer that is no longer on offer is shown too."""
        chosen = values.choice_keys(self.field, self.answer)
        if self.field.kind == Kind.CHOICE and len(chosen) > 1:
            chosen = [self.text]
        labels = {each.key: each.label for each in self.field.choices if not each.retired or each.key in chosen}
        labels |= {each: each for each in chosen if each not in labels}
        return [(key, label, key in chosen) for key, label in labels.items()]


def in_words(question: Question, answer: Answer) -> str:
    return NOT_REPORTED if answer.get("not_reported") else values.shown(question.field, answer)


def state(
    blocks: Sequence[Block],
    answers: Mapping[str, Answer],
    found: Review,
    *,
    receipt: Receipt | None = None,
    shapes: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """All that the page's script needs. Without `shapes`, the page is being drawn whole and is sent no blocks."""
    listed = []
    for block in blocks:
        shape = block.shape
        is_new = shapes is not None and shapes.get(block.key) != shape
        listed.append({"key": block.key, "shape": shape, "title": block.title, "html": block.html if is_new else None})
    return {
        "blocks": listed,
        "answers": answers,
        "required": found.required,
        "unanswered": [question.key for question in found.unanswered],
        "errors": found.errors,
        "warnings": found.warnings,
        "conversions": found.conversions,
        **asdict(receipt or Receipt()),
    }
