"""A stored file can go missing, as when a backup is restored without it. People are told, and nothing else breaks."""

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from screening import report_files
from screening.errors import UserError
from screening.models import Document, Source, VersionFile
from screening.queries.fulltext.companions import is_out_of_date
from screening.services.fulltext import companions, documents
from screening.services.imports import sources
from screening.services.living import versions
from tests import pdfs
from tests.factories import record, work
from tests.living.helpers import included
from tests.state_machine.observations import copy_through_an_archive

MISSING = "is missing from this server"
EXPORT = b"title\nAn invented trial\n"


@pytest.mark.parametrize("through_an_archive", [False, True])
def test_a_missing_pdf_is_named_and_holds_up_no_job(team, as_, through_an_archive):
    [row] = included(team, record(1))
    default_storage.delete(documents.attach(team.lead, row.pk, pdfs.pdf()).file.name)
    lead = copy_through_an_archive(team.project) if through_an_archive else team.lead
    document = Document.objects.get(citation__project=lead.project)

    for route in ("pdf", "paper_text"):
        assert MISSING in as_(lead).get(reverse(route, args=[lead.project_id, document.pk])).text
    companions.request_search(lead.project)
    work()
    assert not is_out_of_date(lead.project)


def test_a_missing_file_of_a_frozen_version_is_named(team, as_, monkeypatch):
    monkeypatch.setattr(report_files, "FORMATS", {"included": ("csv",)})
    included(team, record(1))
    versions.start(team.lead, check_retractions=False)
    work()
    stored = VersionFile.objects.get()
    default_storage.delete(stored.file.name)

    answer = as_(team.ann).get(reverse("version_file", args=[team.project.pk, stored.version_id, "included"]))

    assert MISSING in answer.text


def test_a_draft_without_its_file_does_not_block_the_next_upload(team, as_):
    lost = sources.upload(team.lead, ContentFile(EXPORT), "lost.csv", glance=True)
    default_storage.delete(lost.file.name)
    sources.upload(team.lead, ContentFile(EXPORT + b"Another\n"), "next.csv")

    page = as_(team.lead).get(reverse("preview_imports", args=[team.project.pk]))

    assert f"lost.csv {MISSING}" in page.text
    assert [form.source.name for form in page.context["forms"]] == ["next.csv"]


def test_an_archived_import_without_its_file_is_not_taken_for_a_pubmed_search(team):
    source = sources.upload(team.lead, ContentFile(EXPORT), "embase.csv")
    Source.objects.update(status=Source.Status.FAILED, query="asthma/exp")
    default_storage.delete(source.file.name)
    copy = copy_through_an_archive(team.project).project.sources.get()

    with pytest.raises(UserError, match="did not come with the project's archive"):
        sources.retry(copy)
