"""A project's figures for a journal. They rest on settled outcomes and visible votes alone, so blinding holds."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Exists, OuterRef
from django.utils.dateformat import format as date
from django.utils.timezone import localtime
from more_itertools import sliced

from screening import __version__
from screening.models import Chosen, Event, Member, Project, Reference, Source, Stage, Vote
from screening.queries import agreement, conflicts, pool, stops, studies
from screening.queries.sources import BROUGHT_ALONG
from screening.rules import methods, prisma
from screening.rules.consensus import Decision, State

_CHUNK = 500
_REFERENCE = ["Authors", "Year", "Title", "Journal", "DOI", "PMID"]


def flow(project: Project) -> prisma.Flow:
    origins = [prisma.Origin(source.pk, str(source), source.kind, _unreadable(source)) for source in _sources(project)]
    # Only included citations are told apart further, so the rest are counted from an index.
    rest = pool.records(project).exclude(abstract_state=State.INCLUDED).values_list("abstract_state", "source")
    groups = [prisma.Group(source, state, "", None, size) for state, source, size in rest.annotate(size=Count("*"))]
    sought = pool.at_stage(project, Stage.FULLTEXT)
    columns = sought.values_list("source", "abstract_state", "fulltext_state", "fulltext_reason")
    groups += map(prisma.Group._make, columns.annotate(size=Count("*")))
    earlier = project.previous_studies
    return prisma.flow(
        origins,
        groups,
        dict(project.reasons.values_list("id", "label")),
        studies.counts(project).studies,
        stopped=project.stopped_at is not None,
        previous=None if earlier is None else (earlier, project.previous_reports or earlier),
    )


def facts(member: Member) -> methods.Facts:
    project = member.project
    stop = stops.in_force(project)
    ending = None
    if stop:
        audit = stops.audit(stop)
        sample = (audit.read, len(audit.relevant)) if audit and audit.read else None
        ending = methods.Ending(*stops.findings(stop), stop.reason, sample)
    read = pool.records(project).filter(read_order__isnull=False)
    return methods.Facts(
        version=__version__,
        flow=flow(project),
        sources=_searches(project),
        ways=Counter(dict(read.values_list("chosen").annotate(size=Count("*")))),
        piloted=read.filter(pilot__isnull=False).count(),
        blind=project.blind and not project.events.filter(kind=Event.Kind.UNBLINDING).exists(),
        abstracts=_effort(member, Stage.ABSTRACT),
        fulltexts=_effort(member, Stage.FULLTEXT),
        strategy=project.strategy,
        batch_size=project.batch_size,
        seed=project.seed,
        changes=list(
            dict.fromkeys(
                f"{words} ({date(localtime(change.at), 'j F Y')})" for words, change in stops.late_changes(project)
            )
        ),
        earlier_stops=project.stops.exclude(ended_at=None).count(),
        ending=ending,
    )


def included_table(project: Project) -> tuple[list[str], Iterator[list[object]]]:
    """One row for each report, with a study's reports together under its number."""
    numbers = {pk: number for number, study in enumerate(studies.included(project), 1) for pk in study}
    return ["Study", *_REFERENCE], ([numbers[each.pk], *_described(each)] for each in _references(list(numbers)))


def excluded_table(project: Project) -> tuple[list[str], Iterator[list[object]]]:
    excluded = pool.at_stage(project, Stage.FULLTEXT, State.EXCLUDED).order_by("fulltext_reason__position", "id")
    reasons = dict(excluded.values_list("id", "fulltext_reason__label"))
    return ["Reason", *_REFERENCE], ([reasons[each.pk], *_described(each)] for each in _references(list(reasons)))


def _sources(project: Project) -> list[Source]:
    return list(project.sources.filter(status=Source.Status.DONE).defer("rejections", "query").order_by("id"))


def _unreadable(source: Source) -> int:
    """A zip's read-me or a workbook's other sheet is rejected too, without a line, but is no record."""
    return source.rejected and sum(bool(rejection["line"]) for rejection in source.rejections)


def _searches(project: Project) -> list[str]:
    """Each source once, with the date on which it was last searched, as PRISMA's item 6 asks."""
    sources = _sources(project)
    dated = sorted((source.searched_on, str(source)) for source in sources if source.searched_on)
    last = {name: f" (last searched {date(day, 'j F Y')})" for day, name in dated}
    return [name + last.get(name, "") for name in dict.fromkeys(map(str, sources))]


def _effort(member: Member, stage: Stage) -> methods.Effort:
    project = member.project
    reached = pool.at_stage(project, stage)
    # Nothing is known of how an imported vote was cast, so it is reported apart.
    counted = conflicts.counted_votes(project, stage).exclude(BROUGHT_ALONG)
    votes = counted.filter(ruling=False, citation__in=reached)  # only counted, which gives no decision away
    rulings = counted.filter(ruling=True).filter(decision__in=[Decision.INCLUDE, Decision.EXCLUDE])
    ruled = reached.filter(pk__in=rulings.values("citation"))
    voted = Exists(Vote.objects.filter(citation=OuterRef("pk"), stage=stage, ruling=False))
    alone = ruled.exclude(voted)
    if stage == Stage.ABSTRACT:  # these are reported apart too
        alone = alone.exclude(chosen=Chosen.KNOWN)
    own = Vote.objects.filter(citation=OuterRef("citation"), member=OuterRef("member"), stage=stage, independent=True)
    cast = set(votes.values_list("citation", "member", Exists(own)))
    voters = Counter(citation for citation, _, _ in cast)
    independent = Counter(citation for citation, _, unswayed in cast if unswayed)
    several, twice = (sum(number > 1 for number in each.values()) for each in (voters, independent))
    agreed = agreement.agreement(member, stage)
    return methods.Effort(
        reviewers=len({reviewer for _, reviewer, _ in cast}),
        twice=twice,
        checked=several - twice,
        once=len(voters) - several,
        ruled=alone.count(),
        resolved=ruled.filter(voted).count(),
        percent=agreed.percent,
        alpha=agreed.alpha,
    )


def _references(ids: list[int]) -> Iterator[Reference]:
    for chunk in sliced(ids, _CHUNK):
        found = Reference.objects.defer("abstract", "original").in_bulk(chunk)
        yield from (found[pk] for pk in chunk)


def _described(reference: Reference) -> list[object]:
    return [reference.byline, reference.year, reference.title, reference.journal, reference.doi, reference.pmid]
