"""Links as text: the Pharaoh format, and gold links in it or in that of HLT-NAACL 2003."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from smt.align.gold import Gold
from smt.align.links import POSITIONS, Links, Rows
from smt.base.arrays import Ints, Longs
from smt.base.errors import InputError
from smt.base.parallel import spans
from smt.store import FilePath
from smt.text.corpus import Sentences, as_corpus
from smt.text.lines import read_lines, write_lines

MAX_GOLD_PAIRS = 50_000_000
_LINK = re.compile(r"(\d{1,9})([-?pP])(\d{1,9})", re.ASCII)
_NAACL = re.compile(r"(\d{1,9}) (\d{1,9}) (\d{1,9})(?: ([SP]))?(?: (?:\d*\.)?\d+)?", re.A | re.I)


def write_links(path: FilePath | None, links: Links | Rows) -> None:
    """Write a line of `j-i` for each pair, French first, to a file or to standard output."""
    write_lines(path, _pharaoh_lines(Links.from_pairs(links)))


def _pharaoh_lines(links: Links) -> Iterator[str]:
    for start, stop in spans(len(links), 50_000):
        offsets = links.offsets[start : stop + 1]
        run = slice(offsets[0], offsets[-1])
        codes = links.j[run].astype(np.int32) * POSITIONS + links.i[run]
        distinct = np.unique(codes)
        spelled = np.array([f"{c // POSITIONS}-{c % POSITIONS}" for c in distinct.tolist()], object)
        words = spelled[np.searchsorted(distinct, codes)].tolist()
        yield from (" ".join(words[a:b]) for a, b in pairwise((offsets - offsets[0]).tolist()))


def read_links(
    path: FilePath, french: Sentences, english: Sentences, encoding: str | None = None
) -> Links:
    """Read the Pharaoh links of this text, and check that each lies within its pair."""
    french, english = as_corpus(french), as_corpus(english)
    _, links = _read_pharaoh(path, read_lines(path, encoding))
    if len(links) > len(french) and links.offsets[len(french)] == links.offsets[-1]:
        links = links.select(slice(len(french)))  # spare blank lines
    if len(links) != len(french):
        problem = f"it has {len(links):,} lines but the text has {len(french):,}; they must match"
        raise InputError(path, problem)
    if outside := links.first_outside(french, english):
        pair, j, i = outside
        raise InputError(
            path,
            f"the link {j}-{i} lies outside a pair of {french.lengths[pair]} French and "
            f"{english.lengths[pair]} English tokens; links count from 0, French first, and need "
            "the text as it was aligned (see --tokenized)",
            pair + 1,
        )
    return links


def read_gold(path: FilePath, encoding: str | None = None) -> Gold:
    """Read gold links in either format.

    Pharaoh: a line a pair, with `j-i` sure and `j?i` or `jpi` possible; French first, from 0.
    HLT-NAACL: a line a link, `pair i j [S|P] [confidence]`; English first, from 1, with 0 for NULL.
    """
    lines = list(read_lines(path, encoding))
    while lines and not lines[-1].strip():  # left by an editor; they would shift the pairs
        lines.pop()
    first = next((line.split()[0] for line in lines if line.strip()), "")
    gold = Gold(*(_read_naacl if first.isdigit() else _read_pharaoh)(path, lines))
    if not len(gold.possible.j):
        raise InputError(path, "it has no links; give a Pharaoh or HLT-NAACL file")
    return gold


@lru_cache(maxsize=1 << 16)
def _parse_link(text: str) -> int:
    if not (match := _LINK.fullmatch(text)):
        raise ValueError(f"{text[:40]!r} is not a link; write them as 0-0 1-2")
    return _code(int(match[1]), int(match[3]), match[2] == "-")


def _code(j: int, i: int, is_sure: bool) -> int:
    if max(j, i) >= POSITIONS:
        raise ValueError(f"a position is beyond {POSITIONS - 1:,}; split the sentence")
    return 2 * (j * POSITIONS + i) + is_sure


def _read_pharaoh(path: FilePath, lines: Iterable[str]) -> tuple[Links, Links]:
    codes, lengths = array("i"), array("i")
    for number, line in enumerate(lines, 1):
        words = line.split()
        try:
            codes.extend(map(_parse_link, words))
        except ValueError as error:
            raise InputError(path, str(error), number) from None
        lengths.append(len(words))
    pairs = np.repeat(np.arange(len(lengths)), np.array(lengths))
    return _sure_and_possible(pairs, np.array(codes, np.int32), len(lengths))


def _read_naacl(path: FilePath, lines: Iterable[str]) -> tuple[Links, Links]:
    pairs, codes, size = [], [], 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            match = _NAACL.fullmatch(" ".join(line.split()))
            if not match:
                raise ValueError("expected a pair's number, two positions, and perhaps S or P")
            pair, i, j = map(int, match.group(1, 2, 3))
            if not 1 <= pair <= MAX_GOLD_PAIRS:
                raise ValueError(f"pairs are numbered from 1 to {MAX_GOLD_PAIRS:,}")
            size = max(size, pair)
            if i and j:
                pairs.append(pair - 1)
                codes.append(_code(j - 1, i - 1, match[4] not in ("P", "p")))
        except ValueError as error:
            raise InputError(path, str(error), number) from None
    return _sure_and_possible(np.array(pairs, np.int64), np.array(codes, np.int32), size)


def _sure_and_possible(pairs: Longs, codes: Ints, size: int) -> tuple[Links, Links]:
    keys = pairs * POSITIONS**2 + codes // 2
    return Links.from_keys(keys[codes % 2 == 1], size), Links.from_keys(keys, size)
