"""What there is to read about a study."""

from collections import defaultdict
from typing import NamedTuple

from screening.models import Document, Project, Reference
from screening.queries import pool
from screening.queries.fulltext import studies


class Report(NamedTuple):
    citation_id: int
    reference: Reference
    documents: list[Document]


def of_study(project: Project, citation_id: int) -> list[Report]:
    """Each report of this citation's study with its PDFs, the main report first."""
    reports = studies.reports(project, pool.main_copy(project, citation_id))
    documents = defaultdict(list)
    for document in Document.objects.filter(citation__in=reports).order_by("id"):
        documents[document.citation_id].append(document)
    return [Report(report.pk, report.reference, documents[report.pk]) for report in reports]
