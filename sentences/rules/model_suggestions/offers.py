"""Which suggestions belong beside which of a sheet's questions, and which of them a person has accepted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

from more_itertools import unique_everseen

from sentences.rules.extraction import answers as stored
from sentences.rules.extraction import outline, values
from sentences.rules.extraction.answers import WHOLE_STUDY, Answer, Answers, Quote
from sentences.rules.extraction.definition import Definition, Field, Kind, Scope
from sentences.rules.extraction.layouts import LAYOUTS, MEASURES, ResultKind
from sentences.rules.extraction.offer import NEW, Offer, Offers, new_item
from sentences.rules.model_suggestions import prompt
from sentences.rules.model_suggestions.suggestion import Outcome, Suggestion, is_same_name
from sentences.rules.quotations import MOST_QUOTATIONS

MOST_FOR_ONE_QUESTION = 3  # different answers, from different parts of the papers


class Made(NamedTuple):
    """A suggestion, with where it came from."""

    suggestion: Suggestion
    model: str
    paper: str  # the PDF's name

    @property
    def quote(self) -> Quote:
        return self.suggestion.quotation.model_dump() | {"source": self.paper}


class Acceptance(TypedDict):
    value: str | list[str]
    model: str


def for_sheet(form: Definition, answers: Answers, made: Sequence[Made]) -> Offers:
    """An arm's or outcome's own suggestions appear once the sheet has one of that very name."""
    fields = {
        question.key: question.field for group in outline.groups(form, answers) for question in group.every_question
    }
    arms = {arm: stored.typed(answers, f"arm/{arm}/name") for arm in stored.item_ids(answers, Scope.ARM)}
    outcomes = {}
    for item in stored.item_ids(answers, Scope.OUTCOME):
        if not _has_another_comparator(answers, item):
            outcomes[item] = _outcome_on_sheet(form, answers, item)

    offers = Offers()
    by_key = defaultdict(list)
    for each in made:
        suggestion = each.suggestion
        keys = _keys(suggestion, arms, outcomes)
        if suggestion.question != outline.NAME.key:
            for key in keys:
                if key in fields and prompt.worded(fields[key]) == suggestion.asked:
                    by_key[key].append(each)
        elif not keys and suggestion.outcome and form.outcome_word:
            offers.new_outcomes.append(_new_outcome(form, each, suggestion.outcome))
        elif not keys and suggestion.arm and form.arm_word:
            offers.new_arms.append(_new_arm(each))
    offers.by_question = {key: _for_question(key, fields[key], found) for key, found in by_key.items()}
    offers.new_arms = _distinct(offers.new_arms)
    offers.new_outcomes = _distinct(offers.new_outcomes)
    return offers


def accepted(form: Definition, before: Answers, after: Answers, made: Sequence[Made]) -> dict[str, Acceptance]:
    """The changed answers that are a suggestion, with its quotation. What a person types alone is never one."""
    offered = defaultdict(list)
    for offer in [*for_sheet(form, before, made), *for_sheet(form, after, made)]:
        offered[offer.key].append(offer)
    found: dict[str, Acceptance] = {}
    for key, answer in after.items():
        if answer == before.get(key):
            continue
        scope, *_, question = key.split("/")
        for offer in [*offered[key], *offered[f"{scope}/{NEW}/{question}"]]:
            value = offer.answers[offer.key]["value"]
            if answer.get("value") == value and offer.quotes[0] in answer.get("quotes", []):
                found[key] = {"value": value, "model": offer.model}
    return found


def still_standing(answers: Answers, acceptances: Mapping[str, Acceptance]) -> dict[str, Acceptance]:
    """Those that have since been neither changed nor removed with their arm or outcome."""
    removed = {key.split("/")[1] for key in answers if key.endswith(f"/{stored.REMOVED}")}
    standing = {}
    for key, acceptance in acceptances.items():
        _, *items, _ = key.split("/")
        if answers.get(key, {}).get("value") == acceptance["value"] and removed.isdisjoint(items):
            standing[key] = acceptance
    return standing


def _has_another_comparator(answers: Answers, outcome: str) -> bool:
    """The model is asked for effects against the control, which are no answers to a comparison with another arm."""
    reference = stored.typed(answers, f"outcome/{outcome}/{outline.REFERENCE}")
    return bool(reference) and stored.typed(answers, f"arm/{reference}/role") != outline.CONTROL


def _outcome_on_sheet(form: Definition, answers: Answers, item: str) -> Outcome:
    layout = stored.typed(answers, f"outcome/{item}/layout")
    is_effect = layout in LAYOUTS and LAYOUTS[layout].kind == ResultKind.EFFECT
    return Outcome(
        name=outline.outcome_name(form, answers, item),
        time=stored.typed(answers, f"outcome/{item}/time"),
        layout=layout,
        measure=stored.typed(answers, f"outcome/{item}/measure") if is_effect else "",
    )


def _keys(suggestion: Suggestion, arms: Mapping[str, str], outcomes: Mapping[str, Outcome]) -> list[str]:
    """Where on the sheet it would go."""
    question = suggestion.question
    its_arms = [arm for arm, name in arms.items() if is_same_name(name, suggestion.arm)]
    its_outcomes = [item for item, each in outcomes.items() if suggestion.outcome and each.is_same(suggestion.outcome)]
    match suggestion.about:
        case "study":
            return [f"study/{question}"]
        case "arm":
            return [f"arm/{arm}/{question}" for arm in its_arms]
        case "outcome":
            return [f"outcome/{outcome}/{question}" for outcome in its_outcomes]
        case "result":
            rows = its_arms if suggestion.arm else [WHOLE_STUDY]
            return [f"result/{outcome}/{row}/{question}" for outcome in its_outcomes for row in rows]


def _for_question(key: str, asked: Field, made: list[Made]) -> list[Offer]:
    made = list(unique_everseen(made, key=lambda each: each.suggestion.value))
    if asked.kind == Kind.CHOICES:
        chosen = {each.suggestion.value for each in made}
        quotes = list(unique_everseen((each.quote for each in made), key=str))
        in_order = [choice.key for choice in asked.choices if choice.key in chosen]
        ticked: Answer = {"value": in_order, "quotes": quotes[:MOST_QUOTATIONS]}
        return [Offer(values.shown(asked, ticked), {key: ticked}, made[0].model)]
    offers = []
    for each in made[:MOST_FOR_ONE_QUESTION]:
        answer: Answer = {"value": each.suggestion.value, "quotes": [each.quote]}
        offers.append(Offer(values.shown(asked, answer), {key: answer}, each.model))
    return offers


def _new_arm(made: Made) -> Offer:
    arm = made.suggestion
    answers = new_item(Scope.ARM, name={"value": arm.value, "quotes": [made.quote]}, role={"value": arm.role})
    return Offer(f"{arm.value} (control)" if arm.role == outline.CONTROL else arm.value, answers, made.model)


def _new_outcome(form: Definition, made: Made, outcome: Outcome) -> Offer:
    planned = [each.key for each in form.listed_outcomes if is_same_name(each.name, outcome.name)]
    naming, value = (outline.PLANNED, planned[0]) if planned else (outline.NAME.key, outcome.name)
    answers: dict[str, Answer] = {f"outcome/{NEW}/{naming}": {"value": value, "quotes": [made.quote]}}
    for question, given in {"time": outcome.time, "layout": outcome.layout, "measure": outcome.measure}.items():
        if given:
            answers[f"outcome/{NEW}/{question}"] = {"value": given}
    title = ", ".join(filter(None, [outcome.name, outcome.time]))
    reported_as = ", ".join(filter(None, [MEASURES.get(outcome.measure), LAYOUTS[outcome.layout].label]))
    return Offer(f"{title} ({reported_as})", answers, made.model)


def _distinct(offers: list[Offer]) -> list[Offer]:
    return list(unique_everseen(offers, key=lambda offer: offer.text.casefold()))
