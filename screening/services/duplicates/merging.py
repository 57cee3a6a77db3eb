"""Merge and unmerge citations, when a person says whether two are one publication."""

from django.db.models import Q, QuerySet

from screening.errors import UserError
from screening.models import Citation, DuplicatePair, Event, Member, Project, Vote
from screening.queries import duplicates, pool
from screening.services.core import audit_log, locking
from screening.services.duplicates import merged_copies, merged_work
from screening.services.stopping import pool_changes
from screening.services.votes import outcomes

Verdict = DuplicatePair.Verdict


def merge(member: Member, first_id: int, second_id: int) -> int:
    """Make two citations one, under the earlier one's id. Returns the id of the other, which `unmerge` takes."""
    with locking.locked(member.project) as project:
        main_copy, copy = sorted(_main_copy_id(project, pk) for pk in (first_id, second_id))
        if main_copy == copy:
            raise UserError("These are already one citation.")
        # Remembered, so that its own copies leave with it if it is unmerged.
        for follower in Citation.objects.filter(duplicate_of=copy).values_list("id", flat=True):
            _set_verdict(project, copy, follower, Verdict.SAME)
        _set_verdict(project, main_copy, copy, Verdict.SAME)

        before = _study_links(main_copy, copy)
        referrals = list(project.referrals.filter(citation=copy).values_list("id", flat=True))
        takes_pilot = Citation.objects.filter(pk=main_copy, pilot=None).exists() and _in_a_pilot(copy)
        merged_copies.set_main_copies({copy: main_copy})
        after = dict(Citation.objects.filter(pk__in=before).values_list("id", "report_of"))
        links = [[pk, main, after[pk]] for pk, main in before.items() if main != after[pk]]
        merged_copies.reconcile(project, [main_copy])
        outcomes.settle(project, [copy])
        summary = f"Merged citation {copy} into {main_copy}"
        audit_log.record(
            project, member, Event.Kind.MERGE, summary, copy, links=links, referrals=referrals, pilot=takes_pilot
        )
        pool_changes.changed(project)
        return copy


def unmerge(member: Member, copy_id: int) -> int:
    """Make a duplicate a citation again, with the work done on it before the merge. Returns the main copy it left."""
    with locking.locked(member.project) as project:
        main_copy = duplicates.merged(project).filter(pk=copy_id).values_list("duplicate_of", flat=True).first()
        if main_copy is None:
            raise UserError("This citation is not merged into another.")
        same = project.duplicate_pairs.filter(verdict=Verdict.SAME)
        followers = list(same.filter(first=copy_id, second__duplicate_of=main_copy).values_list("second", flat=True))
        leaving = [copy_id, *followers]
        same.filter(Q(first__in=leaving) ^ Q(second__in=leaving)).update(verdict=Verdict.DIFFERENT)
        _set_verdict(project, main_copy, copy_id, Verdict.DIFFERENT)

        Citation.objects.filter(pk=copy_id).update(duplicate_of=None)
        Citation.objects.filter(pk__in=followers).update(duplicate_of=copy_id)
        for model in merged_work.WORK:
            model.objects.filter(citation=main_copy, origin__in=leaving).update(citation=copy_id)
        _restore_replaced_votes(main_copy)
        _restore_replaced_votes(copy_id)
        _give_back(project, main_copy, copy_id)
        merged_copies.reconcile(project, [main_copy, copy_id])
        outcomes.settle(project, [main_copy, copy_id])
        summary = f"Unmerged citation {copy_id} from {main_copy}"
        audit_log.record(project, member, Event.Kind.MERGE, summary, copy_id, unmerged=True)
        pool_changes.changed(project)
        return main_copy


