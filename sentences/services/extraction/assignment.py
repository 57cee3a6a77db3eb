"""Say who works on which study. An assignment is an empty sheet."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.db.models import Max

from screening import access
from screening.access import Action
from screening.errors import UserError
from screening.models import Member
from screening.rules.wording import counted
from screening.services.core import locking
from sentences.models import Sheet, StudyForm
from sentences.queries.extraction import agreed, progress, waiting
from sentences.queries.extraction.progress import StudyWork
from sentences.services.extraction import log, sight


def take(member: Member, form: StudyForm, citation_id: int) -> Sheet:
    """The member's own sheet on a study, which is made if the study has a place for them."""
    access.require(member, Action.SCREEN)
    with locking.locked(member.project):
        form.refresh_from_db()
        work = progress.of_study(form, citation_id)
        own = work.sheets_of(member)
        if own:
            return own[0]
        if not progress.is_included(work):
            raise UserError("Only a study that is included at full text can be worked on.")
        if not work.places_left:
            raise UserError("Colleagues have taken this study. A lead can hand it over to you.")
        return _give(form, [(work, member)])[0]


def take_next(member: Member, form: StudyForm) -> Sheet | None:
    """The member's own work first, and then a study that a colleague has begun, so that studies get done."""
    access.require(member, Action.SCREEN)
    with locking.locked(member.project):
        form.refresh_from_db()
        work = waiting.to_fill_in(member, waiting.ready(form, progress.of_included(form)))
        own = {sheet: study for study in work for sheet in study.to_do(member)}
        for sheet in sorted(own, key=_begun_first):
            if not agreed.lacks_subjects(own[sheet]):
                return sheet
        for study in sorted(work, key=lambda study: study.places_left):
            if study.has_place_for(member) and not agreed.lacks_subjects(study):
                return _give(form, [(study, member)])[0]
        return None


def share_out(
    lead: Member, form: StudyForm, member_ids: Collection[int], studies: Collection[int] | None = None
) -> int:
    """Fill the free places on these studies, or on all, giving each person about as many. Returns how many."""
    access.require(lead, Action.MANAGE)
    if not member_ids:
        raise UserError("Choose who should do the work.")
    with locking.locked(lead.project) as project:
        form.refresh_from_db()
        people = list(project.members.screeners().filter(pk__in=member_ids).order_by("id"))
        if len(people) < len(set(member_ids)):
            raise UserError("Only leads and reviewers in this project can be given studies.")
        work = progress.of_included(form)
        if not {report for study in work for report in study.reports}.issuperset(studies or ()):
            raise UserError("Only studies that are included at full text can be assigned.")
        load = Counter(sheet.member_id for study in work for sheet in study.sheets)
        given = []
        for study in work:
            if studies is None or set(study.reports).intersection(studies):
                free = [person for person in people if not study.sheets_of(person)]
                for person in sorted(free, key=lambda each: load[each.pk])[: study.places_left]:
                    load[person.pk] += 1
                    given.append((study, person))
        _give(form, given)
        for person, count in Counter(person for _, person in given).items():
            log.record(lead, form, f"Assigned {counted(count, 'study', 'studies')} to {person}")
        return len(given)


def set_aside(member: Member, sheet: Sheet) -> None:
    """Free a place on a study. The answers are kept, and return if their author is given the study again."""
    if sheet.member_id != member.pk:
        access.require(member, Action.MANAGE)
    with locking.locked(member.project):
        sheet.refresh_from_db()
        if sheet.set_aside:
            return
        if sheet.finished_at and not member.leads:
            raise UserError("Only a lead can set a finished sheet aside.")
        work = progress.of_study(sheet.form, sheet.citation_id)
        sight.note_shown([work])
        sheet.set_aside = True
        sheet.save(update_fields=["set_aside"])
        log.record(member, sheet.form, f"Took the study from {sheet.member}, keeping any answers", work.id)


def bring_back(lead: Member, sheet: Sheet) -> None:
    """Let a sheet count again, even if the study has filled its place since."""
    access.require(lead, Action.MANAGE)
    with locking.locked(lead.project):
        work = progress.of_study(sheet.form, sheet.citation_id)
        sight.note_shown([work])
        if Sheet.objects.filter(pk=sheet.pk, set_aside=True).update(set_aside=False):
            log.record(lead, sheet.form, f"Gave the study back to {sheet.member}", work.id)


def carry_on(member: Member, sheet: Sheet) -> Sheet:
    """Start from the answers of someone who has left, or who came with an archive. Theirs are set aside, unchanged."""
    access.require(member, Action.SCREEN)
    with locking.locked(member.project):
        sheet.refresh_from_db()
        work = progress.of_study(sheet.form, sheet.citation_id)
        if not work.may_carry_on(member, sheet):
            raise UserError(
                "You cannot carry on from these answers: their author is still in the project, "
                "or you have your own on this study, or it has no place for you."
            )
        sight.note_shown([work])
        Sheet.objects.filter(pk=sheet.pk).update(set_aside=True)
        [own] = _give(sheet.form, [(work, member)])
        own.answers = sheet.answers
        own.revision = 1
        # The answers bring with them whatever could have swayed their author.
        own.independent = sheet.independent
        own.saw_suggestions = sheet.saw_suggestions
        own.accepted = sheet.accepted
        own.save(update_fields=["answers", "revision", "independent", "saw_suggestions", "accepted"])
        log.record(member, sheet.form, f"Carried on from the answers of {sheet.member}", work.id)
        return own


def _begun_first(sheet: Sheet) -> tuple[bool, bool, int]:
    """Sheets under way, then empty ones, and last the finished ones that have new questions."""
    return sheet.finished_at is not None, not sheet.revision, sheet.number


def _give(form: StudyForm, places: Sequence[tuple[StudyWork, Member]]) -> list[Sheet]:
    last = form.sheets.aggregate(last=Max("number", default=0))["last"]
    returning: list[Sheet] = []
    new: list[Sheet] = []
    for study, member in places:
        earlier = next((sheet for sheet in study.all_sheets if sheet.member_id == member.pk), None)
        if earlier:
            returning.append(earlier)
            continue
        # Beside the colleague's, so that the two stay together if the study's reports are ever parted.
        citation_id = study.all_sheets[0].citation_id if study.all_sheets else study.id
        new.append(Sheet(form=form, number=last + len(new) + 1, citation_id=citation_id, member=member))
    Sheet.objects.filter(pk__in=[sheet.pk for sheet in returning]).update(set_aside=False)
    return returning + Sheet.objects.bulk_create(new)
