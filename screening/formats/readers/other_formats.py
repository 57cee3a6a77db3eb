"""Noticing an export of another format that has been joined to the file, whose records would be lost without a word."""

import re
from itertools import compress

from screening.formats.readers.source_file import SourceFile
from screening.formats.record import FormatError

# How a record opens, in enough detail that no abstract does the same.
_OPENINGS = {
    "RIS": r"TY  - [A-Z]+ *\n[A-Z][A-Z\d]  - ",
    "PubMed format": r"PMID- \d+ *\n[A-Z]{2,4} *- ",
    "BibTeX": r"@[a-zA-Z]{2,20} ?\{[^\n=]{0,200},\s*[\w-]{1,40} *=",
    "Web of Science text": r"(?:FN [^\n]{1,80}\nVR 1\.0\n)?PT [A-Z]\n[A-Z]{2} ",
    "EndNote tagged text": r"%0 [^\n]{1,60}\n%",
    "RefWorks tagged text": r"RT [^\n]{1,60}\n[A-Z][A-Z\d] ",
    "PubMed XML": r"(?:<[?!][^<>]{1,200}>\s*){0,2}<PubmedArticleSet>",
    "EndNote XML": r"(?:<\?[^<>]{1,200}>\s*)?<xml>\s*<records>",
}
# Only at the start or after a blank line, since the notes of a record may quote it in another format.
_ANY_OPENING = re.compile("\n\n\ufeff?(?:" + "|".join(f"({opening})" for opening in _OPENINGS.values()) + ")")


def refuse(text: str, line: int, source: SourceFile, also_read: str = "") -> None:
    """`text` starts on `line`, and is what the file's reader passes over or cannot be sure of."""
    text = "\n\n" + text.removeprefix("\n")
    for found in _ANY_OPENING.finditer(text):
        name = next(compress(_OPENINGS, found.groups()))
        if name not in (source.format, also_read):
            line += text.count("\n", 0, found.start())
            raise FormatError(
                f"This file joins two formats: {source.format}, and from line {line:,} {name}. "
                "Import each export as a file of its own, or put them together in a zip."
            )
