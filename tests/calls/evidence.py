"""The evidence table and map, and tagging."""

from tests.calls.base import each, get, post
from tests.world import HOSTILE

CALLS = [
    *get("evidence", "", "q=asthma&population=children&size_from=1&sort=study&page=1"),
    *get("evidence_map", "top=10"),
    *get("evidence_export", *each("format", ["csv", "xlsx", "docx"])),
    *get("study"),
    *get("next_study"),
    *post("correct_sentence", {"stamp": "{sentence_stamp}", "do": "confirm"}),
    *post(
        "correct_sentence", {"stamp": "{sentence_stamp}", "do": "mark", "start": "2", "end": "9", "label": "outcome"}
    ),
    *post("correct_cell", {"entry": ["pain", HOSTILE], "primary": "0", "seen": "wheeze"}, column="outcome"),
    *post("correct_cell", {"stamp": "{design_stamp}", "value": "rct"}, column="design"),
    *post("correct_cell", {"stamp": "{size_stamp}", "value": "12"}, column="sample_size"),
    *get("map_categories", "", "role=outcome&containing=a&page=1"),
    *post("name_category", {"role": "intervention", "categories": ["budesonide"], "name": HOSTILE}),
    *post("split_category"),
    *post("confirm_study", {"stamp": "{study_stamp}"}),
    *get("tagging"),
    *post("tag_ahead"),
    *get("training_data"),
    *get("highlights"),
]
