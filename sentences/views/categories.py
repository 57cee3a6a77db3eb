"""The page on which a team merges and renames the map's categories."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.models import Member
from screening.views.base import cleaned, errors_shown_on, paged, project_view, status_of
from sentences.forms.evidence import CategoryNameForm, CategorySearchForm
from sentences.queries.categories import listed
from sentences.rules.categories import MAP_ROLES
from sentences.services import categories

PAGE_SIZE = 200


@project_view(Action.VIEW)
def map_categories(request: HttpRequest, member: Member) -> HttpResponse:
    return _page(request, member, CategoryNameForm())


@require_POST
@project_view(Action.SCREEN)
def name_category(request: HttpRequest, member: Member) -> HttpResponse:
    naming = CategoryNameForm(request.POST)
    if naming.is_valid():
        given = naming.cleaned_data
        with errors_shown_on(naming, "name"):
            category = categories.merge(member, given["role"], given["categories"], given["name"])
            messages.success(request, f"The map now shows “{category.name}”.")
            return _back(request, member)
    return _page(request, member, naming)


@require_POST
@project_view(Action.SCREEN)
def split_category(request: HttpRequest, member: Member, category_id: int) -> HttpResponse:
    categories.split(member, category_id)
    return _back(request, member)


def _page(request: HttpRequest, member: Member, naming: CategoryNameForm) -> HttpResponse:
    form = CategorySearchForm(request.GET)
    asked = cleaned(form)
    role = asked["role"] or MAP_ROLES[0]
    context = {
        "form": form,
        "naming": naming,
        "role": role,
        "page": paged(request, listed(member.project, role, asked["containing"]), PAGE_SIZE),
        "synonyms_job": None if naming.is_bound else categories.update_synonyms(member.project),
    }
    return render(request, "sentences/categories.html", context, status=status_of(naming))


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(reverse("map_categories", args=[member.project_id], query=request.GET))


urlpatterns = [
    path("evidence/categories/", map_categories, name="map_categories"),
    path("evidence/categories/name/", name_category, name="name_category"),
    path("evidence/categories/<int:category_id>/split/", split_category, name="split_category"),
]
