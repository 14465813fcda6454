"""The links of a pair drawn as an HTML grid."""

from collections.abc import Callable, Iterable, Iterator
from html import escape

from smt.base.markup import Html, cell, tag

_SHOWN, _SHOWN_CELLS = 6, 10_000  # of the pairs of `Links`, in a notebook
STYLE = """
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


def links_cell(row: Callable[[int], list[tuple[int, int]]], n_pairs: int, n_links: int) -> str:
    """The first pairs, for a notebook. Links know no words, so positions stand for them."""
    grids = []
    for s, links in enumerate(map(row, range(min(n_pairs, _SHOWN)))):
        J, I = (max((link[side] + 1 for link in links), default=0) for side in (0, 1))
        f, e = ([str(position) for position in range(n)] for n in (J, I))
        fits = 0 < J * I <= _SHOWN_CELLS
        drawn = grid(f, e, set(links), {}) if fits else [f"{len(links):,} links"]
        grids.append(titled(f"Pair {s}", drawn))
    summary = f"{n_links:,} links in {n_pairs:,} pairs. French runs across, English down."
    return cell([tag("p", summary), tag("div", *grids, kind="beside")], STYLE)


def titled(title: str, grid: Iterable[str]) -> Html:
    return tag("div", tag("h2", title), Html("\n".join(grid)), kind="scroll")


def grid(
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
