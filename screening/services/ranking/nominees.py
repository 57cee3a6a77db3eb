"""A worker chooses a round of the language model's nominees, and the other citations that hide them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from screening.learning import nominations as engine
from screening.models import Event, Job, Project, Referral, Stage
from screening.queries.language_model import nominations
from screening.queries.language_model.nominations import Among
from screening.queries.votes import conflicts
from screening.rules.consensus import State
from screening.rules.wording import counted
from screening.services.core import audit_log, jobs, locking
from screening.services.ranking import snapshots
from screening.services.ranking.snapshots import Snapshot


class _Readers(NamedTuple):
    """Who can look at a citation. A nominee's cover must go to the same people, or it would hide nothing."""

    kind: Referral.Kind
    member_id: int | None = None  # for a second look at their own vote
    have_voted: frozenset[int] = frozenset()


def choose(job: Job) -> None:
    project = job.project
    assert project
    among = Among(job.arguments["among"])
    snapshot = snapshots.take(project)
    if snapshot is None:
        return
    referrals = list(_first_looks(project, snapshot) if among == Among.UNREAD else _second_looks(project, snapshot))
    with locking.locked(project), jobs.transaction_if_owned(job):
        has_run_before = nominations.waiting(project, among).exists()
        if not referrals or has_run_before or project.stopped_at:
            return
        Referral.objects.bulk_create(referrals)
        nominees = sum(referral.role == Referral.Role.NOMINEE for referral in referrals)
        noun = "unread citation" if among == Among.UNREAD else "exclusion"
        summary = (
            f"Sent out {counted(nominees, noun)} that the language model would keep, "
            f"mixed with {counted(len(referrals) - nominees, 'other citation')}"
        )
        audit_log.record(project, None, Event.Kind.TEAM, summary)


def _first_looks(project: Project, snapshot: Snapshot) -> Iterator[Referral]:
    unread = nominations.candidates(project, Among.UNREAD).values_list("id", flat=True)
    yield from _round(project, snapshot, _Readers(Referral.Kind.FIRST_LOOK), unread, includes=[])


def _second_looks(project: Project, snapshot: Snapshot) -> Iterator[Referral]:
    exclusions = set(nominations.candidates(project, Among.EXCLUSIONS).values_list("id", flat=True))
    # Each set of readers gets a part of the round, and the limit is for all the parts together.
    later = engine.for_later_rounds(snapshot.learner, snapshot.labels, snapshot.rows_of(exclusions))
    exclusions.difference_update(snapshot.cached.ids[later].tolist())
    includes = nominations.never_looked_at_again(project, State.INCLUDED).values_list("id", flat=True)
    screeners = set(project.members.screeners().values_list("id", flat=True))
    voters = _voters(project)

    def by_readers(citation_ids: Iterable[int]) -> dict[_Readers, list[int]]:
        groups = defaultdict(list)
        for pk in citation_ids:
            groups[_readers(pk, voters[pk] & screeners, screeners)].append(pk)
        return groups

    includes_for = by_readers(includes)
    for readers, candidates in by_readers(sorted(exclusions)).items():
        yield from _round(project, snapshot, readers, candidates, includes_for[readers])


def _voters(project: Project) -> dict[int, set[int]]:
    """By citation."""
    voters = defaultdict(set)
    votes = conflicts.counted_votes(project, Stage.ABSTRACT).filter(ruling=False)
    for citation_id, member_id in votes.values_list("citation", "member"):
        voters[citation_id].add(member_id)
    return voters


def _readers(citation_id: int, voters: set[int], screeners: set[int]) -> _Readers:
    """Fresh eyes if the team has any. Otherwise its voters share such citations between them."""
    if voters and voters == screeners:
        return _Readers(Referral.Kind.OWN_LOOK, member_id=sorted(voters)[citation_id % len(voters)])
    return _Readers(Referral.Kind.SECOND_LOOK, have_voted=frozenset(voters))


def _round(
    project: Project, snapshot: Snapshot, readers: _Readers, candidates: Iterable[int], includes: Iterable[int]
) -> Iterator[Referral]:
    chosen = engine.choose(snapshot.learner, snapshot.labels, snapshot.rows_of(candidates), snapshot.rows_of(includes))
    roles = dict.fromkeys(chosen.nominees, Referral.Role.NOMINEE) | dict.fromkeys(chosen.cover, Referral.Role.COVER)
    for row in sorted(roles):
        citation_id = int(snapshot.cached.ids[row])
        yield Referral(
            project=project, citation_id=citation_id, member_id=readers.member_id, kind=readers.kind, role=roles[row]
        )
