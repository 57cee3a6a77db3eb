"""Write many rows without building a model instance for each, which is where `bulk_create` spends its time."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from types import SimpleNamespace
from typing import Any, TypeVar

import orjson
from django.db import connection, models, transaction
from more_itertools import sliced

from screening import sqlite_lock
from screening.services.core import binary_copy

T = TypeVar("T")

_SQLITE_VARIABLES = 32_766
_LARGER_CACHE_KB = 10_000
_VALUES_AT_ONCE = 2_000
_NEED_NO_CONVERSION = (models.TextField, models.CharField, models.IntegerField, models.BooleanField, models.ForeignKey)
_ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[int]:
    """Add rows in one transaction, so keep them to several hundred. Returns their primary keys, in order.

    `columns` are field names, a foreign key's value is an id, and fields left out get their defaults. Values are
    Python's own (a datetime, a list for JSON). NUL characters, which PostgreSQL cannot store, are dropped.
    """
    rows = list(rows)
    if not rows:
        return []
    size = len(rows)
    key = model._meta.pk
    stored = _prepared_columns(_fields(model, columns), rows)
    for field in model._meta.concrete_fields:
        filled_by_database = field.db_default is not models.NOT_PROVIDED or (field.null and not field.has_default())
        if field not in stored and field is not key and not filled_by_database:
            stored[field] = _prepared(field, [field.get_default()]) * size
    with transaction.atomic(savepoint=False), connection.cursor() as cursor, connection.wrap_database_errors:
        if key not in stored:
            stored[key] = _new_ids(cursor, model, size)
        target = f"{_quoted(model._meta.db_table)} ({', '.join(_quoted(field.column) for field in stored)})"
        whole_rows = list(zip(*stored.values(), strict=True))
        if connection.vendor == "sqlite":
            _send_values(cursor.cursor, target, whole_rows)
        else:
            _send_copy(cursor.cursor, target, stored, whole_rows)
    return stored[key]


def update(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is a primary key and then the values of `columns`. Call it inside a transaction."""
    fields = _fields(model, [model._meta.pk.name, *columns])
    rows = list(rows)
    if not rows:
        return
    table = _prepared_columns(fields, rows).values()
    name = _quoted(model._meta.db_table)
    width = len(fields)
    # PostgreSQL takes the values of a bare list for text. Both databases call its columns column1, column2 and so on.
    typed = "column{}" if connection.vendor == "sqlite" else "column{}::{}"
    key, *changes = (
        f"{_quoted(field.column)} = {typed.format(place, field.cast_db_type(connection))}"
        for place, field in enumerate(fields, 1)
    )
    with connection.cursor() as cursor:
        for part in sliced(list(zip(*table, strict=True)), _SQLITE_VARIABLES // width):
            statement = f"UPDATE {name} SET {', '.join(changes)} FROM ({_values('%s', part)}) AS new WHERE {key}"
            cursor.execute(statement, list(chain.from_iterable(part)))


@contextmanager
def larger_cache() -> Iterator[None]:
    """For a long run of inserts. A chunk that overflows SQLite's usual 2 MB has some of its pages written twice."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{_LARGER_CACHE_KB}")
    yield
    # Not after an error, which may have broken the connection. The cache then stays large until that closes.
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA cache_size = {usual}")


def paced_chunks(items: Sequence[T], size: int, progress: Callable[[float], object]) -> Iterator[Sequence[T]]:
    """Chunks to write one after another. SQLite keeps no queue for its lock, so a pause between them lets votes in."""
    for number, chunk in enumerate(sliced(items, size)):
        progress(number * size / len(items))
        yield chunk
        if connection.vendor == "sqlite" and len(items) > size:
            time.sleep(sqlite_lock.PAUSE_SECONDS)


def _fields(model: type[models.Model], columns: Sequence[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in columns]


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _prepared_columns(fields: list[Any], rows: list[Sequence[Any]]) -> dict[Any, list[Any]]:
    """Each field's values down the rows, as the database takes them."""
    columns = zip(*rows, strict=True)
    return {field: _prepared(field, values) for field, values in zip(fields, columns, strict=True)}


def _prepared(field: Any, values: Sequence[Any]) -> list[Any]:
    if isinstance(field, models.JSONField):
        texts = [None if value is None and field.null else orjson.dumps(value).decode() for value in values]
        return [_ESCAPED_NUL.sub(r"\1", text) if text and "\\u0000" in text else text for text in texts]
    if isinstance(field, models.TextField | models.CharField):
        return [text and text.replace("\0", "") for text in values]
    if isinstance(field, _NEED_NO_CONVERSION):
        return list(values)
    database = transaction.get_connection()
    return [field.get_db_prep_save(value, database) for value in values]


def _new_ids(cursor: Any, model: type[models.Model], count: int) -> list[int]:
    table = model._meta.db_table
    if connection.vendor == "sqlite":  # where the transaction keeps other writers out
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        first = cursor.fetchone()[0]
        return list(range(first, first + count))
    cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, model._meta.pk.column])
    cursor.execute("SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
    return [pk for (pk,) in cursor.fetchall()]


def _values(placeholder: str, rows: Sequence[Sequence[Any]]) -> str:
    one_row = "(" + ", ".join([placeholder] * len(rows[0])) + ")"
    return "VALUES " + ", ".join([one_row] * len(rows))


def _send_values(cursor: Any, target: str, rows: list[tuple[Any, ...]]) -> None:
    """Many rows to a statement, since the text index is flushed after each, but no more than the cache can hold."""
    for part in sliced(rows, _VALUES_AT_ONCE // len(rows[0])):
        cursor.connection.execute(f"INSERT INTO {target} {_values('?', part)}", list(chain.from_iterable(part)))


def _send_copy(cursor: Any, target: str, fields: Iterable[Any], rows: list[tuple[Any, ...]]) -> None:
    pieces = binary_copy.pieces([field.db_type(connection) for field in fields], rows)
    file = SimpleNamespace(read=lambda size: next(pieces, b""))
    cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT binary)", file)
