"""The full-text list."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from screening import access
from screening.models import Citation, Document, Member, Note, Project, Stage, Upload
from screening.queries import id_lists, pool
from screening.queries.search import study_kinds, text_search
from screening.queries.votes import conflicts
from screening.rules.consensus import OPEN, UNSETTLED, State

TABS = {
    "open": "To assess",
    "missing": "No PDF yet",
    "unsettled": "Conflicts",
    "included": "Included",
    "excluded": "Excluded",
    "not_retrieved": "Not retrieved",
    "ongoing": "Ongoing",
    "awaiting": "Awaiting classification",
    "dormant": "On hold",
}
# Tabs that are left out while they are empty.
SELDOM_USED = ("missing", "unsettled", "not_retrieved", "ongoing", "awaiting", "dormant")


def has_pdf() -> Exists:
    return Exists(Document.objects.filter(citation=OuterRef("pk")))


def in_tab(project: Project, name: str) -> QuerySet[Citation]:
    """The citations under one of `TABS`."""
    if name == "dormant":
        return dormant(project)
    return pool.at_stage(project, Stage.FULLTEXT).filter(_belongs_in(name))


def tab_sizes(project: Project) -> dict[str, int]:
    counts = {name: Count("id", filter=_belongs_in(name)) for name in TABS if name != "dormant"}
    return pool.at_stage(project, Stage.FULLTEXT).aggregate(**counts) | {"dormant": dormant(project).count()}


def _belongs_in(tab: str) -> Q:
    if tab == "missing":
        return _belongs_in("open") & ~Q(has_pdf())
    return Q(fulltext_state__in={"open": OPEN, "unsettled": UNSETTLED}.get(tab) or [State(tab)])


def with_fulltext_work(project: Project) -> QuerySet[Citation]:
    """Citations that have a full-text vote or a PDF."""
    voted = conflicts.counted_votes(project, Stage.FULLTEXT).values("citation")
    attached = documents(project).values("citation")
    return pool.citations(project).filter(pk__in=id_lists.Few(voted.union(attached)))


def dormant(project: Project) -> QuerySet[Citation]:
    """Full-text work whose abstract is no longer included. It counts nowhere, and returns if the abstract does."""
    return with_fulltext_work(project).exclude(abstract_state=State.INCLUDED)


def matches(
    project: Project, citations: QuerySet[Citation], q: str, publication_type: str, design: str
) -> QuerySet[Citation]:
    """Searched and filtered as in the library."""
    of_kind = study_kinds.matching(project, publication_type, design)
    return citations.filter(text_search.matching(project, q), of_kind)


def suggestions(project: Project, typed: str) -> QuerySet[Citation]:
    """For a picker, which answers while someone is still typing and so must take half a word or half a DOI."""
    condition = Q()
    for word in typed.split()[:20]:
        fields = ("title", "authors", "year", "doi", "pmid")
        condition &= Q(*[(f"reference__{name}__icontains", word) for name in fields], _connector=Q.OR)
    reports = pool.at_stage(project, Stage.FULLTEXT)
    found = reports.filter(condition)
    return found if found.exists() else reports.filter(text_search.matching(project, typed))


def listed(citations: QuerySet[Citation]) -> QuerySet[Citation]:
    return (
        citations.select_related("reference", "fulltext_reason")
        .annotate(has_pdf=has_pdf())
        .order_by("sort_title", "id")
    )


def with_latest_note(member: Member, citations: QuerySet[Citation]) -> QuerySet[Citation]:
    """Adds `latest_note`: the text of the last note on the full text that the member may see."""
    notes = access.visible(member, Note.objects.filter(citation=OuterRef("pk"), stage=Stage.FULLTEXT))
    return citations.annotate(latest_note=Subquery(notes.order_by("-id").values("text")[:1]))


def documents(project: Project) -> QuerySet[Document]:
    """Every member may read every PDF: that one was found says nothing of a vote."""
    return Document.objects.filter(member__project=project)


def with_candidates(project: Project, uploads: list[Upload]) -> list[tuple[Upload, list[Citation]]]:
    wanted = [pk for upload in uploads for pk in upload.candidates]
    found = listed(pool.at_stage(project, Stage.FULLTEXT)).in_bulk(wanted)
    return [(upload, [found[pk] for pk in upload.candidates if pk in found]) for upload in uploads]
