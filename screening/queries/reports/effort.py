"""How many people read each citation at a stage, and how independently, for the methods paragraph."""

from collections import Counter

from django.db.models import Exists, OuterRef

from screening.models import Chosen, Member, Project, Stage, Vote
from screening.queries import pool
from screening.queries.imports.sources import BROUGHT_ALONG
from screening.queries.votes import agreement, conflicts, independence, patterns
from screening.rules import methods
from screening.rules.consensus import JUDGEMENTS


def of(member: Member, stage: Stage) -> methods.Effort:
    """Hidden votes are only counted, which gives no decision away."""
    project = member.project
    citations: Counter[str] = Counter()
    in_independent_pairs: set[int] = set()
    lone_reviewers: set[int] = set()
    for voters, size in _patterns(member, stage).items():
        # Nothing is known of how an imported vote was cast, so it is reported apart.
        here = [voter for voter in voters if not voter.imported]
        blind = [voter for voter in here if voter.decided_alone]
        # Two people who both follow a language model agree without being independent.
        independent = [voter for voter in blind if not (voter.advised and stage == Stage.ABSTRACT)]
        if len(independent) > 1:
            citations["twice"] += size
            in_independent_pairs.update(voter.member for voter in blind)
        elif len(here) > 1:
            citations["advised" if len(blind) > 1 else "checked"] += size
        elif here and len(voters) > 1:
            citations["blind_to_imported" if blind else "checked_imported"] += size
        elif here:
            citations["once"] += size
            lone_reviewers.add(here[0].member)

    resolved, without_votes = _final_decisions(project, stage)
    agreed = agreement.agreement(member, stage)
    return methods.Effort(
        reviewers=len(in_independent_pairs or lone_reviewers),
        twice=citations["twice"],
        advised=citations["advised"],
        checked=citations["checked"],
        blind_to_imported=citations["blind_to_imported"],
        checked_imported=citations["checked_imported"],
        once=citations["once"],
        without_votes=without_votes,
        resolved=resolved,
        percent=agreed.percent,
        alpha=agreed.alpha,
    )


def _patterns(member: Member, stage: Stage) -> Counter[patterns.Pattern]:
    if stage == Stage.ABSTRACT:
        found = patterns.at_stage(member, stage)
    else:  # some votes may be on citations whose abstract is no longer included
        votes = independence.votes(member.project_id, stage)
        found = patterns.count(member, votes.filter(citation__in=pool.at_stage(member.project, stage)))
    return found.visible + found.hidden


def _final_decisions(project: Project, stage: Stage) -> tuple[int, int]:
    """How many were made on citations with a reviewer's vote, and how many on those without."""
    made_here = conflicts.counted_votes(project, stage).exclude(BROUGHT_ALONG)
    final_decisions = made_here.filter(ruling=True, decision__in=JUDGEMENTS)
    decided = pool.at_stage(project, stage).filter(pk__in=final_decisions.values("citation"))
    voted = Exists(Vote.objects.counted().filter(citation=OuterRef("pk"), stage=stage, ruling=False))
    alone = decided.exclude(voted)
    if stage == Stage.ABSTRACT:  # known studies are reported apart
        alone = alone.exclude(chosen=Chosen.KNOWN)
    return decided.filter(voted).count(), alone.count()
