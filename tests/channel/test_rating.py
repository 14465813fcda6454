from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.channel.lexicon_training import linked_lexicon
from smt.channel.rating import LOWEST, Rater
from smt.text.corpus import Corpus
from tests.linked import linked

PAIRS = [
    *[("le chat dort", "the cat sleeps", "0-0 1-1 2-2")] * 40,
    *[("un chien se lève", "a dog gets up", "0-0 1-1 3-2 3-3")] * 3,
    ("le chien mange", "the dog is eating", "0-0 1-1 2-3"),
    ("hapax hapax", "zebra zebra", "0-0 1-1"),
]
ALIGNED = linked(PAIRS)
RATER = Rater(linked_lexicon(ALIGNED), ALIGNED.french.vocabulary, ALIGNED.english.vocabulary)


def rated(*pairs):
    sides = (Corpus.from_tokens(pair[side].split() for pair in pairs) for side in (0, 1))
    return RATER.rate(*sides).tolist()


def by_the_formula(*pair):
    links = Counter()
    for f, e, row in PAIRS:
        f, e, row = f.split(), e.split(), [(int(k[0]), int(k[2])) for k in row.split()]
        links.update((f[j], e[i]) for j, i in row)
        links.update((w, None) for j, w in enumerate(f) if j not in dict(row))
        links.update((None, w) for i, w in enumerate(e) if i not in {i for _, i in row})

    def c(side, word):
        return sum(n for key, n in links.items() if key[side] == word)

    def p(side, word):
        return (c(side, word) + 1) / (links.total() - c(side, None) + 1)

    def is_native(side, word):
        return p(1 - side, word) <= 30 * p(side, word)

    total = 0
    for side, (own, other) in enumerate([pair, pair[::-1]]):
        for j, w in enumerate(own):
            a = [abs((j + 0.5) / len(own) - (i + 0.5) / len(other)) for i in range(len(other))]
            a = [0.1 + max(1 - 2 * distance, 0) ** 2 for distance in a]
            q = sum(n if None in key else 1 for key, n in links.items() if key[side] == w) + 1.6
            for weight, v in zip(a, other, strict=True):
                n = max(links[(v, w) if side else (w, v)] - max(own.count(w), other.count(v)), 0)
                n = (n + 0.4 * (v == w)) * is_native(1 - side, v)
                q += weight / sum(a) * n / p(1 - side, v)
            total += log(0.05 + 0.95 * min(is_native(side, w) * q / (c(side, w) + 2), 20))
    return total / (len(pair[0]) + len(pair[1]) + 4)


WORDS = sorted({word for pair in PAIRS for word in f"{pair[0]} {pair[1]} obama".split()})
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6)


@given(st.lists(st.tuples(SENTENCES, SENTENCES), max_size=4))
def test_ratings_follow_the_formula_in_any_batch(pairs):
    found = rated(*((" ".join(f), " ".join(e)) for f, e in pairs))
    assert found == pytest.approx([by_the_formula(*pair) for pair in pairs])


def test_a_pair_does_not_vouch_for_itself():
    assert rated(("hapax hapax", "zebra zebra"))[0] < 0 < rated(("chien", "dog"))[0]


def test_a_copy_is_no_translation_but_a_name_is():
    copy, name = rated(("le chat dort", "le chat dort"), ("obama", "obama"))
    assert copy < 0 < name


def test_an_empty_side_rates_lowest():
    assert rated(("", ""), ("le chat", ""), ("", "the cat")) == [LOWEST] * 3


@pytest.mark.parametrize(("J", "I"), [(1, 5000), (5000, 1), (3000, 4000)])
def test_every_word_of_a_long_line_is_reached(J, I):
    assert np.isfinite(rated(("chat " * J, "cat " * I))).all()
