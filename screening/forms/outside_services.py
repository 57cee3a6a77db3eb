"""The admin's forms for services outside the site."""

import re
from typing import Any

import httpx
from django import forms
from django.core.validators import RegexValidator, URLValidator

from screening.services.language_model import allowance, server


class SecretField(forms.CharField):
    """A key, which is never sent back to the browser."""

    # With "off", a browser may still fill in the admin's own password, which would then be sent as the key.
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    default_validators = [RegexValidator(r"^[!-~]+\Z", "A key has no spaces or accents. Copy it again.")]

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, **options)


class OpenAlexKeyForm(forms.Form):
    key = SecretField(label="OpenAlex key")


class LanguageModelForm(forms.Form):
    prefix = "model"

    address = forms.CharField(
        label="Address of the server",
        max_length=500,
        help_text="Such as http://localhost:11434/v1 for Ollama on this computer. Leads can see it.",
    )
    name = forms.CharField(label="Model", max_length=200, help_text="Its name, exactly as the server has it.")
    key = SecretField(
        label="Key",
        required=False,
        help_text="Stored encrypted, and never shown again. Leave it empty to keep the saved one, or if the server "
        "needs none. A key is forgotten when the address changes.",
    )
    parallel = forms.IntegerField(
        label="Requests at a time",
        min_value=1,
        max_value=server.MOST_PARALLEL_REQUESTS,
        help_text="Use 1 for a server that answers one at a time.",
    )
    monthly_limit = forms.IntegerField(
        label="Requests a month, at most",
        min_value=0,
        max_value=allowance.HIGHEST_LIMIT,
        help_text="For all projects together. A citation takes one, and a study's suggestions up to 20. At the limit, "
        "the model pauses until you raise it or the next month begins.",
    )

    def clean_address(self) -> str:
        """A server on the local network often has a name with no dot, which Django's own validator refuses."""
        address = self.cleaned_data["address"].rstrip("/").removesuffix("/chat/completions")
        try:
            url = httpx.URL(address)
            is_valid = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 1) < 2**16
        except (httpx.InvalidURL, ValueError):
            is_valid = False
        if not is_valid or not re.fullmatch(r"[!-~]+", address):
            raise forms.ValidationError("Give an address that starts with http:// or https://, with no spaces.")
        if re.search(r"[@?#]", address):
            raise forms.ValidationError("Leave out any password or ?query, since leads see the address. Use the key.")
        return address


class LinkResolverForm(forms.Form):
    address = forms.CharField(
        label="Address of the link resolver",
        max_length=500,
        required=False,
        validators=[URLValidator(["http", "https"])],
        help_text="Your library calls it the OpenURL base address. Leave it empty for none.",
    )
