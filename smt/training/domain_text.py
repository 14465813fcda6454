"""From a domain's lines to what the parts adapt on: tokens, links, tags and grown vocabularies."""

import warnings
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from smt.align.corpus import corpus_of
from smt.align.guided import guided_aligner
from smt.align.lengths import usable_pairs
from smt.align.links import NULL, AlignedCorpus, Links
from smt.base import progress
from smt.base.priors import Priors
from smt.channel.adaptation import entries
from smt.channel.domain import Domain, Sample
from smt.text.corpus import UNKNOWN, Corpus, Vocabulary, union
from smt.training import rating
from smt.training.settings import LINKS
from smt.translate.models import Models
from smt.translate.parts import PART_OF


class Lines(NamedTuple):
    """Pairs, and English that has no French. No line is empty."""

    french: Sequence[str] = ()
    english: Sequence[str] = ()
    extra: Corpus | None = None  # it may be too large to hold as lines


class DomainReader(NamedTuple):
    """Tokenizes, tags and aligns lines as the background model would, to make a `Domain`."""

    models: Models
    tokenized: bool
    max_length: int
    keep_all_pairs: bool

    def corpus(self, lines: Iterable[str], side: int) -> Corpus:
        return self.models.corpus(lines, side, self.tokenized)

    def domain(self, text: Lines, dev: Lines, priors: Priors) -> Domain:
        """`dev` is aligned too, but no word or link is learned from it."""
        models, n = self.models, len(text.french)
        analyzed = models.analyzed(self.corpus([*text.french, *dev.french], 0))
        french = analyzed.french()
        english = self.corpus([*text.english, *dev.english], 1)
        is_held = np.arange(len(french)) >= n
        aligned = self._aligned(french.lower(), english.lower(), n)
        keep = np.diff(aligned.links.offsets) > 0
        if (keep & ~is_held).any() and not self.keep_all_pairs:
            likely = rating.find_translations(aligned.select(~is_held))
            if dropped := np.count_nonzero(keep[:n] & ~likely):
                progress.say(f"Dropped {dropped:,} of {n:,} pairs as unlikely translations")
            keep[:n] &= likely

        if keep[:n].any() and not keep[n:].any():  # there are no held-out links to choose by
            priors.can_choose = False

        def cased(rows: np.ndarray, lines: Lines) -> list[Corpus]:
            texts = english.select(rows).compact(), lines.extra
            return [each for each in texts if each is not None and len(each.ids)]

        # A French word that is known must have some English, so only linked pairs bring theirs.
        own = aligned.french.select(keep & ~is_held).compact().vocabulary
        lowered = (each.lower().vocabulary for each in cased(~is_held, text))
        words = union(models.french, own), reduce(union, lowered, models.english)

        def sample(rows: np.ndarray, lines: Lines) -> Sample:
            cased_french, texts = french.select(rows & keep), cased(rows, lines)
            tags = analyzed.select(rows & keep).tags()
            in_ids = [each.lower().in_vocabulary(words[1]) for each in texts]
            pairs = _in_ids(aligned.select(rows & keep), *words)
            return Sample(pairs, cased_french, tags, in_ids, texts)

        return Domain(sample(~is_held, text), sample(is_held, dev), priors, self._earlier)

    def _earlier(self, kind: type) -> object:
        return self.models.read(kind) if PART_OF[kind].name in self.models.folder else None

    def _aligned(self, french: Corpus, english: Corpus, n: int) -> AlignedCorpus:
        """By an aligner that learns from the first n pairs and the background's lexicon."""
        models = self.models
        classes = [np.zeros(len(x.vocabulary), np.int32) for x in (french, english)]
        text = french.select(slice(n)), english.select(slice(n))
        if not len(usable_pairs(*text, self.max_length)):
            a = np.full(len(french.ids), NULL, np.int32)
            return AlignedCorpus(french, english, a, Links.from_pairs([()] * len(french)), *classes)
        f, e, count = entries(models.lexicon)
        f = models.french.ids_in(french.vocabulary)[f]
        e = models.english.ids_in(english.vocabulary)[e]
        ours = (f != UNKNOWN) & (e != UNKNOWN)
        aligner = guided_aligner(*text, f[ours], e[ours], count[ours], self.max_length)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "pairs with over")  # `adapt` has warned of them
            alignments = aligner.align(french, english, self.max_length)
        return corpus_of(french, english, alignments, classes, **LINKS)


def _in_ids(aligned: AlignedCorpus, french: Vocabulary, english: Vocabulary) -> AlignedCorpus:
    """Its classes are all 0: each part has its own."""
    return AlignedCorpus(
        aligned.french.in_vocabulary(french),
        aligned.english.in_vocabulary(english),
        aligned.a,
        aligned.links,
        np.zeros(len(french), np.int32),
        np.zeros(len(english), np.int32),
    )
