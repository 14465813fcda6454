"""The classifier's input: names, feature dictionaries, matrices and data frames, as predicates."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from numbers import Number
from typing import Any

import numpy as np

from smt.base.errors import listed, warn

Columns = list[str] | int | None  # a data frame's names, a matrix's width, or neither
_NUMBERS: Any = (Number, np.bool_)
_BINARY = (
    "predicates are true or false, so put real values in bins (KBinsDiscretizer, pandas.cut), "
    "turn counts into 0 or 1 (binary=True), and give categories as strings"
)


def predicates_of(contexts: Any) -> tuple[Iterable[list[str]], Columns]:
    """The names of the predicates that are true of each context, and the input's columns."""
    if hasattr(contexts, "columns"):
        return _from_frame(contexts)
    if isinstance(contexts, list | tuple) and contexts and _is_numeric(contexts[0]):
        if len(set(map(len, contexts))) > 1:
            raise ValueError("rows of numbers must be equally long; give names as strings")
        contexts = np.array(contexts)
    if getattr(contexts, "ndim", 1) > 1 and contexts.dtype.kind in "OUT":
        if all(isinstance(each, _NUMBERS) for each in contexts.flat):
            return predicates_of(contexts.astype(float))
        if len(set(contexts.flat)) < sum(len(set(column)) for column in contexts.T):
            warn("a string in several columns is one predicate; to tell them apart, give a frame")
        return map(_names, contexts), None
    if getattr(contexts, "ndim", 1) > 1:
        return _from_matrix(contexts), contexts.shape[1]
    return map(_names, listed(contexts, "contexts")), None


def _is_numeric(row: Any) -> bool:
    return isinstance(row, list | tuple | np.ndarray) and any(isinstance(x, _NUMBERS) for x in row)


def _names(context: Any) -> list[str]:
    if hasattr(context, "items"):
        return [_predicate(name, value) for name, value in context.items()]
    if isinstance(context, Iterable) and not isinstance(context, str | bytes):
        names = list(context)
        if not any(issubclass(kind, (*_NUMBERS, dict, list)) for kind in set(map(type, names))):
            return [*map(str, names)]  # NLTK's bigrams are tuples
    raise TypeError(
        "a context is a list of names, such as ['a', 'b'], a feature dictionary, "
        f"or a row of a matrix or data frame, not {context!r:.60}"
    )


def _predicate(name: object, value: Any) -> str:
    """As in NLTK, each value of a feature is a predicate of its own, and True is 1 is 1.0."""
    if not isinstance(value, Hashable):
        raise TypeError(f"the feature {name!r} has several values; make each a feature of its own")
    if not isinstance(value, _NUMBERS):
        return f"{name}={value}"
    if not float(value).is_integer():
        raise ValueError(f"the feature {name!r} has the value {value}; {_BINARY}")
    return str(name) if value == 1 else f"{name}={int(value)}"


def _from_matrix(matrix: Any) -> Iterator[list[str]]:
    from scipy.sparse import csr_array

    rows = csr_array(matrix, dtype=np.result_type(matrix.dtype, np.float32), copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if len(wrong := np.flatnonzero(rows.data != 1)):
        raise ValueError(f"column {rows.indices[wrong[0]]} holds {rows.data[wrong[0]]}; {_BINARY}")
    return ([f"x{k}" for k in rows.indices[a:b].tolist()] for a, b in pairwise(rows.indptr))


def _from_frame(frame: Any) -> tuple[list[list[str]], Columns]:
    """A column of numbers is one predicate. Any other has one for each value that is present."""
    names = sorted(map(str, frame.columns))
    if len(set(names)) < len(names):
        raise ValueError("two columns of the data frame have the same name; rename one")
    rows: list[list[str]] = [[] for _ in range(len(frame))]
    for name, column in frame.items():
        is_numeric = column.dtype.kind in "biufcmM"
        if is_numeric and len(wrong := column[~column.isin([0, 1, False, True])]):
            raise ValueError(f"column {name!r} holds {wrong.iloc[0]}; {_BINARY}")
        present = np.flatnonzero(column if is_numeric else column.notna())
        for row, value in zip(present.tolist(), column.iloc[present], strict=True):
            rows[row].append(_predicate(name, value))
    return rows, names
