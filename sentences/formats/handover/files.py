"""The files on offer, for the page and the API alike."""

import io
from collections.abc import Callable, Mapping
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from screening import formats
from screening.errors import UserError
from screening.rules.wording import counted
from sentences.formats.handover import manuscript, metafor, revman, workbook
from sentences.formats.handover.review import Review
from sentences.rules.bias import robvis


class HeldBack(UserError):
    """The check found something that must be mended first."""


class Offer(NamedTuple):
    extension: str
    write: Callable[[Review], bytes]


def make(review: Review, name: str) -> bytes:
    """`name` is a key of OFFERS."""
    has_judgements = any(appraisal.assessments for appraisal in review.appraisals)
    if name == "bias" and not has_judgements:
        raise UserError("No risk-of-bias judgement has been settled yet.")
    if not review.studies and not (has_judgements and name in ("bias", "tables")):
        raise UserError("No study's extraction is done yet, so there is nothing to export.")
    if name in ("results", "tidy", "metafor") and not any(study.data.outcomes for study in review.studies):
        raise UserError("None of the studies that are done has a result.")
    return OFFERS[name].write(review)


def _for_revman(review: Review) -> bytes:
    package = revman.prepare(review)
    if package.blockers:
        problems = counted(len(package.blockers), "problem")
        raise HeldBack(f"Mend {problems} before exporting to RevMan. {package.blockers[0].in_words}")
    lines = [
        "Before you import these files, give RevMan's review criteria these names, spelt the same.",
        "\nOutcomes",
        *(f"- {outcome.name} ({outcome.type})" for outcome in package.outcomes),
        "\nInterventions",
        *(f"- {name}" for name in package.interventions),
        "\nIf you import the studies' references too, do that first, or RevMan will have each study twice.",
    ]
    if package.notes:
        lines += ["\nTo know about", *(f"- {finding.in_words}" for finding in package.notes)]
    return _zipped(package.files() | {"README.txt": "\n".join(lines).encode()})


def _for_r(review: Review) -> bytes:
    files = {"results.csv": metafor.table(review), "meta-analysis.R": metafor.script()}
    for number, appraisal in enumerate(review.appraisals, 1):
        if appraisal.assessments:
            table = robvis.table(appraisal.tool, appraisal.assessments)
            files[f"robvis-{number}-{robvis.template(appraisal.tool)}.csv"] = b"".join(formats.write_table(*table))
    if review.unfinished:
        files["not-finished.txt"] = review.unfinished_note.encode()
    return _zipped(files)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


OFFERS = {
    "characteristics": Offer("docx", manuscript.characteristics),
    "results": Offer("docx", manuscript.results),
    "bias": Offer("docx", manuscript.bias),
    "tables": Offer("xlsx", workbook.write),
    "revman": Offer("zip", _for_revman),
    "metafor": Offer("zip", _for_r),
    "tidy": Offer("csv", metafor.table),
}
