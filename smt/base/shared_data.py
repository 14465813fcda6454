"""What the tasks of a cluster share, such as a corpus, on its way to a worker and once there.

A value is pickled with its arrays left where they lie, and sent in pieces. A worker writes those to
its own disk and maps them. So neither side makes a copy in memory.
"""

import hashlib
import pickle
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from smt.base import spill

PIECE = 8_000_000  # bytes
_MOST_HELD = 1_000_000
_ALIGNMENT = 64

_received: dict[str, dict[str, "_Received"]] = {}  # on a worker: by sender, and by checksum


class Payload:
    """A value pickled for sending."""

    def __init__(self, value: object) -> None:
        buffers: list[pickle.PickleBuffer] = []
        self._segments = [memoryview(cloudpickle.dumps(value, 5, buffers.append))]
        self._segments += [buffer.raw() for buffer in buffers]
        self.sizes = [len(segment) for segment in self._segments]
        digest = hashlib.sha256(repr(self.sizes).encode())
        for segment in self._segments:
            digest.update(segment)
        self.checksum = digest.hexdigest()

    def pieces(self) -> Iterator[bytes]:
        piece = bytearray()
        for segment in self._segments:
            for at in range(0, len(segment), PIECE):
                if len(piece) >= PIECE:
                    yield bytes(piece)
                    piece.clear()
                piece += segment[at : at + PIECE]
            piece += bytes(-len(segment) % _ALIGNMENT)
        yield bytes(piece)


class _Received:
    """A payload on a worker. The first task there opens it for all the others."""

    def __init__(self, sizes: list[int], folder: Path) -> None:
        self._sizes, self._lock = sizes, threading.Lock()
        self._starts = np.cumsum([0, *(size + -size % _ALIGNMENT for size in sizes)]).tolist()
        self.spool = spill.Spool(np.uint8, spill.Limit(_MOST_HELD, folder))
        self._opened: list[Any] = []

    @property
    def is_whole(self) -> bool:
        return bool(self.spool.size == self._starts[-1])

    def open(self) -> Any:
        with self._lock:
            if not self._opened:
                content = self.spool.finish().data
                places = zip(self._starts, self._sizes, strict=False)
                pickled, *buffers = (content[start : start + size] for start, size in places)
                self._opened.append(pickle.loads(pickled, buffers=buffers))
        return self._opened[0]


def expect(sender: str, checksums: list[str], senders: list[str]) -> list[str]:
    """Say which of these payloads are lacking. Drop the sender's others, and a departed one's."""
    for departed in _received.keys() - senders:
        forget(departed)
    held = _received.get(sender, {})
    _received[sender] = {c: held[c] for c in checksums if c in held and held[c].is_whole}
    return [each for each in checksums if each not in _received[sender]]


def forget(sender: str) -> None:
    _received.pop(sender, None)


def receive(sender: str, checksum: str, sizes: list[int], piece: bytes, dask_worker: Any) -> None:
    if checksum not in (held := _received[sender]):
        held[checksum] = _Received(sizes, Path(dask_worker.local_directory))
    held[checksum].spool.add(np.frombuffer(piece, np.uint8))


def opened(sender: str, checksums: list[str]) -> list[Any] | None:
    """The values, unless this worker joined after they were sent."""
    held = _received.get(sender, {})
    if all(each in held and held[each].is_whole for each in checksums):
        return [held[each].open() for each in checksums]
    return None
