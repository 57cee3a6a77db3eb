"""Records cut out of an XML file and parsed one at a time.

The parser never sees the document's DTD, so nothing is fetched and no entity can expand; and damage costs one record.
"""

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from typing import Any

from screening.formats import markup
from screening.formats.readers import other_formats
from screening.formats.readers.source_file import SourceFile
from screening.formats.record import FormatError, Record, Rejection

Element = Any  # lxml's, which has no type stubs of its own

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:[xX]0*1?[\\da-fA-F]|0*[12]?\\d|3[01]);")
_AMPERSAND = re.compile(r"&(?!#\d+;|#x[\da-fA-F]+;)(?:\w+;)?")
_CLOSING_TAGS = re.compile(r"(?:\s*</\w+>)+\s*")
_PREFIX = re.compile(r"(?<=<)(/?)\w+:|(?<=\s)xlink:(?=\w+=)")


def has_element(source: SourceFile, names: str) -> bool:
    return source.head.startswith("<") and bool(re.search(rf"<(?:{names})[\s>]", source.head))


def records(
    source: SourceFile, names: str, build: Callable[[Element, bool], Record], skip: str = ""
) -> Iterator[Record | Rejection]:
    """A record for each element with one of the names. The bulky element `skip` is not parsed."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    pieces = source.pieces(re.compile(rf"<(?:{names})[\s>]"))
    _, opening = next(pieces)
    other_formats.refuse(opening, 1, source)
    if "<!ENTITY" in opening:
        raise FormatError("This XML declares entities, which no export does and which can exhaust memory.")
    for line, piece in pieces:
        name = piece[1:40].replace(">", " ").split()[0]
        closing = f"</{name}>"
        end = piece.rfind(closing)
        if end < 0:
            yield Rejection(line, f"The record is cut short: {closing} is missing.", piece)
            continue
        original = piece[: end + len(closing)]
        xml = markup.with_carets(_without(skip, original) if skip else original)
        try:
            try:
                element = etree.fromstring(xml.encode(), parser)
            except etree.XMLSyntaxError:
                element = etree.fromstring(_repaired(xml).encode(), parser)
        except etree.XMLSyntaxError as error:
            yield Rejection(line, f"The record's XML is damaged: {error.msg.partition(', line')[0]}.", original)
            continue
        record = build(element, source.options.verbatim)
        record.line, record.original = line, original
        yield record
        _refuse_joined_export(piece, len(original), line, source)


def _refuse_joined_export(piece: str, record_end: int, line: int, source: SourceFile) -> None:
    closing_tags = _CLOSING_TAGS.match(piece, record_end)
    if closing_tags:  # of the whole document
        line += piece.count("\n", 0, closing_tags.end())
        other_formats.refuse("\n" + piece[closing_tags.end() :], line, source)


def _without(name: str, xml: str) -> str:
    opening, closing = f"<{name}>", f"</{name}>"
    start = xml.find(opening)
    end = xml.rfind(closing) if start > 0 else -1
    return xml[:start] + xml[end + len(closing) :] if end > start else xml


def _repaired(xml: str) -> str:
    """Without what exporters let slip: control characters, bare ampersands, HTML's entities, undeclared prefixes."""
    xml = _CONTROL.sub(lambda match: "\n" if match[0].lower() in ("&#xd;", "&#xa;", "&#13;", "&#10;") else " ", xml)
    return _PREFIX.sub(r"\1", _AMPERSAND.sub(lambda match: escape(unescape(match[0])), xml))


def text_of(element: Element | None) -> str:
    """All the text inside, through any inline markup."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""
