"""What the conflict and full-text pages share: a citation beside a panel of decisions and its notes."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from screening import access
from screening.forms.votes.decisions import DecisionForm
from screening.models import Citation, Member, Stage
from screening.queries import pool
from screening.queries.votes import conflicts, reading_page
from screening.services.votes import notes
from screening.views.base import chosen, cleaned


def citation_or_404(member: Member, citation_id: int) -> Citation:
    """If it has been merged since the page was opened, its main copy."""
    citation = get_object_or_404(pool.records(member.project), pk=citation_id)
    return citation.duplicate_of or citation


def stage_of(request: HttpRequest, default: Stage = Stage.ABSTRACT) -> Stage:
    return Stage(chosen(request, "stage", Stage.values, default))


def panel(request: HttpRequest, member: Member, stage: Stage, citation: Citation) -> dict[str, Any]:
    project = member.project
    case = conflicts.case(member, stage, citation)
    return {
        "case": case,
        "stage": stage,
        "citation": citation,
        "own_vote": case.vote_of(member),
        "final_decision": conflicts.final_decision(citation.pk, stage),
        "documents": list(citation.documents.order_by("id")),
        "reasons": project.reasons.filter(retired=False),
        "terms": reading_page.term_pattern(project),
        **discussion(member, citation),
        **just_decided(request, member, stage),
    }


def discussion(member: Member, citation: Citation) -> dict[str, Any]:
    """What the templates in notes/ take."""
    return {
        "citation": citation,
        "notes": conflicts.discussion(member, citation),
        "notes_wait": access.fulltext_notes_wait(member.project, citation),
    }


def just_decided(request: HttpRequest, member: Member, stage: Stage) -> dict[str, Any]:
    """The decision that brought the member here, while it is still theirs to undo."""
    last = request.GET.get("last", "")
    if not (last.isdecimal() and len(last) < 19):  # a longer number is too large for the database
        return {}
    votes = conflicts.counted_votes(member.project, stage).filter(member=member, citation=int(last))
    return {"last": votes.select_related("citation__reference", "reason").order_by("id").last()}


def submitted(request: HttpRequest, member: Member, stage: Stage, citation: Citation) -> DecisionForm:
    """The note is saved first, so that it outlasts a decision that is refused."""
    form = DecisionForm(request.POST)
    values = cleaned(form)
    if values["note"]:
        notes.add_note(member, citation.pk, values["note"], stage, values["key"])
    return form
