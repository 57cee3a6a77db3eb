"""The project's dashboard: one sentence, the next action, and a tab for each kind of detail."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from screening.access import Action
from screening.charts import Chart
from screening.charts import progress as plots
from screening.forms.stopping import SecondLookForm
from screening.learning.settings import RULES, STRATEGIES
from screening.models import Insight, Member
from screening.models.citations import STATES
from screening.queries import agenda, model_runs
from screening.queries.fulltext import studies
from screening.queries.imports import overlap
from screening.queries.job_status import notable_jobs
from screening.queries.stopping import estimate_history, stops, totals
from screening.queries.stopping.review_progress import progress_of
from screening.queries.votes import agreement, workload
from screening.rules.burden import burden
from screening.rules.consensus import State
from screening.rules.progress import Progress
from screening.rules.wording import counted
from screening.services.ranking import refreshing
from screening.services.votes import second_looks
from screening.views.base import chosen, cleaned, project_view
from screening.views.live import live
from screening.views.reports import charts

TABS = {"progress": "Progress", "reviewers": "Reviewers", "sources": "Sources"}
MODEL_TABS = {"second-look": "Second look", "details": "Details"}


@project_view(Action.VIEW)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    tabs = TABS | MODEL_TABS if totals.sees_totals(member) else TABS
    tab = chosen(request, "tab", tabs, "progress")
    insight = None
    if tab in MODEL_TABS:
        refreshing.request_insight(member.project)
        insight = model_runs.last_insight(member.project)

    def context() -> dict[str, Any]:
        progress = progress_of(member)
        awaiting = agenda.tasks(member, progress)
        return {
            "progress": progress,
            "awaiting": awaiting,
            "next": agenda.next_task(member, progress, awaiting),
            "checklist": agenda.checklist(member, progress),
            "jobs": notable_jobs(member.project)[:5],
            "last_stop": stops.history(member.project).first(),
            "rule": RULES[progress.settings.rule],
            "sees_totals": totals.sees_totals(member),
            "tabs": tabs,
            "tab": tab,
            "tab_template": f"screening/overview/{tab.replace('-', '_')}.html",
            **_tab(tab, member, progress, insight),
        }

    return live(request, member, "screening/overview/page.html", context, insight and insight.revision)


@project_view(Action.VIEW)
def chart(request: HttpRequest, member: Member, slug: str) -> HttpResponseBase:
    progress = progress_of(member)
    every_chart = [_chart_of_includes(member, progress), *_charts_of_the_rule(member, progress)]
    return charts.download(request, every_chart, slug)


@require_POST
@project_view(Action.MANAGE)
def send_second_look(request: HttpRequest, member: Member) -> HttpResponse:
    asked = cleaned(SecondLookForm(request.POST))
    sent = second_looks.send(member, asked["citation"], asked["reviewer"])
    message = f"Sent {counted(sent, 'citation')} for a second look."
    if sent < len(asked["citation"]):
        message += " The rest were not sent: nobody gets a citation they have voted on."
    messages.success(request, message)
    if request.POST.get("from") == "links":
        return redirect("link_check", member.project_id)
    return redirect(reverse("overview", args=[member.project_id], query={"tab": "second-look"}))


def _tab(tab: str, member: Member, progress: Progress, insight: Insight | None) -> dict[str, Any]:
    project = member.project
    match tab:
        case "reviewers":
            agreed = agreement.agreement(member)
            with_others = {each.first.pk: each for each in agreed.reviewers}
            rows = [(row, with_others.get(row.member.pk)) for row in workload.reviewers(member)]
            return {"reviewers": rows, "agreement": agreed}
        case "sources":
            databases = overlap.databases(project)
            shared = [
                (one, [None if one is other else one.shared[other.name] for other in databases]) for one in databases
            ]
            return {"databases": databases, "shared": shared}
        case "second-look":
            surprises = second_looks.surprises(member, insight) if insight else []
            return {"insight": insight, "surprises": surprises, "readers": project.members.screeners().order_by("id")}
        case "details":
            flagged = insight.paper_relevant if insight else None
            return {
                "charts": _charts_of_the_rule(member, progress),
                "insight": insight,
                "run": model_runs.last_run(project),
                "run_is_blind": totals.hidden_since(member) is not None,
                "strategy": STRATEGIES[project.strategy],
                "paper_total": None if flagged is None else min(progress.size, progress.read + flagged),
            }
    if not progress.read:
        return {}
    shown = {
        "charts": [_chart_of_includes(member, progress)],
        "included": studies.counts(project),
        "stages": _stages(progress),
    }
    if not totals.sees_totals(member):
        return shown | {"own": workload.reviewers(member)[0]}
    work = burden(progress, workload.effort(project), project.abstract_reviewers, timezone.localdate())
    return shown | {"burden": work}


def _stages(progress: Progress) -> list[tuple[str, str, int, int]]:
    """A label, its state, and how many citations are in it at each stage. States that nothing is in are left out."""
    rows = []
    for state, label in STATES:
        abstracts = progress.abstracts[State(state)]
        fulltexts = progress.fulltexts[State(state)]
        if state != State.DUPLICATE and (abstracts or fulltexts):
            is_read_once = state == State.PARTIAL and progress.targeted and not fulltexts
            rows.append(("Read once" if is_read_once else label, state, abstracts, fulltexts))
    return rows


def _chart_of_includes(member: Member, progress: Progress) -> Chart:
    return plots.includes_found(totals.found_curve(member), progress, is_blind=member.is_blind)


def _charts_of_the_rule(member: Member, progress: Progress) -> list[Chart]:
    history = estimate_history.assessments(member) if totals.sees_totals(member) else []
    if len(history) < 2:
        return []
    return [plots.recall(history, progress.settings), plots.toward_the_rule(history, progress.settings)]


urlpatterns = [
    path("", overview, name="overview"),
    path("charts/<slug:slug>/", chart, name="overview_chart"),
    path("second-look/", send_second_look, name="send_second_look"),
]
