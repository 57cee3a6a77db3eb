"""Two projects that differ only in what a colleague and a language model think of citations that still await a vote.

They are two histories of one project, each rolled back, on a stopped clock. So every id and time is the same in both,
and whatever differs in an answer comes from those two.
"""

import difflib
import json
import re
from dataclasses import replace

import pytest
import time_machine
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.utils import timezone

from screening.models import ModelAnswer, Stage
from screening.queries import pool
from screening.queries.stopping import estimates
from screening.services.projects import team
from screening.services.ranking import refreshing
from screening.services.votes import bulk_actions, notes
from tests import world as invented
from tests.calls import CALLS, FIRST
from tests.calls.base import EXTRACTING, get, post
from tests.extraction.world import answer_as_colleague
from tests.factories import vote
from tests.mock_chat import store_answers
from tests.routes import Visitor, parameters, rolled_back

pytestmark = pytest.mark.django_db

BLIND = {"blind_abstract": Stage.ABSTRACT, "blind_pilot": Stage.ABSTRACT, "blind_fulltext": Stage.FULLTEXT}
ALSO_BLIND = ["doubtful", "main_copy", "apart", "no_abstract"]

ALL_ASSIGNED = post("exchange", {"user": "{self}", "want": 20})
CHARTS = [get("overview_chart", "format=csv", slug=slug)[0] for slug in ("includes-found", "recall")]
# Wherever a colleague's extraction might show, of a study that the reviewer has not finished.
_BEGUN = EXTRACTING | {"citation_id": "{begun_study}"}
EXTRACTED = [
    *(call for name in ("sheet", "api:get_sheet") for call in get(name, sheet_id="{colleagues_sheet}", **EXTRACTING)),
    *(call for name in ("consensus", "api:get_consensus", "study", "api:get_cells") for call in get(name, **_BEGUN)),
    *(call for name in ("evidence", "evidence_map", "audit") for call in get(name, **EXTRACTING)),
    *post("save_consensus", {"changes": []}, **_BEGUN),
]
DRAWN = [{"format": [kind]} for kind in ("png", "pdf", "docx")]
# The only answers that may differ, and why.
RANKING = dict.fromkeys(
    map(str, ALL_ASSIGNED),
    "The model learns from first votes, so they move the order of unread citations. Second votes keep theirs.",
)
ALLOWED = {"reviewer": RANKING, "lead": RANKING}
# Where an unblinded lead must see a difference, or the comparison is looking at nothing.
REVEALING = {
    *("library", "citation", "export", "audit", "conflict", "fulltext_report", "exchange", "screen"),
    *("api:list_citations", "api:get_citation", "api:export_citations"),
    *("sheet", "api:get_sheet"),
}
_RANDOM = re.compile(
    r'name="csrfmiddlewaretoken" value="\w+"|/join/[\w-]+|siftwell_[\w-]{43}'
    r"|\b[mp][0-9a-f]{10}\b"  # Matplotlib's ids in an SVG
    r'|name="form_key" value="[\w-]+"'
    r'|"id": \d+(?=, "member_id": \d+, "text")'  # a new note's, which counts the notes of the whole site
    r'|"id": \d+(?=, "title": "[^"]*", "state")'  # and a new job's
)


def walk(viewer):
    """Every call, and each that names a citation again for each blind one."""
    calls = [call for call in CALLS if call.name != "demo"]  # which makes a project of its own, slowly
    calls += EXTRACTED
    about_one = [call for call in FIRST.values() if "citation_id" in call.arguments]
    for name, stage in BLIND.items():
        calls += [replace(call, path=call.path | {"citation_id": f"{{{name}}}"}) for call in about_one]
        calls += get("conflict", f"stage={stage}", citation_id=f"{{{name}}}")
    if viewer == "unblinded":
        calls = [call for call in calls if call.name in REVEALING and call.query.get("format", ["csv"]) == ["csv"]]
        return [call for call in calls if "sort" not in call.query]
    if viewer == "lead":  # these are slow, and drawn from the same figures as the pages and tables
        calls = [call for call in calls if call.name != "overview_chart" and call.query not in DRAWN]
    return calls + CHARTS + ALL_ASSIGNED


