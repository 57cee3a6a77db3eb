"""The one Celery task. Its message holds only the id of a job."""

import time

from celery import shared_task
from django.db import close_old_connections, connection

from screening.services.core import jobs, memory

# A shorter job uses little memory, and the next retraining will want it again. These are seconds of computing, since
# on a busy machine every job is long by the clock, and tidying up after each would make the machine busier.
_LONG_JOB_SECONDS = 0.5


@shared_task(name="screening.run_job")
def run_job(job_id: int) -> None:
    close_old_connections()
    started = time.thread_time()
    jobs.run(job_id)
    if time.thread_time() - started > _LONG_JOB_SECONDS:
        connection.close()  # and with it, what SQLite has cached
        memory.give_back()
