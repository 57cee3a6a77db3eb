"""The saved record of a stop: all that is needed to recompute it, with no database."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, StrictBool, ValidationError

from screening.errors import UserError
from screening.learning.settings import Assessment, Chosen, StopSettings
from screening.learning.votes import SecondVotes, TeamAssessment, Vote

MOST_CITATIONS = 100_000_000
MOST_VOTERS = 10_000


class Reading(BaseModel):
    citation: int
    relevant: StrictBool
    chosen: Chosen
    # As in `learning.votes.Reading`. Records of Siftwell 0.1.0 lack these three.
    votes: list[Vote] = []
    key: int = Field(default=0, ge=0, lt=2**63)
    settled: StrictBool = False


class Change(BaseModel):
    """One change to the protocol before the stop."""

    at: datetime
    by: str
    setting: str
    old: Any
    new: Any
    after_first_vote: bool


class StopRecord(BaseModel):
    format: Literal["siftwell-stop-1"]
    siftwell_version: str
    engine_version: int
    project: str
    revision: int
    stopped_at: datetime
    stopped_by: str
    rule_met: bool
    reason: str
    settings: StopSettings
    strategy: str
    seed: int
    batch_size: int
    reviewers: int
    changes: list[Change]
    pool_size: int = Field(gt=0, le=MOST_CITATIONS)
    assessment: Assessment
    decisions: list[Reading]  # in the order read
    # Records of Siftwell 0.1.0 lack these two. With them, `rule_met` is the team's stop.
    second_votes: SecondVotes | None = None
    team: TeamAssessment | None = None


def parse(content: bytes) -> StopRecord:
    try:
        record = StopRecord.model_validate_json(content.decode("utf-8-sig", "replace"))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        if where in ("", "format"):
            detail = first["msg"] if first["type"] == "json_invalid" else "It lacks the format siftwell-stop-1"
            raise UserError(f"This is not a stop record. {detail}. Download one from the Stopping page.") from None
        raise UserError(f"The record is damaged at {where}: {first['msg']}.") from None
    if len({reading.citation for reading in record.decisions}) < len(record.decisions):
        raise UserError("The record is damaged: it lists a citation more than once.")
    if not all(abs(value) < float("inf") for value in record.assessment.diagnostics.values()):
        raise UserError("The record is damaged: one of its diagnostics is not a finite number.")
    if not all(0 <= place < len(record.decisions) for place in record.assessment.drawn_before_growth):
        raise UserError("The record is damaged: it sets aside a decision that it does not list.")
    if record.team and not record.second_votes:
        raise UserError("The record is damaged: it does not say which citations were to get a second vote.")
    voters = {vote.voter for reading in record.decisions for vote in reading.votes}
    if len(voters) > MOST_VOTERS or not all(0 <= voter < 2**63 for voter in voters):
        raise UserError(f"The record is damaged: it has over {MOST_VOTERS:,} voters, or a voter's number is not valid.")
    return record
