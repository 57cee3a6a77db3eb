"""The steps of screening. Whatever can be undone is done, undone, checked and done again."""

from contextlib import ExitStack, suppress

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from screening.errors import UserError
from screening.learning.votes import SecondVotes
from screening.models import RecordCorrection, Source, Stage
from screening.queries import pool, remembered
from screening.queries.votes import conflicts, readings
from screening.rules.consensus import OPEN, UNSETTLED, Decision, State
from screening.services.duplicates import corrections, merging
from screening.services.fulltext import assessing
from screening.services.imports import sources
from screening.services.projects import project_setup
from screening.services.ranking import refreshing
from screening.services.stopping import stop_control
from screening.services.votes import assignment, bulk_actions, known_studies, pilots, voting
from screening.services.votes import conflicts as resolving
from tests import factories
from tests.factories import record, work
from tests.imports.helpers import imported
from tests.reports.sums import check_that_the_boxes_add_up
from tests.routes import rolled_back
from tests.state_machine import observations
from tests.state_machine.observations import check_alike

PAPERS = 14

which = st.integers(0, 99)  # picks one of whatever there is to pick from
reviewers = st.sampled_from(["ann", "bo", "lead"])
opinions = st.sampled_from([Decision.INCLUDE, Decision.EXCLUDE, Decision.INCLUDE, Decision.MAYBE])
final_decisions = st.sampled_from([Decision.INCLUDE, Decision.EXCLUDE])
stages = st.sampled_from(Stage)
ways = st.sampled_from([SecondVotes.TARGETED, SecondVotes.NONE, SecondVotes.ALL])


def pick(rows, number):
    ids = list(rows.order_by("id").values_list("id", flat=True))
    return ids[number % len(ids)] if ids else None


def invented_paper(number):
    return record(number, relevant=number % 3 == 0)


def export_file(labels):
    """A table of the papers with these numbers, each with another tool's label."""
    lines = ["title,abstract,authors,year,doi,label"]
    for number, label in labels.items():
        paper = invented_paper(number)
        lines.append(f'{paper.title},"{paper.abstract}","{paper.authors[0]}",{paper.year},{paper.doi},{label}')
    return "\n".join(lines).encode()


