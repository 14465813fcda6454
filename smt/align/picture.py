"""Pairs drawn as grids, with their links over the gold ones, in one self-contained HTML page."""

from collections.abc import Iterable, Iterator
from html import escape

from smt.align.gold import Gold
from smt.align.links import Links
from smt.base.errors import SmtError
from smt.text.corpus import Corpus

MAX_CELLS = 2_000_000
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Word alignments</title>
<style>
body { font: 15px system-ui, sans-serif; margin: 2em; color: #1a1a1a; background: #fff }
h2 { font-size: 1.1em; margin-top: 2em }
table { border-collapse: collapse }
td, .key { width: 20px; min-width: 20px; height: 20px; padding: 0; border: 1px solid #ccc;
  text-align: center; line-height: 20px; print-color-adjust: exact }
.key { display: inline-block; vertical-align: middle }
th { font-weight: normal; white-space: nowrap; text-align: right; padding: 0 6px }
thead th { vertical-align: bottom; padding: 6px 0 }
thead span { writing-mode: vertical-rl; transform: rotate(180deg) }
tbody tr:hover th { font-weight: bold }
.sure { background: #7fb2e5 } .possible { background: #deebf7 } .wrong { color: #c22f00 }
</style>
<h1>Word alignments</h1>"""
_LEGEND = """<p><span class="key">●</span> link &emsp;
<span class="key sure"></span> sure in the gold &emsp;
<span class="key possible"></span> possible in the gold &emsp;
<span class="key wrong">✕</span> link that the gold lacks</p>"""


def draw_links(
    french: Corpus,
    english: Corpus,
    links: Links,
    pairs: Iterable[int],
    gold: Gold | None = None,
    gold_start: int = 0,
) -> str:
    """An HTML page of these pairs. The gold links begin at pair `gold_start`."""
    pairs = list(pairs)
    check_pairs(french, english, pairs)
    page = [_HEAD, _LEGEND if gold else ""]
    for s in pairs:
        sure = possible = []
        if gold and 0 <= s - gold_start < len(gold):
            sure, possible = gold.sure[s - gold_start], gold.possible[s - gold_start]
        marks = dict.fromkeys(possible, "possible") | dict.fromkeys(sure, "sure")
        f, e = (side.vocabulary.decode(side[s]) for side in (french, english))
        page += [f"<h2>Line {s + 1}</h2>", *_grid(f, e, set(links[s]), marks)]
    return "\n".join([*page, "</html>"])


def check_pairs(french: Corpus, english: Corpus, pairs: list[int]) -> None:
    """Refuse pairs that cannot be drawn."""
    for s in pairs:
        if not 0 <= s < len(french):
            raise SmtError(f"there is no line {s + 1:,} to draw; the text has {len(french):,}")
    if (french.lengths[pairs] * english.lengths[pairs]).sum() > MAX_CELLS:
        raise SmtError(f"the grids would have over {MAX_CELLS:,} cells; choose fewer with --line")


def _grid(
    f: list[str], e: list[str], links: set[tuple[int, int]], gold: dict[tuple[int, int], str]
) -> Iterator[str]:
    yield '<table><thead lang="fr"><tr><th></th>'
    yield "".join(f'<th scope="col"><span>{escape(word)}</span></th>' for word in f)
    yield "</tr></thead><tbody>"
    for i, word in enumerate(e):
        cells = []
        for j in range(len(f)):
            kind, mark = gold.get((j, i)), "●" if (j, i) in links else ""
            if mark and gold and not kind:
                kind, mark = "wrong", "✕"
            cells.append(f'<td class="{kind}">{mark}</td>' if kind else f"<td>{mark}</td>")
        yield f'<tr><th scope="row">{escape(word)}</th>{"".join(cells)}</tr>'
    yield "</tbody></table>"
