"""What every API route shares: tokens, errors and paging."""

from collections.abc import Callable, Sequence
from enum import Enum
from http.client import responses
from typing import Annotated, Any, Generic, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, NinjaAPI, Schema
from ninja.errors import AuthenticationError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.security import HttpBearer
from pydantic import WithJsonSchema

from accounts import tokens
from accounts.models import User
from screening.errors import UserError
from screening.models import Citation, Member
from screening.queries import pool

Item = TypeVar("Item")

_ERROR_STATUSES = (400, 401, 403, 404, 422)


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.user_for(token):
            request.user = user
        return user


class Problem(Schema):
    detail: str


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Add the errors to every route. Declared on the routes, each would be a model of its own, 600 in all."""
        description = super().get_openapi_schema(**options)
        description["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
        errors = {status: {"description": responses[status], "content": content} for status in _ERROR_STATUSES}
        for routes in description["paths"].values():
            for route in routes.values():
                route["responses"] |= errors
        return description


class Paging(Schema):
    limit: Annotated[int, Field(ge=1, le=500)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0


class Page(Schema, Generic[Item]):
    count: int
    items: list[Item]


def page(rows: QuerySet[Any, Any], paging: Paging, present: Callable[[list[Any]], Sequence[Any]] = list) -> Any:
    on_page = list(rows[paging.offset : paging.offset + paging.limit])
    return {"count": rows.count(), "items": present(on_page)}


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # `Token` saw to it
    return request.user


def record_or_404(member: Member, citation_id: int) -> Citation:
    """A citation of the member's project, which may be a duplicate."""
    return get_object_or_404(pool.records(member.project), pk=citation_id)


def one_of(choices: type[Enum]) -> WithJsonSchema:
    """Lists a field's choices in place, for an enum whose name another class has too.

    The OpenAPI description keeps one definition for each name, so it would give both the choices of the last.
    """
    return WithJsonSchema({"type": "string", "enum": [choice.value for choice in choices]})


def explain_errors(api: NinjaAPI) -> None:
    """Every error is `{"detail": "a sentence"}`."""

    def explain(kind: type[Exception], status: int, words: Callable[[Any], str] = str) -> None:
        def handle(request: HttpRequest, error: Any) -> HttpResponse:
            return api.create_response(request, {"detail": words(error)}, status=status)

        api.add_exception_handler(kind, handle)

    explain(AuthenticationError, 401, lambda _: "Send a token from your profile page as `Authorization: Bearer TOKEN`.")
    explain(PermissionDenied, 403)
    explain(Http404, 404, lambda _: "There is no such thing, or it is in a project that you are not in.")
    explain(UserError, 422)
    explain(ValidationError, 422, _invalid_values)


def _invalid_values(error: ValidationError) -> str:
    return "; ".join(_invalid_value(each) for each in error.errors)


def _invalid_value(error: dict[str, Any]) -> str:
    is_whole_body = error["loc"][0] == "body" and len(error["loc"]) == 2  # the second is the name of our own argument
    if is_whole_body and error["type"] == "missing":
        return "Send a JSON object as the body. If you have nothing to set, send {}."
    return f"{error['loc'][-1]}: {error['msg']}"
