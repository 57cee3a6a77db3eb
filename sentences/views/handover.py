"""Export what was extracted and judged: to a manuscript, to RevMan and to R."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path

from screening.access import Action
from screening.downloads import download
from screening.models import Member
from screening.views.base import paged, project_view
from sentences.formats.handover import files, revman
from sentences.queries import bias
from sentences.queries.extraction import progress
from sentences.queries.extraction.progress import Status
from sentences.queries.handover import settled


@project_view(Action.VIEW)
def handover(request: HttpRequest, member: Member) -> HttpResponse:
    form = progress.extraction_form(member.project)
    statuses = [study.status for study in progress.of_included(form)] if form else []
    done = statuses.count(Status.DONE)
    context = {
        "form": form,
        "done": done,
        "unfinished": len(statuses) - done,
        "has_results": done and form and form.definition.outcome_word,
        "has_judgements": any(progress.done(tool) for tool in bias.forms(member.project)),
    }
    return render(request, "sentences/handover/files.html", context)


@project_view(Action.VIEW)
def revman_check(request: HttpRequest, member: Member) -> HttpResponse:
    review = settled.review(member)
    package = revman.prepare(review)
    context = {"has_studies": bool(review.studies), "package": package, "page": paged(request, package.notes)}
    return render(request, "sentences/handover/revman.html", context)


@project_view(Action.VIEW)
def handover_file(request: HttpRequest, member: Member, slug: str) -> HttpResponseBase:
    if slug not in files.OFFERS:
        raise Http404
    try:
        content = files.make(settled.review(member), slug)
    except files.HeldBack as error:
        messages.error(request, str(error))
        return redirect("revman_check", member.project_id)
    return download(member, slug, files.OFFERS[slug].extension, iter([content]))


urlpatterns = [
    path("extraction/export/", handover, name="handover"),
    path("extraction/export/revman/", revman_check, name="revman_check"),
    path("extraction/export/files/<slug:slug>/", handover_file, name="handover_file"),
]
