"""Which citations a project has. Nothing else should filter `Citation` by project."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple, TypeVar

from django.db.models import Count, Exists, Max, Model, OuterRef, QuerySet
from django.db.models.expressions import RawSQL

from screening.errors import UserError
from screening.learning.settings import Chosen
from screening.models import Citation, Project, Source, Stage
from screening.queries import per_request
from screening.rules.consensus import State

Row = TypeVar("Row", bound=Model)

_FINISHED_IMPORTS = "SELECT id FROM screening_source WHERE project_id = %s AND status = %s"


class Read(NamedTuple):
    citation_id: int
    relevant: bool
    chosen: Chosen


class Group(NamedTuple):
    abstract_state: str
    source_id: int
    fulltext_state: str
    size: int


def records(project: Project) -> QuerySet[Citation]:
    """Everything that finished imports brought, duplicates too."""
    # Nearly every query starts here. Built by Django, this subquery would double the time that it takes to prepare.
    finished = RawSQL(_FINISHED_IMPORTS, [project.pk, Source.Status.DONE.value])
    return Citation.objects.filter(project=project, source__in=finished)


def on_records(project_id: int, rows: QuerySet[Row]) -> QuerySet[Row]:
    """Leaves out rows, such as votes, that are on a citation of an import that is unfinished or undone.

    There are seldom any, and joining every row to its citation would take most of a large review's query.
    """
    unfinished = Source.objects.filter(project=project_id).exclude(status=Source.Status.DONE)
    with_citations = unfinished.filter(Exists(Citation.objects.filter(source=OuterRef("pk"))))
    if source_ids := list(with_citations.values_list("id", flat=True)):
        return rows.exclude(Exists(Citation.objects.filter(pk=OuterRef("citation"), source__in=source_ids)))
    return rows


def on_citations(project: Project, rows: QuerySet[Row]) -> QuerySet[Row]:
    """Those of a project's rows whose citation is in the pool. It is for many rows, as `on_records` is."""
    duplicate = Citation.objects.filter(pk=OuterRef("citation"), project=project, abstract_state=State.DUPLICATE)
    return on_records(project.pk, rows).exclude(Exists(duplicate))


def citations(project: Project) -> QuerySet[Citation]:
    """The pool that is screened."""
    return records(project).exclude(abstract_state=State.DUPLICATE)


def at_stage(project: Project, stage: str, *states: State) -> QuerySet[Citation]:
    """Citations that have reached a stage, optionally only those in the given states there."""
    if stage == Stage.ABSTRACT:
        return records(project).filter(abstract_state__in=states) if states else citations(project)
    included = records(project).filter(abstract_state=State.INCLUDED)
    return included.filter(fulltext_state__in=states) if states else included


def read(project: Project) -> QuerySet[Citation]:
    """Those whose title and abstract have a vote or a final decision. `read_order` gives their order."""
    return records(project).filter(read_order__isnull=False)


def unread(project: Project) -> QuerySet[Citation]:
    return at_stage(project, Stage.ABSTRACT, State.UNREAD)


def unread_update(project: Project) -> QuerySet[Citation]:
    """What is left of a search update."""
    if project.update_from is None:
        return Citation.objects.none()
    update = project.sources.filter(status=Source.Status.DONE, joined_revision__gte=project.update_from)
    return Citation.objects.filter(project=project, abstract_state=State.UNREAD, source__in=update)


def last_growth(project: Project) -> int:
    """The revision at which the latest import with an unread citation joined. Earlier draws could not have hit it."""
    open_imports = project.sources.filter(Exists(unread(project).filter(source=OuterRef("pk"))))
    return open_imports.aggregate(last=Max("joined_revision", default=0))["last"]


def main_copy(project: Project, citation_id: int) -> Citation:
    """The citation itself or, if it has been merged meanwhile, the one that it was merged into."""
    try:
        citation = Citation.objects.get(project=project, pk=citation_id)
    except Citation.DoesNotExist:
        raise UserError(f"This project has no citation {citation_id}.") from None
    return citation.duplicate_of or citation


@per_request.once
def groups(project: Project) -> list[Group]:
    """The records, counted by their states and their import."""
    done = set(project.sources.filter(status=Source.Status.DONE).values_list("id", flat=True))
    # These are an index's columns, in its order. A join with the imports would double the time.
    rows = Citation.objects.filter(project=project).values_list("abstract_state", "source", "fulltext_state")
    every_group = map(Group._make, rows.annotate(size=Count("*")))
    return [group for group in every_group if group.source_id in done]


def size(project: Project) -> int:
    """How many `citations` there are."""
    return sum(group.size for group in groups(project) if group.abstract_state != State.DUPLICATE)


def counts(project: Project) -> dict[Stage, Counter[State]]:
    tally: dict[Stage, Counter[State]] = {Stage.ABSTRACT: Counter(), Stage.FULLTEXT: Counter()}
    for abstract, _, fulltext, size in groups(project):
        tally[Stage.ABSTRACT][State(abstract)] += size
        if abstract == State.INCLUDED:
            tally[Stage.FULLTEXT][State(fulltext)] += size
    return tally


def reading_order(project: Project) -> list[Read]:
    """What the model and the stop go by. It counts blind votes, so a blind member may see nothing made from it all."""
    rows = read(project).order_by("read_order").values_list("id", "relevant", "chosen")
    return list(map(Read._make, rows))


def main_copy_ids(citation_ids: Collection[int]) -> dict[int, int]:
    """For each citation, the id of its main copy: its own, unless it is a duplicate."""
    rows = Citation.objects.filter(pk__in=citation_ids).values_list("id", "duplicate_of")
    return {pk: main or pk for pk, main in rows}
