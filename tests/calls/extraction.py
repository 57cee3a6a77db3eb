"""Extracting data, and handing it over."""

from tests.calls.base import EXTRACTING, get, post
from tests.world import HOSTILE

_FREE = EXTRACTING | {"citation_id": "{free_study}"}
_DISPUTED = EXTRACTING | {"citation_id": "{disputed_study}"}
_ALIKE = EXTRACTING | {"citation_id": "{alike_study}"}
_AGREED = EXTRACTING | {"citation_id": "{agreed_study}"}
_ANSWER = {"value": HOSTILE, "quotes": [{"text": HOSTILE, "page": 2}]}
_CHANGES = {"changes": [{"key": "study/setting", "answer": _ANSWER}]}
_QUESTION = {"label": HOSTILE, "kind": "choice", "section": HOSTILE, "guidance": HOSTILE}
CALLS = [
    *get("extraction"),
    *post("set_up_extraction", {"source": "trial", "reviewers": 2}, {"source": "project-{extraction_project}"}),
    *get("edit_form", **EXTRACTING),
    *post("edit_form", {"do": "remove age"}, {"do": "up age"}, {"do": "add_from", "source": "scoping"}, **EXTRACTING),
    *get("edit_question", "key=design", "scope=arm", "section=Methods", **EXTRACTING),
    *post("edit_question", _QUESTION | {"new_choices": HOSTILE}, **EXTRACTING),
    *get("edit_outcome", "", "key={review_outcome}", **EXTRACTING),
    *post("edit_outcome", {"name": "Death", "layout": "events"}, **EXTRACTING),
    *post("set_reviewers", {"reviewers": 1}, **EXTRACTING),
    *get("form_studies", "", "show=mine&q=2001&page=1", **EXTRACTING),
    *post("next_sheet", **EXTRACTING),
    *post("share_out", {"people": ["{extractor}"], "studies": ["{free_study}"]}, **EXTRACTING),
    *get("study_record", **_AGREED),
    *get("study_record", citation_id="{begun_study}", **EXTRACTING),
    *post("take_study", **_FREE),
    *get("sheet", **EXTRACTING),
    *get("sheet", sheet_id="{finished_sheet}", **EXTRACTING),
    *post("save_sheet", _CHANGES, **EXTRACTING),
    *post("change_sheet", {"do": "finish_rest"}, {"do": "set_aside"}, **EXTRACTING),
    *get("consensus", "", "all=1", **_DISPUTED),
    *post("save_consensus", _CHANGES, **_DISPUTED),
    *post("close_consensus", {"do": "agree"}, **_ALIKE),
    *get("api:list_forms"),
    *get("api:list_forms", **EXTRACTING),
    *post("api:create_form", {"template": "diagnostic", "reviewers": 1}, {"copy_from": "{extraction_project}"}),
    *post("api:change_form", {"reviewers": 1}, method="PATCH", **EXTRACTING),
    *post("api:add_question", _QUESTION | {"choices": [HOSTILE]}, **EXTRACTING),
    *post("api:change_question", _QUESTION | {"choices": [HOSTILE]}, method="PATCH", key="age", **EXTRACTING),
    *post("api:add_review_outcome", {"name": "Death", "layout": "events"}, **EXTRACTING),
    *post("api:change_review_outcome", {"name": "Death"}, method="PATCH", key="{review_outcome}", **EXTRACTING),
    *post("api:assign_studies", {"members": ["{extractor}"], "studies": ["{free_study}"]}, **EXTRACTING),
    *get("api:list_extracted", "limit=10&offset=0", **EXTRACTING),
    *post("api:take_sheet", **_FREE),
    *get("api:get_sheet", **EXTRACTING),
    *post("api:change_answers", _CHANGES, method="PATCH", **EXTRACTING),
    *post("api:finish_sheet", {"rest_not_reported": True}, **EXTRACTING),
    *post("api:reopen_sheet", sheet_id="{finished_sheet}", **EXTRACTING),
    *post("api:set_sheet_aside", **EXTRACTING),
    *get("api:get_consensus", **_DISPUTED),
    *post("api:decide_differences", _CHANGES, method="PATCH", **_DISPUTED),
    *post("api:agree_consensus", **_ALIKE),
    *post("api:reopen_consensus", **_AGREED),
    *get("handover", **EXTRACTING),
    *get("handover"),
    *get("revman_check", "", "page=1", **EXTRACTING),
    *get("methods", **EXTRACTING),
    *get("handover_file", slug="tidy", **EXTRACTING),
    *get("handover_file", slug="characteristics", **EXTRACTING),
    *get("api:check_for_revman", **EXTRACTING),
    *get("api:export_extracted", slug="revman", **EXTRACTING),
]
