"""What awaits a member on one form. The agenda, the list of studies and "Next for me" all go by this."""

from screening.models import Member
from sentences.models import StudyForm
from sentences.queries.extraction import agreed, progress
from sentences.queries.extraction.progress import StudyWork


def ready(form: StudyForm, work: list[StudyWork]) -> list[StudyWork]:
    """Those that can be worked on. A form that judges results must wait until a study has been extracted."""
    if not form.definition.judges_results:
        return work
    extracted = progress.extracted(form.project)
    return [study for study in work if study.id in extracted]


def to_fill_in(member: Member, ready_work: list[StudyWork]) -> list[StudyWork]:
    """The studies on which the member has a sheet to finish, or could take one. Empty if none has anything to ask.

    A study with no result to judge is otherwise left in, since finding those takes several queries for each.
    """
    studies = [study for study in ready_work if study.to_do(member) or study.has_place_for(member)]
    return [] if all(map(agreed.lacks_subjects, studies)) else studies
