"""Invite people to a project, and let them join it."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from screening.errors import UserError
from screening.models import Event, Invitation, Member, Role
from screening.queries.invitations import open_invitations
from screening.services.core import audit_log, locking
from screening.services.language_model import past_sight
from screening.services.projects import team
from screening.services.votes import outcomes

INVITATION_LIFE = timedelta(days=14)


_ROLES_RISING = [Role.OBSERVER, Role.REVIEWER, Role.LEAD]


def invite(lead: Member, role: str, label: str = "") -> Invitation:
    expires_at = timezone.now() + INVITATION_LIFE
    audit_log.record(lead.project, lead, Event.Kind.TEAM, f"Invited {label or 'someone'} as {role}")
    return Invitation.objects.create(
        project=lead.project, role=role, label=label, created_by=lead, expires_at=expires_at
    )


def offer_place(lead: Member, place: Member) -> Invitation:
    """Invite someone to carry on as a member who came with an archive or an import."""
    if place.user_id:
        raise UserError(f"{place} already has an account here.")
    if place.removed_at:
        raise UserError(f"{place} is not on the team, so there is no place to take.")
    invitation = invite(lead, place.role, f"a colleague to take the place of {place}"[:150])
    invitation.place = place
    invitation.save(update_fields=["place"])
    return invitation


def revoke(lead: Member, invitation: Invitation) -> None:
    invitation.delete()
    audit_log.record(lead.project, lead, Event.Kind.TEAM, f"Revoked the invitation for {invitation.label or 'someone'}")


def promotes(invitation: Invitation, member: Member) -> bool:
    return _ROLES_RISING.index(Role(invitation.role)) > _ROLES_RISING.index(Role(member.role))


def join(user: User, invitation: Invitation) -> Member:
    """Use up an invitation. Someone who comes back is the member they were, with their votes.

    A present member takes the invitation's role if it is higher than theirs. A lead who tries a link leaves it unused.
    """
    with locking.locked(invitation.project) as project:
        own = project.members.filter(user=user).first()
        present = own if own and not own.removed_at else None
        if present and present.leads and not invitation.place_id:
            return present
        made_at = invitation.expires_at - INVITATION_LIFE
        if own and own.removed_at and made_at < own.removed_at:
            raise UserError("This link was made before you left the project. Ask its lead for a new one.")
        deleted, _ = open_invitations().filter(pk=invitation.pk).delete()
        if not deleted:
            raise UserError("This invitation has just been used. Ask the project's lead for a new link.")
        if invitation.place:
            return _take_place(user, invitation.place, present.role if present else invitation.role)
        if present:
            audit_log.record(project, present, Event.Kind.TEAM, f"Accepted an invitation as {invitation.role}")
            if promotes(invitation, present):
                duties = {"senior": present.senior, "adjudicator": present.adjudicator}
                team.change(invitation.created_by, present, role=invitation.role, **duties)
            return present
        fresh = {"name": str(user), "role": invitation.role, "removed_at": None, "adjudicator": False}
        member, _ = project.members.update_or_create(user=user, defaults=fresh)
        audit_log.record(project, member, Event.Kind.TEAM, f"Joined as {member.role}")
        if member.senior:
            outcomes.policy_changed(project)
        return member


def _take_place(user: User, place: Member, role: str) -> Member:
    project = place.project
    own = project.members.filter(user=user).first()
    if own:
        if own.votes.exists():  # or one person could give a citation both its votes
            raise UserError("You have votes of your own in this project, so you cannot take another member's place.")
        if project.events.filter(member=own, kind=Event.Kind.EXTRACTION, citation__isnull=False).exists():
            raise UserError("You have worked on studies in this project, so you cannot take another member's place.")
        project.invitations.filter(created_by=own).update(created_by=place)
        place.pilots.add(*own.pilots.open())
        team.release_work(own)
        past_sight.carry_over(own, place)
        project.members.filter(pk=own.pk).update(user=None, removed_at=timezone.now())
    project.invitations.filter(place=place).delete()
    audit_log.record(project, place, Event.Kind.TEAM, f"{user} accepted the place and the votes of {place}")
    if _could_see_all(place) or (own and _could_see_all(own)):
        audit_log.record(project, place, Event.Kind.UNBLINDING, "May have seen all votes until now")
    past_sight.note_role_ending(place)
    place.user = user
    place.name = str(user)
    place.role = role
    place.removed_at = None
    place.unblinded_at = own.unblinded_at if own else None
    place.save()
    outcomes.policy_changed(project)
    return place


def _could_see_all(member: Member) -> bool:
    return not member.screens or member.project.events.filter(kind=Event.Kind.UNBLINDING, member=member).exists()
