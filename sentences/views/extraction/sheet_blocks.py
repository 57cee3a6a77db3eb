"""The blocks of a sheet's page: the form's sections, then each arm and outcome, and the buttons that add more."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from screening.queries import pool
from sentences.models import Sheet, StudyForm
from sentences.queries import studies
from sentences.rules.extraction import answers as stored
from sentences.rules.extraction import outline, suggestions
from sentences.rules.extraction.definition import Scope
from sentences.rules.extraction.offer import Offer, Offers, new_item
from sentences.rules.extraction.outline import Group, Question
from sentences.rules.model_suggestions import offers
from sentences.views.extraction.blocks import Block, Widget, in_words


class SheetBlocks:
    def __init__(self, sheet: Sheet, subjects: outline.Subjects, offered: Offers, *, editable: bool) -> None:
        self.sheet = sheet
        self.offered = offered  # by a language model
        self.accepted = offers.still_standing(sheet.answers, sheet.accepted)
        self.form = sheet.form.definition
        self.editable = editable
        self.groups = outline.groups(self.form, sheet.answers, subjects)

    def __iter__(self) -> Iterator[Block]:
        yield from self._groups(Scope.STUDY)
        for scope, word in ((Scope.ARM, self.form.arm_word), (Scope.OUTCOME, self.form.outcome_word)):
            if word:
                yield Block(f"{scope}s", "heading", word, dict, title=f"{word.capitalize()}s")
                yield from self._groups(scope)
                if self.editable:
                    yield self._adder(scope, word)
        yield from self._groups(Scope.ASSESSED)

    @cached_property
    def suggested(self) -> Offers:
        """From the abstract."""
        if not self.editable or self.sheet.form.purpose != StudyForm.Purpose.EXTRACTION:
            return Offers()
        project = self.sheet.form.project
        study = studies.of_citation(project, pool.main_copy(project, self.sheet.citation_id))
        return suggestions.suggest(self.form, study)

    def _groups(self, scope: Scope) -> Iterator[Block]:
        template = "judgements" if self.form.bias_tool else "group"
        above = None
        for group in self.groups:
            if group.scope == scope:
                offered = [self.offered.by_question.get(question.key) for question in group.every_question]
                shape = (group.questions, group.rows, self.editable, offered)
                yield Block(group.key, template, shape, partial(self._group_context, group, above), group.title)
                above = group

    def _group_context(self, group: Group, above: Group | None) -> dict[str, Any]:
        rows = [(row, [self._widget(cell) for cell in row.questions]) for row in group.rows]
        words = {Scope.ARM: self.form.arm_word, Scope.OUTCOME: self.form.outcome_word}
        return {
            "group": group,
            "group_above": above,
            "word": words.get(group.scope, ""),
            "widgets": [self._widget(question) for question in group.questions],
            "rows": rows,
            "editable": self.editable,
            "removal": Offer("Remove", {f"{group.key}/{stored.REMOVED}": {"value": "yes"}}),
            "can_fill_sizes": any(each.key.endswith("/total") for each in group.every_question) and len(rows) > 1,
        }

    def _widget(self, question: Question) -> Widget:
        answer = self.sheet.answers.get(question.key, {})
        widget = Widget(question, answer, editable=self.editable)
        if question.key.startswith("study/"):  # redrawing an arm or outcome need not load the abstract's tags
            widget.suggestions = self.suggested.by_question.get(question.key, [])
        widget.model_suggestions = self.offered.by_question.get(question.key, [])
        if question.key in self.accepted:
            widget.suggested_by = self.accepted[question.key]["model"]
        if self.sheet.first_answers:
            first = in_words(question, self.sheet.first_answers.get(question.key, {}))
            widget.first_answer = first if first != in_words(question, answer) else ""
        return widget

    def _adder(self, scope: Scope, word: str) -> Block:
        answers = self.sheet.answers
        removed = [
            Offer(outline.title(self.form, answers, scope, item), {f"{scope}/{item}/{stored.REMOVED}": {}})
            for item in stored.item_ids(answers, scope, removed=True)
        ]
        items = stored.item_ids(answers, scope)
        if scope == Scope.ARM:
            names = sorted(stored.typed(answers, f"arm/{item}/name").casefold() for item in items)
        else:
            names = sorted(outline.outcome_name(self.form, answers, item).casefold() for item in items)
        shape = (word, names, removed, self.form.outcomes, _new_items(self.offered, scope))
        return Block(f"{scope}s/add", "adder", shape, partial(self._adder_context, scope, word, names, removed))

    def _adder_context(self, scope: Scope, word: str, names: list[str], removed: list[Offer]) -> dict[str, Any]:
        planned = []
        if scope == Scope.ARM:
            # An arm needs an answer to exist. Most trials have two, and the second is the control.
            blank = new_item(scope, role={"value": outline.CONTROL if len(names) == 1 else "intervention"})
        else:
            blank = new_item(scope, layout={"value": self.form.usual_layout})
            planned = [
                Offer(each.name, new_item(scope, planned={"value": each.key}, layout={"value": each.layout}))
                for each in self.form.listed_outcomes
            ]
        return {
            "word": word,
            "blank": Offer(f"Add {'an' if word[0] in 'ao' else 'a'} {word}", blank),
            "planned": [offer for offer in planned if offer.text.casefold() not in names],
            "suggested": [offer for offer in _new_items(self.suggested, scope) if offer.text.casefold() not in names],
            "model_suggestions": _new_items(self.offered, scope),
            "removed": removed,
        }


def _new_items(offered: Offers, scope: Scope) -> list[Offer]:
    return offered.new_arms if scope == Scope.ARM else offered.new_outcomes
