"""What a project chooses and what the engine reports. Standard library only: web processes import this."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from screening.errors import UserError

VERSION = 6  # raised when features, rankings or stops change for the same inputs
WOULD_KEEP = 0.5  # a language model would keep a citation that it scores at least this high
MOST_NOMINEES = 100  # that it nominates in one round


class Choice(NamedTuple):
    label: str
    description: str


STRATEGIES = {
    "default": Choice("Most likely first", "The citations most like your includes come first. It learns as you vote."),
    "shuffled": Choice("Random order", "Shows citations at random throughout. No model decides what you see."),
    "pal": Choice(
        "Patient Active Learning (2010)",
        "Reads half the citations, first at random and then where the models are least sure. "
        "Then reads what any model calls relevant.",
    ),
    "random": Choice(
        "Half at random (2010)", "Reads half the citations at random, then what any model calls relevant."
    ),
    "simple": Choice(
        "SIMPLE",
        "Reads up to half the citations, where the models are least sure. Then reads what any model calls relevant.",
    ),
    "pal-random": Choice(
        "PAL with random undersampling", "Patient Active Learning, with its final models balanced at random."
    ),
}
RULES = {
    "learned": Choice(
        "Learned from finished reviews",
        "Says stop once new includes have become rare. How rare is enough was learned from finished reviews.",
    ),
    "model-assisted": Choice(
        "Model-assisted test",
        "The hypergeometric test, eased or tightened by how well the model tells your includes from the unread.",
    ),
    "hypergeometric": Choice(
        "Strict hypergeometric test",
        "The test of Callaghan and Müller-Hansen (2020): it assumes only that the order is no worse than chance.",
    ),
    "half-pool": Choice(
        "Half the pool (2010)",
        "Stops after half the citations, plus those that the 2010 models call relevant. It can miss studies unnoticed.",
    ),
}
DEFAULT_STRATEGY = "default"
PAPER_STRATEGIES = ("pal", "random", "simple", "pal-random")  # the 2010 method and its comparisons
DEFAULT_RULE = "learned"
# These go with the default strategy. They rest on results in finished reviews, and are no formal tests.
RULES_THAT_CREDIT_RANKING = ("learned", "model-assisted")


class Chosen(StrEnum):
    """How a citation came to be read."""

    RANDOM = "random"
    RANKED = "ranked"
    SEARCHED = "searched"
    KNOWN = "known"
    IMPORTED = "imported"
    UPDATE = "update"
    NOMINATED = "nominated"  # by a language model, or handed out with its nominees


# Siftwell picked these from among the unread, so only they are evidence about what is still unread.
DRAWS = (Chosen.RANDOM, Chosen.RANKED)


@dataclass(frozen=True, slots=True)
class StopSettings:
    rule: str = DEFAULT_RULE
    recall_target: float = 0.95
    confidence: float = 0.95

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise UserError(f"There is no stopping rule {self.rule!r}. Choose from {', '.join(RULES)}.")
        if not 0.5 <= self.recall_target <= 1:
            raise UserError(f"The recall target must be from 0.5 to 1, such as 0.95, not {self.recall_target}.")
        if not 0.5 <= self.confidence < 1:
            raise UserError(f"The confidence must be at least 0.5 and under 1, such as 0.95, not {self.confidence}.")


@dataclass(frozen=True, slots=True)
class Prior:
    """What the team knows before voting. In a term, `*` stands for any letters and a hyphen equals a space."""

    criteria: str = ""
    positive_terms: tuple[str, ...] = ()
    negative_terms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Label:
    """One citation's outcome, however many voted. A maybe or an open conflict is relevant until resolved."""

    row: int  # the citation's position among the records that the features were built from
    relevant: bool
    chosen: Chosen


@dataclass(frozen=True, slots=True)
class Assessment:
    """Where a review stands. `dataclasses.asdict` gives JSON, and `Assessment(**that)` brings it back."""

    found: int
    read: int
    unread: int
    recall: float | None  # an estimate; None until an include is found and something has been drawn
    recall_lower: float  # the least that the rule allows for; by the strict test under the half-pool rule
    includes_unread: int | None  # an estimate, None with `recall`
    includes_unread_upper: int  # the most that the rule allows for
    p_value: float  # for "recall is under the target"; the strict test's under a rule that has none
    strict_p_value: float  # the plain hypergeometric test's, whatever the rule
    progress: float  # 0 to 1, toward the rule
    stop: bool
    forecast: int  # citations likely left to read before the rule is met
    diagnostics: dict[str, float] = field(default_factory=dict)  # all that `stopping.assess` needs from the model
    # By the strict test, whatever the rule. Assessments stored by Siftwell 0.1.0 lack these two.
    strict_recall_lower: float | None = None
    strict_forecast: int | None = None
    # Places in the reading order, from 0, of what was drawn before an import and read after it. It is no evidence.
    drawn_before_growth: list[int] = field(default_factory=list)


def check_strategy(strategy: str) -> None:
    if strategy not in STRATEGIES:
        raise UserError(f"There is no strategy {strategy!r}. Choose from {', '.join(STRATEGIES)}.")


def usual_rule(strategy: str) -> str:
    """The rule that belongs to a strategy, unless the user picks another."""
    if strategy in PAPER_STRATEGIES:
        return "half-pool"
    return DEFAULT_RULE if strategy == DEFAULT_STRATEGY else "hypergeometric"


def fitting_rule(strategy: str, rule: str) -> str:
    """`rule` if it suits the strategy, else the usual one. The strict test suits any order."""
    suitable = RULES_THAT_CREDIT_RANKING if strategy == DEFAULT_STRATEGY else (usual_rule(strategy),)
    return rule if rule == "hypergeometric" or rule in suitable else usual_rule(strategy)
