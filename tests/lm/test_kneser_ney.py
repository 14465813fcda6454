import math
from collections import Counter, defaultdict
from itertools import islice
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.base.errors import ModelError, SmtError, SmtWarning
from smt.base.records import zeros
from smt.lm import LanguageModel
from smt.lm.query import STATE_SIZE, Query, advance, advance_each
from smt.store import Part
from smt.text.corpus import END, START, UNKNOWN, Corpus, Vocabulary
from smt.text.lines import read_lines

pytestmark = pytest.mark.filterwarnings("ignore::smt.base.errors.SmtWarning")
sentences = st.lists(st.lists(st.sampled_from("abcd"), max_size=10), min_size=1, max_size=12)


class Textbook:
    """Chen and Goodman's formulas on dictionaries."""

    def __init__(self, corpus, order, prune=(0,) * 8):
        self.order, self.prune, self.count = order, prune, Counter()
        for s in range(len(corpus)):
            ids = (START, *corpus[s].tolist(), END)
            for n in range(1, order + 1):
                self.count.update(ids[i : i + n] for i in range(len(ids) - n + 1))
        del self.count[START,]
        before = Counter(ngram[1:] for ngram in self.count)
        self.after, t = defaultdict(dict), Counter()
        for ngram, count in self.count.items():
            a = count if len(ngram) == order or ngram[0] == START else before[ngram]
            self.after[ngram[:-1]][ngram[-1]] = a
            t[len(ngram), a] += 1
        self.D = {}
        for n in range(1, order + 1):
            self.D[n] = [0, 0.5, 1, 1.5]
            if t[n, 1] and t[n, 2] and t[n, 3]:
                Y = t[n, 1] / (t[n, 1] + 2 * t[n, 2])
                D = [k - (k + 1) * Y * t[n, k + 1] / t[n, k] for k in (1, 2, 3)]
                self.D[n] = [0, *D] if min(D) > 1e-9 else self.D[n]

    def p(self, h, w):
        lower = self.p(h[1:], w) if h else 1 / len({*self.after[()], UNKNOWN})
        if h not in self.after:
            return lower
        total = sum(self.after[h].values())
        left = {
            v: a - self.D[len(h) + 1][min(a, 3)]
            for v, a in self.after[h].items()
            if self.count[*h, v] > self.prune[len(h)]
        }
        return left.get(w, 0) / total + (1 - sum(left.values()) / total) * lower

    def log_probabilities(self, sentence):
        ids = (START, *sentence.tolist(), END)
        return [
            math.log(self.p(ids[max(i + 1 - self.order, 0) : i], ids[i]))
            for i in range(1, len(ids))
        ]


def assert_as_textbook(corpus, test, order, *prune):
    model, textbook = LanguageModel.train(corpus, order, *prune), Textbook(corpus, order, *prune)
    test = test.in_vocabulary(corpus.vocabulary)
    for s in range(len(test)):
        expected = textbook.log_probabilities(test[s])
        assert model.log_probabilities(test[s]) == pytest.approx(expected, abs=5e-5)


def test_by_hand():
    corpus = Corpus.from_tokens([["a", "b"], ["a"]])
    with pytest.warns(SmtWarning, match="discounts of order 1, 2") as warnings:
        model = LanguageModel.train(corpus, 2)
    # a, b and END follow 1, 1 and 2 words. Half their mass goes to these three and UNKNOWN.
    a, b, end = 1 / 8 + 1 / 8, 1 / 8 + 1 / 8, 1 / 4 + 1 / 8
    expected = [1 / 2 + a / 2, 1 / 4 + b / 2, 1 / 2 + end / 2]
    assert np.exp(model.log_probabilities(corpus[0])) == pytest.approx(expected, rel=1e-4)
    assert len(warnings) == 1


@pytest.mark.parametrize("order", [1, 2, 3, 6, 8])
def test_every_order_is_the_textbooks(text, held_out, order):
    assert_as_textbook(text, held_out.select(slice(-60, None)), order)


def test_count_thresholds_are_the_textbooks(text, held_out):
    assert_as_textbook(text, held_out.select(slice(-60, None)), 4, (0, 1, 1, 3))


def test_real_text_is_the_textbooks(data):
    corpus = Corpus.from_lines(islice(read_lines(data / "hansards/train.en.xz"), 1000), "en")
    assert_as_textbook(corpus.select(slice(996)), corpus.select(slice(993, None)), 5)


