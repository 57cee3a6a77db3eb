"""Covidence exports one list for each stage, and no decisions. Its notes hold the reason for excluding a full text."""

import re

from screening.formats import clean
from screening.formats.readers.decisions.shapes import Carried, Note

_REASON = re.compile(r"Exclusion reason: ([^;\n]+)")
# Each note opens with its author, time and stage: "Ana Berg (2025-01-31 09:30:00)(Screen): ".
_SIGNATURE = re.compile(r"(?:^|; )([^;\n]{1,150}) \(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\)\(\w+\): ", re.M)


def recognises(extra: dict[str, str], notes: str) -> bool:
    is_signed = ")(" in notes and _SIGNATURE.search(notes) is not None
    return "covidence #" in extra or "Exclusion reason: " in notes or is_signed


def read(extra: dict[str, str], notes: str) -> Carried:
    _, *parts = _SIGNATURE.split(notes)
    signed = zip(parts[::2], parts[1::2], strict=True)
    return Carried(
        reasons=clean.each(_REASON.findall(notes)),
        notes=[Note(text.strip("; \n"), author.strip()) for author, text in signed if text.strip("; \n")],
        labels=clean.each(extra.get("tags", "").split(";")),
    )
