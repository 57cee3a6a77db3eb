import csv
import io
import re
from dataclasses import replace

import pytest
from django.urls import resolve, reverse
from django.utils import timezone

from screening.models import Project
from screening.services.projects import team
from tests import world as invented
from tests.calls import CALLS, FIRST
from tests.permissions.matrix import IN, MATRIX, OK, ROLES
from tests.routes import Visitor, parameters
from tests.unlogged import STARTING_AN_IMPORT, logged_tables

pytestmark = pytest.mark.django_db

IN_THE_TEAM = ("observer", "reviewer", "adjudicator", "lead")
NOWHERE = 987_654_321
IN_A_PROJECT = [call for call in CALLS if "project_id" in call.arguments and call.name != "recover_project"]
# Allowed, but with nothing to change in the world as it is.
IDLE = ("account_", "mfa_", "disconnect_provider", "admin_reset_link", "admin_remove_totp", "join", "next_sheet")
IDLE += ("admin_test_openalex_key", "admin_test_language_model", "api:cancel_suggestions")
# A POST that passes over an id it does not know, as when a colleague has just dealt with it.
FORGIVING = {"preview_imports", "exchange", "api:mark_known", "unmark_known"}
PICTURES = [{"format": ["png"]}, {"format": ["pdf"]}]


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock(), invented.site(tmp_path_factory.mktemp("files")):
        built = invented.build()
        built.elsewhere = invented.review(built.users)[1]  # with the same team, so only the id itself is out of place
        team.set_blind(built.members["lead"], blind=False)  # or the archive is withheld
        built.visitors = {role: Visitor(built.users.get(role)) for role in ROLES}
        yield built


def outcome(answer):
    if answer.status == 401 or answer.headers.get("Location", "").startswith(reverse("account_login")):
        return IN
    return OK if answer.status < 400 else answer.status


def entitled(call):
    """The role with the most rights of those that may make a call."""
    return next((role for role in reversed(ROLES) if MATRIX[call.key][role] == OK), "lead")


def misses_the_log(call, answer):
    """Such a change would leave a remembered report out of date."""
    needs_a_line = answer.changed & logged_tables() and call.name not in STARTING_AN_IMPORT
    return needs_a_line and "screening_event" not in answer.changed


def forbidden_links(page, role):
    offered = {f"GET {resolve(path).view_name}" for path in re.findall(r'href="(/(?!static)[^"?#]*)', page)}
    return sorted(key for key in offered if key in MATRIX and MATRIX[key][role] == 403)


def test_every_route_is_in_the_matrix_and_has_a_call():
    assert {key.split()[1] for key in MATRIX} == set(parameters())
    assert set(MATRIX) == set(FIRST)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_can_do_what_the_matrix_says_and_is_neither_allowed_nor_offered_more(world, role):
    faults = []
    for key, call in FIRST.items():
        expected = MATRIX[key][role]
        if call.name == "demo" and expected == OK and role != "stranger":
            continue  # it takes a while, and asks for nothing but a sign-in
        answer = world.visitors[role].send(call, world.ids)
        if outcome(answer) != expected:
            faults.append(f"{call}: {outcome(answer)}, not {expected}")
        elif answer.changed and (expected != OK or call.method == "GET"):
            faults.append(f"{call} changed {answer.changed}")
        elif expected == OK and call.method != "GET" and not answer.changed and not call.name.startswith(IDLE):
            faults.append(f"{call} did nothing, so its refusals prove nothing: {answer.messages}")
        elif misses_the_log(call, answer):
            faults.append(f"{call} changed {answer.changed} without a line in the audit log")
        if expected == OK and call.method == "GET" and not call.is_api and role in IN_THE_TEAM:
            faults += [f"{call.name} offers a link to {key}" for key in forbidden_links(answer.text, role)]
    assert not faults, "\n".join(faults)


def test_a_method_that_the_matrix_does_not_list_changes_nothing(world):
    paths = {}  # the API has a name for each method of a path
    for call in FIRST.values():
        paths.setdefault(replace(call, query={}).url(world.ids), []).append(call)
    faults = []
    for calls in paths.values():
        call = calls[0]
        for method in {"GET", "POST", "DELETE"} - {each.method for each in calls}:
            answer = world.visitors[entitled(call)].send(replace(call, method=method), world.ids)
            if answer.changed or answer.status >= 500 or (method == "GET" and answer.status != 405):
                faults.append(f"{method} {call.name}: {answer.status}, changed {answer.changed}")
    assert not faults, "\n".join(faults)


def test_only_a_lead_decides_in_bulk(world):
    [call] = [call for call in CALLS if call.body.get("everything")]
    statuses = {role: world.visitors[role].send(call, world.ids).status for role in ("reviewer", "adjudicator", "lead")}
    assert statuses == {"reviewer": 403, "adjudicator": 403, "lead": 302}


