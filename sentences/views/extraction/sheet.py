"""One person's sheet, beside the study's papers."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.models import Member
from screening.queries import pool
from screening.views.base import project_view
from sentences.forms.extraction import saving
from sentences.queries import papers
from sentences.queries.extraction import agreed, finding, progress
from sentences.rules.extraction import review
from sentences.services.extraction import assignment, model_suggestions, sheets
from sentences.views.extraction import blocks
from sentences.views.extraction.model_suggestions import box_context
from sentences.views.extraction.sheet_blocks import SheetBlocks


@project_view(Action.VIEW)
def show_sheet(request: HttpRequest, member: Member, sheet_id: int) -> HttpResponse:
    sheet, work = finding.readable_sheet(member, sheet_id)
    is_own = sheet.member_id == member.pk and member.screens
    editable = is_own and not sheet.finished_at
    subjects = agreed.subjects(work)
    parts = list(SheetBlocks(sheet, subjects, model_suggestions.show(member, sheet), editable=editable))
    context = {
        "form": sheet.form,
        "sheet": sheet,
        "work": work,
        "heading": finding.heading(member, work),
        "is_own": is_own,
        "editable": editable,
        "is_included": progress.is_included(work),
        "has_new_questions": work.has_new_questions(sheet),
        "other_sheets": [each for each in work.sheets_of(member) if is_own and each != sheet],
        "papers": papers.of_study(member.project, work.id),
        "box": box_context(sheet) if editable else None,
        "parts": parts,
        "state": blocks.state(parts, sheet.answers, review.review(sheet.form.definition, sheet.answers, subjects)),
    }
    return render(request, "sentences/extraction/sheet.html", context)


@require_POST
@project_view(Action.SCREEN)
def save_sheet(request: HttpRequest, member: Member, sheet_id: int) -> HttpResponse:
    sheet, work = finding.readable_sheet(member, sheet_id)
    sent = saving.from_page(request.body)
    receipt = sheets.save(member, sheet, sent.as_changes())
    subjects = agreed.subjects(work)
    parts = list(SheetBlocks(sheet, subjects, model_suggestions.show(member, sheet), editable=not sheet.finished_at))
    found = review.review(sheet.form.definition, sheet.answers, subjects)
    return JsonResponse(blocks.state(parts, sheet.answers, found, receipt=receipt, shapes=sent.shapes))


@require_POST
@project_view(Action.SCREEN)
def change_sheet(request: HttpRequest, member: Member, sheet_id: int) -> HttpResponse:
    sheet = finding.any_sheet(member, sheet_id)
    match request.POST.get("do"):
        case "finish" | "finish_rest" as action:
            sheets.finish(member, sheet, rest_not_reported=action == "finish_rest")
            messages.success(request, "You have finished this study.")
        case "reopen":
            sheets.reopen(member, sheet)
            return redirect(sheet)
        case "carry_on":
            return redirect(assignment.carry_on(member, sheet))
        case "set_aside":
            assignment.set_aside(member, sheet)
        case "bring_back":
            assignment.bring_back(member, sheet)
        case _:
            raise Http404
    report = pool.main_copy(member.project, sheet.citation_id)
    if not pool.citations(member.project).filter(pk=report.pk).exists():  # its import has been undone
        return redirect(sheet.form)
    return redirect("study_record", member.project_id, sheet.form_id, report.pk)


urlpatterns = [
    path("extraction/sheets/<int:sheet_id>/", show_sheet, name="sheet"),
    path("extraction/sheets/<int:sheet_id>/answers/", save_sheet, name="save_sheet"),
    path("extraction/sheets/<int:sheet_id>/change/", change_sheet, name="change_sheet"),
]
