"""What the evidence table already has, offered as answers. Nothing is filled in until a person accepts it."""

from sentences.rules.cells import Cell, Entry
from sentences.rules.extraction import outline, values
from sentences.rules.extraction.answers import Answer
from sentences.rules.extraction.definition import DESIGN, POPULATION, SAMPLE_SIZE, Definition, Field, Kind, Scope
from sentences.rules.extraction.offer import Offer, Offers, new_item
from sentences.rules.quotations import LONGEST_QUOTATION, Quotation
from sentences.rules.study import Study
from sentences.tagger import DESIGNS


def suggest(form: Definition, study: Study) -> Offers:
    found = Offers()
    for asked in form.asked(Scope.STUDY):
        if asked.key in (DESIGN, SAMPLE_SIZE, POPULATION):
            offer = _for_field(asked, study.own_cell(asked.key))
            if offer:
                found.by_question[offer.key] = [offer]
    for column, role in (("intervention", "intervention"), ("comparator", outline.CONTROL)):
        found.new_arms += _new_items(Scope.ARM, study.own_cell(column), role={"value": role})
    # In a study of accuracy, the tagger finds the index test as the intervention.
    column = "intervention" if form.outcome_word == "test" else "outcome"
    found.new_outcomes = _new_items(Scope.OUTCOME, study.own_cell(column), layout={"value": form.usual_layout})
    return found


def _for_field(asked: Field, cell: Cell) -> Offer | None:
    """None if the field has been changed so that the table's value no longer fits it."""
    entries = _phrases(cell)
    if not entries:
        return None
    text = "; ".join(entry.label for entry in entries)
    value = str(cell.value) if asked.key == SAMPLE_SIZE else text
    if asked.has_choices:
        key = str(cell.value)
        choice = values.find_choice(asked, key) or values.find_choice(asked, DESIGNS.get(key, text))
        if choice is None or choice.retired:
            return None
        value = choice.key
    answer = _answer(value, entries[0])
    if asked.kind == Kind.DATE or values.read_or_none(asked, answer) is None:
        return None
    return Offer(values.shown(asked, answer), {f"study/{asked.key}": answer})


def _new_items(scope: Scope, cell: Cell, **further: Answer) -> list[Offer]:
    """An arm or outcome named after each of the cell's entries."""
    offers = []
    for entry in _phrases(cell):
        name = entry.label.removesuffix(" (primary)")
        offers.append(Offer(name, new_item(scope, name=_answer(name, entry), **further)))
    return offers


def _phrases(cell: Cell) -> list[Entry]:
    return [entry for entry in cell.entries if not entry.is_quotation]


def _answer(value: str, entry: Entry) -> Answer:
    """With the sentence that the entry comes from as its quotation."""
    if not entry.source.strip():
        return {"value": value}
    quotation = Quotation(text=entry.source[:LONGEST_QUOTATION], source="", page=None, start=0)
    return {"value": value, "quotes": [quotation.model_dump()]}
