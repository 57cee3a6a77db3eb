from pathlib import PurePath

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from screening import access
from screening.forms.projects import ProtocolForm
from screening.services import agenda, projects
from screening.services.standing import standing
from screening.views import imports
from screening.views.base import paged, signed_in

PROJECTS_A_PAGE = 24


def home(request: HttpRequest) -> HttpResponse:
    members = access.memberships(request.user).order_by("-project_id")
    page = paged(request, members, PROJECTS_A_PAGE)
    reviews = []
    for member in page:
        now = standing(member)
        awaiting = agenda.tasks(member, now)
        reviews.append((member, now, awaiting, agenda.next_task(member, now, awaiting)))
    return render(request, "screening/home.html", {"reviews": reviews, "page": page})


def new_project(request: HttpRequest) -> HttpResponse:
    form = ProtocolForm(request.POST or None)
    if form.is_valid():
        return redirect(projects.create(signed_in(request), **form.cleaned_data).project)
    return render(request, "screening/new_project.html", {"form": form})


@require_POST
def project_from_files(request: HttpRequest) -> HttpResponse:
    """The short way in: a project named after the first file, which can be renamed later."""
    files = imports.sent_files(request)
    lead = projects.create(signed_in(request), name=PurePath(files[0].name or "").stem[:200] or "Untitled review")
    if imports.take_files(request, lead):
        return imports.go_to(request, reverse("preview_imports", args=[lead.project_id]))
    lead.project.delete()
    return imports.go_to(request, reverse("home"))


urlpatterns = [
    path("", home, name="home"),
    path("projects/new/", new_project, name="new_project"),
    path("projects/new/from-files/", project_from_files, name="project_from_files"),
]
