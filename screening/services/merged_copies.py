"""Keep a group of duplicates whole: the copy that is screened, its keeper, has the fullest text and all the work.

Callers only say which citation is a duplicate of which. `reconcile` derives the rest, and is safe to repeat.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db.models import Q
from django.utils import timezone

from screening import matching
from screening.formats.record import Record
from screening.models import (
    Citation,
    Claim,
    Document,
    Event,
    Member,
    Note,
    Project,
    Reference,
    Referral,
    Source,
    Tag,
    Vote,
)
from screening.models.citations import RECORD_FIELDS
from screening.queries import sources
from screening.rules.consensus import Decision, Opinion, Policy, outcome
from screening.services import bulk, outcomes

CHUNK = 100  # groups in one hold of the lock
WORK = (Vote, Note, Tag, Document)
FILLED = [name for name in RECORD_FIELDS if name not in ("record_id", "extra", "original", "line")]
OBJECTOR = "Merged duplicates"  # the name under which a merge puts a settled citation back in conflict
# A person who reopens a question makes the same ruling, but no merge may lift theirs. Archives add to a name.
OBJECTION = Q(ruling=True, decision=Decision.MAYBE, member__user=None, member__name__startswith=OBJECTOR)


def reconcile(project: Project, citation_ids: Collection[int], leaving: Source | None = None) -> bool:
    """Under the lock: put these citations' groups in order. Returns whether any text changed.

    A keeper from an import that is undone, or `leaving`, hands over to a copy from another.
    """
    keepers = set(keepers_of(citation_ids).values())
    rows = Citation.objects.filter(Q(pk__in=keepers) | Q(duplicate_of__in=keepers)).order_by("id")
    groups: dict[int, list[int]] = defaultdict(list)
    showing, staying = set(), set()
    for pk, keeper, source, status in rows.values_list("id", "duplicate_of", "source", "source__status"):
        groups[keeper or pk].append(pk)
        if status == Source.Status.DONE:
            showing.add(pk)
            if leaving is None or source != leaving.pk:
                staying.add(pk)

    heirs = {old: heir for old in keepers - staying if (heir := min(staying.intersection(groups[old]), default=0))}
    point(heirs)
    _pass_on_pasted(heirs)
    groups = {heirs.get(keeper, keeper): members for keeper, members in groups.items()}

    worked_on = _gather(project, {pk: keeper for keeper, members in groups.items() for pk in members})
    changed = fill({keeper: [pk for pk in members if pk in showing] for keeper, members in groups.items()})
    outcomes.settle(project, worked_on | {*heirs, *heirs.values()})
    return changed


def keepers_of(citation_ids: Collection[int]) -> dict[int, int]:
    rows = Citation.objects.filter(pk__in=citation_ids).values_list("id", "duplicate_of")
    return {pk: keeper or pk for pk, keeper in rows}


def point(keeper_of: Mapping[int, int]) -> None:
    """Under the lock: make each former keeper, and its copies, duplicates of another, which takes over its duties."""
    if not keeper_of:
        return
    moved = Citation.objects.filter(Q(pk__in=keeper_of) | Q(duplicate_of__in=keeper_of))
    pointers = {pk: keeper_of[old or pk] for pk, old in moved.values_list("id", "duplicate_of")}
    bulk.update(Citation, ["duplicate_of"], (pointers | dict.fromkeys(keeper_of.values())).items())
    fill({pk: [] for pk in keeper_of})

    for pk, pilot in Citation.objects.filter(pk__in=keeper_of, pilot__isnull=False).values_list("id", "pilot"):
        Citation.objects.filter(pk=keeper_of[pk], pilot=None).update(pilot=pilot)
    for referral in Referral.objects.filter(citation__in=keeper_of):
        Referral.objects.filter(pk=referral.pk).update(citation=keeper_of[referral.citation_id])
    for claim in Claim.objects.filter(citation__in=keeper_of):
        claim.citation_id = keeper_of[claim.citation_id]
        if not Claim.objects.filter(citation=claim.citation_id, stage=claim.stage, member=claim.member_id).exists():
            claim.save()
    linked = Citation.objects.filter(Q(pk__in=keeper_of) | Q(report_of__in=keeper_of), report_of__isnull=False)
    involved = {pk for pair in linked.values_list("id", "report_of") for pk in pair if pk}
    for pk in sorted(involved & keeper_of.keys()):
        _join_studies(pk, keeper_of[pk])


def fill(groups: Mapping[int, Sequence[int]]) -> bool:
    """Give each keeper the fullest of its own fields and its copies'. Returns whether any changed."""
    ids = {*groups, *(pk for members in groups.values() for pk in members)}
    stored = {row.pop("pk"): row for row in Reference.objects.filter(pk__in=ids).values("pk", "own", *FILLED)}
    filled_in = {pk: row.pop("own") for pk, row in stored.items()}
    own = {pk: row | filled_in[pk] for pk, row in stored.items()}

    changes: dict[tuple[str, ...], list[list[Any]]] = defaultdict(list)
    sorting = []
    for keeper, members in groups.items():
        best = matching.fullest(Record(**own[pk]) for pk in dict.fromkeys([keeper, *members]))
        # Only what changed is written, which spares the full-text index.
        if names := tuple(name for name in FILLED if getattr(best, name) != stored[keeper][name]):
            displaced = {name: value for name, value in own[keeper].items() if getattr(best, name) != value}
            changes[names].append([keeper, displaced, *(getattr(best, name) for name in names)])
            sorting.append((keeper, best.year, Citation.title_key(best.title)))
    for names, rows in changes.items():
        bulk.update(Reference, ["own", *names], rows)
    bulk.update(Citation, ["year", "sort_title"], sorting)
    return bool(changes)


