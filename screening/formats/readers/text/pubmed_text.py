"""PubMed's "Abstract (text)" and "Summary (text)", which have no tags."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from screening.formats import clean, identifiers
from screening.formats.readers import other_formats
from screening.formats.readers.fields import one_line_reference
from screening.formats.readers.fields.assemble import flag
from screening.formats.readers.source_file import MAX_RECORD_CHARS, SourceFile, too_long
from screening.formats.record import Record
from screening.formats.retractions import CONCERN, RETRACTED

_NUMBER = re.compile(r"\d{1,7}[.:][ \xa0]")
_BLANK_LINE = re.compile(r"\n[ \t]*\n(?=[ \t]*\S)")
_INDENT = re.compile(r"\n[ \t]+")
_LAST_LINE_OF_FILE = re.compile(r"PMID:\s+\d{1,8}[^\n]{0,80}\n(?=1[.:] )")
_PMID = re.compile(r"\bPMID:\s+(\d{1,8})\b")
_IDENTIFIERS = re.compile(r"^(?:DOI: \S+ *\n)?(?:PMCID: .*\n)?PMID: (\d{1,8}) *(?:\[.*)?$", re.M)
_AUTHORS = re.compile(
    r"\w [A-ZÀ-Ž]{1,4}(?: Jr| Sr| \d\w\w)?(?:[,;]|$)|(?:Group|Consortium|Collaborat\w+|Investigators)$"
)
_AFTER_BOOK_TITLE = re.compile(r"\. (?:\d{4} \w{3} \d|In: )|(?: \[Internet\])?\. [A-Z][\w ]{1,40}(?: \(\w+\))?: ")
_IMPRINT = re.compile(r"In: |[^;]{0,600}: [^;]{0,200};\s(?:19|20)\d\d")
_DATE = re.compile(one_line_reference.PUBMED_DATE)
_NOT_ABSTRACT = re.compile(
    r"Author information:|Collaborators?:|Publisher:|Plain Language Summary:|Conflict of interest statement:|DOI: 10"
    r"|(?:Comment|Erratum|Update|Retraction|Expression of [Cc]oncern|Republished|Corrected and republished|Dataset"
    r"|Summary for patients|Original report|Reprint|Retracted and republished)[ a-z]{0,20} (?:in|on|of|for|from):?\s*\n"
    r"|(?:Copyright|©|\(c\) ?\d{4}|Crown Copyright|Published by|This article is protected|Georg Thieme|Thieme\b)"
    r"|This work is licensed|\W+$|.{0,100}(?:©|All rights reserved)[^\0]{0,300}$"
)


def recognises(source: SourceFile) -> bool:
    if _NUMBER.match(source.head):
        return bool(_PMID.search(source.head))
    return bool(_DATE.search(clean.squeeze(source.head[:200]))) and _has_identifiers(source)  # one record alone


def _has_identifiers(source: SourceFile) -> bool:
    """On lines of their own, as they follow an abstract but not a summary."""
    return bool(_IDENTIFIERS.search(_INDENT.sub("\n", source.head)))


def read(source: SourceFile) -> Iterator[Record]:
    is_summary = bool(re.match(r"\d+:\s", source.head)) or not _has_identifiers(source)
    for line, paragraphs in _groups(source, is_summary):
        original = "\n\n".join(paragraphs)
        if number := _NUMBER.match(paragraphs[0]):
            paragraphs[0] = paragraphs[0][number.end() :]
        record = _summary(" ".join(paragraphs)) if is_summary else _abstract(paragraphs, source.options.verbatim)
        if re.search(r"\bRetraction\s+in\b|^RETRACTED ARTICLE", original, re.M):
            flag(record, RETRACTED)
        if re.search(r"\bExpression\s+of\s+[Cc]oncern\s+in\b", original):
            flag(record, CONCERN)
        record.line, record.original = line, original
        yield record


def _groups(source: SourceFile, is_summary: bool) -> Iterator[tuple[int, list[str]]]:
    """Each record's paragraphs. Abstracts have numbered paragraphs too, so a number alone does not start a record."""
    group: list[str] = []
    start = size = 0
    complete = False
    for line, paragraph in _paragraphs(source):
        opens = _NUMBER.match(paragraph) and (is_summary or complete or _DATE.search(clean.squeeze(paragraph[:90])))
        if group and opens:
            yield start, group
            group, size, complete = [], 0, False
        if not group:
            start = line
        group.append(paragraph)
        complete = complete or bool(_IDENTIFIERS.search(paragraph))
        size += len(paragraph)
        if size > MAX_RECORD_CHARS:
            raise too_long()
    if group:
        yield start, group


