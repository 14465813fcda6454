"""Pairs drawn as grids, with their links over the gold ones, in one self-contained HTML page."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING

from smt.base.errors import SmtError
from smt.base.markup import FOOT, Html, cell, head, tag
from smt.text.corpus import Corpus

if TYPE_CHECKING:
    from smt.align.gold import Gold
    from smt.align.links import Links

MAX_CELLS = 2_000_000
_SHOWN, _SHOWN_CELLS = 6, 10_000  # of the pairs of `Links`, in a notebook
_STYLE = """
.smt table.grid td, .smt .key { width: 20px; min-width: 20px; height: 20px; padding: 0;
  border: 1px solid var(--rule); text-align: center; line-height: 20px; print-color-adjust: exact }
.smt .key { display: inline-block; vertical-align: middle }
.smt table.grid th { font-weight: normal; white-space: nowrap; text-align: right; padding: 0 6px }
.smt table.grid thead th { vertical-align: bottom; text-align: center; padding: 6px 0 }
.smt .grid thead span { writing-mode: vertical-rl; transform: rotate(180deg) }
.smt .grid tbody tr:hover th { font-weight: bold }
.smt .sure { background: #4a90e299 } .smt .possible { background: var(--fill) }
.smt .wrong { color: var(--red) }
"""
_LEGEND = """<p><span class="key">●</span> link &emsp;
<span class="key sure"></span> sure in the gold &emsp;
<span class="key possible"></span> possible in the gold &emsp;
<span class="key wrong">✕</span> link that the gold lacks</p>"""
_HEAD = head("Word alignments", _STYLE)


class _Page(str):
    def _repr_html_(self) -> str:
        return cell([self.removeprefix(_HEAD).removesuffix(FOOT)], _STYLE)


def draw_links(
    french: Corpus,
    english: Corpus,
    links: "Links",
    pairs: Iterable[int],
    gold: "Gold | None" = None,
    gold_start: int = 0,
) -> str:
    """An HTML page of these pairs, which a notebook draws. The gold begins at `gold_start`."""
    pairs = list(pairs)
    check_pairs(french, english, pairs)
    grids = []
    for s in pairs:
        sure = possible = []
        if gold and 0 <= s - gold_start < len(gold):
            sure, possible = gold.sure[s - gold_start], gold.possible[s - gold_start]
        marks = dict.fromkeys(possible, "possible") | dict.fromkeys(sure, "sure")
        f, e = (side.vocabulary.decode(side[s]) for side in (french, english))
        grids.append(_titled(f"Line {s + 1}", _grid(f, e, set(links[s]), marks)))
    return _Page(f"{_HEAD}{_LEGEND if gold else ''}{tag('div', *grids, kind='beside')}{FOOT}")


def links_cell(links: "Links") -> str:
    """The first pairs. Links know no words, so positions stand for them."""
    grids = []
    for s in range(min(len(links), _SHOWN)):
        J, I = (max((link[side] + 1 for link in links[s]), default=0) for side in (0, 1))
        f, e = ([str(position) for position in range(n)] for n in (J, I))
        fits = 0 < J * I <= _SHOWN_CELLS
        grid = _grid(f, e, set(links[s]), {}) if fits else [f"{len(links[s]):,} links"]
        grids.append(_titled(f"Pair {s}", grid))
    summary = f"{len(links.j):,} links in {len(links):,} pairs. French runs across, English down."
    return cell([tag("p", summary), tag("div", *grids, kind="beside")], _STYLE)


def _titled(title: str, grid: Iterable[str]) -> Html:
    return tag("div", tag("h2", title), Html("\n".join(grid)), kind="scroll")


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
    yield '<table class="grid"><thead lang="fr"><tr><th></th>'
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
