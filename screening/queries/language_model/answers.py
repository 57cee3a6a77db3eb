"""What the language model has answered. Nothing here is fit to show until `sight` has narrowed it to a member."""

from django.db.models import QuerySet

from screening.learning.settings import WOULD_KEEP
from screening.models import Briefing, LanguageModelUse, ModelAnswer, Project
from screening.queries import id_lists, pool
from screening.rules.consensus import State
from screening.rules.model_prompt import Prompt


def use_of(project: Project) -> LanguageModelUse:
    """An unsaved one, which is off, if no lead has ever chosen."""
    return LanguageModelUse.objects.filter(project=project).first() or LanguageModelUse(project=project)


def prompt_of(told: Project | Briefing) -> Prompt:
    return Prompt.of(told.question, told.inclusion_criteria, told.exclusion_criteria)


def briefing_for(project: Project, model: str) -> Briefing | None:
    """That of today's criteria, if this model has been asked about them."""
    return project.briefings.filter(digest=prompt_of(project).digest(model)).first()


def current_briefing(project: Project) -> Briefing | None:
    """That of today's criteria and the model that a lead last turned on, even if it is off now."""
    model = use_of(project).model
    return briefing_for(project, model) if model else None


def under(project: Project, briefing: Briefing | None) -> QuerySet[ModelAnswer]:
    """A briefing's answers on the pool's text as it stands: at most one for each citation."""
    if briefing is None:
        return ModelAnswer.objects.none()
    return pool.on_citations(project, briefing.answers.filter(text_is_current=True))


def in_states(project: Project, briefing: Briefing, *states: State) -> QuerySet[ModelAnswer]:
    """Those of `under` whose citation's abstract is in one of these states."""
    answers = briefing.answers.filter(text_is_current=True, citation__abstract_state__in=states)
    return pool.on_records(project.pk, answers)


def would_keep(briefing: Briefing) -> id_lists.Few:
    """For an `__in` lookup, the citations that the model would keep, on their text as it stands."""
    return id_lists.Few(briefing.answers.filter(text_is_current=True, score__gte=WOULD_KEEP).values("citation"))


def current(project: Project) -> QuerySet[ModelAnswer]:
    return under(project, current_briefing(project))


def current_scores(project: Project) -> dict[int, float]:
    """By citation, from 0 to 1. There are none while the model is off, so that it then has no effect."""
    use = use_of(project)
    if not use.is_on:
        return {}
    return dict(under(project, briefing_for(project, use.model)).values_list("citation", "score"))
