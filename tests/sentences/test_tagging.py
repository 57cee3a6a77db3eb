import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from screening.errors import UserError
from screening.models import Job, ModelRun, Ranking, Reference
from screening.services.core import jobs
from screening.services.duplicates import corrections
from screening.services.votes import assignment
from sentences import tagger
from sentences.models import Prediction
from sentences.queries import backlog, tags
from sentences.services import tagging
from tests.factories import vote, work
from tests.mock_tagger import ABSTRACT, invented_tag
from tests.sentences.helpers import cell


def tagged():
    return set(Prediction.objects.values_list("citation", flat=True))


def tag_only(team, **options):
    team.project.jobs.filter(kind="rank").delete()
    work(**options)


def highlights(client, citation):
    return client.get(reverse("highlights", args=[citation.project_id, citation.pk])).json()


def test_only_an_included_citation_is_tagged(team, store):
    kept, dropped, _ = store(ABSTRACT, ABSTRACT, ABSTRACT, include=False)
    vote(team.ann, kept, "include")
    vote(team.ann, dropped, "exclude")
    tag_only(team)
    assert tagged() == {kept.pk}
    assert not backlog.untagged_includes(team.project).exists()


def test_a_changed_abstract_never_shows_old_tags_and_is_tagged_again(team, study, as_):
    Reference.objects.filter(pk=study.pk).update(abstract="We saw 30 adults.")
    assert not tags.of(study).tagged
    assert "being tagged" in as_(team.observer).get(reverse("evidence", args=[team.project.pk])).text
    work()
    assert cell(study, "sample_size").value == 30


def test_a_new_tagger_retags_while_the_old_tags_still_show(team, study, monkeypatch):
    monkeypatch.setattr(tagger, "VERSION", "next")
    assert tags.of(study).tagged
    assert tagging.catch_up(team.project)[0] == 1
    work()
    assert Prediction.objects.get().version == "next"


def test_a_broken_tagger_leaves_screening_alone_and_can_be_retried(team, store, as_, monkeypatch):
    def broken(*_):
        raise UserError("The weights are missing.")

    monkeypatch.setattr(tagger, "tag", broken)
    store(ABSTRACT)
    [unread] = store(ABSTRACT, include=False)
    work(may_fail=True)
    assert assignment.assign(team.ann) == [unread.pk]
    page = as_(team.lead).get(reverse("evidence", args=[team.project.pk])).text
    job = Job.objects.get(kind=tagging.INCLUDED)  # looking queued no second one
    retry = reverse("retry_job", args=[team.project.pk, job.pk])
    assert "The weights are missing." in page
    assert retry in page

    monkeypatch.setattr(tagger, "tag", invented_tag)
    as_(team.lead).post(retry)
    work()
    assert tagging.catch_up(team.project) == (0, None)


def test_an_abstract_that_breaks_the_tagger_holds_up_no_other(team, store, monkeypatch):
    monkeypatch.setattr(tagger, "tag", lambda text, title: invented_tag(text) if text == ABSTRACT else 1 / 0)
    bad, good = store("Poison.", ABSTRACT)
    work(may_fail=True)
    assert tagged() == {good.pk}
    assert f"citation {bad.pk}" in Job.objects.get(state="failed").message


def test_tagging_ahead_starts_with_the_ranking_and_can_be_cancelled(team, store, monkeypatch):
    citations = store(*[ABSTRACT] * 8, include=False)
    head = [citations[6].pk, citations[1].pk]
    run = ModelRun.objects.create(project=team.project, revision=1, seed=1, labels=0, includes=0, seconds=0)
    Ranking.objects.create(project=team.project, run=run, head=head)
    job = tagging.start_ahead(team.lead)
    assert tagging.start_ahead(team.lead) == job

    def cancel_in_second_chunk(text, title):
        if tagged():
            jobs.cancel(job)
        return invented_tag(text)

    monkeypatch.setattr(tagging, "CHUNK", 2)
    monkeypatch.setattr(tagger, "tag", cancel_in_second_chunk)
    work()
    assert tagged() == set(head)

    monkeypatch.setattr(tagger, "tag", invented_tag)
    tagging.start_ahead(team.lead)
    work()
    assert backlog.coverage(team.project) == (8, 8)


