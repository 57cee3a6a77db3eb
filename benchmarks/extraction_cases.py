"""What `benchmarks.extraction` builds and times. Import it once Django is set up."""

import argparse
import json
import re
from collections.abc import Sequence
from contextlib import nullcontext
from copy import copy
from functools import partial
from io import StringIO
from itertools import cycle
from statistics import median
from typing import Any

from django.core.management import call_command

from benchmarks.scale_timings import p95, timed
from screening.models import Citation, Member
from sentences.models import Consensus, Sheet, StudyForm
from sentences.rules.bias.tools import ROB2
from sentences.rules.extraction.definition import Field, Kind, Scope
from sentences.services import bias_tools
from sentences.services.extraction import forms
from tests import factories
from tests.bias import helpers as assessing
from tests.calls.base import get, post
from tests.extraction import helpers
from tests.handover.helpers import outcome
from tests.routes import Call, Visitor, rolled_back

LIMITS = {"page": 300, "export": 10_000}  # ms
_MARK = "STUDY-NUMBER"  # stands in the first study's answers for what tells its copies apart
_VALUES = {
    Kind.TEXT: f"An invented answer on study {_MARK}",
    Kind.PARAGRAPH: f"Invented adults of study {_MARK} were seen at one of several centres, and followed for a year.",
    Kind.NUMBER: "41.5",
    Kind.COUNT: "200",
    Kind.DATE: "Feb 2020",
}
_RESULTS = [
    outcome("p", "Relapse", "percent", a=(12, 100), b=(19, 100)),
    outcome("q", "Pain", "mean_sd", a=(3.1, 1.2, 98), b=(3.9, 1.4, 97)),
    outcome("r", "Days in hospital", "quartiles", a=(5, 3, 9, 100), b=(7, 4, 11, 100)),
    outcome("s", "Survival", "effect_ci", {"measure": "HR"}, a=(0.8, 0.64, 1)),
]
_CHANGE = {"changes": [{"key": "study/notes", "answer": {"value": "Typed"}}]}
_TOOL = {"form_id": "{tool}"}
_FILES = ("characteristics", "results", "bias", "tables", "revman", "metafor", "tidy")

CALLS = {
    "page": [
        *get("form_studies", "", "show=done&page=3"),
        *get("form_studies", slug="RoB 2", **_TOOL),
        *get("study_record", citation_id="{agreed}"),
        *get("sheet"),
        *post("save_sheet", _CHANGE),
        *get("consensus", citation_id="{disputed}"),
        *get("bias_figures", **_TOOL),
        *get("handover"),
        *get("evidence"),
        *get("overview"),
        *get("reports"),
        *get("methods"),
        *get("api:list_extracted", "limit=20"),
    ],
    "export": [
        *get("revman_check"),
        *(call for name in _FILES for call in get("handover_file", slug=name)),
    ],
}


def run(options: argparse.Namespace) -> None:
    member, ids = build(options.studies, options.fields)
    visitor = Visitor(member.user)
    print(f"{'ms':70}{'p95':>8}{'CPU':>8}{'queries':>8}")
    for group, calls in CALLS.items():
        for call in calls:
            query = [f"{key}={text}" for key, [text] in call.query.items()]
            name = " ".join([call.key, call.path.get("slug", ""), *query])
            if not re.search(options.only, name):
                continue
            send = partial(_send, visitor, call, ids)
            if group == "page":
                send()
            samples = [timed(send) for _ in range(options.repeats if group == "page" else 1)]
            cpu = median(sample.cpu for sample in samples)
            verdict = "  over the limit" if p95(samples) > LIMITS[group] else ""
            print(f"{group:8}{name:62}{p95(samples):8.0f}{cpu:8.0f}{samples[-1].queries:8}{verdict}", flush=True)


