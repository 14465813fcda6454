from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.base.errors import ModelError
from smt.maxent.templates import ABSENT, Attributes, Predicates
from smt.store import Part, from_strings
from smt.text.corpus import Corpus

FUNCTIONS = {"word": str, "end": lambda word: word[-1] if len(word) > 1 else None}
TERMS = [[], [("word", 0)], [("end", 1)], [("word", -2), ("end", 0), ("word", 1)]]
TEMPLATES = [" ".join(f"{name}[{offset}]" for name, offset in terms) for terms in TERMS]
texts = st.lists(st.lists(st.text("abc", min_size=1, max_size=2), max_size=6), max_size=8)


def attributes(sentences):
    return Attributes.of_words(Corpus.from_tokens(sentences), FUNCTIONS)


def spelled_out(sentences):
    """The name of each template's predicate at each token, or None."""

    def value(words, name, j):
        return "<s>" if j < 0 else "</s>" if j >= len(words) else FUNCTIONS[name](words[j])

    def predicate(words, i, terms):
        values = [value(words, name, i + offset) for name, offset in terms]
        if None not in values:
            return " ".join(f"{n}[{o}]={v}" for (n, o), v in zip(terms, values, strict=True))

    return [[predicate(s, i, terms) for terms in TERMS] for s in sentences for i in range(len(s))]


def frequent(sentences, min_count):
    counts = Counter(name for row in spelled_out(sentences) for name in row if name is not None)
    return {name for name, count in counts.items() if count >= min_count}


def assert_holds(predicates, names, sentences):
    assert sorted(map(predicates.name, range(len(predicates)))) == sorted(names)
    found = predicates.ids(attributes(sentences))
    assert [[None if p == ABSENT else predicates.name(p) for p in row] for row in found] == [
        [name if name in names else None for name in row] for row in spelled_out(sentences)
    ]


@given(texts, texts, st.integers(1, 3))
def test_predicates_are_those_spelled_out_before_and_after_storing(train, test, min_count):
    predicates = Predicates.collect(TEMPLATES, attributes(train), min_count)
    assert_holds(predicates, frequent(train, min_count), train + test)
    stored = Predicates.from_part(Part(predicates.to_arrays()), FUNCTIONS)
    assert_holds(stored, frequent(train, min_count), train + test)


@given(texts, texts)
def test_extending_keeps_the_old_predicates(first, second):
    old = Predicates.collect(TEMPLATES, attributes(first))
    union, new_id = old.extended(attributes(second), 2)
    assert_holds(union, frequent(first, 1) | frequent(second, 2), first + second)
    assert list(map(union.name, new_id)) == list(map(old.name, range(len(old))))


@given(texts)
def test_a_subset_matches_only_what_it_keeps(sentences):
    predicates = Predicates.collect(TEMPLATES, attributes(sentences))
    keep = np.arange(len(predicates)) % 3 == 1
    assert_holds(
        predicates.subset(keep), set(map(predicates.name, np.flatnonzero(keep))), sentences
    )


def test_positions_may_come_in_any_order():
    text = attributes([["a", "bc"], [], ["ab"], ["c", "a", "bc"]])
    predicates, positions = Predicates.collect(TEMPLATES, text), np.array([5, 0, 2, 2, 4])
    assert (predicates.ids(text, positions) == predicates.ids(text)[positions]).all()
    with pytest.raises(ValueError, match="range"):
        predicates.ids(text, np.array([6]))


def test_ids_without_a_value_are_refused():
    text = Attributes(np.array([0, 2]))
    text.add("tag", np.array([0, 2]), ["DET", "NOUN"])
    with pytest.raises(ValueError, match="range"):
        Predicates.collect(["tag[0]"], text)


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays: {"keys": arrays["keys"][::-1]},
        lambda arrays: {"keys": arrays["keys"] + 10**6},
        lambda arrays: {"templates": from_strings(["", "word", "end[1]", "word[2]"])},
        lambda arrays: {"templates": from_strings(["", "tag[0]", "end[1]", "word[2]"])},
    ],
)
def test_damage_is_refused(damage):
    arrays = Predicates.collect(TEMPLATES, attributes([["a", "bc", "ab"]])).to_arrays()
    with pytest.raises(ModelError):
        Predicates.from_part(Part(arrays | damage(arrays)), FUNCTIONS)
