"""Read a bilingual lexicon and word vectors."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Floats2
from smt.base.errors import InputError
from smt.senses.table import ADJECTIVE, ADVERB, FUNCTION_WORD, NOUN, VERB
from smt.store import Arrays, FilePath, from_json, from_strings
from smt.text.lines import read_lines
from smt.text.normalize import normalize

_KINDS = {
    **dict.fromkeys(["noun", "n", "nc"], NOUN),
    **dict.fromkeys(["verb", "v"], VERB),
    **dict.fromkeys(["adjective", "adj", "a"], ADJECTIVE),
    **dict.fromkeys(["adverb", "adv", "interj", "intj"], ADVERB),
}
_LONGEST = 200  # characters of a headword or a gloss


class Gloss(NamedTuple):
    source: str
    target: str
    kind: int | None  # None if the lexicon does not say


class Glosses(NamedTuple):
    rows: list[Gloss]

    def to_arrays(self) -> Arrays:
        return {"rows": from_json(self.rows)}


class Vectors(NamedTuple):
    words: dict[str, int]  # each lower-case word's row
    values: Floats2

    def to_arrays(self) -> Arrays:
        return {"words": from_strings(self.words), "values": self.values}


def read_lexicon(path: FilePath) -> Glosses:
    """A source, a target and perhaps a part of speech between tabs; or two words and a space."""
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        fields = [normalize(each).strip() for each in line.split("\t" if "\t" in line else None)]
        if len(fields) < 2 or not all(fields[:2]) or ("\t" not in line and len(fields) > 2):
            raise InputError(path, "expected a source word, a tab and its translation", number)
        if max(map(len, fields[:2])) > _LONGEST:
            raise InputError(path, f"an entry has over {_LONGEST} characters; shorten it", number)
        tag = fields[2].lower().rstrip(".") if len(fields) > 2 else ""
        kind = _KINDS.get(tag, FUNCTION_WORD) if tag.isalpha() else None  # it may be a score
        if kind != FUNCTION_WORD:
            rows.append(Gloss(fields[0].lower(), fields[1], kind))
    if not rows:
        raise InputError(path, "it has no noun, verb, adjective or adverb; check its columns")
    return Glosses(rows)


def words_of_use(target: Iterable[str], glosses: Glosses | None) -> set[str]:
    """Those whose vectors a model may need: the target's, their lemmas, and the headwords."""
    from lemminflect import getAllLemmas

    rows = glosses.rows if glosses else []
    words = {*map(str.lower, target), *(w for row in rows for w in row.target.lower().split())}
    lemmas = [lemma for word in words for own in getAllLemmas(word).values() for lemma in own]
    return words.union(lemmas, (row.source for row in rows))


def read_vectors(path: FilePath, wanted: Container[str]) -> Vectors:
    """The text format of word2vec, fastText and GloVe. Of a word's spellings the first counts."""
    words: dict[str, int] = {}
    rows: list[Floats2] = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or (number == 1 and re.fullmatch(r"\d+\s+\d+\s*", line)):
            continue
        word, *rest = line.split(None, 1)
        if (word := normalize(word).lower()) in wanted and word not in words:
            row = _numbers("".join(rest).split())
            if not len(row) or (rows and len(row) != len(rows[0])):
                size = f"{len(rows[0])} " if rows else ""
                problem = f"expected a word and {size}numbers, as in word2vec's text format"
                raise InputError(path, problem, number)
            words[word] = len(rows)
            rows.append(row)
    if not rows:
        raise InputError(path, "it has no word of the target text; check its language and format")
    return Vectors(words, np.array(rows))


def _numbers(fields: Iterable[str]) -> Floats2:
    """Empty unless all are numbers of a sane size."""
    try:
        row = np.array(fields, np.float64)
    except ValueError:
        return np.zeros(0, np.float32)
    return row.astype(np.float32) if (np.abs(row) < 1e9).all() else np.zeros(0, np.float32)
