"""Limited-memory BFGS (Nocedal 1980): the fast solver."""

from collections.abc import Iterator

import numpy as np

from smt.base.arrays import Array, Doubles, Floats
from smt.base.kernel import inline, kernel
from smt.maxent.objective import Objective, Point
from smt.maxent.preconditioner import Preconditioner, precondition, set_curvature

_MEMORY = 8  # steps
_LONGEST_STEP = 5.0  # for any one weight: further away, the curvature here says nothing


def lbfgs(objective: Objective) -> Iterator[tuple[Doubles, float]]:
    """Yield λ and O(λ) at the start and after each step, until no step raises O."""
    point = objective.at(objective.start, curvature=True)
    # The history only steers the search, so single precision costs no accuracy.
    s, y = np.empty((2, _MEMORY, len(point.weights)), np.float32)
    sy, guess = np.zeros(_MEMORY), Preconditioner.of(objective)
    steps = remembered = 0
    while True:
        yield point.weights, point.value
        if point.curvature.size:
            set_curvature(guess, point.curvature)
        direction, slope = _direction(point.gradient, guess, s, y, sy, remembered)
        steps += 1
        # The curvature changes quickly only at first: measure it at steps 1, 2, 4, 8 ...
        reached = _search_line(objective, point, direction, slope, steps.bit_count() == 1)
        if reached is None:
            return
        slot = remembered % _MEMORY
        sy[slot] = _record(point, reached, s[slot], y[slot])
        remembered = remembered + 1 if sy[slot] > 0 else 0
        point = reached


def _search_line(
    objective: Objective, point: Point, direction: Doubles, slope: float, curvature: bool
) -> Point | None:
    """Step back until O rises enough (Armijo's rule). O is concave, so BFGS needs no more."""
    length = min(1.0, _LONGEST_STEP / np.abs(direction).max(initial=1.0))
    while length * slope > 1e-16 * max(abs(point.value), 1.0):
        trial = objective.at(point.weights + length * direction, curvature)
        rise = trial.value - point.value
        if rise >= 1e-4 * length * slope:
            return trial
        peak_of_parabola = length * slope / (2 * (length * slope - rise))
        length *= min(0.5, max(0.1, peak_of_parabola))
    return None


@inline
def _dot(a: Array, b: Array) -> float:
    even = odd = 0.0  # two sums, so that an addition need not wait for the last
    for i in range(len(a) // 2):
        even += a[2 * i] * b[2 * i]
        odd += a[2 * i + 1] * b[2 * i + 1]
    if len(a) % 2:
        even += a[-1] * b[-1]
    return even + odd


@kernel
def _direction(
    gradient: Doubles, guess: Preconditioner, s: Floats, y: Floats, sy: Doubles, remembered: int
) -> tuple[Doubles, float]:
    """The two-loop recursion: the inverse Hessian times the gradient, and O's slope that way."""
    d, alphas = gradient.copy(), np.zeros(_MEMORY)
    oldest = max(remembered - _MEMORY, 0)
    for step in range(remembered - 1, oldest - 1, -1):
        k = step % _MEMORY
        alphas[k] = alpha = _dot(s[k], d) / sy[k]
        for i in range(len(d)):
            d[i] -= alpha * y[k, i]
    precondition(guess, d)
    if remembered:  # scale the guess to the curvature along the last step
        k, guessed = (remembered - 1) % _MEMORY, np.empty(len(d))
        for i in range(len(d)):
            guessed[i] = y[k, i]
        precondition(guess, guessed)
        gamma = sy[k] / _dot(y[k], guessed)
        for i in range(len(d)):
            d[i] *= gamma
    for step in range(oldest, remembered):
        k = step % _MEMORY
        amount = alphas[k] - _dot(y[k], d) / sy[k]
        for i in range(len(d)):
            d[i] += amount * s[k, i]
    return d, _dot(d, gradient)


@kernel
def _record(old: Point, new: Point, s: Floats, y: Floats) -> float:
    """Store the step s and the fall y in the gradient, and return s·y."""
    for i in range(len(s)):
        s[i] = new.weights[i] - old.weights[i]
        y[i] = old.gradient[i] - new.gradient[i]
    return _dot(s, y)
