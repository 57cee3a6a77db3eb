"""A tool's judgements without their reasons, for the page of figures.

Reading every study's answers and extraction takes about a second for 500 studies. So the little that the page needs of
each is cached, with a stamp of everything that it was read from, and only studies whose stamp has changed are read.
"""

from typing import Any, NamedTuple

from django.core.cache import cache

from screening.models import Member
from sentences.models import StudyForm
from sentences.queries import bias
from sentences.queries.bias import Findings
from sentences.queries.extraction import progress
from sentences.queries.extraction.progress import Status, StudyWork
from sentences.rules import stamps
from sentences.rules.bias import judgements
from sentences.rules.bias.judgements import Appraisal, Judgement
from sentences.rules.bias.results import Result

_VERSION = 1  # raise it when the same answers would be read or packed differently
_KEPT_SECONDS = 7 * 24 * 3600


class Overview(NamedTuple):
    appraisal: Appraisal
    included: int
    done: int


def of(member: Member, form: StudyForm) -> Overview:
    tool = bias.tool_of(form)
    work = progress.of_included(form)
    done = [study for study in work if study.status == Status.DONE]
    extractions = bias.extractions(form)
    stamp_of = _stamps(form, done, extractions)

    key = f"bias_overview:{form.pk}"
    packed = cache.get(key, {}, version=_VERSION)
    changed = [study for study in done if stamp_of[study.id] not in packed]
    if changed:
        read = bias.findings(form, changed, extractions)
        packed |= {stamp_of[study_id]: _pack(found) for study_id, found in read.items()}
        cache.set(key, {stamp: packed[stamp] for stamp in stamp_of.values()}, _KEPT_SECONDS, version=_VERSION)

    keys = [column.key for column in judgements.columns(tool)]
    by_grade = {"": Judgement(None)} | {level.grade.value: Judgement(level) for level in tool.levels}
    findings = {study.id: _unpack(packed[stamp_of[study.id]], keys, by_grade) for study in done}
    return Overview(bias.with_names(member, form, done, findings), len(work), len(done))


def _stamps(form: StudyForm, done: list[StudyWork], extractions: dict[int, StudyWork]) -> dict[int, str]:
    wording = stamps.of([(each.name, each.content) for each in form.project.study_forms.order_by("id")])
    return {study.id: stamps.of((wording, _state(study), _state(extractions.get(study.id)))) for study in done}


def _state(work: StudyWork | None) -> object:
    """What changes whenever a study's settled answers do. The times tell apart the histories of a restored backup."""
    if work is None:
        return None
    sheets = [(sheet.pk, sheet.revision, sheet.finished_at) for sheet in work.sheets]
    return sheets, work.consensus and work.consensus.agreed_at


def _pack(found: Findings) -> tuple[Any, ...]:
    """As plain values, which any later release can load."""
    rows = []
    for result, judged in found.judged:
        grades = [judgement.grade.value if judgement.grade else "" for judgement in judged.values()]
        rows.append((tuple(result or ()), grades))
    return rows, found.problems


def _unpack(packed: tuple[Any, ...], keys: list[str], by_grade: dict[str, Judgement]) -> Findings:
    rows, problems = packed
    found = Findings([], problems)
    for result, grades in rows:
        judged = {key: by_grade[grade] for key, grade in zip(keys, grades, strict=True)}
        found.judged.append((Result(*result) if result else None, judged))
    return found
