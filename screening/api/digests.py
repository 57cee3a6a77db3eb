"""Your digest by mail."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from accounts.models import User
from screening.models import Digest
from screening.services.site import digests

router = Router(tags=["Mail"])


class DigestChoice(Schema):
    frequency: Digest.Frequency


@router.get("/digest", response=DigestChoice)
def get_digest(request: HttpRequest) -> Any:
    """It is sent only if the site has a mail server."""
    assert isinstance(request.user, User)  # `base.Token` saw to it
    return {"frequency": digests.frequency_of(request.user)}


@router.patch("/digest", response=DigestChoice)
def change_digest(request: HttpRequest, choice: DigestChoice) -> Any:
    assert isinstance(request.user, User)
    digests.set_frequency(request.user, choice.frequency)
    return choice
