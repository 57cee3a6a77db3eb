import errno
import socket
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from screening.errors import UserError
from screening.models import Heartbeat, Job
from screening.services.core import jobs
from screening.services.site import scheduling

ran = []
FAILURES = {
    "user": UserError("The file is empty."),
    "bug": KeyError("secret"),
    "disk": OSError(errno.ENOSPC, "full"),
    "file": FileNotFoundError(errno.ENOENT, "gone"),
    "permission": OSError(errno.EACCES, "denied"),
}


def handler(job):
    ran.append(job.attempts)
    if job.arguments.get("cancel"):
        jobs.cancel(job)
        jobs.report(job, 0.5)
        ran.append("past the cancel")
    if failure := job.arguments.get("failure"):
        raise FAILURES[failure]


@pytest.fixture(autouse=True)
def _kind(settings, db):
    settings.JOBS = {"test": ("bulk", f"{__name__}.handler")}
    ran.clear()


def run(**arguments):
    job = jobs.enqueue("test", None, title="Test", **arguments)
    jobs.run(job.pk)
    job.refresh_from_db()
    return job


def orphan(attempts):
    job = jobs.enqueue("test", None, title="Test")
    Job.objects.update(state="running", attempts=attempts, due_at=timezone.now() - timedelta(seconds=1))
    jobs.sweep()
    jobs.run(job.pk)
    job.refresh_from_db()
    return job


def fail_once_then_finish(job):
    is_first = not ran
    ran.append(job.attempts)
    if "note_progress" in job.arguments:
        jobs.remember(job, turns=len(ran))
    if is_first:
        raise UserError("The service is down.")
    jobs.remember(job, finished=True)


@pytest.mark.parametrize("asked", [{"note_progress": True}, {"lane": "imports", "source": 1}])
def test_doing_the_work_afresh_clears_its_failure(settings, asked):
    settings.JOBS = {"test": ("bulk", f"{__name__}.fail_once_then_finish")}
    assert run(**asked).state == "failed"
    assert run(**asked).state == "done"
    assert not Job.objects.filter(state="failed").exists()


@pytest.mark.parametrize("lane", ["imports", "suggestions:17"])
def test_a_failure_stays_when_other_work_in_its_lane_succeeds(lane):
    failed = run(lane=lane, source=1, failure="user")
    run(lane=lane, source=2)
    assert Job.objects.get(state="failed") == failed


def test_a_waiting_job_is_not_queued_twice_and_a_repeated_message_is_harmless():
    first = jobs.enqueue("test", None)
    second = jobs.enqueue("test", None)
    jobs.run(first.pk)
    jobs.run(second.pk)
    assert first == second
    assert ran == [1]
    assert Job.objects.count() == 0


def test_equal_jobs_never_run_together():
    jobs.enqueue("test", None)
    Job.objects.update(state="running")
    assert run().state == "queued"
    assert ran == []


def test_a_dead_workers_job_is_run_again():
    assert orphan(attempts=1).state == "done"
    assert ran == [2]


def test_a_job_that_has_often_waited_or_stepped_aside_outlives_a_workers_death():
    assert orphan(attempts=40).state == "done"
    assert ran == [41]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("pids", "state"), [([1], "queued"), ([1, 2], "running")])
def test_a_worker_known_to_be_dead_loses_its_jobs_at_once_unless_they_may_be_anothers(pids, state):
    jobs.enqueue("test", None)
    Job.objects.update(state="running", due_at=timezone.now() + timedelta(hours=1))
    for pid in pids:
        Heartbeat.objects.create(name=f"{socket.gethostname()} {pid}", role="bulk", seen_at=timezone.now())
    scheduling.take_over("ranking", "3")
    jobs.sweep()
    assert Job.objects.get().state == "running"
    scheduling.take_over("bulk", "1")
    jobs.sweep()
    assert Job.objects.get().state == state


@pytest.mark.django_db(transaction=True)
def test_a_site_that_starts_afresh_frees_running_jobs_unless_another_host_may_share_its_database():
    jobs.enqueue("test", None)
    Job.objects.update(state="running", due_at=timezone.now() + timedelta(hours=1))
    Heartbeat.objects.create(name=f"{socket.gethostname()} earlier", role="bulk", seen_at=timezone.now())
    scheduling.take_over("bulk", "new")
    jobs.sweep()
    assert Job.objects.get().state == ("queued" if connection.vendor == "sqlite" else "running")


def test_a_job_that_keeps_killing_workers_fails_until_retried():
    job = jobs.enqueue("test", None, title="Test")
    for death in range(1, jobs.MOST_DEATHS + 1):
        Job.objects.update(state="running", due_at=timezone.now())
        jobs.sweep()
        assert Job.objects.get().state == ("failed" if death == jobs.MOST_DEATHS else "queued")
    jobs.retry(job)
    jobs.run(job.pk)
    assert Job.objects.get().state == "done"


def test_failures_say_why_and_an_outage_waits():
    assert run(failure="user").message == "The file is empty."
    bug = run(failure="bug")
    assert bug.state == "failed"
    assert "secret" not in bug.message
    assert run(failure="disk").state == "queued"


def test_a_job_waits_for_an_outage_however_many_turns_it_has_taken_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_WAITS_FOR_AN_OUTAGE", 3)
    job = jobs.enqueue("test", None, title="Test", failure="disk")
    Job.objects.update(attempts=5000)
    for state in ("queued", "queued", "failed"):
        jobs.run(job.pk)
        assert Job.objects.get().state == state


@pytest.mark.parametrize(("failure", "words"), [("permission", "not permitted"), ("file", "is missing")])
def test_a_missing_permission_or_file_fails_at_once_and_says_so(failure, words):
    job = run(failure=failure)
    assert job.state == "failed"
    assert words in job.message


def test_cancelling_interrupts_the_handler():
    assert run(cancel=True).state == "cancelled"
    assert ran == [1]
