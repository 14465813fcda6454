"""Count and replace the words of raw lines, looking at each distinct chunk between spaces once."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain

WORD = re.compile(r"[^\W\d_]+")


def count_words(lines: Iterable[str]) -> Counter[str]:
    """In lower case."""
    counts = Counter[str]()
    for chunk, n in Counter(chain.from_iterable(map(str.split, lines))).items():
        for word in WORD.findall(chunk.lower()):
            counts[word] += n
    return counts


def replace_words(lines: Iterable[str], new: Mapping[str, str]) -> list[str]:
    """`new` is in lower case, and a word keeps its capitals."""

    def replaced(match: re.Match[str]) -> str:
        old = match[0]
        if (word := new.get(old.lower())) is None:
            return old
        return word.upper() if old.isupper() else word.capitalize() if old.istitle() else word

    in_chunk = cache(lambda chunk: WORD.sub(replaced, chunk))
    return [" ".join(map(in_chunk, line.split())) for line in lines]
