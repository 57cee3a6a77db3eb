"""Settle what a study's sheets differ on. The sheets themselves are never changed."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.models import Member
from screening.rules.wording import counted
from screening.services.core import locking
from sentences.models import Consensus, StudyForm
from sentences.queries.extraction import agreed, comparing, progress
from sentences.queries.extraction.progress import StudyWork
from sentences.rules.extraction import changes, comparison, matching, review
from sentences.rules.extraction.answers import Answer, Answers, is_answered
from sentences.rules.extraction.changes import Change, Receipt
from sentences.rules.extraction.comparison import Comparison, Point
from sentences.rules.extraction.definition import Field
from sentences.services.extraction import log


def decide(member: Member, form: StudyForm, citation_id: int, sent: Sequence[Change]) -> Receipt:
    """Take decisions, and matches of arms and outcomes. An empty answer takes one back."""
    with _opened(member, form, citation_id) as (work, consensus):
        before = (dict(consensus.matches), dict(consensus.decisions))
        receipt = Receipt()
        compared = comparing.compare(work, consensus)
        points = compared.points
        for change in sent:
            # A match, or a decision such as how an outcome is reported, may have brought up this question.
            is_match = change.key.startswith("match/")
            if not is_match and change.key not in points:
                points = comparing.compare(work, consensus).points
            try:
                if is_match:
                    _match(consensus, compared, change)
                    compared = comparing.compare(work, consensus)
                    points = compared.points
                else:
                    _decide(member, consensus, points.get(change.key), change, receipt)
            except UserError as error:
                receipt.refusals[change.key] = str(error)
        if before != (consensus.matches, consensus.decisions):
            if work.is_agreed:
                raise UserError("This consensus has been agreed. Reopen it to save further changes.")
            changes.check_size(consensus.decisions)
            consensus.agreed_at = None
            consensus.save()
        return receipt


def agree(member: Member, form: StudyForm, citation_id: int) -> None:
    with _opened(member, form, citation_id) as (work, consensus):
        if work.is_agreed:
            return
        compared = comparing.compare(work, consensus)
        if compared.open_points:
            raise UserError(f"Not agreed: “{compared.open_points[0].label}” is still to be decided.")
        if agreed.lacks_subjects(work):
            raise UserError("Not agreed: this study has no results to judge until its extraction is done again.")
        errors = review.review(form.definition, compared.answers, agreed.subjects(work)).errors
        if errors:
            raise UserError(f"Not agreed: mend what is marked first. {next(iter(errors.values()))}")
        consensus.answers = compared.answers
        consensus.revisions = work.sheet_revisions
        consensus.agreed_by = member
        consensus.agreed_at = timezone.now()
        consensus.save()
        differences = sum(point.differs for point in compared.points.values())
        summary = f"Agreed the consensus, with {counted(differences, 'difference')} settled"
        log.record(member, form, summary, work.id, purpose=form.purpose, differences=differences)


def reopen(member: Member, form: StudyForm, citation_id: int) -> None:
    """Its decisions stay."""
    with _opened(member, form, citation_id) as (work, consensus):
        if work.is_agreed:
            consensus.agreed_at = None
            consensus.save(update_fields=["agreed_at"])
            log.record(member, form, "Reopened the consensus", work.id)


def reopen_those_without(lead: Member, form: StudyForm, returned: Collection[Field]) -> None:
    """Under the lock, when questions are brought back. A consensus that was agreed meanwhile lacks their answers."""
    wanted = {(field.scope.value, field.key) for field in returned}
    sheets = form.sheets.values_list("number", "answers").iterator()
    on_sheet = {str(number): _answered(answers) & wanted for number, answers in sheets}
    lacking = []
    for pk, numbers, answers in form.consensuses.exclude(agreed_at=None).values_list("id", "sheets", "answers"):
        given = {question for number in numbers.split() for question in on_sheet.get(number, ())}
        if given - _answered(answers):
            lacking.append(pk)
    reopen_for_returned_answers(lead, form, lacking)


def reopen_for_returned_answers(lead: Member, form: StudyForm, consensus_ids: Collection[int]) -> None:
    """Under the lock. Their decisions stay."""
    if consensus_ids:
        Consensus.objects.filter(pk__in=consensus_ids).update(agreed_at=None)
        studies = counted(len(consensus_ids), "study", "studies")
        log.record(lead, form, f"Reopened the consensus on {studies}, to take in the answers that were brought back")


def _answered(answers: Answers) -> set[tuple[str, str]]:
    """The scope and key of each field that has an answer, for any arm, outcome or result."""
    return {(key.partition("/")[0], key.rpartition("/")[2]) for key, answer in answers.items() if is_answered(answer)}


@contextmanager
def _opened(member: Member, form: StudyForm, citation_id: int) -> Iterator[tuple[StudyWork, Consensus]]:
    access.require(member, Action.SCREEN)
    with locking.locked(member.project):
        form.refresh_from_db()
        work = progress.of_study(form, citation_id)
        if not work.may_settle(member):
            raise PermissionDenied("Only those who worked on this study, a lead or an adjudicator can settle it.")
        if not work.has_consensus_stage:
            raise UserError("Consensus starts once two people have finished this study, and nobody has it open.")
        yield work, comparing.consensus_of(work)


def _decide(member: Member, consensus: Consensus, point: Point | None, change: Change, receipt: Receipt) -> None:
    if point is None:
        raise UserError(f"The consensus has no question “{change.key[:100]}”.")
    field = point.question.field
    answer = changes.checked(field, change.answer)
    if field is comparison.KEEP and answer and answer.get("value") not in ("yes", "no"):
        raise UserError("Answer “yes” to keep it, or “no” to leave it out.")
    if answer.get("not_reported") and field.essential and not field.optional:
        raise UserError("This needs an answer. It cannot be Not reported.")

    decision = consensus.decisions.get(change.key)
    present: Answer = decision["answer"] if decision and decision["over"] == point.over else {}
    if changes.clashes(change, answer, present):
        receipt.clashes[change.key] = present
    elif not answer:
        consensus.decisions.pop(change.key, None)
    elif answer != present:
        consensus.decisions[change.key] = {"answer": answer, "by": member.name, "over": point.over}


def _match(consensus: Consensus, compared: Comparison, change: Change) -> None:
    match = next((each for each in compared.matches if each.key == change.key), None)
    partner = change.answer.get("value", "")
    if match is None or partner not in ("", matching.APART, *match.candidates):
        raise UserError("These cannot be matched. Reload the page.")
    # One arm is one arm: whatever else in this sheet was matched with it gives way.
    same_sheet = change.key.rpartition("/")[0] + "/"
    for key, other in list(consensus.matches.items()):
        if key == change.key or (key.startswith(same_sheet) and other == partner != matching.APART):
            del consensus.matches[key]
    if partner:
        consensus.matches[change.key] = partner