def test_an_id_from_another_project_is_as_unknown_as_one_that_does_not_exist(world):
    faults = []
    for call in IN_A_PROJECT:
        visitor = world.visitors[entitled(call)]
        for name in call.placeholders() - {"self"}:
            if not isinstance(world.ids[name], int) or name.endswith("project"):
                continue
            foreign = visitor.send(call, world.ids | {name: world.elsewhere[name]})
            unknown = visitor.send(call, world.ids | {name: NOWHERE})
            alike = [
                (answer.status, re.sub(r'\d+|name="csrfmiddlewaretoken" value="\w+"', "", answer.text))
                for answer in (foreign, unknown)
            ]
            in_path = f"{{{name}}}" in call.arguments.values()
            must_refuse = (call.method != "GET" or in_path) and call.name not in {
                *FORGIVING,
                "job_status",
                "next_study",
            }
            changed = foreign.changed - (
                {"screening_claim"} if "want" in call.body else set()
            )  # it is assigned citations
            if alike[0] != alike[1] or changed or (must_refuse and foreign.status < 400):
                faults.append(f"{call} with another project's {name}: {foreign.status}, changed {foreign.changed}")
    assert not faults, "\n".join(faults)


def test_a_deleted_project_is_not_found(world):
    Project.objects.update(deleted_at=timezone.now())
    lead = world.visitors["lead"]
    answers = {call.key: lead.send(call, world.ids) for call in FIRST.values() if call in IN_A_PROJECT}
    answers["join"] = world.visitors["stranger"].send(FIRST["POST join"], world.ids)
    assert {key: answer.status for key, answer in answers.items() if answer.status != 404 or answer.changed} == {}
    assert "hostile" not in lead.send(FIRST["GET api:list_projects"], world.ids).text


def test_a_browser_cannot_be_made_to_change_anything_from_another_site(world):
    forged = {role: Visitor(world.users[role], csrf=True) for role in ("lead", "reviewer", "admin")}
    for visitor in forged.values():
        visitor.token = {}  # the browser sends its cookies by itself, and nothing more
    calls = [call for call in FIRST.values() if call.method != "GET"]
    answers = {call.key: (call.is_api, forged[entitled(call)].send(call, world.ids)) for call in calls}
    refused = {key for key, (is_api, answer) in answers.items() if answer.status == (401 if is_api else 403)}
    assert refused == set(answers)


def test_a_token_does_not_open_the_pages(world):
    token = world.visitors["lead"].token
    assert outcome(world.visitors["anonymous"].send(FIRST["GET library"], world.ids, **token)) == IN


def test_an_admin_sees_nothing_of_a_project(world):
    admin = world.visitors["admin"]
    for key in ("GET home", "GET admin_jobs", "GET deleted_projects", "GET api:list_projects"):
        page = admin.send(FIRST[key], world.ids).text
        assert page.count("hostile") == (not key.startswith("GET api"))  # the admin's own name


def test_absurd_ids_are_refused_without_a_server_error(world):
    faults = []
    for call in FIRST.values():
        for name in call.placeholders() - {"self"}:
            if isinstance(world.ids[name], int):
                answer = world.visitors[entitled(call)].send(call, world.ids | {name: 10**30})
                if answer.status >= 500 or answer.changed:
                    faults.append(f"{call} with a huge {name}: {answer.status}, changed {answer.changed}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("junk", ["a\0b", "-" + "9" * 30, "²\r\n" + invented.HOSTILE], ids=["NUL", "number", "text"])
def test_junk_in_any_value_gives_no_server_error(world, junk):
    faults = []
    tried = set()
    for call in CALLS:
        for spoilt in call.with_each_value(junk):
            fields = tuple(name for name, value in (spoilt.query | spoilt.body).items() if repr(junk) in repr(value))
            if (call.key, fields) in tried and call.name != "exchange":
                continue
            tried.add((call.key, fields))
            answer = world.visitors[entitled(call)].send(spoilt, world.ids)
            if answer.status >= 500 or _is_markup(answer):
                faults.append(f"{spoilt}: {answer.status}")
    assert not faults, "\n".join(faults)


def test_half_a_character_in_json_gives_no_server_error(world):
    calls = [call for call in CALLS if call.sends_json]
    spoilt = [each for call in calls for each in replace(call, query={}).with_each_value("\ud83d")]
    assert [str(call) for call in spoilt if world.visitors["lead"].send(call, world.ids).status >= 500] == []


def test_junk_in_a_link_or_a_token_gives_no_server_error(world):
    nobody = world.visitors["anonymous"]
    reset = FIRST["GET account_reset_password_from_key"]
    assert nobody.send(replace(reset, path={"uidb36": "z" * 13, "key": "a\0b"}), world.ids).status == 200
    assert nobody.send(FIRST["GET api:list_projects"], world.ids, Authorization="Bearer \xff\0").status == 401


def test_what_people_type_stays_text_and_no_page_changes_anything(world):
    faults = []
    shown = set()
    for call in CALLS:
        if call.query in PICTURES or call.name == "demo":
            continue
        answer = world.visitors[entitled(call)].send(call, world.ids)
        kind = answer.headers.get("Content-Type", "")
        cells = [cell for row in csv.reader(io.StringIO(answer.text)) for cell in row] if "csv" in kind else []
        formula = any(cell.startswith("=") for cell in cells) or ("spreadsheet" in kind and "<f>" in answer.text)
        if formula or _is_markup(answer) or (call.method == "GET" and answer.changed) or answer.status >= 500:
            faults.append(f"{call}: {answer.status}, changed {answer.changed}")
        if "hostile" in answer.text:
            shown.add(kind.partition(";")[0])
    assert not faults, "\n".join(faults)
    assert shown >= {"text/html", "text/csv", "image/svg+xml", "application/json"}


def _is_markup(answer):
    kind = answer.headers.get("Content-Type", "")
    carries_cards = '"cards"' in answer.text
    return ("html" in kind or "xml" in kind or carries_cards) and "<hostile" in answer.text
