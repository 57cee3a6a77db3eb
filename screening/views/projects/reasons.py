"""Add, rename, reorder, retire and merge the reasons for exclusion."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from screening.access import Action
from screening.forms.projects.reasons import ReasonsForm
from screening.models import Member
from screening.queries.votes.reasons import exclusions
from screening.services.projects import reasons
from screening.views.base import errors_shown_on, project_view, status_of


@project_view(Action.MANAGE)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    form = ReasonsForm(request.POST or None, member.project)
    if form.is_valid():
        with errors_shown_on(form):
            _save(member, form)
            messages.success(request, "Saved, and noted in the audit log.")
            return redirect(request.path)
    used = exclusions(member.project)
    context = {
        "form": form,
        "listed": [(reason, form.name_of(reason), used[reason.pk]) for reason in form.listed],
        "unlisted": [(reason, used[reason.pk]) for reason in form.every_reason if reason.retired],
    }
    return render(request, "screening/settings/reasons.html", context, status=status_of(form))


@transaction.atomic
def _save(lead: Member, form: ReasonsForm) -> None:
    for reason_id, label in form.renamed().items():
        reasons.rename(lead, reason_id, label)
    reasons.add(lead, form.cleaned_data["reasons"])
    match form.cleaned_data["do"].split(":"):
        case ["up", pk]:
            reasons.move(lead, int(pk), -1)
        case ["down", pk]:
            reasons.move(lead, int(pk), 1)
        case ["retire", pk]:
            reasons.retire(lead, int(pk))
        case ["restore", pk]:
            reasons.restore(lead, int(pk))
        case ["merge"]:
            reasons.merge(lead, form.cleaned_data["merge"], form.cleaned_data["into"])


urlpatterns = [path("settings/reasons/", page, name="reasons")]
