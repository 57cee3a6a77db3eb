import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from screening.errors import UserError
from screening.models import Project, Vote
from screening.queries.consistent_read import snapshot
from screening.services.core import storage
from screening.services.site import backup
from tests import factories
from tests.projects import whole_review as review
from tests.projects.whole_review import rewritten, take_in
from tests.server import QUICK

FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "first_release"
committed = pytest.mark.django_db(transaction=True)


def siftwell(*arguments, data_dir):
    """On the embedded database, whichever the suite runs on."""
    environment = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    environment |= QUICK | {"SIFTWELL_DATA_DIR": str(data_dir)}
    command = [sys.executable, "-m", "siftwell", *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


def query(data_dir, statement):
    with closing(sqlite3.connect(data_dir / "siftwell.sqlite3", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def in_another_thread(work):
    def run():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


@committed
def test_a_restore_brings_back_rows_and_files_and_can_itself_be_undone(team, tmp_path):
    rows = review.fill(team)
    before = review.contents(team.project)
    path = tmp_path / "backup.zip"
    backup.create(path)
    assert path.stat().st_mode & 0o077 == 0

    late_vote = factories.vote(team.ann, rows[8], "include")
    rows[0].documents.get().file.delete(save=False)
    late_project = factories.team().project
    late_file = default_storage.save(late_project.folder("late.txt"), path.open("rb"))
    kept = backup.restore(path)
    assert review.contents(team.project) == before
    assert list(Project.objects.all()) == [team.project]
    assert late_file not in storage.files("")
    assert factories.vote(team.bo, rows[9], "include").pk > late_vote.pk

    backup.restore(kept)
    assert Vote.objects.latest("id") == late_vote
    assert late_file in storage.files("")


@committed
def test_a_backup_leaves_out_what_can_be_drawn_again_from_a_pdf(team, tmp_path):
    pdf = team.project.folder("fulltext", "paper.pdf")
    storage.save_whole(pdf, b"Invented")
    storage.save_whole(f"{storage.cache_folder(pdf)}/page.webp", b"Invented")
    backup.create(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        kept = [name for name in archive.namelist() if "fulltext" in name]
    assert [Path(name).name for name in kept] == ["paper.pdf"]


@committed
def test_a_snapshot_neither_sees_nor_holds_up_a_vote(team):
    (citation,) = factories.citations(team.project, 1)
    with snapshot():
        assert not Vote.objects.exists()
        in_another_thread(lambda: factories.vote(team.ann, citation, "include"))
        assert not Vote.objects.exists()
    assert Vote.objects.exists()


@committed
def test_an_older_database_is_kept_before_an_upgrade_and_restores_into_a_newer_one(team, tmp_path):
    factories.citations(team.project, 3)
    MigrationExecutor(connection).migrate([("screening", "0001_initial")])
    path = tmp_path / "older.zip"
    backup.create(path)
    kept = backup.upgrade()
    assert (kept is not None) == (connection.vendor == "sqlite")
    assert backup.upgrade() is None

    factories.team()
    backup.restore(kept or path)
    executor = MigrationExecutor(connection)
    assert not executor.migration_plan(executor.loader.graph.leaf_nodes())
    assert [project.sources.get().citations.count() for project in Project.objects.all()] == [3]


def test_every_migration_can_be_reversed_as_restoring_an_older_backup_on_postgresql_needs():
    migrations = MigrationLoader(None).disk_migrations
    irreversible = [name for name, each in migrations.items() if not all(step.reversible for step in each.operations)]
    assert irreversible == []


def test_data_from_a_newer_version_is_refused(db):
    MigrationRecorder(connection).record_applied("screening", "9999_future")
    with pytest.raises(UserError, match=r"newer Siftwell.*screening\.9999_future"):
        backup.upgrade()


def manifest(**values):
    def change(entries):
        entries["backup.json"] = json.dumps(json.loads(entries["backup.json"]) | {"engine": connection.vendor} | values)

    return change


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: data[:5000] + bytes(50) + data[5050:], "damaged"),
        (lambda data: (FIRST_RELEASE / "project.zip").read_bytes(), "imported in the browser"),
        (lambda data: rewritten(data, manifest(migrations=[["screening", "9999_future"]])), "newer Siftwell"),
        (lambda data: rewritten(data, manifest(engine="other")), "export each project"),
        (lambda data: rewritten(rewritten(data, manifest()), lambda e: e.update({"files/../x": b""})), "outside"),
    ],
)
def test_a_backup_that_cannot_be_used_changes_nothing(team, tmp_path, spoil, complaint):
    path = tmp_path / "bad.zip"
    path.write_bytes(spoil((FIRST_RELEASE / "backup.zip").read_bytes()))
    with pytest.raises(UserError, match=complaint):
        backup.restore(path)
    assert list(Project.objects.all()) == [team.project]


def without(prefix, *, as_first_release=False):
    def change(entries):
        for name in [name for name in entries if name.startswith(prefix)]:
            del entries[name]
        if as_first_release:
            about = json.loads(entries["backup.json"])
            del about["files"]
            entries["backup.json"] = json.dumps(about)

    return change


@committed
@pytest.mark.parametrize(
    "spoil",
    [without("files/"), without("files/", as_first_release=True), without(("database", "tables/screening_vote"))],
    ids=["files", "files, and no list of them", "database"],
)
def test_an_incomplete_backup_changes_nothing(team, tmp_path, spoil):
    review.fill(team)
    path = tmp_path / "backup.zip"
    backup.create(path)
    path.write_bytes(rewritten(path.read_bytes(), spoil))
    factories.citations(team.project, 1)
    before = review.contents(team.project)
    with pytest.raises(UserError, match="incomplete"):
        backup.restore(path)
    assert review.contents(team.project) == before


@committed
def test_a_backup_restored_without_its_files_keeps_those_that_are_here(team, tmp_path, caplog):
    review.fill(team)
    before = review.contents(team.project)
    path = tmp_path / "backup.zip"
    backup.create(path)
    path.write_bytes(rewritten(path.read_bytes(), without("files/")))
    backup.restore(path, allow_missing_files=True)
    assert review.contents(team.project) == before
    assert "refers to but lacks" in caplog.text


def test_a_mistyped_data_folder_makes_no_empty_backup(tmp_path):
    said = siftwell("backup", tmp_path / "out.zip", "--data-dir", tmp_path / "typo", data_dir=tmp_path)
    assert f"nothing to back up in {tmp_path / 'typo'}" in said
    assert not (tmp_path / "out.zip").exists()


def test_the_first_releases_backup_replaces_a_damaged_database(tmp_path):
    (tmp_path / "siftwell.sqlite3").write_bytes(b"not a database" * 100)
    assert "was damaged" in siftwell("restore", FIRST_RELEASE / "backup.zip", data_dir=tmp_path)
    assert query(tmp_path, "SELECT count(*) FROM screening_vote") == [(13,)]
    assert [file.read_bytes() for file in tmp_path.rglob("*.pdf")] == [review.PDF]
    assert next(tmp_path.glob("damaged-*/siftwell.sqlite3")).read_bytes().startswith(b"not a database")


def test_the_first_releases_backup_replaces_a_database_with_larger_pages(tmp_path):
    page_size = 16384
    with closing(sqlite3.connect(tmp_path / "siftwell.sqlite3", isolation_level=None)) as database:
        database.execute(f"PRAGMA page_size={page_size}")
        database.execute("PRAGMA journal_mode=WAL")
    assert "Restored" in siftwell("restore", FIRST_RELEASE / "backup.zip", data_dir=tmp_path)
    assert query(tmp_path, "PRAGMA page_size") == [(page_size,)]
    assert query(tmp_path, "PRAGMA integrity_check") == [("ok",)]
    assert query(tmp_path, "SELECT count(*) FROM screening_vote") == [(13,)]
    assert query(tmp_path, "SELECT count(*) FROM screening_search WHERE text MATCH 'invented'") == [(20,)]


def test_the_first_releases_database_opens(tmp_path):
    with zipfile.ZipFile(FIRST_RELEASE / "backup.zip") as archive:
        (tmp_path / "siftwell.sqlite3").write_bytes(archive.read("database.sqlite3"))
    read_all = (
        "from screening.queries import ownership as o; print({m.__name__: len(o.rows(m, 1)) for m in o.models()})"
    )
    said = siftwell(
        "shell", "-c", f"from screening.services.site import backup; backup.upgrade(); {read_all}", data_dir=tmp_path
    )
    assert "'Vote': 13" in said


def test_the_first_releases_archive_opens(team):
    project = take_in((FIRST_RELEASE / "project.zip").read_bytes()).project
    contents = review.contents(project)
    assert project.name == "Invented review"
    assert len(contents["Citation"]) == 20
    assert len(contents["Vote"]) == 13
    assert contents["Document"][0]["file"] == review.PDF
