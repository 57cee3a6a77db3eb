"""Set up the extraction form, and edit it."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from more_itertools import map_reduce

from screening.access import Action
from screening.models import Member
from screening.rules.wording import counted
from screening.views.base import cleaned, errors_shown_on, project_view, status_of
from sentences.forms.extraction.editor import OutcomeForm, QuestionForm, ReviewersForm, SetUpForm, SourceForm
from sentences.models import StudyForm
from sentences.queries.extraction import finding, progress
from sentences.rules.extraction.definition import Definition, Field, Scope
from sentences.rules.extraction.layouts import LAYOUTS
from sentences.services.extraction import forms


@project_view(Action.VIEW)
def extraction(request: HttpRequest, member: Member) -> HttpResponse:
    form = progress.extraction_form(member.project)
    if form:
        return redirect(form)
    initial = {"source": "trial", "reviewers": forms.usual_reviewers(member)}
    return render(request, "sentences/extraction/set_up.html", {"setup": SetUpForm(member=member, initial=initial)})


@require_POST
@project_view(Action.MANAGE)
def set_up_extraction(request: HttpRequest, member: Member) -> HttpResponse:
    setup = SetUpForm(request.POST, member=member)
    reviewers = cleaned(setup)["reviewers"]
    forms.create(member, setup.definition, template=setup.template, reviewers=reviewers)
    messages.success(request, "The form is ready. Add your review's outcomes and questions, now or later.")
    return redirect("edit_form", member.project_id)


@project_view(Action.MANAGE)
def edit_form(request: HttpRequest, member: Member) -> HttpResponse:
    form = _extraction_form(member)
    if request.method == "POST":
        return _back_to_editor(member, _act(request, member, form))
    definition = form.definition
    removed = [(field.label, f"restore {field.key}") for field in definition.fields if field.retired]
    removed += [(each.name, f"restore_outcome {each.key}") for each in definition.outcomes if each.retired]
    context = {
        "form": form,
        "sections": _sections(definition),
        "outcomes": [(each, LAYOUTS[each.layout].label) for each in definition.listed_outcomes],
        "removed": removed,
        "sources": SourceForm(member=member),
    }
    return render(request, "sentences/extraction/editor.html", context)


@require_POST
@project_view(Action.MANAGE)
def set_reviewers(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    form = finding.form(member, form_id)
    forms.set_reviewers(member, form, cleaned(ReviewersForm(request.POST))["reviewers"])
    messages.success(request, f"Each study now needs {form.get_reviewers_display().lower()}. All work so far is kept.")
    return redirect(form)


@project_view(Action.MANAGE)
def edit_question(request: HttpRequest, member: Member) -> HttpResponse:
    """With no `key` in the query, it adds one."""
    form = _extraction_form(member)
    is_new = "key" not in request.GET
    question = _blank_question(request) if is_new else form.definition.field(request.GET["key"])
    if question is None:
        raise Http404
    editor = QuestionForm(request.POST or None, question, is_new=is_new)
    if editor.is_valid():
        with errors_shown_on(editor):
            if is_new:
                question = forms.add_field(member, form, question.model_copy(update=editor.changes()))
            else:
                forms.change_field(member, form, question.key, **editor.changes())
            return _back_to_editor(member, question.key)
    sections = dict.fromkeys(field.section for field in form.definition.asked(Scope.STUDY))
    context = {"form": form, "editor": editor, "is_new": is_new, "sections": sections}
    return render(request, "sentences/extraction/edit_question.html", context, status=status_of(editor))


@project_view(Action.MANAGE)
def edit_outcome(request: HttpRequest, member: Member) -> HttpResponse:
    """With no `key` in the query, it adds one."""
    form = _extraction_form(member)
    outcome = form.definition.planned(request.GET.get("key", ""))
    if outcome is None and "key" in request.GET:
        raise Http404
    editor = OutcomeForm(request.POST or None, initial=outcome.model_dump() if outcome else {})
    editor.fields["layout"].initial = form.definition.usual_layout
    if editor.is_valid():
        with errors_shown_on(editor, "name"):
            if outcome:
                forms.change_outcome(member, form, outcome.key, **editor.edits())
            else:
                forms.add_outcome(member, form, **editor.cleaned_data)
            return _back_to_editor(member, "outcomes")
    context = {"form": form, "editor": editor, "is_new": outcome is None}
    return render(request, "sentences/extraction/edit_outcome.html", context, status=status_of(editor))


def _act(request: HttpRequest, lead: Member, form: StudyForm) -> str:
    """Do what the pressed button names, as "ACTION KEY". Returns the part of the page to go back to."""
    action, _, key = request.POST.get("do", "").partition(" ")
    match action:
        case "up" | "down" | "section_up" | "section_down":
            forms.move(lead, form, key, -1 if action.endswith("up") else 1, whole_section=action.startswith("section"))
            return f"{action}-{key}"
        case "remove":
            forms.retire_field(lead, form, key)
            messages.success(request, "Removed. Its answers are kept, and you can bring it back under Removed.")
            return ""
        case "restore":
            forms.restore_field(lead, form, key)
            return key
        case "remove_outcome" | "restore_outcome":
            forms.change_outcome(lead, form, key, retired=action == "remove_outcome")
            return "outcomes"
        case "add_from":
            source = SourceForm(request.POST, member=lead)
            cleaned(source)
            origin = "a template" if source.template else "another project"
            added = forms.add_missing(lead, form, source.definition, origin)
            messages.success(request, f"Added {counted(added, 'question')} that this form lacked.")
            return ""
    raise Http404


def _extraction_form(member: Member) -> StudyForm:
    form = progress.extraction_form(member.project)
    if form is None:
        raise Http404
    return form


def _back_to_editor(member: Member, anchor: str) -> HttpResponse:
    return redirect(reverse("edit_form", args=[member.project_id]) + (f"#form-{anchor}" if anchor else ""))


def _blank_question(request: HttpRequest) -> Field:
    scope = request.GET.get("scope", Scope.STUDY)
    if scope not in (Scope.STUDY, Scope.ARM, Scope.OUTCOME):
        raise Http404
    section = request.GET.get("section", "") if scope == Scope.STUDY else ""
    return Field(key="", label="", scope=Scope(scope), section=section)


def _sections(form: Definition) -> list[dict[str, Any]]:
    by_name = map_reduce(form.asked(Scope.STUDY), keyfunc=lambda field: field.section)
    sections = [
        {"title": name or "Study", "name": name, "scope": Scope.STUDY, "fields": fields}
        for name, fields in by_name.items()
    ]
    built_in = {
        Scope.ARM: (form.arm_word, "name, role and number of participants"),
        Scope.OUTCOME: (form.outcome_word, "name, time point and results"),
    }
    for scope, (word, always) in built_in.items():
        if word:
            note = f"Its {always} are always asked for."
            sections.append({"title": f"For each {word}", "note": note, "scope": scope, "fields": form.asked(scope)})
    return sections


urlpatterns = [
    path("extraction/", extraction, name="extraction"),
    path("extraction/set-up/", set_up_extraction, name="set_up_extraction"),
    path("extraction/form/", edit_form, name="edit_form"),
    path("extraction/form/question/", edit_question, name="edit_question"),
    path("extraction/form/outcome/", edit_outcome, name="edit_outcome"),
    path("extraction/<int:form_id>/reviewers/", set_reviewers, name="set_reviewers"),
]
