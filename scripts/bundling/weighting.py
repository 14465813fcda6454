"""Weigh the kinds of text for general use, in the language models and in the choice of phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from scripts.bundling.cache import cached
from scripts.bundling.phrase_pruning import occurrences, prune_phrases
from scripts.bundling.text import KINDS, SOURCES
from smt.base.arrays import Floats, Longs, coarsen, offsets_from, row_of_each
from smt.lm import LanguageModel
from smt.lm.adaptation import train_quietly
from smt.lm.mixture import mixture
from smt.phrases.class_lm import ClassModel
from smt.phrases.register import Register
from smt.phrases.table import COUNT_OF_CODE, PhraseTable, count_codes
from smt.store import Arrays
from smt.store.checkpoints import checksum
from smt.text.corpus import Corpus, Vocabulary
from smt.text.lines import read_lines
from smt.text.tokenize import NEWEST
from smt.translate.models import Models

# The counts that `LanguageModel.train` leaves out of a short text and of a long one. Such n-grams
# would not outlast the pruning, and would make it slow.
_RARE_WORDS = (0, 0, 0, 1), (0, 0, 1)
_RARE_CLASSES = (0, 0, 1, 2), (0, 0, 2, 5)
_LONG = 10_000_000  # words


@dataclass(frozen=True)
class Weigher:
    """Makes parts from a folder of clean text, and keeps each beside it until its inputs change."""

    folder: Path
    full: Models  # the unpruned model

    def lm(self, order: int, size: int) -> LanguageModel:
        """In a vocabulary of its own, so that it need not wait for the training."""
        return self._mixed("lm", self.kinds("en"), order, _RARE_WORDS, size)

    def class_lm(self, model: ClassModel, size: int) -> ClassModel:
        english = self.full.english
        texts = [
            Corpus(model.symbol[text.in_vocabulary(english).ids], text.offsets, model.lm.vocabulary)
            for text in self.kinds("en")
        ]
        return replace(
            model, lm=self._mixed("class_lm", texts, model.lm.order, _RARE_CLASSES, size)
        )

    def phrases(self, table: PhraseTable, size: int) -> PhraseTable:
        french, english = self.full.french, self.full.english

        def make() -> Arrays:
            texts = (text.in_vocabulary(french) for text in self.kinds("fr"))
            weighed, use = _weighed(table, texts)
            return prune_phrases(weighed, size, use).to_arrays()

        weights = [(kind.repeats, kind.in_phrases) for kind in KINDS.values()]
        part = cached(self.folder, "phrases", [checksum(table.to_arrays()), weights, size], make)
        return PhraseTable.from_part(part, len(french), len(english))

    def register(self, kind: str, size: int) -> Register:
        k, french, english = list(KINDS).index(kind), self.full.french, self.full.english
        counts = np.array([text.in_vocabulary(french).counts() for text in self.kinds("fr")])
        return register_of(counts, k, self.kinds("en")[k].compact(), english, size)

    def kinds(self, language: str) -> list[Corpus]:
        """The distinct lines of each kind of text, as the model saw them, in one vocabulary."""
        files = [
            [self.folder / f"{source.name}.{language}" for source in SOURCES if source.kind == kind]
            for kind in KINDS
        ]

        def make() -> Arrays:
            lines = [dict.fromkeys(chain.from_iterable(map(read_lines, own))) for own in files]
            text = Corpus.from_lines(chain.from_iterable(lines), language, NEWEST)
            text = (self.full.analyzed(text).french() if language == "fr" else text).lower()
            return {**text.to_arrays(), "kinds": offsets_from(list(map(len, lines)))}

        sums = [[sha256(file.read_bytes()).hexdigest() for file in own] for own in files]
        part = cached(self.folder, language, [sums, NEWEST], make)
        text = Corpus.from_part(part)
        return [text.select(slice(*ends)) for ends in pairwise(part.array("kinds", np.int64))]

    def _mixed(
        self, name: str, texts: list[Corpus], order: int, rare: Sequence[Sequence[int]], size: int
    ) -> LanguageModel:
        def make() -> Arrays:
            members = [train_quietly(text, order, rare[len(text.ids) > _LONG]) for text in texts]
            return mixture(members, weights).pruned(size).to_arrays()

        weights = [kind.in_lm for kind in KINDS.values()]
        sums = [checksum({"ids": text.ids, "offsets": text.offsets}) for text in texts]
        part = cached(self.folder, name, [sums, order, rare, weights, size], make)
        return LanguageModel.from_part(part, texts[0].vocabulary)


def register_of(counts: Longs, k: int, text: Corpus, english: Vocabulary, size: int) -> Register:
    """From the French words' counts in each kind of text, and the English of kind k."""
    whole = counts.sum(axis=0) + 1
    # Each is smoothed with the whole, so that no single word decides.
    own, others = (
        0.9 * c / c.sum() + 0.1 * whole / whole.sum() for c in (counts[k], whole - counts[k])
    )
    lm = train_quietly(text, 4, ()).pruned(size).quantized()
    evidence = coarsen(np.log(own / others), 1 / 4)
    return Register(evidence, ClassModel(english.ids_in(text.vocabulary), lm))


def _weighed(table: PhraseTable, french: Iterable[Corpus]) -> tuple[PhraseTable, Floats]:
    """The table with the repeats taken out of its counts, and the use to expect of each node.

    The probabilities keep the repeats' weight, but a pair that was seen once says so again.
    Use is (Σ √(weight · count))², which favours a phrase that several kinds of text have.
    """
    roots, true, repeated = np.zeros((3, len(table.word)), np.float32)
    for kind, text in zip(KINDS.values(), french, strict=True):
        counts = occurrences(table, text)
        roots += np.sqrt(kind.in_phrases * counts)
        true += counts
        repeated += kind.repeats * counts
    share = np.maximum(true, 1) / np.maximum(repeated, 1)
    by_pair, count = share[row_of_each(table.first_pair)], COUNT_OF_CODE.astype(np.float32)
    table = table._replace(
        french_count=count_codes(np.round(count[table.french_count] * share)),
        pair_count=count_codes(np.round(count[table.pair_count] * by_pair)),
        english_count=count_codes(np.round(count[table.english_count] * by_pair)),
    )
    return table, roots**2
