"""Each fault is tried on the stacks that can have it: the embedded default, and PostgreSQL with Redis."""

import os
from contextlib import ExitStack

import pytest

from tests.factories import export_file
from tests.faults.machinery import Disk, Postgres, Redis
from tests.faults.review import LARGE, SMALL, Review, Site
from tests.server import QUICK

ONLY_ON = {"disk": "embedded", "postgres": "team", "redis": "team"}


def pytest_collection_modifyitems(config, items):
    stacks = {"embedded", "team"}
    if os.environ.get("CI"):  # which makes a pass on each
        stacks = {"team" if os.environ.get("DATABASE_URL") else "embedded"}

    def is_wanted(item):
        stack = item.callspec.params["stack"]
        return stack in stacks and all(ONLY_ON.get(name, stack) == stack for name in item.fixturenames)

    unwanted = [item for item in items if "stack" in item.fixturenames and not is_wanted(item)]
    config.hook.pytest_deselected(items=unwanted)
    items[:] = [item for item in items if item not in unwanted]


@pytest.fixture(scope="package", params=["embedded", "team"])
def stack(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with ExitStack() as running:
        if request.param == "embedded":
            parts = {"disk": running.enter_context(Disk(folder / "data"))}
            urls = {"DATABASE_URL": "", "REDIS_URL": ""}
        else:
            parts = {"postgres": running.enter_context(Postgres()), "redis": running.enter_context(Redis())}
            urls = {"DATABASE_URL": parts["postgres"].url, "REDIS_URL": parts["redis"].url}
        site = running.enter_context(Site(folder / "data", **urls, **QUICK))
        site.admin = site.sign_up("lead")
        site.api_client = site.api(site.admin)
        [site.user_id] = site.column("SELECT id FROM accounts_user")
        site.small = export_file(folder / "small.ris", SMALL)
        site.large = export_file(folder / "large.ris", LARGE, first=SMALL)
        Review(site)  # both workers have now started and done a job
        site.greeting = site.log.read_text()
        yield parts | {"site": site}


@pytest.fixture
def site(stack):
    return stack["site"]


@pytest.fixture
def disk(stack):
    return stack["disk"]


@pytest.fixture
def postgres(stack):
    return stack["postgres"]


@pytest.fixture
def redis(stack):
    return stack["redis"]


@pytest.fixture
def review(site):
    return Review(site)
