"""Excel workbooks: .xlsx, and .xls as Web of Science, Ovid and ProQuest still export it."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from screening.formats.readers.source_file import SourceFile
from screening.formats.readers.tables import sheet_sizes, table_rows
from screening.formats.readers.tables.table_rows import Row
from screening.formats.record import FormatError, Record, Rejection


def recognises(source: SourceFile) -> bool:
    if source.start.startswith(b"PK\x03\x04"):
        return "xl/workbook.xml" in zipfile.ZipFile(source.binary()).namelist()
    return source.start.startswith(b"\xd0\xcf\x11\xe0")


def read(source: SourceFile) -> Iterator[Record | Rejection]:
    """The records of every visible sheet that has any."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _named_damage():
        is_packed = source.start.startswith(b"PK") and sheet_sizes.needs_packing(zipfile.ZipFile(source.binary()))
        if is_packed:
            with tempfile.TemporaryFile() as packed:
                sheet_sizes.pack(zipfile.ZipFile(source.binary()), packed)
                packed.seek(0)
                workbook = CalamineWorkbook.from_filelike(packed)
        else:
            workbook = CalamineWorkbook.from_filelike(source.binary())
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    unmapped = []
    has_citations = False
    for index, name in enumerate(names):
        with _named_damage():
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        rows = _rows(_with_progress(sheet, source, index, len(names)), is_packed)
        try:
            for item in table_rows.records(rows, source, guarded=False):
                has_citations = True
                yield item
        except table_rows.UnmappedError as error:
            unmapped.append((name, error))
    if unmapped and not has_citations:
        raise unmapped[0][1]
    for name, problem in unmapped:
        yield Rejection(0, f"Sheet {name!r} was left out. {problem}")


def _with_progress(sheet: Any, source: SourceFile, index: int, sheets: int) -> Iterator[list[Any]]:
    for number, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        source.done = (index + number / (sheet.total_height + 1)) / sheets
        yield values


def _rows(sheet_rows: Iterator[list[Any]], is_packed: bool) -> Iterator[Row]:
    for line, values in enumerate(sheet_rows, 1):
        if is_packed:
            line = int(values.pop(0) or 0)
        if values.count("") < len(values):
            cells = [value.replace("\0", "") if isinstance(value, str) else _text(value) for value in values]
            yield line, cells, "\t".join(cells).rstrip("\t")


def _text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


@contextmanager
def _named_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a panic in the library's Rust is not an Exception
        if isinstance(error, FormatError) or not (isinstance(error, Exception) or "Panic" in type(error).__name__):
            raise
        raise FormatError(
            f"This is not a workbook that can be read ({str(error)[:100]}). Remove any password, or save it as CSV."
        ) from None
