"""Exclusions that look like includes, and sending them to another reviewer or back to the same one."""

from collections.abc import Collection
from typing import NamedTuple

from screening.errors import UserError
from screening.learning.votes import SecondVotes
from screening.models import Citation, Event, Insight, Member, Project, Referral, Stage, Vote
from screening.queries import pool
from screening.queries.votes import open_work, own_looks
from screening.rules.consensus import Decision, State
from screening.rules.wording import counted
from screening.services.core import audit_log, jobs, locking

SHOWN = 20
MOST_AT_ONCE = 200


class Surprise(NamedTuple):
    citation: Citation
    excluded_by: list[Member]
    referral: Referral | None


def surprises(member: Member, insight: Insight) -> list[Surprise]:
    """Settled exclusions only, whose votes everyone may see. Most surprising first."""
    project = member.project
    excluded = pool.at_stage(project, Stage.ABSTRACT, State.EXCLUDED).select_related("reference", "abstract_reason")
    settled = set(excluded.filter(pk__in=insight.surprises).values_list("id", flat=True))
    shown = [pk for pk in insight.surprises if pk in settled][:SHOWN]
    citations = excluded.in_bulk(shown)
    votes = Vote.objects.filter(
        citation__in=citations, stage=Stage.ABSTRACT, is_current=True, decision=Decision.EXCLUDE
    )
    votes = votes.select_related("member").order_by("id")
    referrals = latest(project, citations)
    found = []
    for pk in shown:
        if pk in citations:
            excluded_by = dict.fromkeys(vote.member for vote in votes if vote.citation_id == pk)
            found.append(Surprise(citations[pk], list(excluded_by), referrals.get(pk)))
    return found


def latest(project: Project, citation_ids: Collection[int]) -> dict[int, Referral]:
    """By citation, the last second look that it was sent for."""
    sent = project.referrals.filter(kind=Referral.Kind.SECOND_LOOK, citation__in=citation_ids)
    return {referral.citation_id: referral for referral in sent.select_related("member").order_by("id")}


def send(lead: Member, citation_ids: Collection[int], reviewer_id: int | None = None) -> int:
    """Assign exclusions again: to one reviewer, or to whoever comes first. Nobody gets one that they have voted on.

    Returns how many were sent.
    """
    if not 1 <= len(citation_ids) <= MOST_AT_ONCE:
        raise UserError(f"Choose from 1 to {MOST_AT_ONCE} citations to send.")
    with locking.locked(lead.project) as project:
        readers = project.members.screeners()
        reviewer = readers.filter(pk=reviewer_id).first() if reviewer_id else None
        if reviewer_id and reviewer is None:
            raise UserError("That person does not screen in this project.")
        excluded = pool.at_stage(project, Stage.ABSTRACT, State.EXCLUDED).filter(pk__in=citation_ids)
        recipients = [reviewer] if reviewer else list(readers)
        sendable: set[int] = set()
        for recipient in recipients:
            sendable.update(open_work.unvoted(recipient, Stage.ABSTRACT, excluded).values_list("id", flat=True))
        if not sendable:
            who = f"{reviewer} has" if reviewer else "Everyone on the team has"
            raise UserError(f"{who} already voted on these, or they are no longer excluded.")
        kind = Referral.Kind.SECOND_LOOK
        # One that is waiting already only changes hands, since it may be a language model's nomination.
        waiting = project.referrals.filter(kind=kind, citation__in=sendable, done=False)
        waiting.update(member=reviewer)
        new = sendable.difference(waiting.values_list("citation", flat=True))
        Referral.objects.bulk_create(
            Referral(project=project, citation_id=pk, member=reviewer, kind=kind) for pk in new
        )
        summary = f"Sent {counted(len(sendable), 'exclusion')} to {reviewer or 'the team'} for a second look"
        audit_log.record(project, lead, Event.Kind.TEAM, summary)
        return len(sendable)


def offer_own(lead: Member) -> None:
    """Have a worker choose, for each reviewer who screens alone, the decisions most worth a second look."""
    with locking.locked(lead.project) as project:
        if project.second_votes != SecondVotes.NONE:
            raise UserError(
                "In this project a second reviewer checks the decisions, which is better than a second look."
            )
        if own_looks.is_under_way(project):
            raise UserError("A second look is under way. Finish it on the reading page first.")
        jobs.enqueue("choose_own_looks", project)
