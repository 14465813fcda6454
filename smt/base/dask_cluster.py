"""Tasks on the workers of a Dask scheduler.

What a run's tasks share goes to every worker once, as `smt.base.shared_data`. Dask would hold it in
memory, in the scheduler and twice in each worker.
"""

import asyncio
import logging
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import distributed

from smt.base import shared_data
from smt.base.errors import SmtError

PATIENCE = 10  # seconds to wait for the scheduler, and then for its first worker
_ATTEMPTS = 10  # at a task, each on a worker that has only just joined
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
        stack.callback(
            _if_connected,
            client,
            partial(client.run, shared_data.forget, client.id, on_error="ignore"),
        )
        yield Cluster(client)


def _if_connected(client: Any, action: Callable[[], object]) -> None:
    if client.status == "running":  # else it would wait for a scheduler that is gone
        with suppress(OSError):
            action()


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def size(self) -> int:
        """The number of worker threads."""
        with _explained():
            return max(sum(self._client.nthreads().values()), 1)

    def run(
        self, function: Callable[..., Any], waves: Iterable[list[Any]], shared: tuple[Any, ...]
    ) -> Iterator[Any]:
        """Yield `function(item, *shared)` for the items of each wave, in order."""
        common = [shared_data.Payload(value) for value in (function, *shared)]
        for wave in waves:
            yield from map(pickle.loads, self._results(wave, common, _ATTEMPTS))

    def _results(
        self, items: list[Any], common: list[shared_data.Payload], attempts: int
    ) -> Iterator[bytes]:
        if not attempts:
            raise _failure(OSError("its workers do not get their data"))
        work = partial(_work, _version(), self._client.id, [each.checksum for each in common])
        with _explained():
            self._send(common)
            futures = deque(self._client.submit(work, _dumps(x), pure=False) for x in items)
        try:
            for k in range(len(items)):
                if result := _result(futures.popleft()):
                    yield result
                    continue
                # A worker that just joined lacks the shared data, and may have refused more tasks.
                rest = [None, *map(_result, futures)]
                left = [item for item, found in zip(items[k:], rest, strict=True) if not found]
                again = self._results(left, common, attempts - 1)
                yield from (found or next(again) for found in rest)
                return
        finally:
            futures.clear()  # Dask cancels a task once nothing refers to it

    def _send(self, common: list[shared_data.Payload]) -> None:
        """A worker may have a payload from the last run, as each pass of EM has the corpus."""
        sender, by_checksum = self._client.id, {each.checksum: each for each in common}
        senders = self._client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.clients))
        lacking = self._on(None, shared_data.expect, sender, list(by_checksum), senders)
        for checksum, payload in by_checksum.items():
            workers = [worker for worker in lacking if checksum in lacking[worker]]
            for piece in payload.pieces() if workers else ():
                alive = self._on(
                    workers, shared_data.receive, sender, checksum, payload.sizes, piece
                )
                lacking = {w: each for w, each in lacking.items() if w in alive or w not in workers}
                workers = list(alive)

    def _on(self, workers: list[str] | None, *call: Any) -> dict[str, Any]:
        """Call a function on some workers, or on all. Return the answers of those still alive."""
        answers = self._client.run(*call, workers=workers, on_error="return")
        for answer in answers.values():
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                raise answer
        return {w: answer for w, answer in answers.items() if not isinstance(answer, OSError)}


def _work(release: str, sender: str, checksums: list[str], item: bytes) -> bytes | Exception | None:
    """A task's own error is returned, so that what Dask raises is always the cluster's failure."""
    if release != _version():
        return SmtError(f"a worker has maxent-smt {_version()}; install {release} there, as here")
    try:
        if (values := shared_data.opened(sender, checksums)) is None:
            return None
        function, *shared = values
        return _dumps(function(pickle.loads(item), *shared))
    except Exception as error:
        return error


def _result(future: Any) -> bytes | None:
    with _explained():
        outcome: bytes | Exception | None = future.result()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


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
    except (Exception, asyncio.CancelledError) as error:
        raise _failure(error) from error


def _failure(error: BaseException) -> SmtError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return SmtError(
        f"the cluster failed ({cause}); check that its scheduler and workers are running, with "
        "maxent-smt installed and enough memory, and run this again to resume"
    )
