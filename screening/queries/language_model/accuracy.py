"""The language model's answers, set against the team's blind decisions.

Only citations whose outcome every member can see take part, so the figures give no hidden vote away.
"""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Exists, OuterRef, QuerySet

from screening.learning.settings import WOULD_KEEP
from screening.models import Briefing, Chosen, Citation, Member, ModelAnswer, Project, Stage, Vote
from screening.queries import remembered
from screening.queries.fulltext import studies
from screening.queries.language_model import answers, shown
from screening.queries.language_model.shown import ShownAnswer
from screening.rules import model_accuracy
from screening.rules.accuracy import share
from screening.rules.consensus import Decision, Opinion, State
from screening.rules.model_accuracy import Accuracy


class KindOfDifference(StrEnum):
    MISSED = "missed"  # the team kept it, and the model would exclude it
    EXTRA = "extra"  # the team excluded it, and the model would keep it
    MISSED_STUDY = "missed_study"  # it is included at full text, and the model would exclude all its study's reports


@dataclass(frozen=True)
class Comparison:
    briefing: Briefing
    accuracy: Accuracy
    differences: dict[KindOfDifference, list[int]]  # citations, those that the model was surest of first


@dataclass(frozen=True)
class Case:
    citation: Citation
    answer: ShownAnswer


def briefings(project: Project) -> QuerySet[Briefing]:
    """Those that have answers, the newest first."""
    answered = Exists(ModelAnswer.objects.filter(briefing=OuterRef("pk")))
    return project.briefings.filter(answered).order_by("-id")


def usual_briefing(project: Project) -> Briefing | None:
    """That of today's model and criteria or, until that has answers, the newest that has."""
    current = answers.current_briefing(project)
    if current and current.answers.exists():
        return current
    return briefings(project).first()


@remembered.until_the_review_changes
def compare(project: Project, briefing: Briefing) -> Comparison:
    decided = answers.in_states(project, briefing, State.INCLUDED, State.EXCLUDED)
    rows = decided.values_list("citation", "score", "citation__abstract_state")
    scores = {}
    kept = {}
    for pk, score, state in rows:
        scores[pk] = score
        kept[pk] = state == State.INCLUDED

    awaiting = kept.keys() & set(project.referrals.filter(done=False).values_list("citation", flat=True))
    unread = (kept.keys() & _excluded_unread(project)) - awaiting
    for pk in awaiting | unread:
        del kept[pk]
    blind_opinions = _blind_opinions_where_seen(project)
    never_blind = {pk for pk, opinions in blind_opinions.items() if not opinions}
    study_scores = _best_of_each_study(project, {pk: scores[pk] for pk in kept.keys() - never_blind})
    decisions = {pk: model_accuracy.kept_blind(blind_opinions[pk]) if pk in blind_opinions else kept[pk] for pk in kept}

    includes = [pk for pk, keeps in decisions.items() if keeps]
    excludes = [pk for pk, keeps in decisions.items() if keeps is False]
    missed = sorted((pk for pk in includes if scores[pk] < WOULD_KEEP), key=lambda pk: (scores[pk], pk))
    extra = sorted((pk for pk in excludes if scores[pk] >= WOULD_KEEP), key=lambda pk: (-scores[pk], pk))
    missed_studies = [pk for score, pk in sorted(study_scores) if score < WOULD_KEEP]
    accuracy = Accuracy(
        sensitivity=share(len(includes) - len(missed), len(includes)),
        specificity=share(len(excludes) - len(extra), len(excludes)),
        included_studies=share(len(study_scores) - len(missed_studies), len(study_scores)),
        not_blind=len(decisions) - len(includes) - len(excludes),
        excluded_unread=len(unread),
        awaiting_second_look=len(awaiting),
    )
    differences = {
        KindOfDifference.MISSED: missed,
        KindOfDifference.EXTRA: extra,
        KindOfDifference.MISSED_STUDY: missed_studies,
    }
    return Comparison(briefing, accuracy, differences)


def cases(member: Member, briefing: Briefing, citation_ids: list[int]) -> list[Case]:
    """For a page of differences, with the answers that this member may see."""
    visible = shown.on_citations(member, briefing, citation_ids)
    citations = Citation.objects.select_related("reference", "abstract_reason").in_bulk(list(visible))
    return [Case(citations[pk], visible[pk]) for pk in citation_ids if pk in visible]


def _excluded_unread(project: Project) -> set[int]:
    """A lead can exclude a whole list at once, which says nothing of what a reader would have decided."""
    votes = Vote.objects.counted().filter(project=project, stage=Stage.ABSTRACT)
    by_a_lead = votes.filter(ruling=True, citation__abstract_state=State.EXCLUDED).exclude(chosen=Chosen.IMPORTED)
    voted_on = Vote.objects.counted().filter(citation=OuterRef("citation"), stage=Stage.ABSTRACT, ruling=False)
    return set(by_a_lead.exclude(Exists(voted_on)).values_list("citation", flat=True))


def _blind_opinions_where_seen(project: Project) -> dict[int, list[Opinion]]:
    """Where an outcome rests on someone who could see the model's answer, what was decided without it."""
    seen = Vote.objects.counted().filter(project=project, stage=Stage.ABSTRACT, saw_model_answer=True)
    opinions: dict[int, list[Opinion]] = {pk: [] for pk in seen.values_list("citation", flat=True)}
    cast = project.votes.not_undone().filter(stage=Stage.ABSTRACT)
    blind = cast.filter(saw_model_answer=False, citation__in=seen.values("citation"))
    for pk, member, decision, ruling in blind.order_by("id").values_list("citation", "member", "decision", "ruling"):
        opinions.setdefault(pk, []).append(Opinion(member, Decision(decision), ruling=ruling))
    return opinions


def _best_of_each_study(project: Project, scores: dict[int, float]) -> list[tuple[float, int]]:
    """The highest score among each included study's reports, with that report. One report is enough to find a study."""
    best = []
    for reports in studies.included(project):
        scored = [(scores[pk], pk) for pk in reports if pk in scores]
        if scored:
            best.append(max(scored))
    return best
