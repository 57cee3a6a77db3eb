"""Change a form's definition. Nothing is ever deleted or given a new key, so no answer can lose its question."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from screening.errors import UserError
from sentences.rules.extraction import outline
from sentences.rules.extraction.definition import Choice, Definition, Field, Kind, PlannedOutcome, Scope

MOST_FIELDS = 400
MOST_CHOICES = 300  # a list of countries fits
MOST_OUTCOMES = 100
_RESERVED = {outline.KEEP, *outline.BUILT_IN[Scope.ARM], *outline.BUILT_IN[Scope.OUTCOME]}
_TAKES_ANY_ANSWER = (Kind.TEXT, Kind.PARAGRAPH)


def add_field(form: Definition, new: Field, revision: int) -> Definition:
    """At the end of its section. Its key is made from its label, unless it has one that is free."""
    if len(form.fields) >= MOST_FIELDS:
        raise UserError(f"A form can have at most {MOST_FIELDS} questions, counting those that were removed.")
    taken = _RESERVED | {field.key for field in form.fields}
    new = new.model_copy(update={"key": _free_key(new.key or new.label, taken), "asked_since": revision})
    _check(new)
    return _with_fields(form, _inserted(form.fields, new))


def change_field(form: Definition, key: str, revision: int, **edits: Any) -> Definition:
    old = existing(form, key)
    new = old.model_copy(update=edits)
    is_stricter = new.kind != old.kind and new.kind not in _TAKES_ANY_ANSWER
    if is_stricter or (old.optional and not new.optional):
        new = new.model_copy(update={"asked_since": revision})
    _check(new)
    if new.section != old.section:
        return _with_fields(form, _inserted([field for field in form.fields if field is not old], new))
    return _with_fields(form, [new if field is old else field for field in form.fields])


def retire_field(form: Definition, key: str, revision: int) -> Definition:
    if existing(form, key).retired:
        return form
    return change_field(form, key, revision, retired=True, retired_since=revision)


def restore_field(form: Definition, key: str, revision: int, last_worked_on: int) -> Definition:
    """`last_worked_on` is the latest revision under which a sheet was finished. Such a one may lack the answer."""
    field = existing(form, key)
    if not field.retired:
        return form
    asked_since = revision if last_worked_on >= field.retired_since else field.asked_since
    return change_field(form, key, revision, retired=False, retired_since=0, asked_since=asked_since)


def move_field(form: Definition, key: str, step: int) -> Definition:
    """Swap it with its neighbour in its section: the one before if `step` is -1, or the one after if it is 1."""
    field = existing(form, key)
    neighbours = [each for each in form.fields if _place(each) == _place(field) and (each is field or not each.retired)]
    position = neighbours.index(field) + step
    if not 0 <= position < len(neighbours):
        return form
    swapped = {field.key: neighbours[position], neighbours[position].key: field}
    return _with_fields(form, [swapped.get(each.key, each) for each in form.fields])


def move_section(form: Definition, key: str, step: int) -> Definition:
    """Move the section of this field past its neighbour."""
    place = _place(existing(form, key))
    places = list(dict.fromkeys(_place(each) for each in form.fields if each.scope == place[0] and not each.retired))
    if place not in places or not 0 <= places.index(place) + step < len(places):
        return form
    here = places.index(place)
    places[here], places[here + step] = places[here + step], place
    order = {each: position for position, each in enumerate(places)}
    return _with_fields(form, sorted(form.fields, key=lambda field: order.get(_place(field), len(order))))


def edited_choices(old: Sequence[Choice], in_place: Sequence[str], added: Sequence[str]) -> tuple[Choice, ...]:
    """`in_place` has a label for each choice on offer. A new one rewords that choice, and an empty one retires it.

    A label that a choice already has means that choice, wherever it is typed. So swapping two labels changes their
    order, and not what anyone answered.
    """
    by_label = {choice.label.casefold(): choice for choice in old}
    labels = [*in_place, *added]
    claimed = {by_label[label.casefold()].key for label in labels if label.casefold() in by_label}
    offered = [choice for choice in old if not choice.retired]
    keys = {choice.key for choice in old}
    kept: dict[str, Choice] = {}
    for position, label in enumerate(labels):
        if not label or any(label.casefold() == choice.label.casefold() for choice in kept.values()):
            continue
        if label.casefold() in by_label:
            key = by_label[label.casefold()].key
        elif position < min(len(in_place), len(offered)) and offered[position].key not in claimed:
            key = offered[position].key
        else:
            # The first label serves as the key, so that an answer typed before the field had choices fits one.
            key = label if label not in keys else _free_key(label, keys)
            keys.add(key)
        kept[key] = Choice(key=key, label=label)
    retired = [choice.model_copy(update={"retired": True}) for choice in old if choice.key not in kept]
    return (*kept.values(), *retired)


def add_outcome(form: Definition, name: str, layout: str) -> Definition:
    if len(form.outcomes) >= MOST_OUTCOMES:
        raise UserError(f"A form can list at most {MOST_OUTCOMES} outcomes.")
    _check_outcome_name(form.outcomes, name)
    key = _free_key(name, {outcome.key for outcome in form.outcomes})
    return form.model_copy(update={"outcomes": (*form.outcomes, PlannedOutcome(key=key, name=name, layout=layout))})


def change_outcome(form: Definition, key: str, **edits: Any) -> Definition:
    old = form.planned(key)
    if old is None:
        raise UserError("The form has no such outcome.")
    new = old.model_copy(update=edits)
    _check_outcome_name([each for each in form.outcomes if each is not old], new.name)
    return form.model_copy(update={"outcomes": tuple(new if each is old else each for each in form.outcomes)})


def add_missing(form: Definition, other: Definition, revision: int) -> Definition:
    """Take from another form the questions and outcomes that this one lacks."""
    labels = {(field.scope, field.section, field.label.casefold()) for field in form.fields}
    for field in fresh_copy(other).fields:
        twin = form.field(field.key)
        is_here = (field.scope, field.section, field.label.casefold()) in labels or (twin and twin.scope == field.scope)
        if not is_here:
            form = add_field(form, field, revision)
    names = {outcome.name.casefold() for outcome in form.outcomes}
    for outcome in other.listed_outcomes:
        if outcome.name.casefold() not in names:
            form = add_outcome(form, outcome.name, outcome.layout)
    words = {"arm_word": form.arm_word or other.arm_word, "outcome_word": form.outcome_word or other.outcome_word}
    return form.model_copy(update=words)


def fresh_copy(form: Definition) -> Definition:
    """For another project: what the form now asks, without its past."""
    asked = [field for field in form.fields if not field.retired]
    fields = [field.model_copy(update={"choices": tuple(field.offered), "asked_since": 0}) for field in asked]
    return form.model_copy(update={"fields": tuple(fields), "outcomes": tuple(form.listed_outcomes)})


def existing(form: Definition, key: str) -> Field:
    field = form.field(key)
    if field is None:
        raise UserError("The form has no such question.")
    return field


def _check(field: Field) -> None:
    if len(field.choices) > MOST_CHOICES:
        raise UserError(f"A question can have at most {MOST_CHOICES} choices, counting those that were removed.")
    if field.has_choices and not field.offered:
        raise UserError("Give the choices, or choose another kind of answer.")


def _check_outcome_name(others: Sequence[PlannedOutcome], name: str) -> None:
    if any(name.casefold() == other.name.casefold() for other in others):
        raise UserError(f"The form already has “{name}”, in its list or among those removed from it.")


def _place(field: Field) -> tuple[Scope, str]:
    return field.scope, field.section


def _inserted(fields: Sequence[Field], new: Field) -> list[Field]:
    ends = [position for position, field in enumerate(fields, 1) if _place(field) == _place(new)]
    end = max(ends, default=len(fields))
    return [*fields[:end], new, *fields[end:]]


def _with_fields(form: Definition, fields: Sequence[Field]) -> Definition:
    return form.model_copy(update={"fields": tuple(fields)})


def _free_key(label: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^a-z0-9]+", "_", label.lower())[:30].strip("_") or "item"
    key, number = stem, 1
    while key in taken:
        number += 1
        key = f"{stem}_{number}"
    return key
