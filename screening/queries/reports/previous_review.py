"""Which of a project's included studies belong to the earlier review that it updates.

A frozen version says so exactly. The rest of this module is for a project without one.

A team that updates its review in the same project has the earlier review's studies among today's. A team that
screened the earlier review elsewhere does not. The lead gives the number of studies and, in the first case, the day on
which that review was finished. Without a day, the project's history tells the cases apart: if just that many were
included when an import arrived, that import began the update.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from screening.models import Chosen, Project, Source, Stage, Vote
from screening.queries import pool
from screening.queries.fulltext import fulltext_list, studies
from screening.queries.living import versions
from screening.rules.consensus import Decision, State
from screening.rules.prisma import Counts, Previous


class Verdict(NamedTuple):
    """What a full text's latest vote or final decision said at one moment. After an undo, that is the one before."""

    at: datetime
    report: int
    study: int  # the id of its main report
    includes: bool


def of(project: Project) -> tuple[Previous | None, set[int]]:
    """The earlier review, if there is one, and the ids of its reports that are still included here."""
    update = versions.update_of(project)
    if update:
        frozen = Counts(update.version.studies, update.version.reports)
        return update.changes.as_previous(frozen), update.changes.kept_reports
    if project.previous_studies is None:
        return None, set()
    included_now = studies.included(project)
    earlier = _earlier_reports(project, project.previous_studies, included_now)
    kept_studies = [study for study in included_now if earlier.keys() & study]
    kept_reports = {report for study in kept_studies for report in study if report in earlier}
    dropped_studies = set(earlier.values()) - {earlier[report] for report in kept_reports}

    # Unless the lead says otherwise, a study that was screened elsewhere has one report.
    elsewhere = max(0, project.previous_studies - len(set(earlier.values())))
    reports = project.previous_reports or len(earlier) + elsewhere
    previous = Previous(
        included=Counts(project.previous_studies, reports),
        kept=Counts(len(kept_studies), len(kept_reports)),
        dropped=Counts(len(dropped_studies), len(earlier) - len(kept_reports)),
    )
    return previous, kept_reports


def _earlier_reports(project: Project, previous_studies: int, included_now: list[list[int]]) -> dict[int, int]:
    """The earlier review's reports in this project, each with the id of its study's main report."""
    if project.previous_finished_on:
        return included_on(project, project.previous_finished_on)
    stated = project.previous_overlap
    shared = previous_studies if stated is None else stated
    if not shared:
        return {}
    verdicts = _verdicts(project)
    before_update = _included_before_an_import(project, verdicts, shared)
    if before_update or stated is None:
        return before_update

    # The lead says how many, and no import says which: take known studies, and then those assessed first.
    known = set(pool.at_stage(project, Stage.FULLTEXT).filter(chosen=Chosen.KNOWN).values_list("id", flat=True))
    first_assessed = {verdict.report: verdict.at for verdict in reversed(verdicts)}
    oldest_first = sorted(included_now, key=lambda study: (known.isdisjoint(study), first_assessed[study[0]]))
    return {report: study[0] for study in oldest_first[:stated] for report in study}


def included_on(project: Project, day: date) -> dict[int, int]:
    """The reports that were included at the end of a day, each with the id of its study's main report."""
    return _included(verdict for verdict in _verdicts(project) if timezone.localdate(verdict.at) <= day)


def _included_before_an_import(project: Project, verdicts: list[Verdict], size: int) -> dict[int, int]:
    """The reports that were included when the first import arrived at which they made up `size` studies."""
    imports = project.sources.filter(status=Source.Status.DONE).order_by("created_at")
    for arrival in imports.values_list("created_at", flat=True):
        included = _included(verdict for verdict in verdicts if verdict.at < arrival)
        if len(set(included.values())) == size:
            return included
    return {}


def _included(verdicts: Iterable[Verdict]) -> dict[int, int]:
    """In a finished review, the last vote or final decision on a report is its outcome."""
    latest = {verdict.report: verdict for verdict in verdicts}
    return {report: verdict.study for report, verdict in latest.items() if verdict.includes}


def _verdicts(project: Project) -> list[Verdict]:
    """Oldest first, replaced ones too. A report that awaits a vote is left out, since its votes may be hidden."""
    reports = pool.citations(project).exclude(fulltext_state=State.PARTIAL)
    votes = Vote.objects.filter(project=project, stage=Stage.FULLTEXT, citation__in=reports).order_by("at", "id")
    columns = ("at", "citation", "citation__report_of", "member", "ruling", "undo", "decision")
    given: dict[int, list[tuple[int | None, str]]] = defaultdict(list)  # each report's voters and their decisions
    verdicts = []
    for at, report, main, member_id, is_final, is_undo, decision in votes.values_list(*columns):
        voter = None if is_final else member_id  # anyone may undo a final decision
        if is_undo:
            _drop_last(given[report], voter)
        else:
            given[report].append((voter, decision))
        latest = given[report][-1][1] if given[report] else None
        verdicts.append(Verdict(at, report, main or report, includes=latest == Decision.INCLUDE))
    return sorted(verdicts + _put_on_hold(project), key=attrgetter("at"))


def _put_on_hold(project: Project) -> list[Verdict]:
    """A report also ceases to be included when its abstract does. The last vote on that abstract tells when."""
    votes = Vote.objects.filter(stage=Stage.ABSTRACT, citation__in=fulltext_list.dormant(project))
    last_votes = votes.values_list("citation", "citation__report_of").annotate(last=Max("at"))
    return [Verdict(at, report, main or report, includes=False) for report, main, at in last_votes]


def _drop_last(given: list[tuple[int | None, str]], voter: int | None) -> None:
    own_places = [place for place, (its_voter, _) in enumerate(given) if its_voter == voter]
    if own_places:
        del given[own_places[-1]]
