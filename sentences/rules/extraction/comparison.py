"""Lay finished sheets side by side: what they agree on, what differs, and what was decided about it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypedDict

from sentences.rules.extraction import matching, outline, values
from sentences.rules.extraction.answers import REMOVED, WHOLE_STUDY, Answer, Answers, Quote
from sentences.rules.extraction.definition import Choice, Definition, Field, Kind, Scope
from sentences.rules.extraction.matching import Item, Side
from sentences.rules.extraction.outline import Group, Question
from sentences.rules.quotations import MOST_QUOTATIONS

KEEP = Field(
    key=outline.KEEP,
    label="Not everyone has this",
    kind=Kind.CHOICE,
    essential=True,
    choices=(Choice(key="yes", label="Keep it"), Choice(key="no", label="Leave it out")),
)


class Decision(TypedDict):
    answer: Answer
    by: str
    over: list[Answer]  # what the sheets said. If one of them changes, the question is open again


@dataclass(frozen=True)
class Said:
    name: str
    answer: Answer


@dataclass(frozen=True)
class Point:
    """One question, with what each extractor said."""

    question: Question
    label: str
    said: list[Said]  # by those who have its arm and outcome
    differs: bool
    decision: Decision | None
    keeps_all: bool = False  # they are different reasons for the same judgement, so nobody has to choose

    @property
    def is_open(self) -> bool:
        return self.differs and self.decision is None

    @property
    def over(self) -> list[Answer]:
        return [_without_quotes(each.answer) for each in self.said]

    @property
    def answer(self) -> Answer:
        """What goes into the consensus. It is empty while the point is open."""
        if self.decision:
            return self.decision["answer"]
        if self.differs or not self.said:
            return {}
        agreed: Answer = {"value": self.every_text} if self.keeps_all else _without_quotes(self.said[0].answer)
        return {**agreed, "quotes": self.quotes} if self.quotes else agreed

    @property
    def every_text(self) -> str:
        """What everyone wrote, each wording once."""
        texts = (values.shown(self.question.field, each.answer) for each in self.said)
        return "\n".join(dict.fromkeys(filter(None, texts)))

    @property
    def quotes(self) -> list[Quote]:
        """Everyone's, each once."""
        by_text = {quote["text"]: quote for each in self.said for quote in each.answer.get("quotes", [])}
        return list(by_text.values())[:MOST_QUOTATIONS]


@dataclass(frozen=True)
class Part:
    group: Group
    points: list[Point]
    # What an arm or outcome holds, if not everyone has it. Keeping it takes these answers without a second opinion.
    contents: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Match:
    """An arm or outcome of a later sheet, and which of the earlier sheets' it is taken to be."""

    key: str
    scope: Scope
    name: str  # of its extractor
    title: str
    partner: str  # an item's id, or `matching.APART`
    candidates: dict[str, str]  # ids and titles


@dataclass
class Comparison:
    matches: list[Match]
    parts: list[Part]

    @property
    def points(self) -> dict[str, Point]:
        return {point.question.key: point for part in self.parts for point in part.points}

    @property
    def open_points(self) -> list[Point]:
        return [point for point in self.points.values() if point.is_open]

    @property
    def answers(self) -> dict[str, Answer]:
        """The consensus so far, in the form of a sheet's answers."""
        found = {}
        for key, point in self.points.items():
            if point.question.field is KEEP or not point.answer:
                continue
            # Taking an empty answer is sent as "Not reported", since an empty decision would be no decision.
            if point.question.field.optional and _is_stand_in_for_empty(point):
                continue
            found[key] = point.answer
        return found


def compare(
    form: Definition,
    sides: Sequence[Side],
    matches: Mapping[str, str],
    decisions: Mapping[str, Decision],
    subjects: outline.Subjects | None = None,
) -> Comparison:
    items = {scope: matching.match(form, sides, scope, matches) for scope in (Scope.ARM, Scope.OUTCOME)}
    parts = _Comparer(form, sides, items, decisions).parts(subjects)
    return Comparison(list(_matches(form, sides, items)), parts)


