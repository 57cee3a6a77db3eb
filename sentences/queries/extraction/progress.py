"""How far each study has got with a form, and whose sheets a member may read. No answers are loaded here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet, TextChoices
from django.db.models.functions import Coalesce

from screening.models import Citation, Member, Project, Stage
from screening.queries import pool
from screening.queries.fulltext import studies
from screening.rules.consensus import State
from sentences.models import Consensus, Sheet, StudyForm


class Status(TextChoices):
    NOT_STARTED = "not_started", "Not started"
    IN_PROGRESS = "in_progress", "In progress"
    NEEDS_CONSENSUS = "needs_consensus", "Needs consensus"
    DONE = "done", "Done"


@dataclass
class StudyWork:
    """A study, with the work done on it for one form."""

    form: StudyForm
    reports: list[int]  # the main one first
    all_sheets: list[Sheet]
    consensus: Consensus | None = None  # of its present sheets, whether agreed or not

    @property
    def id(self) -> int:
        return self.reports[0]

    @cached_property
    def sheets(self) -> list[Sheet]:
        """Those that count. Nobody waits for someone who has left, or for a further sheet that was never begun."""
        kept = [sheet for sheet in self.all_sheets if not sheet.set_aside]
        finishers = {sheet.member_id for sheet in kept if sheet.finished_at}
        has_enough = len(finishers) >= self.form.reviewers
        return [sheet for sheet in kept if sheet.finished_at or _is_awaited(sheet, has_enough)]

    @property
    def places_left(self) -> int:
        return max(0, self.form.reviewers - len({sheet.member_id for sheet in self.sheets}))

    @property
    def all_finished(self) -> bool:
        return not self.places_left and all(sheet.finished_at for sheet in self.sheets)

    @property
    def finishers(self) -> list[Member]:
        return list(dict.fromkeys(sheet.member for sheet in self.sheets if sheet.finished_at))

    @property
    def is_independent(self) -> bool:
        return self.was_blind and not self.shared_suggestions

    @property
    def was_blind(self) -> bool:
        """Whether two or more have finished, and none could see another's answers first."""
        return len(self.finishers) > 1 and all(sheet.independent for sheet in self.sheets if sheet.finished_at)

    @property
    def shared_suggestions(self) -> bool:
        """Whether two who have finished both saw a language model's suggestions, and so may share its mistakes."""
        return len({sheet.member_id for sheet in self.sheets if sheet.finished_at and sheet.saw_suggestions}) > 1

    @property
    def has_consensus_stage(self) -> bool:
        return self.all_finished and len(self.sheets) > 1

    @property
    def sheet_numbers(self) -> str:
        return " ".join(str(sheet.number) for sheet in self.sheets)

    @property
    def sheet_revisions(self) -> str:
        return " ".join(str(sheet.revision) for sheet in self.sheets)

    @property
    def is_agreed(self) -> bool:
        """Whether a consensus stands."""
        if self.consensus is None or self.consensus.agreed_at is None:
            return False
        return self.all_finished and self.consensus.revisions == self.sheet_revisions

    @property
    def status(self) -> Status:
        if self.all_finished:
            return Status.DONE if len(self.sheets) == 1 or self.is_agreed else Status.NEEDS_CONSENSUS
        is_begun = any(sheet.revision or sheet.finished_at for sheet in self.sheets)
        return Status.IN_PROGRESS if is_begun else Status.NOT_STARTED

    def sheets_of(self, member: Member) -> list[Sheet]:
        """There are two where a member worked on two reports that have since been linked or merged."""
        return [sheet for sheet in self.sheets if sheet.member_id == member.pk]

    def to_do(self, member: Member) -> list[Sheet]:
        return [sheet for sheet in self.sheets_of(member) if not sheet.finished_at or self.has_new_questions(sheet)]

    def has_new_questions(self, sheet: Sheet) -> bool:
        """Whether the form has asked for more since the sheet was finished."""
        return sheet.finished_at is not None and sheet.form_revision < self.form.definition.last_question_added

    @property
    def awaits_new_answers(self) -> bool:
        return any(map(self.has_new_questions, self.sheets))

    def has_place_for(self, member: Member) -> bool:
        return member.screens and self.places_left > 0 and not self.sheets_of(member)

    def may_carry_on(self, member: Member, sheet: Sheet) -> bool:
        """Whether a member may take the place of this sheet's author, who is no longer there to change it."""
        author = sheet.member
        has_left = author.removed_at is not None or author.user_id is None or not author.screens
        has_own = any(each.member_id == member.pk for each in self.all_sheets)
        has_place = sheet in self.sheets or self.places_left > 0
        return member.screens and has_left and has_place and not has_own and sheet.revision > 0 and not sheet.set_aside

    def may_settle(self, member: Member) -> bool:
        return member.resolves or (member.screens and bool(self.sheets_of(member)))

    def awaits_settling_by(self, member: Member) -> bool:
        return self.status == Status.NEEDS_CONSENSUS and self.may_settle(member)

    def visible_to(self, member: Member) -> list[Sheet]:
        """The sheets whose answers a member may read. Every page, route and export goes through here."""
        if not member.is_blind or self.all_finished:
            return self.all_sheets
        return [sheet for sheet in self.all_sheets if sheet.member_id == member.pk]


