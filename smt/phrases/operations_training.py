"""Train the operation sequence model, and adapt it to a domain."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import parallel, spill
from smt.base.arrays import Ints, Longs, offsets_from
from smt.base.kernel import kernel
from smt.channel.domain import Domain
from smt.lm.adaptation import interpolated, renumbered, train_quietly
from smt.phrases.operations import OperationModel, jump_key, list_operations
from smt.phrases.tokens import WORD, LinkedTokens
from smt.text.corpus import END, FIRST_WORD, UNKNOWN, Corpus, Vocabulary

ORDER = 5


def train_operations(aligned: AlignedCorpus, prune: Sequence[int] = ()) -> OperationModel:
    shards = spill.SpilledDict(enumerate(parallel.run(_Sequence.of, aligned.shards(), wave=2)))
    # Operations seen once stand in for those never seen.
    (seen,) = spill.joined(([each.seen] for each in shards.values()), np.int64)
    seen.sort()
    keys = np.unique(seen[1:][seen[1:] == seen[:-1]])
    return OperationModel(keys, train_quietly(_encoded(shards.values(), keys), ORDER, prune))


def adapt_operations(model: OperationModel, domain: Domain) -> OperationModel:
    if not len(domain.text.aligned):
        return model
    text, dev = _Sequence.of(domain.text.aligned), _Sequence.of(domain.dev.aligned)
    keys = np.union1d(model.keys, text.seen[1:][text.seen[1:] == text.seen[:-1]])
    old_ids = np.append(np.arange(FIRST_WORD), _ids(model.keys, keys)).astype(np.int32)
    lm = renumbered(model.lm, old_ids, Vocabulary.numbered(len(keys)))
    texts, held = [_encoded([text], keys)], [_encoded([dev], keys)]
    return OperationModel(keys, interpolated(lm, texts, held, domain.priors, "operation_lm shares"))


class _Sequence(NamedTuple):
    """The operations of some pairs."""

    seen: Longs  # sorted keys: twice if the operation recurs
    places: Ints  # of each operation among those
    lengths: Longs

    @classmethod
    def of(cls, aligned: AlignedCorpus) -> "_Sequence":
        sequence, offsets = _list_corpus(LinkedTokens.of(aligned), len(aligned))
        keys, inverse, counts = np.unique(sequence, return_inverse=True, return_counts=True)
        copies = np.minimum(counts, 2)
        places = offsets_from(copies).astype(np.int32)[inverse]
        return cls(np.repeat(keys, copies), places, np.diff(offsets))


def _ids(known: Longs, keys: Longs) -> Longs:
    """The id of each key, in a model of the sorted `known` ones."""
    place = np.searchsorted(known, keys)
    return np.where(np.searchsorted(known, keys, "right") > place, FIRST_WORD + place, UNKNOWN)


def _encoded(sequences: Iterable[_Sequence], keys: Longs) -> Corpus:
    rows = ((_ids(keys, each.seen)[each.places], each.lengths) for each in sequences)
    ids, lengths = spill.joined(rows, np.int32, np.int32)
    return Corpus(ids, offsets_from(lengths), Vocabulary.numbered(len(keys)))


@kernel
def _list_corpus(tokens: LinkedTokens, n_pairs: int) -> tuple[Longs, Longs]:
    french, english = tokens
    keys = np.empty(len(french) + 2 * len(english), np.int64)
    offsets = np.zeros(n_pairs + 1, np.int64)
    n, start, first = 0, 1, 1
    for s in range(n_pairs):
        stop, last = start, first
        while french[stop, WORD] != END:
            stop += 1
        while english[last, WORD] != END:
            last += 1
        count, entry, _ = list_operations(tokens, start, stop, first, last, keys[n:])
        if entry != start:  # the opening jump comes first, as it does in the search
            list_operations(tokens, start, stop, first, last, keys[n + 1 :])
            keys[n] = jump_key(entry - start)
            n += 1
        n += count
        offsets[s + 1] = n
        start, first = stop + 1, last + 1
    return keys[:n], offsets
