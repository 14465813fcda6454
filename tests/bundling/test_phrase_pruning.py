from collections import Counter
from math import inf, log

import pytest

from scripts.bundling.phrase_pruning import gains, occurrences, prune_phrases
from smt.phrases.extract import extract_phrases
from smt.phrases.table import phrase_probabilities
from tests.linked import linked
from tests.phrases.test_extract import entries, spans

PAIRS = [
    *[("la pomme rouge", "the red apple", "0-0 1-2 2-1")] * 9,
    *[("la pomme de terre", "the potato", "0-0 1-1 2-1 3-1")] * 5,
    *[("la terre", "the earth", "0-0 1-1")] * 9,
    *[("de la terre rouge", "of the red soil", "0-0 1-1 2-3 3-2")] * 2,
    ("la voilà", "there she is", "0-1 1-0 1-2"),
]
ALIGNED = linked(PAIRS)


@pytest.fixture(scope="module")
def table():
    return extract_phrases(ALIGNED)


def test_gains_match_a_search_over_all_splits(table):
    found, gain = entries(table, ALIGNED), gains(table)
    p = {key: phrase_probabilities(table, *place)[1] for key, place in found.items()}
    for (f, e), (_, pair) in found.items():
        built = [
            p.get((f[:j], a), 0) * p.get((f[j:], b), 0)
            for j in range(1, len(f))
            for i in range(1, len(e))
            for a, b in ((e[:i], e[i:]), (e[i:], e[:i]))
        ]
        wanted = log(p[f, e] / max(built)) if any(built) else inf
        assert gain[pair] == pytest.approx(wanted, abs=1e-5)
    assert min(gain) < 1 and max(gain) == inf


def test_an_idiom_outlasts_a_commoner_pair_that_its_words_build(table):
    idiom = ("pomme", "de", "terre"), ("potato",)
    plain = ("la", "terre"), ("the", "earth")
    kept = [entries(prune_phrases(table, n), ALIGNED) for n in range(5, len(table.pair_count) + 1)]
    assert all(idiom in each for each in kept if plain in each)
    assert any(idiom in each and plain not in each for each in kept)


def test_no_word_loses_its_last_pair(table):
    words = {f for f, _ in entries(table, ALIGNED) if len(f) == 1}
    assert {f for f, _ in entries(prune_phrases(table, 1), ALIGNED)} == words


def test_occurrences_are_counted_within_sentences(table):
    sentences = [tuple(french.split()) for french, _, _ in PAIRS]
    wanted = Counter(each[a:b] for each in sentences for a, b in spans(each, 6))
    found = occurrences(table, ALIGNED.french)
    assert all(found[node] == wanted[f] for (f, _), (node, _) in entries(table, ALIGNED).items())
