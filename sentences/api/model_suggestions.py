"""A language model's suggestions for a sheet, and a lead's consent to sending papers."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.jobs import JobOut
from screening.forms.fields import Id
from screening.models import Member
from sentences.forms.extraction.saving import SentAnswer
from sentences.models import Sheet
from sentences.queries.extraction import finding, model_suggestions
from sentences.services.extraction import model_suggestions as suggesting
from sentences.services.extraction import paper_consent, sheets

router = Router(tags=["Extraction"])
_CONSENT = "/projects/{project_id}/paper-consent"
_SUGGESTIONS = "/projects/{project_id}/sheets/{sheet_id}/suggestions"


class PaperConsentTerms(Schema):
    allowed: Annotated[bool, Field(description="Whether the text of papers may go to this model at this host")]
    host: Annotated[str, Field(description="Empty if the site has no language model")] = ""
    model: str = ""


class SuggestedAnswers(Schema):
    text: str
    model: str
    answers: Annotated[
        dict[str, SentAnswer],
        Field(description="To accept it, save these on the sheet. In a key, put an id of your own in place of `NEW`"),
    ]


class PaperRead(Schema):
    name: str
    pages_read: int
    page_count: int
    dropped: Annotated[int, Field(description="Suggestions that failed the checks")]


class SheetSuggestions(Schema):
    job: JobOut | None
    papers: list[PaperRead]
    suggestions: list[SuggestedAnswers]


@router.get(_CONSENT, response=PaperConsentTerms)
def get_paper_consent(request: HttpRequest, project_id: Id) -> Any:
    return paper_consent.terms(access.member(request.user, project_id).project)


@router.patch(_CONSENT, response=PaperConsentTerms)
def change_paper_consent(request: HttpRequest, project_id: Id, sent: PaperConsentTerms) -> Any:
    """To allow it, repeat the `host` and `model` that the papers would go to."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    if sent.allowed:
        paper_consent.give(lead, sent.host, sent.model)
    else:
        paper_consent.withdraw(lead)
    return paper_consent.terms(lead.project)


@router.get(_SUGGESTIONS, response=SheetSuggestions)
def get_suggestions(request: HttpRequest, project_id: Id, sheet_id: Id) -> Any:
    """For your own sheet, once you have asked. The report then says that you saw them."""
    return _suggestions(*_own_sheet(request, project_id, sheet_id))


@router.post(_SUGGESTIONS, response={202: JobOut})
def ask_for_suggestions(request: HttpRequest, project_id: Id, sheet_id: Id) -> Any:
    """Have the language model read the study's PDFs. What it has already read is not sent again."""
    return Status(202, suggesting.ask(*_own_sheet(request, project_id, sheet_id)))


@router.post(f"{_SUGGESTIONS}/cancel", response=SheetSuggestions)
def cancel_suggestions(request: HttpRequest, project_id: Id, sheet_id: Id) -> Any:
    member, sheet = _own_sheet(request, project_id, sheet_id)
    suggesting.cancel(member, sheet)
    return _suggestions(member, sheet)


def _own_sheet(request: HttpRequest, project_id: int, sheet_id: int) -> tuple[Member, Sheet]:
    member = access.member(request.user, project_id, Action.SCREEN)
    sheet = finding.any_sheet(member, sheet_id)
    sheets.require_author(member, sheet)
    return member, sheet


def _suggestions(member: Member, sheet: Sheet) -> dict[str, Any]:
    return {
        "job": model_suggestions.latest_job(sheet),
        "papers": model_suggestions.papers_read(sheet),
        "suggestions": list(suggesting.show(member, sheet)),
    }
