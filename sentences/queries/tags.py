"""Load citations' predictions and corrections.

That a citation has been tagged or corrected shows that someone included it. While it awaits a vote, a blind member
therefore gets only what was tagged before screening, which depends on no decision.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db.models import Q
from more_itertools import sliced

from screening import access
from screening.errors import UserError
from screening.models import Citation, Member, Reference, Stage
from screening.queries import id_lists, pool
from sentences.models import AbstractVersion, Correction
from sentences.rules import predictions, sentence_editing
from sentences.rules.corrections import Edit, Part
from sentences.rules.report import Report
from sentences.rules.tags import Tags, resolve

CHUNK = 500


def citation(member: Member, citation_id: int) -> Citation:
    """The copy that is screened, if the member may see all its tags."""
    found = pool.main_copy(member.project, citation_id)
    if not access.sees_colleagues(member, found, Stage.ABSTRACT):
        raise UserError("Screening is blind, so a citation's tags open only once its abstract has all its votes.")
    return found


def reports(citation_ids: Sequence[int], *, blind: bool = False) -> Iterator[Report]:
    """In no particular order. With `blind`, they hold only what was tagged before screening."""
    of_prediction = [f"citation__prediction__{name}" for name in ("digest", "before_screening", "result")]
    columns = "pk", "title", "abstract", *of_prediction
    for chunk in sliced(citation_ids, CHUNK):
        edits = {} if blind else _edits(chunk)
        rows = Reference.objects.filter(pk__in=id_lists.listed(chunk))
        for pk, title, abstract, digest, before_screening, result in rows.values_list(*columns):
            is_current = digest == predictions.digest(title, abstract)
            is_visible = before_screening or not blind
            yield Report(pk, title, abstract, result if is_current and is_visible else None, edits.get(pk, ()))


def of(citation: Citation) -> Tags:
    return next(reports([citation.pk])).tags


def for_reading(member: Member, citation_id: int) -> Tags:
    """For the reading page.

    Citations are tagged in the order of the ranking, so whether one is tagged yet hints at colleagues' votes. A blind
    member therefore gets tags only for a citation that they have been given to screen.
    """
    found = pool.main_copy(member.project, citation_id)
    if member.is_blind and not member.claims.filter(citation=found).exists():
        return resolve("", None)
    return next(reports([found.pk], blind=member.is_blind)).tags


def corrected(member: Member) -> list[int]:
    """The citations with corrected sentences that the member may see."""
    versions = AbstractVersion.objects.filter(citation__project=member.project, corrections__part=Part.SENTENCE)
    itself_or_a_duplicate = Q(pk__in=versions.values("citation")) | Q(pk__in=versions.values("citation__duplicate_of"))
    citations = pool.citations(member.project).filter(itself_or_a_duplicate).order_by("id")
    return [each.pk for each in citations if access.sees_colleagues(member, each, Stage.ABSTRACT)]


def training_lines(member: Member) -> Iterator[str]:
    """One project's corrections, on each text that any was made on, in the form that `siftwell train-tagger` reads."""
    for chunk in sliced(corrected(member), CHUNK):
        for _, edits in sorted(_edits(chunk).items()):
            for abstract in dict.fromkeys(edit.abstract for edit in edits):
                line = sentence_editing.lesson(resolve(abstract, None, edits))
                if line:
                    yield line


def _edits(citation_ids: Collection[int]) -> dict[int, list[Edit]]:
    """Newest first, with those made on each citation's duplicates, so merging and separating need move nothing."""
    ids = id_lists.listed(citation_ids)
    copies = Citation.objects.filter(Q(pk__in=ids) | Q(duplicate_of__in=ids))
    rows = AbstractVersion.objects.filter(citation__in=copies)
    versions = {
        pk: (copy, main_copy or copy, abstract)
        for pk, copy, main_copy, abstract in rows.values_list("id", "citation", "citation__duplicate_of", "abstract")
    }
    edits = defaultdict(list)
    columns = "id", "abstract_version", "part", "start", "end", "value", "replaces", "member__name", "at"
    corrections: Any = Correction.objects.filter(abstract_version__in=versions).order_by("-id").values_list(*columns)
    for pk, version, part, *rest in corrections:
        copy, main_copy, abstract = versions[version]
        edits[main_copy].append(Edit(pk, copy, part, abstract, *rest))
    return edits
