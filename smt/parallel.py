"""The one entry to joblib.

Work is cut by the data, never by the worker count, and results come back in order. So the output
is the same bytes for any number of workers, and the same code runs on a cluster.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

from smt.errors import SmtError

Result = TypeVar("Result")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_task = threading.local()


@contextmanager
def workers(jobs: int | None = None) -> Iterator[None]:
    """Run the enclosed work on `jobs` workers. The default is all cores."""
    if jobs is not None and jobs < 1:
        raise SmtError(f"the number of jobs must be 1 or more, not {jobs}")
    token = _jobs.set(jobs or _jobs.get())
    try:
        yield
    finally:
        _jobs.reset(token)


def worker_count() -> int:
    if getattr(_task, "running", False):
        return 1  # the outer loop already fills the cores
    if jobs := _jobs.get():
        return jobs
    if os.cpu_count() == 1:
        return 1
    import joblib

    return int(joblib.cpu_count())


def run(
    function: Callable[..., Result], items: Iterable[Any], *shared: Any, wave: int = 16
) -> Iterator[Result]:
    """Yield `function(item, *shared)` for each item, in order.

    Workers are threads, so the function should spend its time in kernels. It must return its
    result and change none of its arguments, since on a cluster it sees only copies. joblib has no
    back-pressure, so at most `wave` tasks a worker are under way or waiting to be taken.
    """
    remaining = iter(items)
    batch = list(islice(remaining, 2))
    jobs = worker_count() if len(batch) > 1 else 1
    if jobs == 1:
        yield from (function(item, *shared) for items in (batch, remaining) for item in items)
        return
    import joblib

    with joblib.Parallel(jobs, prefer="threads", return_as="generator", batch_size=1) as pool:
        while batch := batch + list(islice(remaining, max(wave * jobs - len(batch), 0))):
            yield from pool(joblib.delayed(_as_task)(function, item, *shared) for item in batch)
            batch = []


def _as_task(function: Callable[..., Result], *arguments: Any) -> Result:
    _task.running = True
    try:
        return function(*arguments)
    finally:
        _task.running = False


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut `range(total)` into (start, stop) pieces of at most `size`."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]
