"""Tasks on the workers of a Dask scheduler, through joblib's backend for it.

What a run's tasks share is pickled once, and becomes the result of a task of its own. So it reaches
each worker once, and Dask can make it again if the workers that held it die. Nothing is scattered,
since scattered data dies with its worker.
"""

import asyncio
import hashlib
import logging
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import distributed
import joblib
from joblib._dask import DaskDistributedBackend

from smt.base.errors import SmtError

PATIENCE = 10  # seconds to wait for the scheduler, and then for its first worker
# Dask gives each of these a level of its own.
_LOGS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application")


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    with ExitStack() as stack:
        # Dask logs a lost connection with tracebacks. We raise one error for it instead.
        for name in _LOGS:
            log = logging.getLogger(name)
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", "Sending large graph")  # it advises scattering
        try:
            client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError, ImportError) as error:
            raise SmtError(
                f"no Dask scheduler answers at {address!r} ({error}); start one with "
                "`dask scheduler`, and give the address that it prints"
            ) from error
        stack.callback(_if_connected, client, client.close)
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise SmtError(f"the cluster has no workers; run `dask worker {address}`") from None
        # The memory manager would drop a worker's copy of shared data between two waves.
        if client.amm.running():
            client.amm.stop()
            stack.callback(_if_connected, client, client.amm.start)
        yield Cluster(client)


def _if_connected(client: Any, action: Callable[[], object]) -> None:
    if client.status == "running":  # else it would wait for a scheduler that is gone
        with suppress(OSError):
            action()


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._sent: dict[bytes, Any] = {}  # the last run's parcels, by checksum

    def size(self) -> int:
        """The number of worker threads."""
        with _explained():
            return max(sum(self._client.nthreads().values()), 1)

    def run(
        self, function: Callable[..., Any], waves: Iterable[list[Any]], shared: tuple[Any, ...]
    ) -> Iterator[Any]:
        """Yield `function(item, *shared)` for the items of each wave, in order."""
        parcels = self._send([function, *shared])
        task = joblib.delayed(_work)
        for wave in waves:
            # joblib leaves bytes inside their task, and would scatter an array.
            tasks = [task(_version(), _dumps(item), *parcels) for item in wave]
            backend = _Backend(client=self._client)
            pool = joblib.Parallel(
                -1, backend, return_as="generator", batch_size=1, pre_dispatch="all"
            )
            yield from map(pickle.loads, pool(tasks))

    def _send(self, values: list[Any]) -> list[Any]:
        """Send each value unless the last run had it too, as each pass of EM has the corpus."""
        kept, self._sent, parcels = self._sent, {}, []
        for value in values:
            content = _dumps(value)
            checksum = hashlib.sha256(content).digest()
            if checksum not in kept:
                with _explained():
                    key = f"parcel-{uuid.uuid4().hex}"
                    kept[checksum] = self._client.submit(_Parcel, content, key=key)
            self._sent[checksum] = kept[checksum]
            parcels.append(kept[checksum])
        return parcels


class _Parcel:
    """A pickled value, which the first task on a worker opens for all the others."""

    def __init__(self, content: bytes) -> None:
        self._content, self._lock = content, threading.Lock()
        self._opened: list[Any] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._content,)

    def open(self) -> Any:
        with self._lock:
            if not self._opened:
                self._opened.append(pickle.loads(self._content))
        return self._opened[0]


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's backend, which on its own would wait for ever for a task that Dask gave up on."""

    def effective_n_jobs(self, n_jobs: int) -> int:
        return 2  # with 1, joblib would run the tasks here; `Cluster.run` decides how many go

    def submit(self, task: Any, callback: Callable[[object], object]) -> Any:
        future = super().submit(task, callback)
        future.add_done_callback(lambda f: f.exception() and callback(_failure(f.exception())))
        return future

    def retrieve_result_callback(self, outcome: object) -> Any:
        if isinstance(outcome, CancelledError | asyncio.CancelledError):
            raise _failure(outcome)
        return super().retrieve_result_callback(outcome)


def _work(sender: str, item: bytes, function: _Parcel, *shared: _Parcel) -> bytes:
    if sender != _version():
        raise SmtError(f"a worker has maxent-smt {_version()}; install {sender} there, as here")
    return _dumps(function.open()(pickle.loads(item), *(parcel.open() for parcel in shared)))


def _dumps(value: object) -> bytes:
    """Dask's own pickling may give read-only arrays, for which numba would compile again."""
    return bytes(cloudpickle.dumps(value, protocol=5))


@cache
def _version() -> str:
    return version("maxent-smt")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _failure(error) from error


def _failure(error: BaseException) -> SmtError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return SmtError(
        f"the cluster failed ({cause}); check that its scheduler and workers are running, with "
        "maxent-smt installed and enough memory, and run this again to resume"
    )
