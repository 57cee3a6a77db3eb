"""The pages outside any project, and the admin's."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.calls.base import FIRST_ARCHIVE, export, get, post


def archive():
    return SimpleUploadedFile("project.zip", FIRST_ARCHIVE.read_bytes())


CALLS = [
    *get("healthz"),
    *get("home", "page=1"),
    *get("help"),
    *get("help_page", name="admins"),
    *get("api_docs"),
    *get("new_project"),
    *post("new_project", {"name": "Another review"}),
    *post("project_from_files", {"files": export}),
    *post("demo"),
    *get("import_archive"),
    *post("import_archive", {"file": archive}),
    *get("deleted_projects"),
    *post("recover_project", project_id="{deleted_project}"),
    *get("site_admin"),
    *get("admin_users", "q=e&page=1"),
    *post("admin_set_active"),
    *post("admin_set_admin", {"on": "on"}),
    *post("admin_reset_link"),
    *post("admin_remove_totp"),
    *post("admin_make_link", {"label": "A colleague"}),
    *post("admin_revoke_link"),
    *get("admin_jobs", "page=1", "state=failed"),
    *post("admin_retry_job", job_id="{failed_job}"),
    *get("admin_backups"),
    *post("admin_backups", {"folder": "", "days": "7"}),
    *post("admin_back_up_now"),
    *get("admin_services"),
    *post("admin_set_openalex_key", {"key": "invented"}),
    *post("admin_test_openalex_key"),
    *post("admin_set_link_resolver", {"address": "https://other.example/openurl"}),
    *get("admin_vocabularies"),
    *post("admin_vocabularies", {"file": export}),
    *post("admin_remove_vocabulary"),
]
