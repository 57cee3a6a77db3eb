import random

import pytest

from screening.errors import UserError
from screening.models import Citation, Document, DuplicatePair, Event, Reference, Source, Vote
from screening.queries import duplicates, pool
from screening.rules.consensus import Decision
from screening.services.duplicates import merging, possible_duplicates
from screening.services.imports import sources
from screening.services.votes import assignment, bulk_actions, conflicts, notes, voting
from tests.factories import citations, record, vote, work
from tests.imports.helpers import imported


@pytest.fixture
def ids(team):
    return [citation.pk for citation in citations(team.project, 4)]


def state(pk):
    return Citation.objects.get(pk=pk).abstract_state


def rule(member, pk, decision):
    voting.record_final_decision(member, [pk], voting.Ballot(Decision(decision)))


def snapshot():
    tables = [Citation.objects.all(), Reference.objects.all(), Vote.objects.filter(is_current=True)]
    return [list(rows.order_by("pk").values()) for rows in tables]


def test_a_merge_carries_everything_and_unmerging_puts_it_all_back(team):
    a, b = (c.pk for c in citations(team.project, [record(1, title="Short", year=None), record(2)]))
    vote(team.ann, b, "include")
    notes.add_note(team.ann, b, "A note")
    notes.add_tag(team.ann, b, "a tag")
    Document.objects.create(citation_id=b, origin_id=b, member=team.ann, file="x.pdf", name="x.pdf")
    before = snapshot()

    assert merging.merge(team.lead, b, a) == b
    kept = pool.citations(team.project).get()
    assert kept.pk == a
    assert kept.abstract_state == "included"
    assert kept.year == 2002
    assert kept.reference.title == record(2).title
    assert kept.sort_title == Citation.title_key(record(2).title)
    assert [rows.count() for rows in (kept.votes, kept.notes, kept.tags, kept.documents)] == [1] * 4
    assert [read.citation_id for read in pool.reading_order(team.project)] == [a]

    merging.unmerge(team.lead, b)
    assert snapshot() == before
    assert [rows.count() for rows in (kept.notes, kept.tags, kept.documents)] == [0] * 3
    assert Event.objects.filter(kind="merge").count() == 2


@pytest.mark.parametrize("acts", [(vote, vote), (vote, rule), (rule, vote), (rule, rule)])
@pytest.mark.parametrize(("second", "merged"), [("exclude", "conflict"), ("include", "included")])
def test_outcomes_that_disagree_raise_a_conflict_until_unmerged(team, ids, acts, second, merged):
    acts[0](team.lead, ids[0], "include")
    acts[1](team.lead, ids[1], second)
    before = snapshot()
    merging.merge(team.lead, *ids[:2])
    assert state(ids[0]) == merged
    merging.unmerge(team.lead, ids[1])
    assert snapshot() == before


def test_a_settled_conflict_stays_settled_and_the_copy_leaves_with_its_own_final_decision(team, ids):
    rule(team.lead, ids[0], "include")
    rule(team.lead, ids[1], "exclude")
    merging.merge(team.lead, *ids[:2])
    rule(team.lead, ids[0], "include")
    merging.merge(team.lead, ids[0], ids[2])
    assert state(ids[0]) == "included"
    merging.unmerge(team.lead, ids[1])
    assert [state(pk) for pk in ids[:3]] == ["included", "excluded", "duplicate"]


def reopened(team, pk):
    """A question that a lead holds open, although its one vote excludes it."""
    vote(team.ann, pk, "exclude")
    rule(team.lead, pk, "include")
    conflicts.resolve(team.lead, pk, voting.Ballot(Decision.MAYBE), Vote.objects.latest("id").pk)
    assert state(pk) == "conflict"


@pytest.mark.parametrize("which", [0, 1])
def test_a_reopened_question_stays_open_through_a_merge_and_back(team, ids, which):
    reopened(team, ids[which])
    before = snapshot()
    merging.merge(team.lead, *ids[:2])
    assert state(ids[0]) == "conflict"
    merging.unmerge(team.lead, ids[1])
    assert snapshot() == before


def test_a_reopened_question_stays_open_when_an_import_brings_its_duplicate(team, ids):
    reopened(team, ids[0])
    assert imported(team.lead, [record(0, relevant=True)]).duplicates == 1
    assert state(ids[0]) == "conflict"


@pytest.mark.parametrize("decided_meanwhile", [False, True])
def test_a_copy_leaves_with_the_final_decision_that_an_undone_bulk_action_gave_back(team, ids, decided_meanwhile):
    rule(team.lead, ids[1], "include")
    bulk_actions.undo(team.lead, bulk_actions.start(team.lead, Citation.objects.filter(pk=ids[1]), "exclude").pk)
    merging.merge(team.lead, *ids[:2])
    if decided_meanwhile:
        rule(team.lead, ids[0], "exclude")
    merging.unmerge(team.lead, ids[1])
    assert state(ids[1]) == "included"


def test_a_copy_leaves_with_the_votes_of_its_own_copies(team, ids):
    vote(team.ann, ids[2], "include")
    merging.merge(team.lead, ids[1], ids[2])
    merging.merge(team.lead, ids[0], ids[1])
    vote(team.ann, ids[0], "exclude")
    merging.unmerge(team.lead, ids[1])
    assert [state(pk) for pk in ids[:3]] == ["excluded", "included", "duplicate"]


