"""A project's overview, settings, team, stop and audit log."""

from tests.calls.base import STOPPED, each, get, post
from tests.world import HOSTILE

CALLS = [
    *get("overview", "seen=0", *each("tab", ["reviewers", "sources", "second-look", "details"])),
    *get("project_progress"),
    *get("overview_chart", *each("format", ["csv", "svg", "png"]), slug="includes-found"),
    *post("send_second_look", {"citation": ["{excluded}"], "reviewer": "{adjudicator}"}),
    *get("settings"),
    *post("settings", {"name": "Renamed", "question": "Why?"}),
    *get("process"),
    *post("process", {"second_votes": "all", "fulltext_reviewers": "1", "blind": "on"}),
    *get("learning"),
    *post(
        "learning",
        {"recall_target": "90", "confidence": "90", "stop_rule": "hypergeometric", "strategy": "random"}
        | {"batch_size": "5", "seed": "2"},
    ),
    *get("reasons"),
    *post("reasons", {"reasons": "Too old"}),
    *get("project_data"),
    *post("export_archive"),
    *get("download_archive"),
    *post("delete_project", {"name": HOSTILE}),
    *get("team"),
    *post("invite", {"role": "lead", "label": "A colleague"}),
    *post("revoke_invitation"),
    *post("change_member", {"role": "lead"}, member_id="{colleague}"),
    *post("remove_member", member_id="{colleague}"),
    *post("offer_place", member_id="{vacant}"),
    *post("unblind"),
    *get("job_status"),
    *post("retry_job", job_id="{failed_job}"),
    *post("cancel_job"),
    *get("stop"),
    *get("stop", **STOPPED),
    *post("confirm_stop", {"reason": "Out of time"}, project_id="{stoppable_project}"),
    *post("pause"),
    *post("own_look", **STOPPED),
    *post("resume", **STOPPED),
    *post("draw_audit", {"size": "1"}, **STOPPED),
    *get("stop_record", **STOPPED),
    *get("audit", "page=1", "kind=vote&person={colleague}&date_from=2020-01-01&date_to=2999-01-01"),
    *get("audit", "citation={blind_abstract}", *each("format", ["csv", "xlsx"])),
]
