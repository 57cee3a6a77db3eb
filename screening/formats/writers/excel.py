"""Tables as an Excel workbook."""

import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import spy

from screening.errors import UserError
from screening.formats.conventions.spreadsheet_cells import CONTINUED

MAX_CELL_CHARS = 32_000  # Excel holds 32,767
SHEET_ROWS = 1_048_576
_BLOCK_BYTES = 1 << 18
_LONGEST_REPEATED_HEADING = 700  # which still fits into a cell beside MAX_CELL_CHARS
_LONGEST_NAME = 31  # of a sheet
_MEASURED_ROWS = 100
_NARROWEST = 10  # of a column, in characters
_WIDEST = 60
_EVERY_SHEET = "general"  # the library's key for it
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")


class Sheet(NamedTuple):
    name: str  # empty for Excel's own
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    widths: Sequence[int]  # of the columns, in characters


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Each column is as wide as its heading and its first rows need, within reason."""
    first_rows, rows = spy(rows, _MEASURED_ROWS)
    columns = zip_longest(header, *first_rows, fillvalue="")
    longest = [max(len(str(value or "")) for value in column) for column in columns]
    widths = [min(max(length + 2, _NARROWEST), _WIDEST) for length in longest]
    yield from write_sheets([Sheet("", header, rows, widths)])


def write_sheets(sheets: Iterable[Sheet], *, wrap: bool = False) -> Iterator[bytes]:
    """Text too long for a cell goes on in cells after the last column."""
    from rustpy_xlsxwriter import write_worksheets

    named = _with_names(sheets)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workbook.xlsx")  # given an open file, the library would hold the whole of it in memory
        write_worksheets(
            [(name, _records(sheet)) for name, sheet in named],
            str(path),
            column_widths={name: list(map(float, sheet.widths)) for name, sheet in named},
            column_formats={name: [_look(wrap)] * len(sheet.widths) for name, sheet in named},
            header_format={_EVERY_SHEET: _look(wrap).set_bold()},
            freeze_panes={_EVERY_SHEET: {"row": 1}},
            autofilter={_EVERY_SHEET: True},
        )
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                yield block


class _Heading(str):
    """The library takes each row as a dict by heading. Two of these never clash as keys, even if they read the same."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__


def _with_names(sheets: Iterable[Sheet]) -> list[tuple[str, Sheet]]:
    """Users choose some of the names, and Excel allows no two that differ only in their capitals."""
    named = []
    taken = set()
    for number, sheet in enumerate(sheets, 1):
        name = _NOT_IN_NAMES.sub(" ", sheet.name)[:_LONGEST_NAME].strip() or f"Sheet{number}"
        if name.casefold() in taken:
            ending = f" ({number})"
            name = name[: _LONGEST_NAME - len(ending)] + ending
        taken.add(name.casefold())
        named.append((name, sheet))
    return named


def _look(wrap: bool) -> Any:
    from rustpy_xlsxwriter import Format

    look = Format().set_align("top")  # or a cell of several lines would show its last
    return look.set_text_wrap() if wrap else look


def _records(sheet: Sheet) -> Iterator[dict[str, object]]:
    """The library takes the header from the first of these, and writes the values of each in order."""
    headings: list[str] = [_Heading(text[:MAX_CELL_CHARS]) for text in sheet.header]
    rows = iter(sheet.rows)
    first_row = next(rows, ())  # a table with no rows still gets its header
    for number, row in enumerate(chain([first_row], rows), 1):
        if number == SHEET_ROWS:
            raise UserError(f"A sheet holds {SHEET_ROWS:,} rows at most. Export as CSV instead.")
        cells = _cells(sheet.header, row)
        unheaded = [_Heading() for _ in range(len(cells) - len(headings))]
        yield dict(zip_longest(headings + unheaded, cells))


def _cells(header: Sequence[str], row: Sequence[object]) -> list[object]:
    cells: list[object] = []
    continuations = []
    for heading, value in zip_longest(header, row):
        if value is None or _is_number(value):
            cells.append(value)
            continue
        text = str(value)
        cells.append(text[:MAX_CELL_CHARS])
        for start in range(MAX_CELL_CHARS, len(text), MAX_CELL_CHARS):
            continuations.append(heading[:_LONGEST_REPEATED_HEADING] + CONTINUED + text[start : start + MAX_CELL_CHARS])
    return cells + continuations


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and math.isfinite(value)
