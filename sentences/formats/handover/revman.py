"""The CSV files that RevMan Web imports as study data. docs/exporting.md says how far their layout is confirmed.

Making them is also their check: whatever RevMan cannot take becomes a finding.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log

from more_itertools import map_reduce

from screening import formats
from sentences.formats.handover import analyses, revman_bias, wording
from sentences.formats.handover.analyses import Entry
from sentences.formats.handover.review import Finding, Review, Study
from sentences.rules.extraction.definition import DESIGN, Scope
from sentences.rules.extraction.layouts import RATIOS, ResultKind
from sentences.rules.extraction.study_data import Outcome, Result

CHARACTERISTICS = ("Methods", "Participants", "Interventions", "Outcomes", "Notes")
INFORMATION = ("Study", "Year", "ID: DOI", *(f"Char: {name}" for name in CHARACTERISTICS))
ARMS = ("Study", "Arm", "Description", "Intervention")
RESULTS = (
    *("Study", "Outcome", "Data type", "Effect measure", "Arm", "Reference arm", "Sample size", "Cases", "Mean", "SD"),
    *("SE", "Variance", "CI level", "CI start", "CI end", "Exp mean", "Exp CI start", "Exp CI end"),
    *("t-test", "z-test", "P value", "Covariance method", "Covariance", "Other arm 1", "Other arm 2"),
    *("Correlation arm 1", "Correlation arm 2", "Correlation", "Other mean", "Other SE", "Other variance"),
    *("Other CI level", "Other CI start", "Other CI end", "Other exp mean", "Other exp CI start", "Other exp CI end"),
    *("Other t-test", "Other z-test", "Other P value", "Footnotes"),
)
_ARM_LEVEL = {"total": "Sample size", "events": "Cases", "mean": "Mean", "sd": "SD"}
# RevMan's code for each measure, and the type of outcome that it belongs to.
_MEASURES = {
    "RR": ("LOG_RR", "dichotomous"),
    "OR": ("LOG_OR", "dichotomous"),
    "RD": ("RD", "dichotomous"),
    "MD": ("MD", "continuous"),
    "SMD": ("SMD", "continuous"),
    "HR": ("LOG_HR", "time to event"),
    "IRR": ("LOG_RATE_RATIO", "rate"),
}
# These characters are reported to break the import.
_IN_NAMES = str.maketrans({"(": " ", ")": " ", "#": " ", "/": "-", "<": " below ", ">": " above "})
_NEED_CORRECTING = ("Cluster-randomised trial", "Randomised crossover trial")

Row = dict[str, object]


@dataclass
class RevManOutcome:
    name: str
    type: str
    studies: int
    time_points: list[str]


@dataclass
class Package:
    tables: dict[str, tuple[Sequence[str], list[Row]]] = field(default_factory=dict)  # header and rows, by file name
    findings: list[Finding] = field(default_factory=list)
    # RevMan's review criteria must have these, spelt the same, before the import.
    outcomes: list[RevManOutcome] = field(default_factory=list)
    interventions: list[str] = field(default_factory=list)

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocks]

    @property
    def notes(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.blocks]

    def files(self) -> dict[str, bytes]:
        return {
            name: b"".join(formats.write_table(header, ([row.get(column) for column in header] for row in rows)))
            for name, (header, rows) in self.tables.items()
        }


def name_for(name: str) -> str:
    return " ".join(name.translate(_IN_NAMES).split())


def prepare(review: Review) -> Package:
    package = Package()
    for study_id, name in review.unfinished.items():
        message = "Its extraction is not finished, so it is left out."
        package.findings.append(Finding(review.form_id, study_id, name, message))
    for study in review.studies:
        package.findings += _check_study(review, study)
    arms = [row for study in review.studies for row in _arm_rows(review, study)]
    package.interventions = sorted({str(row["Intervention"]) for row in arms}, key=str.casefold)

    results = []
    outcome_names: dict[tuple[int, str], str] = {}  # of the results that were written, by study and outcome
    for name, entries in _outcomes(review).items():
        rows_of = {(entry.study.id, entry.outcome.id): _result_rows(review, name, entry, package) for entry in entries}
        written = [entry for entry in entries if rows_of[entry.study.id, entry.outcome.id]]
        if not written:
            continue
        package.findings += _check_repeats(review, name, written)
        results += [row for rows in rows_of.values() for row in rows]
        outcome_names |= {(study.id, outcome.id): name for study, outcome in written}
        time_points = list(dict.fromkeys(outcome.time_point for _, outcome in written if outcome.time_point))
        studies = len({study.id for study, _ in written})
        package.outcomes.append(RevManOutcome(name, _type(written[0].outcome), studies, time_points))

    package.tables = {
        "study-information.csv": (INFORMATION, [_information_row(review, study) for study in review.studies]),
        "study-arms.csv": (ARMS, arms),
        "study-results.csv": (RESULTS, results),
    }
    study_names = {study.id: name_for(study.name) for study in review.studies}
    judged = revman_bias.table(review, study_names, outcome_names)
    package.findings += judged.findings
    if judged.rows:
        package.tables["risk-of-bias.csv"] = (judged.header, judged.rows)
    return package


def _check_study(review: Review, study: Study) -> Iterable[Finding]:
    if study.retraction:
        yield review.finding(study, f"{study.retraction}. It is in the files, with a note: decide whether to pool it.")
    design = study.data.fields.get(DESIGN)
    if design and design.value in _NEED_CORRECTING and study.data.outcomes:
        yield review.finding(study, f"{design.text}: its numbers go as they are, with no correction for its design.")
    names = Counter(name_for(arm.name).casefold() for arm in study.data.arms)
    for arm in study.data.arms:
        if not name_for(arm.name):
            yield review.finding(study, f"RevMan cannot take “{arm.name}” as an arm's name. Rename it.", blocks=True)
        elif names.pop(name_for(arm.name).casefold(), 0) > 1:
            message = f"Two arms are called “{name_for(arm.name)}”, and RevMan goes by name. Rename one."
            yield review.finding(study, message, blocks=True)


def _check_repeats(review: Review, name: str, entries: list[Entry]) -> Iterable[Finding]:
    """RevMan takes one set of arms' numbers for a study and outcome, and one effect in each measure."""
    for repeated in map_reduce(entries, keyfunc=lambda entry: (entry.study.id, entry.outcome.measure)).values():
        if len(repeated) > 1:
            message = f"It has {len(repeated)} results for “{name}”, and RevMan takes one. Rename or remove the others."
            yield review.finding(repeated[0].study, message, blocks=True)


