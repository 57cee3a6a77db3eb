"""The four kinds of result, and the ways in which papers report each."""

from dataclasses import dataclass
from enum import StrEnum

from sentences.rules.extraction.definition import Field, Kind


class ResultKind(StrEnum):
    DICHOTOMOUS = "dichotomous"
    CONTINUOUS = "continuous"
    DIAGNOSTIC = "diagnostic"
    EFFECT = "effect"


@dataclass(frozen=True)
class Layout:
    label: str
    kind: ResultKind
    cells: tuple[str, ...]  # keys of CELLS

    @property
    def has_interval(self) -> bool:
        return "lower" in self.cells


CELLS = {
    key: Field(key=key, label=label, kind=kind)
    for key, label, kind in [
        ("events", "Events", Kind.COUNT),
        ("percent", "Percent", Kind.NUMBER),
        ("total", "N", Kind.COUNT),
        ("mean", "Mean", Kind.NUMBER),
        ("sd", "SD", Kind.NUMBER),
        ("se", "SE", Kind.NUMBER),
        ("lower", "Lower limit", Kind.NUMBER),
        ("upper", "Upper limit", Kind.NUMBER),
        ("median", "Median", Kind.NUMBER),
        ("q1", "First quartile", Kind.NUMBER),
        ("q3", "Third quartile", Kind.NUMBER),
        ("minimum", "Minimum", Kind.NUMBER),
        ("maximum", "Maximum", Kind.NUMBER),
        ("tp", "True positives", Kind.COUNT),
        ("fp", "False positives", Kind.COUNT),
        ("fn", "False negatives", Kind.COUNT),
        ("tn", "True negatives", Kind.COUNT),
        ("estimate", "Estimate", Kind.NUMBER),
    ]
}

LAYOUTS = {
    "events": Layout("Events of N", ResultKind.DICHOTOMOUS, ("events", "total")),
    "percent": Layout("Percent of N", ResultKind.DICHOTOMOUS, ("percent", "total")),
    "mean_sd": Layout("Mean and SD", ResultKind.CONTINUOUS, ("mean", "sd", "total")),
    "mean_se": Layout("Mean and standard error", ResultKind.CONTINUOUS, ("mean", "se", "total")),
    "mean_ci": Layout("Mean and confidence interval", ResultKind.CONTINUOUS, ("mean", "lower", "upper", "total")),
    "quartiles": Layout("Median and quartiles", ResultKind.CONTINUOUS, ("median", "q1", "q3", "total")),
    "range": Layout("Median and range", ResultKind.CONTINUOUS, ("median", "minimum", "maximum", "total")),
    "quartiles_range": Layout(
        "Median, quartiles and range", ResultKind.CONTINUOUS, ("median", "q1", "q3", "minimum", "maximum", "total")
    ),
    "two_by_two": Layout("2×2 table of a test", ResultKind.DIAGNOSTIC, ("tp", "fp", "fn", "tn")),
    "effect_ci": Layout("Effect and confidence interval", ResultKind.EFFECT, ("estimate", "lower", "upper")),
    "effect_se": Layout("Effect and standard error", ResultKind.EFFECT, ("estimate", "se")),
}

MEASURES = {
    "RR": "Risk ratio",
    "OR": "Odds ratio",
    "HR": "Hazard ratio",
    "IRR": "Rate ratio",
    "RD": "Risk difference",
    "MD": "Mean difference",
    "SMD": "Standardised mean difference",
}
RATIOS = {"RR", "OR", "HR", "IRR"}  # these are analysed as logarithms
USUAL_LEVEL = 95.0
_SE_OF_LOGARITHM = CELLS["se"].model_copy(update={"label": "SE of the log"})


def cell_field(key: str, measure: str) -> Field:
    """One of CELLS, in a result with this effect measure or with none."""
    return _SE_OF_LOGARITHM if key == "se" and measure in RATIOS else CELLS[key]
