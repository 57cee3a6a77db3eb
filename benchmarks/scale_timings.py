"""How `scale` and `extraction` set up a site, and time it."""

import os
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from django.db import connection


class Sample(NamedTuple):
    wall: float  # ms
    cpu: float
    queries: int


Timings = dict[tuple[str, str], list[Sample]]  # by group and name


def set_up_site(folder: Path, database_url: str = "") -> None:
    """As a web process is set up. Without an address, the database is SQLite in the folder."""
    os.environ.update(
        DJANGO_SETTINGS_MODULE="screening.config.settings",
        SIFTWELL_DATA_DIR=str(folder),
        SIFTWELL_FILES_DIR="",
        DATABASE_URL=database_url,
        REDIS_URL="",
    )
    import_module("screening.config.wsgi")


def timed(work: Callable[[], object]) -> Sample:
    queries = 0

    def counted(execute: Callable[..., object], *arguments: object) -> object:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with connection.execute_wrapper(counted):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        return Sample(1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), queries)


def p95(samples: list[Sample]) -> float:
    times = [sample.wall for sample in samples]
    return quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]
