"""Copies of this process, for tasks that spend their time in Python and would share its lock.

A fork starts in milliseconds with the models open and the kernels loaded, and shares their memory.
joblib's processes would each import, open and hold all of that again.
"""

import ctypes
import gc
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any, NoReturn

from smt.base import progress
from smt.base.errors import SmtError

Work = Callable[[Any], Any]
_PR_SET_PDEATHSIG = 1


@contextmanager
def forked(work: Work, n: int) -> Iterator[Work]:
    """Give a function that n threads may call, each to have a fork do `work(item)`.

    Where forking is unsafe or fails, it is `work` itself.
    """
    idle: SimpleQueue[Connection] = SimpleQueue()

    def ask(item: Any) -> Any:
        fork = idle.get()
        try:
            fork.send(item)
            result, error, warned = fork.recv()
        except (EOFError, OSError):
            raise SmtError("a worker was killed, perhaps for memory; use fewer --jobs") from None
        finally:
            idle.put(fork)
        for message in warned:
            warnings.warn(message, stacklevel=2)
        if error:
            raise error
        return result

    pids: list[int] = []
    try:
        with suppress(OSError), warnings.catch_warnings(action="ignore"):  # of daemon threads
            for _ in range(n if _is_safe() else 0):
                ours, theirs = Pipe()
                if not (pid := os.fork()):
                    ours.close()
                    Context().run(_serve, work, theirs)
                pids.append(pid)
                theirs.close()
                idle.put(ours)
        yield work if idle.empty() else ask
    finally:
        _end(pids)


def _is_safe() -> bool:
    """macOS's libraries do not survive a fork, and another working thread might hold a lock."""
    working = [each for each in threading.enumerate() if not each.daemon]
    return sys.platform == "linux" and working == [threading.current_thread()]


def _serve(work: Work, parent: Connection) -> NoReturn:
    """The parent alone answers Ctrl-C, shows progress and cleans up. Its death ends the fork."""
    try:
        gc.freeze()  # a collection would copy every page that holds an object
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        progress.hide()
        while True:
            item = parent.recv()
            with warnings.catch_warnings(record=True, action="always") as warned:
                try:
                    parent.send((work(item), None, [each.message for each in warned]))
                except BaseException as error:
                    error.add_note(traceback.format_exc())
                    parent.send((None, error, [each.message for each in warned]))
    finally:
        os._exit(1)


def _end(pids: list[int]) -> None:
    """A program that ignores SIGCHLD has no child left to wait for."""
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    for pid in pids:
        with suppress(ChildProcessError):
            os.waitpid(pid, 0)
