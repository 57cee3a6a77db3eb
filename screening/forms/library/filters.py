"""The query parameters of the library, its exports, a member's own votes and the audit log."""

from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict

from screening.forms.fields import DayInput, IdField
from screening.forms.library.search import ANY, CitationSearchForm, ListForm
from screening.models import Event, Member, Source, Stage
from screening.models.citations import STATES
from screening.models.work import DECISIONS
from screening.queries.search import library
from screening.rules.consensus import Decision, State

VOTE_CHOICES = [(value, label) for value, label in DECISIONS if value != Decision.WITHDRAWN]


def _id_choice(label: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, coerce=int, empty_value=None, required=False)


def _year(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=9999, required=False)


def _date(label: str) -> forms.DateField:
    # The first and last days of the calendar overflow when they are converted from the user's time zone.
    limits = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    return forms.DateField(label=label, required=False, validators=limits, widget=DayInput)


def _in_words(field: forms.BoundField, value: Any) -> str:
    if value is True:
        return str(field.label)
    labels = dict(getattr(field.field, "choices", ()))
    values = value if isinstance(value, list) else [value]
    shown = ", ".join(str(labels.get(each, each)) for each in values)
    return f"{field.label}: {shown}"


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


class FilterForm(CitationSearchForm):
    """Its values that are not empty, as `given` returns them, are the fields of `library.Filters`."""

    RANGES = [("year_from", "year_to")]
    IN_DIALOG = (
        *("reviewer", "decision", "reason", "tag", "year_from", "year_to"),
        *("publication_type", "design", "source", "no_abstract"),
    )

    stage = forms.TypedChoiceField(choices=Stage.choices, coerce=Stage, required=False)
    status = forms.TypedMultipleChoiceField(choices=STATES, coerce=State, required=False)
    reviewer = _id_choice("Voted on by")
    decision = forms.ChoiceField(label="Their vote", choices=[ANY, *VOTE_CHOICES], required=False)
    reason = _id_choice("Reason")
    tag = forms.CharField(max_length=60, required=False, widget=forms.Select)
    source = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)
    counted_under = forms.TypedMultipleChoiceField(
        label="Counted in PRISMA under", coerce=int, required=False, widget=forms.MultipleHiddenInput
    )
    year_from = _year("From year")
    year_to = _year("To year")
    no_abstract = forms.BooleanField(label="Has no abstract", required=False)
    sort = forms.ChoiceField(choices=[(key, label) for key, (label, _) in library.SORTS.items()], required=False)

    def __init__(self, data: QueryDict, member: Member) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        sources = member.project.sources.exclude(status=Source.Status.DRAFT).only(
            "project", "name", "database", "status"
        )
        fields["reviewer"].choices = [("", "Anyone"), *library.voters(member).items()]
        fields["reason"].choices = [ANY, *member.project.reasons.filter(merged_into=None).values_list("id", "label")]
        asked = data.getlist("source") + data.getlist("counted_under")
        fields["source"].choices = fields["counted_under"].choices = [
            (source.pk, f"{source.database} ({source.name})" if source.database else source.name)
            for source in sources.order_by("id")
            if source.status == Source.Status.DONE or str(source.pk) in asked
        ]

    def offer_tags(self, names: list[str]) -> None:
        """The tag that is being filtered by is offered too, even if no citation has it."""
        offered = set(names)
        if self.data.get("tag"):
            offered.add(self.data["tag"])
        self.fields["tag"].widget.choices = [ANY] + [(name, name) for name in sorted(offered)]

    def in_force(self) -> dict[str, str]:
        """Each filter that narrows the list, in words, by its name. Stage and status are shown apart."""
        words = {}
        for name, value in given(self.cleaned_data).items():
            if name not in ("stage", "status", "sort"):
                words[name] = _in_words(self[name], value)
        return words


class HistoryForm(forms.Form):
    stage = forms.ChoiceField(choices=[("", "Both stages"), *Stage.choices], required=False)
    decision = forms.ChoiceField(label="Your vote", choices=[ANY, *VOTE_CHOICES], required=False)


class AuditLogForm(ListForm):
    """Its values are the fields of `audit.Filters`."""

    RANGES = [("date_from", "date_to")]

    kind = forms.ChoiceField(choices=[ANY, *Event.Kind.choices], required=False)
    person = _id_choice("Person")
    date_from = _date("From")
    date_to = _date("To")
    citation = IdField(label="Citation number", required=False)

    def __init__(self, data: QueryDict, member: Member) -> None:
        super().__init__(data)
        person: Any = self.fields["person"]
        person.choices = [("", "Anyone"), *member.project.members.order_by("id").values_list("id", "name")]
