"""Moses's text formats, in which `|` separates fields and so must be escaped."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from smt.base.errors import lines_of, name_of, warn
from smt.store import FilePath
from smt.text.lines import read_lines

SAMPLE = 1_000  # lines that tell whether a text is escaped
_ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "|": "&#124;",
        "<": "&lt;",
        ">": "&gt;",
        "'": "&apos;",
        '"': "&quot;",
        "[": "&#91;",
        "]": "&#93;",
    }
)
_CHARACTERS = {escaped: chr(code) for code, escaped in _ESCAPES.items()}
_ESCAPED = re.compile("|".join(_CHARACTERS))
# Web pages leave &amp; and &lt; in any text, but only Moses writes these for every quote and bar.
_MOSES_ONLY = re.compile("&(?:apos|quot|#91|#93|#124);")
_BARE = re.compile(r"""['"\[\]|]""")
# Cuts by Moses's tokenizer that ours would not see as such: `don 't`, `mid @-@ term`.
_CUT = re.compile(r"(?<=\w) (')(?=(?i:s|t|re|ve|ll|d|m)\b)| @(-)@ ")


def escape(token: str) -> str:
    return token.translate(_ESCAPES)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _CHARACTERS[match[0]], text)


def unescaped(name: str, *texts: Iterable[str], tokenized: bool) -> list[Iterator[str]]:
    """The sides of a training text, with Moses's escapes undone if their first lines have them.

    They do if the escapes outnumber the bare characters. A side with neither follows the other.
    """
    sides = [lines_of(text) for text in texts]
    heads = [list(islice(side, SAMPLE)) for side in sides]
    counts = [
        [sum(len(p.findall(line)) for line in h) for p in (_MOSES_ONLY, _BARE)] for h in heads
    ]
    if is_any := any(escapes > bare for escapes, bare in counts):
        warn(f"{name}: the text has Moses's escapes, such as &apos;, which were undone")
    return [
        _undone(chain(head, side), tokenized)
        if is_any and escapes >= bare
        else _warn_if_mixed(name, chain(head, side))
        for head, side, (escapes, bare) in zip(heads, sides, counts, strict=True)
    ]


def read_unescaped(path: FilePath, encoding: str | None, tokenized: bool) -> Iterator[str]:
    """The lines of a training text in one language."""
    yield from unescaped(name_of(path), read_lines(path, encoding), tokenized=tokenized)[0]


def _undone(lines: Iterable[str], tokenized: bool) -> Iterator[str]:
    plain = map(unescape, lines)
    return plain if tokenized else (_CUT.sub(r"\1\2", line) for line in plain)


def _warn_if_mixed(name: str, lines: Iterable[str]) -> Iterator[str]:
    """The same lines, with a warning if an escaped text has been joined to a clean one."""
    number = escaped = 0
    for line in lines:
        number, escaped = number + 1, escaped + ("&apos;" in line)
        yield line
    if escaped >= max(10, number / 100):
        warn(
            f"{name}: {escaped:,} of {number:,} lines have Moses's &apos;, which stays in a text "
            "that has plain quotes too; undo it with Moses's deescape-special-chars.perl"
        )


def dense_name(feature: str) -> str:
    """`class_lm` is `ClassLm0`.

    To Moses's tuners a name with `_` is sparse, and mert-moses.pl takes only letters and digits.
    """
    return re.sub("[^A-Za-z0-9]", "", feature.title()) + "0"


def nbest_line(sentence: int, text: str, features: Mapping[str, float], score: float) -> str:
    """The text is left readable: only a bar that could pass for a separator is escaped."""
    values = " ".join(f"{name}= {value:.6g}" for name, value in features.items())
    return f"{sentence} ||| {text.replace('|||', escape('|||'))} ||| {values} ||| {score:.6f}"
