import errno
import io
import json
import zipfile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import JSONField
from django.urls import reverse

from screening import access
from screening.errors import UserError
from screening.models import Citation, Event, Job, Project, Vote
from screening.queries import ownership, pool
from screening.queries.invitations import open_invitations
from screening.queries.stopping import stops
from screening.services.core import bulk_writes, jobs, storage
from screening.services.projects import invitations, project_setup
from screening.services.projects import team as teams
from screening.services.projects.archive import archive_reader, layout, packing, special_fields, unpacking
from screening.services.stopping import stop_control
from screening.services.votes import assignment
from tests import factories
from tests.factories import vote, work
from tests.projects import whole_review as review
from tests.projects.whole_review import rewritten, take_in

SITE_WIDE = {
    "screening.Digest",
    "screening.Heartbeat",
    "screening.MonthlyUse",
    "screening.SiteSetting",
    "screening.Vocabulary",
}


@pytest.fixture
def packed(team):
    team.rows = review.fill(team)
    file = io.BytesIO()
    packing.write(team.project, file)
    return file.getvalue()


def last_row(model, **values):
    def change(entries):
        columns = json.loads(entries["manifest.json"])["tables"][f"screening.{model}"]["columns"]
        name = f"tables/screening.{model}.jsonl"
        *rows, row = entries[name].splitlines()
        row = dict(zip(columns, json.loads(row), strict=True)) | values
        entries[name] = b"\n".join([*rows, json.dumps(list(row.values())).encode()])

    return change


def replaced(name, old, new):
    return lambda entries: entries.update({name: entries[name].replace(old, new)})


def test_every_model_is_archived_or_left_out_for_a_reason():
    ours = [m for m in apps.get_models(include_auto_created=True) if m._meta.app_label in ("screening", "sentences")]
    assert {m._meta.label for m in ours} - {m._meta.label for m in layout.models()} == {
        *special_fields.LEFT_OUT,
        *SITE_WIDE,
    }


def test_every_link_stays_inside_the_archive_and_every_json_field_says_where_its_ids_are():
    fields = [field for model in layout.models() for field in layout.fields(model)]
    assert {field.related_model for field in fields if field.is_relation} <= set(layout.models())
    assert {layout.label(field) for field in fields if isinstance(field, JSONField)} == set(special_fields.IDS_IN_JSON)


def test_a_project_arrives_whole_under_new_ids(team, packed):
    before = review.contents(team.project)
    job = unpacking.start(factories.user("cy"), ContentFile(packed, "archive.zip"))
    work()
    job.refresh_from_db()
    after = review.contents(Project.objects.get(pk=job.arguments["done"]))
    assert [member["name"] for member in after["Member"]] == [f"{m['name']} (archived)" for m in before["Member"]] + [
        "Cy"
    ]
    assert all(before[name] for name in ("Vote", "Document", "Ranking", "Pilot_participants", "Upload", "Correction"))
    for name in before.keys() - {"Member", "Project", "Ranking"}:
        assert after[name][: len(before[name])] == before[name], name
    assert after["Ranking"][0]["head"] == before["Ranking"][0]["head"]
    assert after["Project"][0] | {"rank_at": 0} == before["Project"][0] | {"rank_at": 0}
    assert review.contents(team.project) == before
    assert Project.objects.count() == 2


