"""The language model, on abstracts and on papers."""

from tests.calls.base import EXTRACTING, get, post

_ADVISED = {"project_id": "{language_model_project}"}
_AGREED = {"address": "{model_address}", "model": "{model_name}"}
_PAPERS_GO_TO = {"host": "{model_host}", "model": "{model_name}"}
CALLS = [
    *post(
        "admin_set_language_model",
        {"model-address": "{model_address}", "model-name": "m", "model-parallel": "2", "model-monthly_limit": "500"},
    ),
    *post("admin_remove_language_model"),
    *post("send_nominations", {"among": "unread"}, **_ADVISED),
    *post("withdraw_nominations", {"among": "exclusions"}, **_ADVISED),
    *get("api:list_nominations", **_ADVISED),
    *post("api:send_nominations", {"among": "unread"}, **_ADVISED),
    *post("api:withdraw_nominations", {"among": "exclusions"}, **_ADVISED),
    *post("admin_test_language_model"),
    *get("language_model", **_ADVISED),
    *get("language_model"),
    *get("citation", citation_id="{model_conflict}", **_ADVISED),
    *get("conflict", citation_id="{model_conflict}", **_ADVISED),
    *post("try_language_model", _AGREED, **_ADVISED),
    *post("look_at_model_trial", **_ADVISED),
    *post("turn_language_model_on", _AGREED, **_ADVISED),
    *post("turn_language_model_off", **_ADVISED),
    *post("reread_skipped", **_ADVISED),
    *post("show_model_answers", {"shown": ""}, **_ADVISED),
    *get("api:get_language_model", **_ADVISED),
    *post("api:try_language_model", _AGREED, **_ADVISED),
    *post("api:look_at_model_trial", **_ADVISED),
    *post("api:turn_language_model_on", _AGREED, **_ADVISED),
    *post("api:turn_language_model_off", **_ADVISED),
    *post("api:reread_skipped", **_ADVISED),
    *post("api:show_model_answers", {"shown_before_voting": True}, method="PATCH", **_ADVISED),
    *get("model_accuracy", "difference=extra&page=1&briefing={briefing}", "difference=missed_study", **_ADVISED),
    *get("model_accuracy"),
    *get("api:get_model_accuracy", "briefing={briefing}", **_ADVISED),
    *get("api:list_model_differences", "difference=extra&briefing={briefing}&limit=10&offset=0", **_ADVISED),
    *get("paper_consent", **EXTRACTING),
    *post("change_paper_consent", {"do": "stop"}, {"do": "allow", **_PAPERS_GO_TO}, **EXTRACTING),
    *get("suggestions_status", **EXTRACTING),
    *post("ask_for_suggestions", {"do": "ask"}, {"do": "cancel"}, **EXTRACTING),
    *get("api:get_paper_consent", **EXTRACTING),
    *post("api:change_paper_consent", {"allowed": False, **_PAPERS_GO_TO}, method="PATCH", **EXTRACTING),
    *get("api:get_suggestions", **EXTRACTING),
    *post("api:ask_for_suggestions", **EXTRACTING),
    *post("api:cancel_suggestions", **EXTRACTING),
    *get("api:list_model_answers", "limit=10&offset=0", "citation={model_conflict}", **_ADVISED),
]
