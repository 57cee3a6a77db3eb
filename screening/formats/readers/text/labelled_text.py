"""The "plain text" of Cochrane, Ovid, Embase and ProQuest: numbered records of labelled fields."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from screening.formats.readers import other_formats
from screening.formats.readers.source_file import SourceFile
from screening.formats.readers.tables.row_layouts import Objects
from screening.formats.record import Record

Row = dict[str, str]  # label to value

_TITLE_LABELS = frozenset(("TI", "Title", "TITLE"))
_LIST_LABEL = re.compile(r"(?i)au|authors?|author names|mh|kw|pt|publication type|.*headings?")
# Ovid names the database once, above the records, and only there does its "Unique Identifier" mean a PMID.
_OVID_DATABASE = re.compile(r"^Database(?:\(s\))?: *(.*)", re.M)
# The search above the records of the next file, where Ovid's or Embase's exports have been joined.
_NEXT_SEARCH = re.compile(r"\n(?:Database(?:\(s\))?: .*\s*+(?:Search Strategy|-{20})|SEARCH QUERY\b)")
_SPACES_ON_BLANK_LINE = re.compile(r"\n[ \t]++(?=\n)")
_LINK_PARAGRAPH = re.compile(r"\n\n(?:ProQuest document link|(https?://\S+))[ \t]*(?=\n|\Z)")
_AFFILIATIONS = re.compile(r"(?:\n|(?<=\d) {2,})\s*+1 +\w.*", re.S)  # Berg, Anna 1 ; Li, Wei 2   1 A University …
_AFFILIATION_NUMBER = re.compile(r" \d{1,2}(?=\s*(?:;|\Z))")


def _proquest_as_labelled(text: str) -> str:
    """ProQuest sets the link in a paragraph with no label, which would be read as more of the field above."""
    return _LINK_PARAGRAPH.sub(lambda link: f"\n\nLink: {link[1]}" if link[1] else "", text)


@dataclass
class Style:
    start: str  # what opens a record
    label: str  # what opens a field
    renamed: dict[str, str] = field(default_factory=dict)  # labels that mean something else in a table's header
    prepare: Callable[[str], str] = str

    def has_title(self, text: str) -> bool:
        return any(label.strip() in _TITLE_LABELS for label in re.findall(self.label, text))


_OVID_START = r"\n<\d+\. ?>|\n<\d+>"
_COCHRANE = Style(
    r"\nRecord #\d+ of \d+",
    r"\n([A-Z]{2,3}): ",
    {"NO": "issue", "KY": "keywords", "US": "url", "PT": "publication type", "SO": "journal"},
)
_OVID_MEDLARS = Style(_OVID_START, r"\n([A-Z][A-Z\d]) +[-–—] ", {"PT": "publication type", "IS": "issn"})
_OVID = Style(_OVID_START, r"\n([A-Z][\w /()&-]{1,50}):? *(?=\n +\S)")
_EMBASE = Style(r"\nRECORD \d+\b", r"\n([A-Z][A-Z /()-]{1,50}) *(?=\n +\S)")
_PROQUEST = Style(r"\n_{20,} *\n", r"\n\n([A-Z][\w /()-]{1,40}): ", prepare=_proquest_as_labelled)
_STYLES = (_COCHRANE, _OVID_MEDLARS, _OVID, _EMBASE, _PROQUEST)
_ANY_START = re.compile("|".join(dict.fromkeys(style.start for style in _STYLES)))


def _with_plain_spaces(text: str) -> str:
    """Without the no-break spaces, and the spaces on blank lines, that editors and web pages leave."""
    return _SPACES_ON_BLANK_LINE.sub("\n", text.replace("\xa0", " "))


def _file_style(source: SourceFile) -> Style | None:
    head = _with_plain_spaces("\n" + source.head)
    return next((style for style in _STYLES if re.search(style.start, head) and style.has_title(head)), None)


def recognises(source: SourceFile) -> bool:
    return _file_style(source) is not None


def read(source: SourceFile) -> Iterator[Record]:
    style = _file_style(source)
    assert style is not None
    objects = Objects(source)
    pieces = source.pieces(_ANY_START, tagged=True)
    _, search = next(pieces)
    database = _database(search)
    for line, piece in pieces:
        other_formats.refuse(piece, line, source)
        next_search = _NEXT_SEARCH.search(piece)
        original = piece[: next_search.start()] if next_search else piece
        text = _with_plain_spaces(original)
        row = _row(text, style) if re.match(style.start, text) else {}
        if _TITLE_LABELS.isdisjoint(row) and (other := _other_style(text, style)):
            style, row = other, _row(text, other)
        if len(row) > 1 or not _TITLE_LABELS.isdisjoint(row):  # not the footer
            if database and style in (_OVID, _OVID_MEDLARS) and "DB" not in row:
                row.setdefault("Database", database)
            yield objects.record(row, line, original.strip())
        if next_search:
            database = _database(piece[next_search.start() :])


def _other_style(text: str, current: Style) -> Style | None:
    """The style of a record from another database's export, where several have been joined."""
    fitting = [style for style in _STYLES if style is not current and re.match(style.start, text)]
    titled = next((style for style in fitting if style.has_title(text)), None)
    if titled or re.match(current.start, text):
        return titled
    return next(iter(fitting), None)


def _database(search: str) -> str:
    named = _OVID_DATABASE.search(search)
    return named[1] if named else ""


def _row(text: str, style: Style) -> Row:
    _, *parts = re.split(style.label, style.prepare(text))
    values: dict[str, list[str]] = {}
    for label, value in zip(map(str.strip, parts[::2]), map(str.strip, parts[1::2]), strict=True):
        if style is _PROQUEST and label == "Author":
            value = _AFFILIATION_NUMBER.sub("", _AFFILIATIONS.sub("", value.partition("\n\n")[0]))
        values.setdefault(style.renamed.get(label, label), []).append(_unwrapped(label, value))
    return {label: "\n".join(found) for label, found in values.items()}


def _unwrapped(label: str, value: str) -> str:
    if _LIST_LABEL.fullmatch(label):
        return re.sub(r"(?<=\S)  +", "\n", value)  # Ovid sets the items apart with two spaces
    return re.sub(r"\n +", " ", value)
