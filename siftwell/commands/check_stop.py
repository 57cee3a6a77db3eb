"""Recompute a stop from its downloaded record alone, and compare the result with what was recorded."""

import json
import math
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from screening.errors import UserError
from screening.learning.settings import RULES, VERSION, Assessment
from screening.learning.votes import Reading, TeamAssessment
from screening.rules import stop_record
from screening.rules.stop_claims import track_record
from screening.rules.stop_record import StopRecord

LARGEST_FILE = 2**28
FIGURES = {
    "read": "Citations read",
    "unread": "Citations left unread",
    "found": "Includes found",
    "includes_unread": "Includes unread, estimate",
    "includes_unread_upper": "Includes unread, at most",
    "recall": "Recall, estimate",
    "recall_lower": "Recall, at least",
    "p_value": "p-value",
    "strict_p_value": "p-value of the strict test",
    "strict_recall_lower": "Recall by it, at least",
    "stop": "Rule met",
}
TEAM_FIGURES = {
    "read_once": "Exclusions with one vote",
    "second_votes_due": "Second votes still due",
    "missed_unread": "Missed: unread",
    "missed_read_once": "Missed: by a single vote",
    "missed_by_both": "Missed: by both reviewers",
    "overall_recall": "Overall recall, estimate",
    "overall_recall_lower": "Overall recall, at least",
    "stop": "The team could stop",
}


class Figure(NamedTuple):
    name: str
    label: str
    recorded: float | None
    recomputed: float | None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the JSON record from a project's Stopping page")
    parser.add_argument("--json", action="store_true", help='print {"recomputed": {...}, "differences": [...]}')


def run(arguments: Namespace) -> None:
    from screening.learning import stopping, team

    if arguments.file.stat().st_size > LARGEST_FILE:
        raise UserError(f"This is not a stop record: it is larger than {LARGEST_FILE // 2**20} MB.")
    record = stop_record.parse(arguments.file.read_bytes())
    readings = [
        Reading(row, each.relevant, each.chosen, tuple(each.votes), each.key, each.settled)
        for row, each in enumerate(record.decisions)
    ]
    labels = [reading.label for reading in readings]
    given = record.assessment
    again = stopping.assess(labels, record.pool_size, record.settings, given.diagnostics, given.drawn_before_growth)
    team_again = None
    if record.team and record.second_votes:
        team_again = team.assess(readings, again, record.settings, record.second_votes)
    rule_met = team_again.stop if team_again else again.stop

    figures = _figures(record, again) + _team_figures(record.team, team_again)
    differences = {figure.name: figure.label for figure in figures if not _same(figure.recorded, figure.recomputed)}
    if record.rule_met != rule_met:
        differences["stop"] = FIGURES["stop"]
    if record.team and team_again and record.team.screeners != team_again.screeners:
        differences["team.screeners"] = "Screeners' miss rates"

    if arguments.json:
        recomputed = asdict(again) | ({"team": asdict(team_again)} if team_again else {})
        print(json.dumps({"recomputed": recomputed, "differences": list(differences)}))
    else:
        _describe(record, figures)
    if differences:
        problem = f"The record does not match its own decisions: {'; '.join(differences.values())}."
        if record.engine_version != VERSION:
            problem += f" It was made by engine version {record.engine_version}, and this is {VERSION}:"
            problem += f" check it with Siftwell {record.siftwell_version}."
        raise UserError(problem)
    if not arguments.json:
        verdict = "The rule was met." if rule_met else f"The rule was NOT met. The reason given: {record.reason}"
        print(f"\nThe record matches its decisions. {verdict}")


def _figures(record: StopRecord, again: Assessment) -> list[Figure]:
    """Records of Siftwell 0.1.0 hold no bound by the strict test."""
    has_strict_bound = record.assessment.strict_recall_lower is not None
    return [
        Figure(name, label, getattr(record.assessment, name), getattr(again, name))
        for name, label in FIGURES.items()
        if has_strict_bound or name != "strict_recall_lower"
    ]


def _team_figures(recorded: TeamAssessment | None, again: TeamAssessment | None) -> list[Figure]:
    if recorded is None or again is None:
        return []
    return [
        Figure(f"team.{name}", label, getattr(recorded, name), getattr(again, name))
        for name, label in TEAM_FIGURES.items()
    ]


def _describe(record: StopRecord, figures: list[Figure]) -> None:
    settings = record.settings
    print(f"{record.project}: stopped by {record.stopped_by} on {record.stopped_at:%Y-%m-%d}")
    print(f"{RULES[settings.rule].label}, recall target {settings.recall_target:g}, confidence {settings.confidence:g}")
    if track_record(settings):
        print(f"This is no formal test. {track_record(settings, record.assessment)}")
    for change in record.changes:
        if change.after_first_vote:
            print(f"Changed after screening began: {change.setting}, on {change.at:%Y-%m-%d}")
    print(f"\n{'':28}{'Recorded':>12}{'Recomputed':>12}")
    for figure in figures:
        print(f"{figure.label:28}{_shown(figure.recorded):>12}{_shown(figure.recomputed):>12}")
    if given := ", ".join(f"{name} {value:.4g}" for name, value in record.assessment.diagnostics.items()):
        print(f"\nTaken from the record as given: {given}")


def _same(recorded: float | None, recomputed: float | None) -> bool:
    if recorded is None or recomputed is None:
        return recorded is recomputed
    return math.isclose(recorded, recomputed, rel_tol=1e-7, abs_tol=1e-12)


def _shown(value: float | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "none"
    return f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
