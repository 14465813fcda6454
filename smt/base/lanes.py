"""Arithmetic on 64 bytes of floats at once, for short loops and sums, which numba leaves scalar.

In a kernel, lanes are a vector register, and take + − * / with lanes or a number. The functions
below say in numpy what it does. Each lane rounds as a scalar would, on any processor.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from smt.base.arrays import Array

FLOATS, DOUBLES = 16, 8  # how many lanes there are


def aligned_zeros(size: int, dtype: Any) -> Array:
    """An array that starts with a line of the cache, so that no lanes lie across two."""
    room = np.zeros(size + FLOATS, dtype)
    return room[-room.ctypes.data % 64 // room.itemsize :][:size]


def load(array: Array, start: int) -> Array:
    """From a contiguous array of floats. Nothing checks that it has so many more."""
    return array.reshape(-1)[start : start + 64 // array.itemsize].copy()


def store(array: Array, start: int, lanes: Array) -> None:
    array.reshape(-1)[start : start + len(lanes)] = lanes


def root(lanes: Array) -> Array:
    return np.asarray(np.sqrt(lanes))


def total(lanes: Array) -> float:
    """The sum, by halves."""
    half = len(lanes) // 2
    return total(lanes[:half] + lanes[half:]) if half else float(lanes[0])


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"lanes({dtype})")


@register_model(_Lanes)
class _Register(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        item = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, 512 // kind.dtype.bitwidth))


def _shuffle(builder: Any, vector: Any, places: Any) -> Any:
    mask = ir.VectorType(cgutils.int32_t, len(places))(list(places))
    return builder.shuffle_vector(vector, vector, mask)


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    items = context.make_array(kinds[0])(context, builder, values[0]).data
    item = builder.gep(items, [context.cast(builder, values[1], kinds[1], types.intp)])
    return builder.bitcast(item, context.get_value_type(_Lanes(kinds[0].dtype)).as_pointer())


@lower_builtin(load, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature.args, values), align=4)


@lower_builtin(store, types.Array, types.Integer, _Lanes)  # type: ignore[untyped-decorator]
def _store(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _address(context, builder, signature.args, values), align=4)


@lower_builtin(root, _Lanes)  # type: ignore[untyped-decorator]
def _root(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, bits = values[0].type, signature.return_type.dtype.bitwidth
    name, takes = f"llvm.sqrt.v{kind.count}f{bits}", ir.FunctionType(kind, [kind])
    return builder.call(cgutils.get_or_insert_function(builder.module, takes, name), values)


@lower_builtin(total, _Lanes)  # type: ignore[untyped-decorator]
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    [lanes] = values
    while half := lanes.type.count // 2:
        lanes = builder.fadd(*(_shuffle(builder, lanes, range(k, k + half)) for k in (0, half)))
    return builder.extract_element(lanes, cgutils.int32_t(0))


def _define(function: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, operands = context.get_value_type(signature.return_type), []
        for value, kind in zip(values, signature.args, strict=True):
            if not isinstance(kind, _Lanes):  # a number goes into each lane, in their precision
                number = context.cast(builder, value, kind, signature.return_type.dtype)
                first = builder.insert_element(vector(None), number, cgutils.int32_t(0))
                value = _shuffle(builder, first, [0] * vector.count)
            operands.append(value)
        return getattr(builder, instruction)(*operands)

    def result(a: Any, b: Any) -> Any:
        return next((each for each in (a, b) if isinstance(each, _Lanes)), None)

    type_callable(function)(lambda _: result)
    for kinds in (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes):
        lower_builtin(function, *kinds)(emit)


type_callable(load)(lambda _: lambda array, start: _Lanes(array.dtype))
type_callable(store)(lambda _: lambda array, start, lanes: types.none)
type_callable(root)(lambda _: lambda lanes: lanes)
type_callable(total)(lambda _: lambda lanes: lanes.dtype)
for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
