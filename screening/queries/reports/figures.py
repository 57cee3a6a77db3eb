"""A project's figures for a journal. They rest on settled outcomes and visible votes alone, so blinding holds."""

from collections import Counter

from django.db.models import Count
from more_itertools import map_reduce

from screening.formats.retractions import Retraction
from screening.models import Member, Project, Source, Stage
from screening.queries import pool, remembered
from screening.queries.fulltext import studies
from screening.queries.imports import search_runs
from screening.queries.language_model import nominations
from screening.queries.living import retraction_checks
from screening.queries.reports import effort, history, previous_review
from screening.queries.votes import own_looks
from screening.rules import methods, prisma
from screening.rules.consensus import State
from screening.rules.methods.retraction_checks import Checked


def flow(project: Project) -> prisma.Flow:
    # Two runs of one PubMed search can hold the same PMID, which was nevertheless identified once.
    repeats = search_runs.repeats(project)
    origins = [
        prisma.Origin(source.pk, str(source), source.kind, _unreadable(source) - repeats.rejections[source.pk])
        for source in _sources(project)
    ]
    # Only included citations are told apart further.
    rest: Counter[tuple[str, int]] = Counter()
    for group in pool.groups(project):
        if group.abstract_state != State.INCLUDED:
            rest[group.abstract_state, group.source_id] += group.size
    groups = []
    for (state, source), size in rest.items():
        repeated = repeats.duplicates[source] if state == State.DUPLICATE else 0
        groups.append(prisma.Group(source, state, "", None, size - repeated))
    previous, kept_reports = previous_review.of(project)
    groups += _sought(project, kept_reports)
    return prisma.flow(
        origins,
        groups,
        dict(project.reasons.values_list("id", "label")),
        studies.counts(project).studies,
        stopped=project.stopped_at is not None,
        previous=previous,
        pending={state: len(found) for state, found in studies.pending(project).items()},
    )


@remembered.until_the_review_changes
def facts(member: Member) -> methods.Facts:
    project = member.project
    read = pool.read(project)
    presented = history.presented(project)
    warnings = retractions(project)
    return methods.Facts(
        versions=history.versions(presented),
        flow=flow(project),
        sources=_searches(project),
        ways=Counter(dict(read.values_list("chosen").annotate(size=Count("*")))),
        piloted=read.filter(pilot__isnull=False).count(),
        presented=presented,
        second_looks=history.second_looks(project),
        own_looks=own_looks.of(project).done,
        nominations=nominations.tally(project),
        selected=history.selected_for_second_votes(project),
        abstracts=effort.of(member, Stage.ABSTRACT),
        imported_fulltexts=history.imported_fulltexts(project),
        fulltexts=effort.of(member, Stage.FULLTEXT),
        amendments=history.amendments(project),
        stops=history.every_stop(project),
        retracted=warnings[Retraction.RETRACTED],
        under_concern=warnings[Retraction.CONCERN],
        retraction_check=_retraction_check(project),
    )


def retractions(project: Project) -> Counter[str]:
    """How many included reports are retracted, and how many are under an expression of concern."""
    return Counter(reference.retraction for reference in retraction_checks.flagged(project))


def is_unfinished(project: Project, flow: prisma.Flow) -> bool:
    """Whether citations still await a decision, or are unread with no stop to account for them."""
    is_still_screening = flow.count("unread") > 0 and not project.stopped_at
    return flow.undecided > 0 or is_still_screening


def undated_sources(project: Project) -> list[Source]:
    """Imports that lack the date of their search, which PRISMA's item 6 asks for."""
    return [source for source in _sources(project) if source.searched_on is None]


def identified(project: Project) -> dict[int, int]:
    """How many records the diagram counts for each import, by its id."""
    repeats = search_runs.repeats(project)
    return {
        source.pk: source.read - source.rejected + _unreadable(source) - repeats.of(source)
        for source in _sources(project)
    }


def _sought(project: Project, kept_reports: set[int]) -> list[prisma.Group]:
    """The citations at full text. `kept_reports` are those that a previous version of the review included too."""
    sizes: Counter[tuple[int, str, int | None, bool]] = Counter()
    rows = pool.at_stage(project, Stage.FULLTEXT).values_list("id", "source", "fulltext_state", "fulltext_reason")
    for pk, source, state, reason in rows:
        sizes[source, state, reason, pk in kept_reports] += 1
    return [
        prisma.Group(source, State.INCLUDED, state, reason, size, kept)
        for (source, state, reason, kept), size in sizes.items()
    ]


def _retraction_check(project: Project) -> Checked:
    status = retraction_checks.status(project)
    days = {check.get_index_display(): history.day_of(check.at) for check in status.checks}
    return Checked(days, len(status.found), status.included)


def _sources(project: Project) -> list[Source]:
    return list(project.sources.filter(status=Source.Status.DONE).defer("rejections", "query").order_by("id"))


def _unreadable(source: Source) -> int:
    """A zip's read-me or a workbook's other sheet is rejected too, without a line, but is no record."""
    if not source.rejected:  # which spares loading the list
        return 0
    return sum(1 for rejection in source.rejections if rejection["line"])


def _searches(project: Project) -> list[methods.Search]:
    """Each source once. An import without a date may have been its latest search, so then the last is unknown."""
    searches = []
    for name, imports in map_reduce(_sources(project), keyfunc=str).items():
        days = [source.searched_on for source in imports if source.searched_on]
        last_searched = history.in_words(max(days)) if len(days) == len(imports) else ""
        searches.append(methods.Search(name, last_searched))
    return searches