def extraction_form(project: Project) -> StudyForm | None:
    return project.study_forms.filter(purpose=StudyForm.Purpose.EXTRACTION).first()


def of_included(form: StudyForm) -> list[StudyWork]:
    """Each study that is included at full text."""
    included = studies.included(form.project)
    further_reports = Citation.objects.filter(project=form.project, report_of__isnull=False)
    main_reports = dict(further_reports.values_list("id", "report_of"))
    sheets = _by_study(form.sheets.all())
    work = [StudyWork(form, reports, sheets[main_reports.get(reports[0]) or reports[0]]) for reports in included]
    return _with_consensus(work, form.consensuses.all())


def done(form: StudyForm) -> list[StudyWork]:
    return [study for study in of_included(form) if study.status == Status.DONE]


def extracted(project: Project) -> dict[int, StudyWork]:
    """The included studies whose extraction is done, by id."""
    form = extraction_form(project)
    return {study.id: study for study in done(form)} if form else {}


def of_study(form: StudyForm, citation_id: int) -> StudyWork:
    """The study that a citation belongs to, whether it is included or not."""
    citation = pool.main_copy(form.project, citation_id)
    main = citation.report_of_id or citation.pk
    reports = Citation.objects.filter(Q(pk=main) | Q(report_of=main))
    on_reports = form.sheets.filter(Q(citation__in=reports) | Q(citation__duplicate_of__in=reports))
    included = studies.grouped(_included(form.project).filter(pk__in=reports))
    work = StudyWork(form, included[0] if included else [citation.pk], _by_study(on_reports)[main])
    return _with_consensus([work], form.consensuses.filter(sheets=work.sheet_numbers))[0]


def is_included(work: StudyWork) -> bool:
    return _included(work.form.project).filter(pk=work.id).exists()


def hides_answers(member: Member) -> bool:
    """Whether blinding keeps any sheet from this member just now, on any study."""
    for form in member.project.study_forms.all():
        for main, sheets in _by_study(form.sheets.all()).items():
            visible = StudyWork(form, [main], sheets).visible_to(member)
            if any(sheet.revision and sheet not in visible for sheet in sheets):
                return True
    return False


def _included(project: Project) -> QuerySet[Citation]:
    return pool.at_stage(project, Stage.FULLTEXT, State.INCLUDED)


def _is_awaited(sheet: Sheet, has_enough: bool) -> bool:
    can_finish: bool = sheet.can_finish  # type: ignore[attr-defined]
    return can_finish and (sheet.revision > 0 or not has_enough)


def _by_study(sheets: QuerySet[Sheet]) -> dict[int, list[Sheet]]:
    """By the id of the study's main report."""
    study = Coalesce("citation__duplicate_of__report_of", "citation__duplicate_of", "citation__report_of", "citation")
    can_finish = Exists(Member.objects.awaited().filter(pk=OuterRef("member")))
    rows = sheets.defer("answers", "first_answers", "accepted").annotate(study=study, can_finish=can_finish)
    grouped: dict[int, list[Sheet]] = defaultdict(list)
    for sheet in rows.prefetch_related("member").order_by("number"):
        grouped[sheet.study].append(sheet)
    return grouped


def _with_consensus(work: list[StudyWork], consensuses: QuerySet[Consensus]) -> list[StudyWork]:
    by_sheets = {each.sheets: each for each in consensuses.defer("matches", "decisions", "answers")}
    for study in work:
        study.consensus = by_sheets.get(study.sheet_numbers)
    return work
