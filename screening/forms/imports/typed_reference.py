from typing import Any

from django import forms

from screening.formats import Record
from screening.formats.readers.fields import authors
from screening.forms.fields import DayInput, PastedField
from screening.forms.imports.files import refuse_future
from screening.services.imports import typed_references


class ReferenceForm(forms.Form):
    """One reference that a lead found by hand."""

    title = PastedField(max_length=2_000)
    authors = PastedField(max_length=20_000, required=False, help_text="Such as: Berg AB; Li W")
    journal = PastedField(max_length=500, required=False)
    year = forms.IntegerField(required=False)
    volume = PastedField(max_length=50, required=False)
    issue = PastedField(max_length=50, required=False)
    pages = PastedField(max_length=50, required=False)
    doi = PastedField(label="DOI", max_length=500, required=False)
    pmid = PastedField(label="PMID", max_length=100, required=False)
    url = PastedField(label="Web address", max_length=2_000, required=False)
    abstract = PastedField(max_length=50_000, required=False, widget=forms.Textarea({"rows": 6}))
    found_by = forms.CharField(
        label="How it was found",
        max_length=120,
        required=False,
        initial=typed_references.USUAL_METHOD,
        widget=forms.TextInput({"list": "methods"}),
    )
    found_on = forms.DateField(
        label="Found on, if not today", required=False, validators=[refuse_future], widget=DayInput
    )

    def arguments(self) -> dict[str, Any]:
        """For `typed_references.add`."""
        values = dict(self.cleaned_data)
        finding = {name: values.pop(name) for name in ("found_by", "found_on")}
        values["authors"] = authors.split(values["authors"])
        return {"record": Record(**values), **finding}
