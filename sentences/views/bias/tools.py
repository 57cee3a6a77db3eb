"""A lead adds a risk-of-bias tool, edits it, or removes one that was never used."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.models import Member
from screening.views.base import errors_shown_on, project_view, status_of
from sentences.forms.bias import NewToolForm, ToolForm
from sentences.queries import bias
from sentences.rules.bias.tools import TOOLS
from sentences.services import bias_tools
from sentences.services.extraction import forms


@project_view(Action.MANAGE)
def add(request: HttpRequest, member: Member) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    form = NewToolForm(sent, initial={"reviewers": forms.usual_reviewers(member)})
    if form.is_valid():
        given = form.cleaned_data
        tool = TOOLS[given["tool"]]
        with errors_shown_on(form):
            added = bias_tools.add(
                member, tool, form.settings(), per_result=given["per_result"], reviewers=given["reviewers"]
            )
            messages.success(
                request, f"{added.name} is ready. Add your own guidance and questions, or start assessing."
            )
            return redirect("edit_bias_tool", member.project_id, added.pk)
    return render(request, "sentences/bias/add.html", {"form": form}, status=status_of(form))


@project_view(Action.MANAGE)
def edit(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    study_form = bias.form_by_id(member, form_id)
    tool = bias.tool_of(study_form)
    sent = request.POST if request.method == "POST" else None
    offered = bias.review_outcomes(member.project)
    form = ToolForm(sent, tool, study_form.reviewers, offered, study_form.definition.outcomes)
    if form.is_valid():
        edits = form.edits()
        with errors_shown_on(form):
            with transaction.atomic():
                bias_tools.change(member, study_form, form.settings(), edits.get("outcomes"))
                if "reviewers" in edits:
                    forms.set_reviewers(member, study_form, edits["reviewers"])
            messages.success(request, "Saved. Every answer that was already given is kept.")
            return redirect("edit_bias_tool", member.project_id, form_id)
    context = {"form": form, "study_form": study_form, "tool": tool, "lists_outcomes": bool(offered)}
    return render(request, "sentences/bias/edit.html", context, status=status_of(form))


@require_POST
@project_view(Action.MANAGE)
def remove(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    study_form = bias.form_by_id(member, form_id)
    bias_tools.remove(member, study_form)
    messages.success(request, f"Removed {study_form.name}.")
    return redirect("bias", member.project_id)


urlpatterns = [
    path("extraction/bias/add/", add, name="add_bias_tool"),
    path("extraction/bias/<int:form_id>/edit/", edit, name="edit_bias_tool"),
    path("extraction/bias/<int:form_id>/remove/", remove, name="remove_bias_tool"),
]
