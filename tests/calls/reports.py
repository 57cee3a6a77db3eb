"""The report and simulations."""

from tests.calls.base import STOPPED, each, export, get, post
from tests.world import HOSTILE

CALLS = [
    *get("reports", "", *each("format", ["svg", "png", "pdf", "docx"])),
    *post("previous_review", {"previous_studies": "3", "previous_reports": "4"}),
    *get("methods", "", "format=txt", "format=docx"),
    *get("methods", **STOPPED),
    *get("search_appendix", "", *each("format", ["csv", "xlsx", "docx"])),
    *get("ongoing_table", "", "format=docx"),
    *get("awaiting_table", "", "format=csv"),
    *get("api:get_report"),
    *get("api:get_report_file", "format=csv", slug="searches"),
    *get("included_table", "", *each("format", ["csv", "xlsx", "docx"])),
    *get("excluded_table", "", *each("format", ["csv", "xlsx", "docx"])),
    *get("simulations"),
    *post("simulations", {"file": export, "strategies": ["random"], "repeats": "1", "batch": "5"}),
    *get("simulation"),
    *get("simulation_chart", "format=csv", slug="yield"),
    *post("simulation_columns", {"label_column": HOSTILE}, simulation_id="{failed_simulation}"),
    *get("simulation", simulation_id="{failed_simulation}"),
    *post("remove_simulation"),
]
