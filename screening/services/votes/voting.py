"""Record votes and final decisions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from django.db.models import Q, QuerySet

from screening.errors import UserError
from screening.learning.votes import Selected
from screening.models import Chosen, Citation, Claim, Event, Member, Project, Referral, Stage, Vote
from screening.queries import pool
from screening.queries.language_model.sight import could_have_seen
from screening.queries.votes import conflicts, open_work, targeted
from screening.rules.consensus import FULLTEXT_ONLY, Decision, State
from screening.services.core import bulk_writes, locking, revisions
from screening.services.votes import assignment, outcomes, sight, vote_undo

LONGEST_READ = {Stage.ABSTRACT: 300, Stage.FULLTEXT: 3600}  # seconds; anything longer holds an idle gap


@dataclass(frozen=True)
class Ballot:
    decision: Decision  # `WITHDRAWN` leaves the member with no vote, unless `undoes` is given
    stage: Stage = Stage.ABSTRACT
    reason_id: int | None = None
    key: str = ""
    seconds: float | None = None
    undoes: int | None = None  # the id of the member's own vote to take back, which restores the one it replaced
    may_replace: bool = True  # whether the sender knows of any vote that the member has already given
    may_reopen: bool = True  # whether the sender knows that a vote against a final decision reopens it


def cast(member: Member, citation_id: int, ballot: Ballot) -> Vote:
    """One reviewer's vote, change or undo. It is kept even if the claim has expired or screening has stopped."""
    with locking.locked(member.project) as project:
        if ballot.key:
            # The index of keys leaves out empty ones, and the database uses it only if the query does too.
            sent_before = list(Vote.objects.filter(member=member, key=ballot.key).exclude(key=""))
            if sent_before:
                return sent_before[0]
        citation = pool.main_copy(project, citation_id)
        check(project, ballot)
        claim = Claim.objects.filter(citation__in={citation_id, citation.pk}, stage=ballot.stage, member=member).first()
        if ballot.stage == Stage.FULLTEXT and citation.abstract_state != State.INCLUDED and claim is None:
            raise UserError("This citation has not been included on its abstract, so it has no full-text stage.")

        history = outcomes.votes_on([citation.pk])
        if ballot.decision == Decision.WITHDRAWN:
            return _take_back(member, citation, ballot, history)
        given = _counted(_own_current(member, ballot.stage, history))
        looks_again = bool(given and claim) and open_work.own_looks(member).filter(citation=citation).exists()
        if looks_again and ballot.stage == Stage.ABSTRACT:
            ballot = _after_second_look(given[-1], ballot)
        if given and not ballot.may_replace:
            return _given_already(given[-1], ballot)
        if not ballot.may_reopen:
            _refuse_to_reopen(citation, ballot)

        vote = _vote(member, citation.pk, ballot)
        vote.independent = sight.is_independent(member, citation.pk, ballot.stage, history)
        if project.reviewers(ballot.stage) == 1 and citation.pilot_id is None:
            vote.shown_at = vote.at  # it completes its citation, and saying so now saves a second write
        if ballot.stage == Stage.ABSTRACT:
            vote.selected = Selected.OTHER if looks_again else _why_selected(project, citation, claim)
            vote.saw_model_answer = bool(could_have_seen(member, [citation.pk]))
        if claim:
            _note_how_assigned(vote, claim, history)
            claim.delete()
        _append(project, [vote], [citation], history, rank_now=False)
        if claim and ballot.stage == Stage.ABSTRACT:  # only titles and abstracts are referred
            _referrals(member, citation).update(done=True)
        return vote


def _note_how_assigned(vote: Vote, claim: Claim, history: list[Vote]) -> None:
    """A second vote becomes the first if that was undone meanwhile. It must not then pass for a random draw."""
    earlier = [each for each in history if each.stage == vote.stage]
    if claim.chosen != assignment.AS_FIRST_VOTE:
        vote.chosen, vote.run_id = claim.chosen, claim.run_id
    elif earlier:
        vote.chosen, vote.run_id = earlier[-1].chosen, earlier[-1].run_id


def _after_second_look(earlier: Vote, ballot: Ballot) -> Ballot:
    """The reviewer could not see their earlier vote, so a study that they once kept is not simply dropped."""
    if ballot.decision == Decision.EXCLUDE and earlier.decision != Decision.EXCLUDE:
        return replace(ballot, decision=Decision.MAYBE, may_replace=True)
    return replace(ballot, reason_id=ballot.reason_id or earlier.reason_id, may_replace=True)


def _why_selected(project: Project, citation: Citation, claim: Claim | None) -> str:
    """Empty for a first vote, and for a second one that would have been asked for whatever the first was."""
    if citation.abstract_state == State.UNREAD:
        return ""
    if claim and claim.selected == Selected.OTHER:
        return Selected.OTHER
    if not targeted.applies(project) or citation.pilot_id:
        return ""
    return claim.selected if claim else Selected.OTHER


