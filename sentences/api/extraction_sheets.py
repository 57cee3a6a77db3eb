"""Sheets, consensus and agreed data, for any form."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging, one_of
from screening.forms.fields import Id
from screening.models import Member
from sentences.forms.extraction.saving import SentAnswer, SentChanges
from sentences.models import Sheet
from sentences.queries.extraction import agreed, comparing, finding, progress
from sentences.queries.extraction.progress import Status, StudyWork
from sentences.rules.extraction import review
from sentences.rules.extraction.changes import Receipt
from sentences.rules.extraction.comparison import Match
from sentences.rules.extraction.study_data import StudyData
from sentences.rules.model_suggestions import offers
from sentences.services.extraction import assignment, consensus, sheets

router = Router(tags=["Extraction"])
_STUDY = "/projects/{project_id}/forms/{form_id}/studies/{citation_id}"


class SheetSummary(Schema):
    id: int
    member_id: int
    finished_at: datetime | None


class ExtractedStudy(Schema):
    id: Annotated[int, Field(description="Of its main report")]
    name: str
    retraction: str
    reports: list[int]
    status: Annotated[Status, one_of(Status)]
    sheets: list[SheetSummary]
    independent: bool
    agreed_by: str
    data: Annotated[StudyData | None, Field(description="Its consensus, or its only sheet. Null until it is done")]


class Checked(Schema):
    errors: Annotated[dict[str, str], Field(description="By key. These are saved, but must be mended to finish")]
    warnings: dict[str, str]
    conversions: dict[str, str]
    clashes: Annotated[dict[str, SentAnswer], Field(description="Not saved, as these were stored meanwhile")] = {}
    refusals: Annotated[dict[str, str], Field(description="Not saved, and why")] = {}


class SheetOut(SheetSummary, Checked):
    study_id: int
    set_aside: bool
    answers: dict[str, SentAnswer]
    unanswered: list[str]
    suggested_by: Annotated[dict[str, str], Field(description="By key, the language model whose suggestion it is")]


class Finishing(Schema):
    rest_not_reported: Annotated[bool, Field(description="Mark what is not yet done as not reported")] = False


class SaidOut(Schema):
    name: str
    answer: SentAnswer


class Difference(Schema):
    key: str
    label: str
    said: list[SaidOut]
    decision: SentAnswer | None
    decided_by: str


class ConsensusOut(Checked):
    is_agreed: bool
    matches: Annotated[list[Match], Field(description="To change one, send its key with a candidate's id or `none`")]
    differences: list[Difference]


@router.get("/projects/{project_id}/forms/{form_id}/studies", response=Page[ExtractedStudy])
def list_extracted(request: HttpRequest, project_id: Id, form_id: Id, paging: Query[Paging]) -> Any:
    """Every included study, with the data that the team has settled on."""
    member = access.member(request.user, project_id)
    everything = progress.of_included(finding.form(member, form_id))
    work = everything[paging.offset : paging.offset + paging.limit]
    headings = finding.headings(work, finding.names(member))
    items = [
        vars(study) | headings[study.id]._asdict() | {"sheets": each.sheets}
        for each, study in zip(work, agreed.read(work), strict=True)
    ]
    return {"count": len(everything), "items": items}


@router.post(f"{_STUDY}/sheet", response=SheetOut)
def take_sheet(request: HttpRequest, project_id: Id, form_id: Id, citation_id: Id) -> Any:
    """Your own sheet on a study. It is made if the study has a place for you."""
    member, work = _study(request, project_id, form_id, citation_id, Action.SCREEN)
    return _sheet(member, assignment.take(member, work.form, work.id).pk)


@router.get("/projects/{project_id}/sheets/{sheet_id}", response=SheetOut)
def get_sheet(request: HttpRequest, project_id: Id, sheet_id: Id) -> Any:
    """If you are blind, a colleague's is not found until everyone has finished its study."""
    return _sheet(access.member(request.user, project_id), sheet_id)


@router.patch("/projects/{project_id}/sheets/{sheet_id}", response=SheetOut)
def change_answers(request: HttpRequest, project_id: Id, sheet_id: Id, sent: SentChanges) -> Any:
    member, sheet = _sheet_to_change(request, project_id, sheet_id)
    return _sheet(member, sheet_id, sheets.save(member, sheet, sent.as_changes()))


@router.post("/projects/{project_id}/sheets/{sheet_id}/finish", response=SheetOut)
def finish_sheet(request: HttpRequest, project_id: Id, sheet_id: Id, how: Finishing) -> Any:
    member, sheet = _sheet_to_change(request, project_id, sheet_id)
    sheets.finish(member, sheet, rest_not_reported=how.rest_not_reported)
    return _sheet(member, sheet_id)