class Screening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())
        self.team = factories.team()
        self.lead = self.team.lead
        self.project = self.team.project
        self.stamped = {}  # by stamp, the rows that a remembered query could have read under it
        self.last_copied = None  # every row of the site, when an archive was last checked
        self.reason = self.project.reasons.first().pk

    def teardown(self):
        self.cleanup.close()

    def do_undo_do(self, do, undo, observe=observations.review_and_methods):
        """`undo` is given what `do` returned. Many steps are rightly refused in many states."""
        before = observe(self.lead)
        try:
            done = do()
        except UserError:
            return
        self.let_the_workers_catch_up()
        undo(done)
        self.let_the_workers_catch_up()
        check_alike(before, observe(self.lead))
        do()
        self.let_the_workers_catch_up()

    def let_the_workers_catch_up(self):
        self.nothing_remembered_goes_stale()
        work()
        self.nothing_remembered_goes_stale()

    @initialize(way=ways)
    def begin(self, way):
        project_setup.change(self.lead, second_votes=way)
        imported(self.lead, export_file(dict.fromkeys(range(10), "")))
        self.screen_together(count=4)

    @rule(count=st.integers(1, 3))
    def screen_together(self, count):
        for member in (self.team.ann, self.team.bo):
            for pk in assignment.assign(member, count):
                factories.vote(member, pk, "include" if pk % 2 else "exclude")
        work()

    @rule(reviewer=reviewers, number=which, decision=opinions, stage=stages)
    def vote(self, reviewer, number, decision, stage):
        member = getattr(self.team, reviewer)
        if pk := pick(pool.at_stage(self.project, stage), number):
            self.do_undo_do(
                lambda: voting.cast(member, pk, voting.Ballot(decision, stage, self.reason)),
                lambda cast: voting.cast(member, pk, voting.Ballot(Decision.WITHDRAWN, stage, undoes=cast.pk)),
            )

    @rule(number=which, decision=final_decisions, stage=stages)
    def make_a_final_decision(self, number, decision, stage):
        def resolve(decision):
            newest = conflicts.newest_vote(self.lead, stage, pool.main_copy(self.project, pk))
            resolving.resolve(self.lead, pk, voting.Ballot(decision, stage, self.reason), newest.pk)

        voted_on = pool.at_stage(self.project, stage).exclude(**{f"{stage}_state__in": OPEN})
        if pk := pick(voted_on.exclude(**{f"{stage}_state": f"{decision}d"}), number):
            self.do_undo_do(lambda: resolve(decision), lambda _: resolve(Decision.WITHDRAWN))

    @rule(number=which, kind=st.sampled_from(["include", "exclude"]))
    def decide_from_the_library(self, number, kind):
        chosen = pool.citations(self.project).filter(pk=pick(pool.citations(self.project), number))
        self.do_undo_do(
            lambda: bulk_actions.start(self.lead, chosen, kind),
            lambda action: bulk_actions.undo(self.lead, action.pk),
        )

    @rule(labels=st.dictionaries(st.integers(0, PAPERS), st.sampled_from(["1", "0", ""]), min_size=1, max_size=4))
    def import_a_file(self, labels):
        self.do_undo_do(
            lambda: imported(self.lead, export_file(labels), label_column="label", again=True),
            lambda source: sources.undo(self.lead, source),
        )

    @rule(number=which)
    def undo_an_import(self, number):
        if pk := pick(self.project.sources.filter(status=Source.Status.DONE), number):
            before = observations.review_and_methods(self.lead)
            for step in (sources.undo, sources.redo):
                step(self.lead, Source.objects.get(pk=pk))
                work()
            check_alike(before, observations.review_and_methods(self.lead))
            if pk != pick(self.project.sources, 0):  # without the first there would be little left to do
                sources.undo(self.lead, Source.objects.get(pk=pk))
                work()

    @rule(number=which)
    def restore_an_import(self, number):
        if pk := pick(self.project.sources.filter(status=Source.Status.UNDONE), number):
            self.do_undo_do(
                lambda: sources.redo(self.lead, Source.objects.get(pk=pk)),
                lambda _: sources.undo(self.lead, Source.objects.get(pk=pk)),
            )

    @rule(first=which, second=which)
    def merge(self, first, second):
        pair = [pick(pool.citations(self.project), number) for number in (first, second)]
        self.do_undo_do(lambda: merging.merge(self.lead, *pair), lambda copy: merging.unmerge(self.lead, copy))

    @rule(number=which)
    def unmerge(self, number):
        if pk := pick(pool.at_stage(self.project, Stage.ABSTRACT, State.DUPLICATE), number):
            merging.unmerge(self.lead, pk)
            work()

    @rule(number=which)
    def correct_a_title(self, number):
        if pk := pick(pool.citations(self.project).exclude(reference__title="Corrected"), number):
            self.do_undo_do(
                lambda: corrections.correct(self.lead, pk, {"title": "Corrected"}),
                lambda _: corrections.restore(self.lead, pk, RecordCorrection.Field.TITLE),
            )

    @rule(number=which)
    def mark_a_known_study(self, number):
        if pk := pick(pool.unread(self.project), number):
            self.do_undo_do(lambda: known_studies.mark(self.lead, [pk]), lambda _: known_studies.unmark(self.lead, pk))

    @rule(first=which, second=which)
    def link_two_reports(self, first, second):
        pair = [pick(pool.at_stage(self.project, Stage.FULLTEXT), number) for number in (first, second)]
        if all(pair):
            with suppress(UserError):
                assessing.link(self.lead, *pair)

    @rule(size=st.integers(1, 3))
    def start_or_close_a_pilot(self, size):
        with suppress(UserError):
            if open_pilot := self.project.pilots.filter(closed_at=None).first():
                pilots.close(self.lead, open_pilot)
            else:
                pilots.start(self.lead, size, [self.team.ann.pk, self.team.bo.pk])
        work()

    @rule(
        change=st.sampled_from(
            [
                ("second_votes", SecondVotes.NONE, SecondVotes.ALL),
                ("second_votes", SecondVotes.TARGETED, SecondVotes.ALL),
                ("fulltext_reviewers", 1, 2),
                ("recall_target", 0.95, 0.9),
                ("blind", True, False),
            ]
        )
    )
    def change_a_setting(self, change):
        name, one, other = change
        old = getattr(self.project, name)
        new = other if old == one else one
        self.do_undo_do(
            lambda: project_setup.change(self.lead, **{name: new}),
            lambda _: project_setup.change(self.lead, **{name: old}),
            observe=observations.review,  # the methods rightly report both changes
        )

    def settle_everything(self):
        for pilot in self.project.pilots.filter(closed_at=None):
            pilots.close(self.lead, pilot)
        unsettled = pool.at_stage(self.project, Stage.ABSTRACT, State.PARTIAL, *UNSETTLED)
        if self.project.targeted:  # the stop itself settles what one reviewer has excluded
            unsettled = unsettled.filter(relevant=True) | unsettled.filter(abstract_state__in=UNSETTLED)
        voting.record_final_decision(
            self.lead, list(unsettled.values_list("id", flat=True)), voting.Ballot(Decision.EXCLUDE)
        )

    @rule()
    def settle_everything_and_stop(self):
        self.settle_everything()

        def stop():
            refreshing.request_estimate(self.lead)
            work()
            stop_control.stop(self.lead, "An invented reason")

        self.do_undo_do(stop, lambda _: stop_control.resume(self.lead), observe=observations.review)

    @rule(size=st.integers(1, 2))
    def draw_an_audit(self, size):
        with suppress(UserError):
            stop_control.draw_audit(self.lead, size)

    @invariant()
    def the_boxes_add_up(self):
        self.project.refresh_from_db()
        check_that_the_boxes_add_up(self.lead)

    @invariant()
    def one_vote_of_two_settles_a_citation_only_under_a_stop(self):
        self.project.refresh_from_db()
        if self.project.targeted and not self.project.stopped_at:
            read_once = [reading.row for reading in readings.in_order(self.project) if reading.read_once]
            assert not pool.at_stage(self.project, Stage.ABSTRACT, State.EXCLUDED).filter(pk__in=read_once).exists()

    @invariant()
    def nobody_sees_a_hidden_vote(self):
        for member in (self.lead, self.team.ann, self.team.bo):
            assert not (member.is_blind and observations.hidden_votes_shown_to(member))

    @invariant()
    def nothing_remembered_goes_stale(self):
        for stamp_of, rows in (
            (remembered.review_stamp, observations.logged_rows()),
            (remembered.text_stamp, observations.pool_and_text(self.project)),
        ):
            stamp = repr(stamp_of(self.project))
            check_alike(self.stamped.setdefault(stamp, rows), rows)

    @invariant()
    def an_archive_is_an_exact_copy(self):
        rows = observations.all_rows()
        if rows == self.last_copied:  # the step was refused, or found nothing to do
            return
        self.last_copied = rows
        with rolled_back():
            copy = observations.copy_through_an_archive(self.project)
            check_alike(observations.review_and_methods(self.lead), observations.review_and_methods(copy))
