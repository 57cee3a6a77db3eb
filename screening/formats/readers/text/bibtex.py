"""BibTeX and BibLaTeX.

This is not bibtexparser because that refuses entries that databases write, such as Scopus's with a comma in the key.
"""

import re
import textwrap
from collections.abc import Iterator

from screening.formats import clean
from screening.formats.conventions import author_names, latex, own_columns
from screening.formats.conventions.bibtex_fields import AS_GIVEN, EXTRA_PREFIX, KINDS, OWN_NAMES
from screening.formats.readers import other_formats
from screening.formats.readers.source_file import MAX_RECORD_CHARS, SourceFile, too_long
from screening.formats.readers.text import tagged
from screening.formats.readers.text.tagged import Entry
from screening.formats.record import Record, Rejection

# IEEE runs its entries together on one line, and so do files that are joined without a last line break.
_START = re.compile(
    r"\n[ \t\ufeff]{0,20}@[a-zA-Z]{2,20} ?[{(]"
    r"|@(?:(?<=\}@)|(?<=\}[ ,]@)|(?<=\}, @))[a-zA-Z]{4,20}\{(?=[^\n=]{0,100},\s{0,20}[\w-]{1,30} {0,20}=)"
)
_OPENING = re.compile(r"[\s\ufeff]*@(\w+) ?[{(](?:[^=]*,)?")  # Scopus lets commas into its keys
_NAME = re.compile(r"[\s,]*+(?:%[^\n]*\n[\s,]*+)*([\w.:+][\w .:+-]{0,60}?)\s*=\s*")
_BRACE_OR_QUOTE = re.compile(r'\\.|[{}"]', re.S)
# What follows the mark that really closes a value: the entry's end, the next field, or more of a joined value.
_ENTRY_END = r"\s*+(?:[})]\s*+(?:%|$)|$)|[ \t]*\n[})]"
_FIELD_START = r'\s*+[\w-]{1,40}\s*=\s*[{"]'
_AFTER_BRACE = re.compile(rf"\s*+[,#]|{_ENTRY_END}|{_FIELD_START}")
# EBSCO leaves quotation marks in its text unescaped, so a comma after one is not enough: "Rest First", and p = 0.03.
_AFTER_QUOTE = re.compile(
    rf"(?:\s*+,)?(?:{_ENTRY_END}|{_FIELD_START})"
    r"|\s*+,(?:\s*+[})]|\s*+%|[ \t]*+\n\s*+[\w -]{1,40}=|\s*+(?i:year|month|volume|number|pages|journal)\s*=)"
    r'|\s*+#\s*+(?:["{]|[A-Za-z][\w-]*+\s*+[,#}])'
)
_LATER_NAME = re.compile(r'(?<![\w-])([\w-]{1,40})\s*=\s*(?=[{"])')
_NEXT_FIELD = re.compile(r'[}"],[ \t]*\n[ \t]*[\w-]{1,40}[ \t]*=[ \t]*[{"]')
_BARE = re.compile(r"[^\s,#})]*")
_JOIN = re.compile(r"\s*#\s*")
_DEPTH_CHANGE = {"{": 1, "}": -1}
_DOUBLY_BRACED_NAMES = re.compile(r"\{([^{},]*,[^{}]{0,200}? and [^{},]*,[^{}]*)\}")  # Web of Science's
_COCHRANE_COMMA = re.compile(r"(?<=[ A-Z-][A-Z]), (?:and )?")  # Berg, A, Li, W, and Jones, K
# Sources part the words of a name with a space, a hyphen or an underscore. All are read as a hyphen.
_VOCABULARY = tagged.vocabulary(
    title="title booktitle",
    abstract="abstract abstractnote abstract-note summary",
    authors="author authors editor book-author",
    journal="journal journaltitle fjournal shortjournal journal-iso booktitle series venue school institution",
    year="year date pub-year publication-year issue-date early-access-date earlyaccessdate",
    volume="volume",
    issue="number issue",
    pages="pages art-number article-number articleno eid",
    doi="doi",
    pmid="pmid pubmed-id pubmedid pubmed medline-pmid",
    url="url link howpublished bdsk-url-1",
    language="language langid",
    mesh="mesh mesh-terms",
    keywords="keywords keyword author-keywords keywords-plus",
    publication_types="document-type type",
    accession="unique-id accession-number",
    notes="note annote annotation",
)
_WANTED = {name for listed in _VOCABULARY.values() for name in listed}


def recognises(source: SourceFile) -> bool:
    entry = re.search(r"^[ \t]*@[a-zA-Z]{2,20} ?[{(][^=]{0,300}=", source.head, re.M)
    # An entry may also be quoted in the notes of a tagged record.
    return entry is not None and not re.search(r"^(?:TY|PMID|PT|RT|%0)[ -]", source.head[: entry.start()], re.M)


def read(source: SourceFile) -> Iterator[Record | Rejection]:
    macros: dict[str, str] = {}
    pieces = source.pieces(_START)
    other_formats.refuse(next(pieces)[1], 1, source)
    for line, piece in pieces:
        if piece.startswith(("\n ", "\n\t")):  # or a value's paragraphs would pass for wrapped lines
            piece = textwrap.dedent(piece)
        if not piece.rstrip().endswith("}"):
            other_formats.refuse(piece, line, source)
        opening = _OPENING.match(piece)
        assert opening is not None
        kind = opening[1].lower()
        if kind in ("comment", "preamble"):
            continue
        fields = _fields(piece, opening.end(), macros)
        if fields is None:
            yield Rejection(line, "The entry is cut short: a brace or quotation mark is never closed.", piece.strip())
        elif kind == "string":
            macros |= {name: values[0][:1000] for name, values in fields.items()}
        else:
            entry = Entry(line, fields, piece.strip())
            yield _own(entry) if "siftwell_id" in fields else _foreign(entry, kind, source)


