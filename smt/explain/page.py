"""Explanations as one HTML page that needs no script, font or other file."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise

from smt.explain.explanation import Explanation, WordChoice
from smt.system.translation import Translation

HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Translations explained</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em; color: #1a1a1a; background: #fff }
section { border-top: 1px solid #ccc; margin-top: 1.5em; overflow-wrap: anywhere }
h2 { font-size: 1em; font-weight: normal; color: #555 }
section > p { margin: .2em 0; font-size: 1.1em }
.scroll { overflow-x: auto; margin: .8em 0 }
svg { font: 14px monospace; text-anchor: middle }
rect, .segment { fill: #e3eefa; background: #e3eefa }
line { stroke: #2b6cb0; stroke-width: 1.5 }
g:hover line { stroke-width: 4 } g:hover text { font-weight: bold }
path { fill: none; stroke: #8a5300; stroke-width: 1.5 } path.kept { stroke-dasharray: 3 3 }
.swap { fill: #8a5300; color: #8a5300 } text.swap { font-size: 12px }
.unlinked { fill: #666; color: #666; font-style: italic }
.unknown { fill: #c22f00; color: #c22f00; text-decoration: underline }
summary { cursor: pointer; color: #555 }
table { border-collapse: collapse; overflow-wrap: normal }
th, td { text-align: left; vertical-align: top; padding: 2px 18px 2px 0; white-space: nowrap }
tr + tr { border-top: 1px solid #eee }
.number { text-align: right; font-variant-numeric: tabular-nums }
ul { display: flex; flex-wrap: wrap; gap: 0 2em; margin: 0; padding: 0; list-style: none }
li i { color: #666 }
</style>
<h1>Translations explained</h1>
<p>Lines link French words to the English that translates them. A <span class="segment">box</span>
is a segment. An <span class="swap">arc</span> is a NOUN de NOUN phrase, with p(interchange).
<span class="unlinked">Grey words</span> have no link, and <span class="unknown">red words</span>
are unknown to the model.</p>
"""
FOOT = "</html>\n"

_LETTER, _GAP = 8.5, 18  # pixels
_FRENCH, _ENGLISH = 58, 150  # the baselines of the two rows


def section(title: str, source: str, explanation: Explanation) -> str:
    """One sentence's part of the page, which goes between HEAD and FOOT."""
    return "\n".join(
        [
            f'<section><h2>{escape(title)}</h2><p lang="fr">{escape(source)}</p>',
            f"<p><b>{escape(explanation.translation.text)}</b></p>",
            *_drawing(explanation.translation),
            *_context(explanation.words),
            *_score(explanation),
            "</section>",
        ]
    )


def _drawing(t: Translation) -> Iterator[str]:
    width = max(sum(map(_room, t.french)), sum(map(_room, t.english)))
    french, english = _edges(t.french, width), _edges(t.english, width)
    above, below = ([(a + b) / 2 for a, b in pairwise(edges)] for edges in (french, english))
    yield f'<div class="scroll"><svg width="{width:.0f}" height="{_ENGLISH + 10}">'
    for start, stop in pairwise([0, *t.segments]):
        place = f'x="{french[start] + 3:.0f}" y="{_FRENCH - 18}"'
        yield f'<rect {place} width="{french[stop] - french[start] - 6:.0f}" height="26" rx="5"/>'
    for swap in t.swaps:
        left, right, y = above[swap.position], above[swap.position + 2], _FRENCH - 19
        outcome, middle = "swapped" if swap.made else "kept", (left + right) / 2
        yield f'<path class="{outcome}" d="M{left:.0f} {y}Q{middle:.0f} 3 {right:.0f} {y}"/>'
        yield _text(f"{outcome}, p = {swap.probability:.2f}", middle, 15, "swap")
    linked = {j for j, _ in t.links}
    for j, word in enumerate(t.french):
        kind = "unknown" if word in t.unknown else "" if j in linked else "unlinked"
        yield _text(word, above[j], _FRENCH, kind)
    for i, word in enumerate(t.english):
        end = f'x2="{below[i]:.0f}" y2="{_ENGLISH - 16}"'
        lines = [
            f'<line x1="{above[j]:.0f}" y1="{_FRENCH + 9}" {end}/>' for j, k in t.links if k == i
        ]
        label = _text(word, below[i], _ENGLISH, "" if lines else "unlinked")
        yield f"<g>{''.join(lines)}{label}</g>"
    yield "</svg></div>"


def _room(word: str) -> float:
    return _LETTER * len(word) + _GAP


def _edges(words: Sequence[str], width: float) -> list[float]:
    """Where each word's room begins and ends, once the row is spread to this width."""
    spare = (width - sum(map(_room, words))) / max(len(words), 1)
    return list(accumulate((_room(word) + spare for word in words), initial=0.0))


def _text(word: str, x: float, y: int, kind: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" class="{kind}">{escape(word)}</text>'


def _context(words: Sequence[WordChoice]) -> Iterator[str]:
    """The features of the French that was chosen; the others act only through Z(x)."""
    rows = []
    for word in words:
        chosen = [french.lower() for french in word.french]
        fired = [
            escape(f"{each.weight:+.2f} {each.french} if {each.template}: {each.word}")
            for each in sorted(word.fired, key=lambda each: -abs(each.weight))
            if each.french in chosen
        ]
        if rivals := len(word.fired) - len(fired):
            fired.append(f"<i>({rivals} for other French words)</i>")
        if fired:
            names = escape(word.english), escape(" ".join(word.french))
            items = "".join(f"<li>{each}</li>" for each in fired)
            rows.append([*names, f"{word.context:+.2f}", f"<ul>{items}</ul>"])
    if rows:
        yield "<details open><summary>Context features that fired</summary>"
        yield _table(["English", "French", "ln p(f|x) − ln p(f)", "Features"], rows, {2})
        yield "</details>"


def _score(explanation: Explanation) -> Iterator[str]:
    t, weights = explanation.translation, explanation.weights
    rows = [
        [name, f"{weights[name]:.3f}", f"{value:.3f}", f"{weights[name] * value:.3f}"]
        for name, value in t.features.items()
        if value
    ]
    yield f"<details><summary>Score {t.score:.3f} = Σ weight × value</summary>"
    yield _table(["Feature", "Weight", "Value", "Product"], rows, {1, 2, 3})
    yield "</details>"


def _table(names: list[str], rows: list[list[str]], numeric: set[int]) -> str:
    def row(tag: str, cells: list[str]) -> str:
        kinds = (' class="number"' * (n in numeric) for n in range(len(cells)))
        return "".join(f"<{tag}{k}>{cell}</{tag}>" for k, cell in zip(kinds, cells, strict=True))

    lines = [row("th", names), *(row("td", cells) for cells in rows)]
    return f'<div class="scroll"><table><tr>{"</tr><tr>".join(lines)}</tr></table></div>'
