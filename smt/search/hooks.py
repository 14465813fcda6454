"""The steps of the search, each a fold over the scorers that have a method of that name.

They follow Moses's feature functions (Koehn et al. 2007). numba sees each scorer's class when it
compiles the search, so a fold unrolls into direct calls, and nothing is dispatched as it runs.

A method takes any of its hook's arguments, and of these, by name:

    french   the sentence's words        column    its own data for each of them
    note     its own data on the option  old, new  its own state before and after the option
    h        its own features, to add to
"""

import inspect
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from numba.extending import overload

from smt.base.arrays import Bools, Doubles, Floats
from smt.base.kernel import INLINE, Function
from smt.base.lookup import mix
from smt.search.records import Coverage, Hypothesis, Option, Sentence


class Scorers(NamedTuple):
    """One that is not `used` has empty tables, so that one compiled search serves every system."""

    each: tuple[Any, ...]
    used: Bools
    weights: Doubles  # by feature


def _fold(hook: Function, total: str, step: str) -> Function:
    """Compile calls of `hook` as `total`, then `step` for each scorer's result."""

    def implementation(*types: Any) -> Any:
        names: dict[str, Any] = {"mix": mix}
        body = [
            f"total = {total}",
            *_calls(hook.__name__, types[0][0], step, names),
            "return total",
        ]
        arguments = ", ".join(inspect.signature(hook).parameters)
        exec("\n    ".join([f"def fold({arguments}):", *body]), names)
        return names["fold"]

    overload(hook, strict=False, jit_options={**INLINE, "error_model": "numpy"})(implementation)
    return hook


def _calls(hook: str, scorers: Any, step: str, names: dict[str, Any]) -> Iterator[str]:
    stop = 0
    for k, tables in enumerate(each.instance_class for each in scorers):
        first, stop, own = stop, stop + len(tables.features), tables.__name__
        if not hasattr(tables, hook):
            continue
        names[own] = method = getattr(tables, hook)
        given = {"self": f"scorers.each[{k}]", "h": f"h[{first}:{stop}]"}
        given |= {"french": "sentence.french", "column": f"sentence.columns.{own}"}
        given |= {"note": f"option.{own}", "old": f"old.{own}", "new": f"new.{own}"}
        signature = inspect.signature(method.py_func)
        call = f"{own}({', '.join(given.get(name, name) for name in signature.parameters)})"
        features = range(first, stop) if hook == "place" else ()
        yield f"if scorers.used[{k}]:"
        yield from (f"    h[{m}] = 0" for m in features)
        yield f"    {call if signature.return_annotation is None else step.format(call)}"
        yield from (f"    total += scorers.weights[{m}] * h[{m}]" for m in features)


def _hook(total: str, step: str) -> Callable[[Function], Function]:
    def declare(hook: Function) -> Function:
        hook.__dict__["ingredients"] = total, step, _fold, _calls, mix  # for the kernel cache
        return _fold(hook, total, step)

    return declare


_sum, _all = _hook("0.0", "total += {}"), _hook("True", "total = total and {}")
_hash = _hook("0", "total = mix(total, {})")


@_sum
def prepare(scorers: Scorers, sentence: Sentence, option: Option, h: Floats) -> float:
    """Score an option alone. Return a rough guess at what hypotheses will add, to rank it by."""
    raise NotImplementedError


@_sum
def estimate(scorers: Scorers, sentence: Sentence, option: Option) -> float:
    """Ready one of the better options for the search, and return a closer guess."""
    raise NotImplementedError


@_sum
def place(
    scorers: Scorers,
    sentence: Sentence,
    option: Option,
    old: Hypothesis,
    before: Coverage,
    after: Coverage,
    h: Floats,
) -> float:
    """Score what is cheap to know of an option after a hypothesis. This ranks the candidates.

    A method may return a guess at what is still to come. The fold adds the features' score.
    """
    raise NotImplementedError


@_all
def allows(
    scorers: Scorers,
    sentence: Sentence,
    option: Option,
    old: Hypothesis,
    before: Coverage,
    after: Coverage,
) -> bool:
    """Whether the option may follow the hypothesis at all."""
    raise NotImplementedError


@_hash
def extend(
    scorers: Scorers,
    sentence: Sentence,
    option: Option,
    old: Hypothesis,
    new: Hypothesis,
    after: Coverage,
    h: Floats,
) -> int:
    """Score the rest, and fill the new state. Return all of it that later scores depend on."""
    raise NotImplementedError


@_hash
def likeness(scorers: Scorers, new: Hypothesis) -> int:
    """The little of a state that matters most. A full stack keeps one of those that share it."""
    raise NotImplementedError
