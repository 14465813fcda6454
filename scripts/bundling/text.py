"""The training text: each source cleaned, spelled as the Hansards are, and cut to its share."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from experiments._tatoeba import split_tatoeba
from scripts.bundling import cleaning
from scripts.bundling.cleaning import Pair
from scripts.bundling.spelling import lost_ligatures, respellings
from scripts.bundling.words import count_words, replace_words
from smt.base import progress
from smt.corpora import locate
from smt.text.lines import read_lines, write_lines


class Kind(NamedTuple):
    """The weights of a kind of text."""

    repeats: int  # of each pair in training
    in_lm: float  # its share of the language models
    in_phrases: float  # what one occurrence says for keeping a phrase


KINDS = {
    "hansards": Kind(1, 0.33, 1.3),
    "europarl": Kind(1, 0.42, 1.0),
    "technical": Kind(1, 0.1, 1.0),
    "everyday": Kind(3, 0.15, 4.0),
}


class Source(NamedTuple):
    files: str  # FILES.fr and FILES.en in the data folder
    kind: str
    share: float = 1.0  # of its clean pairs

    @property
    def name(self) -> str:
        return self.files.removesuffix("/train").rpartition("/")[2]


STANDARD = Source("hansards/train", "hansards")
SOURCES = [
    STANDARD,
    Source("europarl/train", "europarl", 0.75),
    Source("open/canada-acts", "technical", 0.5),
    Source("open/libreoffice", "technical"),
    Source("open/matos-nlp", "technical"),
    Source("open/python-docs", "technical"),
    Source("open/diabla", "everyday"),
    Source("tatoeba/train", "everyday"),
]
_BLOCK = 2000  # pairs


def read_pairs(data: Path, files: str) -> list[Pair]:
    if files.startswith("tatoeba/"):
        parts = split_tatoeba(read_lines(locate(data, "tatoeba/fra.txt")))
        sides: Iterable[Iterable[str]] = parts[files.removeprefix("tatoeba/")]
    else:
        sides = (read_lines(locate(data, f"{files}.{language}")) for language in ("fr", "en"))
    return list(zip(*sides, strict=True))


def prepare(data: Path, folder: Path) -> None:
    """Write NAME.fr and NAME.en for each source, and the respellings that were learned."""
    pairs = {source: _cleaned(source, read_pairs(data, source.files)) for source in SOURCES}
    french = {source: count_words(f for f, _ in pairs[source]) for source in SOURCES}
    english = {source: count_words(e for _, e in pairs[source]) for source in SOURCES}
    spelling = {}
    for source in SOURCES[1:]:
        spelling |= respellings(english[source], english[STANDARD])
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / "spelling.tsv", map("\t".join, sorted(spelling.items())))
    for source in SOURCES:
        kept = pairs.pop(source)
        others = sum((french[each] for each in SOURCES if each != source), Counter[str]())
        if source.share < 1:
            kept = cleaning.thinned(kept, source.share, french[source], others)
        lines = [f for f, _ in kept]
        if source.name == "europarl":
            lines = replace_words(lines, lost_ligatures(french[source], others))
        write_lines(folder / f"{source.name}.fr", lines)
        write_lines(folder / f"{source.name}.en", replace_words((e for _, e in kept), spelling))
        progress.say(f"{source.name}: {len(kept):,} pairs")


def join(folder: Path) -> None:
    """Write train.fr and train.en, with each source spread evenly through them in blocks.

    A pair's repeats stand together, so the blocks that training withholds share none with the rest.
    """
    for language in ("fr", "en"):
        blocks = []
        for source in SOURCES:
            lines = list(read_lines(folder / f"{source.name}.{language}"))
            for start in range(0, len(lines), _BLOCK):
                blocks.append(
                    (start / len(lines), KINDS[source.kind].repeats, lines[start : start + _BLOCK])
                )
        blocks.sort(key=lambda block: block[0])
        repeated = (line for _, n, block in blocks for line in block for _ in range(n))
        write_lines(folder / f"train.{language}", repeated)


def _cleaned(source: Source, pairs: Iterable[Pair]) -> list[Pair]:
    pairs = cleaning.tidied(pairs)
    if source.kind in ("hansards", "europarl"):
        pairs = cleaning.without_addresses(cleaning.speeches(pairs), source == STANDARD)
    return cleaning.without_repeats(pairs)
