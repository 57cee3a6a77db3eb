"""Where a project stands with the language model, for its lead's page and the API."""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count

from screening.models import Job, Member
from screening.queries import pool
from screening.queries.job_status import latest_job
from screening.queries.language_model import answers, backlog, trials
from screening.services.language_model import allowance, choices, server
from screening.services.language_model.allowance import Allowance


class State(StrEnum):
    OFF = "off"
    ON = "on"
    AWAITS_AGREEMENT = "awaits_agreement"  # it is on, but the site's server or model is not the one that was agreed


@dataclass(frozen=True)
class Status:
    state: State
    address: str  # of the site's server; empty if it has none
    model: str
    obstacle: str  # what must be mended before it can read
    has_been_tried: bool
    shown_before_voting: bool
    citations: int
    read: int
    skipped: dict[str, int]  # how many citations, by cause
    to_come: backlog.Cost
    so_far: backlog.Cost
    allowance: Allowance  # of the whole site
    job: Job | None
    trial: trials.Trial | None


def of(lead: Member) -> Status:
    """The figures are for the site's model, which is the one that a lead could turn on."""
    project = lead.project
    use = answers.use_of(project)
    configured = server.configured()
    address = configured.address if configured else ""
    model = configured.model if configured else ""
    if not use.is_on:
        state = State.OFF
    elif configured and (use.address, use.model) == (address, model):
        state = State.ON
    else:
        state = State.AWAITS_AGREEMENT
    briefing = answers.briefing_for(project, model or use.model)
    causes = backlog.skipped(project, briefing).values_list("problem").annotate(size=Count("*")).order_by("problem")
    return Status(
        state=state,
        address=address,
        model=model,
        obstacle=answers.prompt_of(project).obstacle,
        has_been_tried=choices.has_been_tried(project, model),
        shown_before_voting=use.shown_before_voting,
        read=backlog.count_answered(project, briefing),
        citations=pool.size(project),
        skipped=dict(causes),
        to_come=backlog.cost_to_come(project, briefing),
        so_far=backlog.cost_so_far(project),
        allowance=allowance.current(),
        job=latest_job(project, backlog.READING),
        trial=trials.latest(lead, model),
    )
