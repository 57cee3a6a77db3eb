"""Uploading and previewing files, and each import's own page."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from screening.access import Action
from screening.errors import UserError
from screening.forms.imports import earlier_decisions
from screening.forms.imports.earlier_decisions import LateDecisionsForm
from screening.forms.imports.files import DraftForm, EditDetailsForm
from screening.forms.imports.typed_reference import ReferenceForm
from screening.models import Member, Source
from screening.queries import duplicates, pool
from screening.queries.imports import search_runs
from screening.queries.imports import sources as queries
from screening.queries.stopping import totals
from screening.services.core import storage
from screening.services.imports import sources, typed_references
from screening.views.base import cleaned, errors_shown_on, paged, project_view


@project_view(Action.VIEW)
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    rows = queries.with_jobs(project)
    unfinished = (Source.Status.IMPORTING, Source.Status.FAILED)
    context = {
        "rows": rows,
        "under_way": [(source, job) for source, job in rows if job or source.status in unfinished],
        "finished": [source for source, _ in rows if source.status in (Source.Status.DONE, Source.Status.UNDONE)],
        "busy": any(job and job.is_pending for _, job in rows),
        "drafts": _drafts(member).count(),
        "size": pool.citations(project).count(),
        "screening_has_begun": totals.screening_has_begun(project),
        "doubtful": duplicates.doubtful(project).count(),
    }
    return render(request, "screening/imports/index.html", context)


@require_POST
@project_view(Action.MANAGE)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    accepted = take_files(request, member)
    return go_to(request, reverse("preview_imports" if accepted else "imports", args=[member.project_id]))


def sent_files(request: HttpRequest) -> list[UploadedFile]:
    files = request.FILES.getlist("files")
    if not files:
        raise UserError("Choose a file to import.")
    return files


def take_files(request: HttpRequest, lead: Member) -> bool:
    """Keep the uploads as drafts, with a message for each that is refused. Returns whether any was kept."""
    accepted = False
    for file in sent_files(request):
        try:
            sources.upload(lead, file, file.name or "upload")
            accepted = True
        except UserError as error:
            messages.error(request, str(error))
    return accepted


def go_to(request: HttpRequest, target: str) -> HttpResponse:
    return HttpResponseClientRedirect(target) if request.headers.get("HX-Request") else redirect(target)


@project_view(Action.MANAGE)
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    drafts = list(_drafts(member))
    if request.method == "POST":  # only the files that the page showed
        drafts = [source for source in drafts if str(source.pk) in request.POST.getlist("source")]
    removed = next((source for source in drafts if str(source.pk) == request.POST.get("remove")), None)
    if removed:
        drafts.remove(removed)
        sources.discard(removed)
    forms = []
    for source in drafts:
        try:
            forms.append(DraftForm(source, request.POST or None))
        except storage.MissingFile as error:  # left here, it would keep every later upload from being imported
            messages.error(request, str(error))
            sources.discard(source)
    if not forms:
        return redirect("imports", member.project_id)
    if "start" in request.POST and all(form.is_valid() for form in forms):
        for form in forms:
            sources.start(form.source, **form.arguments())
        return redirect("imports", member.project_id)
    return render(request, "screening/imports/preview.html", {"forms": forms})


@project_view(Action.MANAGE)
def add_reference(request: HttpRequest, member: Member) -> HttpResponse:
    form = ReferenceForm(request.POST or None)
    if form.is_valid():
        with errors_shown_on(form):
            typed_references.add(member, **form.arguments())
            messages.success(request, "Adding the reference. If the project has it already, it counts as a duplicate.")
            return redirect("imports", member.project_id)
    return render(request, "screening/imports/reference.html", {"form": form})


@project_view(Action.VIEW)
def detail(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    finished = member.project.sources.filter(status__in=[Source.Status.DONE, Source.Status.UNDONE])
    source = get_object_or_404(finished, pk=source_id)
    return _detail_page(request, member, source, EditDetailsForm(source))


def _detail_page(request: HttpRequest, member: Member, source: Source, form: EditDetailsForm) -> HttpResponse:
    may_bring = member.leads and queries.may_bring_decisions(source)
    context = {
        "source": source,
        "siblings": queries.parts(source.split_from or source).exclude(pk=source.pk).defer("rejections"),
        "repeated": search_runs.repeats(member.project).of(source) if not source.sha256 else 0,
        "late_decisions": LateDecisionsForm(source) if may_bring else None,
        "page": paged(request, source.rejections, 100),
        "form": form,
        "undoing": queries.undoing(source) if member.leads and source.status == Source.Status.DONE else None,
    }
    return render(request, "screening/imports/detail.html", context)


@require_POST
@project_view(Action.MANAGE)
def describe(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    source = _source(member, source_id)
    form = EditDetailsForm(source, request.POST)
    if not form.is_valid():
        return _detail_page(request, member, source, form)
    if edits := form.edits():
        sources.describe(member, source, **edits)
    messages.success(request, "Saved the search details.")
    return redirect("import", member.project_id, source_id)


@require_POST
@project_view(Action.MANAGE)
def bring_decisions(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    source = _source(member, source_id)
    choice = earlier_decisions.chosen(cleaned(LateDecisionsForm(source, request.POST)))
    sources.bring_decisions(member, source, choice)
    return redirect("imports", member.project_id)


@require_POST
@project_view(Action.MANAGE)
def retry(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    sources.retry(_source(member, source_id))
    return redirect("imports", member.project_id)


@require_POST
@project_view(Action.MANAGE)
def discard(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    sources.discard(_source(member, source_id))
    return redirect("imports", member.project_id)


@require_POST
@project_view(Action.MANAGE)
def undo(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    sources.undo(member, _source(member, source_id))
    return redirect("imports", member.project_id)


@require_POST
@project_view(Action.MANAGE)
def redo(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    sources.redo(member, _source(member, source_id))
    return redirect("imports", member.project_id)


def _source(member: Member, source_id: int) -> Source:
    return get_object_or_404(member.project.sources, pk=source_id)


def _drafts(member: Member) -> QuerySet[Source]:
    return member.project.sources.filter(status=Source.Status.DRAFT, created_by=member).order_by("id")


urlpatterns = [
    path("imports/", imports, name="imports"),
    path("imports/upload/", upload, name="upload_imports"),
    path("imports/preview/", preview, name="preview_imports"),
    path("imports/reference/", add_reference, name="add_reference"),
    path("imports/<int:source_id>/", detail, name="import"),
    path("imports/<int:source_id>/details/", describe, name="describe_import"),
    path("imports/<int:source_id>/decisions/", bring_decisions, name="bring_decisions"),
    path("imports/<int:source_id>/retry/", retry, name="retry_import"),
    path("imports/<int:source_id>/discard/", discard, name="discard_import"),
    path("imports/<int:source_id>/undo/", undo, name="undo_import"),
    path("imports/<int:source_id>/redo/", redo, name="redo_import"),
]
