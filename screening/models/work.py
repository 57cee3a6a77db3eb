"""What people do to citations."""

from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from screening.learning.settings import Chosen
from screening.models.citations import Citation, Stage
from screening.rules.consensus import Decision
from screening.rules.wording import counted

DECISIONS = [
    (Decision.INCLUDE.value, "Include"),
    (Decision.MAYBE.value, "Maybe"),
    (Decision.EXCLUDE.value, "Exclude"),
    (Decision.NOT_RETRIEVED.value, "Not retrieved"),
    (Decision.ONGOING.value, "Ongoing"),
    (Decision.AWAITING.value, "Awaiting classification"),
    (Decision.WITHDRAWN.value, "Withdrawn"),
]
WAYS_CHOSEN = [(chosen.value, chosen.value.capitalize()) for chosen in Chosen]


class OnCitation(models.Model):
    """Something that follows its citation into a merge, and back out: `origin` is the copy it was made on."""

    citation = models.ForeignKey(Citation, models.CASCADE, related_name="%(class)ss")
    origin = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    member = models.ForeignKey("screening.Member", models.CASCADE, related_name="%(class)ss")
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.ABSTRACT)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


COUNTED = Q(is_current=True) & ~Q(decision=Decision.WITHDRAWN)
NOT_UNDONE = (Q(is_current=True) | Q(replaced_by__isnull=False)) & ~Q(decision=Decision.WITHDRAWN)


class VoteQuerySet(models.QuerySet["Vote"]):
    def counted(self) -> "VoteQuerySet":
        """The votes and final decisions that have been neither replaced nor undone."""
        return self.filter(COUNTED)

    def not_undone(self) -> "VoteQuerySet":
        """Those that count, and those that a later one replaced. Withdrawals are left out."""
        return self.filter(NOT_UNDONE)

    def any(self) -> bool:
        """For one project's votes. Asked with `exists`, PostgreSQL first looks through those of all older projects."""
        return self.order_by("stage").values_list("id").first() is not None


class Vote(OnCitation):
    """Append-only. A change is a new row that takes `is_current` from the old one, and an undo gives it back."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="votes", db_index=False)
    decision = models.CharField(max_length=13, choices=DECISIONS)
    reason = models.ForeignKey("Reason", models.DO_NOTHING, null=True, related_name="+", db_index=False)
    ruling = models.BooleanField(default=False)  # a final decision: a resolution, a known study, a bulk decision
    is_current = models.BooleanField(default=True)
    replaced_by = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="+", db_index=False)
    undo = models.BooleanField(default=False)  # this row only records that a vote or final decision was taken back
    key = models.CharField(max_length=64, blank=True)  # chosen by the sender, so that sending twice is harmless
    seconds = models.FloatField(null=True)  # time spent reading

    # Kept by `services.votes.sight`.
    independent = models.BooleanField(default=False)  # its member could not have seen a colleague's decision
    shown_at = models.DateTimeField(null=True)  # since when the whole team could have seen it
    seen_by = models.ManyToManyField("screening.Member", related_name="votes_seen")  # before an undo hid it again
    # Its member could have seen the language model's answer on this citation.
    saw_model_answer = models.BooleanField(default=False, db_default=False)

    # How the citation, not this vote, came to be read: later votes repeat the first one's values.
    chosen = models.CharField(max_length=10, choices=WAYS_CHOSEN, default=Chosen.SEARCHED.value)
    run = models.ForeignKey("ModelRun", models.DO_NOTHING, null=True, related_name="+")
    read_order = models.PositiveBigIntegerField(default=0)
    # Why this second vote was asked for, as `learning.votes.Selected`. It gives the first vote away: never show it.
    selected = models.CharField(max_length=8, blank=True, db_default="")

    objects = VoteQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["origin", "stage", "member", "ruling"], condition=Q(is_current=True), name="one_current_vote"
            ),
            models.UniqueConstraint(fields=["member", "key"], condition=~Q(key=""), name="vote_sent_once"),
        ]
        indexes = [
            models.Index(fields=["project", "stage", "is_current"], name="vote_current"),
            # Without it, SQLite asks "has this member voted on it?" by reading all of the member's votes.
            models.Index(fields=["citation", "member"], name="vote_of_member"),
            models.Index(fields=["project", "shown_at"], name="vote_shown"),
            models.Index(fields=["replaced_by"], condition=Q(replaced_by__isnull=False), name="vote_replaced"),
            # These kinds of vote are rare, and reports look for each.
            models.Index(fields=["project", "stage"], condition=Q(ruling=True), name="vote_final"),
            models.Index(fields=["project"], condition=Q(saw_model_answer=True), name="vote_saw_model_answer"),
            models.Index(fields=["project", "selected"], condition=~Q(selected=""), name="vote_selected"),
        ]

    @property
    def is_counted(self) -> bool:
        """What `VoteQuerySet.counted` selects."""
        return self.is_current and self.decision != Decision.WITHDRAWN

    def was_on_show_by(self, moment: datetime | None) -> bool:
        return self.shown_at is not None and moment is not None and self.shown_at <= moment


class Note(OnCitation):
    text = models.TextField(max_length=10000)
    key = models.CharField(max_length=64, blank=True)  # as on a vote
    shared = models.BooleanField(default=False)  # its author showed it to the team while the full text awaited votes
    edited_at = models.DateTimeField(null=True)


class Tag(OnCitation):
    name = models.CharField(max_length=60)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["origin", "member", "name"], name="one_tag")]


class Document(OnCitation):
    """A full-text PDF."""

    file = models.FileField(max_length=300)
    name = models.CharField(max_length=255)


class Upload(models.Model):
    """A PDF sent in bulk that belongs to no citation yet."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="uploads")
    member = models.ForeignKey("Member", models.CASCADE, related_name="+")
    file = models.FileField(max_length=300, blank=True)  # empty if it proved to be damaged
    name = models.CharField(max_length=255)
    problem = models.TextField(blank=True)  # why it is left to a person; empty until a worker has tried
    candidates = models.JSONField(default=list)  # ids of the citations that it might belong to


