"""The course of feature selection, as a notebook shows it: the paper's table and its two curves."""

import numpy as np

from smt.base.arrays import Doubles, Ints
from smt.base.markup import Html, cell, table, tag

_ROWS, _POINTS = 15, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 55, 330, 25, 190  # pixels


def draw_selection(
    predicates: Ints, outcomes: Ints, gains: Doubles, training: Doubles, held: Doubles, n_kept: int
) -> str:
    curves = {"Training": training} | ({"Withheld": held} if len(held) else {})
    rows = [
        [f"{s + 1}", f"{predicates[s]}", f"{outcomes[s]}", f"{gains[s]:.4f}"]
        + [f"{curve[s + 1]:.4f}" for curve in curves.values()]
        + ["yes" if s < n_kept else "no"]
        for s in range(min(len(gains), _ROWS))
    ]
    names = ["Step", "Predicate", "Outcome", "Gain", *curves, "Kept"]
    summary = f"Features kept: {n_kept:,} of {len(gains):,}. Figures are in nats per event."
    if len(gains) > _ROWS:
        summary += f" The table has the first {_ROWS} steps."
    steps = table(names, rows, range(len(names) - 1))
    return cell([tag("p", summary), tag("div", steps, _plot(curves, n_kept), kind="beside")])


def _plot(curves: dict[str, Doubles], n_kept: int) -> Html:
    values, n = np.concatenate(list(curves.values())), len(curves["Training"]) - 1
    low, high = values.min(), values.max()
    if low == high:
        return Html()
    steps = np.unique(np.linspace(0, n, _POINTS).round().astype(int))
    peak, *xs = np.interp([n_kept, *steps], [0, n], [_LEFT, _RIGHT])
    marks = [
        f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" stroke="var(--faint)"/>',
        f'<path d="M{peak:.0f} {_TOP}V{_BOTTOM}" stroke="var(--faint)" stroke-dasharray="3"/>',
        f'<text x="{peak:.0f}" y="{_BOTTOM + 18}" text-anchor="middle">step {n_kept:,}</text>',
        f'<text x="{_LEFT}" y="{_TOP - 10}">Log-likelihood</text>',
    ]
    for value, y in (high, _TOP), (low, _BOTTOM):
        marks.append(f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{value:.2f}</text>')
    for k, (name, curve) in enumerate(curves.items()):
        ys = np.interp(curve[steps], [low, high], [_BOTTOM, _TOP])
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        colour, y = ("var(--blue)", "var(--amber)")[k], _TOP + 4 + 20 * k
        marks.append(f'<polyline points="{points}" stroke="{colour}" stroke-width="2"/>')
        marks.append(f'<text x="{_RIGHT + 8}" y="{y}" style="fill: {colour}">{name}</text>')
    size = f'width="{_RIGHT + 80}" height="{_BOTTOM + 25}"'
    return Html(f'<svg {size} fill="none">{"".join(marks)}</svg>')
