"""Train a MEMM, or adapt one by MAP (Chelba and Acero 2004).

Both are `extended` and then `fitted`: to train is to adapt the uniform model, `Memm.blank`.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from smt.base.arrays import Array, Ints, Longs, row_of_each
from smt.maxent.events import Events
from smt.maxent.fitting import fit
from smt.maxent.memm import Memm, n_histories
from smt.maxent.model import Model
from smt.maxent.templates import Attributes


def adapted(memm: Memm, text: Attributes, tags: Array, **settings: Any) -> Memm:
    """Fit the union of features to new text, with the prior centred on the present weights."""
    union, events = extended(memm, text, tags)
    return fitted(union, events, union, **settings)


def fitted(memm: Memm, events: Events, centre: Memm, **settings: Any) -> Memm:
    """`fit` from the present weights, with the prior centred on others of the same features."""
    # A feature whose predicate never fires stays at the centre, so the solver need not see it.
    live = events.predicate_counts()[memm.model.predicates] > 0
    weights = centre.model.weights.copy()
    weights[live] = fit(events, memm.model.keep(live), mean=weights[live], **settings).weights
    return replace(memm, model=memm.model._replace(weights=weights))


def extended(
    memm: Memm, text: Attributes, tags: Array, min_count: int = 1, counts: Array | None = None
) -> tuple[Memm, Events]:
    """The same distribution with a text's features added at weight 0, and the text's events.

    A new feature must occur `min_count` times. `counts` weighs each token's event; a token
    with count 0 is only context for its neighbours.
    """
    if tags.shape != (len(text),) or (counts is not None and counts.shape != tags.shape):
        raise ValueError(f"need one tag and one count for each of the {len(text)} tokens")
    positions = np.arange(len(text)) if counts is None else np.flatnonzero(counts)
    predicates, new_id = memm.predicates.extended(text, min_count, positions)
    n_predicates = len(predicates) + n_histories(memm.n_tags, memm.order)
    histories = len(predicates) + _histories(memm, text.offsets, tags, positions)
    events = Events.from_matrix(
        np.hstack([predicates.ids(text, positions), histories]),
        tags[positions],
        n_predicates,
        memm.n_tags,
        None if counts is None else counts[positions],
    )
    old = memm.renumbered(predicates, new_id, memm.model)
    return replace(old, model=old.model.union(Model.seen(events, min_count))), events


def _histories(memm: Memm, offsets: Longs, tags: Array, positions: Array) -> Ints:
    """The history predicates at each position, counted from the first of them."""
    starts, width = offsets[row_of_each(offsets)[positions]], memm.n_tags + 1
    last, second = (
        np.where(positions - k >= starts, tags[np.maximum(positions - k, 0)], memm.n_tags)
        for k in (1, 2)
    )
    both = [last, width + second.astype(np.int32) * width + last]
    return np.column_stack(both[: memm.order]).astype(np.int32)
