"""What the formats with one tagged field a line have in common, and where their records end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from screening.formats import clean
from screening.formats.readers import other_formats
from screening.formats.readers.fields.assemble import assemble
from screening.formats.readers.source_file import MAX_RECORD_CHARS, SourceFile, too_long
from screening.formats.record import Record

Vocabulary = dict[str, list[str]]  # for each field of `assemble`, its tags in order of preference

SPACE = r"(?![^ \t\n\xa0])"  # after a tag, in the formats without a dash
_MOST_STRAY_TAGS = 1  # so few tags outside a record are not a record: Ovid writes NL after ER
_FROM_EVERY_TAG = frozenset(("keywords", "mesh", "publication_types", "url", "links", "notes", "database"))
_FROM_EVERY_LINE = frozenset(("authors", "doi"))  # of the first tag that is present
_BLANK_LINE = r"\n[ \t]*+(?=\n)"


def vocabulary(**tags: str) -> Vocabulary:
    return {name: listed.split() for name, listed in tags.items()}


@dataclass(slots=True)
class Entry:
    """One record as its file tags it."""

    line: int
    tags: dict[str, list[str]] = field(default_factory=dict)  # continuation lines stay in, after a line break
    original: str = ""

    def first(self, tag: str) -> str:
        return self.tags[tag][0] if tag in self.tags else ""

    def count(self, tag: str) -> int:
        return len(self.tags.get(tag, ()))

    def add(self, tags_and_values: list[str]) -> None:
        """Take in a list that runs tag, value, tag, value."""
        tags = self.tags
        for tag, value in zip(tags_and_values[::2], map(str.strip, tags_and_values[1::2]), strict=True):
            if value:
                tags.setdefault(tag, []).append(value)

    def values(self, vocabulary: Vocabulary) -> dict[str, str]:
        """Raw values for `assemble`. A placeholder such as "NA" does not hide the value under the next tag."""
        values: dict[str, str] = {}
        present = self.tags
        for name, tags in vocabulary.items():
            for tag in tags:
                if tag not in present:
                    continue
                found = present[tag]
                if len(found) == 1 and len(found[0]) < 5 and found[0] in clean.BLANKS:
                    continue
                if name in _FROM_EVERY_TAG:
                    if name in values:
                        found = [*values[name].splitlines(), *found]
                    values[name] = "\n".join(dict.fromkeys(found)) + "\n"
                elif name == "abstract":
                    if name not in values or not clean.holds_abstract(values[name]):
                        values[name] = _abstract(found)
                else:
                    values[name] = "\n".join(found) + "\n" if name in _FROM_EVERY_LINE else found[0]
                    break
        return values

    def record(self, values: dict[str, str], source: SourceFile) -> Record:
        record = assemble(values, source.options.verbatim)
        if notes := values.get("notes", "").strip():
            record.extra["notes"] = notes
        record.line, record.original = self.line, self.original
        return record


def _abstract(parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return "\n".join(part for part in dict.fromkeys(parts) if not clean.is_placeholder(part))


def closed_entries(
    source: SourceFile, tag: str, after: str, start: str, end: str, also_read: str = ""
) -> Iterator[Entry]:
    """Records that run from a `start` tag to an `end` tag, either of which may be missing.

    `tag` is the pattern of any tag, and `after` of what follows it on the line, before the value. `also_read` names
    another format whose records the caller picks out.
    """
    any_tag = re.compile(rf"\n({tag})(?:{after})")
    edge = re.compile(rf"\n({start}|{end})(?:{after})")
    entry, has_start = Entry(0), False
    unclosed = "", 0  # the latest record and its line, until its end tag comes. Another file may run on in it
    for line, piece in source.pieces(edge, tagged=True):
        opening = edge.match(piece)
        if opening and opening[1] == start:
            other_formats.refuse(*unclosed, source)
            unclosed = piece, line
            # Tags that run straight on to the starting one belong with it, as when a tool sorts them.
            follows_a_tag = any_tag.match(entry.original, entry.original.rfind("\n"))
            if has_start or not follows_a_tag:
                yield from _if_record(entry, has_start)
                entry = Entry(line)
            has_start = True
        else:
            unclosed = "", 0
            if opening:
                last_line = "\n" + piece[1:].partition("\n")[0]
                entry.original += last_line
                yield from _if_record(entry, has_start or bool(entry.tags))
                # A file that is joined to one without a last line break starts on the closing line.
                other_formats.refuse("\n" + piece[opening.end() :].lstrip(" "), line, source, also_read)
                line, piece = line + 1, piece[len(last_line) :]
            else:
                other_formats.refuse(piece, line, source, also_read)
            entry, has_start = Entry(0), False
            first_tag = any_tag.search(piece)
            if not first_tag:
                continue
            entry.line = line + piece.count("\n", 0, first_tag.start())
            piece = piece[first_tag.start() :]
        entry.original += piece
        entry.add(any_tag.split(piece)[1:])
    other_formats.refuse(*unclosed, source)
    yield from _if_record(entry, has_start)


def _if_record(entry: Entry, is_marked: bool) -> Iterator[Entry]:
    if is_marked or len(entry.tags) > _MOST_STRAY_TAGS:
        entry.original = entry.original.strip()
        yield entry


class OpenFormat:
    """A format with no closing tag. Sources leave out or move its `start` tag, so that alone cannot part records.

    The text is cut wherever a record could begin, and a block joins the one above unless both have a start tag, a
    title or a year. `tag` and `after` are patterns as for `closed_entries`; the other three are tags themselves.
    """

    def __init__(self, tag: str, after: str, start: str, title: str, year: str) -> None:
        self.start, self.title, self.year = start, title, year
        self._after = after
        self._any_tag = re.compile(rf"\n[ \t\u3000]{{0,8}}({tag})(?:{after})")  # CNKI indents some lines
        self._gap = re.compile(rf"{_BLANK_LINE}(?={self._any_tag.pattern})")

    def entries(self, source: SourceFile) -> Iterator[Entry]:
        entry = Entry(0)
        texts: list[str] = []
        size = 0
        for block in self._blocks(source):
            if not texts or self._opens_record(block, after=entry):
                yield from self._finished(entry, texts)
                entry, texts, size = block, [], 0
            else:
                for tag, values in block.tags.items():
                    entry.tags.setdefault(tag, []).extend(values)
            texts.append(block.original)
            size += len(block.original)
            if size > MAX_RECORD_CHARS:
                raise too_long()
        yield from self._finished(entry, texts)

    def _opens_record(self, block: Entry, after: Entry) -> bool:
        for tag in (self.start, self.title, self.year):
            if tag in after.tags and tag in block.tags:
                return True
        # The record above lacks a start tag, but is too far along for this one to be its own.
        return self.start in block.tags and len(block.tags) > 1 and self.year in after.tags

    def _finished(self, entry: Entry, texts: list[str]) -> Iterator[Entry]:
        entry.original = "".join(texts)
        return _if_record(entry, self.start in entry.tags or self.title in entry.tags)

    def _blocks(self, source: SourceFile) -> Iterator[Entry]:
        for line, piece in source.pieces(self._edge(source), tagged=True):
            other_formats.refuse(piece, line, source)
            first_tag = self._any_tag.search(piece)
            if not first_tag:
                continue
            block = self._block(line, piece, first_tag.start())
            if not self._holds_several_records(block):
                yield block
                continue
            for part in self._run_together(block, opener=first_tag[1]):
                if part:
                    yield self._block(block.line, part, 0)
                    block.line += part.count("\n")

    def _block(self, line: int, text: str, first_tag_at: int) -> Entry:
        block = Entry(line + text.count("\n", 0, first_tag_at), original=text)
        block.add(self._any_tag.split(text)[1:])
        return block

    def _edge(self, source: SourceFile) -> re.Pattern[str]:
        """Blank lines, and in a file that has none the opening tag, so that it is not held in memory whole."""
        first_tag = self._any_tag.search("\n" + source.head)
        if first_tag and first_tag[1] in (self.start, self.title) and not self._gap.search(source.head):
            return re.compile("|".join([self._gap.pattern, self._line_with(first_tag[1]), self._line_with(self.start)]))
        return self._gap

    def _holds_several_records(self, block: Entry) -> bool:
        starts, titles, years = block.count(self.start), block.count(self.title), block.count(self.year)
        # One record may give its title in two languages.
        return starts > 1 or (titles > 1 and (years > 1 or not starts))

    def _run_together(self, block: Entry, opener: str) -> list[str]:
        """A block of several records, cut before each run of the tags that could open one."""
        openers = {opener, self.start}
        if opener == self.start and block.count(self.year) > block.count(self.start):
            openers.add(self.title)
        cuts, previous = [], ""
        for tag in self._any_tag.finditer(block.original):
            if tag[1] in openers and (tag[1] != previous or tag[1] == self.start):
                cuts.append(tag.start())
            previous = tag[1]
        return [block.original[start:end] for start, end in pairwise([*cuts, len(block.original)])]

    def _line_with(self, tag: str) -> str:
        return rf"\n{re.escape(tag)}(?:{self._after})"
