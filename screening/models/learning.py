"""What the workers have learned about a project, and what the lead decided on it."""

from django.db import models
from django.utils import timezone


class ModelRun(models.Model):
    """One retraining."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="runs", db_index=False)
    revision = models.PositiveBigIntegerField()
    strategy = models.CharField(max_length=20)
    version = models.CharField(max_length=20)
    seed = models.PositiveIntegerField()
    parameters = models.JSONField(default=dict)
    labels = models.PositiveIntegerField()
    includes = models.PositiveIntegerField()
    chosen = models.CharField(max_length=10)  # whether its order is ranked or random
    seconds = models.FloatField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "id"], name="runs_in_order")]


class Ranking(models.Model):
    """The head of the queue, as citation ids. It is advice: eligibility is checked when assigning."""

    project = models.OneToOneField("Project", models.CASCADE, primary_key=True, related_name="+")
    run = models.ForeignKey(ModelRun, models.CASCADE, related_name="+")
    head = models.JSONField()
    # The second votes to assign first, in order, each as {"citation": id, "selected": why}. Only if they are targeted.
    second_votes = models.JSONField(default=list)


class Estimate(models.Model):
    """The stopping rule's `Assessment` of one revision."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="estimates", db_index=False)
    # A blind lead, if it leaves out the citations whose votes were hidden from them. Otherwise it counts every vote.
    viewer = models.ForeignKey("Member", models.CASCADE, null=True, related_name="+")
    revision = models.PositiveBigIntegerField()
    assessment = models.JSONField()
    team = models.JSONField(null=True)  # the `TeamAssessment`, which counts screeners' misses too
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "id"], name="estimates_in_order")]


class Insight(models.Model):
    """What the model has learned, in a form that people can read. It is worked out only when someone looks."""

    project = models.OneToOneField("Project", models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveBigIntegerField()
    positive_terms = models.JSONField(default=list)
    negative_terms = models.JSONField(default=list)
    surprises = models.JSONField(default=list)  # ids of exclusions worth a second look
    paper_relevant = models.PositiveIntegerField(null=True)  # unread citations that the 2010 ensemble calls relevant
    at = models.DateTimeField(auto_now=True)


class Stop(models.Model):
    """A decision to stop screening. The latest is in force while it describes the review, unless a lead resumes."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="stops")
    member = models.ForeignKey("Member", models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    rule_met = models.BooleanField()
    reason = models.TextField(blank=True, max_length=5000)
    ended_at = models.DateTimeField(null=True)
    stale_because = models.CharField(max_length=200, blank=True)  # why it has lapsed; empty if a lead resumed
    record = models.JSONField()
    unread = models.JSONField(default=list)  # ids of the citations that it left unread


class Simulation(models.Model):
    project = models.ForeignKey("Project", models.CASCADE, related_name="simulations")
    member = models.ForeignKey("Member", models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=255)
    file = models.FileField(max_length=300, blank=True)  # empty when the project's own decisions are replayed
    options = models.JSONField(default=dict)
    results = models.JSONField(null=True)


class Vocabulary(models.Model):
    """Concepts that an admin loaded for every project."""

    name = models.CharField(max_length=255)
    upload = models.FileField(max_length=300, blank=True)
    compiled = models.FileField(max_length=300, blank=True)  # empty until a worker has read the upload
    concepts = models.PositiveIntegerField(default=0)
    at = models.DateTimeField(default=timezone.now)
