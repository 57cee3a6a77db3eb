"""Keep what can be checked of a model's reply, and drop the rest. The reply may have any shape, and say anything."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from sentences.rules.extraction import outline, values
from sentences.rules.extraction.definition import Definition, Field, Kind
from sentences.rules.extraction.layouts import LAYOUTS, MEASURES, ResultKind
from sentences.rules.model_suggestions import numbers, prompt
from sentences.rules.model_suggestions.locating import Finder
from sentences.rules.model_suggestions.pieces import Piece
from sentences.rules.model_suggestions.suggestion import About, Outcome, Suggestion, is_same_name
from sentences.rules.quotations import Quotation

LONGEST_VALUE = 1000
LONGEST_NAME = 200
MOST_CLAIMS = 400  # that are looked for in one piece. Any more are dropped

Claim = dict[str, Any]  # one entry of a list in the reply


class Checked(NamedTuple):
    suggestions: list[Suggestion]
    dropped: int


def check(form: Definition, piece: Piece, known_arms: Sequence[str], reply: dict[str, Any]) -> Checked:
    checker = _Checker(form, piece, known_arms)
    checker.answers("study", reply.get("answers"))
    if form.arm_word:
        for claim in _claims(reply.get("arms")):
            checker.arm(claim)
    if form.outcome_word:
        for claim in _claims(reply.get("outcomes")):
            checker.outcome(claim)
    return Checked(checker.kept, checker.dropped)


def arm_names(suggestions: Sequence[Suggestion]) -> list[str]:
    return list(dict.fromkeys(each.arm for each in suggestions if each.about == "arm"))


class _Checker:
    def __init__(self, form: Definition, piece: Piece, known_arms: Sequence[str]) -> None:
        self.form = form
        self.finder = Finder(piece)
        self.arms = list(known_arms)
        self.kept: list[Suggestion] = []
        self.dropped = 0

    def answers(self, about: About, given: object, **of: Any) -> None:
        fields = prompt.questions(self.form, about)
        for claim in _claims(given):
            self._answer(about, fields.get(_text(claim, "question")), claim, **of)

    def arm(self, claim: Claim) -> None:
        name = _text(claim, "name")
        role = _text(claim, "role")
        if not self._known_arm(name):
            is_whole = 0 < len(name) <= LONGEST_NAME and role in prompt.ROLES
            quotation = self._quotation(claim, partial(numbers.all_stand_in, name)) if is_whole else None
            if quotation is None:
                self.dropped += 1
                return
            self.arms.append(name)
            self._keep("arm", outline.NAME, name, quotation, arm=name, role=role)
        self.answers("arm", claim.get("answers"), arm=self._known_arm(name))

    def outcome(self, claim: Claim) -> None:
        outcome = _outcome(claim)
        quotation = self._quotation(claim, partial(self._names, outcome)) if outcome else None
        if outcome is None or quotation is None:
            self.dropped += 1
            return
        self._keep("outcome", outline.NAME, outcome.name, quotation, outcome=outcome)
        self.answers("outcome", claim.get("answers"), outcome=outcome)
        for result in _claims(claim.get("results")):
            self._result(outcome, result)

    def _result(self, outcome: Outcome, claim: Claim) -> None:
        cell = _text(claim, "question")
        named = _text(claim, "arm")
        arm = self._known_arm(named)
        if cell not in LAYOUTS[outcome.layout].cells or (named and not arm):
            self.dropped += 1
            return
        self._answer("result", prompt.questions(self.form, "result")[cell], claim, outcome=outcome, arm=arm)

    def _answer(self, about: About, field: Field | None, claim: Claim, **of: Any) -> None:
        value = _value(field, _text(claim, "value")) if field else ""
        quotation = self._quotation(claim, partial(_supports, field, value)) if field and value else None
        if field is None or quotation is None:
            self.dropped += 1
        else:
            self._keep(about, field, value, quotation, **of)

    def _names(self, outcome: Outcome, quotation: str) -> bool:
        """One of the review's own outcomes is a choice from the form, so the paper need not word it so."""
        is_planned = any(is_same_name(outcome.name, planned.name) for planned in self.form.outcomes)
        has_name = is_planned or numbers.all_stand_in(outcome.name, quotation)
        return has_name and numbers.all_stand_in(outcome.time, quotation)

    def _quotation(self, claim: Claim, is_support: Callable[[str], bool]) -> Quotation | None:
        if len(self.kept) + self.dropped >= MOST_CLAIMS:
            return None
        places = self.finder.places(_text(claim, "quotation"))
        return next((place for place in places if is_support(place.text)), None)

    def _known_arm(self, name: str) -> str:
        return next((known for known in self.arms if is_same_name(known, name)), "")

    def _keep(self, about: About, field: Field, value: str, quotation: Quotation, **of: Any) -> None:
        asked = prompt.worded(field)
        self.kept.append(
            Suggestion(about=about, question=field.key, asked=asked, value=value, quotation=quotation, **of)
        )


def _claims(given: object) -> Iterator[Claim]:
    """An entry of the wrong shape is an empty claim, and so is counted as dropped."""
    if isinstance(given, list):
        for entry in given:
            yield entry if isinstance(entry, dict) else {}


def _text(claim: Claim, name: str) -> str:
    given = claim.get(name)
    if type(given) not in (str, int, float):
        return ""
    one_line = " ".join(str(given).split())
    return "".join(filter(str.isprintable, one_line))


def _outcome(claim: Claim) -> Outcome | None:
    name = _text(claim, "name")
    time = _text(claim, "time")
    layout = _text(claim, "layout")
    if not name or max(len(name), len(time)) > LONGEST_NAME or layout not in LAYOUTS:
        return None
    if LAYOUTS[layout].kind != ResultKind.EFFECT:
        return Outcome(name=name, time=time, layout=layout)
    measure = _text(claim, "measure")
    return Outcome(name=name, time=time, layout=layout, measure=measure) if measure in MEASURES else None


def _value(field: Field, text: str) -> str:
    """As a sheet stores it. Empty if the field cannot take it."""
    if len(text) > LONGEST_VALUE or values.read_or_none(field, {"value": text}) is None:
        return ""
    if not field.has_choices:
        return text
    choice = values.find_choice(field, text)
    return choice.key if choice and not choice.retired else ""


def _supports(field: Field, value: str, quotation: str) -> bool:
    if field.has_choices:  # its wording is the form's, and not the model's
        return True
    if field.kind in (Kind.NUMBER, Kind.COUNT):
        return numbers.number_stands_in(values.number(value), quotation)
    if field.kind == Kind.DATE:
        return numbers.date_stands_in(values.date(value), quotation)
    return numbers.all_stand_in(value, quotation)
