"""Reading an export for a command that goes on without the records that cannot be read."""

import sys
from collections.abc import Iterator
from pathlib import Path

from screening import formats


def readable_records(path: Path, *, verbatim: bool = False) -> Iterator[formats.Record]:
    """The others are listed on standard error."""
    for item in formats.read(path, verbatim=verbatim):
        if isinstance(item, formats.Rejection):
            place = f"Skipped line {item.line}: " if item.line else ""  # a whole file or sheet has no line
            print(place + item.reason, file=sys.stderr)
        else:
            yield item
