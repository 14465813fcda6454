"""A model that is trained on a few verbs must inflect another, which it has only in its lexicon."""

from itertools import product

import pytest

from smt.french import Word
from smt.inflection.model import Inflector
from smt.inflection.training import english_morphology, train_inflector
from smt.store import Part

VERBS = {
    "manger": "eat eats ate",
    "prendre": "take takes took",
    "voir": "see sees saw",
    "donner": "give gives gave",
}
NOUNS = {"pomme": "apple apples", "oeuf": "egg eggs", "poire": "pear pears", "livre": "book books"}
SUBJECTS = {"s": ("elle", "she"), "p": ("elles", "they")}


def pair(number, tense, verb, noun, english):
    """`elle ‹present-s› manger une pomme`, with its English. A `_` there is the lost tense."""
    plural = noun.endswith("s")
    token = f"‹{tense}-s›" if number == "s" and tense != "future" else f"‹{tense}›"
    french = [
        Word(SUBJECTS[number][0], "PRON", "il", "", "3", number, "f"),
        Word(token, "AUX", tense, "future" if tense == "future" else "present", "3", number),
        Word(verb, "VERB", verb, "infinitive"),
        Word("des" if plural else "une", "DET", "un", number="sp"[plural]),
        Word(noun, "NOUN", noun.removesuffix("s"), number="sp"[plural]),
    ]
    linked = [(j, word) for j, word in enumerate(english.split()) if word != "_"]
    return french, [word for _, word in linked], [(j, i) for i, (j, _) in enumerate(linked)]


@pytest.fixture(scope="module")
def inflector():
    pairs = []
    for number, verb, noun, plural in product("sp", VERBS, NOUNS, (0, 1)):
        (base, with_s, past), thing = VERBS[verb].split(), NOUNS[noun].split()[plural]
        article = "some" if plural else "an" if thing[0] in "ae" else "a"
        present = with_s if number == "s" else base
        groups = {"present": f"_ {present}", "perfect": f"_ {past}", "future": f"will {base}"}
        for tense, group in groups.items():
            english = f"{SUBJECTS[number][1]} {group} {article} {thing}"
            pairs.append(pair(number, tense, verb, noun + "s" * plural, english))
    words = {word for _, english, _ in pairs for word in english} | {"build", "child"}
    trained = train_inflector(pairs * 5, english_morphology(dict.fromkeys(words, 1)))
    return Inflector.from_part(Part(trained.to_arrays(), "inflector"))


@pytest.mark.parametrize(
    ("number", "tense", "noun", "found", "right"),
    [
        ("s", "present", "livre", "she _ build a book", "she builds a book"),
        ("p", "present", "livre", "they _ builds a book", "they build a book"),
        ("s", "perfect", "livre", "she _ build a book", "she built a book"),
        ("s", "future", "livre", "she will built a book", "she will build a book"),
        ("s", "present", "enfants", "she _ builds some child", "she builds some children"),
        ("s", "present", "pomme", "she _ builds a apple", "she builds an apple"),
        ("s", "present", "glorps", "she _ zorbs some glorp", "she zorbs some glorp"),
    ],
)
def test_a_word_takes_the_form_that_its_french_and_its_sentence_ask(
    inflector, number, tense, noun, found, right
):
    _, english, _ = linked = pair(number, tense, "bâtir", noun, found)
    [verdicts] = inflector.inflect([linked], [[()] * len(english)])
    for each in verdicts:
        assert each.was == english[each.position] and 0.5 < each.probability <= 1
        english[each.position] = each.word
    assert " ".join(english) == right


def test_there_may_be_nothing_to_inflect(inflector):
    assert inflector.inflect([], []) == []
    assert inflector.inflect([([], [], [])], [[]]) == [[]]
