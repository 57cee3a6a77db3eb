"""Citations as one member may see them: filtered, sorted, and with the team's work on them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from screening import access, formats
from screening.models import Citation, Member, Note, Project, Reference, Role, Source, Stage, Tag, Vote
from screening.models.citations import STATES
from screening.queries import id_lists, pool, remembered
from screening.queries.imports import search_runs
from screening.queries.search import study_kinds, text_search
from screening.queries.votes import reasons
from screening.rules.consensus import State

_STATE_LABELS = dict(STATES)
_SCREENED = [state for state in State if state != State.DUPLICATE]
# Nothing here depends on the model, or on how anyone voted.
SORTS = {
    "added": ("First imported", [F("id").asc()]),
    "-added": ("Last imported", [F("id").desc()]),
    "title": ("Title", [F("sort_title").asc(), F("id").asc()]),
    "-year": ("Newest", [F("year").desc(nulls_last=True), F("id").desc()]),
    "year": ("Oldest", [F("year").asc(nulls_last=True), F("id").asc()]),
    "read": ("First read", [F("read_order").asc(nulls_last=True), F("id").asc()]),
    "-read": ("Last read", [F("read_order").desc(nulls_last=True), F("id").asc()]),
}


@dataclass(frozen=True)
class Filters:
    q: str = ""
    stage: Stage = Stage.ABSTRACT  # the one that `status`, `reviewer`, `decision` and `reason` speak of
    status: Sequence[State] = ()
    reviewer: int | None = None
    decision: str = ""
    reason: int | None = None  # of the outcome or, with `reviewer` or `decision`, of the vote
    tag: str = ""
    source: Sequence[int] = ()  # imports that found it, even if its main copy is from another
    counted_under: Sequence[int] = ()  # imports whose own record it is, as the PRISMA diagram counts
    publication_type: str = ""  # this and `design` are keys of the tables in `rules.kinds`
    design: str = ""
    year_from: int | None = None
    year_to: int | None = None
    no_abstract: bool = False
    sort: str = "added"
    _by_text: dict[Project, Q] = field(default_factory=dict, init=False, compare=False, repr=False)

    def by_text(self, project: Project) -> Q:
        """The index is asked once, however many of a page's queries use the answer."""
        if not (self.q or self.publication_type or self.design):
            return Q()
        if project not in self._by_text:
            self._by_text[project] = _matching_text(project, self.q, self.publication_type, self.design)
        return self._by_text[project]


@dataclass
class Entry:
    """A citation, with the current votes, tags and notes on it that the member may see."""

    citation: Citation
    votes: list[Vote] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def tag_names(self) -> list[str]:
        return sorted({tag.name for tag in self.tags})

    def votes_at(self, stage: str) -> list[Vote]:
        return [vote for vote in self.votes if vote.stage == stage]


def matches(member: Member, filters: Filters) -> QuerySet[Citation]:
    # With every state named, SQLite picks the index that visits rows in the order stored, which sorts twice as fast.
    citations = pool.at_stage(member.project, filters.stage, *(filters.status or _SCREENED))
    return _filtered(member, citations, filters).order_by(*SORTS[filters.sort][1])


def tally(member: Member, filters: Filters) -> Counter[State]:
    """How many citations in each state match the other filters."""
    if filters.tag:  # tags change without a line in the audit log
        return _tally(member, filters)
    return _remembered_tally(member, filters)


def total(counts: Counter[State], status: Sequence[State] = ()) -> int:
    """The number of matches, from their tally. Duplicates count only when asked for."""
    return sum(counts[state] for state in set(status or _SCREENED))


def entries(member: Member, citation_ids: Sequence[int]) -> list[Entry]:
    """At most a page of the project's citations, in the order given."""
    citations = Citation.objects.filter(pk__in=citation_ids).defer("reference__original")
    citations = citations.select_related("reference", "abstract_reason", "fulltext_reason")
    found = {each.pk: Entry(each) for each in citations if each.project_id == member.project_id}
    votes = Vote.objects.counted().select_related("reason")
    for name, work in (("votes", votes), ("tags", Tag.objects), ("notes", Note.objects)):
        on_page = work.filter(citation__in=found)
        # A citation that is up for screening seldom has any, and the rules of blinding are slow to put into SQL.
        if member.is_blind and not on_page.exists():
            continue
        for each in access.visible(member, on_page).select_related("member").order_by("id"):
            getattr(found[each.citation_id], name).append(each)
    return [found[pk] for pk in citation_ids if pk in found]


