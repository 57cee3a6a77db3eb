"""Choose a risk-of-bias tool, and change it. Assessing with it is `services.extraction`'s work, as for any form."""

from collections.abc import Sequence
from dataclasses import replace

from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.models import Member
from screening.services.core import locking
from sentences.models import StudyForm
from sentences.queries import bias
from sentences.rules.bias import editing, fields
from sentences.rules.bias.tools import Tool
from sentences.services.extraction import consensus, forms, log


def add(
    lead: Member, tool: Tool, settings: editing.Settings, *, per_result: bool = False, reviewers: int | None = None
) -> StudyForm:
    """`tool` is one of `tools.TOOLS`. Whether it judges each result cannot be changed later."""
    access.require(lead, Action.MANAGE)
    tool = replace(editing.edited(tool, settings), per_result=tool.per_result or per_result)
    with locking.locked(lead.project):
        _check_name(lead, tool)
        return forms.create(
            lead,
            fields.as_form(tool),
            name=tool.name,
            purpose=StudyForm.Purpose.BIAS,
            template=tool.key,
            reviewers=reviewers,
        )


def change(lead: Member, form: StudyForm, settings: editing.Settings, outcomes: Sequence[str] | None = None) -> None:
    """`outcomes` are the keys of the review's outcomes whose results are judged. With none, every result is."""
    access.require(lead, Action.MANAGE)
    with locking.locked(lead.project):
        form.refresh_from_db()
        before = bias.tool_of(form)
        tool = editing.edited(before, settings)
        if tool.name != form.name:
            _check_name(lead, tool, form)
            log.record(lead, form, f"Renamed the tool to {tool.name}")
            form.name = tool.name
            form.save(update_fields=["name"])

        last_worked_on = forms.last_worked_on(form)
        summary = editing.describe(before, tool)
        forms.edit(lead, form, summary, lambda old, revision: fields.changed(old, tool, revision, last_worked_on))
        if outcomes is not None and tool.per_result:
            _choose_outcomes(lead, form, outcomes)


def remove(lead: Member, form: StudyForm) -> None:
    """For a tool that was chosen by mistake. Once anyone has typed into it, it stays."""
    access.require(lead, Action.MANAGE)
    with locking.locked(lead.project):
        if form.sheets.filter(revision__gt=0).exists():
            raise UserError(f"{form.name} cannot be removed, because it holds someone's judgements.")
        if StudyForm.objects.filter(pk=form.pk).delete()[0]:
            log.record(lead, form, "Removed the tool, which was never used")


def _choose_outcomes(lead: Member, form: StudyForm, keys: Sequence[str]) -> None:
    chosen = tuple(outcome for outcome in bias.review_outcomes(lead.project) if outcome.key in keys)
    if len(chosen) < len(set(keys)):
        raise UserError("Choose among the outcomes that the extraction form lists.")
    names = ", ".join(f"“{outcome.name}”" for outcome in chosen)
    summary = f"Chose to judge the results for {names}" if chosen else "Chose to judge every result"
    before = forms.edit(lead, form, summary, lambda old, _: old.model_copy(update={"outcomes": chosen}))
    if before.outcomes and before.outcomes != chosen:
        consensus.reopen_for_returned_answers(lead, form, bias.consensuses_without_results(form))


def _check_name(lead: Member, tool: Tool, own_form: StudyForm | None = None) -> None:
    others = [form for form in lead.project.study_forms.all() if form != own_form]
    if any(form.name.casefold() == tool.name.casefold() for form in others):
        raise UserError(f"This project already has “{tool.name}”.")
