"""When to stop, from the sequence of decisions and a few recorded diagnostics (NumPy and SciPy only).

The diagnostics are `separation` (see `Model.separation`), `flagged_unread` (what the half-pool rule has left to read),
`read_before_growth` and `read_on_advice` (see `Learner.assess`), and `head_start` (see `RankedDraws`).
docs/methods.md gives each rule's assumptions and validation.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from screening.errors import UserError
from screening.learning.hypergeometric import Windows, fewest_to_miss
from screening.learning.learned_stop import FIT, RankedDraws
from screening.learning.settings import DRAWS, RULES_THAT_CREDIT_RANKING, Assessment, Chosen, Label, StopSettings

# The model-assisted test. Projects under way and their stop records depend on these values, so they never change.
_LEAST_SEPARATION = 1.4  # the ranking earns no credit under this separation, and the most at one more
_MOST_ODDS = 4
_LEAST_ODDS = 0.75  # a model that cannot tell its own includes apart may rank the last ones worse than chance
# Credit for the ranking was validated for claims up to this recall and confidence. Stronger claims get none.
_VALIDATED = 0.95
_SEPARATION_GAINED = 2.5  # typically, from reading a whole pool; only forecasts use it

Diagnostics = Mapping[str, float]


@dataclass(frozen=True)
class Evidence:
    """All that the rules know about a review."""

    windows: Windows
    ranked_draws: RankedDraws
    pool_size: int
    diagnostics: Diagnostics

    @classmethod
    def of(
        cls, labels: Sequence[Label], pool_size: int, diagnostics: Diagnostics, drawn_before_growth: Sequence[int] = ()
    ) -> "Evidence":
        if len(labels) > pool_size:
            raise UserError(f"There are {len(labels):,} decisions, but only {pool_size:,} citations.")
        relevant = np.array([label.relevant for label in labels], bool)
        drawn = np.array([label.chosen in DRAWS for label in labels], bool)
        ranked = np.array([label.chosen == Chosen.RANKED for label in labels], bool)
        drawn[: int(diagnostics.get("read_before_growth", 0))] = False
        drawn[list(drawn_before_growth)] = False
        unread = pool_size - len(labels)
        ranked_draws = RankedDraws.of(relevant[drawn], ranked[drawn], unread)
        ranked_draws = replace(ranked_draws, head_start=max(0, diagnostics.get("head_start", 0)))
        # Where the ranking earns credit, the draws that a language model shaped get none: they count as random ones.
        if diagnostics.get("separation", 0) > _LEAST_SEPARATION:
            ranked[: max(0, int(diagnostics.get("read_on_advice", 0)))] = False
        windows = Windows.of(relevant[drawn], ranked[drawn], int(relevant.sum()), unread)
        return cls(windows, ranked_draws, pool_size, diagnostics)

    def after_more(self, draws: int, include_places: np.ndarray) -> "Evidence":
        """The evidence to be expected after further ranked draws, with includes at these places among them."""
        diagnostics = dict(self.diagnostics)
        if "separation" in diagnostics:
            diagnostics["separation"] += _SEPARATION_GAINED * draws / self.pool_size
        return Evidence(
            self.windows.after_more(draws, include_places),
            self.ranked_draws.after_more(draws, include_places),
            self.pool_size,
            diagnostics,
        )


def assess(
    labels: Sequence[Label],
    pool_size: int,
    settings: StopSettings,
    diagnostics: Diagnostics | None = None,
    drawn_before_growth: Sequence[int] = (),
) -> Assessment:
    """Recompute an assessment from decisions in reading order (their rows do not matter) and its `diagnostics`."""
    diagnostics = dict(diagnostics or {})
    evidence = Evidence.of(labels, pool_size, diagnostics, drawn_before_growth)
    windows = evidence.windows
    strict = replace(settings, rule="hypergeometric")
    missing = fewest_to_miss(windows.found, settings.recall_target)
    strict_p_value = windows.strict_p_value(missing)

    upper = _most_missing(evidence, settings)
    strict_upper = _most_missing(evidence, strict)
    can_estimate = windows.found > 0 and (windows.draws > 0 or not windows.unread)
    expected = min(upper, windows.expected_unread(_typical_odds(evidence))) if windows.draws else upper
    to_come = round(expected) if can_estimate else 0
    forecast = _forecast(evidence, settings, to_come)
    return Assessment(
        found=windows.found,
        read=len(labels),
        unread=windows.unread,
        recall=windows.found / (windows.found + expected) if can_estimate else None,
        recall_lower=_recall(windows.found, upper),
        includes_unread=round(expected) if can_estimate else None,
        includes_unread_upper=upper,
        p_value=_p_value(evidence, settings, missing) if settings.rule == "model-assisted" else strict_p_value,
        strict_p_value=strict_p_value,
        progress=len(labels) / (len(labels) + forecast) if forecast else 1.0,
        stop=forecast == 0,
        forecast=forecast,
        diagnostics=diagnostics,
        strict_recall_lower=_recall(windows.found, strict_upper),
        strict_forecast=_forecast(evidence, strict, to_come),
        drawn_before_growth=list(drawn_before_growth),
    )


def is_met(labels: Sequence[Label], pool_size: int, settings: StopSettings, diagnostics: Diagnostics) -> bool:
    """`assess(...).stop`, without the cost of the bounds and the forecast."""
    return meets(Evidence.of(labels, pool_size, diagnostics), settings)


def meets(evidence: Evidence, settings: StopSettings) -> bool:
    if settings.rule == "half-pool":
        return _left_by_half_pool(evidence) == 0
    missing = fewest_to_miss(evidence.windows.found, settings.recall_target)
    if _most_missing_as_learned(evidence, settings) < missing:
        return True
    return _p_value(evidence, settings, missing) < 1 - settings.confidence


def half(pool_size: int) -> int:
    return (pool_size + 1) // 2


def _recall(found: int, missing: int) -> float:
    return found / (found + missing) if missing else 1.0


def _most_missing(evidence: Evidence, settings: StopSettings) -> int:
    """The largest number of unread includes that the rule cannot reject."""

    def is_rejected(missing: int) -> bool:
        return _p_value(evidence, settings, missing) < 1 - settings.confidence

    by_test = bisect_left(range(1, evidence.windows.unread + 1), True, key=is_rejected)
    return min(by_test, _most_missing_as_learned(evidence, settings))


def _most_missing_as_learned(evidence: Evidence, settings: StopSettings) -> int:
    # Only the default strategy reports a separation, and the finished reviews were all read in its order.
    applies = (
        settings.rule == "learned"
        and "separation" in evidence.diagnostics
        and settings.recall_target <= _VALIDATED
        and settings.confidence <= _VALIDATED
    )
    if not applies:
        return evidence.windows.unread
    return FIT.most_missing(evidence.ranked_draws, evidence.windows.found)


def _left_by_half_pool(evidence: Evidence) -> int:
    read = evidence.pool_size - evidence.windows.unread
    to_half = half(evidence.pool_size) - read
    if to_half > 0:
        return to_half
    return int(evidence.diagnostics.get("flagged_unread", evidence.windows.unread))


def _odds(settings: StopSettings, diagnostics: Diagnostics) -> float:
    """How much more likely a ranked draw is taken to pick an unread include than an unread exclude."""
    if settings.rule not in RULES_THAT_CREDIT_RANKING or "separation" not in diagnostics:
        return 1
    odds = 1 + (_MOST_ODDS - 1) * (diagnostics["separation"] - _LEAST_SEPARATION)
    most = _MOST_ODDS if settings.confidence <= _VALIDATED else 1
    return min(max(odds, _LEAST_ODDS), most)


def _p_value(evidence: Evidence, settings: StopSettings, missing: int) -> float:
    """For "`missing` includes are unread": by the strict test, or the model-assisted one where the rule allows."""
    windows, odds = evidence.windows, _odds(settings, evidence.diagnostics)
    if odds < 1:
        return _assisted_p_value(windows, missing, odds)
    if odds == 1:
        return windows.strict_p_value(missing)
    return min(windows.strict_p_value(missing), _assisted_p_value(windows, missing, odds))


def _assisted_p_value(windows: Windows, missing: int, odds: float) -> float:
    if odds <= 1 or missing < fewest_to_miss(windows.found, _VALIDATED):
        return windows.biased_p_value(missing, min(odds, 1))
    # The ranking cannot favour a cluster unlike any include, so mere chance must also have been likely to hit one.
    return max(windows.biased_p_value(missing, odds), windows.chance_of_no_hit(missing) / _MOST_ODDS)


def _typical_odds(evidence: Evidence) -> float:
    """The odds that fit finished reviews best. They serve estimates and forecasts, never a bound or a stop."""
    share_read = 1 - evidence.windows.unread / evidence.pool_size
    return 3 / max(0.01, share_read) ** 0.25


def _forecast(evidence: Evidence, settings: StopSettings, includes_to_come: int) -> int:
    """How many more draws meet the rule, if the includes to come turn up as they typically do. Zero only if met."""
    if meets(evidence, settings):
        return 0
    if settings.rule == "half-pool":
        return _left_by_half_pool(evidence)
    unread = evidence.windows.unread
    share_found = (np.arange(includes_to_come) + 0.5) / includes_to_come
    places = unread * (1 - (1 - share_found) ** (1 / _typical_odds(evidence)))

    def is_met_after(draws: int) -> bool:
        later = evidence.after_more(draws, places[places < draws])
        missing = fewest_to_miss(later.windows.found, settings.recall_target)
        if _most_missing_as_learned(later, settings) < missing:
            return True
        return _assisted_p_value(later.windows, missing, _odds(settings, later.diagnostics)) < 1 - settings.confidence

    return max(1, bisect_left(range(unread), True, key=is_met_after))