def _paragraphs(source: SourceFile) -> Iterator[tuple[int, str]]:
    for line, piece in source.pieces(_BLANK_LINE):
        other_formats.refuse(piece, line, source)
        line += piece[1 : len(piece) - len(piece.lstrip())].count("\n")
        if piece.lstrip("\n").startswith((" ", "\t")):
            piece = textwrap.dedent(piece)
        piece = piece.strip("\ufeff \t\n")
        # Where two files are joined, no blank line comes between the last record of one and the first of the next.
        start = 0
        for joint in _LAST_LINE_OF_FILE.finditer(piece):
            yield line, piece[start : joint.end()].strip()
            line += piece.count("\n", start, joint.end())
            start = joint.end()
        if piece:
            yield line, piece[start:]


def _summary(text: str) -> Record:
    """Authors. Title. Journal. Date;volume(issue):pages. doi: DOI. PMID: number."""
    text = clean.text(text)
    pmid = _PMID.search(text)
    record = Record(pmid=identifiers.pmid(pmid[1]) if pmid else "")
    text = text[: pmid.start()].removesuffix("PubMed ") if pmid else text
    names, _, rest = text.partition(". ")
    if _AUTHORS.search(names):
        record.authors, text = _names(names), rest
    for date in islice(_DATE.finditer(text), 5):
        cut = max(text.rfind(mark, 0, date.start()) for mark in (". ", "? ", "! "))  # between title and journal
        if cut > 0:
            record.title = text[: cut + 1]
            one_line_reference.fill(record, text[cut + 2 :])
            return record
    record.title = _AFTER_BOOK_TITLE.split(text, 1)[0]
    record.year = clean.year(text[len(record.title) :])
    return record


def _abstract(paragraphs: list[str], verbatim: bool) -> Record:
    """Reference, title, language, authors, addresses, links, abstract, copyright, identifiers."""
    record = Record()
    body = [paragraph for paragraph in paragraphs if paragraph.strip() not in ("", "RETRACTED ARTICLE")]
    for index, paragraph in reversed(list(enumerate(body))):
        if found := _IDENTIFIERS.search(paragraph):
            record.pmid, record.doi = identifiers.pmid(found[1]), identifiers.doi(found[0])
            body[index:] = filter(None, [paragraph[: found.start()]])
            break
    body = [paragraph for paragraph in body if not paragraph.startswith("[Article in")]
    first, second, third = [*map(clean.text, body[:3]), "", "", ""][:3]
    rest = body[3:]
    if _DATE.search(first):
        one_line_reference.fill(record, first)
        record.title, record.authors = second, _names(third)
    else:  # a book or chapter: title, authors, then the book and its publisher
        record.title, record.authors = first, _names(second)
        imprint = next((text for text in body[1:5] if _IMPRINT.match(text) and not _NOT_ABSTRACT.match(text)), "")
        record.year = clean.year(imprint.rpartition(";")[2])
        rest = body[body.index(imprint) + 1 :] if imprint else body[2:]
    abstract = "\n".join(clean.squeeze(paragraph) for paragraph in rest if not _NOT_ABSTRACT.match(paragraph))
    record.abstract = abstract if verbatim else clean.abstract(abstract)
    return record


def _names(text: str) -> list[str]:
    if text.startswith("[No authors"):
        return []
    names = re.sub(r"\((?:\d+|#)\)", "", text).removesuffix(".")
    # A group's name may have commas of its own.
    return clean.each(re.split(r"; |(?:(?<=[ A-Z][A-Z])|(?<= Jr)|(?<=\d[nrt][dh])), |, (?=\S+ [A-Z]{1,3}\b)", names))
