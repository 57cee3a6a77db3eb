"""Background work, and the processes that do it."""

from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone


class JobQuerySet(models.QuerySet["Job"]):
    def pending(self) -> "JobQuerySet":
        """Those that are waiting or running."""
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


class Job(models.Model):
    """Background work. `settings.JOBS` says what each kind runs."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=30)
    arguments = models.JSONField(default=dict)
    key = models.CharField(max_length=200, db_index=True)  # the same for jobs that do the same thing
    title = models.CharField(max_length=300, blank=True)  # empty for routine work, which leaves no row once done
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    progress = models.FloatField(null=True)  # from 0 to 1
    message = models.TextField(blank=True)  # what it is doing, or why it failed
    attempts = models.PositiveIntegerField(default=0)  # a job that takes turns for days has many thousands
    created_at = models.DateTimeField(default=timezone.now)
    # When the scheduler should step in: to send a queued job again, or to take a running one from a dead worker.
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], condition=Q(state="running"), name="one_running_job")]
        indexes = [models.Index(fields=["state", "due_at"])]

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def has_a_long_wait(self) -> bool:
        """Whether it is postponed for more than a minute, so that a page need not keep asking after it."""
        return self.state == self.State.QUEUED and self.due_at > timezone.now() + timedelta(minutes=1)


class Heartbeat(models.Model):
    """When a worker or the scheduler last showed that it is alive."""

    name = models.CharField(max_length=200, primary_key=True)
    role = models.CharField(max_length=20)
    seen_at = models.DateTimeField()
