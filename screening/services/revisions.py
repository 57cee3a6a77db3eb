"""The project's lock, and the counters that tell workers what has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from screening.models import Event, Member, Project, Source, Stop
from screening.queries import pool
from screening.services import jobs


@contextmanager
def locked(project: Project) -> Iterator[Project]:
    """One short transaction with the project to itself, refreshed. Never parse, train or bulk-write in here."""
    with transaction.atomic():
        # On SQLite the transaction is the lock. `no_key` lets bulk inserts that refer to the project go on.
        project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        yield project


def log(
    project: Project, member: Member | None, kind: Event.Kind, summary: str, citation: int | None = None, **detail: Any
) -> None:
    """Add a line to the audit log. Every member can read it, so it must not give away a blind vote."""
    Event.objects.create(
        project=project, member=member, kind=kind, summary=summary, citation_id=citation, detail=detail
    )


def advance(project: Project, steps: int = 1, *, rank_now: bool = True) -> None:
    """Under the lock: note a change that the model or the stop depends on. Votes wait for a whole batch."""
    project.revision += steps
    if rank_now or project.revision >= project.rank_at:
        project.rank_at = project.revision + project.batch_size
        jobs.enqueue("rank", project)
    project.save(update_fields=["revision", "rank_at"])


def corpus_changed(project: Project, stale_because: str = "") -> None:
    """Under the lock: citations came, went or changed their text. Give a reason unless only text changed."""
    project.corpus_revision += 1
    project.save(update_fields=["corpus_revision"])
    if stale_because:
        end_stop(project, None, stale_because)
    advance(project)


def pool_grew(project: Project, source: Source, stale_because: str) -> None:
    """Under the lock: an import's citations have appeared, and the reading so far cannot vouch for them.

    After a stop they are a search update, which is read first and in full so that the stop's evidence holds again.
    Where they outnumber what the stop left unread, gathering new evidence is the shorter way.
    """
    source.joined_revision = project.revision
    source.save(update_fields=["joined_revision"])
    if project.stopped_at:
        project.update_from = project.revision
    if (update := pool.unread_update(project).count()) and 2 * update > pool.unread(project).count():
        project.update_from = None
    project.save(update_fields=["update_from"])
    corpus_changed(project, stale_because)


def end_stop(project: Project, member: Member | None, stale_because: str = "") -> None:
    """Under the lock: reopen screening, because the lead resumes or the stop no longer describes the review."""
    if project.stopped_at is None:
        return
    project.stopped_at = None
    project.save(update_fields=["stopped_at"])
    Stop.objects.filter(project=project, ended_at=None).update(ended_at=timezone.now(), stale_because=stale_because)
    log(
        project,
        member,
        Event.Kind.STOP,
        f"The stop went stale: {stale_because}" if stale_because else "Resumed screening",
    )
