"""Keep a slow query's answer in this process's memory, for as long as nothing that it reads has changed.

A review changes in two ways. A request writes a line of the audit log in the same transaction, and so does a job
of the ranking queue that changes more than the model. A job of the bulk queue need not, so it sets `last_job_at` as
it begins, and nothing is remembered while it runs.

Notes, tags, claims, rankings, estimates, people's names and extracted data change without either. Do not remember
what reads those, or the time. `tests/unlogged.py` has the list, which the tests hold true.
"""

import hashlib
import inspect
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

from django.conf import settings
from django.core.cache import caches
from django.db.models import Exists, Func, Model, QuerySet, Subquery

from screening.models import Event, Job, Member, Project
from screening.queries import per_request

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

CACHE = "remembered"
_ON_TEXT = [Event.Kind.IMPORT, Event.Kind.MERGE, Event.Kind.EDIT]


class Changes(NamedTuple):
    """How far a review has come. Times tell apart a restored backup's history."""

    created_at: datetime
    last_job_at: datetime | None
    is_working: bool  # on one of the `unlogged_jobs`
    revision: int
    lines: int  # of the audit log. They are counted since they can be committed out of order
    newest_line_at: datetime | None
    corpus_revision: int
    lines_on_text: int
    newest_on_text_at: datetime | None


def until_the_review_changes(query: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """For a query whose first argument is a project or a member. Each member's answer is kept apart."""
    return _remembering(query, review_stamp)


def until_the_text_changes(query: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """For a query that reads only the citations, their text, and OpenAlex's or the language model's answers on it.

    Its answer outlasts votes.
    """
    return _remembering(query, text_stamp)


def review_stamp(whose: Project | Member) -> object:
    """None while one of the `unlogged_jobs` runs."""
    project = _project_of(whose)
    stored = changes(project)
    if stored.is_working:
        return None
    # The query goes by the caller's copy of the settings and of the member's rights, which may be older than the log.
    rights = _values(whose, but="looked_at") if isinstance(whose, Member) else None
    return stored, _values(project, but="rank_at"), rights


def text_stamp(whose: Project | Member) -> object:
    """None while one of the `unlogged_jobs` runs."""
    stored = changes(_project_of(whose))
    if stored.is_working:
        return None
    return stored.created_at, stored.last_job_at, stored.corpus_revision, stored.lines_on_text, stored.newest_on_text_at


@per_request.once
def changes(project: Project) -> Changes:
    per_request.forget()  # an answer from before this moment must not be remembered under it
    working = Exists(project.jobs.filter(kind__in=unlogged_jobs(), state=Job.State.RUNNING))
    on_review = "revision", *_count_and_newest(project.events.all())
    on_text = "corpus_revision", *_count_and_newest(project.events.filter(kind__in=_ON_TEXT))
    rows = Project.objects.filter(pk=project.pk).values_list("created_at", "last_job_at", working, *on_review, *on_text)
    return Changes._make(rows.get())


def unlogged_jobs() -> list[str]:
    """The kinds of job that may change a review without a line in the audit log."""
    bulk = [kind for kind, (queue, _) in settings.JOBS.items() if queue == "bulk"]
    return [kind for kind in bulk if kind not in settings.JOBS_BESIDE_THE_REVIEW]


def _remembering(query: Callable[Arguments, Answer], stamp_of: Callable[[Any], object]) -> Callable[Arguments, Answer]:
    signature = inspect.signature(query)

    @wraps(query)
    def remembered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        arguments = list(signature.bind(*args, **kwargs).arguments.values())
        # Taken first: a change made while the query runs then spoils the stamp, and not a later answer.
        stamp = stamp_of(arguments[0])
        if stamp is None:
            return query(*args, **kwargs)
        asked = [each.pk if isinstance(each, Model) else each for each in arguments]
        key = hashlib.sha256(repr([query.__module__, query.__name__, asked]).encode()).hexdigest()
        answer: Answer
        earlier_stamp, answer = caches[CACHE].get(key, (None, None))
        if earlier_stamp != stamp:
            answer = query(*args, **kwargs)
            caches[CACHE].set(key, (stamp, answer))
        return answer

    return remembered


def _count_and_newest(lines: QuerySet[Event]) -> tuple[Subquery, Subquery]:
    return Subquery(lines.values_list(Func("id", function="count"))), Subquery(lines.order_by("-id").values("at")[:1])


def _project_of(whose: Project | Member) -> Project:
    return whose.project if isinstance(whose, Member) else whose


def _values(row: Model, but: str) -> list[object]:
    return [getattr(row, field.attname) for field in row._meta.concrete_fields if field.name != but]