def last_vote(member: Member, citation_id: int, stage: Stage) -> Vote:
    """The member's vote, change or withdrawal that an undo would take back."""
    citation = pool.main_copy(member.project, citation_id)
    own = citation.votes.filter(member=member, stage=stage, ruling=False).order_by("id")
    vote = own.filter(is_current=True).last() or own.last()
    if vote is None:
        raise UserError("You have not voted on this citation, so there is nothing to undo.")
    return vote


def record_final_decision(
    member: Member, citation_ids: Sequence[int], ballot: Ballot, chosen: Chosen = Chosen.SEARCHED
) -> list[Vote]:
    """Settle citations whatever the votes say: by resolving a conflict, marking known studies or deciding in bulk."""
    if ballot.decision == Decision.MAYBE:
        raise UserError("A final decision is include or exclude.")
    check(member.project, ballot)
    votes: list[Vote] = []
    for start in range(0, len(citation_ids), outcomes.CHUNK):
        with locking.locked(member.project) as project:
            if ballot.key and Vote.objects.filter(member=member, key=f"{ballot.key}:{start}").exists():
                continue
            chunk = pool.at_stage(project, ballot.stage).filter(pk__in=citation_ids[start : start + outcomes.CHUNK])
            finals = [_vote(member, pk, ballot) for pk in chunk.order_by("id").values_list("id", flat=True)]
            ids = [final.citation_id for final in finals]
            with_model_answer = could_have_seen(member, ids) if ballot.stage == Stage.ABSTRACT else set()
            for place, final in enumerate(finals, start):
                final.saw_model_answer = final.citation_id in with_model_answer
                final.ruling = True
                final.chosen = chosen
                final.key = f"{ballot.key}:{place}" if ballot.key else ""
            record(project, finals)
            votes += finals
    return votes


def record(project: Project, votes: list[Vote], *, rank_now: bool = True) -> None:
    """Under the lock: append at most `outcomes.CHUNK` unsaved votes, log them and store their outcomes.

    A vote replaces its member's earlier votes on the citation, and a final decision replaces any earlier one.
    """
    ids = {vote.citation_id for vote in votes}
    if ids:
        _append(project, votes, list(Citation.objects.filter(pk__in=ids)), outcomes.votes_on(ids), rank_now=rank_now)


def _append(
    project: Project, votes: list[Vote], citations: list[Citation], history: list[Vote], *, rank_now: bool
) -> None:
    """What `record` does, for a caller that has read the citations and their earlier votes under the lock."""
    current: dict[tuple[int, str], list[Vote]] = defaultdict(list)  # by citation and stage, first read first
    for old in sorted(history, key=attrgetter("read_order")):
        if old.is_current:
            current[old.citation_id, old.stage].append(old)
    replacements: list[tuple[Vote, Vote]] = []
    event_kinds = []
    for place, vote in enumerate(votes, 1):
        earlier = current[vote.citation_id, vote.stage]
        _note_how_read(vote, earlier, next_read_order=project.revision + place)
        replaced = [old for old in earlier if _replaces(vote, old)]
        for old in replaced:
            old.is_current = False
            replacements.append((old, vote))
        current[vote.citation_id, vote.stage] = [old for old in earlier if old.is_current] + [vote]
        event_kinds.append(_event_kind(vote, is_change=bool(replaced)))
    if replacements:  # before the insert, since the database allows a member only one current vote
        Vote.objects.filter(pk__in=[old.pk for old, _ in replacements if old.pk]).update(is_current=False)
    Vote.objects.bulk_create(votes)
    bulk_writes.update(Vote, ["replaced_by"], [(old.pk, new.pk) for old, new in replacements])
    Event.objects.bulk_create(
        Event(project=project, member_id=vote.member_id, kind=kind, citation_id=vote.citation_id, vote=vote)
        for vote, kind in zip(votes, event_kinds, strict=True)
    )
    outcomes.store(project, citations, [*history, *votes])
    if any(vote.stage == Stage.ABSTRACT for vote in votes):
        revisions.advance(project, len(votes), rank_now=rank_now or targeted.is_finishing(project))


def _note_how_read(vote: Vote, earlier: list[Vote], next_read_order: int) -> None:
    """A citation's first vote says how and when it came to be read, and later votes repeat that."""
    counted = _counted(earlier)
    if counted:
        vote.chosen = counted[0].chosen
        vote.run_id = counted[0].run_id
        vote.read_order = counted[0].read_order
    else:
        vote.read_order = next_read_order


def _replaces(vote: Vote, old: Vote) -> bool:
    if vote.ruling:
        return old.ruling
    return not old.ruling and old.member_id == vote.member_id


