"""A methods paragraph on study selection, which says only what the project's record shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from screening.learning.settings import Assessment, StopSettings
from screening.rules.prisma import Flow
from screening.rules.standing import at_least, counted, exact_percent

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
_RULES = {
    "hypergeometric": "the hypergeometric test [{callaghan}]",
    "model-assisted": "Siftwell's model-assisted variant of the hypergeometric test [{callaghan}]",
    "half-pool": "to screen half the records and then those that the classifiers called relevant [{wallace}]",
}
_THEN = "up to half the records, and then by the predictions of support vector machines"
_ORDERS = {
    "default": "in order of predicted relevance, by active learning with support vector machines",
    "pal": f"by Patient Active Learning {_THEN} trained with aggressive undersampling",
    "pal-random": f"by Patient Active Learning {_THEN} trained with random undersampling",
    "simple": f"by uncertainty sampling {_THEN}",
    "random": f"in random order {_THEN}",
}


class Effort(NamedTuple):
    """Who judged the citations at one stage."""

    reviewers: int
    twice: int  # citations with independent votes from two or more people
    checked: int  # with votes from two or more, cast in sight of each other's
    once: int
    ruled: int  # decided by a lead with no reviewer's vote
    resolved: int
    percent: float | None
    alpha: float | None


class Ending(NamedTuple):
    assessment: Assessment
    settings: StopSettings
    reason: str
    audit: tuple[int, int] | None  # read, and relevant among them


@dataclass(frozen=True)
class Facts:
    version: str
    flow: Flow
    sources: Sequence[str]
    ways: Counter[str]  # how the records that were read came to be chosen
    piloted: int
    blind: bool  # for everyone, throughout
    abstracts: Effort
    fulltexts: Effort
    strategy: str
    batch_size: int
    seed: int
    changes: Sequence[str]  # to the protocol, after screening began
    earlier_stops: int
    ending: Ending | None


def write(facts: Facts) -> tuple[str, list[str]]:
    """The paragraph, and its references in the order cited."""
    text = " ".join(_sentences(facts))
    works = {"{wallace}": WALLACE, "{callaghan}": CALLAGHAN, "{prisma}": PRISMA}
    cited = sorted((mark for mark in works if f"[{mark}]" in text), key=text.index)
    for number, mark in enumerate(cited, 1):
        text = text.replace(f"[{mark}]", f"[{number}]")
    return text, [works[mark] for mark in cited]


def _sentences(facts: Facts) -> Iterator[str]:
    count = facts.flow.count
    yield f"We identified {counted(count('identified'), 'record')} from {_listed(facts.sources)}."
    removed = [(count("duplicates"), "duplicate"), (count("rejected"), "unreadable record")]
    if parts := [counted(number, noun) for number, noun in removed if number]:
        yield f"We removed {_listed(parts)}."
    yield f"Studies were selected in Siftwell {facts.version}."
    yield from _order(facts)
    yield from _effort(facts.abstracts, "screened", "record", facts.blind)
    yield from _stopping(facts)
    if facts.changes:
        yield f"After screening began we changed {_listed(facts.changes)}."
    if count("screened"):
        missing = f", of which {count('not_retrieved'):,} could not be retrieved" if count("not_retrieved") else ""
        yield f"Of {counted(count('screened'), 'record')} screened, we excluded {_or_none(count('excluded'))}"
        yield f"and sought {_or_none(count('sought'))} in full text{missing}."
    yield from _effort(facts.fulltexts, "assessed", "report", facts.blind)
    if count("assessed"):
        studies, reports = (line.count or 0 for line in facts.flow.included)
        new = "new " if facts.flow.previous else ""
        kept = f"{studies:,} {new}{'study' if studies == 1 else 'studies'} in {counted(reports, 'report')}"
        out = count("reports_excluded")
        yield f"We excluded {counted(out, 'report')}, with reasons, and" if out else "We"
        yield f"included {kept if studies else f'no {new}studies'}."
    yield "The selection is reported according to PRISMA 2020 [{prisma}]."
    if open_work := count("undecided") + count("unassessed") + count("reports_undecided"):
        yield f"[Unfinished: {counted(open_work, 'citation')} still to be decided.]"


def _order(facts: Facts) -> Iterator[str]:
    """How records came before the reviewers."""
    ways = facts.ways
    if ways["known"]:
        yield f"We marked {counted(ways['known'], 'record')} as known to be relevant beforehand."
    if ways["imported"]:
        yield f"We imported decisions from earlier screening for {counted(ways['imported'], 'record')}."
    if facts.piloted:
        yield f"The criteria were piloted on {counted(facts.piloted, 'randomly sampled record')}."
    seed = f"(random seed {facts.seed})"
    if ways["ranked"]:
        yield f"Titles and abstracts were presented {_ORDERS[facts.strategy]} [{{wallace}}]."
        if facts.strategy != "random":
            every = "vote" if facts.batch_size == 1 else counted(facts.batch_size, "vote")
            yield f"The classifiers were retrained after every {every} {seed}."
    elif ways["random"]:
        yield f"Titles and abstracts were presented in random order {seed}."
    if ways["searched"]:
        yield f"We picked {counted(ways['searched'], 'record')} for screening by searching or browsing the pool."
    if ways["update"]:
        yield f"We screened {counted(ways['update'], 'record')} from a search update ahead of the ranking."


def _effort(effort: Effort, verb: str, noun: str, blind: bool) -> Iterator[str]:
    team = f" from a team of {effort.reviewers}"
    if effort.twice:
        who = "Two reviewers" if effort.reviewers == 2 else f"At least two reviewers{team}"
        how = ", blind to each other's decisions" if blind else ""
        yield f"{who} independently {verb} {counted(effort.twice, noun)}{how}."
    if effort.percent is not None:
        alpha = "" if effort.alpha is None else f" (Krippendorff's alpha {effort.alpha:.2f})"
        yield f"Agreement before discussion was {effort.percent:.1%}{alpha}."
    if effort.checked:
        yield (f"For {counted(effort.checked, noun)}, one reviewer's decision was checked by another who could see it.")
    if effort.once and (effort.twice or effort.checked):
        yield f"A single reviewer {verb} a further {counted(effort.once, noun)}."
    elif effort.once and effort.reviewers > 1:
        yield f"A team of {effort.reviewers} {verb} {counted(effort.once, noun)}, with one reviewer for each."
    elif effort.once:
        yield f"One reviewer {verb} {counted(effort.once, noun)}."
    if effort.resolved:
        yield f"A lead or adjudicator made the final decision on {counted(effort.resolved, noun)}."
    if effort.ruled:
        yield f"A lead decided {counted(effort.ruled, noun)} without a reviewer's vote."


def _stopping(facts: Facts) -> Iterator[str]:
    ending, unread = facts.ending, facts.flow.count("unread")
    if ending:
        yield from _ending(ending)
    if facts.earlier_stops:
        times = "once" if facts.earlier_stops == 1 else counted(facts.earlier_stops, "time")
        yield f"Screening had earlier been stopped and reopened {times}."
    if not unread:
        yield "No record was left unscreened."
    elif ending:
        yield f"We left {counted(unread, 'record')} unscreened."
    else:
        yield f"[Unfinished: {counted(unread, 'record')} still to be screened.]"


def _ending(ending: Ending) -> Iterator[str]:
    settings, found = ending.settings, ending.assessment
    confidence, recall = f"{exact_percent(settings.confidence)} confidence", exact_percent(settings.recall_target)
    target = "" if settings.rule == "half-pool" else f", with a target of {recall} recall at {confidence}"
    yield f"The stopping rule was {_RULES[settings.rule]}{target}."
    if settings.rule == "model-assisted":
        yield (
            "This variant credits the ranking according to how well it separated the records already screened; its "
            "confidence level was checked by simulation rather than derived."
        )
    read = counted(found.read, "record")
    if found.stop:
        yield f"The rule was met after {read}."
    else:
        yield f"We stopped after {read}, before the rule was met (“{ending.reason}”)."
    p = "p < 0.001" if found.strict_p_value < 0.001 else f"p = {found.strict_p_value:.3f}"
    test = {"hypergeometric": "the test", "model-assisted": "the unmodified test"}.get(
        settings.rule, "the hypergeometric test [{callaghan}]"
    )
    yield f"Recall at that point was at least {at_least(found.recall_lower)} with {confidence};"
    yield f"{test} gave {p} for the hypothesis that it was below {recall}."
    if ending.audit:
        audited, relevant = ending.audit
        yield f"In a random audit of {counted(audited, 'unscreened record')},"
        yield f"we kept {_or_none(relevant)} as possibly relevant."


def _or_none(number: int) -> str:
    return f"{number:,}" if number else "none"


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
