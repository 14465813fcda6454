"""Intervals, and the verdict that follows from them."""

import numpy as np

from smt.evaluate import confidence_interval

EXACT = "none: the check is exact"
SOLVERS = {"iis": "IIS", "lbfgs": "L-BFGS"}


def interval(lab, figure, *columns):
    """`figure` of the columns' sums, with its 95% interval by resampling their rows."""
    return confidence_interval(np.column_stack(columns), lambda sums: figure(*sums), seed=lab.seed)


def percent_fewer(before, after):
    return 100 * (before - after) / max(before, 1e-9)


def judged(intervals, bar, style):
    """A `Claim`'s verdict on figures, by name, that must all reach `bar`. `style` formats one."""

    def shown(number):
        return style.format(number).replace("-", "−")

    # A gain whose interval ends at exactly 0 is no gain, as the paired test's p says too.
    held = bool(intervals) and all(x.low >= bar and x.low != 0 for x in intervals.values())
    spans = (
        f"{name}{': ' * bool(name)}{shown(each.low)} to {shown(each.high)}"
        for name, each in intervals.items()
    )
    return {
        "held": held,
        "inconclusive": not held and all(each.high >= bar for each in intervals.values()),
        "interval": f"{'; '.join(spans)} (the bar is {shown(bar)})",
    }
