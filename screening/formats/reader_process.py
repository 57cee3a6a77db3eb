"""The program that `subprocess_reader` starts. It takes one task at a time from its input and answers on its output.

Each answer is a pickled pair that starts with whether the task has finished: (False, an item), any number of times,
and then (True, None or the error to raise).
"""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO, Any

import psutil

from screening.errors import UserError
from screening.formats.record import FormatError

_MOST_UNSENT = 4  # answers


class _Answers(threading.Thread):
    """Sends answers from a thread, so that reading goes on while the worker waits for its disk."""

    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self.pipe = pipe
        self.unsent: queue.Queue[bytes] = queue.Queue(_MOST_UNSENT)

    def send(self, message: object) -> None:
        self.unsent.put(pickle.dumps(message))

    def run(self) -> None:
        """Pickled twice, so that the other end takes it in a few large reads. Each read interrupts the worker's job."""
        try:
            while True:
                pickle.dump(self.unsent.get(), self.pipe)
                self.pipe.flush()
        finally:  # the parent has gone, or must learn that no more will come
            os._exit(1)


def _answer(task: Callable[[], Iterable[Any]], answers: _Answers) -> None:
    failure: Exception | None = None
    try:
        for item in task():
            answers.send((False, item))
    except UserError as error:
        failure = FormatError(str(error))  # some kinds hold the open file, which cannot be pickled
    except (OSError, MemoryError) as error:
        failure = error
    except Exception:
        failure = RuntimeError(f"The reader process failed.\n{traceback.format_exc()}")
    answers.send((True, failure))


def _exit_with(parent: psutil.Process) -> None:
    """The parent enforces the limits, so nothing may go on without it."""
    while parent.is_running():
        time.sleep(1)
    os._exit(1)


def main(parent_id: int) -> None:
    # Ctrl+C and service managers signal every process. A read that ended first would be blamed on the file.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    gc.set_threshold(20_000)  # at the usual 700, each batch of records is searched for cycles several times
    tasks, answers = sys.stdin.buffer, _Answers(sys.stdout.buffer)
    sys.stdout = sys.stderr  # what a library prints must not land among the answers
    with suppress(EOFError, OSError, psutil.NoSuchProcess):  # the parent has gone
        threading.Thread(target=_exit_with, args=[psutil.Process(parent_id)], daemon=True).start()
        answers.start()
        answers.send(os.getpid())
        while True:
            _answer(pickle.load(tasks), answers)
    os._exit(1)  # without waiting for the pipe, which the other thread may hold


if __name__ == "__main__":
    main(int(sys.argv[1]))
