"""Your digest by mail."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from screening.api.base import signed_in
from screening.models import Digest
from screening.services.site import digests

router = Router(tags=["Mail"])


class DigestChoice(Schema):
    frequency: Digest.Frequency


@router.get("/digest", response=DigestChoice)
def get_digest(request: HttpRequest) -> Any:
    """It is sent only if the site has a mail server."""
    return {"frequency": digests.frequency_of(signed_in(request))}


@router.patch("/digest", response=DigestChoice)
def change_digest(request: HttpRequest, choice: DigestChoice) -> Any:
    digests.set_frequency(signed_in(request), choice.frequency)
    return choice
