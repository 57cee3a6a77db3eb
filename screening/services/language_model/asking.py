"""Requests to the language model from a job: several at a time, and dropped as soon as the job is cancelled."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from django.core.cache import cache
from django.utils import timezone
from more_itertools import peekable

from screening.chat import ChatError, Failed, Refused, Reply, Unavailable
from screening.models import Job
from screening.services.core import jobs
from screening.services.language_model import allowance

Subject = TypeVar("Subject")
Ask = Callable[[], Awaitable[Reply]]  # a call of `chat.ask_async`

LONGEST_PAUSE = 24 * 3600  # seconds, whatever the server asks for
_CHECK_SECONDS = 1
_PAUSE = "language_model_pause"


def several(
    job: Job, requests: Iterator[tuple[Subject, Ask]], at_a_time: int
) -> Iterator[list[tuple[Subject, Reply | ChatError]]]:
    """Yields the outcomes as they come. A request is taken from `requests` only when it can be sent.

    Every job's requests pass through here, so this is where the job is postponed once the month's are used up.
    The event loop runs only while this waits, so the caller can use the database in between.
    """
    unsent = peekable(requests)
    under_way: dict[asyncio.Task[Reply | ChatError], Subject] = {}
    with asyncio.Runner() as runner:  # on the way out, it cancels whatever is still under way
        while True:
            jobs.check_ownership(job)
            while len(under_way) < at_a_time and unsent and allowance.take():
                subject, ask = next(unsent)
                under_way[runner.get_loop().create_task(_outcome(ask))] = subject
            if not under_way:
                break
            done, _ = runner.run(asyncio.wait(under_way, timeout=_CHECK_SECONDS, return_when=asyncio.FIRST_COMPLETED))
            for task in done:
                if _was_turned_away(task.result()):
                    allowance.give_back()
            if done:
                yield [(under_way.pop(task), task.result()) for task in done]
    if unsent:
        allowance.wait_for_more(job)


def pause(seconds: float, reason: str) -> None:
    """Keep every project's jobs from a server that is busy. They all share one account there."""
    until = timezone.now().timestamp() + min(seconds, LONGEST_PAUSE)
    cache.set(_PAUSE, (until, reason), LONGEST_PAUSE)


def end_pause() -> None:
    cache.delete(_PAUSE)


def wait_if_paused(job: Job) -> None:
    until, reason = cache.get(_PAUSE, (0, ""))
    seconds = until - timezone.now().timestamp()
    if seconds > 0:  # it looks again each minute, since an admin may set up another server meanwhile
        jobs.postpone(job, min(seconds, 60), f"{reason} This will go on by itself.")


def _was_turned_away(outcome: Reply | ChatError) -> bool:
    """Such a request costs nothing, so a server that is down does not use up the month's requests."""
    return isinstance(outcome, Refused | Unavailable) and not isinstance(outcome, Failed)


async def _outcome(ask: Ask) -> Reply | ChatError:
    try:
        return await ask()
    except ChatError as error:
        return error
