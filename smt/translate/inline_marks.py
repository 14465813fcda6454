"""Put tags, emoji and list marks back into a translation, by its links."""

from collections.abc import Sequence
from typing import NamedTuple

from smt.translate.units import InlineMark


class _Pair(NamedTuple):
    opening: InlineMark | None  # None for the whole line
    inside: list["_Pair | InlineMark"]


def place_inline_marks(
    asides: Sequence[InlineMark], sources: Sequence[tuple[int, int]]
) -> tuple[list[tuple[int, InlineMark]], list[InlineMark]]:
    """Each aside with the English position that it goes before, in the order of printing.

    `sources` is the first and last French token behind each English word. A pair goes around the
    words that came from between its marks, within any pair that held it. Also return the pairs
    that found no such word, or had to leave one out.
    """
    closing = {aside.partner: aside for aside in asides if aside.partner is not None}
    stack = [_Pair(None, [])]
    for aside in asides:
        if aside.opens:
            stack[-1].inside.append(pair := _Pair(aside, []))
            stack.append(pair)
        elif aside.partner is None:
            stack[-1].inside.append(aside)
        else:
            stack.pop()

    placed: list[tuple[int, InlineMark]] = []
    failed: list[InlineMark] = []
    # Work to do, last first: an aside to print, or a pair to fill between two English positions.
    work: list[tuple[int, int, _Pair | InlineMark]] = [(0, len(sources), stack[0])]
    while work:
        start, stop, item = work.pop()
        if isinstance(item, InlineMark):
            placed.append((start, item))
            continue
        ranges = []
        for each in item.inside:
            first = each if isinstance(each, InlineMark) else each.opening
            assert first is not None
            t, end = first.tokens.start, first.partner or 0
            own = [i for i in range(start, stop) if t < sources[i][1] and sources[i][0] < end]
            earlier = [i for i in range(start, stop) if sources[i][0] < t]
            before = start + len(earlier)
            if first.holds_nothing:  # as a note's call does, it follows all that it followed
                own, before = [], max(earlier, default=start - 1) + 1
            ranges.append((own[0], own[-1] + 1, t, each) if own else (before, before, t, each))
        steps: list[tuple[int, int, _Pair | InlineMark]] = []
        for low, high, t, each in sorted(ranges, key=lambda r: (r[0], r[2])):
            a, b = max(low, start), max(high, start)
            if isinstance(each, InlineMark):
                steps.append((a, a, each))
            elif each.opening:
                steps += [(a, a, each.opening), (a, b, each), (b, b, closing[t])]
                is_lost = a > low or (a == b and not each.inside)
                failed += [each.opening] * (is_lost and not each.opening.holds_nothing)
            start = b
        work += reversed(steps)
    return placed, failed
