import signal
import subprocess

import httpx
import psutil
import pytest

from tests.server import Server, wait_for


def children(server):
    return {" ".join(child.cmdline()[4:6]): child for child in psutil.Process(server.process.pid).children()}


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def first_start(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


def test_a_first_start_is_private_and_its_link_works_once(first_start):
    server = first_start
    assert httpx.get(f"{server.url}/healthz").status_code == 200
    assert httpx.get(server.url, headers={"Host": "example.org"}).status_code == 400
    [listening] = [c for c in children(server)["web --host"].net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening.laddr.ip == "127.0.0.1"
    assert "DEBUG" not in httpx.get(f"{server.url}/nowhere").text

    link = server.setup_link
    admin = server.sign_up("lead")
    assert httpx.get(link).status_code == 404

    second = [*server.command, "serve", "--data-dir", server.data_dir, "--port", str(server.port)]
    assert "Choose another with --port" in subprocess.run(second, capture_output=True, text=True).stderr

    server.stop()
    server.start()
    assert "/setup/" not in server.log.read_text()
    assert admin.get("/profile/").url.path == "/profile/"  # still signed in, so the secret key was kept


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(server, ending):
    started = children(server)
    assert set(started) == {"web --host", "worker ranking", "worker bulk"}
    server.process.send_signal(ending)
    assert server.process.wait(20) == (-ending if ending == signal.SIGKILL else 0)
    wait_for(lambda: all(map(gone, started.values())), 30)


def test_serve_says_when_a_worker_cannot_start_and_gives_links_its_public_address(tmp_path, migrated):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/sklearn.py").write_text("raise ImportError('an invented broken installation')")
    options = ["--url", "https://reviews.example.org/"]
    with Server(tmp_path / "data", options=options, copy_of=migrated, PYTHONPATH=str(tmp_path / "broken")) as server:
        wait_for(lambda: "The ranking worker could not start" in server.log.read_text())
    said = server.log.read_text()
    assert "an invented broken installation" in said
    assert "https://reviews.example.org/setup/" in said
