"""Retractions, versions, linked reports, assigned full texts and digests."""

from tests.calls.base import get, post
from tests.world import HOSTILE

_LIVING = {"project_id": "{living_project}"}
_PAIR = {"first": "{companion}", "second": "{other_companion}"}
CALLS = [
    *get("retractions", "page=1", **_LIVING),
    *get("retractions"),
    *post("check_retractions", {"watched": "on"}),
    *post("stop_watching_retractions", **_LIVING),
    *post("note_retractions", **_LIVING),
    *get("overview", **_LIVING),
    *get("versions", **_LIVING),
    *get("versions"),
    *post("freeze_version", {"note": HOSTILE, "check_retractions": "on"}),
    *get("version", **_LIVING),
    *get("version_file", "format=csv", slug="included", **_LIVING),
    *post("withdraw_version", **_LIVING),
    *get("companions", "page=1", **_LIVING),
    *post("decide_companions", _PAIR, _PAIR | {"dismiss": ""}, **_LIVING),
    *post("suggest_companions_again", **_LIVING),
    *get("api:get_retractions", **_LIVING),
    *post("api:check_retractions", **_LIVING),
    *post("api:watch_retractions", {"watched": False}, method="PATCH", **_LIVING),
    *get("api:list_versions", "limit=10&offset=0", **_LIVING),
    *post("api:freeze_version", {"note": HOSTILE}, **_LIVING),
    *post("api:withdraw_version", {"withdrawn": True}, method="PATCH", **_LIVING),
    *get("api:get_version_news", **_LIVING),
    *get("api:get_version_file", "format=csv", slug="included", **_LIVING),
    *get("api:list_companions", **_LIVING),
    *post("api:link_companions", _PAIR, **_LIVING),
    *post("api:dismiss_companions", _PAIR, **_LIVING),
    *post("api:suggest_companions_again", **_LIVING),
    *get("assigned_reports", "page=1", "show=nobody", "show={colleague}"),
    *get("assigned_reports", **_LIVING),
    *post("assign_reports", {"people": ["{colleague}"], "citations": ["{no_pdf}"]}),
    *post("take_reports_back", member_id="{assignee}", **_LIVING),
    *get("api:list_assigned_reports", "limit=10&offset=0"),
    *get("api:list_assigned_reports", **_LIVING),
    *post("api:assign_reports", {"members": ["{colleague}"], "citations": ["{no_pdf}"]}),
    *post("api:take_reports_back", member_id="{assignee}", **_LIVING),
    *post("set_digest", {"frequency": "never"}),
    *get("api:get_digest"),
    *post("api:change_digest", {"frequency": "never"}, method="PATCH"),
]
