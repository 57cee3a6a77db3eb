"""The included studies with how far each has got, who does which, and one study's record."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.models import Member
from screening.rules.folding import plain
from screening.rules.wording import counted
from screening.views.base import chosen, cleaned, paged, project_view
from sentences.forms.extraction.editor import ShareOutForm
from sentences.queries.extraction import agreed, comparing, finding, progress, waiting
from sentences.queries.extraction.progress import Status, StudyWork
from sentences.rules.extraction import outline, review, study_data
from sentences.services.extraction import assignment
from sentences.views.extraction.blocks import in_words


class Shelf(NamedTuple):
    label: str
    studies: list[StudyWork]


@project_view(Action.VIEW)
def form_studies(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    form = finding.form(member, form_id)
    names = finding.names(member)
    work = sorted(progress.of_included(form), key=lambda study: plain(names.get(study.id, "")))
    shelves = _shelves(member, work)
    show = chosen(request, "show", shelves, "all")
    sought = request.GET.get("q", "").strip()
    page = paged(request, [study for study in shelves[show].studies if plain(sought) in plain(names.get(study.id, ""))])
    headings = finding.headings(page, names)
    people = list(member.project.members.screeners().order_by("name", "id"))
    context = {
        "form": form,
        "show": show,
        "sought": sought,
        "shelves": shelves,
        "total": len(work),
        "done": len(shelves[Status.DONE].studies),
        "has_next": bool(waiting.to_fill_in(member, waiting.ready(form, work))),
        "places_left": sum(study.places_left for study in work),
        "people": people,
        "lacks_people": form.reviewers > len(people) and any(_lacks_people(study, people) for study in work),
        "page": page,
        "rows": [{"heading": headings[study.id], **_next_step(member, study)} for study in page],
    }
    return render(request, "sentences/extraction/studies.html", context)


def _lacks_people(study: StudyWork, people: list[Member]) -> bool:
    """Someone who has left may have done their part already."""
    return study.places_left > sum(study.has_place_for(person) for person in people)


@require_POST
@project_view(Action.SCREEN)
def next_sheet(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    form = finding.form(member, form_id)
    sheet = assignment.take_next(member, form)
    if sheet is None:
        messages.success(request, "No study is waiting for you.")
    return redirect(sheet or form)


@require_POST
@project_view(Action.SCREEN)
def take_study(request: HttpRequest, member: Member, form_id: int, citation_id: int) -> HttpResponse:
    work = finding.study(member, form_id, citation_id)
    return redirect(assignment.take(member, work.form, work.id))


@require_POST
@project_view(Action.MANAGE)
def share_out(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    form = finding.form(member, form_id)
    asked = cleaned(ShareOutForm(request.POST))
    given = assignment.share_out(member, form, asked["people"], asked["studies"] or None)
    if given:
        messages.success(request, f"Made {counted(given, 'assignment')}.")
    else:
        messages.warning(request, "Those studies need nobody else. To reassign one, open it and take it from someone.")
    return redirect(form)


@project_view(Action.VIEW)
def study_record(request: HttpRequest, member: Member, form_id: int, citation_id: int) -> HttpResponse:
    work = finding.study(member, form_id, citation_id)
    visible = work.visible_to(member)
    context = {
        "form": work.form,
        "heading": finding.heading(member, work),
        "is_included": progress.is_included(work),
        "sheets": [
            (sheet, sheet in work.sheets, sheet in visible, work.may_carry_on(member, sheet))
            for sheet in work.all_sheets
        ],
        "may_settle": work.may_settle(member),
        "work": work,
        "step": _next_step(member, work),
    }
    if work.status == Status.DONE:
        context["groups"] = _agreed_groups(work)
    if work.is_agreed:
        context["consensus"] = consensus = comparing.consensus_of(work)
        context["decisions"] = [
            {
                "title": part.group.title,
                "label": point.label,
                "said": [(said.name, in_words(point.question, said.answer)) for said in point.said],
                "agreed": in_words(point.question, point.answer),
                "by": point.decision["by"],
            }
            for part in comparing.compare(work, consensus).parts
            for point in part.points
            if point.decision
        ]
    return render(request, "sentences/extraction/record.html", context)


def _shelves(member: Member, work: list[StudyWork]) -> dict[str, Shelf]:
    shelves = {"all": Shelf("All", work)}
    if member.screens:
        shelves["mine"] = Shelf("For me", [study for study in work if study.to_do(member)])
    for status in Status:
        shelves[status.value] = Shelf(status.label, [study for study in work if study.status == status])
    return shelves


def _next_step(member: Member, work: StudyWork) -> dict[str, Any]:
    """What next_step.html needs."""
    return {
        "work": work,
        "own": next(iter(work.to_do(member)), None) if member.screens else None,
        "can_take": work.has_place_for(member),
        "can_settle": work.awaits_settling_by(member),
    }


def _agreed_groups(work: StudyWork) -> list[dict[str, Any]]:
    definition = work.form.definition
    answers = agreed.answers([work])[work.id]
    subjects = agreed.subjects(work)
    found = review.review(definition, answers, subjects)
    messages_by_key = found.warnings | found.errors

    def lines(questions: list[outline.Question]) -> list[dict[str, Any]]:
        return [
            {
                "field": each.field,
                "datum": study_data.datum(each.field, answers.get(each.key, {})),
                "message": messages_by_key.get(each.key),
            }
            for each in questions
        ]

    groups = []
    for group in outline.groups(definition, answers, subjects):
        rows = [
            {"title": row.title, "cells": lines(row.questions), "conversion": found.conversions.get(row.key)}
            for row in group.rows
        ]
        groups.append({"title": group.title, "lines": lines(group.questions), "rows": rows})
    return groups


urlpatterns = [
    path("extraction/<int:form_id>/", form_studies, name="form_studies"),
    path("extraction/<int:form_id>/next/", next_sheet, name="next_sheet"),
    path("extraction/<int:form_id>/assign/", share_out, name="share_out"),
    path("extraction/<int:form_id>/studies/<int:citation_id>/", study_record, name="study_record"),
    path("extraction/<int:form_id>/studies/<int:citation_id>/take/", take_study, name="take_study"),
]