class _Comparer:
    def __init__(
        self,
        form: Definition,
        sides: Sequence[Side],
        items: dict[Scope, list[Item]],
        decisions: Mapping[str, Decision],
    ) -> None:
        self.form = form
        self.decisions = decisions
        self.sides = [replace(side, answers=_with_shared_ids(side, items)) for side in sides]
        self.holders = {(scope.value, item.id): set(item.ids) for scope in items for item in items[scope]}

    def parts(self, subjects: outline.Subjects | None) -> list[Part]:
        draft = self._draft()
        keep = {key: self._keep_point(*key) for key, holders in self.holders.items() if len(holders) < len(self.sides)}
        left_out = [key for key, point in keep.items() if point.answer.get("value") == "no"]
        titles = {(group.scope.value, group.id): group for group in outline.groups(self.form, draft)}
        for scope, item in left_out:
            draft[f"{scope}/{item}/{REMOVED}"] = {"value": "yes"}

        parts = []
        for group in outline.groups(self.form, draft, subjects):
            points = self._points(group)
            keep_point = keep.get((group.scope.value, group.id))
            if keep_point:
                parts.append(Part(group, [keep_point, *points], _contents(group, titles.values(), draft)))
            else:
                parts.append(Part(group, points))
        for key in left_out:
            if key in titles:
                parts.append(Part(titles[key], [keep[key]], _contents(titles[key], titles.values(), draft)))
        # An item that is left out keeps its place, so that the page does not jump when that is decided.
        order = {key: place for place, key in enumerate(titles)}
        return sorted(parts, key=lambda part: order.get((part.group.scope, part.group.id), len(order)))

    def _draft(self) -> dict[str, Answer]:
        """Something for every question, from which the consensus gets its outline: the decision or the first answer."""
        draft: dict[str, Answer] = {}
        for side in reversed(self.sides):
            draft.update(side.answers)
        for key, decision in self.decisions.items():
            if decision["over"] == [_without_quotes(each.answer) for each in self._said(key)]:
                draft[key] = decision["answer"]
        return draft

    def _points(self, group: Group) -> list[Point]:
        points = [self._point(question) for question in group.questions]
        # Which numbers are asked for, and what they mean, waits on these.
        if any(point.is_open and point.question.field.key in ("layout", outline.REFERENCE) for point in points):
            return points
        return [*points, *(self._point(cell) for row in group.rows for cell in row.questions)]

    def _point(self, question: Question) -> Point:
        said = self._said(question.key)
        meanings = {_meaning(question.field, each.answer) for each in said}
        # Nobody has a number for an arm that only one extractor found and an outcome that only another did.
        differs = len(meanings) > 1 or not said
        keeps_all = differs and self._explains_an_agreement(question)
        return self._decided(Point(question, question.label, said, differs and not keeps_all, None, keeps_all))

    def _explains_an_agreement(self, question: Question) -> bool:
        judgement = self.form.field(question.field.explains) if question.field.explains else None
        if judgement is None:
            return False
        prefix = question.key.rpartition("/")[0]
        return len({_meaning(judgement, each.answer) for each in self._said(f"{prefix}/{judgement.key}")}) == 1

    def _keep_point(self, scope: str, item: str) -> Point:
        holders = self.holders[scope, item]
        said = [Said(side.name, {"value": "yes" if side.number in holders else "no"}) for side in self.sides]
        names = [side.name for side in self.sides if side.number in holders]
        label = f"Only {' and '.join(names)} {'has' if len(names) == 1 else 'have'} this"
        return self._decided(Point(Question(f"{scope}/{item}/{KEEP.key}", KEEP), label, said, True, None))

    def _decided(self, point: Point) -> Point:
        decision = self.decisions.get(point.question.key)
        return replace(point, decision=decision) if decision and decision["over"] == point.over else point

    def _said(self, key: str) -> list[Said]:
        scope, *ids, _ = key.split("/")
        needs = [(scope, ids[0])] if scope in (Scope.ARM, Scope.OUTCOME) else []
        if scope == "result":
            needs = [("outcome", ids[0])] if ids[1] == WHOLE_STUDY else [("outcome", ids[0]), ("arm", ids[1])]
        having = [side for side in self.sides if all(side.number in self.holders.get(each, ()) for each in needs)]
        return [Said(side.name, side.answers.get(key, {})) for side in having]


