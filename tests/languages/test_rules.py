import pytest

from smt.french.unknown import Lookalikes
from smt.languages.record import Polarity, rules_for
from smt.text import Vocabulary
from smt.text.tokenize import tokenize

FRENCH, ENGLISH = rules_for("fr"), rules_for("en")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Elle ne fume plus.", "no longer: ne plus"),
        ("Elle ne fume pas plus que lui.", "plain: ne pas"),
        ("Il n'a plus que ça.", "only: n' plus que"),
        ("Cela ne peut se faire qu'en été.", "only: ne qu'"),
        ("Je ne peux croire qu'il mente.", "plain: ne"),
        ("Je n'ose le dire.", "plain: n'"),
        ("Il n'est, hélas, pas venu.", "plain: n' pas"),
        ("Il ne viendra sans doute pas.", "plain: ne pas"),
        ("Ne pas ouvrir, ne jamais secouer.", "plain: ne pas; plain: ne jamais"),
        ("Ni lui ni moi ne fumons.", "plain: ni ni ne"),
        ("Rien de ce qu'il a dit n'est plus faux.", "plain: rien n' plus"),
        ("Personne ne sort sans aucun papier.", "plain: personne ne; privative: sans aucun"),
        ("Je sais pas, y a rien.", "plain: pas; plain: rien"),
        ("Pas de sucre, un produit non-toxique.", "plain: pas; privative: non-toxique"),
        (
            "Je crains qu'il ne parte, à moins qu'elle ne puisse venir.",
            "expletive: ne; expletive: ne",
        ),
        ("Il est plus grand que je ne le pensais, plus que jamais.", "expletive: ne"),
        ("Une personne fait un premier pas, sans doute n'importe où.", ""),
        (
            "Personne ne vient, rien ne marche, aucun ne part.",
            "plain: personne ne; plain: rien ne; plain: aucun ne",
        ),
        ("Le prix ne cesse de monter, n'est-ce pas ?", ""),
    ],
)
def test_french_negations(sentence, expected):
    words = tokenize(sentence.lower(), "fr")
    found = FRENCH.negations(words, ())
    assert (
        "; ".join(f"{n.kind}: {' '.join(words[j] for j in n.positions)}" for n in found) == expected
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("nobody without", Polarity.NOT),
        ("n't never", Polarity.NOT | Polarity.PREFIX),
        ("longer anymore", Polarity.ANY_MORE),
        ("only merely", Polarity.ONLY),
        ("unsafe homeless tax-free non-profit impossible illegal disagree fails", Polarity.IMPLIED),
        ("under united important international discuss inside less table", Polarity.NONE),
    ],
)
def test_english_polarity(words, expected):
    assert {ENGLISH.polarity(word) for word in words.split()} == {expected}


@pytest.mark.parametrize(
    ("french", "english", "is_kept"),
    [
        ("10\xa0000", "10,000", True),
        ("2,50", "2.5", True),
        ("2,5", "25", False),
        ("trois", "3", True),
        ("trois", "four", False),
        ("vingt-deux", "twenty-two", True),
        ("dix-septième", "17th", True),
        ("deux", "both", True),
        ("deux", "the", False),
        ("un", "a", True),
        ("neuf", "new", True),
        ("milliards", "billion", True),
        ("billions", "billion", False),
        ("euros", "$", False),
        ("dollars", "$", True),
        ("livres", "pounds", True),
        ("livres", "books", True),
        ("franc", "frank", True),
        ("heures", "p.m.", True),
        ("kilomètres", "miles", False),
        ("mg", "08", False),
    ],
)
def test_facts(french, english, is_kept):
    f, e = FRENCH.facts(french), ENGLISH.facts(english)
    assert (f.stated <= e.allowed and e.stated <= f.allowed) is is_kept


def test_no_fact_is_stated_that_the_other_language_could_not_match():
    german = rules_for("de")
    assert not ENGLISH.facts("three", german).stated
    assert ENGLISH.facts("1998", german).stated == german.facts("1998", ENGLISH).stated == {"1998"}


def test_a_prefix_is_never_lost():
    known = Lookalikes(Vocabulary(["dé", "in", "brancher", "branché", "connu", "sous"]))
    for word in ["dé-brancher", "débranchés", "in-connu", "inconnus"]:
        assert known.stand_ins(word, False) == [(word, word)]
    assert [word for word, _ in known.stand_ins("sous-branchés", False)] == ["sous", "branché"]
    assert [FRENCH.opposite(word) for word in ("désapprouve", "table")] == ["approuve", None]