def stand_in(project: Project, name: str) -> Member:
    """A member without an account, for work that nobody on the team did here."""
    name = name.strip()[:150]
    removed_at = timezone.now() if name == OBJECTOR else None  # which keeps its place from being offered to anyone
    known = project.members.filter(user=None, name=name).first()
    return known or project.members.create(name=name, removed_at=removed_at)


def _pass_on_pasted(heirs: Mapping[int, int]) -> None:
    """A pasted abstract is a person's work, and must not leave with the import that held its citation."""
    for paste in Event.objects.filter(kind=Event.Kind.EDIT, citation__in=heirs).select_related("citation__reference"):
        assert paste.citation
        heir = heirs[paste.citation.pk]
        if Reference.objects.filter(pk=heir, abstract="").update(abstract=paste.citation.reference.abstract):
            Event.objects.filter(pk=paste.pk).update(citation=heir)


def _join_studies(copy: int, keeper: int) -> None:
    """Two copies of one report are of one study, which has one main report."""
    main = dict(Citation.objects.filter(pk__in=[copy, keeper]).values_list("id", "report_of"))
    joint = next((pk for pk in (main[keeper], main[copy]) if pk not in (None, copy, keeper)), keeper)
    former = {main[keeper] or keeper, main[copy] or copy}
    Citation.objects.filter(Q(pk__in=former) | Q(report_of__in=former)).update(report_of=joint)
    Citation.objects.filter(pk__in=[joint, copy]).update(report_of=None)


def _gather(project: Project, keeper_of: Mapping[int, int]) -> set[int]:
    """Move work to the keepers. Returns the citations whose votes may now say something else."""
    voted: set[int] = set()
    votes: dict[tuple[int, str], list[Vote]] = defaultdict(list)
    for model in WORK:
        work = model.objects.filter(citation__in=keeper_of)
        undone = set(work.filter(sources.BROUGHT_ALONG, origin__source__status=Source.Status.UNDONE).values_list("id"))
        moves = []
        for row in work.order_by("id"):
            home = row.origin_id if (row.pk,) in undone else keeper_of[row.citation_id]
            if home != row.citation_id:
                moves.append((row.pk, home))
            if isinstance(row, Vote):
                voted |= {row.citation_id, home}
                if row.standing and row.decision != Decision.WITHDRAWN:
                    votes[home, row.stage].append(row)
        bulk.update(model, ["citation"], moves)
    objections = set(Vote.objects.filter(OBJECTION, citation__in=keeper_of).values_list("id", flat=True))
    for (keeper, _), standing in votes.items():
        _object(project, keeper, standing, [vote for vote in standing if vote.pk in objections])
    return voted


def _object(project: Project, keeper: int, votes: list[Vote], objections: list[Vote]) -> None:
    """A ruling on one copy would silence the other's votes, so where the two disagree a MAYBE ruling reopens it."""
    votes = [vote for vote in votes if vote not in objections]
    if objections and not _disagree(votes, attrgetter("origin_id")):
        Vote.objects.filter(pk__in=[vote.pk for vote in objections]).update(standing=False)
    elif _disagree(votes, attrgetter("citation_id")):
        first = min(votes, key=attrgetter("read_order"))
        Vote.objects.filter(pk__in=[vote.pk for vote in objections if vote.origin_id == keeper]).update(standing=False)
        Vote.objects.create(
            project=project,
            member=stand_in(project, OBJECTOR),
            citation_id=keeper,
            origin_id=keeper,
            decision=Decision.MAYBE,
            ruling=True,
            **{name: getattr(first, name) for name in ("stage", "chosen", "run_id", "read_order")},
        )


def _disagree(votes: Iterable[Vote], copy_of: Callable[[Vote], int]) -> bool:
    sides: dict[int, list[Opinion]] = defaultdict(list)
    for vote in votes:
        sides[copy_of(vote)].append(Opinion(vote.member_id, Decision(vote.decision), ruling=vote.ruling))
    ruled = any(opinion.ruling for side in sides.values() for opinion in side)
    return ruled and len({outcome(side, Policy()).state for side in sides.values()}) > 1
