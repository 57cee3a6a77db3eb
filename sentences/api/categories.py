"""Read the evidence map, and merge and rename its categories."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from screening import access
from screening.access import Action
from screening.forms.fields import Id, Text
from sentences.queries import categories, evidence, studies
from sentences.rules import mapping
from sentences.services.categories import merge, split, update_synonyms

router = Router(tags=["PICO"])
_MAP = "/projects/{project_id}/evidence-map"


class MapOptions(Schema):
    top: Annotated[int, Field(ge=1, le=40, description="How many interventions, and how many outcomes")] = 10
    final: Annotated[bool, Field(description="Only studies included at full text")] = False


class NamedCategory(Schema):
    id: int
    role: str
    name: str
    terms: Annotated[list[str], Field(description="The categories that it took in")]


class EvidenceMap(Schema):
    interventions: list[str]
    outcomes: list[str]
    counts: Annotated[list[list[int]], Field(description="Of studies: a row for each intervention")]
    studies: int
    incomplete: Annotated[int, Field(description="Studies that lack an intervention or an outcome")]
    named: Annotated[list[NamedCategory], Field(description="The categories that the team merged or renamed")]
    synonyms_pending: Annotated[bool, Field(description="Synonyms are being looked up, so ask again shortly")]


class CategoryName(Schema):
    role: Literal["intervention", "outcome"]
    categories: Annotated[list[Text], Field(description="Their names: several to merge, or one to rename")]
    name: Text


@router.get(_MAP, response=EvidenceMap)
def get_map(request: HttpRequest, project_id: Id, options: Query[MapOptions]) -> Any:
    """How many studies have each of the commonest interventions with each of the commonest outcomes."""
    member = access.member(request.user, project_id)
    known = categories.of(member.project)
    found = evidence.matches(member, evidence.Filters(final=options.final))
    drawn = mapping.draw(studies.load(found.studies), known, options.top)
    job = update_synonyms(member.project)
    return {
        "interventions": [intervention.name for intervention, _ in drawn.rows],
        "outcomes": [outcome.name for outcome in drawn.outcomes],
        "counts": [[square.studies for square in squares] for _, squares in drawn.rows],
        "studies": drawn.studies,
        "incomplete": drawn.incomplete,
        "named": known.named,
        "synonyms_pending": bool(job and job.is_pending),
    }


@router.post(_MAP + "/categories", response={201: NamedCategory})
def name_category(request: HttpRequest, project_id: Id, given: CategoryName) -> Any:
    """Merge categories under a name, or rename one."""
    member = access.member(request.user, project_id, Action.SCREEN)
    return Status(201, merge(member, given.role, given.categories, given.name))


@router.post(_MAP + "/categories/{category_id}/split", response={204: None})
def split_category(request: HttpRequest, project_id: Id, category_id: Id) -> Any:
    """Undo a merge or a renaming."""
    split(access.member(request.user, project_id, Action.SCREEN), category_id)
    return Status(204, None)
