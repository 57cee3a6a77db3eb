"""The methods text on study selection, which says only what the project's record shows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from screening.rules.methods import nominations, order, retraction_checks, second_votes, stops
from screening.rules.methods.sections import PARAGRAPH_BREAK
from screening.rules.prisma import Box, Flow
from screening.rules.wording import counted, listed, or_none

WALLACE = (
    "Wallace BC, Trikalinos TA, Lau J, Brodley C, Schmid CH. Semi-automated screening of biomedical citations for "
    "systematic reviews. BMC Bioinformatics 2010;11:55."
)
CALLAGHAN = (
    "Callaghan MW, Müller-Hansen F. Statistical stopping criteria for automated screening in systematic reviews. "
    "Systematic Reviews 2020;9:273."
)
PRISMA = (
    "Page MJ, McKenzie JE, Bossuyt PM, et al. The PRISMA 2020 statement: an updated guideline for reporting "
    "systematic reviews. BMJ 2021;372:n71."
)


class Effort(NamedTuple):
    """Who judged the citations at one stage."""

    reviewers: int  # who gave the independent votes that `twice` counts or, if there are none, those of `once`
    twice: int  # citations with independent votes from two or more people
    advised: int  # with votes from two who were blind to each other, but not both to a language model
    checked: int  # with votes from two or more, cast in sight of each other's
    blind_to_imported: int  # with one vote cast here, blind to another reviewer's that came in a file
    checked_imported: int  # the same, cast in sight of it
    once: int
    without_votes: int  # decided by a lead with no reviewer's vote
    resolved: int
    percent: float | None
    alpha: float | None

    @property
    def not_independently(self) -> int:
        """The citations voted on here that are not known to have had two independent votes."""
        return self.advised + self.checked + self.blind_to_imported + self.checked_imported + self.once


class Search(NamedTuple):
    """One database, register or other source."""

    name: str
    last_searched: str  # empty unless every import from it has a date


class Amendment(NamedTuple):
    """Changes to the protocol that were made together, after screening began."""

    changes: Sequence[str]
    day: str
    screened: int  # records, by then


@dataclass(frozen=True)
class Facts:
    versions: Sequence[str]  # of Siftwell
    flow: Flow
    sources: Sequence[Search]
    ways: Counter[str]  # how the records that were read came to be chosen
    piloted: int
    presented: Sequence[order.Presented]  # outside pilots and audits
    second_looks: int
    own_looks: int
    nominations: nominations.Tally
    selected: Counter[str]  # records with a targeted second vote, by why they got it
    abstracts: Effort
    imported_fulltexts: int  # reports whose full-text decisions came in a file
    fulltexts: Effort
    amendments: Sequence[Amendment]
    stops: Sequence[stops.Stop]
    retracted: int  # among the included reports
    under_concern: int
    retraction_check: retraction_checks.Checked

    @property
    def is_stopped(self) -> bool:
        return any(stop.in_force for stop in self.stops)


def write(facts: Facts) -> tuple[str, list[str]]:
    """The text, with a blank line between its paragraphs, and its references in the order cited."""
    paragraphs = [" ".join(sentences) for sentences in _paragraphs(facts)]
    text = PARAGRAPH_BREAK.join(filter(None, paragraphs))
    works = {"{wallace}": WALLACE, "{callaghan}": CALLAGHAN, "{prisma}": PRISMA}
    cited = sorted((mark for mark in works if f"[{mark}]" in text), key=text.index)
    for number, mark in enumerate(cited, 1):
        text = text.replace(f"[{mark}]", f"[{number}]")
    return text, [works[mark] for mark in cited]


def _paragraphs(facts: Facts) -> Iterator[Iterable[str]]:
    """The sentences of each. One that has none is left out of the text."""
    yield _identification(facts)
    yield _choosing(facts)
    yield _screening(facts)
    yield from stops.paragraphs(facts.stops)
    yield _full_texts(facts)
    yield _outcome(facts)
    yield _left_to_do(facts)


def _screening(facts: Facts) -> Iterator[str]:
    """Who judged the titles and abstracts."""
    yield from second_votes.selection(facts.selected)
    yield from _effort(facts.abstracts, "screened", "record")
    if facts.abstracts.percent is not None and facts.abstracts.not_independently:
        yield from second_votes.agreement_caveat(facts.selected)
    yield from second_votes.own_looks(facts.own_looks)
    if facts.second_looks:
        exclusions = counted(facts.second_looks, "exclusion")
        yield f"Another reviewer took a second look at {exclusions} that the included records resembled or cited."
    yield from nominations.sentences(facts.nominations)
    if facts.amendments:
        yield f"After screening began we changed {'; '.join(map(_amendment, facts.amendments))}."


def _full_texts(facts: Facts) -> Iterator[str]:
    """What screening left, and who judged it."""
    count = facts.flow.count
    if not count("unread"):
        yield "No record was left unscreened."
    elif facts.is_stopped:
        yield f"We left {counted(count('unread'), 'record')} unscreened."
    if count("screened"):
        missing = f", of which {count('not_retrieved'):,} could not be retrieved" if count("not_retrieved") else ""
        yield f"Of {counted(count('screened'), 'record')} screened, we excluded {or_none(count('excluded'))}"
        yield f"and sought {or_none(count('sought'))} in full text{missing}."
    if facts.imported_fulltexts:
        reports = counted(facts.imported_fulltexts, "report")
        yield f"We imported full-text decisions from earlier screening for {reports}."
    yield from _effort(facts.fulltexts, "assessed", "report")


def _outcome(facts: Facts) -> Iterator[str]:
    if facts.flow.count("assessed"):
        yield from _inclusion(facts)
    yield "The selection is reported according to PRISMA 2020 [{prisma}]."


def _left_to_do(facts: Facts) -> Iterator[str]:
    if facts.flow.count("unread") and not facts.is_stopped:
        yield f"[Unfinished: {counted(facts.flow.count('unread'), 'record')} still to be screened.]"
    if facts.flow.undecided:
        yield f"[Unfinished: {counted(facts.flow.undecided, 'citation')} still to be decided.]"
    undated = [source.name for source in facts.sources if not source.last_searched]
    if undated:
        yield f"[Missing: the date of the last search of {listed(undated)}.]"


def _identification(facts: Facts) -> Iterator[str]:
    count = facts.flow.count
    sources = [f"{name} (last searched {day})" if day else name for name, day in facts.sources]
    yield f"We identified {counted(count('identified'), 'record')} from {listed(sources)}."
    removed = [(count("duplicates"), "duplicate"), (count("rejected"), "unreadable record")]
    parts = [counted(number, noun) for number, noun in removed if number]
    if parts:
        yield f"We removed {listed(parts)}."
    yield f"Studies were selected in Siftwell {listed(facts.versions)}."


def _choosing(facts: Facts) -> Iterator[str]:
    """How records came before the reviewers."""
    ways = facts.ways
    if ways["known"]:
        yield f"We marked {counted(ways['known'], 'record')} as known to be relevant beforehand."
    if ways["imported"]:
        yield f"We imported decisions from earlier screening for {counted(ways['imported'], 'record')}."
    if facts.piloted:
        yield f"The criteria were piloted on {counted(facts.piloted, 'randomly sampled record')}."
    yield from order.sentences(facts.presented)
    if ways["searched"]:
        yield f"We picked {counted(ways['searched'], 'record')} for screening by searching or browsing the pool."
    if ways["update"]:
        yield f"We screened {counted(ways['update'], 'record')} from a search update ahead of the ranking."


def _effort(effort: Effort, verb: str, noun: str) -> Iterator[str]:
    team = f" from a team of {effort.reviewers}"
    if effort.twice:
        who = "Two reviewers" if effort.reviewers == 2 else f"At least two reviewers{team}"
        yield f"{who} independently {verb} {counted(effort.twice, noun)}, blind to each other's decisions."
    if effort.advised:
        yield (
            f"For {counted(effort.advised, noun)}, reviewers were blind to each other's decisions but at least one "
            "could have seen a language model's answer first."
        )
    if effort.percent is not None:
        alpha = "" if effort.alpha is None else f" (Krippendorff's alpha {effort.alpha:.2f})"
        yield f"Agreement before discussion was {effort.percent:.1%}{alpha}."
    if effort.checked:
        yield f"For {counted(effort.checked, noun)}, one reviewer's decision was checked by another who could see it."
    if effort.blind_to_imported:
        records = counted(effort.blind_to_imported, noun)
        yield f"A second reviewer {verb} {records} that also had an imported vote, blind to that vote."
    if effort.checked_imported:
        records = counted(effort.checked_imported, noun)
        yield f"For {records}, an imported vote was checked by a second reviewer who could see it."
    read_twice = (effort.twice, effort.advised, effort.checked, effort.blind_to_imported, effort.checked_imported)
    if effort.once and any(read_twice):
        yield f"A single reviewer {verb} a further {counted(effort.once, noun)}."
    elif effort.once and effort.reviewers > 1:
        yield f"A team of {effort.reviewers} {verb} {counted(effort.once, noun)}, with one reviewer for each."
    elif effort.once:
        yield f"One reviewer {verb} {counted(effort.once, noun)}."
    if effort.resolved:
        yield f"A lead or adjudicator made the final decision on {counted(effort.resolved, noun)}."
    if effort.without_votes:
        yield f"A lead decided {counted(effort.without_votes, noun)} without a reviewer's vote."


def _amendment(amendment: Amendment) -> str:
    return f"{listed(amendment.changes)} ({amendment.day}, after {counted(amendment.screened, 'record')})"


def _inclusion(facts: Facts) -> Iterator[str]:
    flow = facts.flow
    included = _studies(flow.included, "new " if flow.previous else "")
    excluded = flow.count("reports_excluded")
    if excluded:
        reasons = f"{flow.unexplained:,} of them with no reason recorded" if flow.unexplained else "with reasons"
        yield f"We excluded {counted(excluded, 'report')}, {reasons}, and included {included}."
    else:
        yield f"We included {included}."
    yield from _pending(flow)
    if flow.previous:
        yield f"The previous version of the review included {_studies(flow.previous)},"
        if flow.count("dropped"):
            yield f"of which we have since excluded {_number_of_studies(flow.count('dropped'))},"
        if flow.count("joined"):
            yield f"and {_number_of_studies(flow.count('joined'))} proved to be the same as another,"
        yield f"so the review now includes {_studies(flow.total)}."
    if flow.count("reports_kept"):
        yield "The counts of records and reports above include those of the previous version."
    yield from retraction_checks.sentences(facts.retraction_check)
    if facts.retracted:
        yield f"Of the included reports, {facts.retracted:,} had been retracted."
    if facts.under_concern:
        yield f"An expression of concern had been published for {counted(facts.under_concern, 'included report')}."


def _pending(flow: Flow) -> Iterator[str]:
    for state, what in (("ongoing", "ongoing"), ("awaiting", "awaiting classification")):
        reports = counted(flow.count(f"reports_{state}"), "report")
        studies = flow.count(f"{state}_studies")
        if studies:
            yield f"We listed {_number_of_studies(studies)} ({reports}) as {what}."
        elif flow.count(f"reports_{state}"):
            yield f"We listed {reports} as {what}, from studies that are counted by another of their reports."


def _studies(box: Box, adjective: str = "") -> str:
    """From a box whose first lines count studies and their reports."""
    studies = box[0].count
    reports = box[1].count
    if not studies:
        return f"no {adjective}studies" + (f" but {counted(reports, 'further report')}" if reports else "")
    return f"{_number_of_studies(studies, adjective)} in {counted(reports or 0, 'report')}"


def _number_of_studies(number: int, adjective: str = "") -> str:
    return counted(number, f"{adjective}study", f"{adjective}studies")
