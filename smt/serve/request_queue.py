"""Queue the server's requests, so that a long one never blocks a short one.

Short requests have threads of their own. Long ones take turns, a few sentences at a time.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from starlette.exceptions import HTTPException

from smt.api.translator import Translator
from smt.base.errors import LineError, SmtError
from smt.base.parallel import workers
from smt.translate.translation import Translation

SHORT = 500  # characters
MAX_SHORT = 64  # requests under way or waiting
MAX_LONG = 32
MAX_WAITING = 50_000_000  # characters, or unpacked bytes, of all the long ones
_TURN = 1_000  # characters

Result = TypeVar("Result")
Search = Callable[[Translator, Sequence[str], int], Iterator[list[Translation]]]
Check = Callable[[], None]  # raises if the answer is no longer wanted


class RequestQueue:
    """Only the event loop's thread calls `run`, so its counts need no lock."""

    def __init__(self, jobs: int) -> None:
        self.is_closing = False
        self._width = max(jobs - 1, 1)  # turns at once; one core is left to short requests
        # Each thread that searches keeps its buffers, so long requests share a few such threads.
        self._short, self._turns = ThreadPoolExecutor(jobs), ThreadPoolExecutor(self._width)
        self._long = ThreadPoolExecutor(MAX_LONG)
        self._short_sizes, self._long_sizes = list[int](), list[int]()

    async def run(
        self,
        work: Callable[[Search, Check], Result],
        size: int,
        gone: Callable[[], Awaitable[object]],
    ) -> Result:
        """Do the work on a thread. Once `gone` returns, its next search or check stops it."""
        is_short = size <= SHORT
        sizes, most = (self._short_sizes, MAX_SHORT) if is_short else (self._long_sizes, MAX_LONG)
        if len(sizes) >= most or (sizes and sum(sizes) + size > MAX_WAITING):
            message = "Slowdown: too much work is waiting; try again shortly"
            raise HTTPException(429, message, {"Retry-After": "2"})
        left = asyncio.ensure_future(gone())

        def check() -> None:
            if self.is_closing or left.done():
                raise HTTPException(503, "the server is stopping")

        def search(
            translator: Translator, sentences: Sequence[str], n: int
        ) -> Iterator[list[Translation]]:
            def turn(some: list[str]) -> list[list[Translation]]:
                check()
                return _search(translator, some, n)

            if is_short:
                yield from turn(list(sentences))
                return
            turns = (self._turns.submit(turn, some) for some in _cut(sentences))
            pending = deque(islice(turns, self._width))
            while pending:
                found = pending.popleft().result()
                pending.extend(islice(turns, 1))
                yield from found

        sizes.append(size)
        try:
            threads = self._short if is_short else self._long
            return await asyncio.wrap_future(threads.submit(work, search, check))
        finally:
            sizes.remove(size)
            left.cancel()

    def close(self) -> None:
        for threads in self._short, self._long, self._turns:
            threads.shutdown()


def _search(translator: Translator, sentences: list[str], n: int) -> list[list[Translation]]:
    try:
        with workers(1):
            return list(translator.search(sentences, n))
    except LineError as error:  # its remedy names options of the command line
        start = sentences[error.line - 1][:40]
        raise SmtError(f'the sentence that begins "{start}" is too long; split it') from None


def _cut(sentences: Sequence[str]) -> Iterator[list[str]]:
    some, size = [], 0
    for sentence in sentences:
        some.append(sentence)
        if (size := size + len(sentence) + 10) >= _TURN:  # 10 is a sentence's overhead
            yield some
            some, size = [], 0
    if some:
        yield some
