"""Progress on stderr. The library is silent unless the work runs inside `show_progress()`."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from smt.base.errors import printable

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")

_shown: ContextVar[bool] = ContextVar("shown", default=False)
_watchers: list[object] = []  # of any thread, since a worker has a context of its own


@contextmanager
def show_progress() -> Iterator[None]:
    """Report the enclosed work: a line for each step, and bars if stderr is a terminal."""
    token = _shown.set(True)
    _watchers.append(token)
    try:
        yield
    finally:
        _watchers.remove(token)
        _shown.reset(token)


def hide() -> None:
    """Show no more bars in this process, as its parent has the terminal."""
    _watchers.clear()


def say(*lines: str) -> None:
    if _shown.get():
        print(*map(printable, lines), sep="\n", file=sys.stderr, flush=True)


class Clock:
    """Prints as the time since it was made."""

    def __init__(self) -> None:
        self._start = time.perf_counter()

    def __str__(self) -> str:
        return f"{time.perf_counter() - self._start:.1f} s"


@contextmanager
def step(description: str) -> Iterator[None]:
    """Report a step and its time when it ends."""
    clock = Clock()
    yield
    say(f"{description}: {clock}")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items while a bar counts them."""
    if not (_shown.get() and sys.stderr.isatty()):
        yield from items
        return
    with _bar(description, total) as advance:
        for item in items:
            yield item
            advance()


def waiting(description: str, done: int) -> AbstractContextManager[Callable[[], None]]:
    """A bar with no end, for what holds up every thread. It gives the function that counts."""
    is_seen = _watchers and sys.stderr.isatty()
    return _bar(description, None, done) if is_seen else nullcontext(lambda: None)


@contextmanager
def _bar(description: str, total: int | None, done: int = 0) -> Iterator[Callable[[], None]]:
    from rich.markup import escape

    bars = _display()
    task = bars.add_task(escape(printable(description)), total=total, completed=done)
    bars.start()
    try:
        yield lambda: bars.advance(task)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@cache
def _display() -> "Progress":
    """A terminal has one live display, which nested bars share."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
