"""Each part's adaptation, against hand arithmetic, brute force or a general optimizer."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from smt.align.guided import guided_aligner
from smt.base.priors import Priors
from smt.channel.adaptation import adapt_lexicon, entries
from smt.channel.domain import Domain, Sample
from smt.channel.lexicon_training import linked_lexicon
from smt.lm import LanguageModel
from smt.lm.adaptation import interpolated
from smt.maxent.bank import MAX_OUTCOMES, Bank, Likelihood
from smt.maxent.bank_adaptation import Observed, adapt_bank
from smt.phrases.extract import extract_phrases
from smt.phrases.merge import adapt_phrases
from smt.phrases.provenance import E_F, F_E, ONLY, SEEN, STEP
from smt.phrases.table import COUNT_OF_CODE, PhraseTable
from smt.store import Part
from smt.text import Corpus
from smt.training.held_out import hold_out, spread
from smt.training.recipes import RECIPES
from smt.translate.parts import PARTS
from tests.linked import linked
from tests.search.formulas import find_pair


def split(old, new, **chosen):
    """A background's text and a field, in one vocabulary."""
    both = linked([*old, *new])
    text = Sample(both.select(slice(len(old), None)), both.french, np.zeros(0, np.uint8), [], [])
    field = Domain(text, text.emptied(), Priors(chosen=chosen), lambda _: None)
    return both, both.select(slice(len(old))), field


def pairs_of(table, aligned):
    """Each pair in words, with its number and node."""
    found, parents = {}, table.parents()
    spelled = [()]
    for node in range(1, len(table.word)):
        spelled.append((*spelled[parents[node]], aligned.french.vocabulary.words[table.word[node]]))
        for pair in range(*table.first_pair[node : node + 2]):
            ids = table.english[slice(*table.first_english[pair : pair + 2])]
            french = aligned.french.vocabulary.encode(spelled[node])
            assert find_pair(table, french, ids) == (node, pair)
            found[" ".join(spelled[node]), " ".join(aligned.english.vocabulary.decode(ids))] = pair
    return found


def test_every_part_that_goes_by_word_ids_can_follow_a_growing_vocabulary():
    by_ids = [part for part in PARTS if set(part.given) - {"functions"}]
    adapts = {recipe.kind for recipe in RECIPES if recipe.adapt}
    assert [part.name for part in by_ids if part.kind not in adapts] == []


WORD_FOR_WORD = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from("xyz")), min_size=1, max_size=4
).map(
    lambda words: (
        " ".join(f for f, _ in words),
        " ".join(e for _, e in words),
        " ".join(f"{k}-{k}" for k in range(len(words))),
    )
)
TEXTS = st.lists(WORD_FOR_WORD, min_size=1, max_size=3)


@given(old=TEXTS, new=TEXTS)
def test_a_merged_table_has_the_counts_of_both_texts(old, new):
    both, background, field = split(old, new)
    table, provenance = adapt_phrases(extract_phrases(background), field)
    PhraseTable.from_part(Part(table.to_arrays()), *field.sizes)

    def phrases(text):
        sides = [(f.split(), e.split()) for f, e, _ in text]
        return Counter(
            (" ".join(f[a:b]), " ".join(e[a:b]))
            for f, e in sides
            for a in range(len(f))
            for b in range(a + 1, len(f) + 1)
        )

    found, before, added = pairs_of(table, both), phrases(old), phrases(new)
    counts = {words: COUNT_OF_CODE[table.pair_count[pair]] for words, pair in found.items()}
    assert counts == pytest.approx(before + added, rel=0.1)
    for words, pair in found.items():
        flags = provenance.scores[pair, [SEEN, ONLY]] * STEP
        assert flags.tolist() == [words in added, words not in before]


def test_phrase_probabilities_are_the_map_estimates():
    old = [("faille", "flaw", "0-0")] * 8 + [("faute", "fault", "0-0")] * 2
    both, background, field = split(old, [("faille", "fault", "0-0")] * 4, **{"phrases events": 2})
    table, provenance = adapt_phrases(extract_phrases(background), field)
    found = pairs_of(table, both)
    assert found["faille", "fault"] < found["faille", "flaw"]  # the search meets it first

    def check(words, direction, own, seen, pooled):
        expected = np.log((own + (2 + 0.6) * pooled) / (seen + 2) / pooled)
        assert provenance.scores[found[words], direction] * STEP == pytest.approx(
            expected, abs=STEP
        )

    check(("faille", "fault"), E_F, 3.4, 4, 3.4 / 12)
    check(("faille", "flaw"), E_F, 0, 4, 7.4 / 12)
    check(("faille", "fault"), F_E, 3.4, 4, 3.4 / 6)
    check(("faute", "fault"), F_E, 0, 4, 1.4 / 6)
    assert not provenance.scores[found["faute", "fault"], E_F]


def test_a_field_has_at_most_half_the_say_in_a_lexicon():
    old = [("faille", "flaw", "0-0")] * 1000 + [("faute", "fault", "0-0")] * 1000
    new = [("faille", "fault", "0-0")] * 40 + [("grès", "sandstone", "0-0")] * 3
    both, background, field = split(old, new, **{"lexicon events": 10})
    f, e, counts = entries(adapt_lexicon(linked_lexicon(background), field))
    words = zip(both.french.vocabulary.decode(f), both.english.vocabulary.decode(e), strict=True)
    assert dict(zip(words, counts, strict=True)) == {
        ("faille", "flaw"): 1000,
        ("faute", "fault"): 1000,
        ("faille", "fault"): 40 + 39.25 * 1000 / (10 + 40),
        ("grès", "sandstone"): 3,
    }


