import pytest

from tests.server import QUICK, Server


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    """One running server for a module, with its admin signed in as `site.admin` and `site.admin_api`."""
    with Server(tmp_path_factory.mktemp("site") / "data", copy_of=migrated, **QUICK) as server:
        server.admin = server.sign_up("lead")
        server.admin_api = server.api(server.admin)
        yield server
