"""What the report says of the language model's reading. It goes by stored answers, votes and the audit log."""

from typing import Any

from django.db.models import Count, Max, Min, QuerySet
from more_itertools import map_reduce

from screening.models import Briefing, ModelAnswer, Project, Stage, Vote
from screening.queries import pool, remembered
from screening.queries.language_model import accuracy, answers, backlog, history, influence
from screening.queries.language_model.history import Entry, Step
from screening.queries.reports.history import day_of
from screening.rules.methods.language_model import Reading, Sight, Use
from screening.rules.methods.nominations import Tally


@remembered.until_the_review_changes
def use(project: Project, nominations: Tally) -> Use | None:
    """None if no model has ever answered."""
    by_model = map_reduce(accuracy.briefings(project).reverse(), keyfunc=lambda briefing: briefing.model)
    if not by_model:
        return None
    entries = history.entries(project)
    is_final = list(_votes_in_sight(project).values_list("ruling", flat=True))
    return Use(
        readings=[_reading(project, briefings, entries) for briefings in by_model.values()],
        sight=Sight(
            was_shown=any(entry.step == Step.SHOWN for entry in entries),
            votes=is_final.count(False),
            final_decisions=is_final.count(True),
        ),
        ranked=influence.ranked_with_model(project),
        nominations=nominations,
    )


def _votes_in_sight(project: Project) -> QuerySet[Vote]:
    """Those cast by someone who could have seen the model's answer. Counting them gives no decision away."""
    cast = project.votes.not_undone().filter(stage=Stage.ABSTRACT)
    return cast.filter(saw_model_answer=True, citation__in=pool.citations(project))


def _reading(project: Project, briefings: list[Briefing], entries: list[Entry]) -> Reading:
    """`briefings` are one model's, oldest first. Its accuracy is given for the one under which it read most."""
    model = briefings[0].model
    steps = [entry for entry in entries if entry.model == model]
    totals = _totals(project, model)
    measured = max(reversed(briefings), key=lambda briefing: backlog.count_answered(project, briefing))
    wordings = list(dict.fromkeys(answers.prompt_of(briefing) for briefing in briefings))
    unscreened_keeps = pool.unread(project).filter(pk__in=answers.would_keep(measured))
    return Reading(
        model=model,
        hosts=list(dict.fromkeys(entry.host for entry in steps if entry.host)),
        prompt_versions=sorted({briefing.prompt_version for briefing in briefings}),
        first_day=day_of(totals["first"] or measured.at),
        last_day=day_of(totals["last"] or measured.at),
        records=totals["records"],
        was_turned_on=any(entry.step == Step.ON for entry in steps),
        wordings=len(wordings),
        measured_wording=wordings.index(answers.prompt_of(measured)) + 1,
        unscreened_keeps=unscreened_keeps.count(),
        accuracy=accuracy.compare(project, measured).accuracy,
    )


@remembered.until_the_text_changes
def _totals(project: Project, model: str) -> dict[str, Any]:
    """How many records a model has read, and when it read the first and the last."""
    briefings = list(project.briefings.filter(model=model).values_list("id", flat=True))
    answered = pool.on_citations(project, ModelAnswer.objects.filter(briefing__in=briefings))
    return answered.aggregate(records=Count("citation", distinct=True), first=Min("at"), last=Max("at"))
