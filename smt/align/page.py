"""Pairs drawn as grids, with their links over the gold ones, in one self-contained HTML page."""

from collections.abc import Iterable

from smt.align.gold import Gold
from smt.align.links import Links, Rows
from smt.align.picture import STYLE, grid, titled
from smt.base.errors import SmtError
from smt.base.markup import FOOT, cell, head, tag
from smt.text.corpus import Corpus, Sentences, as_corpus

MAX_CELLS = 2_000_000
_LEGEND = """<p><span class="key">●</span> link &emsp;
<span class="key sure"></span> sure in the gold &emsp;
<span class="key possible"></span> possible in the gold &emsp;
<span class="key wrong">✕</span> link that the gold lacks</p>"""
_HEAD = head("Word alignments", STYLE)


class _Page(str):
    def _repr_html_(self) -> str:
        return cell([self.removeprefix(_HEAD).removesuffix(FOOT)], STYLE)


def draw_links(
    french: Sentences,
    english: Sentences,
    links: Links | Rows,
    pairs: Iterable[int],
    gold: Gold | None = None,
    gold_start: int = 0,
) -> str:
    """An HTML page of these pairs, which a notebook draws. The gold begins at `gold_start`."""
    french, english = as_corpus(french), as_corpus(english)
    pairs, links = list(pairs), Links.from_pairs(links)
    links.check(french, english)
    check_pairs(french, english, pairs)
    grids = []
    for s in pairs:
        sure = possible = []
        if gold and 0 <= s - gold_start < len(gold):
            sure, possible = gold.sure[s - gold_start], gold.possible[s - gold_start]
        marks = dict.fromkeys(possible, "possible") | dict.fromkeys(sure, "sure")
        f, e = (side.vocabulary.decode(side[s]) for side in (french, english))
        grids.append(titled(f"Line {s + 1}", grid(f, e, set(links[s]), marks)))
    return _Page(f"{_HEAD}{_LEGEND if gold else ''}{tag('div', *grids, kind='beside')}{FOOT}")


def check_pairs(french: Corpus, english: Corpus, pairs: list[int]) -> None:
    """Refuse pairs that cannot be drawn."""
    for s in pairs:
        if not 0 <= s < len(french):
            raise SmtError(f"there is no line {s + 1:,} to draw; the text has {len(french):,}")
    if (french.lengths[pairs] * english.lengths[pairs]).sum() > MAX_CELLS:
        raise SmtError(f"the grids would have over {MAX_CELLS:,} cells; choose fewer with --line")
