"""The one wrapper of numba.

Kernels are serial, release the GIL, compile on first use and are cached on disk. They never use
`fastmath` or `prange`, which would make sums depend on the machine and the worker count. This file
and the cache use private parts of numba, so `pyproject.toml` caps its version at the last tested.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from smt.base import progress
from smt.base.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
INLINE = {"_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a loop over flat arrays. Nothing checks its indices: validate before calling."""
    return _compile(function)


def inline(function: Function) -> Function:
    """Compile a step of a hot loop into its callers.

    It may not allocate, copy slices or return arrays. In exchange it counts no references, which
    otherwise costs more than the work itself when the arguments are tuples of arrays.
    """
    dispatcher: Any = _compile(function, **INLINE, no_cpython_wrapper=True)
    if dispatcher is not function:
        dispatcher.__class__ = _Step
    return cast(Function, dispatcher)


def prefetch(array: Any, index: Any) -> None:
    """Start to load `array[index]` into the cache. Any index is safe, since nothing is read."""


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, numba.intp)
        address = builder.bitcast(builder.gep(items, [offset]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(each) for each in (0, 3, 1)]  # to read, to keep, and data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return numba.void(array, index), emit


if not numba.config.DISABLE_JIT:
    prefetch = _prefetch


class _Step(CPUDispatcher):  # type: ignore[misc]
    """Code to unpack Python's arguments takes longer to compile than most steps do.

    So a step has none, and a call from Python goes to a twin that has.
    """

    def __call__(self, *arguments: Any) -> Any:
        return self._twin(*arguments)

    @cached_property
    def _twin(self) -> Any:
        return _compile(self.py_func, **INLINE)


class _Compiling(event.Listener):  # type: ignore[misc]
    """Count the functions as numba compiles them, which it does on one thread at a time."""

    def __init__(self) -> None:
        self._depth, self._done, self._bar = 0, 0, ExitStack()

    def on_start(self, _: Any) -> None:
        if not self._depth:
            bar = progress.waiting("Compiling for this machine, once", self._done)
            self._advance = self._bar.enter_context(bar)
        self._depth += 1

    def on_end(self, _: Any) -> None:
        self._depth, self._done = self._depth - 1, self._done + 1
        self._advance()
        if not self._depth:
            self._bar.close()


event.register("numba:compile", _Compiling())


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    if dispatcher is not function:  # they are the same under NUMBA_DISABLE_JIT
        with suppress(RuntimeError):  # no folder is writable: compile in every run
            dispatcher._cache = KernelCache(function, sorted(options))
    return cast(Function, dispatcher)
