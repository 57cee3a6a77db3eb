"""Risk of bias."""

from tests.calls.base import EXTRACTING, get, post
from tests.world import HOSTILE

_OWN_TOOL = EXTRACTING | {"form_id": "{bias_form}"}
_QUADAS = EXTRACTING | {"form_id": "{quadas_form}"}
CALLS = [
    *get("bias"),
    *get("bias", **EXTRACTING),
    *get("add_bias_tool"),
    *post("add_bias_tool", {"tool": "own", "name": HOSTILE, "new_domains": HOSTILE, "reviewers": "2"}),
    *get("edit_bias_tool", **_QUADAS),
    *get("edit_bias_tool", **_OWN_TOOL),
    *post("edit_bias_tool", {"reviewers": "2", "d1_guidance": HOSTILE, "d2_new_questions": HOSTILE}, **_QUADAS),
    *post("remove_bias_tool", form_id="{unused_form}", **EXTRACTING),
    *get("bias_figures", "", "outcome=Death&page=1", **_OWN_TOOL),
    *get("bias_figures", **_QUADAS),
    *get("bias_download", "format=csv", slug="robvis", **_OWN_TOOL),
    *get("bias_download", "format=svg", slug="traffic-lights", **_OWN_TOOL),
    *get("bias_download", "format=svg", slug="summary", **_OWN_TOOL),
    *get("sheet", sheet_id="{bias_sheet}", **EXTRACTING),
    *get("study_record", form_id="{bias_form}", citation_id="{agreed_study}", **EXTRACTING),
    *get("api:list_bias_tools"),
    *get("api:list_bias_tools", **EXTRACTING),
    *post("api:add_bias_tool", {"tool": "own", "name": HOSTILE, "domains": [HOSTILE], "reviewers": 1}),
    *get("api:list_bias_assessments", "limit=10&offset=0", "outcome=Death", **_OWN_TOOL),
    *get("api:get_bias_file", "format=csv", slug="robvis-applicability", **_QUADAS),
]
