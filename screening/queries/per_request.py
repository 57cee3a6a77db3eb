"""Ask a question only once while a page is drawn, however many parts of the page need the answer.

It holds only within a request that changes nothing. Elsewhere, every call goes to the database.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

from django.db.models import Model

Whose = TypeVar("Whose", bound=Model)
Answer = TypeVar("Answer")

_answers: ContextVar[dict[tuple[object, Model], Any] | None] = ContextVar("answers", default=None)


@contextmanager
def only_reading() -> Iterator[None]:
    before = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(before)


def once(query: Callable[[Whose], Answer]) -> Callable[[Whose], Answer]:
    """For a query about a project or a member. Its callers share the answer, so they must not alter it."""

    @wraps(query)
    def answered(whose: Whose) -> Answer:
        answers = _answers.get()
        if answers is None:
            return query(whose)
        if (query, whose) not in answers:
            answers[query, whose] = query(whose)
        answer: Answer = answers[query, whose]
        return answer

    return answered


def forget() -> None:
    if answers := _answers.get():
        answers.clear()
