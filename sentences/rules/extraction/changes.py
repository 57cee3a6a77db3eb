"""Apply what a page or a program sends. One change that cannot be taken never holds up the others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import orjson

from screening.errors import UserError
from sentences.rules import quotations
from sentences.rules.extraction import answers as stored
from sentences.rules.extraction import outline, values
from sentences.rules.extraction.answers import Answer, Answers
from sentences.rules.extraction.definition import Definition, Field, Scope
from sentences.rules.extraction.layouts import CELLS

LONGEST_ANSWER = 10_000
MOST_ITEMS = {Scope.ARM: 30, Scope.OUTCOME: 100}
LARGEST_SHEET = 2 * 2**20  # bytes
_ID = re.compile(r"[a-z0-9_]{1,40}")


@dataclass(frozen=True)
class Change:
    key: str
    answer: Answer
    # What the sender believes is stored. There are several if it cannot tell whether an earlier change arrived.
    # With none, the change replaces whatever is there.
    seen: Sequence[Answer] = ()


@dataclass
class Receipt:
    """What became of some changes. Those that it does not mention were saved."""

    clashes: dict[str, Answer] = field(default_factory=dict)  # what someone else has stored meanwhile
    refusals: dict[str, str] = field(default_factory=dict)


def apply(form: Definition, answers: Answers, changes: Sequence[Change]) -> tuple[dict[str, Answer], Receipt]:
    updated, receipt = dict(answers), Receipt()
    for change in changes:
        try:
            answer = checked(_field(form, change.key), change.answer)
            _check_room(updated, change.key)
        except UserError as error:
            receipt.refusals[change.key] = str(error)
            continue
        present = updated.get(change.key, {})
        if clashes(change, answer, present):
            receipt.clashes[change.key] = present
        elif answer:
            updated[change.key] = answer
        else:
            updated.pop(change.key, None)
    check_size(updated)
    return updated, receipt


def clashes(change: Change, answer: Answer, present: Answer) -> bool:
    """Whether the change would overwrite something that its sender has not seen."""
    if not change.seen or not present or present == answer:
        return False
    return not any(_is_same(seen, present) for seen in change.seen)


def checked(of: Field | None, answer: Answer) -> Answer:
    """The answer as it is stored. A value that is not valid passes, because it is kept until someone mends it."""
    result = _tidied(answer)
    if "value" in result and of and of.has_choices:
        keys = values.choice_keys(of, result)
        result["value"] = keys[0] if isinstance(result["value"], str) else keys
    return result


def _tidied(answer: Answer) -> Answer:
    """With nothing in it that is empty, so that two answers that say the same are equal."""
    result: Answer = {}
    value = answer.get("value", "")
    value = _text(value) if isinstance(value, str) else [text for text in map(_text, value) if text]
    if len("".join(value)) > LONGEST_ANSWER:
        raise UserError(f"An answer can have at most {LONGEST_ANSWER:,} characters. Shorten it to save it.")
    if value and answer.get("not_reported"):
        raise UserError("An answer has a value or is Not reported, but not both.")
    if value:
        result["value"] = value
    if answer.get("not_reported"):
        result["not_reported"] = True
    if answer.get("quotes"):
        result["quotes"] = [quote.model_dump() for quote in quotations.parse_list(answer["quotes"])]
    return result


def check_size(content: object) -> None:
    if len(orjson.dumps(content)) > LARGEST_SHEET:
        raise UserError(f"One study's answers can take at most {LARGEST_SHEET >> 20} MB. Shorten the longest.")


def _is_same(seen: Answer, present: Answer) -> bool:
    try:
        return _tidied(seen) == present
    except UserError:
        return False


def _text(text: str) -> str:
    """Text copied from a PDF can hold NULs and halves of characters, which PostgreSQL cannot store."""
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\0", "").replace("\r\n", "\n").strip()


def _field(form: Definition, key: str) -> Field | None:
    """The field that a key names, or None for a built-in one that has no choices. A retired field takes answers too."""
    scope, *ids, name = key.split("/") if "/" in key else ("", "")
    if all(map(_ID.fullmatch, ids)):
        if scope == "result" and len(ids) == 2 and name in CELLS:
            return None
        if len(ids) == (0 if scope == Scope.STUDY else 1) and stored.WHOLE_STUDY not in ids:
            if name in outline.BUILT_IN.get(scope, ()):
                return outline.built_in_choice(form, name)
            found = form.field(name)
            if found and found.scope == scope:
                return found
    raise UserError(f"The form has no question “{key[:100]}”.")


def _check_room(answers: Answers, key: str) -> None:
    scope, item = key.split("/")[:2]
    if scope not in MOST_ITEMS or key in answers:
        return
    items = stored.item_ids(answers, scope)
    most = MOST_ITEMS[Scope(scope)]
    if item not in items and len(items) >= most:
        raise UserError(f"A study can have at most {most} {scope}s.")
