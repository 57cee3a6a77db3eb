"""Counting patterns of votes in the database gives what going through each citation gives."""

import random

import pytest

from screening import access
from screening.models import Source, Vote
from screening.queries.votes import independence, patterns
from screening.queries.votes.patterns import Voter
from screening.services.duplicates import merging
from screening.services.projects import project_setup
from tests.factories import citations, record, vote
from tests.imports.helpers import imported


def counted(team):
    found = patterns.count(team.lead, independence.votes(team.project.pk, "abstract"))
    return found.visible + found.hidden


def test_citations_with_the_same_votes_are_counted_together(team):
    project_setup.change(team.lead, abstract_reviewers=2)
    *alike, changed, lone = citations(team.project, 4)
    for row in (*alike, changed):
        vote(team.ann, row, "include")
        vote(team.bo, row, "exclude")
    vote(team.bo, changed, "include")  # after seeing Ann's vote, so the first one stands here
    vote(team.bo, lone, "maybe")
    lone.votes.update(saw_model_answer=True)
    disagreement = (Voter(team.ann.pk, "include", False, False), Voter(team.bo.pk, "exclude", False, False))
    assert counted(team) == {disagreement: 3, (Voter(team.bo.pk, "maybe", imported=False, advised=True),): 1}


def test_votes_on_an_undone_import_are_left_out(team):
    [kept] = citations(team.project, 1)
    [undone] = citations(team.project, [record(1)])
    vote(team.ann, kept, "include")
    vote(team.ann, undone, "include")
    Source.objects.filter(pk=undone.source_id).update(status=Source.Status.UNDONE)
    assert counted(team).total() == 1


@pytest.mark.parametrize("blind", [True, False])
def test_any_history_is_counted_as_it_would_be_one_by_one(team, blind):
    chance = random.Random(1)
    project_setup.change(team.lead, abstract_reviewers=2, blind=blind)
    votes = '{""Cy""=>""Included""}'
    imported(team.lead, f'title,notes\nInvented trial,"RAYYAN-INCLUSION: {votes}"\n'.encode(), decisions=True)
    rows = citations(team.project, 24)
    team.project.refresh_from_db()
    for row in rows:
        for member in chance.choices([team.ann, team.bo, team.lead], k=chance.randint(1, 3)):
            vote(member, row, chance.choice(["include", "exclude", "maybe"]))
            if chance.random() < 0.15:
                vote(member, row, "withdrawn")
    for first, second in (rows[:2], rows[2:4]):
        merging.merge(team.lead, first.pk, second.pk)
    Vote.objects.filter(pk__in=list(Vote.objects.values_list("id", flat=True))[::3]).update(saw_model_answer=True)

    history = independence.votes(team.project.pk, "abstract")
    with_hidden_votes = history.exclude(pk__in=access.visible(team.lead, history)).values("citation")
    found = patterns.count(team.lead, history)
    assert found.visible == patterns.one_by_one(history.exclude(citation__in=with_hidden_votes))
    assert found.hidden == patterns.one_by_one(history.filter(citation__in=with_hidden_votes))
    assert bool(found.hidden) == blind
    assert any(voter.imported for pattern in counted(team) for voter in pattern)
