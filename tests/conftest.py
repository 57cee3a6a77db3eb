import gc
import os
import shutil
from pathlib import Path

import pytest
from django.http import HttpResponse
from django.test import Client
from xdist.scheduler import LoadFileScheduling

from screening.services.core import outside_services, site_settings
from sentences import tagger
from sentences.tagger import tag as shipped_tag
from tests import factories
from tests.markup import unwrapped
from tests.mock_eutils import MockEutils
from tests.mock_openalex import KEY, MockOpenAlex
from tests.mock_tagger import invented_tag
from tests.server import QUICK, Server

ROOT = Path(__file__).resolve().parents[1]

gc.set_threshold(50_000)  # at Python's default, collecting garbage takes an eighth of the suite's time


class ByFile(LoadFileScheduling):
    """A file's tests go to one worker, which builds their shared fixtures once. So do all the tests of faults."""

    def _split_scope(self, nodeid):
        return "faults" if nodeid.startswith("tests/faults/") else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    config.option.loadscopereorder = False  # it would leave the files with a few long tests to the end
    return ByFile(config, log)


def pytest_collection_finish():
    gc.freeze()  # or the full collection that follows each import would walk through every library


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def pages_as_one_line():
    """A page's `response.text` has no line breaks, so a sentence is found wherever the formatter has wrapped it."""

    def text(response):
        decoded = response.content.decode(response.charset)
        is_page = response.get("Content-Type", "").startswith("text/html")
        return unwrapped(decoded) if is_page else decoded

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HttpResponse, "text", property(text))
        yield


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real reviews and exports in ../shared")
    return folder


@pytest.fixture
def team(db, settings, tmp_path, monkeypatch):
    """An empty project with the fixed cast: `team.lead`, `.ann`, `.bo` (reviewers) and `.observer`, all members."""
    settings.MEDIA_ROOT = tmp_path / "files"
    monkeypatch.setattr(tagger, "tag", invented_tag)  # every include is tagged, and the shipped tagger is slow
    return factories.team()


@pytest.fixture
def shipped_tagger(team, monkeypatch):
    monkeypatch.setattr(tagger, "tag", shipped_tag)


@pytest.fixture
def as_():
    """`as_(member_or_user)` is a test client signed in as them."""

    def sign_in(person):
        client = Client()
        client.force_login(getattr(person, "user", person))
        return client

    return sign_in


@pytest.fixture
def openalex(db, settings):
    """A mock of OpenAlex with no works yet, on a site that has its key."""
    with MockOpenAlex() as mock:
        settings.OPENALEX_URL = mock.url
        site_settings.write_secret(outside_services.OPENALEX_KEY, KEY)
        yield mock


@pytest.fixture
def ncbi(settings):
    """A mock of PubMed with no papers yet."""
    with MockEutils(api_key="invented-key") as mock:
        settings.PUBMED_URL = mock.url
        settings.PUBMED_API_KEY = mock.api_key
        yield mock


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A site with empty tables for servers to copy, since the migrations take most of a first start."""
    site = Server(tmp_path_factory.mktemp("migrated") / "data", **QUICK)
    site.run("prepare")
    yield site
    site.drop_database()


@pytest.fixture
def server(tmp_path, migrated):
    """Real `siftwell serve` processes on an empty database."""
    with Server(tmp_path / "data", copy_of=migrated, **QUICK) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic", "--disable-gpu"])