def _information_row(review: Review, study: Study) -> Row:
    parts: dict[str, list[wording.Line]] = {name: [] for name in CHARACTERISTICS}
    if study.retraction:
        parts["Notes"].append(wording.Line(study.retraction, ""))
    for section, lines in wording.sections(review.form, study).items():
        parts[section if section in parts else "Notes"] += lines
    parts["Interventions"] += wording.arms(review.form, study)
    parts["Outcomes"] += wording.outcomes(review.form, study)
    row: Row = {"Study": name_for(study.name), "Year": study.year, "ID: DOI": study.doi}
    for name, lines in parts.items():
        row[f"Char: {name}"] = "\n".join(f"{label}: {text}" if text else label for label, text in lines)
    return row


def _arm_rows(review: Review, study: Study) -> list[Row]:
    asked = review.form.asked(Scope.ARM)
    return [
        {
            "Study": name_for(study.name),
            "Arm": name_for(arm.name),
            "Description": "; ".join(wording.answers(asked, arm.fields)),
            "Intervention": name_for(review.intervention(arm) or arm.name),
        }
        for arm in study.data.arms
    ]


def _outcomes(review: Review) -> dict[str, list[Entry]]:
    """An outcome in RevMan has one type, so an analysis with results of several types becomes one for each."""
    found: dict[str, list[Entry]] = {}
    for name, entries in analyses.of(review).items():
        by_type = map_reduce(entries, keyfunc=lambda entry: _type(entry.outcome))
        for type_name, own in by_type.items():
            found.setdefault(name_for(f"{name}, {type_name}" if len(by_type) > 1 else name), []).extend(own)
    return found


def _type(outcome: Outcome) -> str:
    return _MEASURES[outcome.measure][1] if outcome.measure else str(outcome.kind)


def _result_rows(review: Review, name: str, entry: Entry, package: Package) -> list[Row]:
    """Adds a finding to the package for whatever is left out."""
    study, outcome = entry

    def note(message: str) -> None:
        package.findings.append(review.finding(study, f"“{outcome.title}”: {message}"))

    if outcome.kind == ResultKind.DIAGNOSTIC:
        note("RevMan's study files have no place for a 2×2 table. It is in the Excel and R files.")
        return []
    is_effect = outcome.kind == ResultKind.EFFECT
    if is_effect and not (outcome.measure and outcome.reference_arm):
        note("it is left out until it has an effect measure, its arms, and the arm that they are compared with.")
        return []

    common: Row = {"Study": name_for(study.name), "Outcome": name}
    common["Data type"] = "Contrast level" if is_effect else "Arm level"
    if is_effect:
        common["Effect measure"] = _MEASURES[outcome.measure][0]
    rows = []
    for result in outcome.results:
        missing = analyses.lacking(outcome, result)
        if result.arm is None:
            note("numbers for the whole study are left out. Give the study its arms, and the numbers for each.")
        elif missing:
            note(f"{study.arm_name(result.arm)} is left out, for want of: {', '.join(missing)}.")
        else:
            rows.append(common | {"Arm": name_for(study.arm_name(result.arm))} | _numbers(study, outcome, result))
    if is_effect and len(rows) > 1:
        note("its effects share an arm. RevMan needs their covariance if you use more than one in an analysis.")
    if is_effect and rows:
        rows.append(common | {"Arm": name_for(study.arm_name(outcome.reference_arm)), "Reference arm": "TRUE"})
    return rows


def _numbers(study: Study, outcome: Outcome, result: Result) -> Row:
    footnotes = [study.retraction]
    if result.converted:
        footnotes.append(f"Reported as: {wording.reported(outcome, result)}. {result.formula}")
    row: Row = {"Footnotes": ". ".join(filter(None, footnotes))}
    if outcome.kind != ResultKind.EFFECT:
        return row | {_ARM_LEVEL[cell]: number for cell, number in result.numbers.items()}
    estimate = result.numbers["estimate"]
    mean = log(estimate) if outcome.measure in RATIOS else estimate
    return row | {"Reference arm": "FALSE", "Mean": mean, "SE": result.numbers["se"]}
