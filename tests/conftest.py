import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from smt.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SMT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    if not os.environ.get("SMT_DATA"):
        pytest.skip("SMT_DATA does not name the corpora")
    return Path(os.environ["SMT_DATA"])


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def smt(capsys, monkeypatch):
    """Run the command line in this process: `smt("lm", "score", path, stdin="...")`."""

    def run(*arguments, stdin=""):
        content = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    """An untuned `best` model of the made-up corpus. Copy it before changing it."""
    from smt import train
    from tests.toy import toy_pairs

    folder = tmp_path_factory.mktemp("toy") / "model"
    train(*toy_pairs(1500), folder)
    return folder


@pytest.fixture(scope="session")
def plain_model(tmp_path_factory):
    """The same without analysis and synthesis, so that the search sees and gives the very words."""
    from smt import train
    from tests.toy import toy_pairs

    folder = tmp_path_factory.mktemp("plain") / "model"
    train(*toy_pairs(1500), folder, without=["analysis"])
    return folder
