"""The format: a zip of `manifest.json`, a JSON Lines file of rows for each table, and the project's files.

The manifest gives each table's columns. In an older archive, new fields get their defaults, and `screening.upgrades`
then fills in what a default cannot.
"""

from typing import Any

from django.apps import apps

from screening.queries import ownership
from screening.queries.ownership import Kind
from screening.services.projects.archive import special_fields

FORMAT = "siftwell-project"
VERSION = 2
MANIFEST = "manifest.json"


def models() -> list[Kind]:
    """What is archived, in an order in which it can be stored."""
    ordered = ownership.models(lambda model: [other for f in fields(model) for other in ids_in(f).values()])
    return [model for model in ordered if model._meta.label not in special_fields.LEFT_OUT]


def fields(model: Kind) -> list[Any]:
    return [field for field in model._meta.concrete_fields if label(field) not in special_fields.NOT_CARRIED]


def label(field: Any) -> str:
    return f"{field.model._meta.label}.{field.name}"


def ids_in(field: Any) -> dict[str, Kind]:
    """The places in a JSON field that hold ids, with the model whose ids they are."""
    return {path: apps.get_model(name) for path, name in special_fields.IDS_IN_JSON.get(label(field), {}).items()}


def table_name(model: Kind, version: int) -> str:
    name = model._meta.label
    return special_fields.FORMER_TABLE_NAMES.get(name, name) if version == 1 else name


def entry(model: Kind, version: int = VERSION) -> str:
    return f"tables/{table_name(model, version)}.jsonl"
