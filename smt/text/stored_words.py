"""A stored list of words, searched as bytes. Making strings and a dict of them takes far longer."""

from functools import cached_property
from typing import Any

import numpy as np

from smt.base.arrays import Array, Bytes


class StoredWords:
    def __init__(self, text: Bytes) -> None:
        """`text` is UTF-8, with a line feed after each word."""
        self._text, self._ends = text, np.flatnonzero(text == ord("\n"))
        self._starts = np.append(0, self._ends + 1)[:-1]

    def __len__(self) -> int:
        return len(self._ends)

    def strings(self) -> list[str]:
        return str(self._text.data, "utf-8", "replace").split("\n")[:-1]

    def find(self, word: str) -> int | None:
        """The word's place in the list."""
        line = f"{word}\n".encode(errors="surrogatepass")
        key = _hash(np.frombuffer(line, np.uint8), 0, len(line) - 1)
        for k in np.flatnonzero(self._hashes == key).tolist():
            if self._text[self._starts[k] : self._ends[k] + 1].tobytes() == line:
                return int(k)
        return None

    @cached_property
    def _hashes(self) -> Array:
        return _hash(self._text, self._starts, self._ends)


def _hash(text: Bytes, start: Any, end: Any) -> Array:
    """A word's length, and its first, middle and last bytes. It takes one word, or arrays."""
    key: Array = np.asarray(end - start, np.uint32)
    for place in start, (start + end) // 2, end - 1:
        key = key << 8 | text[place]
    return key