def status_label(project: Project, stage: str, state: str) -> str:
    """What a stop leaves unread was never judged, and must not pass for excluded."""
    if state == State.UNREAD and stage == Stage.ABSTRACT and project.stopped_at:
        return "Not screened (automation)"
    return _STATE_LABELS[state]


def tag_names(member: Member) -> list[str]:
    tags = access.visible(member, Tag.objects.filter(member__in=member.project.members.all()))
    return sorted(tags.values_list("name", flat=True).distinct())


def voters(member: Member) -> dict[int, str]:
    """Everyone who screens or once did, by id. Namesakes are numbered."""
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    voted = Exists(Vote.objects.filter(member=OuterRef("pk")))
    people = member.project.members.filter(voted | ~Q(role=Role.OBSERVER)).order_by("id")
    for pk, name in people.values_list("id", "name"):
        seen[name] += 1
        names[pk] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names


def history(member: Member, stage: str = "", decision: str = "") -> QuerySet[Vote]:
    """The member's own current votes, newest first."""
    votes = Vote.objects.counted().filter(member=member, ruling=False, citation__source__status=Source.Status.DONE)
    return votes.filter(**_given({"stage": stage, "decision": decision})).order_by("-id")


def copies(citation: Citation) -> QuerySet[Citation]:
    """The citation and its duplicates, each with its source and its original record."""
    same = Citation.objects.filter(Q(pk=citation.pk) | Q(duplicate_of=citation), source__status=Source.Status.DONE)
    return same.select_related("reference", "source", "duplicate_of").order_by("id")


def shows_original(member: Member, copy: Citation) -> bool:
    """Not while it would give away hidden authors, or decisions that a file brought from another tool."""
    main_copy = copy.duplicate_of or copy
    brought = formats.carried(copy.reference.as_record())
    decided = {Stage.ABSTRACT: brought.has_decisions, Stage.FULLTEXT: brought.fulltext is not None}
    gives_decisions_away = any(
        decided[stage] and not access.sees_colleagues(member, main_copy, stage) for stage in Stage
    )
    return not (gives_decisions_away or member.hides_authors)


@remembered.until_the_text_changes
def _matching_text(project: Project, q: str, publication_type: str, design: str) -> Q:
    """Remembered, since the same search is sent again with each page, order and further filter."""
    return text_search.matching(project, q) & study_kinds.matching(project, publication_type, design)


def _tally(member: Member, filters: Filters) -> Counter[State]:
    whole = pool.at_stage(member.project, filters.stage, *State)
    groups = _filtered(member, whole, filters).values_list(f"{filters.stage}_state").annotate(size=Count("*"))
    return Counter({State(state): size for state, size in groups})


_remembered_tally = remembered.until_the_review_changes(_tally)


def _filtered(member: Member, citations: QuerySet[Citation], filters: Filters) -> QuerySet[Citation]:
    conditions = {"source__in": filters.counted_under, "year__gte": filters.year_from, "year__lte": filters.year_to}
    if filters.counted_under:
        citations = search_runs.without_repeats(member.project, citations)
    if filters.source:
        merged = pool.records(member.project).filter(source__in=filters.source, duplicate_of__isnull=False)
        citations = citations.filter(Q(source__in=filters.source) | Q(pk__in=merged.values("duplicate_of")))
    if filters.reviewer or filters.decision:
        reason_ids = reasons.with_merged(member.project, filters.reason) if filters.reason else []
        of_vote = {"member": filters.reviewer, "decision": filters.decision, "reason__in": reason_ids}
        votes = Vote.objects.counted().filter(project=member.project, stage=filters.stage, **_given(of_vote))
        voted_on = access.visible(member, votes).values("citation")
        # Any citation with a vote has been read. Saying so keeps the database from looking for the others' votes.
        citations = citations.filter(read_order__isnull=False, pk__in=voted_on.distinct())
    else:
        conditions[f"{filters.stage}_reason"] = filters.reason
    if filters.tag:
        tags = Tag.objects.filter(member__in=member.project.members.all(), name=" ".join(filters.tag.lower().split()))
        citations = citations.filter(pk__in=id_lists.Few(access.visible(member, tags).values("citation")))
    if filters.no_abstract:
        citations = citations.filter(pk__in=Reference.objects.filter(abstract="").values("citation"))
    return citations.filter(filters.by_text(member.project), **_given(conditions))


def _given(conditions: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in conditions.items() if value}
