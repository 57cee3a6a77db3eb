"""The guarantees of `find` and `fullest`. Every record here is invented."""

import csv
import gzip
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening import formats
from screening.formats.record import Record
from screening.matching import Doubt, find, fullest, grouping

PAPER = Record(
    title="Heated socks for chilblains in older men",
    authors=["Okafor, B."],
    journal="J Winter Med",
    year=2019,
    volume="12",
    pages="127-139",
)


def test_a_chain_does_not_join_conflicting_dois():
    matches = find([replace(PAPER, doi="10.5555/a"), PAPER, replace(PAPER, doi="10.5555/b")])
    assert (matches.groups, matches.doubtful) == ([[0, 1]], [Doubt(0, 2, "The DOIs differ")])


def test_a_chain_does_not_join_different_pages():
    assert find([PAPER, replace(PAPER, pages=""), replace(PAPER, pages="300-310")]).groups == [[0, 1]]


def test_a_pmid_ties_two_dois_for_all_their_copies():
    records = [replace(PAPER, doi=doi, pmid=pmid) for doi in ("10.5555/a", "10.5555/b") for pmid in ("", "7")]
    assert find(records).groups == [[0, 1, 2, 3]]


def test_old_records_are_not_compared_with_each_other():
    matches = find([PAPER, PAPER, Record(title="Knitting")], new_from=2)
    assert (matches.groups, matches.doubtful) == ([], [])


def test_a_new_record_joins_only_the_best_of_two_old_ones():
    matches = find([PAPER, replace(PAPER, pmid="7"), replace(PAPER, pmid="7")], new_from=2)
    assert (matches.groups, matches.doubtful) == ([[1, 2]], [Doubt(0, 1, "A new record matches both")])


def test_records_called_different_are_neither_merged_nor_queried_again():
    matches = find([PAPER] * 4, apart=[(1, 0)])
    assert (matches.groups, matches.doubtful) == ([[0, 2, 3]], [])


@pytest.mark.parametrize(
    "make",
    [
        lambda n: Record(title="Editorial", year=2000 + n % 20, volume=str(n), pages="1"),
        lambda n: Record(title=f"Talk {n}", doi="10.5555/meeting", issue="Suppl 1", pages=f"S{n}"),
        lambda n: replace(PAPER, pmid=str(n % 5 + 1)),
        lambda n: replace(PAPER, abstract="a" * (100 + n)),
    ],
    ids=["one title", "one DOI", "one file repeated", "one paper, never twice alike"],
)
def test_crowds_take_few_comparisons_for_each_record(make, monkeypatch):
    calls = []
    judge = grouping.judge
    monkeypatch.setattr(grouping, "judge", lambda a, b: calls.append(1) or judge(a, b))
    find(map(make, range(1000)))
    assert 0 < len(calls) < 20_000


def test_a_copy_is_found_in_a_crowd():
    crowd = [replace(PAPER, title="Editorial", volume=str(n + 1), pages="5") for n in range(300)]
    assert find([*crowd, replace(crowd[150], doi="10.5555/a")], new_from=300).groups == [[150, 300]]


variants = st.builds(
    replace,
    st.just(PAPER),
    title=st.sampled_from([PAPER.title, PAPER.title.upper(), f"Erratum: {PAPER.title}", "Editorial", ""]),
    pages=st.sampled_from(["127-139", "S4", ""]),
    doi=st.sampled_from(["", "10.5555/a", "10.5555/b"]),
    pmid=st.sampled_from(["", "", "1", "2"]),
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(variants, max_size=14), st.integers(0, 4), st.lists(st.tuples(*[st.integers(0, 13)] * 2), max_size=3))
def test_groups_keep_every_guarantee(records, new_from, apart):
    matches = find(iter(records), new_from=new_from, apart=apart)
    first = {member: group[0] for group in matches.groups for member in group}
    assert len(first) == sum(map(len, matches.groups))
    for group in matches.groups:
        members = [records[position] for position in group]
        dois = {record.doi for record in members if record.doi}
        assert group == sorted(group)
        assert group[1] >= new_from
        assert len({record.pmid for record in members if record.pmid}) <= 1
        assert len(dois) <= 1 or dois <= {record.doi for record in members if record.pmid}
    queried = [(a, b) for a, b, _ in matches.doubtful]
    assert len(queried) == len(set(queried))
    assert all(first.get(a, a) == a < b == first.get(b, b) for a, b in queried)
    for a, b in apart:
        ends = tuple(sorted((first.get(a, a), first.get(b, b))))
        assert a == b or (ends[0] != ends[1] and ends not in queried)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(), min_size=7, max_size=7))
def test_any_text_in_any_field_is_compared(texts):
    title, other, author, journal, volume, pages, abstract = texts
    odd = Record(title, abstract * 9, [author], journal, 2019, volume, volume, pages, pmid="7")
    assert find([odd, odd, replace(PAPER, title=title + other, pmid="7")]).groups[0][:2] == [0, 1]


def test_fullest_takes_the_best_of_each_field():
    first = replace(PAPER, title=PAPER.title.upper(), pages="127-39", record_id="a", extra={"note": "", "site": "x"})
    second = replace(PAPER, authors=["Okafor, B.", "Li, C."], doi="10.5555/a", extra={"note": "n", "site": "y"})
    third = replace(PAPER, title=PAPER.title + ".", abstract="Warm.", volume="12 (3)", year=2020, doi="10.5555/b")
    assert fullest([first, second, third]) == replace(
        second, abstract="Warm.", record_id="a", extra={"note": "n", "site": "x"}
    )
    assert first.extra == {"note": "", "site": "x"}


@pytest.mark.parametrize("kind", ["Retracted Publication", "Retracted publication", "Retracted"])
def test_fullest_keeps_a_retraction_however_a_database_spells_it(kind):
    copies = [replace(PAPER, publication_types=["Journal Article", "Review"]), replace(PAPER, publication_types=[kind])]
    assert fullest(copies).publication_types == [kind]


@pytest.mark.parametrize("name", ["asysd_diabetes", "sra_stroke", "sra_cytology_screening"])
def test_gold_sets_lose_no_study(shared, name):
    path = shared / "data" / "duplicates" / f"{name}.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        truth = [row["cluster"] for row in csv.DictReader(file)]
    matches = find(formats.read(path))
    assert all(len({truth[position] for position in group}) == 1 for group in matches.groups)
    assert sum(len(group) - 1 for group in matches.groups) >= 0.98 * (len(truth) - len(set(truth)))
    assert len(matches.doubtful) < 0.02 * len(truth)
