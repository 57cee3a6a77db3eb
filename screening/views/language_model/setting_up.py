"""The lead's page on the language model: try it, turn it on or off, and say who sees its answers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from screening.access import Action
from screening.models import Member
from screening.queries import model_runs
from screening.queries.language_model import accuracy, trials
from screening.queries.stopping import estimates
from screening.rules import model_weight
from screening.services.language_model import choices, status, trial
from screening.views.base import project_view
from screening.views.language_model.accuracy import panel_context


@require_safe
@project_view(Action.MANAGE)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    estimate = estimates.latest_for(member).estimate
    assessment = model_runs.assessment(estimate) if estimate else None
    model_say = model_weight.in_words(member.project.strategy, assessment)
    context = {"status": status.of(member), "trial_size": trials.SIZE, "model_say": model_say}
    context |= panel_context(member, accuracy.usual_briefing(member.project))
    return render(request, "screening/language_model/page.html", context)


@require_POST
@project_view(Action.MANAGE)
def start_trial(request: HttpRequest, member: Member) -> HttpResponse:
    trial.start(member, *_server_seen(request))
    return _back(member, to_part="trial")


@require_POST
@project_view(Action.MANAGE)
def look_at_trial(request: HttpRequest, member: Member) -> HttpResponse:
    choices.look_at_trial(member)
    return _back(member, to_part="trial")


@require_POST
@project_view(Action.MANAGE)
def turn_on(request: HttpRequest, member: Member) -> HttpResponse:
    choices.turn_on(member, *_server_seen(request))
    return _back(member)


@require_POST
@project_view(Action.MANAGE)
def turn_off(request: HttpRequest, member: Member) -> HttpResponse:
    choices.turn_off(member)
    messages.success(request, "The language model is off. Its answers are kept, and it reads no more citations.")
    return _back(member)


@require_POST
@project_view(Action.MANAGE)
def try_skipped_again(request: HttpRequest, member: Member) -> HttpResponse:
    choices.try_skipped_again(member)
    return _back(member)


@require_POST
@project_view(Action.MANAGE)
def set_shown(request: HttpRequest, member: Member) -> HttpResponse:
    choices.show_before_voting(member, "shown" in request.POST)
    messages.success(request, "Saved, and noted in the audit log.")
    return _back(member)


def _server_seen(request: HttpRequest) -> tuple[str, str]:
    return request.POST.get("address", ""), request.POST.get("model", "")


def _back(member: Member, to_part: str | None = None) -> HttpResponse:
    return redirect(reverse("language_model", args=[member.project_id], fragment=to_part))


urlpatterns = [
    path("settings/language-model/", page, name="language_model"),
    path("settings/language-model/trial/", start_trial, name="try_language_model"),
    path("settings/language-model/trial/look/", look_at_trial, name="look_at_model_trial"),
    path("settings/language-model/on/", turn_on, name="turn_language_model_on"),
    path("settings/language-model/off/", turn_off, name="turn_language_model_off"),
    path("settings/language-model/skipped/", try_skipped_again, name="reread_skipped"),
    path("settings/language-model/shown/", set_shown, name="show_model_answers"),
]
