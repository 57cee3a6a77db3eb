"""One citation's page, and a member's own history of votes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from screening import access
from screening.access import Action
from screening.forms.library.actions import TextForm, VoteForm
from screening.forms.library.filters import HistoryForm
from screening.models import Member, Stage
from screening.queries import pool
from screening.queries.corrections import with_originals
from screening.queries.search import library
from screening.queries.votes import conflicts, reading_page
from screening.rules.consensus import UNSETTLED, Decision, State
from screening.services.duplicates import corrections
from screening.services.fulltext import assessing
from screening.services.votes import notes, voting
from screening.views.base import cleaned, paged, project_view
from screening.views.votes import deciding

PAGE_SIZE = 30


@project_view(Action.VIEW)
def details(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    project = member.project
    get_object_or_404(pool.records(project), pk=citation_id)
    [entry] = library.entries(member, [citation_id])
    citation = entry.citation
    stages = [] if citation.duplicate_of_id else citation.stages_reached
    context = {
        "entry": entry,
        **deciding.discussion(member, citation),
        "corrected": with_originals(member, citation),
        "reference": citation.reference,
        "terms": reading_page.term_pattern(project),
        "stages": [_stage(member, entry, stage) for stage in stages],
        "own_tags": {tag.name for tag in entry.tags if tag.member_id == member.pk},
        "tags": library.tag_names(member),
        **_for_voting(member),
        "copies": [(copy, library.shows_original(member, copy)) for copy in library.copies(citation)],
    }
    return render(request, "screening/library/citation.html", context)


@require_POST
@project_view(Action.SCREEN)
def vote(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = deciding.citation_or_404(member, citation_id)
    form = VoteForm(request.POST)
    cleaned(form)
    ballot = form.ballot()
    cast = assessing.vote(member, citation_id, ballot)
    if request.headers.get("HX-Request"):
        if cast is None:
            return HttpResponseClientRefresh()
        cast.refresh_from_db()
        restored = library.history(member, ballot.stage).filter(citation=cast.citation_id).first()
        final_decision = conflicts.final_decision(cast.citation_id, ballot.stage)
        context = {"vote": restored or cast, "settled_by": final_decision, "saved": _saved(ballot)}
        return render(request, "screening/library/history_row.html", context | _for_voting(member))
    messages.success(request, f"{_saved(ballot)}.")
    return redirect("citation", member.project_id, citation.pk)


@require_POST
@project_view(Action.SCREEN)
def annotate(request: HttpRequest, member: Member, citation_id: int, change: str) -> HttpResponse:
    citation = deciding.citation_or_404(member, citation_id)
    text = cleaned(TextForm(request.POST))["text"]
    if change == "tag":
        notes.add_tag(member, citation_id, text, notes.blinded_stage(member.project, citation.abstract_state))
    elif change == "untag":
        notes.remove_tag(member, citation_id, text)
    else:
        corrections.paste_abstract(member, citation_id, text)
    if not request.accepts("text/html"):  # the reading page stays where it is
        return HttpResponse(status=204)
    return redirect("citation", member.project_id, citation.pk)


@project_view(Action.VIEW)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    form = HistoryForm(request.GET)
    if not form.is_valid():
        return render(request, "screening/library/history.html", {"form": form}, status=422)
    votes = library.history(member, **form.cleaned_data)
    page = paged(request, votes.values_list("id", flat=True), PAGE_SIZE)
    shown = votes.filter(pk__in=list(page)).select_related(
        "citation__reference", "citation__abstract_reason", "citation__fulltext_reason"
    )
    final_decisions = conflicts.final_decisions([vote.citation_id for vote in shown])
    rows = [(vote, final_decisions.get((vote.citation_id, vote.stage))) for vote in shown]
    context = {"form": form, "page": page, "votes": shown, "rows": rows, **_for_voting(member)}
    return render(request, "screening/library/history.html", context)


def _saved(ballot: voting.Ballot) -> str:
    if ballot.undoes:
        return "Your vote is undone"
    return "Your vote is withdrawn" if ballot.decision == Decision.WITHDRAWN else "Your vote is saved"


def _for_voting(member: Member) -> dict[str, object]:
    return {"reasons": list(member.project.reasons.all()), "anonymous": member.hides_authors}


def _stage(member: Member, entry: library.Entry, stage: Stage) -> dict[str, object]:
    votes = entry.votes_at(stage)
    state = entry.citation.state(stage)
    return {
        "name": stage,
        "votes": votes,
        "own": next((vote for vote in reversed(votes) if vote.member_id == member.pk and not vote.ruling), None),
        "final_decision": conflicts.final_decision(entry.citation.pk, stage),
        "hidden": state == State.PARTIAL and not access.sees_colleagues(member, entry.citation, stage),
        "unsettled": state in UNSETTLED,
    }


urlpatterns = [
    path("library/history/", history, name="history"),
    path("library/<int:citation_id>/", details, name="citation"),
    path("library/<int:citation_id>/vote/", vote, name="citation_vote"),
    *(
        path(f"library/<int:citation_id>/{change}/", annotate, {"change": change}, name=f"citation_{change}")
        for change in ("tag", "untag", "abstract")
    ),
]