def decide(member: Member, pair_id: int, verdict: Verdict) -> None:
    """Settle a doubtful pair, or with `OPEN` take back what was decided."""
    with locking.locked(member.project) as project:
        pair = project.duplicate_pairs.filter(pk=pair_id).first()
        if pair is None:
            raise UserError("This project has no such pair.")
        if pair.verdict == verdict:
            return
        if Verdict.OPEN not in (pair.verdict, verdict):
            raise UserError("A colleague has just decided this pair the other way.")
        left = _main_copy_id(project, pair.first_id)
        right = _main_copy_id(project, pair.second_id)
        if left != right:  # either may have been merged meanwhile, so restate the pair with their main copies
            _pairs_of(project, left, right).exclude(pk=pair_id).delete()
            project.duplicate_pairs.filter(pk=pair_id).update(first=min(left, right), second=max(left, right))
        if verdict == Verdict.SAME and left != right:
            merge(member, left, right)
        elif verdict == Verdict.DIFFERENT:
            if left == right:
                raise UserError("These two have been merged meanwhile. Unmerge them to keep them apart.")
            audit_log.record(project, member, Event.Kind.MERGE, f"Kept citations {left} and {right} apart", right)
        elif pair.verdict == Verdict.SAME and left == right:
            unmerge(member, pair.second_id)
        elif verdict == Verdict.OPEN:
            audit_log.record(project, member, Event.Kind.MERGE, f"Reopened the pair of {left} and {right}", right)
        project.duplicate_pairs.filter(pk=pair_id).update(verdict=verdict)


def _main_copy_id(project: Project, citation_id: int) -> int:
    main_copy = pool.main_copy(project, citation_id).pk
    if not pool.citations(project).filter(pk=main_copy).exists():
        raise UserError(f"Citation {citation_id} belongs to an import that is not in the project.")
    return main_copy


def _pairs_of(project: Project, one: int, other: int) -> QuerySet[DuplicatePair]:
    """The stored pairs of these two citations, in either order."""
    return project.duplicate_pairs.filter(first__in=[one, other], second__in=[one, other])


def _set_verdict(project: Project, first: int, second: int, verdict: Verdict) -> None:
    """Where the verdict is `SAME`, `second` was merged into `first`."""
    pair = _pairs_of(project, first, second).first() or DuplicatePair(project=project)
    pair.first_id = first
    pair.second_id = second
    pair.verdict = verdict
    pair.save()


def _restore_replaced_votes(citation_id: int) -> None:
    """Make votes current again if the vote that replaced them, cast after the merge, is now on the other copy."""
    replaced = Vote.objects.filter(citation=citation_id, replaced_by__isnull=False).exclude(merged_work.OBJECTION)
    replaced.exclude(replaced_by__citation=citation_id).update(is_current=True, replaced_by=None)


def _study_links(*ids: int) -> dict[int, int | None]:
    """Every report of these citations' studies, with its main report."""
    mains = {main or pk for pk, main in Citation.objects.filter(pk__in=ids).values_list("id", "report_of")}
    return dict(Citation.objects.filter(Q(pk__in=mains) | Q(report_of__in=mains)).values_list("id", "report_of"))


def _in_a_pilot(citation_id: int) -> bool:
    return Citation.objects.filter(pk=citation_id, pilot__isnull=False).exists()


def _give_back(project: Project, main_copy: int, copy_id: int) -> None:
    """Return to the copy the referrals, pilot place and study links that the merge's audit log entry lists."""
    merged = project.events.filter(kind=Event.Kind.MERGE, citation=copy_id, detail__has_key="links").last()
    taken = merged.detail if merged else {}
    project.referrals.filter(pk__in=taken.get("referrals", []), citation=main_copy).update(citation=copy_id)
    if taken.get("pilot"):
        merged_copies.move_pilot(main_copy, copy_id)
    _restore_study_links(project, copy_id, taken.get("links", []))


def _restore_study_links(project: Project, copy_id: int, links: list[list[int]]) -> None:
    """Each link is a report, and its main report before and after the merge. Any change since leaves them all alone."""
    involved = {pk for link in links for pk in link if pk}
    report_of = dict(pool.citations(project).filter(pk__in=involved).values_list("id", "report_of"))
    report_of[copy_id] = None
    if not involved <= report_of.keys():  # one has been merged, or has left the project
        return
    if any(report_of[pk] != after for pk, _, after in links):
        return
    main_reports = involved - {pk for pk, _, _ in links}
    if any(report_of[pk] for pk in main_reports):  # one has joined another study
        return
    for pk, before, _ in links:
        Citation.objects.filter(pk=pk).update(report_of=before)
