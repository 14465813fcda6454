"""A real `dask scheduler` and two `dask worker` processes, on loopback."""

import json
import logging
import os
import pickle
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from smt import ModelError, SmtError, Translator, workers
from smt.align import AlignedCorpus, Links, aligner
from smt.base import parallel, shared_data, spill
from smt.maxent import bank_training
from smt.phrases import extract
from smt.store import write_model
from smt.text import corpus
from smt.text.lines import write_lines
from tests.toy import contents, toy_pairs

cluster = pytest.importorskip("smt.base.dask_cluster", exc_type=ImportError)
pytestmark = pytest.mark.filterwarnings("ignore::smt.SmtWarning")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        self.file = ["--scheduler-file", folder / "scheduler.json"]
        self.scheduler = self.start("scheduler", "--port", "0")

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, *self.file]
        environment = os.environ | {
            "DASK_TEMPORARY_DIRECTORY": str(self.folder),
            "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1",
        }
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(command, cwd=self.folder, env=environment, stderr=log)

    def with_workers(self, n):
        """The scheduler's address, once so many workers have joined it."""
        self.workers = [each for each in self.workers if each.poll() is None]
        while len(self.workers) < n:
            self.workers.append(self.start("worker", "--nthreads", "1", "--no-nanny"))
        for _ in range(1200):
            if self.file[1].exists() and (text := self.file[1].read_text()).endswith("}"):
                break
            time.sleep(0.1)
        address = json.loads(text)["address"]
        with cluster.distributed.Client(address, set_as_default=False) as client:
            if n:
                client.wait_for_workers(n, timeout=120)
        return address


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    dask = Dask(tmp_path_factory.mktemp("dask"))
    yield dask
    for process in (*dask.workers, dask.scheduler):
        process.kill()
        process.wait()


def test_a_cluster_without_workers_gives_a_clear_error(dask, monkeypatch):
    address = dask.with_workers(0)
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    with pytest.raises(SmtError, match="no workers"), workers(cluster=address):
        pass


def test_shared_arrays_reach_each_worker_once_and_a_late_one_too(dask, monkeypatch):
    def task(item, array):
        time.sleep(0.05)
        return item, os.getpid(), array.flags.writeable and array.sum()

    def counted(self, workers, function, *arguments):
        if function is shared_data.receive:
            sent.extend([len(arguments[-1])] * len(workers))
        return on(self, workers, function, *arguments)

    def join_after_sending(self, common):
        send(self, common)
        dask.with_workers(2)

    on, send, sent, found = cluster.Cluster._on, cluster.Cluster._send, [], []
    monkeypatch.setattr(cluster.Cluster, "_on", counted)
    monkeypatch.setattr(cluster.Cluster, "_send", join_after_sending)
    array = np.ones(2_000_001)
    with workers(cluster=dask.with_workers(1)):
        for _ in range(2):
            found += parallel.run(task, range(12), array.copy(), wave=4)
    assert sum(sent) == pytest.approx(2 * array.nbytes, rel=0.01)
    assert [item for item, _, _ in found] == [*range(12)] * 2
    assert {pid for _, pid, _ in found} == {each.pid for each in dask.workers}
    assert {total for _, _, total in found} == {2_000_001}


def kill_while_extracting(victim, monkeypatch):
    run = cluster.Cluster.run

    def run_and_kill(self, function, waves, shared):
        for result in run(self, function, waves, shared):
            if function.args[0].__name__ == "_extract_shard":  # other shards are under way
                victim.kill()
            yield result

    monkeypatch.setattr(cluster.Cluster, "run", run_and_kill)


def test_the_same_model_and_translations_even_if_a_worker_is_killed(
    dask, smt, tmp_path, monkeypatch
):
    # Small tasks, so that the toy corpus has many.
    monkeypatch.setattr(aligner, "BATCH_CELLS", 20_000)
    monkeypatch.setattr(extract, "_SHARD", 1_000)
    monkeypatch.setattr(spill, "PIECE", 1_500)
    monkeypatch.setattr(corpus, "_BLOCK", 100)
    monkeypatch.setattr(bank_training, "_TASK_EVENTS", 1_000)
    for name, pairs in (("train", toy_pairs(300)), ("dev", toy_pairs(20, seed=1))):
        write_lines(tmp_path / name, map("\t".join, zip(*pairs, strict=True)))
    command = "train", "--pairs", tmp_path / "train", "--dev-pairs", tmp_path / "dev", "-o"
    assert smt(*command, tmp_path / "here").code == 0
    there = "--cluster", dask.with_workers(2)
    assert smt(*command, tmp_path / "there", *there).code == 0
    assert contents(tmp_path / "there") == contents(tmp_path / "here")

    kill_while_extracting(victim := dask.workers[0], monkeypatch)
    assert smt(*command, tmp_path / "killed", *there).code == 0
    assert victim.wait(60) != 0
    assert contents(tmp_path / "killed") == contents(tmp_path / "here")

    command, text = ("translate", "-m", tmp_path / "here"), "\n".join(toy_pairs(150, seed=3)[0])
    assert smt(*command, *there, stdin=text).out == smt(*command, stdin=text).out != ""


@pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux caps the memory that a process owns"
)
def test_workers_build_a_table_that_they_have_no_room_for_though_one_is_killed(dask, monkeypatch):
    def table(pairs):
        words = np.random.default_rng(0).integers(3, 5_000, (2, 20 * pairs), np.int32)
        offsets, j = np.arange(pairs + 1) * 20, np.tile(np.arange(20, dtype=np.int16), pairs)
        sides = (corpus.Corpus(ids, offsets, corpus.Vocabulary.numbered(5_000)) for ids in words)
        return extract.extract_phrases(
            AlignedCorpus(*sides, None, Links(j, j, offsets), None, None)
        )

    monkeypatch.setattr(extract, "_SHARD", 20_000)
    monkeypatch.setattr(shared_data, "PIECE", 1_000_000)
    room, unlimited = 45_000_000, psutil.RLIM_INFINITY
    with workers(cluster=dask.with_workers(2)):
        table(4_000)  # they load their kernels
        processes = [psutil.Process(each.pid) for each in dask.workers]
        for each in processes:
            each.rlimit(psutil.RLIMIT_DATA, (each.memory_info().data + room, unlimited))
        with monkeypatch.context() as patch:
            kill_while_extracting(victim := dask.workers[0], patch)
            there = table(30_000)
        for each in processes[1:]:
            each.rlimit(psutil.RLIMIT_DATA, (unlimited, unlimited))
    assert victim.wait(60) != 0
    assert sum(array.nbytes for array in there) > 1.4 * room
    assert all(map(np.array_equal, there, table(30_000)))


def test_a_workers_errors_reach_the_user(dask, toy_model, tmp_path):
    translator = Translator(shutil.copytree(toy_model, tmp_path / "m"))
    with workers(cluster=dask.with_workers(1)):
        with pytest.raises(SmtError, match="line 301: it has over"):
            list(translator.translate_lines(["a"] * 300 + ["a " * 6000]))
        write_model(tmp_path / "m", {})
    with workers(cluster=dask.with_workers(1)), pytest.raises(ModelError, match="same model"):
        list(translator.translate_lines(["a"] * 300))


def test_a_task_that_kills_its_workers_is_an_error_and_not_a_hang(dask):
    with workers(cluster=dask.with_workers(2)), pytest.raises(SmtError, match="cluster failed"):
        list(parallel.run(lambda code: code and os._exit(code), [0, 1]))
    assert all(each.wait(60) for each in dask.workers)


def test_a_lost_scheduler_is_an_error_and_not_a_hang(dask, monkeypatch, caplog):
    address = dask.with_workers(1)
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    impatient = pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": 2})
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [caplog.handler])
    with impatient, workers(cluster=address), pytest.raises(SmtError, match="cluster failed"):
        for _ in parallel.run(time.sleep, [0, 30]):
            dask.scheduler.kill()
    assert [record for record in caplog.records if record.name.startswith("distributed")] == []


def test_a_translator_travels_as_its_path_and_settings(toy_model, monkeypatch):
    monkeypatch.chdir(toy_model.parent)
    pickled = pickle.dumps(Translator(Path("model"), preset="paper", glossary={"chat": "lynx"}))
    monkeypatch.chdir(toy_model)
    translator = pickle.loads(pickled)
    assert len(pickled) < 1000
    assert (translator.preset, translator.translate("Le chat")) == ("paper", "The lynx")


def test_a_closed_port_or_a_missing_extra_gives_one_message(smt, toy_model, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        result = smt("translate", "-m", toy_model, "--cluster", address)
        assert (result.code, result.err.count("\n")) == (1, 1)
        assert "no Dask scheduler answers" in result.err
        assert "--jobs does nothing" in smt("translate", "--cluster", address, "-j", 2).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "[cluster] extra" in smt("translate", "-m", toy_model, "--cluster", address).err
