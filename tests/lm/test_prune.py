from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.base.errors import SmtError
from smt.lm import LanguageModel, prune, trie
from smt.text.corpus import END, START, UNKNOWN, Corpus

pytestmark = pytest.mark.filterwarnings("ignore::smt.base.errors.SmtWarning")


@pytest.fixture(scope="module")
def model(text):
    return LanguageModel.train(text, 4)


@given(
    st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=9), min_size=1, max_size=20),
    st.integers(1, 6),
    st.floats(0, 1),
)
def test_any_size_is_met_and_sums_to_one(total_probability, lines, order, share):
    corpus = Corpus.from_tokens(lines)
    whole = LanguageModel.train(corpus, order)
    size = whole.ngram_counts[0] + int(share * sum(whole.ngram_counts[1:]))
    pruned = whole.pruned(size)
    assert sum(pruned.ngram_counts) == size
    for end in range(len(corpus[0]) + 1):
        assert total_probability(pruned, corpus[0][:end]) == pytest.approx(1, abs=2e-4)


def test_it_beats_count_thresholds_at_the_same_size(text, held_out, model):
    by_count = LanguageModel.train(text, 4, (0, 2))
    by_entropy = model.pruned(sum(by_count.ngram_counts))
    assert by_entropy.perplexity(held_out).perplexity < by_count.perplexity(held_out).perplexity


def test_the_last_unigrams_are_the_steady_state_of_the_whole_model(monkeypatch):
    monkeypatch.setattr(prune, "_STEPS", 60)
    whole = LanguageModel.train(Corpus.from_tokens(["abab", "aab", "b", "bbba"]), 3)
    words = [UNKNOWN, 3, 4]
    states = [(), *product(words), *product(words, words)]  # shorter ones follow START
    chain, emits = np.zeros((len(states), len(states))), np.zeros((len(states), 5))
    for (i, state), word in product(enumerate(states), [*words, END]):
        emits[i, word] = np.exp(whole.log_probabilities([*state, word])[-2])
        chain[i, 0 if word == END else states.index((*state, word)[-2:])] += emits[i, word]
    expected = np.linalg.matrix_power(chain, 100)[0] @ emits
    unigrams = trie.unpack(whole.pruned(5).tables)[0]
    assert expected[START] == 0
    assert np.exp(unigrams.log_p) == pytest.approx(expected / expected.sum(), abs=1e-3)


def test_the_unigrams_cannot_go(model):
    with pytest.raises(SmtError, match="unigrams"):
        model.pruned(10)


def test_quantizing_is_close_and_small(model, held_out, tmp_path):
    coarse = model.quantized()
    assert coarse.perplexity(held_out).perplexity == pytest.approx(
        model.perplexity(held_out).perplexity, rel=0.02
    )
    coarse.save(tmp_path / "lm", packed=True)
    assert (tmp_path / "lm/lm.npz").stat().st_size < 3 * sum(model.ngram_counts)


def test_too_many_distinct_backoffs_are_rounded_a_little():
    values = np.random.default_rng(0).uniform(-8, 0, 300_000).astype(np.float32)
    codes, table = trie._codebook(values)
    assert np.abs(table[codes] - values).max() <= 2**-13
