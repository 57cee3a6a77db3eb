"""The sentences on each stop, its audit and what was left unscreened."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from screening.learning.settings import RULES_THAT_CREDIT_RANKING, Assessment, StopSettings
from screening.learning.votes import SecondVotes, TeamAssessment
from screening.rules import stop_claims
from screening.rules.methods import second_votes
from screening.rules.progress_words import lower_bound
from screening.rules.stop_lapses import Lapse
from screening.rules.wording import at_least, counted, exact_percent, or_none

_RULES = {
    "learned": "Siftwell's rule learned from finished reviews",
    "hypergeometric": "the hypergeometric test [{callaghan}]",
    "model-assisted": "Siftwell's model-assisted variant of the hypergeometric test [{callaghan}]",
    "half-pool": "to screen half the records and then those that the classifiers called relevant [{wallace}]",
}
_HOW_IT_WORKS = {
    "learned": (
        "It is met when either a regression on how late the relevant records came and how many records remain, or a "
        "model-assisted variant of the hypergeometric test [{callaghan}], indicates that the target is reached."
    ),
    "model-assisted": (
        "This variant credits the ranking according to how well it separated the records already screened."
    ),
}
_REOPENED_BECAUSE: dict[str, str] = {
    Lapse.RULE_CHANGED: "we changed the stopping rule",
    Lapse.SECOND_VOTES_NEEDED: "we began to require more second votes",
    Lapse.REOPENED: "we reconsidered a decision that the stop had counted",
    Lapse.REVERSED: "we reversed a decision that the stop had counted",
    Lapse.FOUND_UNREAD: "a record that had been left unscreened was found to be possibly relevant",
    Lapse.IMPORTED: "we imported more records",
    Lapse.IMPORT_UNDONE: "we withdrew an import of records",
    Lapse.IMPORT_RESTORED: "we restored an import of records",
    Lapse.MERGED: "we merged further duplicates",
    Lapse.UNMERGED: "we separated records that had been merged as duplicates",
}


class Audit(NamedTuple):
    drawn: int
    read: int
    relevant: int


class Stop(NamedTuple):
    assessment: Assessment
    settings: StopSettings
    reason: str
    audit: Audit | None
    in_force: bool
    rule_met: bool
    lapsed_because: str  # a `Lapse`; empty if it is in force, or if a lead resumed screening
    way: SecondVotes
    team: TeamAssessment | None


def paragraphs(stops: Sequence[Stop]) -> Iterator[list[str]]:
    """The sentences of a paragraph on each rule, and of one on each stop under it. `stops` are oldest first."""
    settings = None
    last_caveat = ""
    for place, stop in enumerate(stops):
        if stop.settings != settings:
            yield list(_rule(stop.settings, changed=settings is not None))
            settings = stop.settings
        sentences = [_moment(stop, again=place > 0)]
        caveat = stop_claims.language_model_caveat(stop.assessment)
        if caveat and caveat != last_caveat:
            sentences.append(caveat)
            last_caveat = caveat
        if stop.in_force and stop.assessment.unread:
            sentences.append(_evidence(stop))
        if stop.in_force:
            sentences += second_votes.misses(stop.way, stop.team)
        if stop.audit:
            sentences.append(_audit(stop.audit))
        if not stop.in_force:
            sentences.append(reopening(stop))
        yield sentences


def reopening(stop: Stop) -> str:
    """Why a stop that is no longer in force ended."""
    if not stop.lapsed_because:
        return "A lead then chose to resume screening."
    # An archive may hold any words.
    reason = _REOPENED_BECAUSE.get(stop.lapsed_because, stop.lapsed_because)
    return f"Screening was then reopened because {reason}."


def _rule(settings: StopSettings, *, changed: bool) -> Iterator[str]:
    recall = exact_percent(settings.recall_target)
    confidence = exact_percent(settings.confidence)
    opening = "For the next stop, the rule" if changed else "The stopping rule"
    named = f"{opening} was {_RULES[settings.rule]}"
    if settings.rule == "half-pool":
        yield f"{named}."
    elif settings.rule == "hypergeometric":
        yield f"{named}, with a target of {recall} recall at {confidence} confidence."
    else:
        yield f"{named}, with a target of {recall} recall."
        yield _HOW_IT_WORKS[settings.rule]
        yield "It is an empirical rule, not a formal test."
        yield stop_claims.track_record(settings)


def _moment(stop: Stop, *, again: bool) -> str:
    read = counted(stop.assessment.read, "record")
    stopped = "stopped again" if again else "stopped"
    reason = " ".join(stop.reason.split())  # its own line breaks would split the paragraph
    if stop.way == SecondVotes.TARGETED and stop.assessment.stop and not stop.rule_met:
        return f"We {stopped} after {read}, before all the second votes that were due had been given (“{reason}”)."
    if stop.rule_met:
        return f"The rule was met after {read}, and we {stopped}."
    return f"We {stopped} after {read}, before the rule was met (“{reason}”)."


def _evidence(stop: Stop) -> str:
    settings = stop.settings
    found = stop.assessment
    recall = lower_bound(found.recall_lower)
    confidence = exact_percent(settings.confidence)
    if settings.rule == "half-pool":
        return (
            "This rule sets no recall target; by the hypergeometric test [{callaghan}], "
            f"recall at that point was {recall} with {confidence} confidence."
        )
    p = stop_claims.p_value(found.strict_p_value)
    target = exact_percent(settings.recall_target)
    tested = f"gave {p} for the hypothesis that it was below {target}"
    if settings.rule not in RULES_THAT_CREDIT_RANKING:
        return f"Recall at that point was {recall} with {confidence} confidence; the test {tested}."
    both = f"By the rule, recall at that point was expected to be {recall}; the unmodified hypergeometric test {tested}"
    if found.strict_recall_lower is None:
        return f"{both}."
    return f"{both}, and a lower bound of {at_least(found.strict_recall_lower)} with {confidence} confidence."


def _audit(audit: Audit) -> str:
    sample = counted(audit.drawn, "unscreened record")
    kept = f"kept {or_none(audit.relevant)} as possibly relevant"
    if not audit.read:
        return f"We drew {sample} for a random audit, and screened none of them."
    if audit.read < audit.drawn:
        return f"In a random audit of {sample}, we screened {audit.read:,} and {kept}."
    return f"In a random audit of {sample}, we {kept}."
