"""The strengths of an adaptation's priors, each chosen once on held-out text and then reused."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

Value = TypeVar("Value")


@dataclass
class Priors:
    can_choose: bool = False  # whether there is held-out text
    chosen: dict[str, Any] = field(default_factory=dict)

    def settle(self, name: str, default: Value, search: Callable[[], Value]) -> Value:
        """The value chosen before, else that of `search`, else the default."""
        if name not in self.chosen:
            self.chosen[name] = search() if self.can_choose else default
        value: Value = self.chosen[name]
        return value

    def climb(
        self, name: str, default: float, steps: Sequence[float], fit: Callable[[float], float]
    ) -> float:
        """The step with the best held-out `fit`, or the default if there is no held-out text."""
        return self.settle(name, default, lambda: climb(steps, default, fit))


def climb(steps: Sequence[float], start: float, fit: Callable[[float], float]) -> float:
    """Line search: from `start`, go up or else down the steps for as long as `fit` improves."""
    at, best = steps.index(start), fit(start)
    for step in (1, -1):
        while 0 <= at + step < len(steps) and (value := fit(steps[at + step])) > best:
            at, best = at + step, value
        if steps[at] != start:
            break
    return steps[at]


EVENTS = (1, 2, 5, 10, 20, 50, 100, 200, 500)  # τ: the weight of a Dirichlet prior, in events
VARIANCES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)  # σ² of a weight around the background's
