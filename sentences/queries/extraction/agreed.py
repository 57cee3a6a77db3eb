"""What the team has settled on for each study: its consensus, or the answers of its only extractor.

Any member may see all of it, since it exists only once everyone has finished with the study.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from more_itertools import chunked

from sentences.models import Consensus, Sheet
from sentences.queries.extraction import progress
from sentences.queries.extraction.progress import Status, StudyWork
from sentences.rules.bias import results
from sentences.rules.extraction import answers as stored
from sentences.rules.extraction import outline, study_data
from sentences.rules.extraction.answers import Answers
from sentences.rules.extraction.definition import Scope
from sentences.rules.extraction.study_data import StudyData

_CHUNK = 500


@dataclass(frozen=True)
class AgreedStudy:
    id: int  # of its main report
    reports: list[int]
    status: Status
    data: StudyData | None  # None until it is done
    independent: bool  # two or more did, and none could see another's answers first
    agreed_by: str  # who closed its consensus, if it had one


def read(work: Sequence[StudyWork]) -> list[AgreedStudy]:
    settled = answers(work)
    closers = Consensus.objects.filter(form__in={study.form for study in work})
    closed_by = dict(closers.values_list("id", "agreed_by__name"))
    found = []
    for study in work:
        data = None
        if study.id in settled:
            subjects = {each: each for each in stored.item_ids(settled[study.id], Scope.ASSESSED)}
            data = study_data.read(study.form.definition, settled[study.id], subjects)
        agreed_by = closed_by[study.consensus.pk] if study.consensus and study.is_agreed else ""
        found.append(AgreedStudy(study.id, study.reports, study.status, data, study.is_independent, agreed_by))
    return found


def answers(work: Sequence[StudyWork]) -> dict[int, Answers]:
    """As they are stored, by study, for those that are done."""
    return dict(each_answers(work))


def each_answers(work: Sequence[StudyWork]) -> Iterator[tuple[int, Answers]]:
    """The same, parsed one study at a time, for a reader that need not hold them all."""
    done = [study for study in work if study.status == Status.DONE]
    by_consensus = {study.consensus.pk: study.id for study in done if study.consensus and study.is_agreed}
    by_sheet = {study.sheets[0].pk: study.id for study in done if not study.is_agreed}
    for model, study_of in ((Consensus, by_consensus), (Sheet, by_sheet)):
        for ids in chunked(study_of, _CHUNK):
            for pk, settled in model.objects.filter(pk__in=ids).values_list("id", "answers").iterator():
                yield study_of[pk], settled


def subjects(work: StudyWork) -> outline.Subjects:
    """What a form's `ASSESSED` fields are asked about: results from the study's agreed extraction."""
    extraction = progress.extraction_form(work.form.project) if work.form.definition.judges_results else None
    if extraction is None:
        return {}
    settled = answers([progress.of_study(extraction, work.id)]).get(work.id, {})
    return {each.id: each.title for each in results.to_judge(work.form.definition, extraction.definition, settled)}


def lacks_subjects(work: StudyWork) -> bool:
    """Whether the form judges results, and this study has none yet."""
    return work.form.definition.judges_results and not subjects(work)
