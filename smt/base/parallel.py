"""The one entry to parallel work, on threads, on forked processes or on a Dask cluster.

Work is cut by the data, never by the worker count, and results come back in order. So the output
is the same bytes for any number of workers, and the same code runs on a cluster.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from smt.base.errors import SmtError, warn_if_idle

if TYPE_CHECKING:
    from smt.base.dask_cluster import Cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_cluster: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)
_kept: ContextVar[tuple[ExitStack, dict[Any, Any]] | None] = ContextVar("kept", default=None)
_task = threading.local()


@contextmanager
def workers(jobs: int | None = None, cluster: str | None = None) -> Iterator[None]:
    """Run the enclosed work on `jobs` workers, by default one for each core.

    With `cluster`, the address of a Dask scheduler, it runs on all of that scheduler's workers.
    """
    if jobs is not None and jobs < 1:
        raise SmtError(f"the number of jobs must be 1 or more, not {jobs}")
    with ExitStack() as stack:
        stack.callback(_jobs.reset, _jobs.set(jobs or _jobs.get()))
        if cluster is not None:
            if find_spec("distributed") is None:
                raise SmtError("--cluster needs Dask; install maxent-smt with its [cluster] extra")
            warn_if_idle("--jobs", jobs, "a cluster uses all its workers")
            from smt.base.dask_cluster import connect

            stack.callback(_cluster.reset, _cluster.set(stack.enter_context(connect(cluster))))
        yield


@contextmanager
def keeping_forks() -> Iterator[None]:
    """Let a run use the forks of the run before, if it shares the same, unchanged, objects."""
    with ExitStack() as forks, ExitStack() as stack:
        stack.callback(_kept.reset, _kept.set((forks, {})))
        yield


def on_cluster() -> bool:
    return _cluster.get() is not None


def worker_count() -> int:
    if getattr(_task, "running", False):
        return 1  # the outer loop already fills the cores
    if cluster := _cluster.get():
        return cluster.size()
    if jobs := _jobs.get():
        return jobs
    import joblib  # it heeds a container's quota of CPU time, as `os` does not

    return int(joblib.cpu_count())


def run(
    function: Callable[..., Result],
    items: Iterable[Any],
    *shared: Any,
    wave: int = 16,
    forks: bool = False,
    rehearse: Callable[[Any], object] | None = None,
) -> Iterator[Result]:
    """Yield `function(item, *shared)` for each item, in order.

    Workers are threads, so the function should spend its time in kernels. It must return its
    result and change none of its arguments, since on a cluster it sees only copies. At most `wave`
    tasks a worker are under way or waiting to be taken, which bounds the memory of their results.

    `forks` is for a function that spends its time in Python. Workers are then copies of this
    process, where that is safe. Items and results are pickled, and what is `shared` is not.
    `rehearse` is first given an item, to load the kernels that each fork would otherwise compile.
    """
    remaining = iter(items)
    first = list(islice(remaining, 2))
    remaining = chain(first, remaining)
    cluster, jobs = (_cluster.get(), worker_count()) if len(first) > 1 else (None, 1)
    if cluster:
        # The size is asked for anew, since workers may join.
        waves = iter(lambda: list(islice(remaining, wave * cluster.size())), [])
        yield from cluster.run(partial(_as_task, function), waves, shared)
    elif jobs == 1:
        yield from (function(item, *shared) for item in remaining)
    elif forks:
        from smt.base.forks import forked

        first, key = list(islice(remaining, jobs)), (function, *map(id, shared))
        with ExitStack() as own:
            stack, known = _kept.get() or (own, {})
            if key not in known:
                stack.close()
                known.clear()
                if rehearse:
                    rehearse(first[0])
                n = len(first) if stack is own else jobs
                made = forked(lambda item: _as_task(function, item, *shared), n)
                known[key] = stack.enter_context(made)
            tasks = (partial(known[key], item) for item in chain(first, remaining))
            yield from _on_threads(tasks, jobs, wave * jobs)
    else:
        tasks = (partial(_as_task, function, item, *shared) for item in remaining)
        yield from _on_threads(tasks, jobs, wave * jobs)


def run_here(tasks: Iterable[Callable[[], Result]]) -> list[Result]:
    """Call a few short tasks side by side in this process, without the wait to import joblib."""
    with ThreadPoolExecutor(_jobs.get() or os.cpu_count()) as pool:
        return list(pool.map(lambda task: task(), tasks))


def _on_threads(tasks: Iterator[Callable[[], Result]], jobs: int, ahead: int) -> Iterator[Result]:
    """Submit a new task for each result that is taken, so that no worker waits for another.

    `joblib.Parallel` would run ahead without bound, however slowly the results were taken.
    """
    pool = ThreadPoolExecutor(jobs)
    try:
        pending = deque(map(pool.submit, islice(tasks, ahead)))
        while pending:
            yield pending.popleft().result()
            pending.extend(map(pool.submit, islice(tasks, 1)))
        pool.shutdown()  # a thread that lingered would forbid the next fork
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _as_task(function: Callable[..., Result], *arguments: Any) -> Result:
    _task.running = True
    try:
        return function(*arguments)
    finally:
        _task.running = False


def tapered(items: Iterable[Item], most: int) -> Iterator[list[Item]]:
    """Batches of up to `most`, which shrink near the end so that the workers finish together.

    These cuts depend on the number of workers, so an item's result must not depend on its batch.
    """
    remaining, least = iter(items), max(most // 8, 1)
    ahead = list(islice(remaining, 2 * least))
    jobs = worker_count() if len(ahead) == 2 * least else 1
    shares = 2 * jobs if jobs > 1 else 1
    while ahead := ahead + list(islice(remaining, max(shares * most - len(ahead), 0))):
        size = min(max(len(ahead) // shares, least), most)
        yield ahead[:size]
        del ahead[:size]


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut `range(total)` into (start, stop) pieces of at most `size`."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]
