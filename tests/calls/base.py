"""How a call is written down, and what several subjects send."""

from pathlib import Path
from urllib.parse import parse_qs

from django.core.files.uploadedfile import SimpleUploadedFile

from screening import formats
from tests import factories
from tests.routes import Call

FIRST_ARCHIVE = Path(__file__).parents[1] / "fixtures/first_release/project.zip"
STOPPED = {"project_id": "{stopped_project}"}
EXTRACTING = {"project_id": "{extraction_project}"}
FILTERS = [
    "q=asthma&year_from=2000&year_to=2030&source={source}&page=1",
    "status=partial&status=unread",
    "q=asthma+OR+NOT+(trial+2001)&publication_type=article&design=rct&counted_under={source}",
    "reviewer={colleague}&decision=exclude",
    "reviewer={colleague}&reason={reason}&stage=fulltext",
    "decision=include",
    "reason={reason}",
    "tag=secret",
]


def get(name, /, *queries, **path):
    return [Call("GET", name, path, parse_qs(query)) for query in queries or [""]]


def post(name, /, *bodies, query="", method="POST", **path):
    return [Call(method, name, path, parse_qs(query), body) for body in bodies or [{}]]


def each(parameter, values):
    return [f"{parameter}={value}" for value in values]


def export():
    return SimpleUploadedFile("new.ris", b"".join(formats.write([factories.record(99)], "ris")))