def test_a_prior_aligns_what_one_pair_cannot():
    french, english = (
        Corpus.from_tokens([["roche", "grise", "lourde"]]),
        Corpus.from_tokens([["heavy", "dun", "stone"]]),
    )
    f, e = (
        french.vocabulary.encode(["roche", "lourde"]),
        english.vocabulary.encode(["stone", "heavy"]),
    )
    aligner = guided_aligner(french, english, f, e, np.array([50.0, 50.0]), 10)
    assert aligner.links(french, english)[0] == [(0, 2), (1, 1), (2, 0)]


def one_word_bank(base, weight):
    """Word 3 has outcomes 10, 11 and so on, then OTHER (0). Key 7 favours its first and last."""
    n, log_p = len(base), np.log(base).astype(np.float32)
    return Bank(
        np.array([0, 0, 0, 0, n]),
        np.append(10 + np.arange(n - 1), 0),
        log_p,
        log_p,
        np.array([0, 0, 0, 0, 1]),
        np.array([7], np.int32),
        np.array([0, 2]),
        np.array([0, n - 1], np.uint8),
        np.array([weight, 0.25], np.float32),
        np.ones(2, np.float32),
    )


def adapted(bank, events, tau=5, sigma2=0.3):
    outcomes, keys = np.array(events).T
    text = Observed(np.full(len(keys), 3, np.int32), outcomes, keys[:, None].astype(np.int32))
    priors = Priors(chosen={"x events": tau, "x variance": sigma2})
    found, origin = adapt_bank(bank, 6, 0, text, Observed(*(a[:0] for a in text)), priors, "x")
    return Bank.from_part(Part(found.to_arrays()), 6), origin


def probability(bank, outcome, key):
    context = np.array([[key]], np.int32)
    return np.exp(Likelihood.of(bank, 3, np.array([outcome]), context).with_context)


def test_a_bank_reaches_the_optimum_under_a_prior_centred_on_its_weights():
    events = [(10, 7)] * 2 + [(11, 7)] * 9 + [(10, 8)] * 6 + [(11, 8)] * 3
    bank, origin = adapted(one_word_bank([0.6, 0.3, 0.1], 1.5), events)
    base = np.log((np.array([8, 12, 0]) + 5 * np.array([0.6, 0.3, 0.1])) / 25)
    assert dict(zip(bank.outcome, bank.base, strict=True)) == pytest.approx(
        dict(zip([10, 11, 0], base, strict=True)), abs=1e-5
    )
    mean = np.array([*base, 1.5, 0, 0.25, 0, 0])

    def log_p(w, key):
        return log_softmax(w[:3] + (w[3:6] if key == 7 else [*w[6:], 0]))

    def loss(w):
        return ((w - mean) ** 2).sum() / 0.6 - sum(log_p(w, key)[y - 10] for y, key in events)

    best = minimize(loss, mean).x
    for y, key in set(events):
        assert probability(bank, y, key) == pytest.approx(
            np.exp(log_p(best, key)[y - 10]), abs=0.02
        )
    assert sorted(origin) == [-1, -1, -1, 0, 1]


def test_a_full_list_of_outcomes_makes_room_for_the_fields():
    base = np.append(np.linspace(2, 1, MAX_OUTCOMES - 1), 1)
    bank, _ = adapted(one_word_bank(base / base.sum(), 1.5), [(99, 8)] * 6)
    assert set(bank.outcome) == {99, 0, *range(10, 8 + MAX_OUTCOMES)} and bank.outcome[-1] == 0
    assert np.exp(bank.base).sum() == pytest.approx(1)
    # A feature that the field says nothing of keeps its weight and its outcome.
    kept = slice(*bank.first_feature[:2])
    assert bank.outcome[bank.feature_outcome[kept]].tolist() == [10, 0]
    assert bank.weight[kept].tolist() == [1.5, 0.25]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_the_shares_of_language_models_follow_the_held_out_text():
    lines = ["a b c"] * 20 + ["x y z"] * 20 + ["a b c"] * 3 + ["x y z"]
    text = Corpus.from_tokens(line.split() for line in lines)
    lm, priors = LanguageModel.train(text.select(slice(20)), 3), Priors(can_choose=True)
    mixed = interpolated(lm, [text.select(slice(20, 40))], [text.select(slice(40, 44))], priors, "")
    assert priors.chosen[""] == pytest.approx([0.75, 0.25], abs=0.02)
    assert mixed.log_probabilities(text[20]).sum() > lm.log_probabilities(text[20]).sum() + 5


@pytest.mark.parametrize("peak", [1, 3, 5, 9])
def test_a_prior_is_chosen_once(peak):
    priors = Priors(can_choose=True)
    assert priors.climb("x", 5, [1, 3, 5, 7, 9], lambda value: -abs(value - peak)) == peak
    assert priors.climb("x", 5, [1, 3, 5, 7, 9], None) == peak
    assert Priors().climb("x", 5, [1, 3, 5, 7, 9], None) == 5


@given(size=st.integers(0, 60), more=st.integers(0, 200))
def test_spread_gives_so_many_distinct_places(size, more):
    places = spread(size, size + more)
    assert len(places) == size and places == sorted(set(places) & set(range(size + more)))


def test_held_out_pairs_are_sentences_that_are_learned_nowhere():
    once = [(f"une phrase de numéro {n}", "its English") for n in range(30)]
    twice = [(f"une autre phrase {n}", "its English") for n in range(30)] * 2
    pairs = [*once, *twice, *((f"terme {n}", "term") for n in range(60))]
    learn, held = hold_out(pairs, {f for f, _ in once[:10]})
    assert held == once[10:] and sorted(learn + held) == sorted(pairs)
