"""A project's stops, what stands in the way of one, and what an audit of the unread found."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from screening.learning.settings import Assessment, StopSettings
from screening.learning.votes import SecondVotes, TeamAssessment
from screening.models import Event, Job, Project, Referral, Source, Stop
from screening.queries import duplicates, job_status, pool
from screening.queries.imports import sources
from screening.queries.language_model import nominations
from screening.rules import protocol, sampling, ways_of_screening
from screening.rules.consensus import OPEN, State
from screening.rules.progress import Obstacle
from screening.rules.stop_record import Change
from screening.rules.wording import counted


@dataclass(frozen=True)
class Audit:
    """Random draws from what a stop left unread. A draw counts as read once it has all its votes."""

    drawn: int
    read: int
    relevant: list[int]  # citations that are included, or in doubt
    at_most: int | None  # relevant citations among all that the stop left unread, once every draw is read


def history(project: Project) -> QuerySet[Stop]:
    """Newest first, without their long records."""
    return project.stops.defer("record", "unread").select_related("member").order_by("-id")


def in_force(project: Project) -> Stop | None:
    return history(project).filter(ended_at=None).first() if project.stopped_at else None


def can_hold(stop: Stop) -> bool:
    """A stop that a lead resumed is over. So is one that lapsed under 0.1.0, which kept too little to check it."""
    resumed = stop.ended_at is not None and not stop.stale_because
    can_be_checked = Q(unread__0__isnull=False) | Q(record__has_key="second_votes")
    return not resumed and Stop.objects.filter(can_be_checked, pk=stop.pk).exists()


def revision(stop: Stop) -> int:
    return Stop.objects.values_list("record__revision", flat=True).get(pk=stop.pk)


def findings(stop: Stop) -> tuple[Assessment, StopSettings]:
    parts = Stop.objects.values_list(F("record__assessment"), F("record__settings"))
    assessment, settings = parts.get(pk=stop.pk)
    return Assessment(**assessment), StopSettings(**settings)


def team_findings(stop: Stop) -> tuple[SecondVotes, TeamAssessment | None]:
    """The way of screening at the stop, and what its second votes showed."""
    parts = Stop.objects.values_list(F("record__second_votes"), F("record__reviewers"), F("record__team"))
    way, reviewers, team = parts.get(pk=stop.pk)
    if way is None:  # a record of Siftwell 0.1.0
        return ways_of_screening.with_reviewers(reviewers), None
    return SecondVotes(way), TeamAssessment.from_json(team) if team else None


def obstacles(project: Project, abstracts: Counter[State]) -> list[Obstacle]:
    waiting = [
        (State.CONFLICT, "conflict", "", "conflicts"),
        (State.MAYBE, "maybe", "", "conflicts"),
    ]
    if not project.targeted or project.stopped_at:  # otherwise the stop covers what was read once
        waiting.insert(0, (State.PARTIAL, "citation", " awaiting a vote", "screen"))
    found = []
    for state, noun, rest, page in waiting:
        if abstracts[state]:
            found.append(Obstacle(counted(abstracts[state], noun) + rest, page))
    if project.has_briefings and nominations.waiting(project).exists():
        found.append(Obstacle("the language model's nominations", "screen"))
    if project.pilots.open().exists():
        found.append(Obstacle("an open pilot", "pilots"))
    if doubtful := len(duplicates.doubtful_ids(project)):
        found.append(Obstacle(counted(doubtful, "possible duplicate"), "duplicates"))
    importing = project.sources.filter(status=Source.Status.IMPORTING)
    if importing.exists() or sources.jobs_of(project).filter(finished_at=None).exists():
        found.append(Obstacle("an unfinished import", "imports"))
    recomputing = project.jobs.filter(kind=job_status.RECOMPUTE_OUTCOMES)
    if recomputing.exclude(state__in=[Job.State.DONE, Job.State.CANCELLED]).exists():
        found.append(Obstacle("a change of reviewers that is still being applied", "overview"))
    return found


def changes(project: Project) -> list[Change]:
    kinds = [Event.Kind.SETTING, Event.Kind.UNBLINDING]  # a change to blinding is logged as the latter
    events = project.events.filter(kind__in=kinds).select_related("member").order_by("id")
    return [
        Change(at=event.at, by=str(event.member or ""), **event.detail)
        for event in events
        if event.detail.get("setting") in protocol.REPORTED
    ]


def late_changes(project: Project) -> list[tuple[str, Change]]:
    """Changes to the protocol after the first vote, each in words."""
    late = [change for change in changes(project) if change.after_first_vote]
    return [(protocol.change_in_words(change.setting, change.old, change.new), change) for change in late]


def audit_draws(stop: Stop) -> QuerySet[Referral]:
    draws = Referral.objects.filter(project=stop.project_id, kind=Referral.Kind.AUDIT, created_at__gte=stop.at)
    return draws.filter(created_at__lte=stop.ended_at) if stop.ended_at else draws


def audit(stop: Stop) -> Audit | None:
    drawn = pool.citations(stop.project).filter(pk__in=audit_draws(stop).values("citation"))
    sample = dict(drawn.values_list("id", "abstract_state"))
    if not sample:
        return None
    read_for_audit = drawn.exclude(abstract_state__in=OPEN)
    if next_stop := history(stop.project).filter(pk__gt=stop.pk).last():
        # That stop called off what was left of this sample. The ranking may bring it up later, which is no audit.
        read_for_audit = read_for_audit.filter(read_order__lte=revision(next_stop))
    read = list(read_for_audit.order_by("id").values_list("id", flat=True))
    relevant = [pk for pk in read if sample[pk] != State.EXCLUDED]
    at_most = None
    if len(read) == len(sample):
        assessment, settings = findings(stop)
        at_most = sampling.most_relevant(assessment.unread, len(sample), len(relevant), settings.confidence)
    return Audit(len(sample), len(read), relevant, at_most)
