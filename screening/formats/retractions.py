"""Whether a paper has been retracted or is under an expression of concern."""

import re
from collections.abc import Collection, Sequence
from enum import StrEnum

# The publication types that mark such a paper.
RETRACTED = "Retracted Publication"
CONCERN = "Subject of Expression of Concern"
# The publisher's mark or Web of Science's. "Retracted articles in oncology" is a sound paper about such papers.
_RETRACTED_TITLE = re.compile(r"\W?retracted(?:[:\]]| article\b)|.*\(retracted article\. see", re.I)


class Retraction(StrEnum):
    """The values are what pages and exports show, the more serious first."""

    RETRACTED = "Retracted"
    CONCERN = "Expression of concern"


PUBLICATION_TYPES: dict[str, str] = {Retraction.RETRACTED: RETRACTED, Retraction.CONCERN: CONCERN}


def status(title: str, publication_types: Sequence[str]) -> str:
    """A `Retraction`, or empty. The notice of a retraction or a concern is itself a sound paper, and has none."""
    kinds = [kind.casefold() for kind in publication_types]
    if any(kind.startswith("retracted") for kind in kinds) or is_retracted_title(title):
        return Retraction.RETRACTED
    return Retraction.CONCERN if CONCERN.casefold() in kinds else ""


def is_retracted_title(title: str) -> bool:
    return "retracted" in title.lower() and bool(_RETRACTED_TITLE.match(title))


def most_serious(statuses: Collection[str]) -> str:
    """Of a study's reports."""
    return next((each for each in Retraction if each in statuses), "")
