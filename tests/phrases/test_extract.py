from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.align import AlignedCorpus, Links
from smt.base.errors import SmtWarning
from smt.phrases import extract
from smt.phrases.extract import extract_phrases
from smt.phrases.table import (
    COUNT_OF_CODE,
    MAX_ENGLISH,
    MAX_FRENCH,
    MAX_TRANSLATIONS,
    PhraseTable,
    count_codes,
)
from smt.store import Part
from smt.text.corpus import Corpus


def corpus_of(pairs):
    french = Corpus.from_tokens([f for f, _, _ in pairs])
    english = Corpus.from_tokens([e for _, e, _ in pairs])
    nothing = np.zeros(0, np.int32)
    return AlignedCorpus(
        french, english, nothing, Links.from_pairs(a for _, _, a in pairs), nothing, nothing
    )


def entries(table, aligned):
    """{(French, English): pair} by walking the trie."""
    found, parent, spelled = {}, table.parents(), {0: ()}
    for node in range(1, len(table.word)):
        spelled[node] = (*spelled[parent[node]], aligned.french.vocabulary.words[table.word[node]])
        for pair in range(table.first_pair[node], table.first_pair[node + 1]):
            ids = table.english[table.first_english[pair] : table.first_english[pair + 1]]
            found[spelled[node], tuple(aligned.english.vocabulary.decode(ids))] = node, pair
    return found


def spans(words, longest):
    n = len(words)
    return [(a, b) for a in range(n) for b in range(a + 1, min(a + longest, n) + 1)]


def brute_force(pairs):
    counts = Counter()
    for f, e, links in pairs:
        for a, b in spans(f, MAX_FRENCH):
            for c, d in spans(e, MAX_ENGLISH):
                inside = [(a <= j < b, c <= i < d) for j, i in links]
                if (True, True) in inside and all(x == y for x, y in inside):
                    counts[tuple(f[a:b]), tuple(e[c:d])] += 1
    return counts


@st.composite
def linked_pairs(draw):
    f = draw(st.lists(st.sampled_from("abcdefgh"), max_size=9))
    e = draw(st.lists(st.sampled_from("stuvwxyz"), max_size=9))
    cells = st.tuples(st.integers(0, 8), st.integers(-2, 2))
    links = {(j, j + d) for j, d in draw(st.lists(cells, min_size=4, max_size=14))}
    return f, e, [(j, i) for j, i in links if j < len(f) and 0 <= i < len(e)]


@given(st.lists(linked_pairs(), max_size=4), st.sampled_from([3, 1000]))
def test_counts_equal_brute_force_for_any_shard_size(pairs, shard):
    pairs = [(["a"], ["s"], [(0, 0)]), *pairs]
    aligned, expected = corpus_of(pairs), brute_force(pairs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extract, "_SHARD", shard)
        table = extract_phrases(aligned, longest_singleton=MAX_FRENCH)
    found = entries(table, aligned)
    translations = Counter(f for f, _ in expected)
    assert Counter(f for f, _ in found) == {
        f: min(n, MAX_TRANSLATIONS) for f, n in translations.items()
    }
    french = Counter(tuple(f[a:b]) for f, _, _ in pairs for a, b in spans(f, MAX_FRENCH))
    english = Counter(tuple(e[a:b]) for _, e, _ in pairs for a, b in spans(e, MAX_ENGLISH))
    for (f, e), (node, pair) in found.items():
        codes = table.pair_count[pair], table.french_count[node], table.english_count[pair]
        assert expected[f, e] > 0
        assert (
            list(codes) == count_codes(np.array([expected[f, e], french[f], english[e]])).tolist()
        )


def test_small_counts_are_exact_and_large_ones_close():
    counts = np.array([*range(1, 13), 100, 12345, 10**9])
    decoded = COUNT_OF_CODE[count_codes(counts)]
    assert decoded[:12].tolist() == counts[:12].tolist()
    assert decoded == pytest.approx(counts, rel=0.045)


BLUE = (["la", "maison", "bleue"], ["the", "blue", "house"], [(0, 0), (1, 2), (2, 1)])


def test_orientations_by_hand():
    aligned = corpus_of([BLUE])
    table = extract_phrases(aligned)
    found = entries(table, aligned)

    def observed(f, e):
        log_p = -0.125 * table.orientation[:, found[(f,), (e,)][1]]
        return int(log_p[:3].argmax()), int(log_p[3:].argmax())

    monotone, swap, apart = range(3)
    assert observed("la", "the") == (monotone, monotone)  # "blue house" follows as one phrase
    assert observed("bleue", "blue") == (apart, swap)
    assert observed("maison", "house") == (swap, apart)


def test_a_pair_keeps_its_commonest_links():
    crossed = (["a", "b"], ["x", "y"], [(0, 1), (1, 0)])
    straight = (["a", "b"], ["x", "y"], [(0, 0), (1, 1)])
    aligned = corpus_of([straight, crossed, crossed])
    table = extract_phrases(aligned)
    _, pair = entries(table, aligned)[("a", "b"), ("x", "y")]
    assert table.linked[table.first_english[pair] :][:2].tolist() == [0b10, 0b01]


def test_selecting_pairs_keeps_the_others_unchanged():
    aligned = corpus_of([BLUE, (["la", "rue"], ["the", "street"], [(0, 0), (1, 1)])])
    table = extract_phrases(aligned)
    keep = np.arange(len(table.pair_count)) % 3 == 0
    sizes = len(aligned.french.vocabulary), len(aligned.english.vocabulary)
    smaller = PhraseTable.from_part(Part(table.select(keep).to_arrays()), *sizes)
    expected = [key for key, (_, pair) in entries(table, aligned).items() if keep[pair]]
    assert list(entries(smaller, aligned)) == expected


def test_a_table_too_large_for_its_offsets_loses_its_rarest_phrases(monkeypatch):
    aligned = corpus_of([BLUE, BLUE, (["la", "rue"], ["the", "street"], [(0, 0), (1, 1)])])
    whole = extract_phrases(aligned)
    monkeypatch.setattr(extract, "MAX_TABLE", len(whole.english) - 1)
    with pytest.warns(SmtWarning, match="rarest pairs are left out"):
        table = extract_phrases(aligned)
    sizes = len(aligned.french.vocabulary), len(aligned.english.vocabulary)
    stored = PhraseTable.from_part(Part(table.to_arrays()), *sizes)
    lost = set(entries(whole, aligned)) - set(entries(stored, aligned))
    assert lost == {(("la", "rue"), ("the", "street"))}


@given(st.lists(linked_pairs(), max_size=4))
def test_a_sparing_table_loses_only_long_pairs_seen_once(pairs):
    aligned = corpus_of([BLUE, *pairs, *[(f, e, []) for f, e, _ in pairs[:2]], *pairs[:1]])
    whole, spared = extract_phrases(aligned), extract_phrases(aligned, sparing=True)
    expected = {
        (f, e)
        for (f, e), (node, pair) in entries(whole, aligned).items()
        if len(f) <= 2
        or whole.pair_count[pair]
        or (len(f) <= 4 and whole.french_count[node] and whole.english_count[pair])
    }
    assert set(entries(spared, aligned)) == expected
