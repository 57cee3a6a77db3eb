"""Values in JSON requests and forms, bounded to what both databases can store."""

from typing import Annotated, Any

from django import forms
from pydantic import Field

LARGEST_ID = 2**63 - 1
Id = Annotated[int, Field(ge=1, lt=LARGEST_ID + 1)]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{0,48}$")]  # chosen by the sender, so that resending is harmless


class IdField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [IdField().clean(each) for each in value or ()]


class DayInput(forms.DateInput):
    """The browser's own picker, which takes a date in only this format."""

    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class PastedField(forms.CharField):
    """Text copied from a PDF can hold NULs, which nobody can see to take out."""

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\0", ""))
