"""Read what was typed as a number, a date or a choice. People paste from papers, so this reads what journals print."""

import re
from datetime import datetime

from sentences.rules.extraction.answers import Answer, listed
from sentences.rules.extraction.definition import Choice, Field, Kind

Value = str | int | float | list[str]
LARGEST = 1e15

_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "·": "."})
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_IN_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+", re.ASCII)
# Each way to write a date, with how much of the ISO form it gives.
_DATES = {
    "%Y-%m-%d": 10,
    "%d %B %Y": 10,
    "%d %b %Y": 10,
    "%B %d %Y": 10,
    "%b %d %Y": 10,
    "%Y-%m": 7,
    "%B %Y": 7,
    "%b %Y": 7,
    "%Y": 4,
}


class BadValue(ValueError):
    """Its message is shown beside the field."""


def read(field: Field, answer: Answer) -> Value | None:
    """A number, an ISO date, text, or the labels of choices. None if there is no value."""
    given = listed(answer)
    if not given:
        return None
    if field.kind == Kind.CHOICES:
        return [_label(field, each) for each in given]
    if field.kind == Kind.CHOICE:
        if len(given) > 1:
            raise BadValue(f"Choose only one of “{shown(field, answer)}”.")
        return _label(field, given[0])
    text = shown(field, answer)
    if field.kind == Kind.NUMBER:
        return number(text)
    if field.kind == Kind.COUNT:
        return count(text)
    return date(text) if field.kind == Kind.DATE else text


def read_or_none(field: Field, answer: Answer) -> Value | None:
    try:
        return read(field, answer)
    except BadValue:
        return None


def shown(field: Field, answer: Answer) -> str:
    """The value in words. A field that once had choices still knows their labels."""
    labels = {choice.key: choice.label for choice in field.choices}
    return "; ".join(labels.get(each, each) for each in listed(answer))


def number(text: str) -> float:
    text = " ".join(text.translate(_SIGNS).split())
    text = re.sub(r"^([-+]) ", r"\1", text)
    if _IN_THOUSANDS.fullmatch(text):
        text = text.replace(",", "").replace(" ", "")
    elif _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if not _PLAIN.fullmatch(text):
        raise BadValue("Type one number, such as 12.5, without its unit.")
    if abs(float(text)) > LARGEST:
        raise BadValue("That number is too large.")
    return float(text)


def count(text: str) -> int:
    refusal = BadValue("Type a whole number, such as 120.")
    try:
        value = number(text)
    except BadValue:
        raise refusal from None
    # "1.000" is a thousand in much of Europe, so it must not pass for 1.
    if value < 0 or not value.is_integer() or re.search(r"\.\d{3}$", text.strip()):
        raise refusal
    return int(value)


def date(text: str) -> str:
    """As much of a date as the paper gives. 03/04/2020 is refused, because it is two dates."""
    words = " ".join(text.replace(",", " ").replace(".", " ").split())
    for pattern, length in _DATES.items():
        if pattern.count(" ") != words.count(" "):  # trying a pattern is slow
            continue
        try:
            return datetime.strptime(words, pattern).date().isoformat()[:length]  # noqa: DTZ007
        except ValueError:
            continue
    raise BadValue("Type a date such as 21 Feb 2020, Feb 2020, 2020 or 2020-02-21.")


def find_choice(field: Field, text: str) -> Choice | None:
    """The choice that has this key or, failing that, this label."""
    by_key = (choice for choice in field.choices if choice.key == text)
    by_label = (choice for choice in field.choices if choice.label.casefold() == text.strip().casefold())
    return next(by_key, None) or next(by_label, None)


def choice_keys(field: Field, answer: Answer) -> list[str]:
    """What the answer chose, by key. Anything that is no choice stays as it was typed."""
    return [choice.key if (choice := find_choice(field, each)) else each for each in listed(answer)]


def _label(field: Field, text: str) -> str:
    choice = find_choice(field, text)
    if choice is None:
        raise BadValue(f"“{text}” is not one of the choices. Choose one of them.")
    return choice.label
