"""What awaits an adjudicator, and the votes and notes to judge it by."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from screening import access
from screening.models import Citation, Member, Note, Project, Stage, Vote
from screening.queries import pool
from screening.rules.consensus import JUDGEMENTS, SETTLED, UNSETTLED, Decision, State


@dataclass(frozen=True)
class Case:
    """One citation at one stage, with as much of its record as a member may see."""

    citation: Citation
    stage: Stage
    votes: list[Vote]
    final_decision: Vote | None

    @property
    def state(self) -> State:
        return self.citation.state(self.stage)

    def vote_of(self, member: Member) -> Vote | None:
        return next((vote for vote in reversed(self.votes) if vote.member_id == member.pk), None)


def counted_votes(project: Project, stage: str) -> QuerySet[Vote]:
    """Blinding is the caller's to apply."""
    return Vote.objects.counted().filter(project=project, stage=stage)


def cases(member: Member, stage: Stage, citations: Iterable[Citation]) -> list[Case]:
    """For a page of citations."""
    citations = list(citations)
    votes: dict[int, list[Vote]] = defaultdict(list)
    finals: dict[int, Vote] = {}
    counted = Vote.objects.counted().filter(citation__in=citations, stage=stage)
    for vote in access.visible(member, counted).select_related("member", "reason").order_by("id"):
        if not vote.ruling:
            votes[vote.citation_id].append(vote)
        elif vote.decision != Decision.MAYBE:  # which only holds a question open
            finals[vote.citation_id] = vote
    return [Case(citation, stage, votes[citation.pk], finals.get(citation.pk)) for citation in citations]


def case(member: Member, stage: Stage, citation: Citation) -> Case:
    return cases(member, stage, [citation])[0]


def final_decisions(citation_ids: Iterable[int]) -> dict[tuple[int, str], Vote]:
    """By citation and stage, the final decisions that settle these citations now. Every member may see them."""
    finals = Vote.objects.counted().filter(citation__in=citation_ids, ruling=True)
    finals = finals.filter(decision__in=JUDGEMENTS).select_related("member", "citation")
    return {
        (final.citation_id, final.stage): final
        for final in finals.order_by("id")
        if final.citation.state(final.stage) not in UNSETTLED
    }


def final_decision(citation_id: int, stage: str) -> Vote | None:
    return final_decisions([citation_id]).get((citation_id, stage))


def newest_vote(member: Member, stage: str, citation: Citation) -> Vote | None:
    """The last thing that happened to a citation. Its id tells whether a page that shows it is out of date."""
    return access.visible(member, citation.votes.filter(stage=stage)).select_related("member").order_by("id").last()


def newest_ids(member: Member, stage: str, citation_ids: Iterable[int]) -> dict[int, int]:
    """The id of `newest_vote` for each of a page of citations."""
    votes = access.visible(member, Vote.objects.filter(citation__in=citation_ids, stage=stage))
    return dict(votes.values_list("citation").annotate(newest=Max("id")))


def discussion(member: Member, citation: Citation) -> QuerySet[Note]:
    return access.visible(member, citation.notes.all()).select_related("member").order_by("id")


def unsettled(project: Project, stage: str) -> QuerySet[Citation]:
    return pool.at_stage(project, stage, *UNSETTLED).order_by("id")


def next_unsettled(project: Project, stage: str, after: int) -> int | None:
    """The one after this in the queue, going round to any that were skipped."""
    queue = unsettled(project, stage).values_list("id", flat=True)
    return queue.filter(pk__gt=after).first() or queue.filter(pk__lt=after).first()


def resolved(project: Project, stage: str) -> QuerySet[Citation]:
    """Citations on which reviewers voted and someone then made a final decision, latest first."""
    votes = counted_votes(project, stage)
    settled = pool.at_stage(project, stage, *SETTLED)
    decided = settled.filter(pk__in=votes.filter(ruling=True).values("citation"))
    voted = decided.filter(Exists(votes.filter(citation=OuterRef("pk"), ruling=False)))
    return voted.alias(latest=Max("votes__id", filter=Q(votes__stage=stage))).order_by("-latest")


def stranded(project: Project, stage: str) -> QuerySet[Citation]:
    """Citations that await a vote although everyone who could be assigned them has voted."""
    waiting = pool.at_stage(project, stage, State.PARTIAL)
    screeners = project.members.screeners()
    votes = counted_votes(project, stage).filter(citation=OuterRef(OuterRef("pk")), member=OuterRef("pk"), ruling=False)
    yet_to_vote = screeners.exclude(Exists(votes))
    nobody = ~Exists(yet_to_vote)
    pilot = project.pilots.open().first()
    if pilot and stage == Stage.ABSTRACT:  # an open round keeps its sample for its participants
        return waiting.filter(nobody | Q(pilot=pilot) & ~Exists(yet_to_vote.filter(pilots=pilot))).order_by("id")
    return waiting.filter(nobody).order_by("id")


def may_decide(member: Member, stage: str, citation: Citation) -> bool:
    """Reviewers have their say first, unless there is nobody left to ask."""
    if not member.resolves or not pool.at_stage(member.project, stage).filter(pk=citation.pk).exists():
        return False
    if citation.state(stage) == State.PARTIAL:
        return stranded(member.project, stage).filter(pk=citation.pk).exists()
    return citation.state(stage) != State.UNREAD