def test_an_archive_grants_nothing_and_starts_no_search(team, packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode()
    assert "@example.org" not in text
    assert team.project.invitations.get().token not in text
    lead = take_in(packed)
    assert list(lead.project.members.exclude(user=None)) == [lead]
    assert lead.leads
    assert not lead.project.invitations.exists()
    assert lead.project.searches.get().every_days is None


def test_an_archive_that_gives_no_vote_away_leaves_the_review_blind(team, as_):
    project_setup.change(team.lead, abstract_reviewers=2)
    settled, late = factories.citations(team.project, [factories.record(1), factories.record(2)])
    for member in (team.ann, team.bo):
        vote(member, settled, "include")
    packing.start(team.lead)
    work()
    vote(team.ann, late, "include")
    unpacking.start(team.lead.user, packing.download(team.lead))
    work()
    assert Project.objects.count() == 2
    assert not Event.objects.filter(kind="unblinding").exists()

    vote(team.bo, late, "include")
    packing.start(team.lead)
    vote(team.bo, late, "withdrawn")  # before the worker begins
    work()
    assert as_(team.lead).get(reverse("download_archive", args=[team.project.pk])).status_code == 403


def test_a_blind_leads_export_is_a_logged_unblinding(team, as_):
    review.fill(team)
    lead = as_(team.lead)
    download = reverse("download_archive", args=[team.project.pk])
    assert "Unblind me and make" in lead.get(reverse("project_data", args=[team.project.pk])).text
    assert as_(team.ann).post(reverse("export_archive", args=[team.project.pk])).status_code == 403
    lead.post(reverse("export_archive", args=[team.project.pk]))
    assert team.project.events.filter(kind="unblinding", member=team.lead).count() == 1
    work()
    upload = ContentFile(lead.get(download).getvalue(), "archive.zip")
    lead.post(reverse("import_archive"), {"file": upload})
    work()
    assert "Open it" in lead.get(reverse("import_archive")).text
    assert "Open it" not in as_(team.ann).get(reverse("import_archive")).text

    teams.set_blind(team.lead, blind=True)
    assert lead.get(download).status_code == 403


def test_a_colleague_carries_on_only_by_accepting_their_place(team, packed, as_):
    lead = take_in(packed)
    place = lead.project.members.get(name="Ann (archived)")
    as_(lead).post(reverse("offer_place", args=[lead.project_id, place.pk]))
    link = lead.project.invitations.get().get_absolute_url()
    ann = as_(team.ann)
    assert "take the place of" in ann.get(link).text
    assert access.memberships(team.ann.user).count() == 1
    ann.post(link)

    again = access.member(team.ann.user, lead.project_id)
    assert again == place
    assert again.name == "Ann"
    assert again.votes.count() == 7
    assert not again.votes.filter(citation__in=assignment.assign(again, 20)).exists()
    assert lead.project.events.filter(summary="Ann accepted the place and the votes of Ann (archived)").exists()
    with pytest.raises(UserError, match="already has an account"):
        invitations.offer_place(lead, again)


def test_the_importer_can_take_one_place_and_stays_lead(packed):
    lead = take_in(packed)
    ann, bo = (lead.project.members.get(name=f"{name} (archived)") for name in ("Ann", "Bo"))
    for_bo = invitations.offer_place(lead, bo)
    member = invitations.join(lead.user, invitations.offer_place(lead, ann))
    assert member == ann
    assert member.role == "lead"
    with pytest.raises(UserError, match="votes of your own"):
        invitations.join(lead.user, for_bo)
    assert open_invitations().filter(pk=for_bo.pk).exists()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (last_row("Vote", citation=10**9), "Vote.citation refers to something that is not in it"),
        (last_row("Citation", duplicate_of=10**9), "duplicate_of refers to something"),
        (last_row("Vote", decision="perhaps"), "Vote.decision cannot be 'perhaps'"),
        (last_row("Vote", at="yesterday"), "Vote.at cannot be"),
        (last_row("Citation", year=10**6), "Citation.year cannot be"),
        (last_row("Member", name=["x"]), "Member.name cannot be"),
        (last_row("Reference", authors="me"), "Reference.authors cannot be"),
        (last_row("Document", file="../../secret_key"), "lacks ../../secret_key"),
        (replaced("tables/screening.Vote.jsonl", b"]\n", b",1]\n"), "wrong number of values"),
        (replaced("tables/screening.Term.jsonl", b"]", b""), "damaged"),
        (lambda entries: entries.update({"tables/screening.Note.jsonl": b""}), "does not have the 1 rows"),
        (replaced("manifest.json", b'"version": 2', b'"version": 3'), "newer version"),
        (replaced("manifest.json", b'"senior"', b'"user"'), "newer version"),
        (replaced("manifest.json", b"screening.Term", b"accounts.User"), "newer version"),
        (replaced("manifest.json", b'"tables"', b'"chairs"'), "manifest cannot be read"),
        (lambda entries: entries.update(bomb=bytes(2**25)), "at most 100 times"),
        (lambda entries: entries.pop("manifest.json"), "not a Siftwell project archive"),
    ],
)
def test_a_bad_archive_says_why_and_leaves_nothing(team, change, complaint):
    rows = factories.citations(team.project, 2)
    vote(team.ann, rows[0], "include")
    pdf = default_storage.save(team.project.folder("a.pdf"), ContentFile(review.PDF))
    rows[0].documents.create(origin=rows[0], member=team.ann, file=pdf)
    rows[0].notes.create(origin=rows[0], member=team.ann, text="Invented")
    team.project.terms.create(text="asthma", positive=True)
    Job.objects.all().delete()
    file = io.BytesIO()
    packing.write(team.project, file)
    with pytest.raises(UserError, match=complaint):
        take_in(rewritten(file.getvalue(), change))
    assert list(Project.objects.all()) == [team.project]
    assert list(storage.files("projects")) == [pdf]


