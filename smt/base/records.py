"""Typed rows for kernels: a class's annotations are both its type and its layout in memory."""

from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin

import numpy as np

from smt.base.arrays import Array

Row = TypeVar("Row")
Long = Annotated[int, "i8"]
Single = Annotated[float, "f4"]
_PLAIN = {int: "i4", float: "f8", bool: "?"}


class Rows(Protocol[Row]):
    """An array whose rows a kernel reads as objects of that class."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: Any, /) -> Row: ...
    def __setitem__(self, index: Any, row: Row, /) -> None: ...


@cache
def dtype_of(kind: type, *more: tuple[str, Any]) -> np.dtype[np.void]:
    """A field that is not an int, float or bool gives its layout: `Annotated[Ints, "8i4"]`."""
    hints = kind.__annotations__.items()
    fields = [(name, _PLAIN.get(hint) or get_args(hint)[1]) for name, hint in hints]
    return np.dtype([*fields, *more], align=True)


def zeros(kind: type, size: int) -> Array:
    return np.zeros(size, dtype_of(kind))


def blank(hint: Any) -> Any:
    """An empty value that numba gives the same type as a full one of this annotation."""
    if get_origin(hint) is Rows:
        return zeros(get_args(hint)[0], 0)
    if hasattr(hint, "_fields"):
        return hint(*map(blank, hint.__annotations__.values()))
    if hint in _PLAIN:
        return hint()
    array, dimensions = get_args(hint) if get_origin(hint) is Annotated else (hint, 1)
    (scalar,) = get_args(get_args(array)[-1]) or get_args(array)
    return np.zeros((0,) * dimensions, scalar)
