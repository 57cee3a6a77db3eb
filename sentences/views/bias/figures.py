"""What the team has judged: on the page, as figures, and as a table for robvis."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.safestring import SafeString

from screening.access import Action
from screening.downloads import download as as_download
from screening.models import Member
from screening.views.base import paged, project_view
from sentences.charts import downloads, drawing, files, lights, summary
from sentences.queries import bias, bias_overview
from sentences.rules.bias import judgements, robvis

_GAPS_SHOWN = 20


@project_view(Action.VIEW)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    first = bias.forms(member.project).first()
    if first:
        return redirect("bias_figures", member.project_id, first.pk)
    return render(request, "sentences/bias/none_yet.html")


@project_view(Action.VIEW)
def figures(request: HttpRequest, member: Member, form_id: int) -> HttpResponse:
    form = bias.form_by_id(member, form_id)
    overview = bias_overview.of(member, form)
    _, tool, assessments, gaps = overview.appraisal
    outcome = request.GET.get("outcome", "")
    chosen = judgements.narrowed(assessments, outcome)
    page = paged(request, chosen)
    columns = judgements.columns(tool)
    context = {
        "overview": overview,
        "tool": tool,
        "study_form": form,
        "tool_forms": bias.forms(member.project),
        "gaps": gaps[:_GAPS_SHOWN],
        "further_gaps": len(gaps[_GAPS_SHOWN:]),
        "outcome": outcome,
        "outcomes": judgements.outcome_names(assessments),
        "columns": columns,
        "has_applicability": any(domain.has_applicability for domain in tool.asked),
        "page": page,
        "legend": lights.legend_entries(tool, chosen),
        "kinds": files.KINDS,
        "table_kinds": downloads.TABLE_KINDS,
        "robvis_template": robvis.template(tool),
    }
    if chosen:
        # ElementTree has escaped every text in it.
        context["summary"] = SafeString(drawing.svg(summary.lay_out(files.title(tool, outcome), tool, chosen)))
    return render(request, "sentences/bias/figures.html", context)


@project_view(Action.VIEW)
def download(request: HttpRequest, member: Member, form_id: int, slug: str) -> HttpResponseBase:
    appraisal = bias.appraisal(member, bias.form_by_id(member, form_id))
    kind, outcome = request.GET.get("format", ""), request.GET.get("outcome", "")
    file = downloads.make(slug, kind, appraisal.tool, appraisal.assessments, outcome)
    return as_download(member, file.name, file.kind, iter([file.content]))


urlpatterns = [
    path("extraction/bias/", start, name="bias"),
    path("extraction/bias/<int:form_id>/", figures, name="bias_figures"),
    path("extraction/bias/<int:form_id>/files/<slug:slug>/", download, name="bias_download"),
]
