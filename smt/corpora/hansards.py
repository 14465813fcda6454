"""The Hansards, split by sitting so that no debate is on both sides."""

from collections.abc import Iterable
from pathlib import Path

from smt.base.errors import InputError
from smt.corpora.entries import Entry
from smt.corpora.recipes import Files, Members, encoded, require_parallel
from smt.text.lines import read_lines

Pair = tuple[str, str]

_SIZES = {"dev": 1_000, "test": 2_000}


def prepare(entry: Entry, members: Members) -> Files:
    sittings = sorted({name.rpartition(".")[0] for name in members})
    train = _pairs(members, [name for name in sittings if name < entry.split["dev"][0]])
    yield "hansards/train.fr.xz", encoded(french for french, _ in train)
    yield "hansards/train.en.xz", encoded(english for _, english in train)
    seen = {french for french, _ in train}
    for part, size in _SIZES.items():
        first, last = entry.split[part]
        kept = []
        for pair in _pairs(members, [name for name in sittings if first <= name <= last]):
            if all(map(_is_sentence, pair)) and pair[0] not in seen:
                seen.add(pair[0])
                kept.append(pair)
        size = min(size, len(kept))
        spread = [kept[i * len(kept) // size] for i in range(size)]
        yield f"hansards/{part}.fr", encoded(french for french, _ in spread)
        yield f"hansards/{part}.en", encoded(english for _, english in spread)


def _pairs(members: Members, sittings: Iterable[str]) -> list[Pair]:
    pairs: list[Pair] = []
    for sitting in sittings:
        names = [f"{sitting}.f", f"{sitting}.e"]
        for name in names:
            if name not in members:
                raise InputError(name, "this side of a sitting is missing; get the corpus again")
        french, english = (members[name] for name in names)
        f, e = _lines(french), _lines(english)
        require_parallel(french, len(f), english, len(e))
        pairs += zip(f, e, strict=True)
    return pairs


def _lines(file: Path) -> list[str]:
    lines = read_lines(file, "latin-1")
    return [line.strip(" \t").replace("``", '"').replace("''", '"') for line in lines]


def _is_sentence(line: str) -> bool:
    return 5 <= len(line.split()) <= 50 and line.endswith((".", "?", "!"))
