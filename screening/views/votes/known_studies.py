"""Marking studies that the team already knows to be relevant."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.errors import UserError
from screening.forms.library.actions import SelectionForm, TextForm
from screening.forms.library.search import SearchForm
from screening.models import Member
from screening.queries import pool
from screening.queries.search import library
from screening.rules import boolean
from screening.services.votes import known_studies
from screening.views.base import cleaned, errors_shown_on, paged, project_view, status_of

MOST_FOUND = 20
MOST_OFFERED = 30  # of the citations that share one identifier


class Question(NamedTuple):
    """Which of the citations that share a pasted identifier was meant."""

    identifier: str
    size: int
    entries: list[library.Entry]


@project_view(Action.MANAGE)
def studies(request: HttpRequest, member: Member) -> HttpResponse:
    """Pasting answers with the page itself, since the account of what was not found is too long for a message."""
    paste_form = TextForm(request.POST if request.method == "POST" else None)
    pasted = None
    if paste_form.is_valid():
        with errors_shown_on(paste_form, "text"):
            pasted = known_studies.mark_pasted(member, paste_form.cleaned_data["text"])
    form = SearchForm(request.GET)
    text = form.cleaned_data["q"] if form.is_valid() else ""
    found = library.matches(member, library.Filters(q=text)).values_list("id", flat=True)
    marked = known_studies.studies(member.project).order_by("-read_order").values_list("id", flat=True)
    page = paged(request, marked)
    context = {
        "paste_form": paste_form,
        "pasted": pasted,
        "screened": library.entries(member, pasted.screened) if pasted else [],
        "questions": _questions(member, pasted.shared) if pasted else [],
        "form": form,
        "q": text,
        "sought": boolean.pattern(text),
        "found": library.entries(member, list(found[:MOST_FOUND])) if text else [],
        "matches": found.count() if text else 0,
        "page": page,
        "studies": library.entries(member, list(page)),
        "is_empty": not pool.records(member.project).exists(),
    }
    return render(request, "screening/library/known.html", context, status=status_of(form, paste_form))


def _questions(member: Member, shared: dict[str, list[int]]) -> list[Question]:
    offered = {identifier: ids[:MOST_OFFERED] for identifier, ids in shared.items()}
    entries = library.entries(member, [pk for ids in offered.values() for pk in ids])
    by_id = {entry.citation.pk: entry for entry in entries}
    return [Question(each, len(shared[each]), [by_id[pk] for pk in ids]) for each, ids in offered.items()]


@require_POST
@project_view(Action.MANAGE)
def mark(request: HttpRequest, member: Member) -> HttpResponse:
    chosen = set(cleaned(SelectionForm(request.POST))["citation"])
    if not chosen:
        raise UserError("No study was ticked, so none was marked.")
    marked = known_studies.mark(member, sorted(chosen))
    if not marked:
        raise UserError("That citation has been screened already, so it stays as it is.")
    messages.success(request, "Marked as known to be relevant.")
    if len(marked) < len(chosen):
        messages.warning(request, f"{len(chosen) - len(marked)} of those ticked had been screened, and did not change.")
    return redirect(reverse("known", args=[member.project_id], query=request.GET))


@require_POST
@project_view(Action.MANAGE)
def unmark(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    known_studies.unmark(member, citation_id)
    messages.success(request, "Unmarked. It will be screened like any other citation.")
    return redirect(reverse("known", args=[member.project_id], query=request.GET))


urlpatterns = [
    path("imports/known/", studies, name="known"),
    path("imports/known/mark/", mark, name="mark_known"),
    path("imports/known/<int:citation_id>/unmark/", unmark, name="unmark_known"),
]
