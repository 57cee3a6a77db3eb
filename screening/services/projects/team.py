"""Change a member's role or blinding, or remove them."""

from copy import copy

from django.utils import timezone

from screening.errors import UserError
from screening.models import Event, Member, Project, Role
from screening.queries.invitations import open_invitations
from screening.services.core import audit_log, locking
from screening.services.language_model import past_sight
from screening.services.votes import assignment, outcomes


def revoke_links_seen_by(former_lead: Member) -> None:
    """A lead can copy every open invitation from the Team page, and so could come back by any of them."""
    project = former_lead.project
    if open_invitations().filter(project=project).exists():
        summary = f"The open invitations were revoked, since {former_lead} saw them and no longer leads"
        audit_log.record(project, None, Event.Kind.TEAM, summary)
    project.invitations.all().delete()


def change(lead: Member, member: Member, *, role: str, senior: bool, adjudicator: bool) -> None:
    with locking.locked(lead.project) as project:
        starts_screening = member.role == Role.OBSERVER and role != Role.OBSERVER
        if starts_screening and project.blind and project.votes.exists():
            audit_log.record(project, member, Event.Kind.UNBLINDING, "Could see all votes so far, as an observer")
        if member.leads and role != Role.LEAD:
            revoke_links_seen_by(member)
        before = copy(member)
        member.role = role
        member.senior = senior
        member.adjudicator = adjudicator
        member.save(update_fields=["role", "senior", "adjudicator"])
        past_sight.note_role_ending(before, member)
        duties = [role]
        if senior:
            duties.append("senior")
        if adjudicator:
            duties.append("adjudicator")
        audit_log.record(project, lead, Event.Kind.TEAM, f"Made {member} {', '.join(duties)}")
        _hand_over(project, member)


def remove(lead: Member, member: Member) -> None:
    """Their votes stay in the record, and go on counting."""
    with locking.locked(lead.project) as project:
        member.removed_at = timezone.now()
        member.save(update_fields=["removed_at"])
        audit_log.record(project, lead, Event.Kind.TEAM, f"Removed {member}")
        past_sight.note_role_ending(member)
        if member.leads:
            revoke_links_seen_by(member)
        _hand_over(project, member)


def set_blind(lead: Member, *, blind: bool) -> None:
    """A lead lifts their own blinding, or puts it back. Votes cast in sight of others do not count as independent."""
    with locking.locked(lead.project) as project:
        lead.unblinded_at = None if blind else timezone.now()
        lead.save(update_fields=["unblinded_at"])
        audit_log.record(project, lead, Event.Kind.UNBLINDING, "Hid colleagues' votes again" if blind else "Unblinded")


def release_work(member: Member) -> None:
    assignment.release(member)
    member.referrals.all().give_to_the_team()


def _hand_over(project: Project, member: Member) -> None:
    """Leave nothing waiting on a member who can no longer do it."""
    if not project.members.active().filter(role=Role.LEAD).exists():
        raise UserError("A project needs a lead. Make someone else a lead first.")
    if member.removed_at or not member.leads:
        was_unblinded = Member.objects.filter(pk=member.pk).exclude(unblinded_at=None).update(unblinded_at=None)
        observer_leaves = member.removed_at and not member.screens
        if was_unblinded or (observer_leaves and project.blind):
            # Any vote that they later cast on what they saw must not count as independent.
            audit_log.record(project, member, Event.Kind.UNBLINDING, "Could see all votes until now")
    if member.removed_at or not member.screens:
        release_work(member)
        member.pilots.remove(*project.pilots.open())
    outcomes.policy_changed(project)