@given(sentences, sentences, st.integers(1, 8))
def test_tiny_texts_are_the_textbooks_and_sum_to_one(total_probability, lines, test, order):
    corpus = Corpus.from_tokens([["a"], *lines])
    assert_as_textbook(corpus, Corpus.from_tokens(test), order)
    context = corpus.vocabulary.encode(test[0])
    assert total_probability(LanguageModel.train(corpus, order), context) == pytest.approx(1, 1e-4)


def test_a_word_that_never_occurs_is_unknown_even_if_unknown_occurs():
    vocabulary = Vocabulary(["never", "a"])
    corpus = Corpus.from_tokens([["a", "rare", "a"], ["rare"]]).in_vocabulary(vocabulary)
    model = LanguageModel.train(corpus, 3)
    assert (model.log_probabilities([4, 3, 4]) == model.log_probabilities([4, UNKNOWN, 4])).all()
    assert_as_textbook(corpus, Corpus.from_tokens([["rare", "a", "rare"]]), 3)


def test_states_are_minimal_and_named_by_their_first_entry(text, held_out):
    model, listed = LanguageModel.train(text, 4), Textbook(text, 4).after
    test, seen = held_out.in_vocabulary(text.vocabulary), set()
    for s in range(len(test)):
        state, history = model.start_state(), (START,)
        for word in test[s].tolist():
            out = np.full(STATE_SIZE, -7, np.int32)
            advance(model.tables, state, word, out)
            state, history = out, (*history, word)
            while history and history not in listed:
                history = history[1:]
            seen.add((history, int(state[0]), state.tobytes()))
    assert ((), 0, bytes(4 * STATE_SIZE)) in seen
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [len(seen)] * 3


@pytest.mark.parametrize("order", [1, 2, 5, 8])
def test_queries_in_step_get_the_answers_of_single_ones(order):
    random = np.random.default_rng(order)
    lines = (random.zipf(1.8, (400, 12)) % 60).astype(str).tolist()
    model = LanguageModel.train(corpus := Corpus.from_tokens(lines), order)
    queries, expected, state = zeros(Query, 600), [], model.start_state()
    for query, word in zip(queries, corpus.ids, strict=False):
        word = word if random.random() < 0.9 else random.choice([UNKNOWN, END, corpus.ids.max()])
        query["state"], query["word"], out = state, word, np.zeros_like(state)
        expected.append((np.float32(advance(model.tables, state, int(word), out)), out.tolist()))
        state = out
    lists = np.tile(random.permutation(600).astype(np.int32), (3, 1))
    advance_each(model.tables, queries, lists, 600)
    assert list(zip(queries["log_p"], queries["out"].tolist(), strict=True)) == expected


@pytest.mark.parametrize(
    ("lines", "order", "prune", "message"),
    [
        ([], 3, (), "has none"),
        ([[]], 3, (), "has none"),
        ([["a"]], 9, (), "from 1 to 8"),
        ([["a"]], 3, (1,), "start at 0"),
        ([["a"]], 3, (0, 2, 1), "never fall"),
    ],
)
def test_bad_settings_are_refused(lines, order, prune, message):
    with pytest.raises(SmtError, match=message):
        LanguageModel.train(Corpus.from_tokens(lines), order, prune)


@pytest.mark.parametrize("packed", [False, True])
def test_saving_keeps_the_scores_and_the_compiled_type(text, held_out, tmp_path, packed):
    from numba import typeof

    model = LanguageModel.train(text, 3)
    model.save(tmp_path / "lm", packed)
    loaded = LanguageModel.load(tmp_path / "lm")
    assert loaded.perplexity(held_out) == model.perplexity(held_out)
    assert typeof(loaded.tables) == typeof(LanguageModel.train(text, 1).tables)


@given(st.data())
def test_a_damaged_model_is_refused_or_stays_in_bounds(data):
    corpus = Corpus.from_tokens(["abcab", "bca", "cc"])
    arrays = LanguageModel.train(corpus, 3).to_arrays()
    array = arrays[data.draw(st.sampled_from(sorted(arrays)))]
    value = np.array(data.draw(st.integers(-3, 30) | st.integers(-(2**31), 2**31)))
    array[data.draw(st.integers(0, len(array) - 1))] = value.astype(array.dtype)
    try:
        model = LanguageModel.from_part(Part(arrays), corpus.vocabulary)
        state = model.start_state()
        for word in corpus.ids:
            out = np.zeros_like(state)
            with patch("smt.lm.query.prefetch"):
                advance.py_func(model.tables, state, word, out)  # numpy checks these indices
            state = out
        model.quantized()
    except ModelError:
        pass
