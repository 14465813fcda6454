import numpy as np
import pytest

from smt.text.corpus import END, FIRST_WORD, UNKNOWN, Corpus


def babble(seed, sentences):
    """Text from a second-order Markov chain over 120 words, skewed as real words are."""
    follows = np.random.default_rng(0).zipf(1.3, size=(120, 3, 40)) % 120
    random = np.random.default_rng(seed)
    lines = []
    for length in random.integers(0, 12, sentences):
        words = [1, 1]
        for choice in random.zipf(1.4, length) % 40:
            words.append(follows[words[-1], words[-2] % 3, choice])
        lines.append([f"w{word}" for word in words[2:]])
    return lines


@pytest.fixture(scope="session")
def text():
    return Corpus.from_tokens(babble(1, 1500))


@pytest.fixture(scope="session")
def held_out():
    return Corpus.from_tokens([*babble(2, 300), ["w1", "unheard", "w2"]])


@pytest.fixture(scope="session")
def total_probability():
    def total(model, context):
        known = np.flatnonzero(model.tables.unigram >= FIRST_WORD)
        logs = [model.log_probabilities([*context, w])[-2] for w in (UNKNOWN, END, *known)]
        return np.exp(logs).sum()

    return total
