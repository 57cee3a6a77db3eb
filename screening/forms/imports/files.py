"""An uploaded file's preview, and the details of the search that it came from."""

from dataclasses import asdict
from datetime import date
from typing import Any

from django import forms

from screening import formats
from screening.formats.readers.databases import TOOLS
from screening.forms.fields import DayInput
from screening.forms.imports import earlier_decisions
from screening.forms.projects.shared_edits import SharedEdits
from screening.models import Source
from screening.queries.imports import sources as queries
from screening.services.imports import sources

_FIELD_NAMES = {"doi": "DOI", "pmid": "PMID", "url": "URL", "mesh": "MeSH", "record_id": "Record ID"}
_FIELD_CHOICES = [("", "Not used")] + [
    (name, _FIELD_NAMES.get(name, name.replace("_", " ").capitalize())) for name in formats.FIELDS
]
_ENCODINGS = {
    "": "Detect it",
    "utf-8": "Any (UTF-8)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1251": "Cyrillic",
    "cp1256": "Arabic",
    "cp1255": "Hebrew",
    "mac-roman": "Older Mac",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def refuse_future(day: date) -> None:
    if sources.is_in_the_future(day):
        raise forms.ValidationError("This date is in the future.")


class DetailsForm(forms.Form):
    """What PRISMA asks about a search."""

    database = forms.CharField(max_length=120, required=False, widget=forms.TextInput({"list": "databases"}))
    kind = forms.ChoiceField(label="Kind of source", choices=Source.Kind.choices, required=False)
    searched_on = forms.DateField(required=False, validators=[refuse_future], widget=DayInput)
    query = forms.CharField(label="Search query", max_length=50_000, required=False, widget=forms.Textarea({"rows": 2}))

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or Source.Kind.DATABASE


class EditDetailsForm(SharedEdits, DetailsForm):
    def __init__(self, source: Source, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(source, name) for name in DetailsForm.base_fields})


class DraftForm(DetailsForm):
    """One uploaded file on the preview page, which shows it under the mapping chosen so far."""

    encoding = forms.ChoiceField(label="Alphabet, if letters look wrong", choices=_ENCODINGS, required=False)

    def __init__(self, source: Source, data: Any = None) -> None:
        initial = {"database": source.database, "kind": source.kind, "fill_in": True}
        super().__init__(data, prefix=f"file{source.pk}", initial=initial)
        self.source = source
        self.earlier = queries.same_file(source)
        encoding = self["encoding"].value() if self["encoding"].value() in _ENCODINGS else ""
        self.preview = guess = sources.preview(source, encoding=encoding)
        names = [f"column{place}" for place in range(len(guess.columns))]
        for name, header in zip(names, guess.columns, strict=True):
            self.fields[name] = forms.ChoiceField(
                label=header or "No heading", choices=_FIELD_CHOICES, initial=guess.mapping.get(header), required=False
            )
        self.columns = [self[name] for name in names]
        chosen = {header: field.value() for header, field in zip(guess.columns, self.columns, strict=True)}
        chosen = {header: field for header, field in chosen.items() if field in formats.FIELDS}
        self.mapping = chosen if chosen and chosen != guess.mapping else None
        if self.mapping:
            self.preview = sources.preview(source, self.mapping, encoding)
        self._offer_options()

    def _offer_options(self) -> None:
        found = self.preview
        is_from_a_tool = any(origin.database in TOOLS for origin in found.origins)
        # Of a long file the preview sees only a part, and decisions may begin anywhere.
        may_have_own = found.has_decisions or is_from_a_tool or not found.complete
        columns = [*found.label_columns, *found.extra_columns]
        self.fields.update(earlier_decisions.fields(may_have_own, columns, nothing="Ignore them, and screen afresh"))
        self.expects_decisions = found.has_decisions or bool(found.label_columns) or is_from_a_tool
        if self.source.format == sources.PMID_LIST:
            label = "Fetch the titles and abstracts of these PMIDs from PubMed"
            self.fields["fill_in"] = forms.BooleanField(label=label, required=False)
        if self.earlier:
            self.fields["again"] = forms.BooleanField(
                label="Import it a second time",
                error_messages={"required": "Remove this file, or tick the box to import it a second time."},
            )

    def clean(self) -> None:
        if self.preview.problem:
            raise forms.ValidationError("Say which column holds the title.")

    def arguments(self) -> dict[str, Any]:
        """For `sources.start`."""
        values = {name: value for name, value in self.cleaned_data.items() if not name.startswith("column")}
        for name in ("database", "kind"):
            if name not in self.changed_data:  # it is only a guess, which the import makes again from every record
                del values[name]
        return values | asdict(earlier_decisions.chosen(values)) | {"mapping": self.mapping}
