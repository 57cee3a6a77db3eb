"""The full-text list, and the page on which a report is assessed."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from screening.access import Action
from screening.errors import UserError
from screening.forms.fulltext import CitationForm
from screening.forms.library.search import CitationSearchForm
from screening.models import Document, Member, Stage
from screening.queries.fulltext import assigned_reports, fulltext_list, missing_papers, studies
from screening.queries.fulltext.companions import suggestions
from screening.queries.votes import conflicts, open_work
from screening.rules.consensus import OPEN, Decision, State
from screening.services.core import outside_services
from screening.services.fulltext import assessing, companions
from screening.views import looks
from screening.views.base import chosen, cleaned, paged, project_view, status_of
from screening.views.votes import deciding

STAGE = Stage.FULLTEXT


@require_safe
@project_view(Action.VIEW)
def reports(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    companions.request_search(project)
    sizes = fulltext_list.tab_sizes(project)
    first_with_reports = next((name for name, size in sizes.items() if size), "open")
    show = chosen(request, "show", sizes, first_with_reports)
    offered = [name for name, size in sizes.items() if size or name == show or name not in fulltext_list.SELDOM_USED]
    form = CitationSearchForm(request.GET)
    citations = fulltext_list.in_tab(project, show)
    found = fulltext_list.matches(project, citations, **form.cleaned_data) if form.is_valid() else citations.none()
    page = paged(request, fulltext_list.with_latest_note(member, fulltext_list.listed(found)))
    cases = conflicts.cases(member, STAGE, page)
    papers = missing_papers.among(project, [each.pk for each in page], outside_services.link_resolver())
    context = {
        "form": form,
        "show": show,
        "tabs": [(name, fulltext_list.TABS[name], sizes[name]) for name in offered],
        "sizes": sizes,
        "is_empty": not any(sizes.values()),
        "page": page,
        "cases": cases,
        "rows": [(case, papers.get(case.citation.pk)) for case in cases],
        "suggested_links": len(suggestions(project)),
        "included": studies.counts(project),
        "for_me": member.screens and open_work.reports_for(member).count(),
        "assigned_to_me": assigned_reports.loads(project).get(member.pk),
        "with_colleagues": member.screens and open_work.reports_with_colleagues(member).count(),
        "loose": project.uploads.exclude(problem="").count(),
        **deciding.just_decided(request, member, STAGE),
    }
    return render(request, "screening/fulltext/reports.html", context, status=status_of(form))


@project_view(Action.VIEW)
def report(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = deciding.citation_or_404(member, citation_id)
    context = deciding.panel(request, member, STAGE, citation)
    documents = context["documents"]
    reached = citation.abstract_state == State.INCLUDED
    may_change = member.screens and reached
    study = studies.reports(member.project, citation)
    papers = {} if documents else missing_papers.among(member.project, [citation.pk], outside_services.link_resolver())
    context |= {
        "paper": papers.get(citation.pk),
        "reached": reached,
        "has_fulltext_work": documents or citation.fulltext_state != State.UNREAD,
        "may_change": may_change,
        "may_vote": may_change and (citation.fulltext_state in OPEN or context["own_vote"]),
        "shown": _document_shown(request, documents),
        "study": study if len(study) > 1 else [],
    }
    if context.get("last") and citation.fulltext_state in OPEN and not context["study"]:
        looks.show_no_votes(request)  # so that undoing the last decision from here leaves the member blind
    return render(request, "screening/fulltext/report.html", context)


@require_POST
@project_view(Action.SCREEN)
def next_report(request: HttpRequest, member: Member, citation_id: int | None = None) -> HttpResponse:
    skip = None if citation_id is None else deciding.citation_or_404(member, citation_id).pk
    takes_over = "take_over" in request.POST
    assigned = assessing.take_over(member) if takes_over else assessing.next_report(member, skip)
    if assigned is None:
        messages.info(request, "No report is free for you just now.")
    elif assigned == skip:
        messages.info(request, "This is the only report that awaits you.")
    return _redirect_to(member, assigned)


@require_POST
@project_view(Action.SCREEN)
def assess(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = deciding.citation_or_404(member, citation_id)
    ballot = deciding.submitted(request, member, STAGE, citation).ballot(STAGE)
    assessing.assess(member, citation_id, ballot)
    if ballot.decision == Decision.WITHDRAWN:
        return _redirect_to(member, citation.pk)
    return _redirect_to(member, assessing.next_report(member), last=citation.pk)


@project_view(Action.VIEW)
def find(request: HttpRequest, member: Member) -> HttpResponse:
    """Choices for a picker. Each is a button, which submits the form that it lands in."""
    text = request.GET.get("q", "").replace("\0", " ").strip()
    context: dict[str, object] = {"text": text}
    try:
        context["choices"] = fulltext_list.listed(fulltext_list.suggestions(member.project, text))[:8] if text else []
    except UserError as error:
        context["error"] = error
    return render(request, "screening/fulltext/choices.html", context)


@require_POST
@project_view(Action.SCREEN)
def link(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = deciding.citation_or_404(member, citation_id)
    assessing.link(member, citation.pk, cleaned(CitationForm(request.POST))["citation"])
    return _redirect_to(member, citation.pk)


@require_POST
@project_view(Action.SCREEN)
def unlink(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    assessing.unlink(member, deciding.citation_or_404(member, citation_id).pk)
    return _redirect_to(member, citation_id)


@require_POST
@project_view(Action.SCREEN)
def make_main(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    assessing.make_main(member, deciding.citation_or_404(member, citation_id).pk)
    return _redirect_to(member, citation_id)


def _document_shown(request: HttpRequest, documents: list[Document]) -> Document | None:
    """The PDF that the address names, or else the first."""
    for document in documents:
        if str(document.pk) == request.GET.get("file"):
            return document
    return documents[0] if documents else None


def _redirect_to(member: Member, citation_id: int | None, **query: int) -> HttpResponse:
    if citation_id is None:
        return redirect(reverse("fulltext", args=[member.project_id], query=query))
    return redirect(reverse("fulltext_report", args=[member.project_id, citation_id], query=query))


urlpatterns = [
    path("fulltext/", reports, name="fulltext"),
    path("fulltext/next/", next_report, name="next_report"),
    path("fulltext/find/", find, name="find_report"),
    path("fulltext/<int:citation_id>/", report, name="fulltext_report"),
    path("fulltext/<int:citation_id>/skip/", next_report, name="skip_report"),
    path("fulltext/<int:citation_id>/assess/", assess, name="assess_report"),
    path("fulltext/<int:citation_id>/link/", link, name="link_report"),
    path("fulltext/<int:citation_id>/unlink/", unlink, name="unlink_report"),
    path("fulltext/<int:citation_id>/main/", make_main, name="main_report"),
]
