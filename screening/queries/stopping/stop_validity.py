"""Whether a stop still describes its review. The answer depends on the review as it is now, not on how it got there."""

from typing import Any

from django.db.models import Q

from screening.learning.settings import StopSettings
from screening.models import Citation, Project, Source, Stage, Stop
from screening.queries import pool
from screening.queries.stopping import stops
from screening.rules import ways_of_screening
from screening.rules.consensus import OPEN, UNSETTLED, State
from screening.rules.stop_lapses import Lapse

# These are settled while the stop holds and open while it does not, so their state cannot decide whether it holds.
_STILL_EXCLUDED_ONCE = Q(left_at_one_vote=True, abstract_state=State.PARTIAL, relevant=False)


def why_lapsed(project: Project, stop: Stop) -> str:
    """The reason why the stop does not hold, or an empty string if it does. The cheap questions come first."""
    saved = Stop.objects.filter(pk=stop.pk)
    settings, revision = saved.values_list("record__settings", "record__revision").get()
    if StopSettings(**settings) != project.stop_settings:
        return Lapse.RULE_CHANGED
    way_then, _ = stops.team_findings(stop)
    if ways_of_screening.asks_more(project.second_votes, than=way_then):
        return Lapse.SECOND_VOTES_NEEDED
    unsettled = pool.at_stage(project, Stage.ABSTRACT, State.PARTIAL, *UNSETTLED).exclude(_STILL_EXCLUDED_ONCE)
    if unsettled.filter(read_order__lte=revision).exists():
        return Lapse.REOPENED

    decisions, unread = saved.values_list("record__decisions", "unread").get()
    main_copy = _main_copies(project)
    relevant_then = {main_copy.get(each["citation"], each["citation"]): each["relevant"] for each in decisions}
    pool_then = relevant_then.keys() | {main_copy.get(pk, pk) for pk in unread}
    size_then = len(decisions) + len(unread)
    pool_difference = _pool_difference(project, pool_then, size_then, revision)
    if pool_difference and stop.stale_because not in (Lapse.REVERSED, Lapse.FOUND_UNREAD):
        return pool_difference
    # What ended the stop stays its reason for as long as it is true, whatever is imported afterwards.
    decision_difference = _decision_difference(project, relevant_then, pool_then)
    if decision_difference == stop.stale_because:
        return decision_difference
    return pool_difference or decision_difference


def _main_copies(project: Project) -> dict[int, Any]:
    duplicates = Citation.objects.filter(project=project, duplicate_of__isnull=False)
    return dict(duplicates.values_list("id", "duplicate_of"))


def _pool_difference(project: Project, pool_then: set[int], size_then: int, revision: int) -> str:
    pool_now = dict(pool.records(project).filter(duplicate_of=None).values_list("id", "source"))
    sources_of_newcomers = {source for pk, source in pool_now.items() if pk not in pool_then}
    if sources_of_newcomers:
        later_imports = Source.objects.filter(pk__in=sources_of_newcomers, joined_revision__gte=revision)
        return Lapse.IMPORTED if later_imports.exists() else Lapse.UNMERGED
    if len(pool_now) < len(pool_then):
        return Lapse.IMPORT_UNDONE
    if len(pool_now) < size_then:
        return Lapse.MERGED
    return ""


def _decision_difference(project: Project, relevant_then: dict[int, bool], pool_then: set[int]) -> str:
    read = pool.read(project).filter(duplicate_of=None)
    # A citation that awaits a vote is left out, or the end of the stop would give its first vote away.
    states = dict(read.exclude(abstract_state__in=OPEN).values_list("id", "abstract_state"))
    states |= dict.fromkeys(read.filter(_STILL_EXCLUDED_ONCE).values_list("id", flat=True), State.EXCLUDED)
    for pk, was_relevant in relevant_then.items():
        state = states.pop(pk, None)
        if state is None or state in UNSETTLED:
            return Lapse.REOPENED
        if was_relevant != (state == State.INCLUDED):
            return Lapse.REVERSED
    if any(state != State.EXCLUDED for pk, state in states.items() if pk in pool_then):
        return Lapse.FOUND_UNREAD
    return ""