def _fields(text: str, at: int, macros: dict[str, str]) -> dict[str, list[str]] | None:
    """The values under each name from position `at` on, or None if one is never closed."""
    fields: dict[str, list[str]] = {}
    limit = size = 0
    while name := _next_name(text, at):
        at = name.end()
        parts = []  # a value may be several, joined by #
        while True:
            if text.startswith(("{", '"'), at):
                if limit <= at:  # unbalanced braces are common, and must not swallow the fields after them
                    next_field = _NEXT_FIELD.search(text, at + 1)
                    limit = next_field.start() if next_field else len(text)
                end = _closing(text, at, limit)
                if end is None:
                    return None
                parts.append(text[at + 1 : end])
                at = end + 1
            else:
                word = _BARE.match(text, at)[0]  # type: ignore[index]
                parts.append(macros.get(word.lower(), word))
                at += len(word)
            size += len(parts[-1])
            if size > MAX_RECORD_CHARS:
                raise too_long()
            join = _JOIN.match(text, at)
            if not join:
                break
            at = join.end()
        value = "".join(parts)
        if value.strip() or name[1] == "siftwell_id":
            fields.setdefault(name[1].lower(), []).append(value)
    return fields


def _next_name(text: str, at: int) -> re.Match[str] | None:
    name = _NAME.match(text, at)
    if not name and text.startswith(",", at):  # something that is no field stands in the way
        return _LATER_NAME.search(text, at)
    return name


def _closing(text: str, start: int, limit: int) -> int | None:
    """Where the value that opens at `start` closes, at `limit` at the latest."""
    if text[start] == "{":
        closer, follower, depth = "}", _AFTER_BRACE, 1
    else:
        closer, follower, depth = '"', _AFTER_QUOTE, 0
    for mark in _BRACE_OR_QUOTE.finditer(text, start + 1, limit):
        depth += _DEPTH_CHANGE.get(mark[0], 0)
        if mark[0] == closer and depth <= 0 and follower.match(text, mark.end()):
            return mark.start()
    if limit < len(text):
        return limit
    last = text.rfind(closer, start + 1, text.rfind("}"))
    return last if last > 0 else None


def _names(value: str) -> list[str]:
    """Split at each "and" outside braces. PLOS writes it in capitals."""
    found, start, depth = [], 0, 0
    for match in re.finditer(r"[{}]|\s(?:and|AND)\s", value):
        if match[0] in _DEPTH_CHANGE:
            depth += _DEPTH_CHANGE[match[0]]
        elif depth <= 0:
            found.append(value[start : match.start()])
            start = match.end()
    return [latex.decode(name) for name in (*found, value[start:]) if name.strip() not in ("", "others")]


def _foreign(entry: Entry, kind: str, source: SourceFile) -> Record:
    is_cochrane = "accession_number" in entry.tags
    decoded = {}
    for given, found in entry.tags.items():
        name = given.replace("_", "-").replace(" ", "-")
        if name not in _WANTED:
            continue
        found = [_unindented(clean.shortened(value)) for value in found]
        if name in _VOCABULARY["authors"]:
            found = _authors(found, is_cochrane)
        elif name in _VOCABULARY["keywords"]:
            found = [word for value in found for word in clean.terms(latex.decode(value))]
        else:
            found = [latex.decode(value) for value in found]
        if found:
            decoded[name] = found
    entry.tags |= decoded
    values = entry.values(_VOCABULARY)
    values["pages"] = re.sub(r" ?[-–]+ ?", "-", values.get("pages", ""))
    values["title"] = values.get("title", "").replace("---", "—").replace("``", "“").replace("''", "”")
    values.setdefault("publication_types", KINDS.get(kind, ""))
    if entry.first("eprinttype").lower() in ("pubmed", "pmid"):
        values.setdefault("pmid", entry.first("eprint"))
    return entry.record(values, source)


def _unindented(value: str) -> str:
    return re.sub(r"\n[ \t]+", " ", value) if "\n" in value else value


def _authors(values: list[str], is_cochrane: bool) -> list[str]:
    listed = " and ".join(values)
    if doubly_braced := _DOUBLY_BRACED_NAMES.fullmatch(listed):
        listed = doubly_braced[1]
    elif is_cochrane:
        listed = _COCHRANE_COMMA.sub(" and ", listed)
    return [name.replace("~", " ").replace("\n", " ").strip() for name in _names(listed)]


def _own(entry: Entry) -> Record:
    values = {name: latex.decode(entry.first(OWN_NAMES.get(name, name))) for name in own_columns.COLUMNS}
    for name in AS_GIVEN:
        values[name] = re.sub(r"\\text\w+\{\}", lambda match: latex.decode(match[0]), entry.first(name))
    record = own_columns.restore(values)
    record.authors = author_names.as_given(_names(entry.first("author")), values["authors"], author_names.surname_first)
    for name in entry.tags:
        if name.startswith(EXTRA_PREFIX):
            header, _, value = latex.decode(entry.first(name)).partition(" = ")
            record.extra[header] = value
    record.line, record.original = entry.line, entry.original
    return record
