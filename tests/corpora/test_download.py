"""The real download code, against a server on loopback."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from smt.corpora import Source, catalogue, entries
from smt.text.lines import read_lines

FRENCH = [f"Phrase numéro {n}." for n in range(500)]
ENGLISH = [f"Sentence number {n}." for n in range(500)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        self.send_response(503 if server.requests <= server.busy else server.status)
        if server.announces_length:
            self.send_header("Content-Length", str(len(server.content)))
        self.end_headers()
        self.wfile.write(server.content[: server.cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tar, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        sides = {"fr": FRENCH, "en": ENGLISH}
        server.content = tar(
            {f"europarl-v7.fr-en.{k}": "\n".join([*v, ""]).encode() for k, v in sides.items()}
        )
        server.sha256 = hashlib.sha256(server.content).hexdigest()
        server.requests, server.status, server.cut, server.announces_length = 0, 200, None, True
        server.busy = 0  # for so many requests
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def get(server, smt, tmp_path, monkeypatch):
    """`smt corpus get europarl`, with the server as the catalogue's address."""

    def run(*options):
        source = Source(f"http://127.0.0.1:{server.server_port}/fr-en.tgz", server.sha256)
        entry = replace(catalogue()["europarl"], sources=[source])
        monkeypatch.setattr(entries, "catalogue", lambda: {"europarl": entry})
        places = ["-o", tmp_path / "mes données", "--cache", tmp_path / "cache"]
        return smt("corpus", "get", "europarl", *places, *options)

    return run


def files(folder):
    return sorted(each for each in folder.rglob("*") if each.is_file())


def test_a_download_is_prepared_and_cached(get, server, tmp_path):
    for _ in range(2):
        outcome = get()
        assert [list(read_lines(file)) for file in outcome.out.splitlines()] == [FRENCH, ENGLISH]
        assert "Terms:" in outcome.err
    assert server.requests == 1
    assert len(files(tmp_path / "mes données")) == 2


@pytest.mark.parametrize(("busy", "code"), [(3, 0), (4, 1)])
def test_a_download_is_tried_four_times(get, server, busy, code):
    server.busy = busy
    assert (get().code, server.requests) == (code, 4)


@pytest.mark.parametrize(("mode", "code"), [(0o600, 0), (0o444, 1)])
def test_a_corpus_keeps_its_mode_and_is_not_replaced_if_read_only(get, mode, code):
    file = Path(get().out.splitlines()[0])
    file.chmod(mode)
    before = file.stat().st_mode
    assert (get().code, file.stat().st_mode) == (code, before)


def test_a_file_of_the_users_is_not_replaced(get):
    french, english = map(Path, get().out.splitlines())
    french.unlink()
    english.write_text("mine")
    outcome = get()
    assert outcome.code == 1 and f"{english} holds something else" in outcome.err
    assert english.read_text() == "mine" and not french.exists()


def test_a_damaged_cache_is_fetched_again(get, server, tmp_path):
    get()
    files(tmp_path / "cache")[0].write_bytes(b"damaged")
    assert get().code == 0
    assert server.requests == 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"sha256": "0" * 64}, "wrong checksum"),
        ({"status": 404}, "404"),
        ({"cut": 900}, "cut short"),
        ({"cut": 900, "announces_length": False}, "wrong checksum"),
        ({"cut": 900, "announces_length": False, "sha256": None}, "whole tar"),
        ({"cut": -4, "announces_length": False, "sha256": None}, "whole tar"),
        ({"content": b"<html>Moved</html>", "sha256": None}, "whole tar"),
    ],
)
def test_a_failed_download_leaves_nothing(get, server, tmp_path, fault, message):
    sound = dict(vars(server))
    vars(server).update(fault)
    outcome = get()
    assert outcome.code == 1
    assert message in outcome.err
    assert files(tmp_path) == []
    vars(server).update(sound)
    assert get().code == 0


def test_a_failure_keeps_the_earlier_files(get, server, tmp_path):
    get()
    before = {file: file.read_bytes() for file in files(tmp_path / "mes données")}
    server.sha256 = "0" * 64
    assert get().code == 1
    assert {file: file.read_bytes() for file in files(tmp_path / "mes données")} == before


def test_a_local_copy_is_checked_and_needs_no_server(get, server, tmp_path):
    copy = tmp_path / "fr-en.tgz"
    copy.write_bytes(server.content)
    assert get("--from", copy).code == 0
    server.sha256 = "0" * 64
    assert "wrong checksum" in get("--from", copy).err
    assert server.requests == 0
