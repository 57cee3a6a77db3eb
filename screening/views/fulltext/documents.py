"""Uploading, matching and serving PDFs."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.errors import UserError
from screening.formats.readers.pdf import LARGEST_PDF
from screening.forms.fulltext import CitationForm, PdfForm
from screening.models import Document, Member, Upload
from screening.queries.fulltext import fulltext_list
from screening.queries.job_status import unfinished_job
from screening.services.core import storage
from screening.services.fulltext import documents
from screening.views.base import cleaned, paged, project_view
from screening.views.votes import deciding

# The type is fixed and never sniffed, so only a PDF viewer opens the bytes, and those keep a file's scripts out of our
# origin. The policy is a second lock. It has no `sandbox`, under which Chrome and Safari will not show a PDF.
PDF_HEADERS = {
    "Content-Security-Policy": "script-src 'none'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'",
    "X-Frame-Options": "SAMEORIGIN",
    "X-Content-Type-Options": "nosniff",
}


@project_view(Action.VIEW)
def document(request: HttpRequest, member: Member, document_id: int) -> FileResponse:
    return _serve(get_object_or_404(fulltext_list.documents(member.project), pk=document_id))


@require_POST
@project_view(Action.SCREEN)
def attach(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = deciding.citation_or_404(member, citation_id)
    values = cleaned(PdfForm(request.POST, request.FILES))
    replacing = get_object_or_404(citation.documents, pk=values["replacing"]) if values["replacing"] else None
    documents.attach(member, citation.pk, values["file"], replacing)
    return redirect("fulltext_report", member.project_id, citation.pk)


@require_POST
@project_view(Action.SCREEN)
def remove(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    unwanted = get_object_or_404(fulltext_list.documents(member.project), pk=document_id)
    documents.remove(member, unwanted)
    return redirect("fulltext_report", member.project_id, unwanted.citation_id)


@project_view(Action.VIEW)
def uploads(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    page = paged(request, project.uploads.exclude(problem="").order_by("id"), 20)
    context = {
        "job": unfinished_job(project, "match_pdfs"),
        "page": page,
        "loose": fulltext_list.with_candidates(project, list(page)),
        "recent": fulltext_list.documents(project).select_related("citation__reference").order_by("-id")[:30],
        "missing": fulltext_list.in_tab(project, "missing").count(),
        "largest": LARGEST_PDF // 2**20,
    }
    return render(request, "screening/fulltext/uploads.html", context)


@require_POST
@project_view(Action.SCREEN)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    if "files" not in request.FILES:
        raise UserError("Choose one or more PDFs.")
    documents.upload(member, request.FILES.getlist("files"))
    return redirect("pdf_uploads", member.project_id) if request.accepts("text/html") else HttpResponse(status=204)


@require_POST
@project_view(Action.SCREEN)
def match_again(request: HttpRequest, member: Member) -> HttpResponse:
    documents.match_again(member)
    return redirect("pdf_uploads", member.project_id)


@project_view(Action.VIEW)
def loose_file(request: HttpRequest, member: Member, upload_id: int) -> FileResponse:
    return _serve(get_object_or_404(member.project.uploads.exclude(file=""), pk=upload_id))


@require_POST
@project_view(Action.SCREEN)
def assign(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    waiting = get_object_or_404(member.project.uploads.exclude(problem=""), pk=upload_id)
    documents.assign(member, waiting, cleaned(CitationForm(request.POST))["citation"])
    messages.success(request, f"Attached {waiting.name}.")
    return redirect("pdf_uploads", member.project_id)


@require_POST
@project_view(Action.SCREEN)
def discard(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    documents.discard(member, get_object_or_404(member.project.uploads, pk=upload_id))
    return redirect("pdf_uploads", member.project_id)


def _serve(row: Document | Upload) -> FileResponse:
    with storage.reading(row.file, row.name) as stored:
        file = stored.open("rb")
    name = row.name if row.name.lower().endswith(".pdf") else f"{row.name}.pdf"
    return FileResponse(file, filename=name, content_type="application/pdf", headers=PDF_HEADERS)


urlpatterns = [
    path("fulltext/<int:citation_id>/attach/", attach, name="attach_pdf"),
    path("fulltext/files/<int:document_id>/", document, name="pdf"),
    path("fulltext/files/<int:document_id>/remove/", remove, name="remove_pdf"),
    path("fulltext/pdfs/", uploads, name="pdf_uploads"),
    path("fulltext/pdfs/send/", upload, name="upload_pdfs"),
    path("fulltext/pdfs/match/", match_again, name="match_pdfs"),
    path("fulltext/pdfs/<int:upload_id>/", loose_file, name="loose_pdf"),
    path("fulltext/pdfs/<int:upload_id>/assign/", assign, name="assign_pdf"),
    path("fulltext/pdfs/<int:upload_id>/discard/", discard, name="discard_pdf"),
]
