"""Noticing an export of another format that has been joined to the file, whose records would be lost without a word."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import compress

from screening.formats.readers import margins
from screening.formats.readers.source_file import SourceFile
from screening.formats.readers.tables import table_rows
from screening.formats.readers.tables.table_rows import Row
from screening.formats.record import FormatError, Rejection

# How a record opens, in enough detail that no abstract does the same.
_RIS = r"TY  - +[A-Z]+ *\n[A-Z][A-Z\d]  - "
_PUBMED_XML = r"<PubmedArticleSet>"
_ENDNOTE_XML = r"<xml>\s*<records>"
_COCHRANE_TEXT = r"Record #\d+ of \d+ *\nID: "
_OVID_TEXT = r"<\d{1,7}(?:\. ?)?> *\n(?:(?:VN|UI)  - |[A-Z][a-z][\w ]{1,40}\n +\S)"
_EMBASE_TEXT = r"RECORD \d{1,7}\s{1,5}TITLE *\n"
_PROQUEST_TEXT = r"_{20,200} *\n(?:.*+\n){1,100}?Publication title: "
_PUBMED_SUMMARY = r"\d{1,7}: (?:.++\n){0,20}?.{0,2000}?\bPMID:\s\d"
_PUBMED_ABSTRACT = r"\d{1,7}\. [^.\n]{2,100}\. (?:19|20)\d\d(?:.*+\n){4,200}?PMID: \d"
_OPENINGS = {
    "RIS": r"(?:\d{1,7}\. *\n)?" + _RIS,  # Ovid numbers its records
    "PubMed format": r"(?:PMID- \d+|OWN - ERIC) *\n[A-Z]{2,4} *- ",
    "BibTeX": r"(?:Record #\d+ of \d+ *\n)?@[a-zA-Z]{2,20} ?\{[^\n=]{0,200},\s*[\w-]{1,40} *=",
    "Web of Science text": r"(?:FN [^\n]{1,80}\nVR 1\.0\n)?PT [A-Z]\n[A-Z]{2} ",
    "EndNote tagged text": r"%0 [^\n]{1,60}\n%",
    "RefWorks tagged text": r"RT +[A-Z][A-Za-z ,/()]{1,60}\n[A-Z][A-Z\d] ",
    "PubMed XML": r"(?:<[?!][^<>]{1,200}>\s*){0,2}" + _PUBMED_XML,
    "EndNote XML": r"(?:<\?[^<>]{1,200}>\s*)?" + _ENDNOTE_XML,
    "Labelled text": f"{_COCHRANE_TEXT}|{_OVID_TEXT}|{_EMBASE_TEXT}|{_PROQUEST_TEXT}",
    "NoteExpress text": r"\{Reference Type\} ?:",
    "PubMed text": f"{_PUBMED_SUMMARY}|{_PUBMED_ABSTRACT}",
    "PMID list": r"(?:\d{7,8} *\n){2}\d{7,8}\b",
}
# These count anywhere, since a file need not end with a blank line, or even with a line break.
_SURE_MARKS = {
    "RIS": re.compile(_RIS),
    "PubMed format": re.compile(r"PMID- \d+ *\nOWN - "),
    "PubMed XML": re.compile(_PUBMED_XML),
    "EndNote XML": re.compile(_ENDNOTE_XML),
    "EBSCO XML": re.compile(r"<rec resultID="),
    "ICTRP XML": re.compile(r"<Trials_downloaded_from_ICTRP\b"),
}
_OPENING = "|".join(f"({opening})" for opening in _OPENINGS.values())
_AT_START = re.compile(_OPENING)
# Only at the start or after a blank line, since the notes of a record may quote it in another format.
_AFTER_BLANK_LINE = re.compile(f"\n\n\ufeff?(?:{_OPENING})")
# A line that is neither tagged nor wrapped, with a separator that no space follows, as one would in a sentence.
_LIKE_A_HEADER = re.compile(r"\n(?![ %{<]|[A-Z][A-Z\d] |[A-Z][A-Z\d]{1,3} ?[:-]).{1,80}?([,;\t|])[^\s\d]")
_LONGEST_ROWS = 100_000  # characters in a header and its first row
_LONGEST_OPENING = 500  # characters


def refuse(text: str, line: int, source: SourceFile, also_read: str = "") -> None:
    """`text` starts on `line`, and is what the file's reader passes over or cannot be sure of."""
    if not text or text.isspace():
        return
    text = "\n\n" + margins.removed(text.removeprefix("\n"))
    for found in _AFTER_BLANK_LINE.finditer(text):
        if _name(found) not in (source.format, also_read):
            raise _joined(source, _name(found), line + text.count("\n", 0, found.start()))
    for name, mark in _SURE_MARKS.items():
        if name not in (source.format, also_read) and (marked := mark.search(text)):
            raise _joined(source, name, line + text.count("\n", 2, marked.start()))
    for found in _LIKE_A_HEADER.finditer(text):
        start = found.start() + 1
        if _opens_table(text[start : start + _LONGEST_ROWS], delimiter=found[1]):
            raise _joined(source, "a table", line + text.count("\n", 2, start))


def refuse_among_rows(rows: Iterator[Row | Rejection], source: SourceFile) -> Iterator[Row | Rejection]:
    """The same rows, unless a record opens on one or two of them. A record quoted in a cell may stay."""
    line_above, above = 0, ""
    for row in rows:
        line, original = (row.line, row.original) if isinstance(row, Rejection) else (row[0], row[2])
        text = original[:_LONGEST_OPENING].replace("\r", "").lstrip("\ufeff" + margins.CHARACTERS)
        if found := _AT_START.match(text):
            raise _joined(source, _name(found), line)
        if len(above) < _LONGEST_OPENING and (found := _AT_START.match(above + text)):
            raise _joined(source, _name(found), line_above)
        line_above, above = line, text
        yield row


def _opens_table(text: str, delimiter: str) -> bool:
    """A header alone could be a list of the fields that a review searched, so a row as wide must follow."""
    rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=delimiter)
    header = next(rows)
    return table_rows.is_header(header) and len(next(filter(None, rows), [])) >= len(header)


def _name(opening: re.Match[str]) -> str:
    return next(compress(_OPENINGS, opening.groups()))


def _joined(source: SourceFile, other: str, line: int) -> FormatError:
    return FormatError(
        f"This file joins two formats: {source.format}, and from line {line:,} {other}. "
        "Import each export as a file of its own, or put them together in a zip."
    )
