"""CSV and its kin: separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from screening.formats.readers import other_formats
from screening.formats.readers.source_file import MAX_RECORD_CHARS, MAX_RECORD_LINES, SourceFile, too_long
from screening.formats.readers.tables import table_rows
from screening.formats.readers.tables.row_layouts import Objects
from screening.formats.readers.tables.table_rows import Row
from screening.formats.record import FormatError, Record, Rejection

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))

_DELIMITERS = ",\t;|"
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')
_LONGEST_HEADER = 10_000  # characters


class Dialect(NamedTuple):
    delimiter: str
    header: list[str]
    line: int  # of the header, from 0
    fields: int  # that the header names
    width: int  # or 0 if the rows do not line up


def has_header(source: SourceFile) -> bool:
    """Whether the very first line names several fields, which leaves no doubt that this is a table."""
    first = source.head.partition("\n")[0][:_LONGEST_HEADER]
    if first.startswith(("{", "[", "<", "@")):
        return False
    dialect = _dialect(first)
    return dialect.fields > 1 or (dialect.fields == 1 and 1 < dialect.width < 4)


def recognises(source: SourceFile) -> bool:
    dialect = _dialect(source.head)
    return dialect.fields > 0 or dialect.width > 1


def read(source: SourceFile) -> Iterator[Record | Rejection]:
    dialect = _dialect(source.head)
    rows: Iterator[Row | Rejection]
    if dialect.header[:2] == ["PT", "AU"] and dialect.delimiter == "\t" and '"PT"' not in source.head:
        rows = _web_of_science_rows(source)
    else:
        rows = iter(_Rows(_parted_at_joints(source.lines(newline="")), dialect))
    rows = other_formats.refuse_among_rows(rows, source)
    if all(re.search(f'^"(?:{names})",', source.head, re.M) for names in ("TITLE", "AUTHOR NAMES|SOURCE|ABSTRACT")):
        return _sideways(rows, source)
    return table_rows.records(rows, source, guarded=True)


def _web_of_science_rows(source: SourceFile) -> Iterator[Row]:
    """Each line is a row, and its quotation marks are text, unless a spreadsheet has put them around a whole cell."""
    for number, line in enumerate(_parted_at_joints(source.lines()), 1):
        cells = line.strip("\ufeff\n").split("\t")
        if '"' in line:
            cells = [_unquoted(cell) for cell in cells]
        yield number, cells, line


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell


def _dialect(text: str) -> Dialect:
    """The separator that gives the best header."""
    first_line, _, rest = text.partition("\n")
    if rest and first_line.count('"') % 2 == 0:  # most tables open with their header, which spares looking further
        opening = _dialect(first_line)
        if table_rows.is_header(opening.header):
            return opening
    options = [_dialect_with(delimiter, text) for delimiter in _DELIMITERS]
    best = max(options, key=lambda option: (option.fields, option.width))
    # The best header may be that of a second table, with another separator.
    above = [option for option in options if option.line < best.line and table_rows.is_header(option.header)]
    return min(above, key=lambda option: option.line, default=best)


def _dialect_with(delimiter: str, text: str) -> Dialect:
    rows = list(islice(csv.reader(io.StringIO(text), delimiter=delimiter), table_rows.HEADER_WITHIN))
    if not any(map(any, rows)):
        return Dialect(delimiter, [], 0, 0, 0)
    line = table_rows.find_header(rows)
    header = rows[line]
    fields, width = table_rows.header_score(header)
    rows_as_wide = sum(len(row) == len(header) for row in rows)
    if not fields and rows_as_wide <= sum(map(bool, rows)) / 2:
        width = 0  # prose has commas too, but not the same number on most lines
    return Dialect(delimiter, header, line, fields, width)


def _as_header(line: str) -> Dialect | None:
    if len(line) > _LONGEST_HEADER:
        return None
    dialect = _dialect(line.strip("\ufeff\r\n"))
    return dialect if dialect.fields > 1 else None


def _parted_at_joints(lines: Iterator[str]) -> Iterator[str]:
    """Where a file lacks its last line break, the header of one joined to it starts at a byte-order mark mid-line."""
    for line in lines:
        mark = line.rfind("\ufeff")
        if mark > 0 and _as_header(line[mark:]):
            yield line[:mark]
            yield line[mark:]
        else:
            yield line


class _Rows:
    """A table's rows. A stray quotation mark costs its own row, and not the rows that it would swallow."""

    def __init__(self, lines: Iterator[str], dialect: Dialect) -> None:
        self._lines = lines
        self._dialect = dialect
        self._number = 1  # of the first line of the row being read
        self._held: list[str] = []  # the lines of that row
        self._held_chars = 0
        self._again: deque[str] = deque()  # lines that were swallowed, and must be read again
        self._chars_read_again = 0
        self._is_at_end = False

    def __iter__(self) -> Iterator[Row | Rejection]:
        is_after_damage = False
        while not self._is_at_end or self._again:
            reader = csv.reader(self._feed(), delimiter=self._dialect.delimiter, strict=True, skipinitialspace=True)
            try:
                for cells in reader:
                    number, original = self._take_held()
                    if is_after_damage and 0 < len(cells) < len(self._dialect.header):
                        yield Rejection(number, "This seems to be the rest of the damaged row above.", original)
                    else:
                        is_after_damage = is_after_damage and not cells
                        yield number, cells, original
            except csv.Error:
                row = self._first_held_line_alone()
                is_after_damage = isinstance(row, Rejection)
                yield row

    def _feed(self) -> Iterator[str]:
        """Lines up to the end of the file, or up to a joined table with another separator."""
        while line := self._again.popleft() if self._again else next(self._lines, ""):
            opens_row = not self._held
            is_unusual = self._dialect.delimiter not in line or line[0] == "\ufeff"
            if opens_row and is_unusual and self._changes_separator(line):
                self._again.appendleft(line)
                return
            self._held.append(line)
            self._held_chars += len(line)
            if self._held_chars > MAX_RECORD_CHARS or len(self._held) > MAX_RECORD_LINES:
                raise too_long()
            yield line.removeprefix("\ufeff") if opens_row else line
        self._is_at_end = True

    def _changes_separator(self, line: str) -> bool:
        if not any(delimiter in line for delimiter in _DELIMITERS):
            return False
        dialect = _as_header(line)
        if not dialect or dialect.delimiter == self._dialect.delimiter or not table_rows.is_header(dialect.header):
            return False
        self._dialect = dialect
        return True

    def _take_held(self) -> tuple[int, str]:
        number, text = self._number, "".join(self._held)
        self._number += len(self._held)
        self._held.clear()
        self._held_chars = 0
        return number, text

    def _first_held_line_alone(self) -> Row | Rejection:
        swallowed = self._held[1:]
        del self._held[1:]
        self._again.extendleft(reversed(swallowed))
        self._chars_read_again += sum(map(len, swallowed))
        number, line = self._take_held()
        if self._chars_read_again > 2 * MAX_RECORD_CHARS:
            raise FormatError(f"From line {number} on, too many quotation marks are never closed.") from None
        width = len(self._dialect.header)
        cells = _leniently(line.rstrip("\r\n"), self._dialect.delimiter, width)
        if len(cells) != width:
            return Rejection(number, "A quotation mark in this row is never closed or is out of place.", line)
        return number, cells, line


def _leniently(line: str, delimiter: str, width: int) -> list[str]:
    """One line's cells, taking its quotation marks as text wherever that gives the table's width."""
    readings = [next(csv.reader([line.replace('\\"', '""')], delimiter=delimiter), [])]
    if line.startswith('"') and line.endswith('"'):
        readings.insert(0, line[1:-1].split(f'"{delimiter}"'))
    if delimiter == "\t":
        readings.insert(0, line.split("\t"))
    return next((cells for cells in readings if len(cells) == width), [])


def _sideways(rows: Iterator[Row | Rejection], source: SourceFile) -> Iterator[Record | Rejection]:
    """Embase's other layout: a row for each field, with its name and then its values."""
    objects = Objects(source)
    fields: dict[str, str] = {}
    lines: list[str] = []
    start = 0
    for row in rows:
        if isinstance(row, Rejection):
            yield row
            continue
        line, cells, original = row
        if cells[:1] == ["TITLE"]:
            if start:
                yield objects.record(fields, start, "".join(lines))
            fields, start, lines = {}, line, []
        if start and cells:
            fields[cells[0]] = "\n".join(cells[1:])
            lines.append(original)
    if start:
        yield objects.record(fields, start, "".join(lines))
