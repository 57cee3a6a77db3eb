"""Where the daily backups go, and how many are kept.

This is a stored file that backups leave out, and not a row, because a restore should neither change it nor bring it to
a computer that lacks the folder.
"""

import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from screening.errors import UserError
from screening.services.core import storage
from screening.services.site import backup

DEFAULT_DAYS = 7


@dataclass(frozen=True)
class Plan:
    folder: Path
    days: int  # how many days' backups are kept; 0 turns daily backups off


def current() -> Plan:
    file = storage.path(backup.PLAN_FILE)
    saved = json.loads(file.read_bytes()) if file.exists() else {}
    folder = settings.BACKUP_DIR or saved.get("folder") or backup.default_folder()
    return Plan(Path(folder), saved.get("days", DEFAULT_DAYS))


def save(folder: str, days: int) -> None:
    """An empty folder means the default one, which follows the data folder if that is moved."""
    is_default = not folder or Path(folder) == backup.default_folder()
    chosen = "" if is_default else str(_checked(folder))
    storage.save_whole(backup.PLAN_FILE, json.dumps({"folder": chosen, "days": days}).encode())


def _checked(typed: str) -> Path:
    folder = Path(typed.strip('"'))  # Windows puts quotes round a path that it copies
    if not folder.is_absolute():
        raise UserError(f"Give the folder's whole path, in the form of {backup.default_folder()}.")
    try:
        folder = folder.resolve(strict=True)
        # The site serves files from its code's folders to anyone, and each backup holds all the stored files.
        forbidden = [sys.prefix, settings.MEDIA_ROOT, *settings.STATICFILES_DIRS]
        if any(folder.is_relative_to(Path(each).resolve()) for each in forbidden):
            raise UserError("That folder holds Siftwell's own code or stored files. Choose one outside them.")
        with tempfile.TemporaryFile(dir=folder):
            return folder
    except FileNotFoundError as error:
        raise UserError(f"The computer that runs Siftwell has no folder {folder}. Make it first.") from error
    except OSError as error:
        raise UserError(f"Siftwell cannot write in {folder}: {error.strerror}.") from error
