"""Every automated aid that has left a mark on a review. Nothing here reads today's settings."""

from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.utils.module_loading import import_string

from screening.models import DuplicatePair, Event, Project, Source
from screening.queries import duplicates, pool
from screening.queries.language_model import disclosure
from screening.rules import methods
from screening.rules.methods import aids, language_model
from screening.rules.methods.sections import Aid


def used(project: Project, facts: methods.Facts) -> list[Aid]:
    stop_versions = project.stops.order_by("id").values_list("record__siftwell_version", flat=True)
    found = aids.of_selection(facts, _duplicates(project), _matched_pdfs(project), _distinct(stop_versions))
    model_use = disclosure.use(project, facts.nominations)
    if model_use:
        found += language_model.aids(model_use)
    for path in settings.FURTHER_AIDS:
        found += import_string(path)(project)
    return found


def _duplicates(project: Project) -> aids.Duplicates:
    imports = project.sources.filter(status=Source.Status.DONE)
    # A pair that a person made, by merging or separating, has no reason.
    found = project.duplicate_pairs.exclude(reason="").filter(first__source__in=imports, second__source__in=imports)
    compared = found.exclude(verdict=DuplicatePair.Verdict.OPEN).count()
    # Not every open pair: a decision on others may have settled it.
    waiting = duplicates.doubtful(project).exclude(reason="").count()
    return aids.Duplicates(
        versions=_versions(_aided(project, Event.Kind.IMPORT)),
        merged=imports.aggregate(merged=Sum("duplicates", default=0))["merged"],
        doubtful=compared + waiting,
        compared=compared,
        separated=_separated(project),
    )


def _separated(project: Project) -> int:
    """Records that an import merged, and that a person has taken out again. A person's own merge is no such mistake."""
    merges = project.events.filter(kind=Event.Kind.MERGE)
    merged_by_hand = merges.filter(detail__has_key="links", citation=OuterRef("citation"), pk__lt=OuterRef("pk"))
    unmerges = merges.filter(~Exists(merged_by_hand), detail__has_key="unmerged")
    return pool.citations(project).filter(pk__in=unmerges.values("citation")).count()


def _matched_pdfs(project: Project) -> aids.MatchedPdfs:
    matched = _aided(project, Event.Kind.FULLTEXT)
    return aids.MatchedPdfs(_versions(matched), matched.count())


def _aided(project: Project, kind: Event.Kind) -> QuerySet[Event]:
    """A line of the audit log names Siftwell's version if, and only if, an automated aid had a part in it."""
    return project.events.filter(kind=kind, detail__has_key="siftwell_version")


def _versions(events: QuerySet[Event]) -> list[str]:
    return _distinct(events.order_by("id").values_list("detail__siftwell_version", flat=True))


def _distinct(versions: QuerySet[Any, Any]) -> list[str]:
    return list(dict.fromkeys(versions))
