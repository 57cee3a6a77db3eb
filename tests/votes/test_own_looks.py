"""A reviewer who screens alone takes a blind second look at their own decisions."""

import pytest
from django.urls import reverse

from screening.errors import UserError
from screening.models import Citation, Referral, Stage
from screening.queries.reports import figures
from screening.queries.votes import reading_page
from screening.rules import methods
from screening.rules.consensus import Decision
from screening.services.imports import sources
from screening.services.projects import team as team_service
from screening.services.votes import assignment, notes, second_looks, voting
from tests.factories import citations, record, vote, work


@pytest.fixture
def alone(team, as_):
    """Ann has screened all 60, and wrongly excluded `missed`. The lead has asked for a second look."""
    rows = citations(team.project, 60)
    team.missed = rows[5]
    team.kept = rows[10]
    team.reason = team.project.reasons.first()
    for number, row in enumerate(rows):
        keeps = number % 5 == 0 and row != team.missed
        vote(team.ann, row, "include" if keeps else "exclude", reason_id=team.reason.pk)
    as_(team.lead).post(reverse("own_look", args=[team.project.pk]))
    work()
    return team


def look_again(team, citation, decision):
    """Vote as the reading page does."""
    assert citation.pk in assignment.assign(team.ann, 20)
    return vote(team.ann, citation, decision, may_replace=False)


def test_the_miss_comes_back_to_its_reviewer_alone_with_no_trace_of_the_vote(alone):
    notes.add_note(alone.ann, alone.missed.pk, "I excluded this")
    assert assignment.assign(alone.bo, 20) == []
    assert alone.missed.pk in assignment.assign(alone.ann, 20)
    [card] = reading_page.cards(alone.ann, [alone.missed.pk])
    assert card.occasion == "own_look"
    assert card.votes == []
    assert card.notes == []


def test_the_new_vote_replaces_the_old_and_the_methods_say_so(alone):
    look_again(alone, alone.missed, "include")
    assert alone.missed.abstract_state == "included"
    assert alone.missed.pk not in assignment.assign(alone.ann, 20)
    paragraph, _ = methods.write(figures.facts(alone.lead))
    assert "the same reviewer took a second look at 1 record" in paragraph
    assert "independently" not in paragraph


def test_excluding_it_again_keeps_the_reason(alone):
    look_again(alone, alone.missed, "exclude")
    assert alone.missed.abstract_reason == alone.reason


def test_an_include_that_is_now_excluded_becomes_a_maybe(alone):
    Referral.objects.all().delete()
    Referral.objects.create(project=alone.project, citation=alone.kept, member=alone.ann, kind="own_look")
    look_again(alone, alone.kept, "exclude")
    assert alone.kept.abstract_state == "maybe"


def test_assessing_the_full_text_is_no_second_look_at_the_abstract(alone):
    Referral.objects.all().delete()
    [report] = assignment.assign(alone.ann, 1, Stage.FULLTEXT)
    look = Referral.objects.create(project=alone.project, citation_id=report, member=alone.ann, kind="own_look")
    vote(alone.ann, report, "include", "fulltext")
    look.refresh_from_db()
    assert not look.done


def test_an_undo_restores_the_first_vote_and_brings_the_citation_back(alone):
    second = look_again(alone, alone.missed, "include")
    vote(alone.ann, alone.missed, Decision.WITHDRAWN, undoes=second.pk)
    assert alone.missed.abstract_state == "excluded"
    assert assignment.assign(alone.ann) == [alone.missed.pk]
    voting.cast(alone.ann, alone.missed.pk, voting.Ballot(Decision.INCLUDE, may_replace=False))


def test_one_round_is_finished_before_the_next(alone):
    with pytest.raises(UserError, match="under way"):
        second_looks.offer_own(alone.lead)


def test_nobody_inherits_it_from_a_reviewer_who_leaves(alone):
    team_service.remove(alone.lead, alone.ann)
    assert assignment.assign(alone.bo, 20) == []


def test_a_round_that_left_with_its_import_does_not_hold_up_the_next(alone):
    sources.undo(alone.lead, alone.missed.source)
    work()
    rows = citations(alone.project, [record(number, relevant=number % 5 == 0) for number in range(100, 110)])
    for number, row in enumerate(rows):
        vote(alone.ann, row, "exclude" if number % 5 else "include")
    second_looks.offer_own(alone.lead)
    work()
    assert set(assignment.assign(alone.ann, 20)) == {row.pk for row in rows}


def test_what_a_colleague_has_looked_at_does_not_dilute_a_reviewers_round(alone):
    chosen = set(alone.ann.referrals.values_list("citation", flat=True))
    alone.ann.referrals.all().delete()
    others = Citation.objects.exclude(pk__in=chosen)
    Referral.objects.bulk_create(
        Referral(project=alone.project, citation=row, member=alone.bo, kind="own_look", done=True)
        for row in others[:10]
    )
    second_looks.offer_own(alone.lead)
    work()
    exclusions = set(Citation.objects.filter(abstract_state="excluded").values_list("id", flat=True))
    assert set(alone.ann.referrals.values_list("citation", flat=True)) & exclusions == chosen & exclusions
