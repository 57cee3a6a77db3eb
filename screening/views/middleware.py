"""What every request gets: security headers, a check on signing in, and errors in plain words."""

import logging
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from screening.errors import UserError
from screening.forms.fields import LARGEST_ID
from screening.queries import per_request
from screening.services.core.outages import is_outage

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"


def response_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_POLICY)
        add_never_cache_headers(response)
        return response

    return middleware


def asking_once(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "GET":
            return get_response(request)
        with per_request.only_reading():
            return get_response(request)

    return middleware


class RequireSignIn(LoginRequiredMiddleware):
    """It handles outages too: reading the session meets one first, and `process_exception` sees only views' errors."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        try:
            return super().process_view(request, *view)
        except Exception as error:
            if not is_outage(error):
                raise
            return _unavailable(error)


class ExplainErrors(MiddlewareMixin):
    """Show a `UserError` where the user is, so that views need not catch it."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, arguments: dict[str, Any]) -> None:
        if any(isinstance(value, int) and value > LARGEST_ID for value in arguments.values()):
            raise Http404  # SQLite cannot even be asked for it

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_outage(error):
            return _unavailable(error)
        if not isinstance(error, UserError):
            return None
        if request.headers.get("HX-Request") or not request.accepts("text/html"):
            return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=422)
        back = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(back, {request.get_host()}):
            messages.error(request, str(error))
            return redirect(back)
        return render(request, "422.html", {"exception": error}, status=422)


def _unavailable(error: Exception) -> HttpResponse:
    logger.error("The database or the disk is unavailable: %s", error)
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "5"})
