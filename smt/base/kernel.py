"""The one wrapper of numba.

Kernels are serial, release the GIL, compile on first use and are cached on disk. They never use
`fastmath` or `prange`, which would make sums depend on the machine and the number of workers.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

from smt.base import progress
from smt.base.garbage import uncollected
from smt.base.numba_internals import InlineFunction, Kernel

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop over flat arrays. Nothing checks its indices: validate before calling."""
    return function if numba.config.DISABLE_JIT else cast(Function, Kernel(function))


def inline(function: Function) -> Function:
    """Compile a function into its callers. Python may call it too.

    It may not allocate, copy slices or return arrays. In exchange it counts no references, which
    otherwise costs more than the work itself when the arguments are tuples of arrays.
    """
    return function if numba.config.DISABLE_JIT else cast(Function, InlineFunction(function))


def subroutine(function: Function) -> Function:
    """As `inline`, but one copy serves all its callers, which then compile sooner."""
    shared = InlineFunction(function, forceinline=False)
    return function if numba.config.DISABLE_JIT else cast(Function, shared)


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load `array[index]` into the processor's cache. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, numba.intp)
        address = builder.bitcast(builder.gep(items, [offset]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(each) for each in (0, 3, 1)]  # to read, to keep, and data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return numba.void(array, index), emit


prefetch = (lambda *_: None) if numba.config.DISABLE_JIT else _prefetch


@intrinsic  # type: ignore[untyped-decorator]
def _choose(_: Any, test: Any, yes: Any, no: Any) -> Any:
    """`yes if test else no`, of integers. Told nothing, the compiler would make it a branch."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return numba.int64(numba.boolean, numba.int64, numba.int64), emit


choose = (lambda test, yes, no: yes if test else no) if numba.config.DISABLE_JIT else _choose


@intrinsic  # type: ignore[untyped-decorator]
def pointers_to(_: Any, items: Any) -> Any:
    """A pointer to a copy of each item of a tuple, valid until the caller returns. `p[0]` reads it.

    numba passes a tuple field by field, and hundreds of fields take seconds to compile.
    """
    kind = numba.types.Tuple([numba.types.CPointer(each) for each in items])

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointers = [cgutils.alloca_once(builder, context.get_data_type(each)) for each in items]
        for k, pointer in enumerate(pointers):
            context.pack_value(builder, items[k], builder.extract_value(arguments[0], k), pointer)
        return context.make_tuple(builder, kind, pointers)

    return kind(items), emit


class _Compiling(event.Listener):  # type: ignore[misc]
    """Show progress while numba compiles, which it does on one thread at a time."""

    def __init__(self) -> None:
        self._depth, self._done, self._cleanup = 0, 0, ExitStack()

    def on_start(self, _: Any) -> None:
        if not self._depth:
            bar = progress.waiting("Compiling for this machine, once", self._done)
            self._advance = self._cleanup.enter_context(bar)
            self._cleanup.enter_context(uncollected())
        self._depth += 1

    def on_end(self, _: Any) -> None:
        self._depth, self._done = self._depth - 1, self._done + 1
        self._advance()
        if not self._depth:
            self._cleanup.close()


event.register("numba:compile", _Compiling())
