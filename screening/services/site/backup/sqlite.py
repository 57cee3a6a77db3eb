"""Copies of the embedded database, made and put back with SQLite's own online backup."""

import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone

from screening.errors import UserError
from screening.services.site.backup import checking

_ENTRY = "database.sqlite3"


def has_data() -> bool:
    if not _live().exists():
        return False
    with _connect(_live()) as live:
        return bool(live.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchone())


def most_room_needed() -> int:
    size = sum(file.stat().st_size for file in _live().parent.glob(f"{_live().name}*"))
    return 2 * size  # it is copied, and the copy is zipped


def dump(archive: ZipFile, scratch: Path) -> dict[str, Any]:
    with _connect(_live()) as live, _connect(scratch / _ENTRY) as copy:
        live.backup(copy)  # in one step, which is one moment's view and holds up no writer
        migrations = copy.execute("SELECT app, name FROM django_migrations").fetchall()
    archive.write(scratch / _ENTRY, _ENTRY)
    return {"migrations": migrations}


def check(archive: ZipFile, manifest: dict[str, Any]) -> set[str]:
    """Refuse a backup whose database is missing or damaged. Returns the stored files that it refers to."""
    checking.require_entries(archive, [_ENTRY])
    named: set[str] = set()
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        path = Path(archive.extract(_ENTRY, scratch))
        if not path.stat().st_size or not _is_sound(path):  # to SQLite, an empty file is a sound database
            raise UserError("The database in that backup is damaged. Nothing was changed.")
        with _connect(path) as copy:
            for table, column in checking.file_columns():
                existed_then = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
                if copy.execute(existed_then, [table, column]).fetchone():
                    named.update(name for (name,) in copy.execute(f'SELECT "{column}" FROM "{table}"') if name)
    return named


def load(archive: ZipFile, manifest: dict[str, Any], while_locked: Callable[[], None]) -> Path | None:
    """Returns where the old database went, if it was too damaged to copy."""
    with (
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch,
        _connect(Path(archive.extract(_ENTRY, scratch))) as copy,
    ):
        damaged = None if _is_sound(_live()) else _set_aside()
        locked = False

        def after_step(status: int, remaining: int, total: int) -> None:
            # The first step takes the write lock and keeps it. Readers see the old data until the last.
            nonlocal locked
            if status == sqlite3.SQLITE_OK and not locked:
                locked = True
                _keep_ids_unique(copy)  # a backup under way takes in changes made through its own source
                while_locked()

        with _connect(_live()) as live:
            live.execute(f"PRAGMA page_size={_page_size(copy)}")  # only a new database takes it
            live.execute("PRAGMA journal_mode=WAL")
            _set_page_size(copy, _page_size(live))
            (pages,) = copy.execute("PRAGMA page_count").fetchone()
            copy.backup(live, pages=pages // 2, progress=after_step)  # so that `after_step` runs before the end
    return damaged


def _live() -> Path:
    return Path(connection.settings_dict["NAME"])


def _connect(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=30, isolation_level=None))


def _page_size(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA page_size").fetchone()[0]


def _set_page_size(copy: sqlite3.Connection, size: int) -> None:
    """SQLite copies into a database in WAL mode only from one with pages of the same size."""
    if _page_size(copy) == size:
        return
    copy.execute("PRAGMA journal_mode=DELETE")
    copy.execute(f"PRAGMA page_size={size}")
    copy.execute("VACUUM")


def _is_sound(path: Path) -> bool:
    try:
        with _connect(path) as database:
            return database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.OperationalError:  # busy, or a full disk: no sign of damage
        raise
    except sqlite3.DatabaseError:
        return False


def _set_aside() -> Path:
    folder = settings.DATA_DIR / f"damaged-{timezone.now():%Y-%m-%d-%H%M%S}"
    folder.mkdir()
    for file in _live().parent.glob(f"{_live().name}*"):
        file.rename(folder / file.name)
    return folder


def _keep_ids_unique(copy: sqlite3.Connection) -> None:
    """An open page or a running job may still hold an id given out since the backup. It must never name a new row."""
    if not has_data():
        return
    with _connect(_live()) as live:
        for table, last in live.execute("SELECT name, seq FROM sqlite_sequence").fetchall():
            raised = copy.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", [last, table])
            if not raised.rowcount:
                copy.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, last])
