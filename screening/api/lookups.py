"""What a lead can ask of OpenAlex: free PDFs, missing abstracts, citation chasing and links."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.api.base import Page, Paging, page
from screening.api.jobs import JobOut
from screening.forms.fields import Id
from screening.models import Chase, Citation, Job, Stage
from screening.queries import lookups
from screening.queries.fulltext import missing_papers
from screening.services.core import outside_services
from screening.services.fulltext import open_access, paper_requests
from screening.services.imports import chasing, missing_abstracts
from screening.services.lookups import looking_up

router = Router(tags=["Papers and links"])


class ChaseIn(Schema):
    stage: Annotated[Stage, Field(description="Start from the reports that are included at it")] = Stage.FULLTEXT
    direction: Chase.Direction = Chase.Direction.BOTH


class Automatic(Schema):
    automatic: Annotated[bool, Field(description="Fetch the free PDF of each citation that is included")]


class Requests(Schema):
    citations: list[Id]
    requested: bool = True


class Changed(Schema):
    changed: int


class Paper(Schema):
    citation_id: int
    title: str
    doi: str
    pmid: str
    retraction: str


class MissingPaper(Paper):
    problem: Annotated[str, Field(description="Why no free PDF came. Empty if none was tried")]
    free_copy: str
    library_link: str
    requested_at: datetime | None


class CitedPaper(Paper):
    status: str
    cited_by: Annotated[int, Field(description="How many included studies cite it")]


class LinkCheck(Page[CitedPaper]):
    found_in_openalex: int
    not_looked_up: int


@router.post("/projects/{project_id}/chases", response={202: JobOut})
def start_chase(request: HttpRequest, project_id: Id, body: ChaseIn) -> Status[Job]:
    """Sends the included reports' DOIs and PMIDs to OpenAlex. What it finds then appears among the imports."""
    lead = access.member(request.user, project_id, Action.MANAGE)
    return Status(202, chasing.start(lead, body.stage, body.direction))


@router.post("/projects/{project_id}/abstracts/fetch", response={202: JobOut})
def fetch_abstracts(request: HttpRequest, project_id: Id) -> Status[Job]:
    """Sends the PMIDs and DOIs of the citations that lack an abstract to PubMed and OpenAlex."""
    return Status(202, missing_abstracts.ask(access.member(request.user, project_id, Action.MANAGE)))


@router.post("/projects/{project_id}/links/fetch", response={202: JobOut})
def fetch_links(request: HttpRequest, project_id: Id) -> Status[Job]:
    """Sends every citation's DOI or PMID to OpenAlex, to learn what each cites."""
    return Status(202, looking_up.ask_for_links(access.member(request.user, project_id, Action.MANAGE)))


@router.get("/projects/{project_id}/links", response=LinkCheck)
def check_links(request: HttpRequest, project_id: Id, paging: Query[Paging]) -> Any:
    """Citations that several included studies cite, but that are unread, excluded or short of a vote."""
    project = access.member(request.user, project_id).project
    cited = lookups.cited_by_includes(project)
    rows = lookups.with_citations(project, cited[paging.offset : paging.offset + paging.limit])
    coverage = lookups.coverage(project)
    return {
        "count": len(cited),
        "items": [_paper(each) | {"status": each.abstract_state, "cited_by": studies} for each, studies in rows],
        "found_in_openalex": coverage.found,
        "not_looked_up": coverage.waiting,
    }


@router.get("/projects/{project_id}/missing-papers", response=Page[MissingPaper])
def list_missing_papers(
    request: HttpRequest, project_id: Id, paging: Query[Paging], requested: bool | None = None
) -> Any:
    missing = missing_papers.missing(access.member(request.user, project_id).project)
    listed = missing_papers.listed(missing_papers.having_request(missing, requested))
    resolver = outside_services.link_resolver()
    return page(listed, paging, lambda rows: [_missing_paper(missing_papers.Paper(row, resolver)) for row in rows])


@router.post("/projects/{project_id}/missing-papers/fetch", response={202: JobOut})
def fetch_pdfs(request: HttpRequest, project_id: Id) -> Status[Job]:
    """Asks OpenAlex where each has a free copy, and downloads that."""
    return Status(202, open_access.ask(access.member(request.user, project_id, Action.MANAGE)))


@router.post("/projects/{project_id}/missing-papers/automatic", response=Automatic)
def fetch_pdfs_automatically(request: HttpRequest, project_id: Id, body: Automatic) -> Automatic:
    open_access.set_automatic(access.member(request.user, project_id, Action.MANAGE), on=body.automatic)
    return body


@router.post("/projects/{project_id}/missing-papers/requests", response=Changed)
def request_papers(request: HttpRequest, project_id: Id, body: Requests) -> Changed:
    member = access.member(request.user, project_id, Action.SCREEN)
    return Changed(changed=paper_requests.mark(member, body.citations, requested=body.requested))


def _paper(citation: Citation) -> dict[str, Any]:
    fields = {name: getattr(citation.reference, name) for name in ("title", "doi", "pmid", "retraction")}
    return {"citation_id": citation.pk, **fields}


def _missing_paper(paper: missing_papers.Paper) -> dict[str, Any]:
    return _paper(paper.citation) | {
        "problem": paper.problem,
        "free_copy": paper.free_copy,
        "library_link": paper.library_link,
        "requested_at": paper.request.at if paper.request else None,
    }