@router.post("/projects/{project_id}/sheets/{sheet_id}/reopen", response=SheetOut)
def reopen_sheet(request: HttpRequest, project_id: Id, sheet_id: Id) -> Any:
    member, sheet = _sheet_to_change(request, project_id, sheet_id)
    sheets.reopen(member, sheet)
    return _sheet(member, sheet_id)


@router.post("/projects/{project_id}/sheets/{sheet_id}/set-aside", response=SheetSummary)
def set_sheet_aside(request: HttpRequest, project_id: Id, sheet_id: Id) -> Any:
    """Free its place on the study. Its answers are kept, and count again if its author is assigned the study."""
    member, sheet = _sheet_to_change(request, project_id, sheet_id)
    assignment.set_aside(member, sheet)
    return sheet


@router.get(f"{_STUDY}/consensus", response=ConsensusOut)
def get_consensus(request: HttpRequest, project_id: Id, form_id: Id, citation_id: Id) -> Any:
    """What the study's sheets differ on, and who said what."""
    return _consensus(_study(request, project_id, form_id, citation_id, Action.VIEW)[1])


@router.patch(f"{_STUDY}/consensus", response=ConsensusOut)
def decide_differences(request: HttpRequest, project_id: Id, form_id: Id, citation_id: Id, sent: SentChanges) -> Any:
    member, work = _study(request, project_id, form_id, citation_id, Action.SCREEN)
    return _consensus(work, consensus.decide(member, work.form, work.id, sent.as_changes()))


@router.post(f"{_STUDY}/consensus/agree", response=ConsensusOut)
def agree_consensus(request: HttpRequest, project_id: Id, form_id: Id, citation_id: Id) -> Any:
    member, work = _study(request, project_id, form_id, citation_id, Action.SCREEN)
    consensus.agree(member, work.form, work.id)
    return _consensus(work)


@router.post(f"{_STUDY}/consensus/reopen", response=ConsensusOut)
def reopen_consensus(request: HttpRequest, project_id: Id, form_id: Id, citation_id: Id) -> Any:
    member, work = _study(request, project_id, form_id, citation_id, Action.SCREEN)
    consensus.reopen(member, work.form, work.id)
    return _consensus(work)


def _study(request: HttpRequest, project_id: int, form: int, citation: int, may: Action) -> tuple[Member, StudyWork]:
    member = access.member(request.user, project_id, may)
    return member, finding.study(member, form, citation)


def _sheet_to_change(request: HttpRequest, project_id: int, sheet_id: int) -> tuple[Member, Sheet]:
    member = access.member(request.user, project_id, Action.SCREEN)
    return member, finding.any_sheet(member, sheet_id)


def _sheet(member: Member, sheet_id: int, receipt: Receipt | None = None) -> dict[str, Any]:
    sheet, work = finding.readable_sheet(member, sheet_id)
    found = review.review(sheet.form.definition, sheet.answers, agreed.subjects(work))
    accepted = offers.still_standing(sheet.answers, sheet.accepted)
    return {
        **_checked(found, receipt),
        "id": sheet.pk,
        "member_id": sheet.member_id,
        "study_id": work.id,
        "finished_at": sheet.finished_at,
        "set_aside": sheet.set_aside,
        "answers": sheet.answers,
        "unanswered": [question.key for question in found.unanswered],
        "suggested_by": {key: acceptance["model"] for key, acceptance in accepted.items()},
    }


def _consensus(before: StudyWork, receipt: Receipt | None = None) -> dict[str, Any]:
    work = progress.of_study(before.form, before.id)
    compared = comparing.compare(work, comparing.consensus_of(work))
    differences = [
        {
            "key": key,
            "label": point.label,
            "said": point.said,
            "decision": point.decision["answer"] if point.decision else None,
            "decided_by": point.decision["by"] if point.decision else "",
        }
        for key, point in compared.points.items()
        if point.differs or point.decision
    ]
    return {
        **_checked(review.review(work.form.definition, compared.answers, agreed.subjects(work)), receipt),
        "is_agreed": work.is_agreed,
        "matches": compared.matches,
        "differences": differences,
    }


def _checked(found: review.Review, receipt: Receipt | None) -> dict[str, Any]:
    messages = {"errors": found.errors, "warnings": found.warnings, "conversions": found.conversions}
    return messages | asdict(receipt or Receipt())
