"""Word links for a whole corpus, and the aligned corpus that the later models learn from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smt.align.picture import links_cell
from smt.base import spill
from smt.base.arrays import Array, Bools, Ints, Longs, offsets_from, row_of_each
from smt.base.errors import SmtError
from smt.store import Arrays, Part, nested
from smt.text.corpus import Corpus
from smt.word_classes import MAX_CLASSES

NULL = -1  # the position of the English word that is not there
POSITIONS = 1 << 15  # links are held in 16 bits
Rows = Iterable[Iterable[Sequence[int | None]]]  # each pair's (j, i), as in NLTK's Alignment


@dataclass(frozen=True, eq=False)
class Links:
    """Pair s links French position `j[k]` to English position `i[k]`, for k in row s.

    Positions count from 0 within the pair, and a row is sorted by (j, i).
    """

    j: NDArray[np.int16]
    i: NDArray[np.int16]
    offsets: Longs

    @classmethod
    def from_pairs(cls, rows: "Links | Rows") -> "Links":
        """From each pair's (j, i). A link to NULL or None is no link."""
        if isinstance(rows, Links):
            return rows
        try:
            ordered = [
                sorted({(j, i) for j, i, *_ in row if not {j, i} & {NULL, None}}) for row in rows
            ]
            flat = np.array([link for row in ordered for link in row]).reshape(-1, 2)
        except (TypeError, ValueError) as error:
            raise TypeError(f"give a list of (j, i) for each sentence pair: {error}") from None
        are_whole = flat.dtype.kind in "iu"
        if flat.size and not (are_whole and 0 <= flat.min() <= flat.max() < POSITIONS):
            raise SmtError(f"positions must be integers from 0 to {POSITIONS - 1:,}, NULL or None")
        flat = flat.astype(np.int16)
        return cls(flat[:, 0].copy(), flat[:, 1].copy(), offsets_from([len(r) for r in ordered]))

    @classmethod
    def from_keys(cls, keys: Longs, size: int) -> "Links":
        """The links of `size` pairs, from their `keys()` in any order and with any repeats."""
        keys = np.sort(keys)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        j, i = (keys // POSITIONS % POSITIONS).astype(np.int16), (keys % POSITIONS).astype(np.int16)
        return cls(j, i, np.searchsorted(keys, np.arange(size + 1) * POSITIONS**2))

    def keys(self) -> Longs:
        """A number for each link, made of its pair and its positions."""
        pair = row_of_each(self.offsets).astype(np.int64)
        return np.asarray((pair * POSITIONS + self.j) * POSITIONS + self.i, np.int64)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        row = slice(self.offsets[:-1][pair], self.offsets[1:][pair])
        return list(zip(self.j[row].tolist(), self.i[row].tolist(), strict=True))

    def _repr_html_(self) -> str:
        return links_cell(self.__getitem__, len(self), len(self.j))

    def select(self, pairs: Array | slice) -> "Links":
        (j, _), (i, offsets) = (spill.rows_of(x, self.offsets, pairs) for x in (self.j, self.i))
        return Links(j, i, offsets)

    def where(self, kept: Bools) -> "Links":
        """The links with a true mark, in the same pairs."""
        indices = np.flatnonzero(kept)
        return Links(self.j[indices], self.i[indices], np.searchsorted(indices, self.offsets))

    def first_outside(self, french: Corpus, english: Corpus) -> tuple[int, int, int] | None:
        """The first (pair, j, i) that names a word which its pair lacks."""
        per_pair = np.diff(self.offsets)
        outside = (self.j < 0) | (self.i < 0)
        for positions, side in ((self.j, french), (self.i, english)):
            outside |= positions >= np.repeat(side.lengths.astype(np.int32), per_pair)
        if not outside.any():
            return None
        k = outside.argmax()
        return int(np.searchsorted(self.offsets, k, "right")) - 1, int(self.j[k]), int(self.i[k])

    def check(self, french: Corpus, english: Corpus) -> None:
        """Refuse links that are not of this text."""
        if not len(french) == len(english) == len(self):
            raise SmtError(
                f"there are {len(french):,} French sentences, {len(english):,} English ones and "
                f"{len(self):,} lines of links; they must match one for one"
            )
        if outside := self.first_outside(french, english):
            pair, j, i = outside
            raise SmtError(
                f"the link {j}-{i} lies outside pair {pair + 1:,}; links count from 0, French first"
            )

    def to_arrays(self) -> Arrays:
        return {"j": self.j, "i": self.i, "offsets": self.offsets}

    @classmethod
    def from_part(cls, part: Part) -> "Links":
        j = part.array("j", np.int16, below=POSITIONS)
        i = part.array("i", np.int16, len(j), below=POSITIONS)
        return cls(j, i, part.offsets("offsets", None, len(j)))


@dataclass(frozen=True, eq=False)
class AlignedCorpus:
    """Lower-cased parallel text with its links and word classes."""

    french: Corpus
    english: Corpus
    a: Ints  # the Viterbi alignment: for each French token, its English position or NULL
    links: Links  # both directions, symmetrized
    french_classes: Ints  # by word id
    english_classes: Ints

    def __len__(self) -> int:
        return len(self.french)

    def linked_pairs(self) -> Longs:
        """The pairs that the aligner did not skip."""
        n_linked = np.bincount(row_of_each(self.french.offsets)[self.a != NULL])
        return np.flatnonzero(n_linked)

    def select(self, pairs: Array | slice) -> "AlignedCorpus":
        """Some pairs, by number, mask or slice, in the same vocabularies."""
        return AlignedCorpus(
            self.french.select(pairs),
            self.english.select(pairs),
            spill.rows_of(self.a, self.french.offsets, pairs)[0],
            self.links.select(pairs),
            self.french_classes,
            self.english_classes,
        )

    def shards(self) -> Iterator["AlignedCorpus"]:
        """Runs of pairs, each small enough to work on whole."""
        return (self.select(pairs) for pairs, _ in spill.shards(self.french.offsets))

    def to_arrays(self) -> Arrays:
        return {
            **nested("french", self.french.to_arrays()),
            **nested("english", self.english.to_arrays()),
            **nested("links", self.links.to_arrays()),
            "a": self.a,
            "french_classes": self.french_classes,
            "english_classes": self.english_classes,
        }

    @classmethod
    def from_part(cls, part: Part) -> "AlignedCorpus":
        french = Corpus.from_part(part.child("french"))
        english = Corpus.from_part(part.child("english"))
        links = Links.from_part(part.child("links"))
        part.require(len(french) == len(english) == len(links), "its sides differ in length")
        a = part.array("a", np.int32, len(french.ids), low=NULL, below=POSITIONS)
        I = np.repeat(english.lengths.astype(np.int32), french.lengths)
        inside = (a < I).all() and not links.first_outside(french, english)
        part.require(inside, "a link lies outside its pair")
        french_classes, english_classes = (
            part.array(name, np.int32, len(side.vocabulary), below=MAX_CLASSES)
            for name, side in (("french_classes", french), ("english_classes", english))
        )
        return cls(french, english, a, links, french_classes, english_classes)
