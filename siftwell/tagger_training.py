"""What the commands that train a tagger share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from screening import formats
from screening.errors import UserError


def require_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder, so that no model is overwritten.")


@contextmanager
def packages_of(extra: str) -> Iterator[None]:
    """Around the imports that an ordinary installation lacks, such as PyTorch."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(f'{error.name} is missing. In the checkout, run: pip install ".[{extra}]"') from error


def titles_and_abstracts(paths: list[Path]) -> Iterator[tuple[str, str]]:
    for path in paths:
        try:
            for record in formats.read(path):
                if isinstance(record, formats.Record):
                    yield record.title, record.abstract
        except formats.FormatError as error:
            raise UserError(f"{path}: {error}") from error
