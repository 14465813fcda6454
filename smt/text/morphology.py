"""A lexicon of inflected forms: from a form to its lemma and features, and back.

A lemma is stored once, as a stem and the number of its paradigm of endings. So half a million
French forms take a few hundred kilobytes, and are searched where they lie.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Ints
from smt.store import Arrays, Part, from_strings

_UNACCENTED = bytes.maketrans("àâäçéèêëîïôöùûüÿ".encode("latin-1"), b"aaaceeeeiioouuuy")
_LONGEST_FORM = 40


class Entry(NamedTuple):
    lemma: str
    category: str
    forms: Sequence[tuple[str, str]]  # each in lower case, with a code for its features


class Form(NamedTuple):
    text: str
    lemma: str
    category: str
    code: str
    entry: int


class Morphology:
    def __init__(self, stems: list[str], paradigm: Ints, rank: Ints, paradigms: list[str]) -> None:
        """A paradigm is a category, the lemma's ending, then endings and codes, between tabs."""
        self._stems, self._paradigm, self._rank, self._paradigms = stems, paradigm, rank, paradigms
        self._keys = _key("\n".join(stems)).split(b"\n") if stems else []
        self._endings = cache(self._read_paradigm)
        self.unaccented_forms = lru_cache(1 << 16)(self._unaccented_forms)

    @classmethod
    def of(cls, entries: Iterable[tuple[Entry, int]]) -> "Morphology":
        """From entries and their ranks. Of a word's readings, the lowest rank comes first."""
        paradigms: dict[str, int] = {}
        rows = []
        for (lemma, category, forms), rank in entries:
            stem = commonprefix([lemma, *(form for form, _ in forms)])  # noqa: RUF071
            endings = (each for form, code in forms for each in (form[len(stem) :], code))
            paradigm = "\t".join([category, lemma[len(stem) :], *endings])
            rows.append((_key(stem), stem, paradigms.setdefault(paradigm, len(paradigms)), rank))
        rows.sort()
        numbers = np.array([row[2:] for row in rows], np.int32).reshape(-1, 2)
        paradigm_ids, ranks = numbers.T.copy()
        return cls([row[1] for row in rows], paradigm_ids, ranks, list(paradigms))

    def forms(self, word: str) -> list[Form]:
        """The readings of a lower-case word."""
        return [form for form in self.unaccented_forms(word) if form.text == word]

    def paradigm(self, form: Form) -> list[tuple[str, str]]:
        """Every form of the same lemma, with its code."""
        stem, (_, _, endings) = self._stems[k := form.entry], self._endings(self._paradigm.item(k))
        return [(stem + ending, code) for own in endings.values() for ending, code in own]

    def _unaccented_forms(self, word: str) -> list[Form]:
        """The readings of all the words that differ from this one at most in their accents."""
        key, keys, found = _key(word), self._keys, []
        entry, stop = 0, bisect_right(keys, key)
        for cut in range(len(key) + 1 if len(key) <= _LONGEST_FORM else 0):
            head, tail = key[:cut], key[cut:]
            entry = bisect_left(keys, head, entry, stop)
            while entry < stop and keys[entry] == head:
                category, lemma, endings = self._endings(self._paradigm.item(entry))
                for ending, code in endings.get(tail, ()):
                    stem = self._stems[entry]
                    found.append(Form(stem + ending, stem + lemma, category, code, entry))
                entry += 1
        return sorted(found, key=lambda form: self._rank.item(form.entry))

    def _read_paradigm(self, number: int) -> tuple[str, str, dict[bytes, list[tuple[str, str]]]]:
        category, lemma, *rest = self._paradigms[number].split("\t")
        endings: dict[bytes, list[tuple[str, str]]] = {}
        for ending, code in zip(rest[::2], rest[1::2], strict=False):
            endings.setdefault(_key(ending), []).append((ending, code))
        return category, lemma, endings

    def to_arrays(self) -> Arrays:
        strings = {"stems": from_strings(self._stems), "paradigms": from_strings(self._paradigms)}
        return {**strings, "paradigm": self._paradigm, "rank": self._rank}

    @classmethod
    def from_part(cls, part: Part) -> "Morphology":
        stems, paradigms = part.strings("stems"), part.strings("paradigms")
        part.require(all("\t" in each for each in paradigms), "a paradigm has no lemma")
        paradigm = part.array("paradigm", np.int32, len(stems), below=len(paradigms))
        return cls(stems, paradigm, part.array("rank", np.int32, len(stems)), paradigms)


def _key(text: str) -> bytes:
    """A byte for each character, without its accent. Bytes translate far faster than text."""
    return text.encode("latin-1", "replace").translate(_UNACCENTED)
