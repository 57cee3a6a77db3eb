"""Users' files and whole folders in Django's storage."""

import posixpath
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from screening.errors import UserError

CACHE_SUFFIX = ".cache"


class MissingFile(UserError):
    """As after a backup was restored without some of its files."""


def save(folder: str, file: File, suffix: str = "") -> str:
    """Keep a file under a random name, so that none of a user's text reaches the disk. Returns that name."""
    name = posixpath.join(folder, secrets.token_hex(12) + suffix)
    try:
        return default_storage.save(name, file)
    except Exception:
        default_storage.delete(name)  # half a file would keep a full disk full
        raise


@contextmanager
def saved_unless_refused(folder: str, file: File, suffix: str = "") -> Iterator[str]:
    """Keep a file so that a reader process can look at it, and delete it again if the block raises."""
    name = save(folder, file, suffix)
    try:
        yield name
    except Exception:
        default_storage.delete(name)
        raise


def save_whole(name: str, content: bytes) -> None:
    """Keep bytes under this very name, so that nobody who reads it meanwhile finds half of them."""
    draft = save(posixpath.dirname(name), ContentFile(content))
    path(draft).replace(path(name))


def cache_folder(file: File | str) -> str:
    """For what can be made again from a stored file. Backups leave it out."""
    return f"{file}{CACHE_SUFFIX}"


def path(file: File | str) -> Path:
    """Where a stored file is, for a reader process."""
    return Path(default_storage.path(str(file)))


@contextmanager
def reading(file: File | str, called: str, advice: str = "Upload it again.") -> Iterator[Path]:
    """Where a stored file is, with an error for people if it proves to be missing."""
    missing = MissingFile(f"{called} is missing from this server's storage. {advice}")
    if not file:  # an archive leaves out the name of a file that was missing when it was made
        raise missing
    try:
        yield path(file)
    except FileNotFoundError:
        raise missing from None


def label(name: str | None) -> str:
    """What a user called a file, fit to store and to show."""
    return "".join(filter(str.isprintable, name or ""))[-255:]


def files(folder: str) -> Iterator[str]:
    folders, names = _listing(folder)
    yield from names
    for inner in folders:
        yield from files(inner)


def delete(folder: str) -> None:
    folders, names = _listing(folder)
    for inner in folders:
        delete(inner)
    for name in names:
        default_storage.delete(name)
    with suppress(OSError):  # something has just been put there
        default_storage.delete(folder)


def _listing(folder: str) -> tuple[list[str], list[str]]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
    return [posixpath.join(folder, name) for name in folders], [posixpath.join(folder, name) for name in names]
