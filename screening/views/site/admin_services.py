"""The admin's page for services outside the site: OpenAlex, a language model and the library's link resolver."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from screening.errors import UserError
from screening.forms.outside_services import LanguageModelForm, LinkResolverForm, OpenAlexKeyForm
from screening.services.core import outside_services, site_settings
from screening.services.language_model import allowance, server
from screening.services.site import service_checks
from screening.views.base import cleaned
from screening.views.site.admin import admin_view


@require_safe
@admin_view
def services(request: HttpRequest) -> HttpResponse:
    language_model = server.configured()
    this_month = allowance.current()
    initial: dict[str, object] = {"parallel": server.parallel_requests(), "monthly_limit": this_month.limit}
    if language_model:
        initial |= {"address": language_model.address, "name": language_model.model}
    context = {
        "has_model": language_model is not None,
        "has_model_key": bool(language_model and language_model.key),
        "model_form": LanguageModelForm(initial=initial),
        "allowance": this_month,
        "has_key": outside_services.has_openalex_key(),
        "key_form": OpenAlexKeyForm(),
        "resolver_form": LinkResolverForm(initial={"address": outside_services.link_resolver()}),
    }
    return render(request, "screening/admin/services.html", context)


@require_POST
@admin_view
def set_openalex_key(request: HttpRequest) -> HttpResponse:
    if "remove" in request.POST:
        site_settings.write_secret(outside_services.OPENALEX_KEY, "")
        messages.success(request, "The key is removed. Nothing more is sent to OpenAlex.")
    else:
        site_settings.write_secret(outside_services.OPENALEX_KEY, cleaned(OpenAlexKeyForm(request.POST))["key"])
        messages.success(request, "The key is saved. Test it to be sure that OpenAlex accepts it.")
    return redirect("admin_services")


@require_POST
@admin_view
def try_openalex_key(request: HttpRequest) -> HttpResponse:
    return _show_check(request, service_checks.openalex_key)


@require_POST
@admin_view
def set_language_model(request: HttpRequest) -> HttpResponse:
    values = cleaned(LanguageModelForm(request.POST))
    before = server.configured()
    server.save(values["address"], values["name"], values["key"] or None, values["parallel"])
    allowance.set_limit(values["monthly_limit"])
    if before and before.key and before.address != values["address"] and not values["key"]:
        messages.warning(
            request, "Saved without a key: the old one was for another address. Enter one if it is needed."
        )
    else:
        messages.success(request, "The model is saved. Test it to be sure that it answers.")
    return redirect("admin_services")


@require_POST
@admin_view
def remove_language_model(request: HttpRequest) -> HttpResponse:
    server.remove()
    messages.success(request, "The language model and its key are removed. Nothing more is sent to it.")
    return redirect("admin_services")


@require_POST
@admin_view
def try_language_model(request: HttpRequest) -> HttpResponse:
    return _show_check(request, service_checks.language_model)


@require_POST
@admin_view
def set_link_resolver(request: HttpRequest) -> HttpResponse:
    site_settings.write(outside_services.LINK_RESOLVER, cleaned(LinkResolverForm(request.POST))["address"])
    messages.success(request, "Saved.")
    return redirect("admin_services")


def _show_check(request: HttpRequest, check: Callable[[], str]) -> HttpResponse:
    try:
        messages.success(request, check())
    except UserError as error:
        messages.error(request, str(error))
    return redirect("admin_services")


urlpatterns = [
    path("admin/services/", services, name="admin_services"),
    path("admin/services/openalex/", set_openalex_key, name="admin_set_openalex_key"),
    path("admin/services/openalex/test/", try_openalex_key, name="admin_test_openalex_key"),
    path("admin/services/language-model/", set_language_model, name="admin_set_language_model"),
    path("admin/services/language-model/remove/", remove_language_model, name="admin_remove_language_model"),
    path("admin/services/language-model/test/", try_language_model, name="admin_test_language_model"),
    path("admin/services/link-resolver/", set_link_resolver, name="admin_set_link_resolver"),
]
