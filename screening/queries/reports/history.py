"""What happened in a project, for its methods paragraph. Nothing here reads today's settings."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from itertools import zip_longest

from django.db.models import Count, F, Min, Q, TextField
from django.db.models.functions import Cast
from django.utils import dateformat, timezone

from screening import __version__
from screening.learning.settings import DRAWS
from screening.learning.votes import Selected
from screening.models import Chosen, Event, Project, Referral, Stage, Stop, Vote
from screening.queries import pool
from screening.queries.imports.sources import BROUGHT_ALONG
from screening.queries.stopping import stops
from screening.queries.votes import conflicts
from screening.rules import methods
from screening.rules.consensus import OPEN, State
from screening.rules.methods import order, second_votes
from screening.rules.methods import stops as stop_wording

FIRST_RELEASE = "0.1.0"  # whose retrainings did not record Siftwell's version


def presented(project: Project) -> list[order.Presented]:
    """How many records were presented in each way, in the order in which the ways were first used."""
    draws = conflicts.counted_votes(project, Stage.ABSTRACT).filter(
        citation__project=project,
        citation__read_order__isnull=False,
        read_order=F("citation__read_order"),  # of merged copies, the one that was read first
        chosen__in=[Chosen.RANDOM, Chosen.RANKED],
    )
    audited = project.referrals.filter(kind=Referral.Kind.AUDIT).values("citation")
    reported_apart = Q(run=None) & (Q(citation__pilot__isnull=False) | Q(citation__in=audited))
    groups = (
        pool.on_records(project.pk, draws.exclude(reported_apart))
        .values_list("run", "chosen")
        .annotate(size=Count("citation", distinct=True), first=Min("read_order"))
        .order_by("first")
    )
    models = _models(project)
    sizes: Counter[tuple[str, order.Model | None]] = Counter()
    for run, chosen, size, _ in groups:
        sizes[chosen, models.get(run)] += size
    return [order.Presented(size, chosen == Chosen.RANKED, model) for (chosen, model), size in sizes.items()]


def versions(groups: Sequence[order.Presented]) -> list[str]:
    """The versions of Siftwell that presented the records. Only retrainings record one."""
    recorded = [each.model.version for each in groups if each.model]
    return list(dict.fromkeys(recorded)) or [__version__]


def second_looks(project: Project) -> int:
    looked_at = project.referrals.filter(kind=Referral.Kind.SECOND_LOOK, role="", done=True)
    return pool.citations(project).filter(pk__in=looked_at.values("citation")).count()


def selected_for_second_votes(project: Project) -> Counter[str]:
    """By why they were selected. That would give a hidden first vote away, so open citations are left out."""
    not_undone = project.votes.not_undone()
    closed = [state for state in State if state not in (*OPEN, State.DUPLICATE)]
    votes = not_undone.exclude(selected="").filter(citation__project=project, citation__abstract_state__in=closed)
    groups = pool.on_records(project.pk, votes).values_list("selected", "citation__chosen")
    counts: Counter[str] = Counter()
    for selected, chosen, size in groups.annotate(size=Count("citation", distinct=True)):
        if selected != Selected.DOUBTFUL or chosen in DRAWS:
            counts[selected] += size
        elif chosen == Chosen.NOMINATED:
            counts[second_votes.AMONG_NOMINEES] += size
        else:
            counts[second_votes.OUT_OF_TURN] += size
    return counts


def imported_fulltexts(project: Project) -> int:
    imported = conflicts.counted_votes(project, Stage.FULLTEXT).filter(BROUGHT_ALONG)
    return pool.at_stage(project, Stage.FULLTEXT).filter(pk__in=imported.values("citation")).count()


def amendments(project: Project) -> list[methods.Amendment]:
    """Changes to the protocol after the first vote. Those of one day with no screening between them are one."""
    together: dict[tuple[str, int], list[str]] = {}
    for words, change in stops.late_changes(project):
        day = day_of(change.at)
        changes = together.setdefault((day, _screened_by(project, change.at)), [])
        if changes[-1:] != [words]:  # criteria are often saved several times over
            changes.append(words)
    return [methods.Amendment(changes, day, screened) for (day, screened), changes in together.items()]


def every_stop(project: Project) -> list[stop_wording.Stop]:
    """Oldest first, each with its audit."""
    in_force = stops.in_force(project)
    told = []
    oldest_first = list(stops.history(project).reverse())
    for stop, next_stop in zip_longest(oldest_first, oldest_first[1:]):
        assessment, settings = stops.findings(stop)
        audit = stops.audit(stop)
        sample = stop_wording.Audit(audit.drawn, audit.read, len(audit.relevant)) if audit else None
        way, team = stops.team_findings(stop)
        told.append(
            stop_wording.Stop(
                assessment,
                settings,
                stop.reason,
                sample,
                in_force=stop == in_force,
                rule_met=stop.rule_met,
                lapsed_because=_lapsed_because(stop, next_stop),
                way=way,
                team=team,
            )
        )
    return told


def _lapsed_because(stop: Stop, next_stop: Stop | None) -> str:
    """What ended a stop. The reason that is stored with it follows later changes too, so the log comes first."""
    if not stop.stale_because:
        return ""
    lapses = stop.project.events.filter(kind=Event.Kind.STOP, detail__has_key="lapsed_because", at__gte=stop.ended_at)
    if next_stop:
        lapses = lapses.filter(at__lt=next_stop.at)
    lapse = lapses.order_by("id").first()
    return lapse.detail["lapsed_because"] if lapse else stop.stale_because  # Siftwell 0.1.0 logged none


def in_words(day: date) -> str:
    return dateformat.format(day, "j F Y")


def day_of(moment: datetime) -> str:
    return in_words(timezone.localdate(moment))


def _models(project: Project) -> dict[int | None, order.Model]:
    """By the id of the retraining."""
    # Thousands of retrainings share a few settings, so each is read from its JSON once.
    model = cache(_model)
    runs = project.runs.values_list("id", "strategy", "seed", Cast("parameters", TextField()))
    return {pk: model(strategy, seed, parameters) for pk, strategy, seed, parameters in runs}


def _model(strategy: str, seed: int, parameters_json: str) -> order.Model:
    parameters = json.loads(parameters_json)
    return order.Model(
        strategy,
        seed,
        parameters["batch_size"],
        parameters.get("siftwell_version", FIRST_RELEASE),
        parameters.get("links", False),
        parameters.get("language_weight", 0) > 0,
    )


def _screened_by(project: Project, moment: datetime) -> int:
    """How many of the records that count as screened had had a vote by then."""
    earlier = Vote.objects.filter(project=project, stage=Stage.ABSTRACT, at__lt=moment)
    return pool.read(project).filter(pk__in=earlier.values("citation")).count()
