"""What leads have done about the language model, and who could see its answers, as the audit log has it."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from screening.models import Event, Member, Project


class Step(StrEnum):
    TRIAL = "trial"
    ON = "on"  # also when a lead agrees to another server or model
    OFF = "off"
    SHOWN = "shown"  # from now on, everyone sees its answers before voting
    HIDDEN = "hidden"
    LOOKED = "looked"  # a lead chose to see answers that were hidden from them
    # A member is losing a role that opened answers to them.
    SAW_DECIDED = "saw_decided"  # as a lead or an observer: on every citation that had all its votes
    SAW_CONFLICTS = "saw_conflicts"  # as an adjudicator


class Entry(NamedTuple):
    step: Step
    at: datetime
    member_id: int | None
    model: str  # of a trial, or that was turned on
    host: str  # where its text went
    citations: list[int] | None  # those that a lead looked at; None if it was all of them, in an archive


def entries(project: Project) -> list[Entry]:
    """The oldest first."""
    events = project.events.filter(kind=Event.Kind.SETTING, detail__language_model__in=list(Step)).order_by("id")
    return [_entry(event) for event in events]


def entries_of(member: Member) -> list[Entry]:
    return [entry for entry in entries(member.project) if entry.member_id == member.pk]


def _entry(event: Event) -> Entry:
    detail = event.detail
    return Entry(
        step=Step(detail["language_model"]),
        at=event.at,
        member_id=event.member_id,
        model=detail.get("model", ""),
        host=detail.get("host", ""),
        citations=detail.get("citations"),
    )
