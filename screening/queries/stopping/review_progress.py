"""How far a review has got, as one member may see it."""

from hashlib import sha256
from typing import NamedTuple

from django.utils import timezone

from screening.learning.settings import Assessment
from screening.learning.votes import SecondVotes, TeamAssessment
from screening.models import Estimate, Member, Project, Stage, Stop
from screening.queries import job_status, model_runs, pool, remembered
from screening.queries.stopping import estimates, stops, totals
from screening.queries.votes import targeted
from screening.rules.consensus import State
from screening.rules.progress import Obstacle, Progress


class _Findings(NamedTuple):
    way: SecondVotes
    assessment: Assessment | None = None
    team: TeamAssessment | None = None
    current: bool = True  # whether they have counted every vote that the member may see


_counts = remembered.until_the_review_changes(pool.counts)


def progress_of(member: Member) -> Progress:
    """If its `current` is false, `refreshing.request_estimate` asks the workers to catch up."""
    project = member.project
    counts = _counts(project)
    abstracts = counts[Stage.ABSTRACT]
    findings = _findings(member, pool_size=abstracts.total() - abstracts[State.DUPLICATE])
    obstacles = stops.obstacles(project, abstracts)
    if findings.team and findings.team.stop and _last_second_votes_are_out(member):
        obstacles.insert(0, Obstacle("the last second votes", "screen"))
    return Progress(
        abstracts=abstracts,
        fulltexts=counts[Stage.FULLTEXT],
        settings=project.stop_settings,
        obstacles=obstacles,
        stopped=bool(project.stopped_at),
        assessment=findings.assessment,
        current=findings.current,
        update=pool.unread_update(project).count(),
        hidden=totals.count_hidden(member) if member.leads and abstracts[State.PARTIAL] else 0,
        way=findings.way,
        team=findings.team,
        paused=project.paused,
    )


def fingerprint(member: Member, lines_logged: int, estimate: Estimate | None, *more: object) -> str:
    """Changes whenever `progress_of` may have. It is cheap, so that open pages can keep asking."""
    project = member.project
    parts = [
        project.revision,
        lines_logged,
        estimate and estimate.pk,
        list(job_status.notable_jobs(project).values_list("kind", "state")),
        project.jobs.filter(kind=job_status.RECOMPUTE_OUTCOMES).count(),
        _last_second_votes_are_out(member),
        timezone.localdate(),
        *more,
    ]
    return sha256(repr(parts).encode()).hexdigest()[:12]


def _findings(member: Member, pool_size: int) -> _Findings:
    way = member.project.second_votes
    if not totals.sees_totals(member) or not pool_size:
        return _Findings(way)
    if stop := stops.in_force(member.project):
        return _recorded(member.project, stop)
    latest = estimates.latest_for(member)
    if latest.estimate is None:
        return _Findings(way, current=latest.current)
    assessment = model_runs.assessment(latest.estimate)
    if assessment.read + assessment.unread != pool_size:  # citations have come or gone since it was made
        return _Findings(way, current=latest.current)
    return _Findings(way, assessment, model_runs.team_assessment(latest.estimate), latest.current)


@remembered.until_the_review_changes
def _recorded(project: Project, stop: Stop) -> _Findings:
    assessment, _ = stops.findings(stop)
    way, team = stops.team_findings(stop)
    return _Findings(way, assessment, team)


def _last_second_votes_are_out(member: Member) -> bool:
    """A blind lead's estimate cannot know of a hidden keep. This tells no more than opening the reading page would."""
    project = member.project
    if not targeted.applies(project) or not targeted.reading_has_ended(project):
        return False
    return targeted.any_asked_for(project, targeted.awaiting_a_vote(project))
