"""PubMed format (.nbib), also called MEDLINE. ERIC and others write it too, without the PMID."""

import re
from collections import defaultdict
from collections.abc import Iterator

from screening.formats import clean, identifiers
from screening.formats.readers import margins, other_formats
from screening.formats.readers.fields.assemble import flag
from screening.formats.readers.source_file import SourceFile
from screening.formats.record import Record
from screening.formats.retractions import CONCERN, RETRACTED

Fields = defaultdict[str, list[str]]  # the values under each tag

_FIRST_TAG = re.compile(r"^(PMID- ?|OWN - )", re.M)
# PubMed pads a tag to four characters. ERIC also writes "ISSN - ", and editors change dashes and spacing.
_ANY_TAG = r"[A-Z](?:[A-Z\d ]{3}[-–—]|[A-Z\d]{1,9} {1,3}[-–—]\s)"
_DASH = r"(?: {1,3}|(?<=PMID))[-–—] ?"
# A value runs up to the next line that starts with a tag. Nothing follows it in the pattern, so it never backtracks.
_VALUE = rf"(.*+(?:\n(?!{_ANY_TAG}).*+)*)"
# This is the format of the largest imports, so one pattern picks out the wanted fields and the rest cost little.
_WANTED = "MH|OT|PT|AID|LID|AB|TI|TA|TT|DP|VI|IP|PG|PB|LA|JT|CN|BTI|RIN|ECI|PMID|OAB|FED|RRI|DOI|DO"
_WITH_FULL_NAMES = re.compile(rf"\n(FAU|{_WANTED}){_DASH}{_VALUE}")
_WITH_SHORT_NAMES = re.compile(rf"\n(AU|{_WANTED}){_DASH}{_VALUE}")
_AUTHOR_TAGS = ("FAU", "CN")  # read as AU, so that people and groups stay in their order
_LONGEST_LAST_FIELD = 400  # characters, as a rule
_LAST_FIELD = re.compile(r"\n[A-Z][A-Z\d ]{3}- .*+(?:\n .*+)*\Z")
_MARGIN_OF_NEXT_RECORD = re.compile(rf"\n[{margins.CHARACTERS}]++\Z")
_AFTER_BLANK_LINE = re.compile(r"(?<=\n\n)(?=[A-Z])")


def recognises(source: SourceFile) -> bool:
    return bool(_FIRST_TAG.search(source.head)) and not re.search(r"^TY  -", source.head, re.M)


def read(source: SourceFile) -> Iterator[Record]:
    # A record opens with the tag that the first one opens with.
    opener = "PMID-" if "PMID-" in source.head else "OWN -"
    indented = rf"(?<=[{margins.CHARACTERS}]{opener})(?=[ \xa0]\w+ *\n)"
    for line, piece in source.pieces(re.compile(rf"{opener}(?:(?<=\n{opener})|{indented})")):
        # Looking for a margin in every record would slow the largest imports by a fifth.
        if not _is_clean(piece):
            piece = margins.removed(_MARGIN_OF_NEXT_RECORD.sub("\n", piece))
            other_formats.refuse(piece, line, source)
        yield from records_in(piece, line, source.options.verbatim)


def _is_clean(piece: str) -> bool:
    """Whether it is one run of lines that ends with a field. It then has no margin, and nothing is joined to it."""
    text = piece.rstrip()
    return "\n\n" not in text and bool(_LAST_FIELD.search(text[-_LONGEST_LAST_FIELD:]))


def records_in(piece: str, line: int, verbatim: bool) -> Iterator[Record]:
    """Usually one. There are more where a record has lost its opening line, and then only blank lines part them."""
    fields = _fields(piece)
    if len(fields.get("TI", ())) > 1:
        for text in _AFTER_BLANK_LINE.split(piece):
            if fields := _fields(text):
                yield _record(fields, line, text, verbatim)
            line += text.count("\n")
    elif fields:
        yield _record(fields, line, piece, verbatim)


def _fields(piece: str) -> Fields:
    text = "\n" + piece.replace("\xa0", " ")
    pattern = _WITH_FULL_NAMES if "\nFAU -" in text else _WITH_SHORT_NAMES
    fields: Fields = defaultdict(list)
    for tag, value in pattern.findall(text):
        if "\n" in value:
            value = " ".join(map(str.strip, value.split("\n")))
        fields["AU" if tag in _AUTHOR_TAGS else tag].append(value)
    return fields


def _record(fields: Fields, line: int, original: str, verbatim: bool) -> Record:
    first = {tag: values[0] for tag, values in fields.items()}.get
    abstract = "\n".join(fields["AB"])
    if "OAB" in fields and not clean.holds_abstract(abstract):
        abstract = fields["OAB"][0]  # by another hand or in another language
    book_of_chapter = first("BTI") if first("TI") else ""
    record = Record(
        title=clean.text(first("TI") or first("BTI", "")),
        abstract=abstract if verbatim else clean.abstract(abstract),
        authors=clean.each(fields["AU"] or fields["FED"]),
        journal=clean.text(first("JT") or first("TA") or book_of_chapter or first("PB", "")),
        year=clean.year(first("DP", "")),
        volume=clean.squeeze(first("VI", "")),
        issue=clean.squeeze(first("IP", "")),
        pages=clean.squeeze(first("PG", "")),
        doi=_doi(fields),
        pmid=identifiers.pmid(first("PMID", "")),
        language="; ".join(clean.each(fields["LA"])),
        mesh=clean.mesh(clean.each(fields["MH"])),
        keywords=clean.each([word.lstrip("*") for word in fields["OT"]]),
        publication_types=clean.each(fields["PT"]),
        original=original.strip(),
        line=line,
    )
    if record.title in ("", "[Not Available].") and fields["TT"]:
        record.title = clean.text(fields["TT"][0])
    if first("LID", "").startswith("http"):  # ERIC's link to its record
        record.url = fields["LID"][0].split()[0]
    if "RIN" in fields or "RRI" in fields:
        flag(record, RETRACTED)
    if "ECI" in fields:
        flag(record, CONCERN)
    return record


def _doi(fields: Fields) -> str:
    for value in fields["LID"] + fields["AID"]:
        if "[doi]" in value or "doi.org/" in value:
            return identifiers.doi(value)
    return identifiers.doi(" ".join(fields["DOI"] + fields["DO"]))
