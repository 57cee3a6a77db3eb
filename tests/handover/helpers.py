"""An invented review with every kind of result, made without a database."""

import csv
import io
from zipfile import ZipFile

from sentences.formats.handover.review import Review, Study
from sentences.rules.extraction import study_data
from sentences.rules.extraction.layouts import LAYOUTS
from tests.extraction.helpers import NOT_REPORTED, TRIAL_FORM, as_answers

TWO_ARMS = {"a": ("Inventomab", "intervention"), "z": ("Placebo", "control")}


def outcome(key, name, layout, about=None, **rows):
    """The answers for one outcome. Each keyword is an arm's id, with its numbers; None is "Not reported"."""
    fields = {"name": name, "time": "28 days", "layout": layout} | (about or {})
    typed = {f"outcome/{key}/{field}": value for field, value in fields.items()}
    for arm, numbers in rows.items():
        for cell, number in zip(LAYOUTS[layout].cells, numbers, strict=True):
            typed[f"result/{key}/{arm}/{cell}"] = NOT_REPORTED if number is None else str(number)
    return typed


def study(name, *parts, arms=TWO_ARMS, retraction="", form=TRIAL_FORM):
    typed = {}
    for key, (arm, role) in arms.items():
        typed |= {f"arm/{key}/name": arm, f"arm/{key}/role": role, f"arm/{key}/size": "100"}
    for part in parts:
        typed |= part
    data = study_data.read(form, as_answers(typed))
    return Study(int.from_bytes(name.encode()), name, retraction, f"An invented trial by {name}", 2001, "", data)


def review(*studies, form=TRIAL_FORM, unfinished=None):
    return Review("Invented review", 1, form, list(studies), unfinished or {}, [], [])


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def filled_cells(content):
    """A CSV file's rows, without their empty cells."""
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    return [{column: value for column, value in row.items() if value} for row in rows]
