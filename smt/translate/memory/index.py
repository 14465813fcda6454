"""The pairs of a memory, from an adapted model and a TMX file, and the look-up of a sentence."""

import re
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles
from smt.base.errors import SmtError
from smt.store import Arrays, FilePath, Part, from_strings, replacing
from smt.text.language import Languages
from smt.text.lines import read_text
from smt.text.normalize import key_of
from smt.text.sentences import split_sentences

Pair = tuple[str, str]  # French, English

LEAST_MATCH = 0.5
MAX_WORDS = 250  # a longer sentence can only match exactly
_RELATED, _RECENT = 20, 1_000  # pairs
_TERM = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,4}")
NO_FILE = "there is no memory file to add to; make Translator(tm='FILE.tmx')"


def one_line(text: str) -> str:
    return text.strip().replace("\n", " ").replace("\r", " ")


class StoredPairs(NamedTuple):
    """The part of an adapted model that holds its sentences."""

    pairs: dict[str, Pair]  # by the key of the French

    def with_pairs(self, pairs: Iterable[Pair]) -> "StoredPairs":
        """The latest translation of a sentence wins."""
        return StoredPairs(self.pairs | {key_of(f): (one_line(f), one_line(e)) for f, e in pairs})

    def to_arrays(self) -> Arrays:
        french, english = zip(*self.pairs.values(), strict=True)
        return {"french": from_strings(french), "english": from_strings(english)}

    @classmethod
    def from_part(cls, part: Part) -> "StoredPairs":
        french, english = part.strings("french"), part.strings("english")
        part.require(len(french) == len(english), "the memory's two sides differ in length")
        return cls({}).with_pairs(zip(french, english, strict=True))


class Memory:
    """The file's pairs win over the model's. Threads may share one, and processes the file."""

    def __init__(self, stored: Iterable[Pair], path: FilePath | None, languages: Languages) -> None:
        self.path = None if path is None else Path(path).absolute()
        self._stored, self._languages, self._lock = list(stored), languages, threading.RLock()
        self._latest = ""  # the date of the file's last change
        self._read()

    def __contains__(self, french: object) -> bool:
        with self._lock:
            return key_of(str(french)) in self._numbers

    def match(self, french: str) -> tuple[float, Pair] | None:
        """The nearest pair, with 1 − (edit distance in words) / (the longer sentence's words)."""
        from rapidfuzz.distance import Levenshtein

        words = (key := key_of(french)).lower().split()
        with self._lock:
            if key in self._numbers:
                return 1.0, self._pairs[self._numbers[key]]
            if not 0 < len(words) <= MAX_WORDS:
                return None
            # The words in common bound the match, so few distances need computing.
            bounds = self._overlap(Counter(words)) / np.maximum(self._lengths, len(words))
            near, best = np.flatnonzero(bounds >= LEAST_MATCH), (LEAST_MATCH - 1e-9, -1)
            for n in near[np.argsort(-bounds[near])].tolist():
                if bounds[n] < best[0] - 1e-9:
                    break
                share = Levenshtein.normalized_similarity(words, self._keys[n].lower().split())
                best = max(best, (share, n))
            return (min(round(best[0], 4), 0.99), self._pairs[best[1]]) if best[1] >= 0 else None

    def related(self, french: str) -> list[Pair]:
        """The file's pairs that share most rare words with a sentence. Recent ones come twice.

        The model's own are left out, since its phrase table has learned them.
        """
        with self._lock:
            words = set(key_of(french).lower().split()) & self._postings.keys()
            rarity = {word: 1 / len(self._postings[word]) for word in sorted(words)}
            scores = self._overlap(rarity)[self._first_learned :]
            near = np.flatnonzero(scores)
            if len(near) > _RELATED:
                near = near[scores[near] >= np.partition(scores[near], -_RELATED)[-_RELATED]]
            best = near[np.argsort(scores[near], kind="stable")[-_RELATED:]]
            recent = best[best >= len(scores) - _RECENT]
            return [self._pairs[self._first_learned + n] for n in (*best, *recent)]

    def learn(self, french: str, english: str) -> None:
        from smt.formats import tmx

        if self.path is None:
            raise SmtError(NO_FILE)
        with self._lock:
            with replacing(self.path) as draft:  # which makes the writers take turns
                self.refresh()
                unit = tmx.new_unit(french, english, self._latest)
                tmx.copy_with_unit(self.path, draft, unit, self._languages)
                version = _version(draft)
            self._version = version
            self._add(unit.source, unit.target)

    def refresh(self) -> None:
        """Read the file again, if another program has changed it."""
        with self._lock:
            if _version(self.path) != self._version:
                self._read()

    def _read(self) -> None:
        version, units = _version(self.path), []
        if self.path and version:
            from smt.formats.tmx import read_units

            units = list(read_units(self.path, read_text(self.path), self._languages))
        self._version, self._latest = version, max((each.date for each in units), default="")
        self._pairs, self._keys, self._lengths = list[Pair](), list[str](), array("i")
        self._numbers: dict[str, int] = {}  # by key
        self.terms: list[Pair] = []  # the units that look like a glossary's entries, oldest first
        self._parts = set[str]()  # the keys that are only sentences of a longer unit
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("i"))  # a word's pairs
        for pair in self._stored:
            self._add(*pair)
        self._first_learned = len(self._pairs)
        for french, english, _ in units:
            self._add(french, english)

    def _add(self, french: str, english: str, is_part: bool = False) -> None:
        """A unit of several sentences also gives each of them, if its two sides cut alike."""
        key = key_of(french)
        if not (key and english) or (is_part and key in self._numbers and key not in self._parts):
            return
        (self._parts.add if is_part else self._parts.discard)(key)
        is_acronym = french.isupper() and french.isalpha()
        if is_acronym or (french.islower() and _TERM.fullmatch(french)):
            self.terms.append((french, english))
        n = self._numbers.setdefault(key, len(self._pairs))
        self._pairs[n : n + 1] = [(french, english)]
        if n == len(self._keys):
            self._keys.append(key)
            self._lengths.append(len(words := key.lower().split()))
            for word in set(words) if len(words) <= MAX_WORDS else ():
                self._postings[word].append(n)
        if not is_part and len(sentences := split_sentences(french, self._languages.source)) > 1:
            others = split_sentences(english, self._languages.target)
            parts = list(zip(sentences, others, strict=False))
            are_alike = (0.5 <= len(f) / len(e) <= 2.5 for f, e in parts)
            if len(others) == len(sentences) and all(are_alike):
                for part in parts:
                    self._add(*part, is_part=True)

    def _overlap(self, weights: Mapping[str, float]) -> Doubles:
        """For each pair, the sum of the weights of the words that its French has."""
        sums = np.zeros(len(self._pairs))
        for word in filter(self._postings.__contains__, weights):
            sums[np.array(self._postings[word])] += weights[word]
        return sums


def _version(path: Path | None) -> tuple[int, int, int] | None:
    """None if there is no file yet, or nothing in it."""
    if path and path.exists() and (status := path.stat()).st_size:
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
