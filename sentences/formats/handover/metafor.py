"""The results as a tidy table, and the R script that pools it. The script is the same for every review."""

from collections.abc import Iterator
from importlib import resources

from screening import formats
from sentences.formats.handover import analyses, wording
from sentences.formats.handover.review import Review
from sentences.rules.extraction.definition import DESIGN
from sentences.rules.extraction.study_data import Arm

_NUMBERS = ("events", "total", "mean", "sd", "tp", "fp", "fn", "tn", "estimate", "lower", "upper", "se")
HEADER = (
    *("study", "year", "retraction", "design", "analysis", "outcome", "time_point", "result", "kind"),
    *("arm", "role", "intervention", "compared_with", "compared_role", "measure", "unit", "ci_level"),
    *_NUMBERS,
    *("as_reported", "conversion"),
)


def table(review: Review) -> bytes:
    """A row for each study, outcome, time point and arm."""
    return b"".join(formats.write_table(HEADER, _rows(review)))


def script() -> bytes:
    return resources.files(__package__).joinpath("meta-analysis.R").read_bytes()


def _rows(review: Review) -> Iterator[list[object]]:
    for name, entries in analyses.of(review).items():
        for study, outcome in entries:
            design = study.data.fields.get(DESIGN)
            for result in outcome.results:
                arm = study.arm(result.arm)
                reference = study.arm(outcome.reference_arm)
                row: dict[str, object] = {
                    "study": study.name,
                    "year": study.year,
                    "retraction": study.retraction,
                    "design": design.text if design else "",
                    "analysis": name,
                    "outcome": outcome.name,
                    "time_point": wording.time_point(outcome),
                    "result": study.data.outcomes.index(outcome) + 1,
                    "kind": outcome.kind,
                    "arm": study.arm_name(result.arm),
                    "role": _role(arm),
                    "intervention": review.intervention(arm),
                    "compared_with": reference.name if reference else "",
                    "compared_role": _role(reference),
                    "measure": outcome.measure,
                    "unit": outcome.unit,
                    "as_reported": wording.reported(outcome, result),
                    "conversion": result.formula,
                    **result.numbers,
                }
                if "lower" in result.numbers:
                    row["ci_level"] = outcome.level
                yield [row.get(column) for column in HEADER]


def _role(arm: Arm | None) -> str:
    if arm is None:
        return ""
    return "control" if arm.is_control else "intervention"
