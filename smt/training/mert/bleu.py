"""Lower-cased sacreBLEU statistics, quick enough for whole n-best lists.

A sentence's statistics are its length c, its reference's length r, the matched n-grams of each
order, and all its n-grams of each order.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from smt.base.arrays import Array, Ints, Longs
from smt.base.kernel import kernel
from smt.text.corpus import Corpus, split_chunks

ORDER = 4
LENGTH, REFERENCE_LENGTH = 0, 1
MATCHES, TOTALS = slice(2, 2 + ORDER), slice(2 + ORDER, 2 + 2 * ORDER)


def bleu(total: Array) -> float:
    """The score, in percent, of summed statistics."""
    from sacrebleu.metrics import BLEU

    c, r, *counts = total.tolist()
    return float(BLEU.compute_bleu(counts[:ORDER], counts[ORDER:], c, r, "exp").score)


def tokenize_13a(lines: Iterable[str]) -> Corpus:
    """sacreBLEU's rules never look across a space, so each distinct chunk is cut only once."""
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    cut = Tokenizer13a()

    def split(chunk: str) -> list[str]:
        lowered = chunk.lower()
        return [lowered] if lowered.isalpha() else cut(lowered).split()

    return split_chunks(map(str.split, lines), split)


def statistics(hypotheses: Sequence[str], sentence: Ints, references: Corpus) -> Ints:
    """A row for each hypothesis, against the reference that `sentence` names for it."""
    text = tokenize_13a(hypotheses).in_vocabulary(references.vocabulary)
    matches = np.zeros((len(text), ORDER), np.int32)
    last = np.full(len(references.vocabulary), -1, np.int64)
    earlier = np.empty(len(references.ids), np.int64)
    taken_by = np.full((len(references.ids), ORDER), -1, np.int64)
    arrays = text.ids, text.offsets, sentence, references.ids, references.offsets
    _match(*arrays, last, earlier, taken_by, matches)
    totals = np.maximum(text.lengths[:, None] - np.arange(ORDER), 0)
    columns = text.lengths, references.lengths[sentence], matches, totals
    return np.column_stack(columns).astype(np.int32)


@kernel
def _match(
    ids: Ints,
    offsets: Longs,
    sentence: Ints,
    reference: Ints,
    reference_offsets: Longs,
    last: Longs,
    earlier: Longs,
    taken_by: Longs,
    matches: Ints,
) -> None:
    """Count clipped matches: each n-gram takes one equal n-gram of the reference that is free."""
    for h in range(len(sentence)):
        start, stop = reference_offsets[sentence[h]], reference_offsets[sentence[h] + 1]
        for j in range(start, stop):  # chain the places of each word
            earlier[j] = last[reference[j]]
            last[reference[j]] = j
        for i in range(offsets[h], offsets[h + 1]):
            matched = 0  # a bit for each order
            j = last[ids[i]]
            while j >= 0:
                for n in range(min(ORDER, offsets[h + 1] - i, stop - j)):
                    if ids[i + n] != reference[j + n]:
                        break
                    if taken_by[j, n] != h and not matched >> n & 1:
                        taken_by[j, n] = h
                        matched |= 1 << n
                        matches[h, n] += 1
                j = earlier[j]
        for j in range(start, stop):
            last[reference[j]] = -1
