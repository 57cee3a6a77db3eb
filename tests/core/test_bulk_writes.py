from datetime import UTC, date, datetime, timedelta, timezone

from screening.models import Event, ModelRun, Source
from screening.services.core import bulk_writes


def test_rows_read_back_as_given_with_defaults_and_their_ids(team):
    moment = datetime(2020, 2, 3, 4, 5, 6, 7, UTC)
    texts = ['a "quoted", 100% line\r\nand \\N', "", "\\.", "哮喘"]
    rows = [(team.project.pk, None, "edit", text, {"text": [text]}, moment) for text in texts]
    ids = bulk_writes.insert(Event, ["project", "member", "kind", "summary", "detail", "at"], rows)
    stored = Event.objects.filter(pk__in=ids).order_by("id")
    assert list(stored.values_list("project", "member", "kind", "summary", "detail", "at")) == rows

    (bare,) = bulk_writes.insert(Event, ["project_id", "kind"], [(team.project.pk, "edit")])
    assert Event.objects.get(pk=bare).detail == {}
    assert Event.objects.get(pk=bare).summary == ""
    assert ids[-1] < bare < Event.objects.create(project=team.project).pk
    assert bulk_writes.insert(Event, ["kind"], []) == []


def test_numbers_and_dates_read_back_as_given(team):
    long_ago = datetime(1969, 12, 31, 23, 59, 59, 999_999, timezone(timedelta(hours=-5)))
    runs = [(team.project.pk, 2**40, 0, 2**31 - 1, 0, 0.1, long_ago)]
    columns = ["project", "revision", "seed", "labels", "includes", "seconds", "at"]
    ids = bulk_writes.insert(ModelRun, columns, runs)
    assert list(ModelRun.objects.filter(pk__in=ids).values_list(*columns)) == runs

    days = [date(1999, 12, 31), date(2024, 2, 29), None]
    sources = [(team.project.pk, team.lead.pk, day) for day in days]
    ids = bulk_writes.insert(Source, ["project", "created_by", "searched_on"], sources)
    assert list(Source.objects.filter(pk__in=ids).order_by("id").values_list("searched_on", flat=True)) == days


def test_nul_characters_are_dropped_but_not_text_that_looks_like_their_escape(team):
    (pk,) = bulk_writes.insert(
        Event, ["project", "summary", "detail"], [(team.project.pk, "a\0b", ["c\0d", "\\u0000"])]
    )
    assert Event.objects.values_list("summary", "detail").get(pk=pk) == ("ab", ["cd", "\\u0000"])


def test_update_changes_only_the_rows_named(team):
    ids = bulk_writes.insert(Event, ["project", "member"], [(team.project.pk, team.ann.pk)] * 3)
    bulk_writes.update(Event, ["member", "detail"], [(ids[0], None, [1]), (ids[2], None, {"a": "%s"})])
    stored = Event.objects.filter(pk__in=ids).order_by("id").values_list("member", "detail")
    assert list(stored) == [(None, [1]), (team.ann.pk, {}), (None, {"a": "%s"})]
