"""The reports that have no PDF: fetching the free ones, and asking the library for the rest."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.downloads import download
from screening.forms.fulltext import PapersForm
from screening.models import Event, Member
from screening.queries.fulltext import missing_papers
from screening.queries.job_status import unfinished_job
from screening.rules.wording import counted
from screening.services.core import outside_services
from screening.services.fulltext import open_access, paper_requests
from screening.views.base import chosen, cleaned, paged, project_view

_TABS = {"all": ("All", None), "unrequested": ("Not requested", False), "requested": ("Requested", True)}


@project_view(Action.VIEW)
def listing(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    missing = missing_papers.missing(project)
    in_tab = {name: missing_papers.having_request(missing, requested) for name, (_, requested) in _TABS.items()}
    show = chosen(request, "show", _TABS, "all")
    resolver = outside_services.link_resolver()
    to = chosen(request, "format", missing_papers.EXPORT_FORMATS, "")
    if to:
        what = "missing-papers" if show == "all" else f"missing-papers-{show}"
        return download(member, what, to, missing_papers.write(in_tab[show], resolver, to))
    page = paged(request, missing_papers.listed(in_tab[show]))
    context = {
        "show": show,
        "tabs": [(name, label, in_tab[name].count()) for name, (label, _) in _TABS.items()],
        "page": page,
        "papers": [missing_papers.Paper(citation, resolver) for citation in page],
        "any_missing": missing.exists(),
        "has_key": outside_services.has_openalex_key(),
        "has_resolver": bool(resolver),
        "automatic": open_access.is_automatic(project),
        "job": unfinished_job(project, "fetch_pdfs"),
        "fetched": project.events.filter(kind=Event.Kind.FULLTEXT, detail__has_key="free_pdfs").last(),
        "loose": project.uploads.exclude(problem="").count(),
    }
    return render(request, "screening/fulltext/missing.html", context)


@require_POST
@project_view(Action.MANAGE)
def fetch(request: HttpRequest, member: Member) -> HttpResponse:
    open_access.ask(member)
    return redirect("missing_papers", member.project_id)


@require_POST
@project_view(Action.MANAGE)
def fetch_automatically(request: HttpRequest, member: Member) -> HttpResponse:
    open_access.set_automatic(member, on="on" in request.POST)
    return redirect("missing_papers", member.project_id)


@require_POST
@project_view(Action.SCREEN)
def mark_requested(request: HttpRequest, member: Member) -> HttpResponse:
    requested = "take_back" not in request.POST
    changed = paper_requests.mark(member, cleaned(PapersForm(request.POST))["citation"], requested=requested)
    messages.success(request, f"Marked {counted(changed, 'paper')} as {'requested' if requested else 'not requested'}.")
    show = chosen(request, "show", _TABS, "all")
    return redirect(reverse("missing_papers", args=[member.project_id], query={"show": show}))


urlpatterns = [
    path("fulltext/missing/", listing, name="missing_papers"),
    path("fulltext/missing/fetch/", fetch, name="fetch_pdfs"),
    path("fulltext/missing/automatic/", fetch_automatically, name="fetch_pdfs_automatically"),
    path("fulltext/missing/requested/", mark_requested, name="request_papers"),
]
