"""A simulation's runs, as a table of means and as the 2010 paper's yield and burden curves."""

from statistics import fmean
from typing import Any

from screening.charts import Axis, Chart, Series, Stroke, Tone
from screening.learning.settings import PAPER_STRATEGIES, RULES, STRATEGIES

Run = dict[str, Any]
_LOOKS: list[tuple[Tone, Stroke]] = [
    ("accent", "solid"),
    ("exclude", "dashed"),
    ("include", "dotted"),
    ("intervention", "dashdot"),
    ("muted", "solid"),
    ("maybe", "dashed"),
]
_CURVES = {
    "found": ("Found", "The share of the included studies that have been read"),
    "yields": ("Yield", "The share of the included studies that a person sees"),
    "burdens": ("Burden", "The share of the citations that a person reads"),
}
_KEY = "Each line is the mean of the runs, and its band is their range. A vertical line marks each stop."
_FLAGGED_TOO = (
    "The 2010 paper's orders also count every citation that their models would call relevant at that point. Early "
    "on that can be most of the pool, so an early yield of 100% means little without its burden."
)


def summary(runs: list[Run]) -> list[dict[str, Any]]:
    """One row for each strategy, with the means of its runs."""
    rows = []
    for label, own in _by_strategy(runs).items():
        means = {name: fmean(run[name] for run in own) for name in ("burden", "recall", "yield", "read_to_95")}
        worst_yield = min(run["yield"] for run in own)
        rows.append({"label": label, "rule": RULES[own[0]["rule"]].label, "worst_yield": worst_yield, **means})
    return rows


def charts(runs: list[Run]) -> list[Chart]:
    by_strategy = _by_strategy(runs)
    counts_flagged = any(run["strategy"] in PAPER_STRATEGIES for run in runs)
    drawn = []
    for part, (title, meaning) in _CURVES.items():
        if not all(part in run for run in runs):  # runs from the command, or from Siftwell 0.1.0, lack "found"
            continue
        looks = zip(by_strategy.items(), _LOOKS, strict=False)
        drawn.append(
            Chart(
                title.lower(),
                title,
                Axis("Citations labelled"),
                Axis(title, percent=True, top=1),
                [_series(part, label, own, look) for (label, own), look in looks],
                note=f"{meaning}, if screening had stopped at each point. {_KEY}",
                caveat=_FLAGGED_TOO if counts_flagged and part == "yields" else "",
            )
        )
    return drawn


def _series(part: str, label: str, runs: list[Run], look: tuple[Tone, Stroke]) -> Series:
    columns = list(zip(*(run[part] for run in runs), strict=True))
    points = list(zip(runs[0]["labelled"], map(fmean, columns), strict=True))
    band = [(min(column), max(column)) for column in columns]
    return Series(label, points, *look, band=band, stop=_mean_stop(runs))


def _mean_stop(runs: list[Run]) -> int:
    """How many citations had been read when the rule was met."""
    pool_size = runs[0]["labelled"][-1]
    return round(pool_size * fmean(run["burden"] for run in runs))


def _by_strategy(runs: list[Run]) -> dict[str, list[Run]]:
    names = dict.fromkeys(run["strategy"] for run in runs)
    return {STRATEGIES[name].label: [run for run in runs if run["strategy"] == name] for name in names}
