import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from smt.base import parallel
from smt.base.errors import LineError, SmtError, SmtWarning, warn

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def slow_square(n, pause):
    time.sleep(pause * (n % 2 == 0))
    return n * n


def test_results_come_in_order_and_input_is_taken_as_they_are():
    taken = []
    items = (taken.append(n) or n for n in range(40))
    with parallel.workers(3):
        results = parallel.run(slow_square, items, 0.002, wave=2)
        first = next(results)
        assert len(taken) == 6
        assert [first, *results] == [n * n for n in range(40)]


def test_a_task_need_not_wait_for_the_wave_before_it():
    third_has_run = threading.Event()

    def task(n):
        if n == 2:
            third_has_run.set()
        return n != 1 or third_has_run.wait(60)

    with parallel.workers(2):
        assert all(parallel.run(task, range(4), wave=1))


def test_a_task_that_fails_does_so_in_its_turn():
    with parallel.workers(2):
        results = parallel.run(lambda n: 6 // n, [3, 2, 0, 1])
        assert [next(results), next(results)] == [2, 3]
        with pytest.raises(ZeroDivisionError):
            next(results)


def forked(function, items, *shared):
    """The results on two forks, once the threads of earlier tests have ended."""
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join(5)
    with parallel.workers(2):
        yield from parallel.run(function, items, *shared, forks=True)


@on_linux
def test_forks_share_what_cannot_be_pickled_and_are_gone_afterwards():
    found = list(forked(lambda n, _: (n * n, os.getpid()), range(20), threading.Lock()))
    assert [square for square, _ in found] == [n * n for n in range(20)]
    pids = {pid for _, pid in found} - {os.getpid()}
    assert len(pids) == 2
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


@on_linux
def test_a_forks_warnings_and_errors_reach_the_caller():
    def task(n):
        warn("take care")
        if n:
            raise LineError(n, "it is too long")

    results = forked(task, [0, 7])
    with pytest.warns(SmtWarning, match="take care") as warned, pytest.raises(LineError) as caught:
        list(results)
    assert len(warned) == 2
    assert str(caught.value) == "line 7: it is too long"


@on_linux
def test_a_fork_that_is_killed_is_an_error_and_no_hang():
    parent = os.getpid()
    with pytest.raises(SmtError, match="fewer --jobs"):
        list(forked(lambda _: os.getpid() != parent and signal.raise_signal(9), range(4)))


def test_a_program_with_working_threads_is_not_forked():
    def pids():
        with parallel.workers(2):
            return set(parallel.run(lambda _: os.getpid(), range(4), forks=True))

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(pids).result() == {os.getpid()}


@on_linux
def test_busy_forks_die_with_their_parent():
    program = """
import time, smt.base.parallel as p
with p.workers(2):
    list(p.run(lambda _: print(end="x", flush=True) or time.sleep(600), range(2), forks=True))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.read(2) == b"xx"
        parent.kill()
        assert parent.communicate(timeout=120)[0] == b""  # it ends once no fork holds the pipe


@on_linux
def test_forks_are_kept_only_for_the_same_shared_objects():
    def pid(_, __):
        return os.getpid()

    with parallel.keeping_forks():
        first, same, other = ({*forked(pid, range(8), shared)} for shared in (sys, sys, os))
    assert first == same
    assert first.isdisjoint(other)
    for each in first | other:
        with pytest.raises(ProcessLookupError):
            os.kill(each, 0)


@pytest.mark.parametrize(
    ("jobs", "total", "sizes"),
    [(1, 40, [16, 16, 8]), (2, 3, [3]), (2, 0, []), (2, 40, [10, 7, 5, 4, 3, 2, 2, 2, 2, 2, 1])],
)
def test_batches_shrink_only_where_workers_share_them(jobs, total, sizes):
    with parallel.workers(jobs):
        batches = list(parallel.tapered(range(total), 16))
    assert list(map(len, batches)) == sizes
    assert [item for batch in batches for item in batch] == list(range(total))