def test_a_copy_leaves_with_its_own_copies(team, ids):
    merging.merge(team.lead, ids[1], ids[2])
    before = snapshot()
    merging.merge(team.lead, ids[0], ids[2])
    assert set(Citation.objects.filter(duplicate_of=ids[0]).values_list("id", flat=True)) == set(ids[1:3])
    merging.unmerge(team.lead, ids[1])
    assert snapshot() == before


@pytest.mark.parametrize(
    ("links", "after"),
    [({2: 1}, {2: 0}), ({1: 2, 3: 0}, {0: 2, 3: 2}), ({0: 1, 2: 1}, {2: 0}), ({0: 2, 1: 3}, {0: 2, 3: 2})],
)
def test_study_links_follow_a_merge_and_come_back(team, ids, links, after):
    for report, main in links.items():
        Citation.objects.filter(pk=ids[report]).update(report_of=ids[main])
    before = snapshot()
    merging.merge(team.lead, *ids[:2])
    linked = Citation.objects.exclude(report_of=None).values_list("id", "report_of")
    assert {ids.index(report): ids.index(main) for report, main in linked} == after
    merging.unmerge(team.lead, ids[1])
    assert snapshot() == before


def test_a_citation_merged_while_someone_reads_it_stays_theirs(team):
    a, b = (citation.pk for citation in citations(team.project, 2))
    assignment.claim(team.ann, "abstract", [assignment.Pick(b, "ranked")])
    merging.merge(team.lead, a, b)
    assert assignment.assign(team.bo) == []
    assert vote(team.ann, b, "include").chosen == "ranked"
    assert state(a) == "included"


def test_merging_twice_or_unmerging_a_main_copy_is_refused(team, ids):
    merging.merge(team.lead, *ids[:2])
    with pytest.raises(UserError, match="already one"):
        merging.merge(team.lead, *ids[:2])
    with pytest.raises(UserError, match="not merged"):
        merging.unmerge(team.lead, ids[0])


@pytest.mark.parametrize("seed", range(2))
def test_no_order_of_merges_and_undos_loses_a_study_or_a_vote(team, seed, monkeypatch):
    monkeypatch.setattr("screening.services.ranking.training.rank", lambda job: None)
    draw = random.Random(seed)
    for start in (0, 2, 4):
        citations(team.project, [record(start), record(start + 1)])
    cast = 0
    for _ in range(40):
        showing = list(pool.citations(team.project).order_by("id").values_list("id", flat=True))
        merged = list(pool.records(team.project).exclude(duplicate_of=None).order_by("id"))
        step = draw.choice(["vote", "merge", "merge", "unmerge", "turn"])
        if step == "vote" and showing:
            draw.choice([vote, rule])(team.lead, draw.choice(showing), draw.choice(["include", "exclude"]))
            cast += 1
        elif step == "merge" and len(showing) > 1:
            merging.merge(team.lead, *draw.sample(showing, 2))
        elif step == "unmerge" and merged:
            merging.unmerge(team.lead, draw.choice(merged).pk)
        else:
            source = draw.choice(Source.objects.order_by("id"))
            (sources.undo if source.status == "done" else sources.redo)(team.lead, source)
            work()

        main_copies = set(pool.citations(team.project).values_list("id", flat=True))
        for citation in pool.records(team.project):
            assert (citation.duplicate_of_id or citation.pk) in main_copies
            assert (citation.abstract_state == "duplicate") == bool(citation.duplicate_of_id)
        for each in Vote.objects.filter(member=team.lead):
            assert each.citation_id == (each.origin.duplicate_of_id or each.origin_id)
        assert Vote.objects.filter(member=team.lead).count() == cast


def to_check(team):
    return list(duplicates.doubtful(team.project).values_list("first", "second"))


def decide(team, first, second, verdict):
    pair = team.project.duplicate_pairs.get(first=first, second=second)
    merging.decide(team.lead, pair.pk, DuplicatePair.Verdict(verdict))


@pytest.fixture
def three_alike(team, ids):
    a, b, c, _ = ids
    possible_duplicates.add(team.project, [(first, second, "Alike") for first, second in [(a, b), (b, c), (a, c)]])
    return a, b, c


def test_two_citations_are_put_to_a_person_once_however_many_of_their_copies_were_paired(team, three_alike):
    a, b, c = three_alike
    decide(team, a, b, "same")
    assert to_check(team) == [(a, c)]
    decide(team, a, c, "different")
    assert to_check(team) == []
    decide(team, a, c, "open")
    assert to_check(team) == [(a, c)]
    decide(team, a, b, "open")
    assert to_check(team) == [(a, b), (b, c), (a, c)]


def test_a_merge_does_not_reopen_a_pair_that_was_kept_apart(team, three_alike):
    a, b, c = three_alike
    decide(team, b, c, "different")
    decide(team, a, b, "same")
    assert to_check(team) == []
    merging.unmerge(team.lead, b)
    assert to_check(team) == [(a, c)]