def test_a_long_job_gives_its_worker_back_and_goes_on_later(team, store, monkeypatch):
    store(*[ABSTRACT] * 3, include=False)
    monkeypatch.setattr(tagging, "CHUNK", 2)
    monkeypatch.setattr(tagging, "TURN_SECONDS", -1)
    job = tagging.start_ahead(team.lead)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, round(job.progress, 2), len(tagged())) == ("queued", 0.67, 2)
    work()
    assert len(tagged()) == 3


def test_a_pasted_abstract_counts_as_untagged_until_it_has_been_tagged_by_itself(team, store):
    pasted, _ = store("", ABSTRACT, include=False)
    tagging.start_ahead(team.lead)
    work()
    corrections.paste_abstract(team.ann, pasted.pk, ABSTRACT)
    assert backlog.coverage(team.project) == (1, 2)
    tag_only(team)
    assert backlog.coverage(team.project) == (2, 2)
    assert len(tags.of(pasted).sentences) == 4


def test_only_a_lead_tags_ahead(team):
    with pytest.raises(PermissionDenied):
        tagging.start_ahead(team.ann)


def test_highlights_give_phrases_by_code_point_and_mark_key_sentences(team, store, as_):
    [citation] = store(ABSTRACT, include=False)
    assignment.assign(team.ann)
    assert not highlights(as_(team.ann), citation)["tagged"]
    tagging.start_ahead(team.lead)
    work()
    sentences = highlights(as_(team.ann), citation)["sentences"]
    found = [(ABSTRACT[start:end], role) for each in sentences for start, end, role in each["phrases"]]
    assert found[:2] == [("children", "population"), ("budesonide", "intervention")]
    assert [each["key"] for each in sentences] == [False, True, True, True]
    assert not highlights(as_(team.bo), citation)["tagged"]  # not assigned to Bo, so no way to probe the ranking


def test_tags_do_not_give_away_the_vote_that_remains_after_an_undo(team, store, as_):
    team.project.abstract_reviewers = 2
    team.project.save()
    citations = store(ABSTRACT, ABSTRACT, include=False)
    for citation, decision in zip(citations, ["include", "exclude"], strict=True):
        vote(team.lead, citation, decision)
        vote(team.ann, citation, decision)
        tag_only(team)
        vote(team.ann, citation, "withdrawn")
    assert tagged() == {citations[0].pk}
    assignment.release(team.ann)
    assert len(assignment.assign(team.bo, 2)) == 2

    bo = as_(team.bo)
    assert highlights(bo, citations[0]) == highlights(bo, citations[1])
    assert [bo.get(reverse("study", args=[team.project.pk, each.pk])).status_code for each in citations] == [422, 422]
    assert backlog.coverage(team.project) == (0, 2)
    tagging.start_ahead(team.lead)
    tag_only(team)
    assert highlights(bo, citations[0])["tagged"]
    assert highlights(bo, citations[0]) == highlights(bo, citations[1])


def test_the_shipped_tagger_explains_abstracts_that_it_cannot_read(team, store, shipped_tagger, as_):
    spanish = "Se estudiaron cuarenta pacientes con asma durante dos años. Los resultados muestran una gran mejoría."
    plain, empty, foreign, long = store(ABSTRACT, "", spanish, "Wheeze was rare. " * 450)
    work()
    assert tags.of(plain).note == ""
    assert all(each.labels for each in tags.of(plain).sentences)
    assert [each.labels for each in tags.of(foreign).sentences] == [[], []]  # there for people to label
    assert len(tags.of(long).sentences) == 450
    client = as_(team.ann)
    table = client.get(reverse("evidence", args=[team.project.pk])).text
    for citation, why in [(empty, "no abstract"), (foreign, "in English"), (long, "very long")]:
        assert why in table
        assert why in client.get(reverse("study", args=[team.project.pk, citation.pk])).text