def _contents(group: Group, everything: Iterable[Group], answers: Answers) -> list[tuple[str, str]]:
    """The labels and values of an outcome's answers, or of an arm's with its results."""
    labelled = [(question.label, question) for question in group.every_question]
    if group.scope == Scope.ARM:
        rows = [(outcome, row) for outcome in everything for row in outcome.rows if row.arm == group.id]
        for outcome, row in rows:
            labelled += [(f"{outcome.title}: {question.field.label}", question) for question in row.questions]
    shown = [(label, values.shown(question.field, answers.get(question.key, {}))) for label, question in labelled]
    return [(label, text) for label, text in shown if text]


def _matches(form: Definition, sides: Sequence[Side], items: dict[Scope, list[Item]]) -> Iterator[Match]:
    for scope in items:
        for side in sides[1:]:
            candidates = {item.id: item.title for item in items[scope] if min(item.ids) < side.number}
            for item in items[scope]:
                if side.number in item.ids and candidates:
                    own_id = item.ids[side.number]
                    title = outline.title(form, side.answers, scope, own_id)
                    partner = item.id if item.id in candidates else matching.APART
                    yield Match(matching.match_key(scope, side, own_id), scope, side.name, title, partner, candidates)


def _with_shared_ids(side: Side, items: dict[Scope, list[Item]]) -> dict[str, Answer]:
    """A sheet's answers, filed under the consensus's arms and outcomes. Those of removed ones are left out."""
    shared = {
        scope.value: {item.ids[side.number]: item.id for item in items[scope] if side.number in item.ids}
        for scope in items
    }
    arms, outcomes = shared["arm"], shared["outcome"]
    rows = arms | {WHOLE_STUDY: WHOLE_STUDY}
    found = {}
    for key, answer in side.answers.items():
        scope, *ids, name = key.split("/")
        if scope in shared:
            if ids[0] in shared[scope] and name != outline.REFERENCE:
                found[f"{scope}/{shared[scope][ids[0]]}/{name}"] = answer
        elif scope == "result":
            if ids[0] in outcomes and ids[1] in rows:
                found[f"result/{outcomes[ids[0]]}/{rows[ids[1]]}/{name}"] = answer
        else:
            found[key] = answer
    # Spelt out, so that an extractor who relied on the control arm agrees with one who named it.
    for own_id, shared_id in outcomes.items():
        reference = outline.reference_arm(side.answers, own_id, list(arms))
        if reference:
            found[f"outcome/{shared_id}/{outline.REFERENCE}"] = {"value": arms[reference]}
    return found


def _meaning(of: Field, answer: Answer) -> object:
    """Equal for answers that differ only in case, spacing, a final full stop or the way a number is written."""
    if answer.get("not_reported"):
        return ("not reported",)
    value = values.read_or_none(of, answer)
    if value is None:
        return values.shown(of, answer)
    if isinstance(value, str):
        return " ".join(value.casefold().split()).rstrip(".")
    return frozenset(value) if isinstance(value, list) else value


def _without_quotes(answer: Answer) -> Answer:
    bare = answer.copy()
    bare.pop("quotes", None)
    return bare


def _is_stand_in_for_empty(point: Point) -> bool:
    anyone_said_so = any(each.answer.get("not_reported") for each in point.said)
    return bool(point.answer.get("not_reported")) and not anyone_said_so
