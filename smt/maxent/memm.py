"""A maximum-entropy Markov model for tagging sequences.

    p(T|W) = Π_i p(t_i | W, i, t_(i-1), t_(i-2))

Each factor is one MaxEnt model, trained on the true previous tags. Its predicates are those of
the templates, then the previous tag, then (at order 2) the previous two tags jointly.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from smt.base import parallel
from smt.base.arrays import Array, Doubles, Ints, Longs, coarsen, row_of_each
from smt.maxent.model import Model
from smt.maxent.templates import Attributes, Encoded, Predicates
from smt.maxent.viterbi import FLOOR, best_tags
from smt.store import Arrays, Part, nested

MAX_TAGS = 62  # a set of tags is the bits of an int64
_CHUNK = 1 << 16  # tokens a task
_STEP = 1 / 32  # of a pruned model's weights


@dataclass(frozen=True, eq=False)
class Memm:
    predicates: Predicates
    model: Model
    order: int

    @classmethod
    def blank(cls, n_tags: int, templates: Sequence[str], order: int = 2) -> "Memm":
        """The uniform model: it has no features yet."""
        if order not in (1, 2) or not 1 <= n_tags <= MAX_TAGS:
            raise ValueError(f"need order 1 or 2 and 1 to {MAX_TAGS} tags, got {order}, {n_tags}")
        none = np.zeros(0, np.int32)
        model = Model.from_pairs(none, none, n_histories(n_tags, order), n_tags)
        return cls(Predicates(templates), model, order)

    @property
    def n_tags(self) -> int:
        return self.model.n_outcomes

    def tag(self, text: Attributes, allowed: Array | None = None) -> Ints:
        """The likeliest tag sequence of each sentence, one tag a token.

        Bit t of `allowed[i]` is set if token i may have tag t. Each factor is renormalized over
        the allowed tags, so a token with only one costs nothing.
        """
        every = (1 << self.n_tags) - 1
        masks = np.full(len(text), every) if allowed is None else allowed.astype(np.int64) & every
        if masks.shape != (len(text),) or not masks.all():
            raise ValueError(f"each of the {len(text)} tokens needs at least one allowed tag")
        firsts = np.searchsorted(text.offsets, np.arange(0, len(text), _CHUNK)).tolist()
        spans = pairwise([*firsts, len(text.offsets) - 1])
        pieces = parallel.run(_tag_sentences, spans, self, self.predicates.encode(text), masks)
        return np.concatenate([np.zeros(0, np.int32), *pieces])

    def pruned(self, threshold: float) -> "Memm":
        """A model that packs small: no weight nearer to 0 than `threshold`, the rest coarsened."""
        model = self.model.keep(np.abs(self.model.weights) >= threshold)
        model = model._replace(weights=coarsen(model.weights, _STEP).astype(np.float64))
        used = np.diff(model.offsets)[: len(self.predicates)] > 0
        return self.renumbered(self.predicates.subset(used), np.cumsum(used) - 1, model)

    def to_arrays(self) -> Arrays:
        return {
            "order": np.array([self.order], np.int32),
            **nested("predicates", self.predicates.to_arrays()),
            **nested("model", self.model.to_arrays()),
        }

    @classmethod
    def from_part(
        cls, part: Part, n_tags: int, attributes: Collection[str] | None = None
    ) -> "Memm":
        """`attributes` names those that the caller will supply; a model may ask for no other."""
        order = int(part.array("order", np.int32, 1, low=1, below=3)[0])
        predicates = Predicates.from_part(part.child("predicates"), attributes)
        model = Model.from_part(part.child("model"))
        part.require(model.n_outcomes == n_tags <= MAX_TAGS, "it has the wrong number of tags")
        expected = len(predicates) + n_histories(n_tags, order)
        part.require(model.n_predicates == expected, "its weights do not match its predicates")
        return cls(predicates, model, order)

    def renumbered(self, predicates: Predicates, new_id: Array, model: Model) -> "Memm":
        """Move a model's features to other predicates, given the new id of each of ours."""
        n_predicates = len(predicates) + n_histories(self.n_tags, self.order)
        owners = np.concatenate([new_id, np.arange(len(predicates), n_predicates)])
        moved = Model.from_pairs(
            owners[model.predicates], model.outcomes, n_predicates, self.n_tags, model.weights
        )
        return Memm(predicates, moved, self.order)

    @cached_property
    def _transitions(self) -> Doubles:
        """The factor that each Viterbi state gives each tag: (states, tags)."""
        model, first, width = self.model, len(self.predicates), self.n_tags + 1
        weights = np.zeros((model.n_predicates - first, self.n_tags))
        rows, ours = row_of_each(model.offsets[first:]), slice(model.offsets[first], None)
        weights[rows, model.outcomes[ours]] = model.weights[ours]
        scores = weights[:width]
        if self.order == 2:
            scores = np.tile(scores, (width, 1)) + weights[width:]
        factors: Doubles = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), FLOOR))
        return factors


def n_histories(n_tags: int, order: int) -> int:
    width = n_tags + 1  # with the boundary
    return width if order == 1 else width + width * width


def _tag_sentences(span: tuple[int, int], memm: Memm, text: Encoded, allowed: Longs) -> Ints:
    offsets = text.offsets[span[0] : span[1] + 1]
    masks = allowed[offsets[0] : offsets[-1]]
    undecided = offsets[0] + np.flatnonzero(masks & (masks - 1))
    predicates = memm.predicates.ids(text, undecided)
    return best_tags(memm.model, memm._transitions, predicates, masks, offsets - offsets[0])