def _event_kind(vote: Vote, *, is_change: bool) -> Event.Kind:
    if vote.ruling:
        return Event.Kind.RESOLUTION
    return Event.Kind.CHANGE if is_change else Event.Kind.VOTE


def _vote(member: Member, citation_id: int, ballot: Ballot) -> Vote:
    timed = ballot.seconds is not None and 0 <= ballot.seconds <= LONGEST_READ[ballot.stage]
    return Vote(
        project=member.project,
        member=member,
        citation_id=citation_id,
        origin_id=citation_id,
        stage=ballot.stage,
        decision=ballot.decision,
        reason_id=ballot.reason_id if ballot.decision == Decision.EXCLUDE else None,
        key=ballot.key,
        seconds=ballot.seconds if timed else None,
    )


def _take_back(member: Member, citation: Citation, ballot: Ballot, history: list[Vote]) -> Vote:
    """Undo or withdraw. If that leaves the member with no vote, the citation is the next one that they get."""
    project = member.project
    own = _own_current(member, ballot.stage, history)
    if ballot.undoes:
        undone = [vote for vote in own if vote.pk == ballot.undoes]
        if not undone:
            return _undone_already(member, ballot, history)
        [row] = vote_undo.take_back(member, undone, ballot.key)
    else:
        sight.take_off_show(project, own)
        row = _vote(member, citation.pk, ballot)
        row.independent = sight.is_independent(member, citation.pk, ballot.stage, outcomes.votes_on([citation.pk]))
        record(project, [row], rank_now=False)

    history = outcomes.votes_on([citation.pk])
    has_no_vote_now = _counted(own) and not _counted(_own_current(member, ballot.stage, history))
    if has_no_vote_now or _was_second_look(member, citation, own):
        pick = assignment.Pick(citation.pk, row.chosen, row.run_id, own[-1].selected)
        assignment.claim(member, ballot.stage, [pick], priority=row.pk)
        if ballot.stage == Stage.ABSTRACT:  # so that an audit draw or a second look is assigned again
            _referrals(member, citation).filter(created_at__lte=own[-1].at).update(done=False)
    return row


def _was_second_look(member: Member, citation: Citation, own: list[Vote]) -> bool:
    if not own or own[-1].selected != Selected.OTHER:
        return False
    return member.referrals.filter(kind=Referral.Kind.OWN_LOOK, citation=citation).exists()


def _undone_already(member: Member, ballot: Ballot, history: list[Vote]) -> Vote:
    """Pressing Undo twice takes back one vote. An undo from a page that is out of date takes back none."""
    own = [vote for vote in history if vote.member_id == member.pk and vote.stage == ballot.stage and not vote.ruling]
    if own and own[-1].undo:
        return own[-1]
    raise UserError("You have changed that vote since, so nothing was undone. You can change it under “My votes”.")


def _given_already(vote: Vote, ballot: Ballot) -> Vote:
    if vote.decision == ballot.decision and ballot.reason_id in (None, vote.reason_id):
        return vote
    raise UserError(
        f"You had already voted “{vote.get_decision_display()}” on that citation, in another tab or on a duplicate "
        "of it, and that vote stands. You can change it under “My votes”."
    )


def _refuse_to_reopen(citation: Citation, ballot: Ballot) -> None:
    final = conflicts.final_decision(citation.pk, ballot.stage)
    if final and final.decision != ballot.decision:
        raise UserError(
            f"{final.member} made the final decision “{final.get_decision_display()}” after you opened this page, "
            "and your vote would reopen it. Nothing was changed: reload the page, then vote again if you mean to."
        )


def _own_current(member: Member, stage: Stage, history: list[Vote]) -> list[Vote]:
    """The member's own current rows: one, unless they voted on several copies that were then merged."""
    own = [vote for vote in history if vote.member_id == member.pk and vote.stage == stage]
    return [vote for vote in own if vote.is_current and not vote.ruling]


def _counted(votes: list[Vote]) -> list[Vote]:
    return [vote for vote in votes if vote.is_counted]


def _referrals(member: Member, citation: Citation) -> QuerySet[Referral]:
    return Referral.objects.filter(Q(member=None) | Q(member=member), citation=citation)


def check(project: Project, ballot: Ballot) -> None:
    if ballot.reason_id and not project.reasons.filter(pk=ballot.reason_id).exists():
        raise UserError("That reason is not on this project's list.")
    if ballot.stage == Stage.ABSTRACT and ballot.decision in FULLTEXT_ONLY:
        raise UserError("Only a full text can be marked as not retrieved, ongoing or awaiting classification.")
    if ballot.stage == Stage.FULLTEXT and ballot.decision == Decision.EXCLUDE and not ballot.reason_id:
        raise UserError("Choose a reason: PRISMA reports one for every full text that is excluded.")
