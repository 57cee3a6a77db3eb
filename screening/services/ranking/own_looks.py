"""A worker chooses the decisions that a lone reviewer should take a blind second look at."""

from screening.learning import second_votes
from screening.models import Claim, Event, Job, Referral, Stage
from screening.queries.votes import own_looks
from screening.rules.wording import counted
from screening.services.core import audit_log, jobs, locking
from screening.services.ranking import snapshots

PER_ROUND = 30  # citations for each reviewer


def choose(job: Job) -> None:
    """A further round goes on to the next likeliest mistakes."""
    assert job.project
    snapshot = snapshots.take(job.project, with_votes=True)
    if snapshot is None:
        return
    looked_at = set(snapshot.rows_of(own_looks.asked_for(job.project).values_list("citation", flat=True)))
    referrals = []
    for reviewer in job.project.members.screeners().order_by("id"):
        rows = second_votes.second_look(snapshot.learner, snapshot.readings, reviewer.pk, PER_ROUND, looked_at)
        referrals += [
            Referral(project=job.project, citation_id=pk, member=reviewer, kind=Referral.Kind.OWN_LOOK)
            for pk in snapshot.cached.ids[rows].tolist()
        ]
    with locking.locked(job.project) as project, jobs.transaction_if_owned(job):
        if own_looks.is_under_way(project):  # this job has run before
            return
        Referral.objects.bulk_create(referrals)
        # Take back what these reviewers were given earlier, so that the second look comes first.
        reviewers = {referral.member_id for referral in referrals}
        Claim.objects.filter(member__in=reviewers, stage=Stage.ABSTRACT).release()
        summary = f"Chose {counted(len(referrals), 'citation')} for a second look by the reviewer who screened them"
        audit_log.record(project, None, Event.Kind.TEAM, summary, own_looks=len(referrals))
