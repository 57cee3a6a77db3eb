"""What every project page shares."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from accounts.models import User
from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.models import Member

View = Callable[..., HttpResponseBase]


def project_view(may: Action) -> Callable[[Callable[Concatenate[HttpRequest, Member, ...], HttpResponseBase]], View]:
    """Give a view the signed-in `member` in place of `project_id`. Templates find it as `me`: see project.html."""

    def decorate(view: Callable[Concatenate[HttpRequest, Member, ...], HttpResponseBase]) -> View:
        @wraps(view)
        def authorised(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            member = access.member(request.user, project_id, may)
            request.member = member  # type: ignore[attr-defined]
            return view(request, member, **arguments)

        return authorised

    return decorate


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # LoginRequiredMiddleware saw to it
    return request.user


def paged(request: HttpRequest, items: Any, size: int = 50) -> Page:
    """The page that parts/pager.html's links ask for."""
    return Paginator(items, size).get_page(request.GET.get("page"))


def query_without(request: HttpRequest, name: str) -> str:
    """The query string that drops one filter, and so starts again from the first page."""
    return urlencode([pair for pair in request.GET.lists() if pair[0] not in (name, "page")], doseq=True)


def back_to_list(request: HttpRequest, member: Member, route: str) -> HttpResponse:
    """For an export whose search or filters have a mistake: the list shows it, in the field where it can be mended."""
    if "format" in request.GET:
        messages.error(request, "Nothing was exported. Correct the search or the filters, then export again.")
    return redirect(f"{reverse(route, args=[member.project_id])}?{query_without(request, 'format')}")


def chosen(request: HttpRequest, name: str, choices: Container[str], default: str) -> str:
    """A query parameter that picks one of a page's tabs or lists. Any other value gives the default."""
    asked = request.GET.get(name, "")
    return asked if asked in choices else default


def status_of(*shown: forms.BaseForm) -> int:
    """For a page that shows its forms' errors."""
    return 422 if any(form.errors for form in shown) else 200


@contextmanager
def errors_shown_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """If a service refuses what a form holds, the view goes on below this block, with the reason on the form."""
    try:
        yield
    except UserError as error:
        form.add_error(field, str(error))


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The values of a small form that has no page of its own on which to show its errors."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise UserError(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
    return form.cleaned_data
