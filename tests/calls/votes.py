"""Reading, pilots, conflicts and the library."""

from screening import formats
from screening.queries.search import library
from tests.calls.base import FILTERS, each, get, post
from tests.world import HOSTILE


def entry(kind, **fields):
    return {"user": "{self}", "entries": [{"key": "k", "kind": kind, "citation": "{unread}", **fields}]}


CALLS = [
    *get("screen"),
    *post("exchange", entry("vote", decision="exclude", reason="{reason}", seconds=3), entry("note", text="Hm")),
    *post("exchange", entry("tag", text="hm"), {"user": "{self}", "want": 2, "have": ["{unread}"]}),
    *get("terms"),
    *post("terms", {"terms": "wheeze", "side": "include"}),
    *get("suggested_terms"),
    *post("remove_term"),
    *get("pilots"),
    *get("pilot"),
    *post(
        "start_pilot", {"size": "1", "participants": ["{a_screener}", "{another}"]}, project_id="{stoppable_project}"
    ),
    *post("close_pilot"),
    *post("excuse_from_pilot", member_id="{colleague}"),
    *get("conflicts", "last={conflict}&page=1", "stage=fulltext", *each("show", ["resolved", "stranded"])),
    *get("agreement"),
    *get("conflict", "", "stage=fulltext", citation_id="{conflict}"),
    *post("resolve", {"choice": "exclude:{reason}", "seen": "{seen}"}, citation_id="{conflict}"),
    *post("reconsider", {"choice": "exclude:{reason}", "seconds": "3"}, citation_id="{conflict}"),
    *get("library", "", *FILTERS, "stage=fulltext", *each("sort", library.SORTS)),
    *post("bulk_action", {"kind": "tag", "tag": "hm", "citation": ["{unread}"]}),
    *post("bulk_action", {"kind": "exclude", "reason": "{reason}", "everything": "99"}, query="status=unread"),
    *post("undo_bulk_action"),
    *get("history", "stage=abstract&decision=include&page=1"),
    *get("citation"),
    *post("citation_vote", {"decision": "exclude", "stage": "abstract", "reason_id": "{reason}"}),
    *get("notes"),
    *post("edit_note", {"text": f"{HOSTILE} edited"}),
    *post("share_note"),
    *post("delete_note"),
    *get("correct_citation"),
    *post("correct_citation", {"title": HOSTILE, "authors": HOSTILE, "year": "2001", "doi": "10.5555/x", "pmid": "1"}),
    *post("restore_citation", {"field": "title"}),
    *post("citation_tag", {"text": "hm"}),
    *post("citation_untag", {"text": HOSTILE}),
    *post("citation_abstract", {"text": "Found"}, citation_id="{no_abstract}"),
    *get("export", "", *each("format", formats.MEDIA_TYPES), "format=csv&stage=fulltext"),
    *get("export", *(f"{query}&format=csv" for query in FILTERS[2:])),
]
