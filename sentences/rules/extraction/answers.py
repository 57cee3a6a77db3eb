"""A sheet's answers, as they are stored: a flat mapping from a key to what was typed.

    study/FIELD    arm/ARM/FIELD    outcome/OUTCOME/FIELD    result/OUTCOME/ARM/CELL    assessed/SUBJECT/FIELD

An arm or outcome exists once it has any answer. What was typed is kept even if it is no valid value.
"""

from collections.abc import Mapping
from typing import Any, TypedDict

WHOLE_STUDY = "all"  # stands in for the arm, in a result that belongs to none
REMOVED = "removed"  # the field that puts an arm or outcome aside, with its answers

Quote = dict[str, Any]  # the JSON of a `rules.quotations.Quotation`


class Answer(TypedDict, total=False):
    """With neither a value nor `not_reported`, the question is not yet done."""

    value: str | list[str]
    not_reported: bool
    quotes: list[Quote]


Answers = Mapping[str, Answer]


def is_answered(answer: Answer) -> bool:
    return bool(answer.get("value") or answer.get("not_reported"))


def listed(answer: Answer) -> list[str]:
    """Its value as a list, whether it holds one text, several or none."""
    value = answer.get("value") or []
    return [value] if isinstance(value, str) else value


def typed(answers: Answers, key: str) -> str:
    """The answer as one piece of text."""
    return "; ".join(listed(answers.get(key, {})))


def item_ids(answers: Answers, scope: str, *, removed: bool = False) -> list[str]:
    """The ids of the arms or outcomes. Pages make them from the clock, so this is the order they were added in."""
    prefix = f"{scope}/"
    ids = {key.split("/")[1] for key in answers if key.startswith(prefix)}
    wanted = [item for item in ids if bool(typed(answers, f"{scope}/{item}/{REMOVED}")) == removed]
    return sorted(wanted, key=lambda item: (len(item), item))
