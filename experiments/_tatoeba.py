"""Tatoeba's pairs, split so that no held-out sentence of either language is in training."""

import zlib
from collections.abc import Iterable


def split_tatoeba(lines: Iterable[str]) -> dict[str, tuple[list[str], list[str]]]:
    """The French and English lines of train, dev and test, each in a fixed shuffled order."""
    pairs = [(fields[1], fields[0]) for fields in (line.split("\t") for line in lines)]
    pairs.sort(key=lambda pair: zlib.crc32("\t".join(pair).encode()))
    held_out, seen = [], set()
    for french, english in pairs:
        if len(held_out) < 3000 and seen.isdisjoint((french, english)):
            held_out.append((french, english))
            seen.update((french, english))
    rest = [pair for pair in pairs if seen.isdisjoint(pair)]
    parts = {"train": rest, "dev": held_out[:1000], "test": held_out[1000:]}
    return {name: ([f for f, _ in part], [e for _, e in part]) for name, part in parts.items()}
