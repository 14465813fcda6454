import shutil
from contextlib import contextmanager

import pytest
import requests

import smt
from smt.serve import serving
from tests.toy import toy_pairs


class Client(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, url, **options):
        return super().request(method, self.url + url.removeprefix(self.url), timeout=60, **options)

    def translate(self, q, **fields):
        return self.post("/translate", json={"q": q, "source": "fr", "target": "en", **fields})

    def upload(self, name, content, **fields):
        fields = {"source": "fr", "target": "en", **fields}
        return self.post("/translate_file", fields, files={"file": (name, content)})


@pytest.fixture(scope="session")
def start():
    """`with start(model) as client`, on a free port of loopback."""

    @contextmanager
    def started(model, **settings):
        with smt.workers(1), serving(model, port=0, **settings) as url, Client(url) as client:
            yield client

    return started


@pytest.fixture(scope="module")
def client(start, toy_model):
    with start(toy_model) as client:
        yield client


@pytest.fixture(scope="session")
def rated_model(toy_model, tmp_path_factory):
    """Its references never have "today", so it doubts that word."""
    folder = shutil.copytree(toy_model, tmp_path_factory.mktemp("rated") / "model")
    french, english = toy_pairs(800, seed=5)
    smt.learn_confidence(folder, french, [each.replace("today", "now") for each in english])
    return folder
