"""From the rows of any table to records: finding its header, and the headers of tables joined below it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median_low

from screening.formats import clean
from screening.formats.conventions.spreadsheet_cells import CONTINUED, FORMULA
from screening.formats.readers.source_file import SourceFile, Table
from screening.formats.readers.tables import columns
from screening.formats.readers.tables.row_layouts import Layout
from screening.formats.record import FormatError, Record, Rejection

Row = tuple[int, list[str], str]  # line, cells, original

HEADER_WITHIN = 200  # rows; a search strategy may come first
MAX_COLUMNS = 16_384
MAX_HEADER_CHARS = 300  # every record stores the headers of its unmapped columns
# A spreadsheet's total, or Markdown's fence or rule.
_TOTAL_OR_RULE = re.compile(
    r"(?i)(?:`{3}\w*|[-=:~_]{3}|(?:grand )?totals?\b(?: (?:records|rows|results))?)"
    r"[-=:~_\d\s.,%]*+(?:(?:records|rows|results)[-=:~_\d\s.,%]*+){0,3}"
)
_NOT_RECORDS = ("citations that are not yet labeled", "About the data: ")  # from Abstrackr and Dimensions


class UnmappedError(FormatError):
    """A table in which no column is known to hold the citations."""

    def __init__(self, source: SourceFile, headers: list[str]) -> None:
        shown = ", ".join(name[:30] for name in headers[:12])
        super().__init__(
            f"No column is known to hold titles, abstracts, PMIDs or DOIs (the columns are: {shown}). "
            'Say which does, or name one "title".'
        )
        self.source = source


def header_names(cells: list[str]) -> list[str]:
    """Headers made distinct, with a name for any that lacks one."""
    if len(cells) > MAX_COLUMNS:
        raise FormatError(f"This table has more than {MAX_COLUMNS:,} columns, so it is damaged or not an export.")
    width = max((index for index, cell in enumerate(cells, 1) if cell), default=0)
    seen: Counter[str] = Counter()
    names = []
    for index, cell in enumerate(cells[:width], 1):
        name = clean.squeeze(cell[:MAX_HEADER_CHARS]) or f"column {index}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def header_score(cells: list[str]) -> tuple[int, int]:
    """How much a row looks like the header: by the fields that it names, then by its width."""
    fields = set(columns.guess_mapping(cells[:500]).values())
    is_telling = len(fields) > 1 or not fields.isdisjoint(columns.ESSENTIAL)
    return len(fields) if is_telling else 0, sum(map(bool, cells))


def is_header(cells: list[str], above: Iterable[str] = ()) -> bool:
    """Whether a row is surely a header, wherever it stands. `above` is the header of the table before it, if any."""
    # Most rows are told from headers at a glance, by an abstract or a number.
    if len(cells) < 2 or any(map(str.isdigit, cells)) or max(map(len, cells)) > MAX_HEADER_CHARS:
        return False
    mapping = columns.guess_mapping(cells[:500])
    fields = set(mapping.values())
    if len(fields) < 2 or fields.isdisjoint(columns.ESSENTIAL):
        return False
    # Two familiar words could be values, such as the stage "Title" and the publication type "Abstract".
    names = set(filter(None, cells))
    return len(fields) > 2 or names <= mapping.keys() or len(names.intersection(above)) > len(names) / 2


def find_header(rows: list[list[str]]) -> int:
    if is_header(rows[0]):
        return 0
    scores: list[tuple[int, int]] = []
    widest = widest_header = 0
    for row in rows:
        fields, width = header_score(row)
        # Under a row as wide, familiar words are more likely values, such as the publication type "Abstract".
        if (fields == 1 and 1 < width <= widest) or (fields == 2 and width <= widest_header and not is_header(row)):
            fields = 0
        scores.append((fields, width))
        widest = max(widest, width)
        if fields:
            widest_header = max(widest_header, width)
    most_fields = max(fields for fields, _ in scores)
    if not most_fields:
        return next(index for index, (_, width) in enumerate(scores) if width > widest / 2)
    # A later table may have more columns, but the records above it count too.
    return next(index for index, (fields, _) in enumerate(scores) if fields > most_fields / 2 or is_header(rows[index]))


def records(rows: Iterable[Row | Rejection], source: SourceFile, guarded: bool) -> Iterator[Record | Rejection]:
    """`guarded` says that Siftwell, had it written this table, would have put a quote before any formula."""
    rows = iter(rows)
    top = list(islice(rows, HEADER_WITHIN))
    top_cells = [[] if isinstance(row, Rejection) else row[1] for row in top]
    if not any(map(any, top_cells)):
        return
    at = find_header(top_cells)
    header = top_cells[at]
    if at + 1 < len(top) and _has_unnamed_row_number(top_cells[at + 1], header):
        header = ["", *header]
    first_layout = layout = _first_layout(header, source)
    usual_surplus = _usual_surplus(top[at + 1 :], header)
    for row in chain(top[at + 1 :], rows):
        if isinstance(row, Rejection):
            yield row
            continue
        line, cells, original = row
        if cells == header or not any(map(str.strip, cells)) or cells[0].startswith(_NOT_RECORDS):
            continue
        if is_header(cells, header) or _opens_joined_file(cells, original):
            header, layout = cells, _later_layout(cells, first_layout, source)
        elif _has_stray_cells(cells[len(header) :], layout) or _is_shifted(row, len(header) + usual_surplus):
            reason = f"The row has {len(cells)} cells under {len(layout.headers)} headers"
            yield Rejection(line, f"{reason}; a separator may lack its quotes.", original)
        elif not any(cells[: len(layout.headers)]):
            yield Rejection(0, f"Row {line:,} was left out, since its only cells lie outside the table.", original)
        elif record := _record(cells, layout, guarded):
            record.line, record.original = line, original
            yield record


def _has_unnamed_row_number(first_row: list[str], header: list[str]) -> bool:
    """As R writes a table."""
    return len(first_row) == len(header) + 1 and first_row[0] == "1" and bool(first_row[-1])


def _has_stray_cells(unheaded: list[str], layout: Layout) -> bool:
    """In Siftwell's own export, text too long for its cell rightly goes on after the last column."""
    if layout.is_own:
        unheaded = [cell for cell in unheaded if CONTINUED not in cell]
    return any(map(str.strip, unheaded))


