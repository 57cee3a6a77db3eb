import gc
import logging
import os
import sys
import threading
import warnings
from typing import Any

import psutil
from celery import current_app
from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection
from django.utils.module_loading import import_string

from screening.management.supervised import exit_with_supervisor, is_supervised
from screening.services.core import jobs
from screening.services.site import scheduling

# On a busy machine, votes go first and rankings next. A vote asks the database some twenty times, and with workers
# only a little nicer than the web server, it would wait for a core after each answer.
NICENESS = {"ranking": 13, "bulk": 15}
FIRST_JOB = {"ranking": "rank", "bulk": "import"}  # its code is loaded at the start, since someone will be waiting


class Command(BaseCommand):
    help = "Run a Celery worker for one queue."
    requires_system_checks: list[str] = []  # they would load every view

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=["ranking", "bulk"])
        parser.add_argument("--threads", type=int, default=3, help="jobs at a time")
        parser.add_argument("--log-jobs", action="store_true", help="log each job that this worker takes")
        parser.add_argument("--label", default=str(os.getpid()), help="its name under Health (default: its process id)")

    def handle(self, *, queue: str, threads: int, log_jobs: bool, label: str, **options: Any) -> None:
        exit_with_supervisor()
        if log_jobs:
            jobs.logger.setLevel(logging.INFO)
        import_string(settings.JOBS[FIRST_JOB[queue]][1])
        if queue == "bulk" and connection.vendor == "sqlite":
            # SQLite calls Python for each row that it indexes. At the usual 5 ms a turn, a job that is busy in
            # another thread would make an import hold the write lock for seconds.
            sys.setswitchinterval(0.0002)
        if connection.vendor != "sqlite":  # on SQLite, votes would wait for a starved worker's writes
            _lower_priority(queue)
        if is_supervised():
            scheduling.take_over(queue, label)
        threading.Thread(target=scheduling.keep_beating, args=[queue, label], daemon=True).start()
        # Celery's advice against root and the wheel group names an option that we lack. Messages hold only JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        if current_app.conf.worker_disable_prefetch:
            worker_ready.connect(_poll_often)
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # or Celery runs Django's checks after all
        gc.freeze()  # or each full collection in a long job would walk through all of Django
        gc.set_threshold(20_000)  # at the usual 700, collecting takes a fifteenth of an import
        # Threads share the warm features, which forked processes would each hold a copy of.
        current_app.Worker(
            queues=[queue],
            pool_cls="threads",
            concurrency=threads,
            prefetch_multiplier=0,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _lower_priority(queue: str) -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS[queue])


def _poll_often(sender: Any, **_: Any) -> None:
    """A thread that comes free does not wake Celery's loop, which would ask for the next job a second or two later."""
    sender.timer.call_repeatedly(0.05, lambda: None)
