"""Real `siftwell serve` processes. With DATABASE_URL or REDIS_URL set, each server gets its own database on them."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing
from urllib.parse import urlsplit

import httpx
import psycopg2

from tests.factories import PASSWORD

# No client can open these, so a test or a script that forgets its mock reaches nobody.
NO_OUTSIDE_SERVICES = dict.fromkeys(["SIFTWELL_PUBMED_URL", "SIFTWELL_OPENALEX_URL"], "nowhere://use-a-mock/")
# Without this, a server has the product's own settings.
QUICK = {"DJANGO_SETTINGS_MODULE": "tests.server_settings"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=90, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return result


def imported(api, file, **settings):
    """The API path of a new project, once a file has been imported into it."""
    project = f"/projects/{api.post('/projects', json=settings).json()['id']}"
    with file.open("rb") as upload:
        source = f"{project}/imports/{api.post(f'{project}/imports', files={'file': upload}).json()['id']}"
    wait_for(lambda: api.get(source).json()["status"] != "importing")
    assert api.get(source).json()["status"] == "done"
    return project


def _raise_with_text(response):
    assert not response.is_error, (response.url, response.status_code, response.read())


class Server:
    def __init__(self, data_dir, command=(sys.executable, "-m", "siftwell"), options=(), copy_of=None, **environment):
        """`copy_of` is another server, not running, whose database this one starts from."""
        self.options = options
        self.data_dir = data_dir
        self.command = list(command)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data_dir.with_suffix(".log")
        self.environment = {
            **os.environ,
            **NO_OUTSIDE_SERVICES,
            "DJANGO_SETTINGS_MODULE": "screening.config.settings",
            **environment,
        }
        self.environment["SIFTWELL_DATA_DIR"] = str(data_dir)
        self.postgres = self.environment.get("DATABASE_URL")
        self.database = f"siftwell_{uuid.uuid4().hex}"
        if self.postgres:
            self._sql(f"CREATE DATABASE {self.database} TEMPLATE {copy_of.database if copy_of else 'DEFAULT'}")
            self.environment["DATABASE_URL"] = urlsplit(self.postgres)._replace(path=f"/{self.database}").geturl()
        elif copy_of:
            data_dir.mkdir(mode=0o700)
            shutil.copy(copy_of.data_dir / "siftwell.sqlite3", data_dir)
        if redis := self.environment.get("REDIS_URL"):
            number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) + 1
            self.environment["REDIS_URL"] = urlsplit(redis)._replace(path=f"/{number}").geturl()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.log.read_text())
        self.drop_database()

    def drop_database(self):
        if self.postgres:
            self._sql(f"DROP DATABASE {self.database} WITH (FORCE)")

    def start(self):
        with self.log.open("w") as log:
            arguments = [*self.command, "serve", "--data-dir", str(self.data_dir), "--port", str(self.port)]
            arguments += self.options
            self.process = subprocess.Popen(
                arguments, env=self.environment, stdout=log, stderr=log, cwd=self.data_dir.parent
            )
        wait_for(lambda: "is running" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def stop(self):
        self.process.terminate()
        self.process.wait(20)

    @property
    def setup_link(self):
        return re.search(r"https?://\S+/setup/\S+", self.log.read_text()).group()

    def run(self, *arguments):
        """Run a `siftwell` command on this server's data, and return what it printed."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sign_up(self, name, link=None):
        """A signed-in HTTP client: the admin, or whoever follows an invitation link."""
        client = httpx.Client(base_url=self.url, follow_redirects=True, timeout=60)
        client.event_hooks["request"] = [
            lambda r: r.headers.update({"X-CSRFToken": client.cookies.get("csrftoken", ""), "Origin": self.url})
        ]
        client.get(link or self.setup_link)
        client.get("/accounts/signup/")
        form = {"name": name.title(), "email": f"{name}@example.org", "password1": PASSWORD}
        client.post("/accounts/signup/", data=form | {"next": urlsplit(link).path if link else "/"}).raise_for_status()
        return client

    def token(self, client):
        page = client.post("/profile/tokens/", data={"purpose": "Tests"}).text
        return re.search(r"siftwell_[\w-]{40,}", page).group()

    def api(self, client):
        """An API client for whoever is signed in to `client`. It raises on any error."""
        return httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {self.token(client)}"},
            event_hooks={"response": [_raise_with_text]},
            timeout=60,
        )

    def _sql(self, statement):
        with closing(psycopg2.connect(self.postgres)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)
