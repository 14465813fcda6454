"""A run's progress, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def timed(description: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    say(f"{description}: {time.perf_counter() - start:.1f} s")
