"""A citation is two rows: a narrow one for what screening filters and counts, and a wide one for its text."""

from dataclasses import fields

from django.db import models
from django.db.models import Q

from screening.formats import retractions
from screening.formats.record import Record
from screening.rules import kinds
from screening.rules.consensus import State

STATES = [
    (State.UNREAD.value, "Unread"),
    (State.PARTIAL.value, "Awaiting a vote"),
    (State.MAYBE.value, "Maybe"),
    (State.CONFLICT.value, "Conflict"),
    (State.INCLUDED.value, "Included"),
    (State.EXCLUDED.value, "Excluded"),
    (State.NOT_RETRIEVED.value, "Not retrieved"),
    (State.ONGOING.value, "Ongoing"),
    (State.AWAITING.value, "Awaiting classification"),
    (State.DUPLICATE.value, "Duplicate"),
]
RECORD_FIELDS = [field.name for field in fields(Record) if field.name not in ("file", "format")]
SUMMARY_FIELDS = ["year", "sort_title", "kinds"]


class Stage(models.TextChoices):
    ABSTRACT = "abstract", "Title and abstract"
    FULLTEXT = "fulltext", "Full text"


def _where_set(field: str) -> models.Index:
    return models.Index(fields=[field], condition=Q(**{f"{field}__isnull": False}), name=f"citation_{field}")


class Citation(models.Model):
    project = models.ForeignKey("Project", models.CASCADE, related_name="+", db_index=False)
    source = models.ForeignKey("Source", models.CASCADE, related_name="citations")
    # A duplicate points straight at its main copy, the one that is screened, and its `abstract_state` is `DUPLICATE`.
    duplicate_of = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="copies", db_index=False)
    # A further report of a study points at that study's main report.
    report_of = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="reports", db_index=False)
    pilot = models.ForeignKey("Pilot", models.DO_NOTHING, null=True, related_name="citations", db_index=False)
    shuffle = models.PositiveIntegerField()  # a random key, for assigning without a model

    # From its reference, for sorting and filtering: see `summary`.
    year = models.PositiveSmallIntegerField(null=True)
    sort_title = models.CharField(max_length=40)
    kinds = models.IntegerField(default=0, db_default=0)  # as bits of `rules.kinds`

    # Derived by `services.votes.outcomes`. The full-text columns count only while the abstract is included:
    # if that is reversed they are kept, and count again once it is included again.
    abstract_state = models.CharField(max_length=13, choices=STATES, default=State.UNREAD.value)
    fulltext_state = models.CharField(max_length=13, choices=STATES, default=State.UNREAD.value)
    abstract_reason = models.ForeignKey("Reason", models.DO_NOTHING, null=True, related_name="+", db_index=False)
    fulltext_reason = models.ForeignKey("Reason", models.DO_NOTHING, null=True, related_name="+", db_index=False)
    relevant = models.BooleanField(null=True)  # counts votes that are still blind: never show it per citation
    read_order = models.PositiveBigIntegerField(null=True)
    chosen = models.CharField(max_length=10, blank=True)
    # The latest stop found it excluded by one reviewer alone. While that stop holds, it needs no second vote.
    left_at_one_vote = models.BooleanField(default=False, db_default=False)

    class Meta:
        indexes = [
            models.Index(fields=["project", "abstract_state", "source", "fulltext_state"], name="citation_counts"),
            models.Index(fields=["project", "abstract_state", "shuffle"], name="citation_shuffle"),
            models.Index(
                fields=["project", "read_order", "source", "relevant", "chosen"],
                condition=Q(read_order__isnull=False),
                name="citation_read",
            ),
            models.Index(
                fields=["project", "fulltext_state"],
                condition=~Q(fulltext_state=State.UNREAD.value),
                name="citation_fulltext",
            ),
            _where_set("duplicate_of"),
            _where_set("report_of"),
            _where_set("pilot"),
        ]

    def state(self, stage: str) -> State:
        return State(self.abstract_state if stage == Stage.ABSTRACT else self.fulltext_state)

    @property
    def stages_reached(self) -> list[Stage]:
        return list(Stage) if self.abstract_state == State.INCLUDED else [Stage.ABSTRACT]

    @staticmethod
    def title_key(title: str) -> str:
        return title[:60].lstrip("[(\"'“‘ ").casefold()[:40]


class Reference(models.Model):
    """A stored `Record`. On a citation with duplicates it holds the fullest of each field."""

    citation = models.OneToOneField(Citation, models.CASCADE, primary_key=True, related_name="reference")
    doi = models.TextField(blank=True)
    pmid = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    title = models.TextField(blank=True)
    authors = models.JSONField(default=list)
    journal = models.TextField(blank=True)
    volume = models.TextField(blank=True)
    issue = models.TextField(blank=True)
    pages = models.TextField(blank=True)
    url = models.TextField(blank=True)
    language = models.TextField(blank=True)
    publication_types = models.JSONField(default=list)
    mesh = models.JSONField(default=list)
    keywords = models.JSONField(default=list)
    abstract = models.TextField(blank=True)
    record_id = models.TextField(blank=True)
    line = models.PositiveIntegerField(default=0)
    own = models.JSONField(default=dict)  # this copy's own values of the fields that a duplicate filled
    extra = models.JSONField(default=dict)
    original = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["doi"]),
            models.Index(fields=["pmid"]),
            models.Index(fields=["citation"], condition=Q(abstract=""), name="reference_no_abstract"),
        ]

    def as_record(self) -> Record:
        return Record(**{name: getattr(self, name) for name in RECORD_FIELDS})

    @property
    def display_title(self) -> str:
        return self.title or (f"PMID {self.pmid} (no title)" if self.pmid else "No title")

    @property
    def byline(self) -> str:
        return "; ".join(self.authors[:3]) + (" et al." if len(self.authors) > 3 else "")

    @property
    def retraction(self) -> str:
        """The words "Retracted" or "Expression of concern", or nothing."""
        return retractions.status(self.title, self.publication_types)

    @property
    def is_retracted(self) -> bool:
        return self.retraction == retractions.Retraction.RETRACTED


def summary(text: Record | Reference) -> tuple[int | None, str, int]:
    """The values of a citation's `SUMMARY_FIELDS`. Whoever changes a reference must store them again."""
    return text.year, Citation.title_key(text.title), kinds.of(text.title, text.publication_types)


class DuplicatePair(models.Model):
    """Two citations that may be one publication, left to a person."""

    class Verdict(models.TextChoices):
        OPEN = "open"
        SAME = "same"
        DIFFERENT = "different"

    project = models.ForeignKey("Project", models.CASCADE, related_name="duplicate_pairs")
    first = models.ForeignKey(Citation, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=200, blank=True)
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.OPEN)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_pair")]