class BulkAction(models.Model):
    """One change made to many citations from the library, kept so that it can be undone."""

    class Kind(models.TextChoices):
        INCLUDE = "include", "Included"
        EXCLUDE = "exclude", "Excluded"
        TAG = "tag", "Tagged"
        UNTAG = "untag", "Untagged"

    member = models.ForeignKey("Member", models.CASCADE, related_name="bulk_actions")
    kind = models.CharField(max_length=7, choices=Kind)
    reason = models.ForeignKey("Reason", models.CASCADE, null=True, related_name="+")
    tag = models.CharField(max_length=60, blank=True)
    size = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)
    undone = models.BooleanField(default=False)
    targets = models.JSONField()  # the ids of the citations that it changes, by stage

    def __str__(self) -> str:
        detail = f": {self.tag or self.reason}" if self.tag or self.reason_id else ""
        return f"{self.get_kind_display()} {counted(self.size, 'citation')}{detail}"

    @property
    def is_fresh(self) -> bool:
        return timezone.now() - self.at < timedelta(minutes=10)

    @property
    def decides(self) -> bool:
        """Whether it makes final decisions, as opposed to changing tags."""
        return self.kind in (self.Kind.INCLUDE, self.Kind.EXCLUDE)


class ClaimQuerySet(models.QuerySet["Claim"]):
    def live(self) -> "ClaimQuerySet":
        return self.filter(expires_at__gt=timezone.now())

    def release(self) -> None:
        """Give their citations back to the team. The claims stay, for any vote that still comes."""
        self.update(expires_at=timezone.now())


class Claim(models.Model):
    """A citation assigned to a member. Once expired it blocks nobody, but tells a late vote how it was chosen."""

    citation = models.ForeignKey(Citation, models.CASCADE, related_name="claims", db_index=False)
    member = models.ForeignKey("Member", models.CASCADE, related_name="claims")
    stage = models.CharField(max_length=8, choices=Stage)
    chosen = models.CharField(max_length=10, choices=WAYS_CHOSEN)  # empty for a second vote
    run = models.ForeignKey("ModelRun", models.DO_NOTHING, null=True, related_name="+")
    selected = models.CharField(max_length=8, blank=True)  # as on a vote
    expires_at = models.DateTimeField()
    priority = models.PositiveBigIntegerField(default=0)  # puts a citation whose vote was undone first in line

    objects = ClaimQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["citation", "stage", "member"], name="one_claim")]


class PilotQuerySet(models.QuerySet["Pilot"]):
    def open(self) -> "PilotQuerySet":
        return self.filter(closed_at=None)


class Pilot(models.Model):
    """A random sample that every participant screens."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="pilots")
    participants = models.ManyToManyField("screening.Member", related_name="pilots")
    started_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    objects = PilotQuerySet.as_manager()


class ReferralQuerySet(models.QuerySet["Referral"]):
    def give_to_the_team(self) -> None:
        """The members who were asked will not do these. Nobody else can take a second look of their own."""
        waiting = self.filter(done=False)
        waiting.filter(kind=Referral.Kind.OWN_LOOK).delete()
        waiting.update(member=None)


class Referral(models.Model):
    """A citation to be assigned out of turn: to one member, or to whoever has not voted on it."""

    class Kind(models.TextChoices):
        SECOND_LOOK = "second_look"
        OWN_LOOK = "own_look"  # back to the one reviewer who voted on it, who is not shown that vote
        AUDIT = "audit"  # drawn at random from what a stop left unread
        FIRST_LOOK = "first_look"  # at an unread citation, for a language model's nominations

    class Role(models.TextChoices):
        NOMINEE = "nominee"  # a language model would keep it
        COVER = "cover"  # it goes out with the nominees, so that they cannot be told apart

    project = models.ForeignKey("Project", models.CASCADE, related_name="referrals")
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="referrals")
    member = models.ForeignKey("Member", models.CASCADE, null=True, related_name="referrals")
    kind = models.CharField(max_length=11, choices=Kind)
    # Empty unless it is part of a language model's nominations. It gives the model's answer away: never show it.
    role = models.CharField(max_length=7, choices=Role, blank=True, default="", db_default="")
    created_at = models.DateTimeField(default=timezone.now)
    done = models.BooleanField(default=False)

    objects = ReferralQuerySet.as_manager()
