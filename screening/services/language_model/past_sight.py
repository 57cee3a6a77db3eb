"""Log which answers a member could see in a role or a membership that is ending. It marks their later votes."""

from screening.models import Member, ModelAnswer
from screening.queries.language_model import history, sight
from screening.queries.language_model.history import Step
from screening.services.language_model.choices import log

_SUMMARIES = {
    Step.SAW_DECIDED: "Could see the language model's answers on citations with all their votes, until now",
    Step.SAW_CONFLICTS: "Could see the language model's answers on conflicts and maybes, until now",
    Step.LOOKED: "Had looked at hidden answers of the language model before taking this place",
}


def note_role_ending(before: Member, after: Member | None = None) -> None:
    """`before` has the member's role so far, and `after` the new one, unless they are leaving."""
    step = sight.sight_from_role(before)
    is_kept = after is not None and sight.sight_from_role(after) in (step, Step.SAW_DECIDED)
    if step and not is_kept:
        _note(before, step)


def carry_over(own: Member, place: Member) -> None:
    """Someone gives up their own membership for another's place. What they could see goes with them."""
    entries = history.entries_of(own)
    steps = {sight.sight_from_role(own), *(entry.step for entry in entries)}
    for step in (Step.SAW_DECIDED, Step.SAW_CONFLICTS):
        if step in steps:
            _note(place, step)
    for entry in entries:
        if entry.step == Step.LOOKED:
            log(place, Step.LOOKED, _SUMMARIES[Step.LOOKED], citations=entry.citations)


def _note(member: Member, step: Step) -> None:
    if ModelAnswer.objects.filter(briefing__project=member.project_id).exists():
        log(member, step, _SUMMARIES[step])
