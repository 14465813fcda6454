"""Read the tokens and part-of-speech tags of a Universal Dependencies treebank."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from smt.base.errors import InputError
from smt.store import FilePath
from smt.text.lines import read_lines

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_FIELDS = 10
_ID = re.compile(r"([0-9]{1,6})(?:([-.])(?!0+$)([0-9]{1,6}))?")


class Token(NamedTuple):
    """A token as it stands in the text. A contraction has a tag for each of its words."""

    form: str
    tags: tuple[str, ...]
    space_after: bool
    features: str = "_"  # as the file has them, such as `Mood=Ind|Tense=Fut`


class _Row(NamedTuple):
    line: int
    first: int  # the numbers of the words that it stands for
    last: int
    token: Token


def read_conllu(path: FilePath, encoding: str | None = None) -> Iterator[list[Token]]:
    """Yield the sentences of a CoNLL-U file. Empty nodes are skipped."""
    rows: list[_Row] = []
    for number, line in enumerate(chain(read_lines(path, encoding), [""]), 1):
        line = line.strip()
        if not line and rows:
            yield _tokens(path, rows)
            rows = []
        elif line and not line.startswith("#") and (row := _parse(path, number, line)):
            rows.append(row)


def _parse(path: FilePath, number: int, line: str) -> _Row | None:
    fields = [field.strip() for field in line.split("\t")]
    if len(fields) != _FIELDS:
        problem = f"CoNLL-U has {_FIELDS} fields with tabs between them, and this has {len(fields)}"
        raise InputError(path, f"{problem}; mend the line, or name a treebank", number)
    name, form, _, tag, _, features, *_, misc = fields
    if not (match := _ID.fullmatch(name)):
        raise InputError(path, f"{name[:20]!r} is not an ID; write it like 3, 3-4 or 3.1", number)
    if match[2] == ".":
        return None
    first, last = int(match[1]), int(match[3] or match[1])
    if match[2] and last <= first:
        raise InputError(path, f"the range {name} does not rise; write it like 3-4", number)
    if not form:
        raise InputError(path, "the word (field 2) is empty; fill it in", number)
    if not match[2] and tag not in UPOS:
        problem = f"{tag[:20]!r} (field 4) is not a universal tag; use one of {', '.join(UPOS)}"
        raise InputError(path, problem, number)
    space_after = "SpaceAfter=No" not in misc.split("|")
    return _Row(number, first, last, Token(form, (tag,), space_after, features))


def _tokens(path: FilePath, rows: list[_Row]) -> list[Token]:
    """Fold the words of each range into its token, and check that none is missing."""
    tokens = []
    position, expected = 0, 1
    while position < len(rows):
        line, first, last, token = rows[position]
        position += 1
        if first != expected:
            remedy = "put an empty line between sentences" if first == 1 else "number them in order"
            raise InputError(path, f"word {first} is where {expected} should be; {remedy}", line)
        if last > first:
            words = rows[position : position + last - first + 1]
            if [(w.first, w.last) for w in words] != [(n, n) for n in range(first, last + 1)]:
                raise InputError(path, f"words {first} to {last} must follow; add them", line)
            token = token._replace(tags=tuple(word.token.tags[0] for word in words))
            position += len(words)
        tokens.append(token)
        expected = last + 1
    return tokens