def _send(visitor: Visitor, call: Call, ids: dict[str, int]) -> None:
    with nullcontext() if call.method == "GET" else rolled_back():  # a page keeps what it caches
        response = visitor.request(call, ids, {"host": "localhost"})
        response.getvalue()
    if response.status_code != 200:
        raise SystemExit(f"{call} answered {response.status_code}.")


def build(size: int, fields: int) -> tuple[Member, dict[str, int]]:
    """Returns an extractor, and the ids that CALLS name.

    Each study has two arms and five results, and a quotation for every fifth answer. All but two are agreed by two
    extractors, and have RoB 2 judgements for each result from two assessors.
    """
    call_command("prepare", stdout=StringIO())
    team = factories.team()
    begun, disputed, agreed, *rest = helpers.include(team, size)
    form = _form(team.lead, fields)
    typed = _answers(form)
    sheet = helpers.fill(team.ann, form, begun, typed | {"study/notes": {}}, finish=False)
    helpers.fill(team.ann, form, disputed, typed)
    helpers.fill(team.bo, form, disputed, typed | {"result/o/a/events": "21", "study/setting": "Another"})

    tool = bias_tools.add(team.lead, ROB2, {}, reviewers=2)
    judged: dict[str, str] = {}
    for result in "opqrs":
        judged |= assessing.typed(tool, "+-+++-", result, _VALUES[Kind.PARAGRAPH])
    for each, answers in ((form, typed), (tool, judged)):
        helpers.fill(team.ann, each, agreed, answers)
        helpers.fill(team.bo, each, agreed, answers)
        helpers.settle(team.lead, each, agreed)
        _copy_work(each, agreed, rest)
    ids = {"project": team.project, "form": form, "tool": tool, "sheet": sheet, "agreed": agreed, "disputed": disputed}
    return team.ann, {name: row.pk for name, row in ids.items()}


def _form(lead: Member, size: int) -> StudyForm:
    """The trial form, with questions added until it has that many about the study."""
    trial = helpers.TRIAL_FORM
    numbers = range(len(trial.asked(Scope.STUDY)), size)
    added = [
        Field(key=f"q{number}", label=f"Question {number}", kind=kind, section=f"Part {number // 10}")
        for number, kind in zip(numbers, cycle(_VALUES))
    ]
    return forms.create(lead, trial.model_copy(update={"fields": (*trial.fields, *added)}), reviewers=2)


def _answers(form: StudyForm) -> dict[str, Any]:
    typed: dict[str, Any] = {}
    for place, field in enumerate(form.definition.asked(Scope.STUDY)):
        answer: dict[str, Any] = {"value": field.choices[0].key if field.has_choices else _VALUES[field.kind]}
        if place % 5 == 0:
            answer["quotes"] = [{"text": _VALUES[Kind.PARAGRAPH], "source": "paper.pdf", "page": 3}]
        typed[f"study/{field.key}"] = answer
    for result in _RESULTS:
        typed |= result
    return typed | helpers.trial()


def _copy_work(form: StudyForm, done: Citation, studies: Sequence[Citation]) -> None:
    """Give each study the sheets and consensus of one that is done, which is far faster than filling them in."""
    originals = list(form.sheets.filter(citation=done).order_by("number"))
    consensus = form.consensuses.get(agreed_at__isnull=False)
    number = form.sheets.count()
    sheets = []
    consensuses = []
    for study in studies:
        own = [_copied(original, study) for original in originals]
        for sheet in own:
            number += 1
            sheet.number = number
            sheet.citation = study
        sheets += own
        consensuses.append(_copied(consensus, study))
        consensuses[-1].sheets = " ".join(str(sheet.number) for sheet in own)
    Sheet.objects.bulk_create(sheets)
    Consensus.objects.bulk_create(consensuses)


def _copied(original: Sheet | Consensus, study: Citation) -> Any:
    row = copy(original)
    row.pk = None
    row.answers = json.loads(json.dumps(original.answers).replace(_MARK, str(study.pk)))
    return row
