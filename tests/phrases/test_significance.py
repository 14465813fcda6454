import pytest
from scipy.stats import poisson

from smt.phrases import significance
from smt.phrases.extract import extract_phrases
from smt.phrases.significance import significant_pairs
from smt.phrases.table import COUNT_OF_CODE
from tests.linked import linked
from tests.phrases.test_extract import entries


def judged(pairs):
    aligned = linked(pairs)
    table = extract_phrases(aligned)
    (keep,) = significant_pairs([table], aligned)
    return aligned, table, {key: keep[pair] for key, (_, pair) in entries(table, aligned).items()}


@pytest.mark.parametrize("is_large", [True, False])
def test_the_cut_is_the_poisson_tail(monkeypatch, is_large):
    monkeypatch.setattr(significance, "LARGE", 0 if is_large else 10**6)
    monkeypatch.setattr(significance, "LENIENCE", 5)
    pairs = [(f"f{j} x", f"e{i} y", "0-0 1-1") for j in range(9) for i in range(9)]
    pairs = [pair for k, pair in enumerate(pairs) for _ in range(k * k % 7 + 20 * (k % 10 == 0))]
    aligned, table, kept = judged(pairs)
    n, verdicts = len(aligned.french.ids), []
    for key, (node, pair) in entries(table, aligned).items():
        codes = table.pair_count[pair], table.french_count[node], table.english_count[pair]
        both, f, e = COUNT_OF_CODE[list(codes)]
        is_tested = both <= 2 if is_large else both == len(key[0]) == 1
        verdicts.append(not is_tested or poisson.sf(both - 1, f * e / n) <= 5 / n)
        assert kept[key] == verdicts[-1]
    assert 0 < sum(verdicts) < len(verdicts)


def test_a_chance_link_goes_but_a_rare_form_or_a_cognate_stays():
    common = [("mangeons", "eat", "0-0"), ("ville", "nanaimo", "0-0")] * 4 * significance.LENIENCE
    rare = [("mo", "nanaimo"), ("nanaimoise", "nanaimo"), ("mangeassiez", "eat"), ("gueux", "cad")]
    *_, kept = judged(common + [(f, e, "0-0") for f, e in rare])
    assert [key for key, stays in kept.items() if not stays] == [(("mo",), ("nanaimo",))]


def test_a_tiny_table_stays_whole():
    assert all(judged([("le chat", "the cat", "0-0 1-1"), ("le", "it", "0-0")])[2].values())


def test_an_empty_table():
    assert judged([("le chat", "the cat", "")])[2] == {}
