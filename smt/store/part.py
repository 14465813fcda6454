"""One part of a model as named arrays, checked as they are taken out.

Whatever is learned offers `to_arrays()` and `from_part(part)`. Kernels check no bounds, so
`from_part` states the shape and range of every array, and a stranger's model stops here.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from smt.base.arrays import Array, Bytes, Longs
from smt.base.errors import ModelError

Arrays = dict[str, Array]


def from_json(value: Any) -> Bytes:
    """Settings or other small data as an array, for `Part.json` to read."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return np.frombuffer(text.encode(), np.uint8)


def from_strings(strings: Iterable[str]) -> Bytes:
    """Strings without line feeds as an array, for `Part.strings` to read."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


def nested(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    """A component's arrays inside its owner's, for `Part.child` to read."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


class Part:
    def __init__(self, arrays: Mapping[str, Array], origin: str = "the model") -> None:
        self._arrays, self._origin = arrays, origin

    def __contains__(self, name: str) -> bool:
        return any(key == name or key.startswith(f"{name}.") for key in self._arrays)

    def require(self, condition: object, problem: str) -> None:
        if not condition:
            raise ModelError(f"{self._origin} is damaged ({problem}); copy or train it again")

    def child(self, prefix: str) -> "Part":
        start = f"{prefix}."
        inner = {k.removeprefix(start): v for k, v in self._arrays.items() if k.startswith(start)}
        return Part(inner, self._origin)

    def array(
        self,
        name: str,
        dtype: DTypeLike,
        *shape: int | None,
        low: int = 0,
        below: int | None = None,
    ) -> Array:
        """An array of this type and shape: None is any size, and no shape is any one dimension.

        Floats must be finite. With `below`, values must lie in `range(low, below)`.
        """
        self.require(name in self._arrays, f"{name} is missing")
        array, shape = self._arrays[name], shape or (None,)
        self.require(array.dtype == dtype, f"{name} has type {array.dtype}")
        fits = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        self.require(fits, f"{name} has shape {array.shape}")
        if array.size and array.dtype.kind == "f":
            self.require(np.isfinite([array.min(), array.max()]).all(), f"{name} is not finite")
        if array.size and below is not None:
            self.require(low <= array.min() and array.max() < below, f"{name} is out of range")
        return array

    def offsets(
        self, name: str, rows: int | None, total: int, dtype: DTypeLike = np.int64
    ) -> Longs:
        """The offsets of `rows` rows (None for any number) that share out `total` values."""
        offsets = self.array(name, dtype, None if rows is None else rows + 1)
        spans_all = offsets.size and offsets[0] == 0 and offsets[-1] == total
        self.require(spans_all and (offsets[1:] >= offsets[:-1]).all(), f"{name} is out of order")
        return offsets

    def strings(self, name: str) -> list[str]:
        return self._text(name).split("\n")[:-1]

    def json(self, name: str) -> Any:
        try:
            return json.loads(self._text(name))
        except (ValueError, RecursionError):
            self.require(False, f"{name} is not JSON")

    def _text(self, name: str) -> str:
        try:
            return self.array(name, np.uint8).tobytes().decode()
        except UnicodeDecodeError:
            self.require(False, f"{name} is not text")
            raise
