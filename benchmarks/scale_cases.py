"""What `benchmarks.scale` builds and times. Import it once Django is set up."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest import mock
from urllib.parse import unquote, urlencode

from django.conf import settings
from django.core.management import call_command
from django.utils.module_loading import import_string

from benchmarks import large_review, large_stages
from benchmarks.scale_timings import Sample, Timings, timed
from screening.models import Event, Job, Member, Project
from screening.queries import pool
from screening.services.core import jobs
from screening.services.living import versions
from screening.services.site import backup
from sentences import tagger
from tests import calls, factories, routes, world
from tests.calls.base import each, get, post
from tests.calls.votes import entry
from tests.mock_tagger import invented_tag

SEARCHES = ["the", "the&sort=title", "patients", "patients&status=excluded&sort=-year", "proton radiotherapy children"]
SEARCHES += ['"blood pressure"', '"of the"', "random*", "-patients", "10001234"]
_ON_THE_LANGUAGE_MODEL = ["api:get_language_model", "api:list_model_answers", "api:list_nominations"]
_TARGETED = {"project_id": "{targeted}"}


def _on_a_way_of_screening(project: str) -> Iterator[routes.Call]:
    """The pages whose work depends on how second votes are asked for, and on whether screening has stopped."""
    yield from get("overview", "", "tab=reviewers", "tab=details", project_id=project)
    yield from get("conflicts", "", "show=stranded", project_id=project)
    yield from get("project_progress", project_id=project)
    for name in ("screen", "stop", "agreement", "library", "reports", "methods", "api:get_progress", "api:get_report"):
        yield from get(name, project_id=project)


# Beside the test suite's calls, those that are slow only on much data
HEAVY = [
    *get("library", *each("q", SEARCHES), "page=1000", "sort=title&page=1000", "tag=checked"),
    *get("library", "status=included", "no_abstract=on", "design=rct", "publication_type=review"),
    *get("audit", "person={colleague}&date_from=2020-01-01&page=100"),
    *get("overview"),
    *get("conflicts"),
    *get("fulltext"),
    *post("bulk_action", {"kind": "exclude", "everything": "1000000"}),
    *post("exchange", {"user": "{self}", "want": 8}),
    *get("version", version_id="{large_version}"),
    *get("api:get_version_news", version_id="{large_version}"),
    *(call for name in ("companions", "api:list_companions", "api:get_retractions") for call in get(name)),
    *(call for name in _ON_THE_LANGUAGE_MODEL for call in get(name)),
    *(call for project in ("{targeted}", "{stopped}") for call in _on_a_way_of_screening(project)),
    *get("stop_record", "format=json", project_id="{stopped}", stop_id="{large_stop}"),
    *post("exchange", entry("vote", decision="exclude", citation="{targeted_unread}"), **_TARGETED),
    *post("exchange", {"user": "{self}", "want": 8}, **_TARGETED),
]


class Case(NamedTuple):
    group: str
    name: str
    work: Callable[[], object]
    around: Callable[[], AbstractContextManager[object]] = nullcontext


def build(files: list[Path], size: int, built: Path) -> None:
    """The test suite's site, with its main project grown to the size. Its tags are invented, not a model's.

    Two more projects of that size target their second votes, and one of them has stopped.
    """
    call_command("prepare", stdout=StringIO())
    with mock.patch.object(tagger, "tag", invented_tag):
        site = world.build()
        team = [site.members[name] for name in ("lead", "reviewer", "colleague", "adjudicator")]
        ids = large_review.add_citations(team[0], large_review.records(files), size)
        large_review.add_votes(team, ids, size // 2)
        large_stages.add_links(team[0].project, ids)
        large_stages.add_full_texts(team)
        large_stages.add_model_answers(team[0].project, ids)
        targeted = large_stages.targeted_review(team, size)
        stopped = large_stages.targeted_review(team, size)
        large_review.analyse()
        Job.objects.filter(state=Job.State.QUEUED).delete()
        large_stages.stop(stopped)
        jobs.enqueue("tag_included", team[0].project)
        versions.start(team[0], check_retractions=False)
        factories.work(may_fail=True)
    large_review.analyse()
    further = {
        "targeted": targeted.project_id,
        "targeted_unread": pool.unread(targeted.project).earliest("id").pk,
        "stopped": stopped.project_id,
        "large_stop": stopped.project.stops.get().pk,
        "large_version": team[0].project.versions.get().pk,
    }
    built.write_text(json.dumps(site.ids | further))


def run(options: argparse.Namespace, built: Path) -> Timings:
    call_command("migrate", verbosity=0)
    ids = json.loads(built.read_text())
    timings: Timings = {}
    with TemporaryDirectory(dir=built.parent) as folder:
        commands = _commands(ids, options, Path(folder)) if "commands" in options.groups else ()
        for case in (*_requests(ids), *commands):
            if case.group not in options.groups or not re.search(options.only, case.name):
                continue
            quick = case.group in ("pages", "changes")
            # A quick case's first run, which loads modules and templates, is left out.
            samples = [_timed(case, after=options.after) for _ in range(1 + quick * options.repeats)][quick:]
            timings[case.group, case.name] = samples
            print(f"{built.parent.name}: {samples[-1].wall:7.0f} ms  {case.name}", file=sys.stderr)
    return timings


def _timed(case: Case, *, after: str | None) -> Sample:
    """A line in each project's audit log is how a web process learns of a vote or an import."""
    lines = Event.objects.bulk_create(Event(project=each, kind=after) for each in Project.objects.all() if after)
    try:
        with case.around():
            return timed(case.work)
    finally:
        Event.objects.filter(pk__in=[line.pk for line in lines]).delete()


