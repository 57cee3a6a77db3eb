"""Who may do what, and who may see whose votes."""

from enum import Enum, auto
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils.module_loading import import_string

from accounts.models import User
from screening.models import Citation, Member, Note, Project, Stage, Tag, Vote
from screening.models.work import OnCitation
from screening.rules.consensus import OPEN, State

Work = TypeVar("Work", bound=OnCitation)
_CLOSED = [state for state in State if state not in OPEN]


class Action(Enum):
    VIEW = auto()
    SCREEN = auto()
    RESOLVE = auto()
    MANAGE = auto()


def memberships(user: User | AnonymousUser) -> QuerySet[Member]:
    members = Member.objects.filter(user_id=user.pk or 0, removed_at=None, project__deleted_at=None)
    return members.select_related("project")


def member(user: User | AnonymousUser, project_id: int, may: Action = Action.VIEW) -> Member:
    """Load and authorise in one step. To a stranger, a project does not exist."""
    found = memberships(user).filter(project_id=project_id).first()
    if found is None:
        raise Http404
    require(found, may)
    return found


def require(member: Member, action: Action) -> None:
    if action is Action.SCREEN and not member.screens:
        raise PermissionDenied("Observers can look but not change anything. A lead can change your role.")
    if action is Action.RESOLVE and not member.resolves:
        raise PermissionDenied("Only a lead or an adjudicator can do that.")
    if action is Action.MANAGE and not member.leads:
        raise PermissionDenied("Only a lead can do that.")


def visible(member: Member, work: QuerySet[Work]) -> QuerySet[Work]:
    """Narrow votes, notes or tags to those that a member may see. Every page, route and export goes through here.

    A blind member sees colleagues' work on a citation only once it has all its votes for that stage.
    """
    return work.filter(may_see(member, work.model))


def may_see(member: Member, kind: type[OnCitation]) -> Q:
    """The condition that `visible` sets."""
    if not member.is_blind:
        return Q()
    # With a join in place of these subqueries, PostgreSQL reads the citations of every project.
    citation = Citation.objects.filter(pk=OuterRef("citation"), project=member.project_id)
    abstract_is_closed = Q(Exists(citation.filter(abstract_state__in=_CLOSED)))
    closed_abstract = Q(stage=Stage.ABSTRACT) & abstract_is_closed
    closed_fulltext = Q(stage=Stage.FULLTEXT) & Q(Exists(citation.filter(fulltext_state__in=_CLOSED)))
    seen = Q(member=member) | closed_abstract | closed_fulltext
    if member.project.needs_senior:
        seen |= Q(stage=Stage.ABSTRACT, citation__in=piloted_by_all(member.project))
    if kind is Note:
        # The team must learn what a full text needs, such as its PDF. With one reviewer, there is nobody to sway.
        for_the_team = Q(stage=Stage.FULLTEXT) if member.project.fulltext_reviewers == 1 else Q(shared=True)
        seen |= for_the_team & abstract_is_closed
    return seen


def piloted_by_all(project: Project) -> QuerySet[Citation]:
    """Citations on which a whole pilot has voted. It shows its votes even where the outcome awaits a senior's."""
    votes = Vote.objects.counted().filter(stage=Stage.ABSTRACT)
    voted = votes.filter(citation=OuterRef(OuterRef("pk")), member=OuterRef("pk"))
    yet_to_vote = Member.objects.awaited().filter(pilots=OuterRef("pilot")).exclude(Exists(voted))
    shown = votes.filter(citation=OuterRef("pk"), shown_at__isnull=False)
    return Citation.objects.filter(Exists(shown), ~Exists(yet_to_vote), pilot__in=project.pilots.all())


def fulltext_notes_wait(project: Project, citation: Citation) -> bool:
    """Whether a note on this full text is hidden from blind colleagues, unless its author shares it."""
    return project.blind and project.fulltext_reviewers > 1 and citation.fulltext_state in OPEN


def sees_colleagues(member: Member, citation: Citation, stage: str) -> bool:
    """What `visible` does, for a citation already loaded."""
    if not member.is_blind or citation.state(stage) not in OPEN:
        return True
    in_pilot = member.project.needs_senior and stage == Stage.ABSTRACT and citation.pilot_id is not None
    return in_pilot and piloted_by_all(member.project).filter(pk=citation.pk).exists()


def hides_work(member: Member) -> bool:
    """Whether blinding keeps anything from this member just now."""
    if not member.is_blind:
        return False
    team = member.project.members.all()
    work = [member.project.votes.all(), Note.objects.filter(member__in=team), Tag.objects.filter(member__in=team)]
    if any(rows.count() > visible(member, rows).count() for rows in work):
        return True
    return any(import_string(hides)(member) for hides in settings.HIDDEN_WORK)
