"""A translation's two rows of words and the links between them, in pieces that wrap like text."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

from smt.base.markup import Html, cell, tag

STYLE = """
.smt .links { display: flex; flex-wrap: wrap; gap: 8px 0 }
.smt .links svg { flex: none; font: 13px monospace; text-anchor: middle; overflow: visible }
.smt rect, .smt .segment { fill: var(--fill); background: var(--fill) }
.smt line { stroke: var(--blue); stroke-width: 1.5 }
.smt .links g:hover line { stroke-width: 4 } .smt .links g:hover text { font-weight: bold }
.smt .links path { fill: none; stroke: var(--amber); stroke-width: 1.5 }
.smt path.kept { stroke-dasharray: 3 3 } .smt text.swap { font-size: 12px }
.smt :is(span, svg text).swap { fill: var(--amber); color: var(--amber) }
.smt :is(span, svg text).unlinked { fill: var(--faint); color: var(--faint); font-style: italic }
.smt :is(span, svg text).unknown { fill: var(--red); color: var(--red); text-decoration: underline }
"""
_LETTER, _GAP = 7.9, 12  # pixels
_FRENCH, _ENGLISH, _ARCS = 16, 72, 32  # the baselines of the two rows, and the room above for arcs


class LinkedWords(NamedTuple):
    """The fields of a `Translation` that are drawn."""

    french: list[str]
    english: list[str]
    links: list[tuple[int, int]]
    unknown: list[str]
    segments: list[int]
    swaps: Sequence[tuple[int, float, bool]]


def translation_cell(text: str, score: float, words: LinkedWords) -> str:
    heading = tag("p", tag("b", text), tag("span", f" (score {score:.3f})", kind="faint"))
    return cell([heading, drawing(words)], STYLE)


def drawing(t: LinkedWords) -> Html:
    sources: list[list[int]] = [[] for _ in t.english]
    for j, i in t.links:
        sources[i].append(j)
    pieces = (
        Html("".join(_piece(t, sources, range(j, next_j), range(i, next_i))))
        for (j, i), (next_j, next_i) in pairwise(_cuts(t, sources))
    )
    return tag("div", *pieces, kind="scroll links")


def _cuts(t: LinkedWords, sources: list[list[int]]) -> Iterator[tuple[int, int]]:
    """The places in both rows, as (j, i), that no link or arc crosses."""
    J, I = len(t.french), len(t.english)
    ahead = list(accumulate((min(each, default=J) for each in reversed(sources)), min))[::-1]
    under_arcs = {position + k for position, _, _ in t.swaps for k in (1, 2)}
    yield 0, 0
    reached = 0
    for i, each in enumerate(sources):
        if 0 < reached <= ahead[i] < J and reached not in under_arcs:
            yield reached, i
            reached = 0
        reached = max(reached, max(each, default=-1) + 1)
    yield J, I


def _piece(t: LinkedWords, sources: list[list[int]], js: range, iis: range) -> Iterator[str]:
    rows = t.french[js.start : js.stop], t.english[iis.start : iis.stop]
    width, top = max(sum(map(_room, row)) for row in rows), _ARCS * bool(t.swaps)
    french, english = (_edges(row, width) for row in rows)
    above, below = ([(a + b) / 2 for a, b in pairwise(edges)] for edges in (french, english))
    size = f"{width:.0f}", _ENGLISH + 6 + top
    yield f'<svg width="{size[0]}" height="{size[1]}" viewBox="0 {-top} {size[0]} {size[1]}">'
    ends = [j for j in range(js.start, js.stop + 1) if j == 0 or j in t.segments]
    for start, stop in pairwise(sorted({js.start, *ends, js.stop})):
        left = french[start - js.start] + 3 * (start in ends)
        right = french[stop - js.start] - 3 * (stop in ends)
        yield f'<rect x="{left:.0f}" width="{right - left:.0f}" height="23"/>'
    for position, p, made in (swap for swap in t.swaps if swap[0] in js):
        left, right = (above[position - js.start + k] for k in (0, 2))
        outcome, middle = "swapped" if made else "kept", (left + right) / 2
        yield f'<path class="{outcome}" d="M{left:.0f} 0Q{middle:.0f} {-_ARCS} {right:.0f} 0"/>'
        yield _text(f"{outcome}, p = {p:.2f}", middle, 11 - _ARCS, "swap")
    linked = {j for i in iis for j in sources[i]}
    for j, word, x in zip(js, rows[0], above, strict=True):
        kind = "unknown" if word in t.unknown else "" if j in linked else "unlinked"
        yield _text(word, x, _FRENCH, kind)
    for i, word, x in zip(iis, rows[1], below, strict=True):
        end = f'y1="{_FRENCH + 8}" x2="{x:.0f}" y2="{_ENGLISH - 14}"'
        lines = "".join(f'<line x1="{above[j - js.start]:.0f}" {end}/>' for j in sources[i])
        yield f"<g>{lines}{_text(word, x, _ENGLISH, '' if lines else 'unlinked')}</g>"
    yield "</svg>"


def _room(word: str) -> float:
    return round(_LETTER * len(word) + _GAP)


def _edges(words: Sequence[str], width: float) -> list[float]:
    """Where each word's room begins and ends, once the row is spread to this width."""
    spare = (width - sum(map(_room, words))) / max(len(words), 1)
    return list(accumulate((_room(word) + spare for word in words), initial=0.0))


def _text(word: str, x: float, y: int, kind: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" class="{kind}">{escape(word)}</text>'
