"""Radio buttons that explain each choice."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms

from screening.learning.settings import Choice
from screening.rules import ways_of_screening


class ExplainedRadios(forms.RadioSelect):
    option_template_name = "forms/explained_option.html"

    def __init__(self, details: Mapping[str, Mapping[str, object]]) -> None:
        """`details` holds what the option's template shows beside the label, for each value."""
        super().__init__()
        self.details = details

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {**super().create_option(name, value, *args, **kwargs), **self.details[value]}


def explained(label: str, choices: Mapping[str, Choice], plain: Collection[str]) -> forms.ChoiceField:
    """Choices that are not `plain` are marked as advanced, for a page to set them apart."""
    details = {
        name: {"description": choice.description, "advanced": name not in plain} for name, choice in choices.items()
    }
    labels = [(name, choice.label) for name, choice in choices.items()]
    return forms.ChoiceField(label=label, choices=labels, widget=ExplainedRadios(details))


def way_of_screening(help_text: str, **options: Any) -> forms.ChoiceField:
    ways = ways_of_screening.WAYS
    details = {
        way.value: {
            "description": choice.description,
            "figures": ways_of_screening.cost_and_yield(way),
            "recommended": way == ways_of_screening.RECOMMENDED,
        }
        for way, choice in ways.items()
    }
    return forms.ChoiceField(
        label="How should titles and abstracts be screened?",
        choices=[(way.value, choice.label) for way, choice in ways.items()],
        widget=ExplainedRadios(details),
        help_text=f"{ways_of_screening.HOW_MEASURED} {help_text}",
        **options,
    )
