"""The check before stopping: citations that several included studies cite, but that are not included."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.models import Member
from screening.queries import lookups
from screening.queries.job_status import unfinished_job
from screening.rules.consensus import State
from screening.services.core import outside_services
from screening.services.lookups import looking_up
from screening.services.votes import second_looks
from screening.views.base import paged, project_view


@project_view(Action.VIEW)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    shown = paged(request, lookups.cited_by_includes(project))
    rows = lookups.with_citations(project, list(shown))
    referrals = second_looks.latest(project, [citation.pk for citation, _ in rows]) if member.leads else {}
    context = {
        "has_key": outside_services.has_openalex_key(),
        "coverage": lookups.coverage(project),
        "job": unfinished_job(project, "fetch_links"),
        "page": shown,
        "rows": [(citation, studies, referrals.get(citation.pk)) for citation, studies in rows],
        "may_send": member.leads and any(citation.abstract_state == State.EXCLUDED for citation, _ in rows),
    }
    return render(request, "screening/stop/links.html", context)


@require_POST
@project_view(Action.MANAGE)
def fetch(request: HttpRequest, member: Member) -> HttpResponse:
    looking_up.ask_for_links(member)
    return redirect("link_check", member.project_id)


urlpatterns = [
    path("stop/links/", page, name="link_check"),
    path("stop/links/fetch/", fetch, name="fetch_links"),
]
