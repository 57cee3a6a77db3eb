"""The earlier review that a project updates, and simulations."""

from datetime import date
from typing import Any

from django import forms

from screening.forms.fields import DayInput
from screening.forms.projects.shared_edits import SharedEdits
from screening.learning.settings import DEFAULT_STRATEGY, STRATEGIES
from screening.models import Project
from screening.queries.reports import previous_review


class UpdateForm(SharedEdits, forms.ModelForm):
    class Meta:
        model = Project
        fields = ["previous_studies", "previous_reports", "previous_finished_on", "previous_overlap"]
        labels = {
            "previous_studies": "Studies it included",
            "previous_reports": "Reports of those studies",
            "previous_finished_on": "If you screened it in this project, when did you finish?",
            "previous_overlap": "If you screened it elsewhere, how many of its studies are included here too?",
        }
        help_texts = {"previous_finished_on": "What was included by the end of that day belongs to the earlier review."}
        widgets = {"previous_finished_on": DayInput}

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.errors:
            return self.cleaned_data
        studies = self.cleaned_data["previous_studies"]
        reports = self.cleaned_data["previous_reports"]
        overlap = self.cleaned_data["previous_overlap"]
        finished_on = self.cleaned_data["previous_finished_on"]
        if studies is None:
            if reports is not None or overlap is not None or finished_on:
                self.add_error("previous_studies", "Give the number of studies, or leave all empty for a new review.")
            return self.cleaned_data
        if reports is not None and reports < studies:
            self.add_error("previous_reports", f"Each study has at least one report, so give {studies:,} or more.")
        elif reports and not studies:
            self.add_error("previous_reports", "A review that included no studies has no reports of them.")
        if overlap is not None and overlap > studies:
            self.add_error("previous_overlap", f"The earlier review included only {studies:,}.")
        elif overlap is not None and finished_on:
            self.add_error("previous_overlap", "Give either this number or the day on which you finished.")
        elif finished_on:
            self._check_day(finished_on, studies)
        return self.cleaned_data

    def _check_day(self, day: date, studies: int) -> None:
        included = len(set(previous_review.included_on(self.instance, day).values()))
        if not included:
            self.add_error("previous_finished_on", "No study was included in this project on that day.")
        elif included > studies:
            problem = f"On that day {included:,} studies were included, and the earlier review had only {studies:,}."
            self.add_error("previous_finished_on", problem)


class SimulationForm(forms.Form):
    file = forms.FileField(
        label="File of a finished review",
        required=False,
        help_text="Any file that Siftwell can import, with a decision such as 1 or 0 for every record.",
    )
    label_column = forms.CharField(
        label="Column of title and abstract decisions",
        max_length=200,
        required=False,
        help_text="Optional. Siftwell asks if the file has several.",
    )
    final_column = forms.CharField(
        label="Column of final inclusions",
        max_length=200,
        required=False,
        help_text="Optional. Give it to see how many of the studies included at full text each order finds.",
    )
    strategies = forms.MultipleChoiceField(
        label="Reading orders to compare",
        choices=[(name, strategy.label) for name, strategy in STRATEGIES.items()],
        initial=[DEFAULT_STRATEGY, "pal"],
        widget=forms.CheckboxSelectMultiple,
    )
    repeats = forms.IntegerField(label="Runs of each", min_value=1, max_value=20, initial=3)
    batch = forms.IntegerField(label="Votes between retrainings", min_value=1, max_value=1000, initial=10)


class LabelColumnsForm(forms.Form):
    """For a simulation that failed, and noted in its options which columns its file has."""

    label_column = forms.ChoiceField(label="Column of title and abstract decisions")
    final_column = forms.ChoiceField(label="Column of final inclusions", required=False)

    def __init__(self, options: dict[str, Any], data: Any = None) -> None:
        super().__init__(data, initial=options)
        fields: dict[str, Any] = self.fields
        fields["label_column"].choices = [(name, name) for name in options.get("label_columns", ())]
        usual = ("", "label_included, if the file has it")
        fields["final_column"].choices = [usual, *((name, name) for name in options.get("columns", ()))]