def _usual_surplus(rows: list[Row | Rejection], header: list[str]) -> int:
    """How many cells most rows have beyond the header, since some databases end each row with a separator."""
    widths = [len(row[1]) for row in rows if not isinstance(row, Rejection) and any(row[1])]
    return max(median_low(widths or [0]) - len(header), 0)


def _is_shifted(row: Row, usual_width: int) -> bool:
    """An empty cell too many may be harmless. A space after only some separators shows that one was part of a text."""
    _, cells, original = row
    if len(cells) <= usual_width:
        return False
    pairs = [(left, right) for left, right in pairwise(cells) if left and right]
    spaced = [f"{left}, {right}" in original or f"{left}; {right}" in original for left, right in pairs]
    return any(spaced) and not all(spaced)


def _opens_joined_file(cells: list[str], original: str) -> bool:
    """After a byte-order mark, one familiar word is enough to make a row a header."""
    return original.startswith("\ufeff") and not columns.ESSENTIAL.isdisjoint(columns.candidates(cells[:500]))


def _record(cells: list[str], layout: Layout, guarded: bool) -> Record | None:
    if not layout.is_own:
        record = layout.record(cells)
    elif guarded:
        record = layout.own_record([_unguarded(cell) if cell.startswith("'") else cell for cell in cells])
    else:
        record = layout.own_record(cells)
    if not (record.abstract or record.doi) and _TOTAL_OR_RULE.fullmatch(" ".join(cells).strip()):
        return None
    return record


def _unguarded(cell: str) -> str:
    return cell[1:] if FORMULA.match(cell) else cell


def _first_layout(header: list[str], source: SourceFile) -> Layout:
    layout = Layout(header_names(header), source.options.mapping, source.options.verbatim)
    if source.table is None or columns.ESSENTIAL.isdisjoint(source.table.mapping.values()):
        source.table = Table(layout.headers, layout.mapping)
    if not layout.usable:
        raise UnmappedError(source, layout.headers)
    return layout


def _later_layout(header: list[str], first: Layout, source: SourceFile) -> Layout:
    """The user mapped only the first table's headers. Their choices hold, and new headers are guessed."""
    names = header_names(header)
    mapping = source.options.mapping
    if mapping is not None:
        chosen = {name: mapping[name] for name in names if mapping.get(name)}
        seen, taken = set(first.headers), set(chosen.values())
        guess = columns.guess_mapping(name for name in names if name not in seen)
        mapping = {name: field for name, field in guess.items() if field not in taken} | chosen
    return Layout(names, mapping, source.options.verbatim)
