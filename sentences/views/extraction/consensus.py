"""Settle what a study's sheets differ on, beside its papers."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.models import Member
from screening.views.base import project_view
from sentences.forms.extraction import saving
from sentences.queries import papers
from sentences.queries.extraction import agreed, comparing, finding, progress
from sentences.queries.extraction.progress import StudyWork
from sentences.rules.extraction import review
from sentences.rules.extraction.answers import Answer
from sentences.rules.extraction.comparison import Point
from sentences.rules.extraction.definition import Kind
from sentences.rules.extraction.offer import Offer
from sentences.rules.extraction.review import Review
from sentences.services.extraction import consensus
from sentences.views.extraction import blocks
from sentences.views.extraction.blocks import Block, Widget, in_words


@project_view(Action.SCREEN)
def show_consensus(request: HttpRequest, member: Member, form_id: int, citation_id: int) -> HttpResponse:
    work = finding.study(member, form_id, citation_id)
    if work.is_agreed or not work.has_consensus_stage or not work.may_settle(member):
        return redirect("study_record", member.project_id, form_id, work.id)
    everything = "all" in request.GET
    parts, decided, found = _page(work, everything)
    context = {
        "form": work.form,
        "work": work,
        "heading": finding.heading(member, work),
        "everything": everything,
        "papers": papers.of_study(member.project, work.id),
        "parts": parts,
        "state": blocks.state(parts, decided, found),
    }
    return render(request, "sentences/extraction/consensus.html", context)


@require_POST
@project_view(Action.SCREEN)
def save_consensus(request: HttpRequest, member: Member, form_id: int, citation_id: int) -> HttpResponse:
    form = finding.study(member, form_id, citation_id).form
    sent = saving.from_page(request.body)
    receipt = consensus.decide(member, form, citation_id, sent.as_changes())
    parts, decided, found = _page(progress.of_study(form, citation_id), "all" in request.GET)
    return JsonResponse(blocks.state(parts, decided, found, receipt=receipt, shapes=sent.shapes))


@require_POST
@project_view(Action.SCREEN)
def close_consensus(request: HttpRequest, member: Member, form_id: int, citation_id: int) -> HttpResponse:
    work = finding.study(member, form_id, citation_id)
    if request.POST.get("do") == "reopen":
        consensus.reopen(member, work.form, citation_id)
        return redirect("consensus", member.project_id, form_id, work.id)
    consensus.agree(member, work.form, citation_id)
    messages.success(request, "The consensus is agreed.")
    return redirect("study_record", member.project_id, form_id, work.id)


def _page(work: StudyWork, everything: bool) -> tuple[list[Block], dict[str, Answer], Review]:
    """Its blocks, the decisions so far, and what is left to do."""
    compared = comparing.compare(work, comparing.consensus_of(work))
    found = review.review(work.form.definition, compared.answers, agreed.subjects(work))
    points = compared.points
    found.required = sum(point.differs for point in points.values())
    found.unanswered = [point.question for point in compared.open_points]

    parts = []
    if compared.matches:
        parts.append(Block("matches", "matches", compared.matches, lambda: {"matches": compared.matches}))
    for part in compared.parts:
        shown = [
            point
            for point in part.points
            if everything or point.differs or point.decision or point.question.key in found.errors
        ]
        if shown:
            shape = ([(point.question, point.label, point.said) for point in shown], part.contents)
            context = partial(_differences, shown, part.contents)
            parts.append(Block(part.group.key, "differences", shape, context, part.group.title))
    if not found.required:
        parts.append(Block("no-differences", "no_differences", None, dict))

    decided = {key: point.decision["answer"] for key, point in points.items() if point.decision}
    return parts, decided, found


def _differences(points: list[Point], contents: list[tuple[str, str]]) -> dict[str, Any]:
    shown = []
    for point in points:
        sides = []
        for said in point.said:
            # An empty answer cannot be sent as a decision, since that would take the decision back.
            answer: Answer = said.answer if said.answer.get("value") else {**said.answer, "not_reported": True}
            sides.append((said.name, Offer(in_words(point.question, said.answer), {point.question.key: answer})))
        widget = Widget(point.question, point.decision["answer"] if point.decision else {}, name=point.label)
        shown.append({"point": point, "sides": sides, "both": _both(point), "widget": widget})
    return {"points": shown, "contents": contents}


def _both(point: Point) -> Offer | None:
    """Two people seldom word a paragraph alike, and often each has something that the other missed."""
    written = [said for said in point.said if said.answer.get("value")]
    if point.question.field.kind != Kind.PARAGRAPH or not point.differs or len(written) < 2:
        return None
    return Offer("Keep both", {point.question.key: {"value": point.every_text, "quotes": point.quotes}})


_STUDY = "extraction/<int:form_id>/studies/<int:citation_id>"
urlpatterns = [
    path(f"{_STUDY}/consensus/", show_consensus, name="consensus"),
    path(f"{_STUDY}/consensus/decisions/", save_consensus, name="save_consensus"),
    path(f"{_STUDY}/consensus/close/", close_consensus, name="close_consensus"),
]
