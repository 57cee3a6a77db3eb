"""Pages that keep themselves up to date, through templates/screening/live.html."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from screening.models import Member
from screening.queries import remembered
from screening.queries.stopping import estimates, review_progress
from screening.services.ranking import refreshing


def live(
    request: HttpRequest, member: Member, template: str, context: Callable[[], dict[str, Any]], *also_watch: object
) -> HttpResponse:
    """A page about the review's progress, or nothing for a poll that has already seen it as it is.

    It also asks the workers for a new estimate if the member's is behind. `also_watch` joins the page's fingerprint.
    """
    lines_logged = remembered.changes(member.project).lines
    estimate = None
    if estimates.is_watched_by(member):
        latest = estimates.latest_for(member)
        refreshing.request_estimate_if_behind(member.project, latest)
        estimate = latest.estimate
    fingerprint = review_progress.fingerprint(member, lines_logged, estimate, *also_watch)
    if request.headers.get("HX-Request") and request.GET.get("seen") == fingerprint:
        return HttpResponse(status=204)
    return render(request, template, {"fingerprint": fingerprint, **context()})