def _requests(ids: dict[str, Any]) -> Iterator[Case]:
    settings.ALLOWED_HOSTS.append("testserver")
    lead, admin = (routes.Visitor(factories.user(name)) for name in ("lead", "admin"))
    seen: set[str] = set()
    for call in (*calls.CALLS, *HEAVY):
        of_site = call.name == "site_admin" or call.name.startswith("admin_")
        listing = call.name in ("home", "api:list_projects")
        if not (of_site or listing or "project_id" in routes.parameters().get(call.name, ())):
            continue
        if call.name.startswith("admin_test_"):  # these would call outside services
            continue
        if not call.placeholders() <= {"self", *ids}:
            print(f"Left out, since the site was built before it: {call}", file=sys.stderr)
            continue
        name = f"{call.key} {unquote(urlencode(call.query, doseq=True))}".strip()
        if call.name == "exchange":
            name += " " + (call.body["entries"][0]["kind"] if "entries" in call.body else f"want={call.body['want']}")
        if "project_id" in call.path:
            name += " " + call.path["project_id"]
        while name in seen:
            name += "'"
        seen.add(name)
        send = partial(_send, admin if of_site else lead, call, ids)
        if call.method != "GET":
            yield Case("changes", name, send, routes.rolled_back)
        else:
            yield Case("exports" if "format" in call.query else "pages", name, send)


def _send(visitor: Any, call: Any, ids: dict[str, Any]) -> None:
    response = visitor.request(call, visitor.own | ids, {})
    for _ in response:
        pass
    if response.status_code >= 400:
        print(f"Answered {response.status_code}, so its time may say little: {call}", file=sys.stderr)


def _commands(ids: dict[str, Any], options: argparse.Namespace, folder: Path) -> Iterator[Case]:
    lead = Member.objects.get(pk=ids["lead"])

    def import_file(*flags: str) -> None:
        call_command("import", folder / "new.csv", *flags, project=lead.project_id, stdout=StringIO())

    (folder / "new.csv").write_bytes(large_review.labelled_csv(options.files, options.imported))
    labels = f"--label-column={large_review.LABEL}"
    yield Case("commands", f"import {options.imported:,} records", import_file, routes.rolled_back)
    yield Case(
        "commands", f"import {options.imported:,} with decisions", partial(import_file, labels), routes.rolled_back
    )
    for name, kind in (("first ranking", "rank"), ("next ranking", "rank"), ("assess", "assess")):
        yield Case("commands", f"job: {name}", partial(_job, kind, lead.project), routes.rolled_back)
    yield Case("commands", "job: rederive", partial(_job, "rederive", lead.project), routes.rolled_back)
    yield Case("commands", "job: pack_archive", partial(_job, "pack_archive", lead.project))
    yield Case("commands", "backup", partial(backup.create, folder / "backup.zip"))
    yield Case("commands", "restore", partial(_restore, folder / "backup.zip"))


def _job(kind: str, project: Project) -> None:
    job = project.jobs.create(kind=kind, key="benchmark", state=Job.State.RUNNING)
    try:
        import_string(settings.JOBS[kind][1])(job)
    finally:
        job.delete()


def _restore(file: Path) -> None:
    if replaced := backup.restore(file):
        replaced.unlink()
    large_review.analyse()
