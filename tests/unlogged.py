"""Which tables may change without a line in the audit log, and so without `queries.remembered` noticing."""

from django.apps import apps

_UNLOGGED = {
    *("Note", "Tag", "BulkAction", "Claim", "Job", "Term", "PaperRequest", "Upload", "Digest"),
    *("RetractionFinding", "Ranking", "Estimate", "Insight", "Simulation", "SiteSetting", "Vocabulary", "Heartbeat"),
    "MonthlyUse",
}
# These change unlogged too, but not in a way that a remembered query can tell.
HARMLESS = {
    "screening_job",  # only the stamp reads it
    "screening_modelrun",  # a run that a vote names never changes
    "screening_project",  # the stamp holds its fields
    "screening_savedsearch",  # its query never changes
    "screening_member",  # names and looks
}
# The routes that change an import before it is finished, when no query counts it.
STARTING_AN_IMPORT = {"upload_imports", "preview_imports", "add_reference", "retry_import", "discard_import"}
STARTING_AN_IMPORT |= {"rerun_search", "api:start_import", "api:add_reference"}


def logged_tables():
    models = apps.get_app_config("screening").get_models(include_auto_created=True)
    return {model._meta.db_table for model in models if model.__name__ not in _UNLOGGED} - HARMLESS
