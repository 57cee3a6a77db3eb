"""The forms with which a lead sets up and edits an extraction form."""

from typing import Any

from django import forms

from screening.forms.fields import IdsField, PastedField
from screening.forms.projects.shared_edits import SharedEdits
from screening.models import Member
from sentences.queries.extraction import finding
from sentences.rules import stamps
from sentences.rules.extraction import editing
from sentences.rules.extraction.definition import KIND_NAMES, Choice, Definition, Field, Kind, Scope
from sentences.rules.extraction.layouts import LAYOUTS
from sentences.rules.extraction.templates import TEMPLATES, Template

LONGEST_LABEL = 200
LONGEST_SECTION = 60
LONGEST_GUIDANCE = 2000
REVIEWERS = [(2, "Two, who work apart and then reach a consensus"), (1, "One")]


class SourceForm(forms.Form):
    """A template, or the form of another of this person's projects."""

    source = forms.ChoiceField(label="Take questions from")

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sources = dict(TEMPLATES)
        for other in finding.forms_elsewhere(member):
            name = f"The form of “{other.project.name}”"
            description = "A copy of its questions. No answers come with it."
            self.sources[f"project-{other.project_id}"] = Template(name, description, other.definition)
        self.fields["source"].choices = [(key, each.name) for key, each in self.sources.items()]  # type: ignore[attr-defined]

    @property
    def definition(self) -> Definition:
        return self.sources[self.cleaned_data["source"]].definition

    @property
    def template(self) -> str:
        source: str = self.cleaned_data["source"]
        return source if source in TEMPLATES else ""


class ReviewersForm(forms.Form):
    reviewers = forms.TypedChoiceField(
        label="How many people do each study?", choices=REVIEWERS, coerce=int, widget=forms.RadioSelect
    )


class SetUpForm(SourceForm, ReviewersForm):
    pass


class ShareOutForm(forms.Form):
    people = IdsField(error_messages={"required": "Choose who should do the work."})
    studies = IdsField(required=False)


class OutcomeForm(SharedEdits, forms.Form):
    name = PastedField(max_length=LONGEST_LABEL)
    layout = forms.ChoiceField(
        label="Usually reported as", choices=[(key, layout.label) for key, layout in LAYOUTS.items()]
    )


class QuestionForm(SharedEdits, forms.Form):
    label = PastedField(label="Question", max_length=LONGEST_LABEL, widget=forms.TextInput({"autofocus": True}))
    kind = forms.ChoiceField(label="Kind of answer", choices=list(KIND_NAMES.items()))
    section = PastedField(
        max_length=LONGEST_SECTION,
        required=False,
        help_text="Choose one, or type a new one.",
        widget=forms.TextInput({"list": "sections"}),
    )
    guidance = PastedField(
        max_length=LONGEST_GUIDANCE,
        required=False,
        help_text="Shown beside the question, so that everyone answers it alike.",
        widget=forms.Textarea({"rows": 3}),
    )
    optional = forms.BooleanField(label="It may be left empty", required=False)
    new_choices = PastedField(
        label="Choices to add",
        required=False,
        max_length=50_000,
        help_text="One on each line.",
        widget=forms.Textarea({"rows": 4}),
    )

    def __init__(self, data: Any, question: Field, *, is_new: bool) -> None:
        self.question = question
        self.offered = {_choice_name(choice): choice for choice in question.offered}
        initial: dict[str, Any] = {name: choice.label for name, choice in self.offered.items()}
        if not is_new:
            initial |= question.model_dump(mode="json", include={"label", "kind", "section", "guidance", "optional"})
        # Set before `SharedEdits` notes what the page shows. A choice that a colleague added since is left alone.
        self.base_fields = dict(self.base_fields)  # type: ignore[misc]
        for number, name in enumerate(self.offered, 1):
            if data is None or name in data:
                self.base_fields[name] = PastedField(label=f"Choice {number}", max_length=LONGEST_LABEL, required=False)
        if question.scope != Scope.STUDY:
            del self.base_fields["section"]
        super().__init__(data, initial=initial)
        if is_new and "section" in self.fields:
            self.fields["section"].initial = question.section

    def choice_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.offered if name in self.fields]

    def clean_new_choices(self) -> str:
        text: str = self.cleaned_data["new_choices"]
        if any(len(line) > LONGEST_LABEL for line in text.splitlines()):
            raise forms.ValidationError(f"A choice can have at most {LONGEST_LABEL} characters.")
        return text

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        needs_choices = cleaned.get("kind") in (Kind.CHOICE, Kind.CHOICES)
        if needs_choices and not self.errors and all(choice.retired for choice in self._choices()):
            self.add_error("new_choices", "Give the choices, or choose another kind of answer.")
        return cleaned

    def changes(self) -> dict[str, Any]:
        """What differs from the question as it is stored."""
        typed = {name: self.cleaned_data[name] for name in Field.model_fields if name in self.cleaned_data}
        typed |= {"kind": Kind(typed["kind"]), "choices": self._choices()}
        return {name: value for name, value in typed.items() if value != getattr(self.question, name)}

    def _choices(self) -> tuple[Choice, ...]:
        in_place = [self.cleaned_data.get(name, choice.label) for name, choice in self.offered.items()]
        added = [line.strip() for line in self.cleaned_data.get("new_choices", "").splitlines()]
        return editing.edited_choices(self.question.choices, in_place, added)


def _choice_name(choice: Choice) -> str:
    """It follows the choice wherever a colleague moves it."""
    return f"choice_{stamps.of(choice.key)}"
