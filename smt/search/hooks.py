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
from smt.base.kernel import Function
from smt.base.lookup import mix
from smt.base.numba_internals import OVERLOAD_OPTIONS
from smt.search.records import Coverage, Hypothesis, Option, Sentence


class Scorers(NamedTuple):
    """A preset's scorers. An unused one has empty tables, so that one compiled search serves."""

    each: tuple[Any, ...]  # the hooks take `pointers_to` these
    used: Bools
    weights: Doubles  # by feature


def _fold(total: str, step: str) -> Callable[[Function], Function]:
    """Compile a hook as `total`, and then `step` with the result of each scorer's method."""

    def declare(hook: Function) -> Function:
        def generate(scorers: Any, *_: Any) -> Any:
            names: dict[str, Any] = {"mix": mix}
            lines = [f"def fold({', '.join(inspect.signature(hook).parameters)}):"]
            lines += [f"total = {total}", *_calls(hook.__name__, scorers[0], step, names)]
            exec("\n    ".join([*lines, "return total"]), names)
            return names["fold"]

        overload(hook, strict=False, jit_options=OVERLOAD_OPTIONS)(generate)
        hook.__dict__["ingredients"] = total, step, generate, _calls, mix  # for the kernel cache
        return hook

    return declare


def _calls(hook: str, pointers: Any, step: str, names: dict[str, Any]) -> Iterator[str]:
    """The lines that call each scorer's method. The methods are added to `names`."""
    stop = 0
    for k, tables in enumerate(each.dtype.instance_class for each in pointers):
        first, stop, own = stop, stop + len(tables.features), tables.__name__
        if not hasattr(tables, hook):
            continue
        names[own] = method = getattr(tables, hook)
        given = {"self": f"scorers.each[{k}][0]", "h": f"h[{first}:{stop}]"}
        given |= {"french": "sentence.french", "column": f"sentence.columns.{own}"}
        given |= {"note": f"option.{own}", "old": f"old.{own}", "new": f"new.{own}"}
        signature = inspect.signature(method.py_func)
        call = f"{own}({', '.join(given.get(name, name) for name in signature.parameters)})"
        features = range(first, stop) if hook == "place" else ()
        yield f"if scorers.used[{k}]:"
        yield from (f"    h[{m}] = 0" for m in features)
        yield f"    {call if signature.return_annotation is None else step.format(call)}"
        yield from (f"    total += scorers.weights[{m}] * h[{m}]" for m in features)


_sum, _all = _fold("0.0", "total += {}"), _fold("True", "total = total and {}")
_hash = _fold("0", "total = mix(total, {})")


@_sum
def prepare(scorers: Scorers, sentence: Sentence, option: Option, h: Floats) -> float:
    """Score an option alone. Return a rough estimate of its score in context, to rank it by."""
    raise NotImplementedError


@_sum
def set_up(scorers: Scorers, sentence: Sentence, option: Option) -> float:
    """Work on an option that has survived pruning. All are set up before any is estimated."""
    raise NotImplementedError


@_sum
def estimate(scorers: Scorers, sentence: Sentence, option: Option) -> float:
    """Return a closer estimate for such an option."""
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

    A method may return an estimate of the score to come. The fold adds the features' score.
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


@_sum
def foresee(scorers: Scorers, sentence: Sentence, option: Option, old: Hypothesis) -> float:
    """Learn of a call of `extend` to come, so as to fetch what a whole stack needs at once."""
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
def pruning_key(scorers: Scorers, new: Hypothesis) -> int:
    """The main part of a state. Of the hypotheses that share it, a full stack keeps the best."""
    raise NotImplementedError
