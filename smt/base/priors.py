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
        if name not in self.chosen:
            self.chosen[name] = search() if self.can_choose else default
        value: Value = self.chosen[name]
        return value

    def climb(
        self, name: str, default: float, steps: Sequence[float], fit: Callable[[float], float]
    ) -> float:
        """From the default, go along the steps for as long as the held-out `fit` improves."""

        def search() -> float:
            at = start = steps.index(default)
            best = fit(default)
            for step in (1, -1):
                while 0 <= at + step < len(steps) and (value := fit(steps[at + step])) > best:
                    at, best = at + step, value
                if at != start:
                    break
            return steps[at]

        return self.settle(name, default, search)


EVENTS = (1, 2, 5, 10, 20, 50, 100, 200, 500)  # what the background counts for, beside new counts
VARIANCES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)  # of a weight around the background's
