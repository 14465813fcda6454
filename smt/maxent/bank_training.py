"""What it takes to train a bank: sharing out the words, and each word's events and outcomes."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from smt.base import parallel, progress, spill
from smt.base.arrays import Array, Doubles, Ints, Longs
from smt.base.grouping import group
from smt.base.kernel import kernel
from smt.base.lookup import FREE, probe
from smt.maxent import Events, Model
from smt.maxent.bank import ABSENT, MAX_OUTCOMES, Bank, Likelihood

Result = TypeVar("Result")

_TASK_EVENTS = 20_000  # rarer words share a task
_MIN_OUTCOME_COUNT = 2
_SMOOTHING = 0.5  # added to each outcome's count, since OTHER may never have been seen


def each_word(
    work: Callable[..., Result | None], words: Ints, min_events: int, description: str, *shared: Any
) -> Mapping[int, Result]:
    """Call `work(word, tokens, *shared)` in parallel for each word with enough tokens.

    `words` has a word id for each token, negative where the token is no event. The commonest words
    go first, so that tasks that run together are of a size, and no large one is left for last.
    The results are in order of word id, without those that are None.
    """
    tokens, offsets = group(words, int(words.max(initial=0)) + 1)
    counts = np.diff(offsets)
    tasks: list[list[tuple[int, Ints]]] = []
    room = 0
    for word in np.argsort(-counts, kind="stable")[: np.sum(counts >= min_events)].tolist():
        if room <= 0:
            tasks.append([])
            room = _TASK_EVENTS
        tasks[-1].append((word, tokens[offsets[word] : offsets[word + 1]]))
        room -= counts[word]
    worked = parallel.run(_work_on, tasks, work, *shared, forks=True)
    done = progress.track(worked, description, len(tasks))
    return spill.SpilledDict(
        (word, it) for results in done for word, it in results if it is not None
    )


def _work_on(
    task: list[tuple[int, Ints]], work: Callable[..., Result | None], *shared: Any
) -> list[tuple[int, Result | None]]:
    return [(word, work(word, tokens, *shared)) for word, tokens in task]


def likelihoods(
    bank: Bank, words: Ints, observed: Array, contexts: Callable[[Ints], Ints]
) -> dict[int, Likelihood]:
    """Score each modelled word's events. `words` and `observed` have an item for each token."""
    return dict(each_word(_score, words, 1, "scoring", bank, observed, contexts))


def _score(
    word: int, tokens: Ints, bank: Bank, observed: Array, contexts: Callable[[Ints], Ints]
) -> Likelihood | None:
    return Likelihood.of(bank, word, observed[tokens], contexts(tokens)) if bank.has(word) else None


class Outcomes(NamedTuple):
    """One word's outcomes, commonest first and OTHER last."""

    numbers: Longs
    base: Doubles  # ln p(y) without context
    labels: Ints  # each event's outcome

    @classmethod
    def of(cls, observed: Array, other: int, limit: int = MAX_OUTCOMES) -> "Outcomes":
        """Choose from the observed numbers. `other` is the number that stands for the rest."""
        distinct, index, counts = np.unique(observed, return_inverse=True, return_counts=True)
        counts[distinct == other] = 0
        size = min(limit - 1, int(np.sum(counts >= _MIN_OUTCOME_COUNT)))
        chosen = np.argsort(-counts, kind="stable")[:size]
        label = np.full(len(distinct), size, np.int32)
        label[chosen] = np.arange(size)
        labels = label[index]
        smoothed = np.bincount(labels, minlength=size + 1) + _SMOOTHING
        base = np.log(smoothed / smoothed.sum())
        return cls(np.append(distinct[chosen], np.int64(other)), base, labels)


def events_of(contexts: Ints, outcomes: Outcomes, min_count: int) -> tuple[Events, Ints]:
    """Make events from a row of keys each. Also return each predicate's key, in ascending order.

    Predicate 0 is the bias, in every event. Keys seen fewer than `min_count` times are left out.
    """
    numbers, keys, counts = _number_keys(contexts)
    kept = np.flatnonzero(counts >= min_count)
    kept = kept[np.argsort(keys[kept])]
    predicate = np.zeros(len(keys), np.int32)
    predicate[kept] = np.arange(1, len(kept) + 1)
    offsets, predicates = _predicates(numbers, predicate, len(contexts) + int(counts[kept].sum()))
    events = Events.of(offsets, predicates, outcomes.labels, len(kept) + 1, len(outcomes.numbers))
    return events, np.append(np.int32(ABSENT), keys[kept])


@kernel
def _number_keys(contexts: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the distinct keys as they appear: each cell's number, each number's key and count.

    The hash table starts small and doubles, so that it stays in the cache when it can.
    """
    numbers = np.empty(contexts.shape, np.int32)
    keys, counts = np.empty(contexts.size, np.int32), np.empty(contexts.size, np.int32)
    slots, size = np.full(1024, FREE, np.int32), 0
    for x in range(contexts.shape[0]):
        while 3 * (size + contexts.shape[1]) > len(slots):
            slots = np.full(4 * len(slots), FREE, np.int32)
            for number in range(size):
                slots[probe(slots, keys, keys[number])] = number
        for k in range(contexts.shape[1]):
            numbers[x, k] = ABSENT
            if contexts[x, k] != ABSENT:
                slot = probe(slots, keys, contexts[x, k])
                if slots[slot] == FREE:
                    slots[slot], keys[size], counts[size] = size, contexts[x, k], 0
                    size += 1
                numbers[x, k] = slots[slot]
                counts[slots[slot]] += 1
    return numbers, keys[:size], counts[:size]


@kernel
def _predicates(numbers: Ints, predicate: Ints, total: int) -> tuple[Longs, Ints]:
    offsets, predicates = np.zeros(len(numbers) + 1, np.int64), np.zeros(total, np.int32)
    size = 0
    for x in range(numbers.shape[0]):
        size += 1  # the bias
        for k in range(numbers.shape[1]):
            if numbers[x, k] != ABSENT and predicate[numbers[x, k]] > 0:
                predicates[size] = predicate[numbers[x, k]]
                size += 1
        offsets[x + 1] = size
    return offsets, predicates


def one_word(outcomes: Outcomes, keys: Ints, model: Model, gain: Doubles) -> Bank:
    """A bank of one word, from a model whose predicate 0 has every outcome.

    `gain` is for each feature after those. It keeps four significant bits, so that it packs small.
    """
    n = model.n_outcomes
    rows = np.flatnonzero(np.diff(model.offsets))[1:]
    fraction, exponent = np.frexp(gain)
    return Bank(
        first_outcome=np.array([0, n], np.int64),
        outcome=outcomes.numbers,
        base=outcomes.base.astype(np.float32),
        bias=model.weights[:n].astype(np.float32),
        first_row=np.array([0, len(rows)], np.int64),
        key=keys[rows],
        first_feature=np.append(model.offsets[rows], model.n_features) - n,
        feature_outcome=model.outcomes[n:].astype(np.uint8),
        weight=model.weights[n:].astype(np.float32),
        gain=np.ldexp(np.round(fraction * 16) / 16, exponent).astype(np.float32),
    )