def test_a_download_cut_short_is_refused(packed):
    with pytest.raises(UserError, match="only part of one"):
        take_in(packed[:-100])


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "LONGEST_LISTING", "MOST_ROWS"])
def test_too_much_is_refused_before_anything_is_stored(packed, monkeypatch, limit):
    monkeypatch.setattr(archive_reader, limit, 25)
    with pytest.raises(UserError, match="can hold at most"):
        take_in(packed)
    assert Project.objects.count() == 1


def test_a_file_that_is_no_archive_is_opened_only_by_a_worker_and_the_page_says_why(team, as_):
    client = as_(team.lead)
    page = client.post(reverse("import_archive"), {"file": ContentFile(b"TY  - JOUR", "mine.zip")}, follow=True)
    assert "Importing mine.zip" in page.text
    work(may_fail=True)
    assert "not a Siftwell project archive" in client.get(reverse("import_archive")).text
    assert Project.objects.count() == 1


def test_ids_in_json_cannot_point_at_another_project(team, packed):
    (foreign,) = factories.citations(factories.team().project, 1)
    project = take_in(rewritten(packed, last_row("Upload", candidates=[foreign.pk, team.rows[5].pk, "x"]))).project
    (kept,) = project.uploads.get().candidates
    assert Citation.objects.get(pk=kept).project == project


def test_an_interrupted_import_is_unseen_and_finishes_once(team, packed, monkeypatch):
    user = factories.user("cy")
    insert = bulk_writes.insert

    def fail_on_votes(model, *arguments):
        if model is Vote:
            raise OSError(errno.ENOSPC, "No space left on device")
        return insert(model, *arguments)

    job = unpacking.start(user, ContentFile(packed, "archive.zip"))
    with monkeypatch.context() as patch:
        patch.setattr(bulk_writes, "insert", fail_on_votes)
        jobs.run(job.pk)
    assert Citation.objects.count() == 40
    assert not access.memberships(user).exists()
    work()
    project = access.memberships(user).get().project
    assert Project.objects.count() == 2
    assert Citation.objects.count() == 40
    assert ownership.rows(Vote, project.pk).count() == team.project.votes.count()


def test_a_stop_arrives_in_force_and_its_record_names_the_new_citations(team):
    rows = factories.citations(team.project, 10)
    for row in rows[:6]:
        vote(team.ann, row, "include" if row in rows[::5] else "exclude")
    work()
    stop_control.stop(access.member(team.lead.user, team.project.pk), "Out of time")
    file = io.BytesIO()
    packing.write(team.project, file)
    project = take_in(file.getvalue()).project
    decided = [each["citation"] for each in stops.in_force(project).record["decisions"]]
    assert decided == [read.citation_id for read in pool.reading_order(project)]
    assert len(decided) == 6
