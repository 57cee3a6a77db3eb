"""The latest estimate of recall that a member may see. `services/ranking/refreshing` asks for newer ones."""

from typing import NamedTuple

from screening.models import Estimate, Member, Project
from screening.queries import model_runs, per_request
from screening.queries.stopping import totals


class Latest(NamedTuple):
    estimate: Estimate | None
    current: bool  # whether it has counted every vote that the member may see
    viewer: Member | None = None  # the member whose hidden votes it leaves out, or None if it counts every vote


def is_watched_by(member: Member) -> bool:
    """Whether this member's pages show a live estimate. After a stop they show the one that the stop recorded."""
    return totals.sees_totals(member) and not member.project.stopped_at


@per_request.once
def latest_for(member: Member) -> Latest:
    """The latest estimate that gives no hidden vote away."""
    return without_hidden_votes(member) or _of_every_vote(member.project)


def without_hidden_votes(member: Member) -> Latest | None:
    """For a member from whom votes are hidden, the latest estimate that leaves them out. None for anyone else."""
    hidden_since = totals.hidden_since(member)
    if hidden_since is None:
        return None
    estimate = totals.estimates(member, hidden_since).last()
    # The count matters too: closing a pilot, or a change of reviewers, shows or hides votes at the same revision.
    current = (
        estimate is not None
        and estimate.revision == member.project.revision
        and estimate.assessment["read"] == totals.read_in_sight(member)
    )
    return Latest(estimate, current, viewer=member)


def _of_every_vote(project: Project) -> Latest:
    estimate = model_runs.last_estimate(project)
    return Latest(estimate, current=estimate is not None and estimate.revision == project.revision)
