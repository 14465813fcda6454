"""Ctrl-C, kill -9 and a full disk lose nothing."""

import mmap
import os
import random
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from smt import SmtError, train, tune_model, workers
from smt.base import progress
from smt.store import ModelFolder, write_model
from smt.text.lines import write_lines
from smt.training import tuning
from tests.toy import contents, toy_pairs

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs fork and signals"),
    pytest.mark.filterwarnings("ignore::smt.SmtWarning", "ignore:.*fork:DeprecationWarning"),
]


def killed_at(moment, work, folder):
    """Do the work in a child that is killed before its nth use of the folder. Count its uses."""
    uses = np.frombuffer(mmap.mmap(-1, 8), np.int64)  # shared with the child
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status == (-signal.SIGKILL if uses[0] == moment else 0)
        return int(uses[0])

    def watch(event, arguments):
        touches = event in ("os.remove", "os.rmdir") or str(folder) in str(arguments[:1])
        if event.startswith(("open", "os.")) and touches:
            uses[0] += 1
            if uses[0] == moment:
                os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        work()
        os._exit(0)
    finally:
        os._exit(1)


def names(folder):
    return sorted(each.name for each in folder.iterdir())


def test_a_kill_at_every_moment_of_a_write_leaves_the_old_model_or_the_new(tmp_path):
    def write(value):
        write_model(tmp_path / "m", {"p": {"x": np.array([value])}})

    outcomes = set()
    write(1)
    (tmp_path / "m/notes.txt").write_text("mine")
    for moment in range(1, killed_at(None, lambda: write(1), tmp_path) + 1):
        killed_at(moment, lambda: write(2), tmp_path)
        was_between_renames = not (tmp_path / "m").exists()
        value = ModelFolder(tmp_path / "m").part("p").array("x", np.int64)[0]
        outcomes.add((value, was_between_renames))
        write(1)
        assert names(tmp_path) == ["m"]
        assert (tmp_path / "m/notes.txt").read_text() == "mine"
    assert outcomes == {(1, False), (1, True), (2, False)}


def test_a_second_writer_waits_and_leaves_the_draft_of_the_first_alone(tmp_path, monkeypatch):
    def lines():
        yield "first"
        second.start()
        assert waits.wait(60)

    waits = threading.Event()
    monkeypatch.setattr(progress, "say", lambda _: waits.set())
    second = threading.Thread(target=write_lines, args=[tmp_path / "out", ["second"]])
    write_lines(tmp_path / "out", lines())
    second.join()
    assert contents(tmp_path) == {"out": b"second\n"}


def test_training_killed_at_ten_random_moments_resumes_to_the_same_bytes(tmp_path):
    def run():
        with workers(1):
            train(*toy_pairs(120), model, dev=toy_pairs(8, seed=1))

    model = tmp_path / "m"
    run()
    unbroken = contents(model)
    write_model(model, {})
    old, moments = contents(model), range(1, killed_at(None, run, tmp_path))
    for moment in random.Random(0).sample(moments, 10):
        write_model(model, {})
        assert killed_at(moment, run, tmp_path) == moment
        assert contents(ModelFolder(model).path) in (old, unbroken)
        run()
        assert contents(model) == unbroken
        assert names(tmp_path) == ["m"]


def test_training_resumes_though_its_steps_were_half_removed(tmp_path):
    for step in "untuned", "tuned", "lm":
        (tmp_path / ".m.steps" / step).mkdir(parents=True)
        (tmp_path / ".m.steps" / step / "lm.npz").touch()
    train(*toy_pairs(120), tmp_path / "m", dev=toy_pairs(8, seed=1))
    assert names(tmp_path) == ["m"] and "best" in ModelFolder(tmp_path / "m").info["weights"]


def test_tuning_resumes_from_its_last_round_but_not_for_other_text(
    toy_model, tmp_path, monkeypatch
):
    decode, decoded = tuning._nbest_lists, []

    def tune(name, seed=2, stop_after=None):
        def counted(*arguments):
            if len(decoded) == stop_after:
                raise KeyboardInterrupt
            decoded.append(1)
            return decode(*arguments)

        decoded.clear()
        monkeypatch.setattr(tuning, "_nbest_lists", counted)
        tune_model(toy_model, *toy_pairs(16, seed), output=tmp_path / name, preset="paper", seed=1)
        return len(decoded)

    rounds = tune("whole")
    for seed, saved in ((2, 1), (3, 0)):
        with pytest.raises(KeyboardInterrupt):
            tune("resumed", seed, stop_after=1)
        assert tune("resumed") == rounds - saved
        assert contents(tmp_path / "resumed") == contents(tmp_path / "whole")
    assert names(tmp_path) == ["resumed", "whole"]


def test_a_full_disk_leaves_the_old_model_and_output(toy_model, tmp_path):
    import resource

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        with pytest.raises(SmtError, match="cannot write it"), workers(1):
            train(*toy_pairs(200), model)
        with pytest.raises(SmtError, match="nothing was changed"):
            write_lines(tmp_path / "out", ["new"] * 100_000)

    model = shutil.copytree(toy_model, tmp_path / "m")
    write_lines(tmp_path / "out", ["old"])
    killed_at(None, fill, tmp_path)
    assert contents(model) == contents(toy_model)
    assert (tmp_path / "out").read_text() == "old\n"
    assert not list(tmp_path.rglob("*.partial"))


# Like a kernel, this call releases the GIL and never looks for signals.
ENDLESS = """
import hashlib, sys
from smt.base import parallel
from smt.cli.interrupt import interruptible
from smt.text.lines import open_output

def endless(_):
    print(flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 10**9)

with interruptible(), parallel.workers(int(sys.argv[2])), open_output(sys.argv[1]) as out:
    out.write("new")
    list(parallel.run(endless, range(2)))
"""


def interrupted(arguments, number, first_input=b""):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, **pipes, bufsize=0, preexec_fn=as_in_a_terminal) as process:
        try:
            process.stdin.write(first_input)
            process.stdout.readline()
            process.send_signal(number)
            return process.wait(60), process.stderr.read()
        finally:
            process.kill()


@pytest.mark.parametrize(("jobs", "number"), [(1, signal.SIGINT), (2, signal.SIGTERM)])
def test_a_signal_ends_work_that_python_cannot_interrupt(tmp_path, jobs, number):
    write_lines(tmp_path / "out", ["old"])
    outcome = interrupted(["-c", ENDLESS, tmp_path / "out", jobs], number)
    assert outcome == (128 + number, b"smt: interrupted\n")
    assert contents(tmp_path) == {"out": b"old\n"}


def test_ctrl_c_ends_a_command_without_a_traceback(toy_model):
    outcome = interrupted(["-m", "smt", "translate", "-m", toy_model], signal.SIGINT, b"Marie\n")
    assert outcome == (130, b"smt: interrupted\n")