def opine(world, decision, reason, remark):
    colleague = world.members["colleague"]
    ids = world.ids
    for name, stage in (dict.fromkeys(ALSO_BLIND, Stage.ABSTRACT) | BLIND).items():
        vote(colleague, ids[name], "maybe" if remark else "exclude", stage, reason_id=ids["reason"])
        vote(colleague, ids[name], decision, stage, reason_id=ids[reason], seconds=5)
        if remark:
            notes.add_note(colleague, ids[name], remark, stage)
            bulk_actions.start(colleague, pool.records(colleague.project).filter(pk=ids[name]), "tag", tag=remark)
    vote(world.members["reviewer"], ids["blind_pilot"], "include")  # who has now finished, and is shown the results
    answer_as_colleague(ids, decision + remark)
    answer_as_language_model(colleague.project, ids, keeps=decision == "include")
    lead = world.members["lead"]
    lead.refresh_from_db()
    refreshing.request_estimate(lead)
    invented.catch_up(colleague.project)
    assert estimates.latest_for(lead).current, "or the lead's pages would be alike for want of an estimate"


def answer_as_language_model(project, ids, keeps):
    """It would keep the unread citation in both histories, since a lead is told how many of those it would keep."""
    awaiting_a_vote = {ids[name]: 0.9 if keeps else 0.1 for name in ["blind_abstract", *ALSO_BLIND]}
    answers = store_answers(project, awaiting_a_vote | {ids["unread"]: 0.95 if keeps else 0.55})
    for answer in answers:
        answer.verdicts = [verdict | {"answer": "yes" if keeps else "unclear"} for verdict in answer.verdicts]
    ModelAnswer.objects.bulk_update(answers, ["verdicts"])


def seen_by(visitor, calls, ids):
    def described(answer):
        assert answer.status < 500, "two error pages are alike, and prove nothing"
        headers = [f"{name}: {answer.headers.get(name)}" for name in ("Location", "Content-Disposition")]
        return _RANDOM.sub("", "\n".join([str(answer.status), *headers, *answer.messages, answer.text]))

    return {name: described(visitor.send(call, ids)) for name, call in {str(call): call for call in calls}.items()}


def reset_ids():
    """PostgreSQL does not roll its counters back."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


def history(world, *opinions):
    with rolled_back():
        reset_ids()
        opine(world, *opinions)
        answers = {role: seen_by(visitor, walk(role), world.ids) for role, visitor in world.visitors.items()}
        team.set_blind(world.members["lead"], blind=False)
        team.set_blind(world.users["lead"].memberships.get(project=world.ids["extraction_project"]), blind=False)
        return answers | {"unblinded": seen_by(world.visitors["lead"], walk("unblinded"), world.ids)}


@pytest.fixture(scope="module")
def differences(django_db_setup, django_db_blocker, tmp_path_factory):
    """For each viewer, the calls whose answers differ, with the two answers."""
    with django_db_blocker.unblock(), invented.site(tmp_path_factory.mktemp("files")):
        world = invented.build()
        world.visitors = {role: Visitor(world.users[role]) for role in ALLOWED}
        with time_machine.travel(timezone.now(), tick=False):
            one = history(world, "include", "reason", "secret")
            other = history(world, "exclude", "other_reason", "")
    return {
        viewer: {call: (text, other[viewer][call]) for call, text in answers.items() if text != other[viewer][call]}
        for viewer, answers in one.items()
    }


def diff(one, other):
    lines = difflib.unified_diff(one.splitlines(), other.splitlines(), n=0, lineterm="")
    return "\n".join(line[:300] for line in list(lines)[2:14])


def test_every_route_is_compared():
    assert {call.name for call in walk("reviewer")} | {"demo"} == set(parameters())


@pytest.mark.parametrize("viewer", ALLOWED)
def test_a_blind_member_gets_the_same_answers_from_both(differences, viewer):
    leaks = [f"{call}\n{diff(*pair)}" for call, pair in differences[viewer].items() if call not in ALLOWED[viewer]]
    assert not leaks, "\n\n".join(leaks)


@pytest.mark.parametrize("viewer", ALLOWED)
def test_no_exception_is_listed_needlessly(differences, viewer):
    assert set(ALLOWED[viewer]) <= set(differences[viewer])


@pytest.mark.parametrize("viewer", ALLOWED)
def test_hands_differ_only_in_the_order_of_unread_citations(differences, viewer):
    one, other = (json.loads(text.splitlines()[-1]) for text in differences[viewer][str(*ALL_ASSIGNED)])
    unread = 3
    second_votes = one.pop("assigned")[:-unread]
    assert second_votes
    assert other.pop("assigned")[:-unread] == second_votes
    assert one == other


def test_an_unblinded_lead_can_tell_them_apart(differences):
    assert {call.split()[1] for call in differences["unblinded"]} == REVEALING
