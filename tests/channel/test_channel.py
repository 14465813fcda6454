from dataclasses import replace
from math import exp, log

import numpy as np
import pytest

from scripts.bundling.shrinking import prune_lexicon
from smt import SmtError
from smt.align import NULL, AlignedCorpus, Links
from smt.channel.cepts import ENGLISH, GAPPED, NONE
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.channel.lexicon_training import linked_lexicon, viterbi_lexicon
from smt.channel.model import Channel
from smt.store import Part
from smt.text.corpus import Corpus
from tests.search.formulas import log_terms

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
    lexicon = viterbi_lexicon(aligned)
    assert translation_probabilities(lexicon, le, the)[0] == pytest.approx(expected)
    assert lexicon.translations(the)[le] == pytest.approx(expected)


@pytest.mark.parametrize(
    "make", [viterbi_lexicon, linked_lexicon, lambda a: Channel.train(a).lexicon]
)
def test_both_directions_sum_to_one(aligned, make):
    french, english = range(len(aligned.french.vocabulary)), range(len(aligned.english.vocabulary))
    for lexicon in make(aligned), prune_lexicon(make(aligned), 0.6):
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
        for row in Channel.train(aligned, "viterbi").cepts.rows
    }
    assert {("ne pas", 1, "not"), ("ne pas", 1, "does not"), ("de", 0, "")} <= found
    assert ("pomme", 0, "potato") in found


def test_the_terms_of_one_alignment_by_hand(aligned):
    channel = Channel.train(aligned)
    tables, t = channel.model4, channel.lexicon.translations
    (la, pomme, de, terre), (the, potato) = aligned.french[2], aligned.english[2]
    terms = log_terms(channel, [la, pomme, de, terre], [the, potato], [0, 1, NULL, 1])
    D = tables.head.shape[2] // 2
    expected = (
        (3 * (1 - tables.p1) ** 2 * tables.p1 * t(NULL_WORD)[de])
        * (t(the)[la] * t(potato)[pomme] * t(potato)[terre])
        * exp(tables.fertility[the, 1] + tables.fertility[potato, 2])
        * exp(tables.head[-1, 0, D + 1] + tables.head[0, 0, D + 1] + tables.rest[0, 2])
    )
    assert sum(terms.values()) == pytest.approx(log(expected), abs=1e-4)


def test_an_expected_count_below_one_is_discounted_in_proportion():
    # English word 4 has the counts 2.5 and 0.5, so it reserves 0.5 + 0.25 of its 3.
    lexicon = Lexicon.of(np.array([3, 4]), np.array([4, 4]), np.array([2.5, 0.5]), 5, 5)
    expected = (0.25 + 0.75 * (0.5 + 1) / (3 + 5)) / 3
    stored = Lexicon.from_part(Part(lexicon.to_arrays()), 5, 5)
    assert translation_probabilities(stored, 4, 4)[0] == pytest.approx(expected)
    assert stored.translations(4)[4] == pytest.approx(expected)


def test_em_mends_a_wrong_link_and_leaves_a_skipped_pair_alone(aligned):
    many = aligned.select(np.array([0, 1] * 20 + [2]))
    a = many.a.copy()
    a[1], a[-4:] = 0, NULL  # "the" takes one "chien"; the last pair has no links
    many = replace(many, a=a)
    chien, pomme = many.french.vocabulary.encode(["chien", "pomme"])
    the, dog, potato = many.english.vocabulary.encode(["the", "dog", "potato"])
    viterbi, em = (Channel.train(many, estimate) for estimate in ("viterbi", "em"))
    assert em.translations(the)[chien] < viterbi.translations(the)[chien] / 3
    assert em.fertilities(dog)[1] > viterbi.fertilities(dog)[1]
    assert em.lexicon.counts.sum() == pytest.approx(200, abs=0.2)  # one for each French token
    assert potato not in em.lexicon.english and em.translations(potato)[pomme] > 0


def test_a_corpus_with_no_links_gives_flat_tables(aligned):
    channel = Channel.train(replace(aligned, a=np.full_like(aligned.a, NULL)))
    assert channel.translations(3).sum() == pytest.approx(1)


def test_an_unknown_estimate_is_refused(aligned):
    with pytest.raises(SmtError, match="choose from em, viterbi"):
        Channel.train(aligned, "hmm")
