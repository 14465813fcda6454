from math import exp, log

import numpy as np
import pytest

from smt.align import NULL, AlignedCorpus, Links
from smt.channel.cepts import ENGLISH, GAPPED, NONE
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.channel.model import Channel
from smt.text.corpus import Corpus

PAIRS = [
    ("le chien ne dort pas", "the dog does not sleep", [0, 1, 3, 4, 3]),
    ("le chat ne dort pas", "the cat does not sleep", [0, 1, 3, 4, 3]),
    ("la pomme de terre", "the potato", [0, 1, NULL, 1]),
]


@pytest.fixture(scope="module")
def aligned():
    french, english = (Corpus.from_tokens([p[k].split() for p in PAIRS]) for k in (0, 1))
    a = np.array([i for pair in PAIRS for i in pair[2]], np.int32)
    links = Links.from_pairs([(j, i) for j, i in enumerate(p[2]) if i != NULL] for p in PAIRS)
    classes = (np.zeros(len(side.vocabulary), np.int32) for side in (french, english))
    return AlignedCorpus(french, english, a, links, *classes)


def test_translation_probability_by_hand(aligned):
    # "the" has 3 links to 2 words; "le" has 2 of all 14 links; there are 13 French ids.
    le, the = aligned.french.vocabulary.id("le"), aligned.english.vocabulary.id("the")
    expected = (2 - 0.5 + 0.5 * 2 * (2 + 1) / (14 + 13)) / 3
    lexicon = Lexicon.from_viterbi(aligned)
    assert translation_probabilities(lexicon, le, the)[0] == pytest.approx(expected)
    assert lexicon.translations(the)[le] == pytest.approx(expected)


@pytest.mark.parametrize("make", [Lexicon.from_viterbi, Lexicon.from_links])
def test_both_directions_sum_to_one(aligned, make):
    french, english = range(len(aligned.french.vocabulary)), range(len(aligned.english.vocabulary))
    for lexicon in make(aligned), make(aligned).pruned(0.6):
        t = np.array([[translation_probabilities(lexicon, f, e) for e in english] for f in french])
        assert t[:, :, 0].sum(axis=0) == pytest.approx(1, abs=1e-5)
        assert t[:, :, 1].sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_cepts_include_gaps_and_inserted_words(aligned):
    def spelled(ids, side):
        return " ".join(side.vocabulary.decode(ids[ids != NONE]))

    found = {
        (
            spelled(row[:GAPPED], aligned.french),
            row[GAPPED],
            spelled(row[ENGLISH:], aligned.english),
        )
        for row in Channel.train(aligned).cepts.rows
    }
    assert {("ne pas", 1, "not"), ("ne pas", 1, "does not"), ("de", 0, "")} <= found
    assert ("pomme", 0, "potato") in found


def test_the_terms_of_one_alignment_by_hand(aligned):
    channel = Channel.train(aligned)
    tables, t = channel.model4, channel.lexicon.translations
    (la, pomme, de, terre), (the, potato) = aligned.french[2], aligned.english[2]
    terms = channel.log_terms([la, pomme, de, terre], [the, potato], [0, 1, NULL, 1])
    D = tables.head.shape[2] // 2
    expected = (
        (3 * (1 - tables.p1) ** 2 * tables.p1 * t(NULL_WORD)[de])
        * (t(the)[la] * t(potato)[pomme] * t(potato)[terre])
        * exp(tables.fertility[the, 1] + tables.fertility[potato, 2])
        * exp(tables.head[-1, 0, D + 1] + tables.head[0, 0, D + 1] + tables.rest[0, 2])
    )
    assert sum(terms.values()) == pytest.approx(log(expected), abs=1e-4)
