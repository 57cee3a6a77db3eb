"""Rows in the binary format of PostgreSQL's COPY, which the server takes in faster than CSV.

psycopg2 sends this format, but cannot write it.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from more_itertools import sliced

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)  # no flags, and no extension
_ROWS_IN_A_PIECE = 25
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
_JSONB_VERSION = b"\1"

_smallint = struct.Struct("!h").pack
_integer = struct.Struct("!i").pack
_bigint = struct.Struct("!q").pack
_NULL = _integer(-1)
_TRAILER = _smallint(-1)


def _jsonb(text: str) -> bytes:
    return _JSONB_VERSION + text.encode()


def _date(day: date) -> bytes:
    return _integer((day - _EPOCH.date()).days)


def _timestamp(moment: datetime) -> bytes:
    return _bigint((moment - _EPOCH) // timedelta(microseconds=1))


_ENCODERS: dict[str, Callable[[Any], bytes]] = {
    "text": str.encode,
    "varchar": str.encode,
    "jsonb": _jsonb,
    "boolean": struct.Struct("?").pack,
    "smallint": _smallint,
    "integer": _integer,
    "bigint": _bigint,
    "double precision": struct.Struct("!d").pack,
    "date": _date,
    "timestamp with time zone": _timestamp,
}


def pieces(column_types: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[bytes]:
    """A few rows at a time, so that the server stores those while the next are being written out."""
    encoders = [_ENCODERS[name.partition("(")[0]] for name in column_types]
    width = _smallint(len(encoders))
    yield _HEADER
    for part in sliced(rows, _ROWS_IN_A_PIECE):
        cells: list[bytes] = []
        for row in part:
            cells.append(width)
            for encode, value in zip(encoders, row, strict=True):
                if value is None:
                    cells.append(_NULL)
                else:
                    encoded = encode(value)
                    cells += _integer(len(encoded)), encoded
        yield b"".join(cells)
    yield _TRAILER
