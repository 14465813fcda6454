import shutil
from types import SimpleNamespace

import pytest

from smt import SmtError, SmtWarning, Translator, train, workers
from smt.base import parallel, spill
from smt.training import recipes, resources
from tests.toy import contents, toy_pairs


@pytest.mark.parametrize("large", [recipes.LARGE, 0])
def test_the_same_model_bytes_for_any_budget_and_any_cuts(tmp_path, monkeypatch, large):
    monkeypatch.setattr(recipes, "LARGE", large)
    with workers(2):
        train(*toy_pairs(300), tmp_path / "roomy", memory="1T")
    monkeypatch.setattr(spill, "PIECE", 200)
    with pytest.warns(SmtWarning, match="over the budget"):
        train(*toy_pairs(300), tmp_path / "tight", memory="1M")
    assert contents(tmp_path / "tight") == contents(tmp_path / "roomy")
    assert Translator(tmp_path / "tight").translate("Le chat") == "The cat"


def test_sizes(tmp_path):
    sizes = {"4G": 4 * 10**9, "2.5 gb": 25 * 10**8, "1GiB": 2**30, 10**7: 10**7, 4e9: 4 * 10**9}
    for text, size in sizes.items():
        with resources.within(text, tmp_path) as budget:
            assert budget.memory == size
    for text in ("4", "", "-1G", "lots", "4 GG", 0):
        with pytest.raises(SmtError, match="no memory budget"):
            train(["a"], ["b"], tmp_path / "m", memory=text)


@pytest.mark.parametrize(
    ("own", "file"),
    [
        ("0::/", "memory.max"),
        ("0::/job/step", "job/memory.max"),
        ("5:cpu,cpuacct:/a\n4:memory:/docker/1f", "memory/memory.limit_in_bytes"),
        ("4:memory:/slurm/job/step\n0::/", "memory/slurm/job/memory.limit_in_bytes"),
    ],
)
def test_the_default_budget_is_half_of_a_cgroups_limit(tmp_path, monkeypatch, own, file):
    (tmp_path / "own").write_text(own)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("600000000\n")
    monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)
    with resources.within(None, tmp_path) as budget:
        assert budget.memory == 300_000_000


def test_a_small_budget_means_fewer_threads_and_steps_at_once(tmp_path):
    def plan(memory):
        with workers(8), resources.within(memory, tmp_path) as budget:
            return budget.share_out(35_000_000), parallel.worker_count()

    steps, threads = plan("2.5G")
    assert steps == 1 < threads < 8
    assert plan("100G") == (8, 8)


def test_too_little_disk_is_refused_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(SmtError, match="free some space"):
        train(*toy_pairs(50), tmp_path / "m")
    assert not list(tmp_path.iterdir())
