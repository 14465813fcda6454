"""The mirror of the word models: p(y | f, French context), one MaxEnt model for each French word.

y is the tuple of English words linked to f, in order, and is empty when f has no link. The whole
French sentence is known before the search, so these scores cost the decoder no state.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Array, Bytes, Floats, Ints, Longs
from smt.base.kernel import kernel
from smt.french.context import sentence_offsets
from smt.french.treebank import TAGS
from smt.maxent import own_templates
from smt.maxent.bank import MAX_OUTCOMES, Bank, Likelihood, predict_word
from smt.maxent.own_templates import Template
from smt.phrases.context_keys import WIDTH, own_keys, word_keys
from smt.store import Arrays, Part


@dataclass(frozen=True, eq=False)
class FrenchContextModels:
    """Words are ids in the vocabularies of the training corpus, and tags are indices in TAGS."""

    bank: Bank  # an outcome's number is the key of its English words, by `extend_key`
    classes: Ints  # by French word
    templates: tuple[Template, ...] = ()  # the user's own

    @classmethod
    def train(
        cls,
        aligned: AlignedCorpus,
        tags: Bytes,
        seed: int = 0,
        least_gain: float = 0.0,
        templates: Iterable[Template] = (),
    ) -> "FrenchContextModels":
        """Fit a model for each French word with enough events. `tags` has one for each token.

        Weights worth less than `least_gain`, in nats over all the word's events, are left out.
        Each of `templates` is a function of (french, tags, j): a sentence, and a place in it.
        """
        from smt.phrases.context_training import FrenchEvents, learn_all

        classes = np.array(aligned.french_classes, np.int32)
        own = own_templates.checked(templates, "french_context")
        events = FrenchEvents.of(aligned, _checked(tags, len(aligned.french.ids)), classes, own)
        return cls(learn_all(events, seed, least_gain), classes, own)

    def predict(
        self, ids: Ints, tags: Bytes, offsets: Longs | None = None, words: Sequence[str] = ()
    ) -> Floats:
        """ln p(y | f_j, context) for one sentence, or for several: shape (J, MAX_OUTCOMES).

        Row j follows the order of f_j's outcomes in the bank, and is 0 past them. Templates of the
        user's also need the `words`.
        """
        ids = np.require(ids, np.int32, ("C", "W"))
        if ids.size and not 0 <= ids.min() <= ids.max() < len(self.classes):
            raise ValueError(f"need word ids below {len(self.classes)}, got {ids}")
        offsets = sentence_offsets(offsets, len(ids))
        tags = _checked(tags, len(ids))
        if self.templates and len(words) != len(ids):
            raise ValueError(f"need a word for each of {len(ids)} ids, got {len(words)}")
        own = own_keys(self.templates, words, np.arange(len(ids)), tags, offsets)
        return _predict(self.bank, self.classes, ids, tags, offsets, own)

    def likelihoods(self, aligned: AlignedCorpus, tags: Bytes) -> dict[int, Likelihood]:
        """Score each modelled word's events in other text with the same vocabularies."""
        from smt.maxent.bank_training import likelihoods
        from smt.phrases.context_training import FrenchEvents

        if len(aligned.french.vocabulary) != len(self.classes):
            raise ValueError("the text must be in the vocabularies of the training corpus")
        tags = _checked(tags, len(aligned.french.ids))
        events = FrenchEvents.of(aligned, tags, self.classes, self.templates)
        return likelihoods(self.bank, events.words, events.observed, events.contexts)

    def to_arrays(self) -> Arrays:
        names = own_templates.to_arrays(self.templates)
        return {**self.bank.to_arrays(), "classes": self.classes, **names}

    @classmethod
    def from_part(
        cls, part: Part, n_french: int, functions: Mapping[str, Template] | None = None
    ) -> "FrenchContextModels":
        bank, classes = Bank.from_part(part, n_french), part.array("classes", np.int32, n_french)
        return cls(bank, classes, own_templates.from_part(part, functions))


def _checked(tags: Array, n_tokens: int) -> Bytes:
    tags = np.asarray(tags)
    if tags.shape != (n_tokens,):
        raise ValueError(f"need a tag for each of {n_tokens} tokens, got shape {tags.shape}")
    if n_tokens and not 0 <= tags.min() <= tags.max() < len(TAGS):
        raise ValueError(f"need tags in range({len(TAGS)}), got {tags.min()} to {tags.max()}")
    return np.require(tags, np.uint8, ("C", "W"))


@kernel
def _predict(
    bank: Bank, classes: Ints, ids: Ints, tags: Bytes, offsets: Longs, own: Ints
) -> Floats:
    log_p, width = np.zeros((len(ids), MAX_OUTCOMES), np.float32), WIDTH + own.shape[1]
    keys, rows = np.empty(width, np.int32), np.empty(width, np.int64)
    for s in range(len(offsets) - 1):
        start, stop = offsets[s], offsets[s + 1]
        for j in range(start, stop):
            if bank.first_outcome[ids[j]] < bank.first_outcome[ids[j] + 1]:
                word_keys(ids[start:stop], tags[start:stop], classes, j - start, keys)
                for t in range(own.shape[1]):
                    keys[WIDTH + t] = own[j, t]
                predict_word(bank, ids[j], keys, rows, log_p[j])
    return log_p
