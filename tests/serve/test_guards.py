"""Who may use the server, and how much."""

import http.client
import io
import json
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import Mock

import pytest

from smt import Translator
from smt.documents import translating
from smt.serve import api, fields, request_queue, server
from smt.serve.guard import is_loopback

SHORT, LONG = "Le chat voit la maison.", "Marie aime le pays. " * 500
REQUEST = {"q": SHORT, "source": "fr", "target": "en"}


def connection(client):
    return closing(http.client.HTTPConnection(client.url.removeprefix("http://"), timeout=60))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:1", "Host": "localhost:2"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "site.example:2", "Sec-Fetch-Site": "same-origin"}, 403),  # a rebound name
        ({"Host": "127.0.0.1.site.example"}, 403),
        ({"Origin": "http://localhost:2", "Host": "localhost:2"}, 200),
        ({"Host": "[::1]:2", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "moz-extension://1234", "Sec-Fetch-Site": "cross-site"}, 200),
    ],
)
def test_other_sites_are_refused(client, headers, status):
    answer = client.post("/translate", REQUEST, headers=headers)
    assert answer.status_code == status and ("error" in answer.json()) == (status == 403)
    is_extension = "extension" in headers.get("Origin", "")
    assert ("Access-Control-Allow-Origin" in answer.headers) == is_extension


def test_another_site_may_link_to_the_page_but_not_frame_it(client):
    answer = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert answer.ok and "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


def test_a_key(start, toy_model):
    with start(toy_model, api_key="clé", preset="paper", glossary={"chat": "tomcat"}) as client:
        for path in "/translate", "/translate_file", "/detect", "/explain":
            assert client.post(path, REQUEST).status_code == 400
            answer = client.post(path, {**REQUEST, "api_key": "cle"})
            assert (answer.status_code, answer.json()) == (403, {"error": "Invalid API key"})
        keyed = {**REQUEST, "api_key": "clé"}
        assert "tomcat" in client.post("/translate", keyed, headers={"Host": "lab.example"}).text
        assert client.post("/translate", keyed, headers={"Origin": "null"}).status_code == 403
        settings = client.get("/frontend/settings").json()
        assert settings["keyRequired"] and settings["preset"] == "paper"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "lab.example"])
def test_a_host_other_than_loopback_needs_a_key(smt, monkeypatch, host):
    monkeypatch.setattr(server, "_listen", Mock(side_effect=AssertionError))
    monkeypatch.setenv("SMT_API_KEY", "")
    outcome = smt("serve", "--host", host)
    assert outcome.code == 1 and "needs a key; set SMT_API_KEY" in outcome.err
    assert not is_loopback(host)


def test_a_port_that_is_taken(smt, client):
    outcome = smt("serve", "--port", client.url.rpartition(":")[2])
    assert outcome.code == 1 and outcome.err.endswith("choose another --port\n")


def test_a_large_body_is_refused_before_it_comes(client):
    with connection(client) as raw:
        raw.request("POST", "/translate_file", headers={"Content-Length": 10**10})
        answer = raw.getresponse()
        assert answer.status == 413 and "25,000,000 bytes" in json.load(answer)["error"]


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_client_that_sends_too_much_still_reads_why(client, is_chunked):
    parts = [b"q" * 1_000_000] * 12
    with connection(client) as raw:
        body = iter(parts) if is_chunked else b"".join(parts)
        raw.request("POST", "/translate", body, {"Connection": "close"})
        assert raw.getresponse().status == 413


def test_a_body_that_stalls(client, monkeypatch):
    monkeypatch.setattr(fields, "MAX_PAUSE", 0.01)
    with connection(client) as raw:
        raw.request("POST", "/translate", b"q=", {"Content-Length": 10})
        assert raw.getresponse().status == 408


@pytest.fixture
def held(monkeypatch):
    """Searches of the long text wait here until `go` is set."""
    search, held = Translator.search, Mock(go=threading.Event(), reached=threading.Event(), turns=0)

    def waiting(self, lines, nbest=1):
        if lines[0] in LONG:
            held.turns += 1
            held.reached.set()
            held.go.wait(60)
        return search(self, lines, nbest)

    monkeypatch.setattr(Translator, "search", waiting)
    yield held
    held.go.set()


@pytest.mark.parametrize(("limit", "value"), [("MAX_LONG", 1), ("MAX_WAITING", 3_000)])
def test_long_work_blocks_no_short_request_and_has_a_limit(client, held, monkeypatch, limit, value):
    monkeypatch.setattr(request_queue, limit, value)
    with ThreadPoolExecutor() as pool:
        long = pool.submit(client.translate, LONG[:2_000])
        assert held.reached.wait(60)
        refused = client.translate(LONG[:2_000])
        assert refused.status_code == 429 and "Retry-After" in refused.headers
        assert client.translate(SHORT).ok and not long.done()
        held.go.set()
        assert long.result().json() == {"translatedText": "Marie likes the country. " * 100}
    assert client.translate(LONG[:600]).ok


def test_a_file_counts_by_its_unpacked_size(client, held, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "1" * 100_000)
    monkeypatch.setattr(request_queue, "MAX_WAITING", 50_000)
    assert client.upload("a.xlsx", packed.getvalue()).status_code == 400  # alone, it is read
    with ThreadPoolExecutor() as pool:
        pool.submit(client.translate, LONG[:2_000])
        assert held.reached.wait(60)
        status = client.upload("a.xlsx", packed.getvalue()).status_code
        held.go.set()
    assert status == 429


def test_work_stops_when_its_client_leaves(client, held, monkeypatch):
    with connection(client) as raw:
        body = json.dumps({**REQUEST, "q": LONG})
        raw.request("POST", "/translate", body, {"Content-Type": "application/json"})
        assert held.reached.wait(60)
    assert client.translate(SHORT).ok  # by now the server has seen it go
    held.go.set()
    monkeypatch.setattr(request_queue, "MAX_LONG", 1)
    while client.translate(f"{SHORT} " * 30).status_code == 429:
        time.sleep(0.01)
    assert held.turns == 1


def test_a_document_is_split_no_further_once_it_is_too_long(client, monkeypatch):
    monkeypatch.setattr(api, "MAX_FILE_TEXT", 100)
    monkeypatch.setattr(translating, "split", split := Mock(side_effect=translating.split))
    messages = json.dumps([f"Le chat voit {n} livres." for n in range(100)])
    assert "over 100 characters" in client.upload("a.json", messages).json()["error"]
    assert split.call_count < 10


def test_clients_at_once_get_their_own_answers(client):
    def ask(n):
        q = f"Le chat voit {n} livres. " * (1 + n % 2 * 25)
        return client.translate(q, preset=["best", "paper"][n // 2 % 2]).json()["translatedText"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(2, 10))) == list(map(ask, range(2, 10)))
