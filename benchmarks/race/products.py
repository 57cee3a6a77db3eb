"""Both products behind one interface, each as its own command starts it and with its default settings."""

import compileall
import io
import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import httpx
import psutil

from benchmarks.race.measures import until
from tests.server import Server, free_port

PEER = "asreview==3.0.8"
IMPORT_POLL_SECONDS = 0.1  # asking every 10 ms took a third of a core from the import that was being timed


class Card(NamedTuple):
    id: int
    position: int  # in the imported file, from 0


class ReadingPage(NamedTuple):
    url: str
    cookies: dict[str, str]
    title: str  # a selector for the citation's title
    exclude_key: str


class Product(Protocol):
    pid: int

    def load(self, file: Path) -> int:
        """Make a project of the file, and return how many records are stored."""

    def first(self, count: int) -> list[Card]:
        """The file's first records, for votes before there is a model."""

    def next(self) -> Card: ...

    def vote(self, card: Card, include: bool, ends_batch: bool) -> None: ...

    def learned_from(self) -> int:
        """How many votes are behind the ranking that is being served."""

    def reading_page(self) -> ReadingPage: ...


class Siftwell:
    def __init__(self, server: Server) -> None:
        self.pid, self.url = server.process.pid, server.url
        self.browser = server.sign_up("lead")
        self.api = server.api(self.browser)

    def load(self, file: Path) -> int:
        self.project = f"/projects/{self.api.post('/projects', json={'seed': 0}).json()['id']}"
        with file.open("rb") as upload:
            started = self.api.post(f"{self.project}/imports", files={"file": upload}).json()
        source = f"{self.project}/imports/{started['id']}"
        until(lambda: self.api.get(source).json()["status"] != "importing", IMPORT_POLL_SECONDS)
        return self.api.get(source).json()["new"]

    def first(self, count: int) -> list[Card]:
        return self._cards(self.api.get(f"{self.project}/citations", params={"limit": count}).json()["items"])

    def next(self) -> Card:
        return self._cards(self.api.post(f"{self.project}/next").json()["citations"])[0]

    def vote(self, card: Card, include: bool, ends_batch: bool) -> None:
        ballot = {"decision": "include" if include else "exclude"}
        self.api.post(f"{self.project}/citations/{card.id}/votes", json=ballot)

    def learned_from(self) -> int:
        return (self.api.get(f"{self.project}/model").json() or {}).get("labels", 0)

    def reading_page(self) -> ReadingPage:
        return ReadingPage(f"{self.url}{self.project}/screen/", dict(self.browser.cookies), "#card .title", "e")

    @staticmethod
    def _cards(citations: list[dict[str, str]]) -> list[Card]:
        return [Card(int(each["id"]), int(each["record_id"]) - 1) for each in citations]


class ASReview:
    def __init__(self, pid: int, url: str, folder: Path) -> None:
        self.pid, self.url, self.folder = pid, url, folder
        hooks = {"response": [httpx.Response.raise_for_status]}
        self.api = httpx.Client(base_url=f"{url}/api/projects", event_hooks=hooks, timeout=600)

    def load(self, file: Path) -> int:
        with file.open("rb") as upload:
            self.project = self.api.post("/create", data={"mode": "oracle"}, files={"file": upload}).json()["id"]
        return self._ask("SELECT count(*) FROM record")

    def first(self, count: int) -> list[Card]:
        return [Card(position, position) for position in range(count)]

    def next(self) -> Card:
        position = self.api.get(f"/{self.project}/get_record").json()["result"]["record_id"]
        return Card(position, position)

    def vote(self, card: Card, include: bool, ends_batch: bool) -> None:
        """Its page asks for a training at every vote. Asking once a batch spares it waiting for an earlier one."""
        form = {"record_id": card.id, "label": int(include)} | ({"retrain_model": 1} if ends_batch else {})
        self.api.post(f"/{self.project}/record/{card.id}", data=form)

    def learned_from(self) -> int:
        """No route tells without handing out a record, so this reads its database."""
        with suppress(sqlite3.OperationalError):  # locked while a ranking is written
            return self._ask("SELECT coalesce((SELECT training_set FROM last_ranking LIMIT 1), 0)")
        return 0

    def reading_page(self) -> ReadingPage:
        self.api.put(f"/{self.project}/review", data={"status": "review"})
        title = '[aria-label="record title abstract"] h5'
        site = self.url.replace("127.0.0.1", "localhost")  # where its page would send the browser
        return ReadingPage(f"{site}/reviews/{self.project}/reviewer", {}, title, "i")

    def _ask(self, query: str) -> int:
        address = (self.folder / self.project / "results.db").as_uri()
        with closing(sqlite3.connect(f"{address}?mode=ro", uri=True, timeout=0)) as database:
            return database.execute(query).fetchone()[0]


def install_peer(environment: Path) -> None:
    """Make the environment unless it exists. One that exists is left as it is, and must hold the right version."""
    python = environment / "bin/python"
    if not (environment / "bin/asreview").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
    ask = "import importlib.metadata as m; print('asreview==' + m.version('asreview'))"
    if (found := subprocess.check_output([python, "-c", ask], text=True).strip()) != PEER:
        sys.exit(f"{environment} holds {found}, not {PEER}.")


def compile_ours(root: Path) -> None:
    """As pip does for ASReview, and for Siftwell when it is installed from a wheel and not run from a checkout."""
    for package in ("accounts", "screening", "sentences", "siftwell"):
        compileall.compile_dir(root / package, quiet=1)


@contextmanager
def siftwell(folder: Path, postgres: str = "") -> Iterator[Product]:
    """With the URL of a PostgreSQL server, it makes a database there and drops it afterwards."""
    with redirect_stdout(io.StringIO()), Server(folder / "data", DATABASE_URL=postgres, REDIS_URL="") as server:
        yield Siftwell(server)


@contextmanager
def asreview(environment: Path, folder: Path) -> Iterator[Product]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [str(environment / "bin/asreview"), "lab", "--port", str(port), "--no-browser", "--skip-update-check"]
    settings = {"ASREVIEW_PATH": str(folder), "ASREVIEW_LAB_TASK_MANAGER_PORT": str(free_port())}
    server = psutil.Popen(command, cwd=folder, env=os.environ | settings, stdout=subprocess.DEVNULL)

    def is_up() -> bool:
        if server.poll() is not None:
            sys.exit("ASReview did not start.")
        with suppress(httpx.ConnectError):
            return httpx.get(url, timeout=60).is_success
        return False

    try:
        until(is_up)
        yield ASReview(server.pid, url, folder)
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [server, *server.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.wait()
