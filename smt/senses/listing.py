"""List each entry's senses, from a lexicon and from counts of links."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from smt.base.arrays import Array, Bytes, Longs, offsets_from
from smt.french.lefff import Word
from smt.inflection.paradigms import Paradigms
from smt.senses import table
from smt.senses.features import MIDDLE, N_FEATURES, N_VALUES, SPREAD
from smt.senses.model import CATEGORIES, Senses, head_of
from smt.senses.resources import Gloss, Vectors
from smt.text.corpus import UNKNOWN, Vocabulary

LEAST_LINKS = 2  # of a sense that is no gloss. One link may be chance
_LEAST_SHARE = 0.005
_MOST_LINKED = 8  # senses of an entry that come from the corpus alone
_MOST_GLOSSES = 2  # of a sense
_RARE = 30  # a lower count of an English word would betray the held-out events
_DIMENSIONS = 128


@dataclass(slots=True)
class _Sense:
    english: int
    lemma: str
    headword: str = ""
    glosses: list[str] = field(default_factory=list)
    count: int = 0

    @property
    def source(self) -> int:
        if not self.glosses:
            return table.CORPUS if self.lemma else table.OTHER
        is_long = all(" " in gloss for gloss in self.glosses)
        return table.LONG_GLOSS if is_long else table.GLOSS + (len(self.glosses) > 1)


class SenseLists:
    def __init__(self, english: Vocabulary, counts: Longs, paradigms: Paradigms, kinds: Bytes):
        self.counts, self.paradigms, self.kinds = counts, paradigms, kinds
        # An entry's senses go by their English id, or by their lemma if the corpus lacks it.
        self.entries = defaultdict[int, dict[int | str, _Sense]](dict)
        self._totals = Counter[int]()
        self._spelled = [[self._lemma(w, c) for w in english.words] for c in CATEGORIES]
        self._ids = [{w: e for e, w in reversed([*enumerate(own)])} for own in self._spelled]
        rows = zip(self._ids, self._spelled, strict=True)
        self.lemmas = np.array([[ids[w] for w in own] for ids, own in rows], np.int32)

    def add_glosses(self, lexicon: Iterable[Gloss], headwords: Mapping[str, list[Word]]) -> None:
        """`headwords` has the analysis of each that is several tokens."""
        possible = sorted({*self.kinds.tolist()} - {table.FUNCTION_WORD})
        for source, target, given in lexicon:
            words = headwords.get(source) or [Word(source, "X")]
            hashes = table.lemma_hashes(words).tolist()
            for kind in [each for each in possible if each == given] or possible:
                k = min(kind, len(CATEGORIES) - 1)
                ids = self._ids[k]
                lemmas = [self._lemma(word, CATEGORIES[k]) for word in target.lower().split()]
                lemma = max(lemmas, key=lambda each: ids.get(each, len(self.counts)))
                own, e = self.entries[table.key_of(hashes, kind)], ids.get(lemma, UNKNOWN)
                sense = own.setdefault(e or lemma, _Sense(e, lemma, source))
                sense.glosses += [target] * (target not in sense.glosses)

    def codes_of_glosses(self, keys: Longs) -> Longs:
        """Sorted, and with a last one that is greater than any code."""
        entries = enumerate(self.entries.get(key, {}) for key in keys.tolist())
        size = len(self.counts)
        codes = [k * size + s.english for k, own in entries for s in own.values() if s.glosses]
        return np.sort([*codes, len(keys) * size])

    def add_links(self, keys: Longs, codes: Longs, counts: Longs) -> None:
        entries, words = np.divmod(codes, len(self.counts))
        for key, e, n in zip(keys[entries].tolist(), words.tolist(), counts.tolist(), strict=True):
            self._totals[key] += n
            own = self.entries[key]
            if e in own or (e != UNKNOWN and n >= LEAST_LINKS):
                lemma = min((each[e] for each in self._spelled), key=len)
                own.setdefault(e, _Sense(e, lemma)).count = n

    def packed(self, vectors: Vectors, n_french: int) -> Senses:
        """The model, with all its weights at 0."""
        lists = {key: self._likely(key) for key in sorted(self.entries) if self.entries[key]}
        senses = [sense for own in lists.values() for sense in own]
        english = np.array([sense.english for sense in senses], np.int32)
        rows = np.array([vectors.words.get(sense.lemma, -1) for sense in senses])
        headwords = np.array([vectors.words.get(sense.headword, -1) for sense in senses])
        counts = np.array([sense.count for sense in senses], np.int32)
        used, vector = np.unique(np.append(-1, rows), return_inverse=True)
        reduced = _reduced(vectors.values, used[1:], np.bincount(vector[1:], counts)[1:])
        cosines = np.einsum("ij,ij->i", reduced[rows], reduced[headwords])
        n_headwords = Counter(sense.lemma for sense in senses if sense.glosses)
        traits = [
            [sense.source for sense in senses],
            np.where(cosines != 0, 1 + 10 * np.maximum(cosines + 0.1, 0), 0),
            np.log(np.maximum(self.counts[english], _RARE)),
            np.log2([1 + n_headwords[sense.lemma] for sense in senses]),
        ]
        levels = np.rint(reduced[used] * SPREAD * reduced.shape[1] ** 0.5 + MIDDLE).clip(0, 15)
        glosses = ["\t".join(sorted(s.glosses, key=len)[:_MOST_GLOSSES]).encode() for s in senses]
        return Senses(
            table.SenseTable(
                np.array(list(lists), np.int64),
                offsets_from([len(own) for own in lists.values()]),
                english,
                counts,
                np.minimum(np.array(traits), table.N_LEVELS - 1).astype(np.uint8),
                vector[1:].astype(np.int32),
            ),
            np.zeros((N_FEATURES, N_VALUES)),
            (16 * levels[:, ::2] + levels[:, 1::2]).astype(np.uint8),
            self.kinds,
            self.lemmas,
            np.frombuffer(b"".join(glosses), np.uint8),
            offsets_from(list(map(len, glosses))),
            np.zeros(n_french, np.bool_),
        )

    def _lemma(self, word: str, category: str) -> str:
        found = category and self.paradigms.find(word, category)
        return (found and found[0].forms[0]) or word

    def _likely(self, key: int) -> list[_Sense]:
        """OTHER, then the glosses and the words most often linked."""
        total = self._totals[key]
        ranked = sorted(self.entries[key].values(), key=lambda s: -s.count)
        kept = [
            sense
            for k, sense in enumerate(ranked)
            if sense.glosses or (k < _MOST_LINKED and sense.count >= _LEAST_SHARE * total)
        ][: table.MAX_SENSES - 1]
        return [_Sense(UNKNOWN, "", count=total - sum(sense.count for sense in kept)), *kept]


def heads(lexicon: Iterable[Gloss]) -> Iterator[tuple[str, str]]:
    """The word that inflects in each gloss of a noun or a verb, and its category."""
    for _, target, kind in lexicon:
        if kind in (table.NOUN, table.VERB) and (words := target.lower().split()):
            yield words[head_of(words, kind)], CATEGORIES[kind]


def _reduced(values: Array, rows: Longs, counts: Array) -> Array:
    """Unit vectors along the principal axes of some rows. A last row of zeros stands for none."""
    size = min(_DIMENSIONS, values.shape[1] + values.shape[1] % 2)
    reduced = np.zeros((len(values) + 1, size), np.float32)
    if len(rows):
        centred = _unit(values) - np.average(_unit(values[rows]), 0, np.sqrt(1 + counts))
        _, axes = np.linalg.eigh(centred[rows].T @ centred[rows])
        reduced[:-1, : values.shape[1]] = _unit(centred @ axes[:, ::-1][:, :size])
    return reduced


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return unit
