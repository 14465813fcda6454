"""The rating of sentence pairs: for users by a model, and in training by the corpus itself."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bools
from smt.channel.lexicon_training import linked_lexicon
from smt.channel.rating import Rater
from smt.formats.bitext import in_step
from smt.french.regular import Step
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.translate.models import Models

LEAST_RATING = -0.25  # nearer to 0, free translations are as many as false ones
_FEW_WORDS = 20  # a shorter pair must be rated lower in proportion: it may be a term or an idiom
_CLEAR_RATING = 0.5  # if under a quarter of the pairs reach it, counts are too sparse: keep all
_BATCH = 1000


def rate(
    french: Iterable[str],
    english: Iterable[str],
    model: FilePath | None = None,
    *,
    tokenized: bool = False,
    analysis: Iterable[Step] = (),
) -> Iterator[float]:
    """Yield a number for each pair of raw lines, from −3 to 3, higher for a likelier translation.

    It is the mean evidence of the pair's words in nats, so 0 is no evidence either way. A pair with
    an empty side gets the lowest. `model` is a translation model, by default the bundled one.
    """
    models = Models(ModelFolder(BUNDLED if model is None else model), analysis)
    pairs = in_step(french, english, *(f"the {name}" for name in models.languages.names))
    rater = Rater(models.lexicon, models.french, models.english)

    def rate_batch(batch: list[tuple[str, str]]) -> list[float]:
        f, e = (models.corpus([pair[side] for pair in batch], side, tokenized) for side in (0, 1))
        f = models.analyzed(f).french() if "analysis" in models.folder else f
        return list(rater.rate(f.lower(), e.lower()).tolist())

    return chain.from_iterable(map(rate_batch, iter(lambda: list(islice(pairs, _BATCH)), [])))


def find_translations(aligned: AlignedCorpus) -> Bools:
    """Which pairs to learn from."""
    rater = Rater(linked_lexicon(aligned), aligned.french.vocabulary, aligned.english.vocabulary)
    ratings = rater.rate(aligned.french, aligned.english)
    words = aligned.french.lengths + aligned.english.lengths
    least = LEAST_RATING * np.maximum(_FEW_WORDS / words, 1)
    keep: Bools = (ratings >= least) | (np.quantile(ratings, 0.75) < _CLEAR_RATING)
    return keep


def only(aligned: AlignedCorpus, keep: Bools) -> AlignedCorpus:
    """Some of the pairs. A French word that only the others have becomes unknown."""
    kept = aligned.select(keep)
    french = kept.french.compact()
    classes = aligned.french_classes[french.vocabulary.ids_in(aligned.french.vocabulary)]
    return replace(kept, french=french, french_classes=classes)
