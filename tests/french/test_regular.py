"""Analysis. Each right answer was worked out by hand from the rule that its step states."""

import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, strategies as st

from smt.align import Links
from smt.base.errors import SmtError
from smt.french import TAGS, Analyzer, Word
from smt.french.analysis import BUILT_IN, Analysis, moved_links
from smt.french.chat import with_apostrophes
from smt.french.regular import STEPS
from smt.french.subjects import subject_of
from smt.french.verb_groups import is_finite
from smt.text import Corpus

ANALYZER, ALL_STEPS = Analyzer(), Analysis.of(BUILT_IN)


def tagged(line):
    return next(ANALYZER.words([line]))


def text(words):
    return " ".join(word.text for word in words)


@pytest.mark.parametrize(
    ("line", "token", "features"),
    [
        ("Ils répareront le toit.", 1, "VERB réparer future 3 p"),
        ("Le niveau baisse.", 2, "VERB baisser present 13 s"),
        ("Mon voisin coupe du bois.", 2, "VERB couper present 13 s"),
        ("Une forte baisse du niveau.", 2, "NOUN baisse s f"),
        ("La baisse est forte.", 1, "NOUN baisse s f"),
        ("Les eaux sont froides.", 3, "ADJ froid p f"),
    ],
)
def test_a_word_gets_its_lemma_and_features_in_context(line, token, features):
    assert " ".join(filter(None, tagged(line)[token][1:7])) == features


REGULAR = {
    "elisions": {
        "J'ai dit qu'il n'a pas d'eau.": "Je ai dit que il ne a pas de eau .",
        "t'avais promis": "tu avais promis",
        "je t'avais promis": "je t' avais promis",
    },
    "tenses": {
        "Ils répareront le toit.": "Ils ‹future› réparer le toit .",
        "Elle ferme la porte.": "Elle ‹present-s› fermer la porte .",
        "Nous avons vendu la maison.": "Nous ‹perfect› vendre la maison .",
        "Ils sont partis hier.": "Ils ‹perfect› partir hier .",
        "Il aurait tout perdu.": "Il ‹conditional-perfect› perdre tout .",
        "La maison est vendue.": "La maison est vendue .",
        "Il y a un chat.": "Il y a un chat .",
        "Je travaille ici depuis mars.": "Je ‹since› travailler ici depuis mars .",
        "Je partirai dès qu'ils viendront.": "Je ‹future› partir dès qu' ils ‹present› venir .",
        "Je sais qu'ils viendront.": "Je ‹present› savoir qu' ils ‹future› venir .",
        "Je partirai quand ils viendront.": "Je ‹future› partir quand ils ‹present› venir .",
    },
    "tenses pronouns": {
        "Je le lui donnerai.": "Je ‹future› donner -le -lui .",
        "Il me les a donnés.": "Il ‹perfect-s› donner -les -moi .",
        "Nous nous levons.": "Nous ‹present› lever -nous-mêmes .",
        "Elle veut la voir.": "Elle ‹present-s› vouloir voir -la .",
    },
    "elisions tenses pronouns negation": {
        "Ils ne la répareront pas.": "Ils ‹future› pas réparer -la .",
        "Je n'ai jamais vu la mer.": "Je ‹perfect› jamais voir la mer .",
        "Il ne fume plus.": "Il ‹present-s› ne…plus fumer .",
        "Il n'est pas plus grand.": "Il est pas plus grand .",
        "Il préfère ne pas partir.": "Il ‹present-s› préférer pas partir .",
        "Le tram ne passe plus ici.": "Le tram ‹present-s› ne…plus passer ici .",
        "Abonnez-vous dès maintenant.": "‹imperative› abonner -vous-mêmes dès maintenant .",
        "Elle ne résilie pas.": "Elle ‹present-s› pas résilier .",
        "Je ne vois rien.": "Je ‹present› ne voir rien .",
    },
    "elisions tenses questions": {
        "Le train part-il ?": "‹present-s?› Le train partir ?",
        "Est-ce que le train partira ?": "‹future?› le train partir ?",
        "Pourquoi avez-vous vendu la maison ?": "Pourquoi ‹perfect?› vous vendre la maison ?",
        "Oui, répond-elle.": "Oui , elle ‹present-s› répondre .",
    },
    "tenses subjects": {
        "Voici ce que dira le maire.": "Voici ce que le maire ‹future› dire .",
        "Que dira le maire ?": "Que ‹future?› le maire dire ?",
    },
    "adjectives": {"Les grandes portes sont fermées.": "Les grand portes sont fermé ."},
}


@pytest.mark.parametrize(
    ("steps", "line", "regular"),
    [(steps, *case) for steps, cases in REGULAR.items() for case in cases.items()],
)
def test_each_step_makes_french_regular(steps, line, regular):
    assert text(Analysis.of(steps.split()).regular(tagged(line))) == regular


def test_every_step_has_cases():
    assert {steps.split()[-1] for steps in REGULAR} == set(STEPS)


def test_each_word_keeps_the_place_of_its_token():
    words = ALL_STEPS.regular(tagged("Ils ne la répareront pas."))
    assert [word.origin for word in words] == [0, 3, 4, 3, 2, 5]


_LINES = [line for cases in REGULAR.values() for line in cases]
_MORE = "Donne-le-moi et ne t'en va pas ! Quel livre ta soeur ne lit-elle point en y allant ?"
WORDS = sorted({w._replace(origin=0) for own in ANALYZER.words([*_LINES, _MORE]) for w in own})
BY_TEXT = {word.text: word for word in WORDS}


def numbered(words):
    return [word._replace(origin=j) for j, word in enumerate(words)]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12), min_size=25, max_size=25))
@example([[], *([word] for word in WORDS), [BY_TEXT["ne"], BY_TEXT["pas"]]])
def test_any_words_give_valid_words_and_lose_no_content(sentences):
    for words in map(numbered, sentences):
        before, regular = list(words), ALL_STEPS.regular(words)
        assert words == before
        assert all(w.text.split(" ") == [w.text] != [""] and w.tag in TAGS for w in regular)
        kept = Counter(word.origin for word in regular)
        assert set(kept) <= set(range(len(words))) and max(kept.values(), default=0) <= 2
        # Only `ne`, `est-ce que` and a pronoun that repeats the subject may go.
        lost = {word.text.lower() for word in words if word.origin not in kept}
        assert all(each in ("ne", "n'", "est", "que", "qu'") or each[0] == "-" for each in lost)


def calls(function):
    """How many functions it calls, which unlike its time is the same on every run."""
    events = Counter()
    sys.setprofile(lambda _, event, __: events.update([event]))
    try:
        function()
    finally:
        sys.setprofile(None)
    return events.total()


@pytest.mark.parametrize("line", ["Ne la lui a-t-il pas donnée", "je le", "est-ce que", "ne pas"])
def test_the_work_grows_in_proportion_to_the_length(line):
    short, long = (numbered(tagged(line) * n) for n in (60, 240))
    assert calls(lambda: ALL_STEPS.regular(long)) < 5 * calls(lambda: ALL_STEPS.regular(short))


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("je suis tres fatigue, j ai pas dormi", "je suis très fatigué , j' ai pas dormi"),
        ("c est deja l heure", "c' est déjà l' heure"),
        ("Etes-vous prêt ?", "Êtes -vous prêt ?"),
        ("Il a la fatigue du voyage.", "Il a la fatigue du voyage ."),
        ("Il a vu Helene à Paris.", "Il a vu Helene à Paris ."),
    ],
)
def test_chat_spelling_is_mended_and_careful_text_is_not(line, mended):
    assert text(tagged(line)) == mended


@pytest.mark.parametrize("line", ["3 m au nord", "le point c et le d", "la vitamine C aide", "l"])
def test_a_unit_or_a_label_gets_no_apostrophe(line):
    assert with_apostrophes(line.split()) == line.split()


@pytest.mark.parametrize(
    ("line", "subjects"),
    [
        ("Les amis de ma soeur partiront demain.", ["amis"]),
        ("Le chien que les enfants aiment dort.", ["enfants", "chien"]),
        ("La femme qui vend les pommes chante.", ["femme", "femme"]),
        ("Elle ouvre la porte et regarde le ciel.", ["Elle", "Elle"]),
        ("Votre voisin vendra-t-il sa maison ?", ["voisin"]),
        ("Fermez la porte.", [None]),
    ],
)
def test_each_verb_finds_its_subject(line, subjects):
    words = ALL_STEPS.regular(tagged(line))
    found = (subject_of(words, j) for j, word in enumerate(words) if is_finite(word))
    assert [None if k is None else words[k].text for k in found] == subjects


def analyzed(analysis, *lines):
    return analysis.apply(ANALYZER.tagger, Corpus.from_lines(lines, "fr"))


def test_given_links_move_with_their_words():
    corpus = analyzed(ALL_STEPS, "Ne pas fumer", "Ils ne la répareront pas .", "Oui")
    assert [" ".join(each) for each in corpus.french().sentences()] == [
        "pas fumer",
        "Ils ‹future› pas réparer -la .",
        "Oui",
    ]
    # do not smoke; they will not repair it .
    given = [[(0, 0), (1, 1), (2, 2)], [(0, 0), (1, 2), (2, 4), (3, 3), (4, 2), (5, 5)], []]
    moved = moved_links(Links.from_pairs(given), corpus)
    assert [moved[s] for s in range(3)] == [
        [(0, 1), (1, 2)],
        [(0, 0), (2, 2), (3, 3), (4, 4), (5, 5)],
        [],
    ]


def test_a_corpus_keeps_its_features_through_a_selection():
    corpus = analyzed(ALL_STEPS, "Oui.", "Elle la vendra.").select(np.array([1]))
    [words] = corpus.sentences(np.array([0]))
    assert [w[:-1] for w in words] == [w[:-1] for w in ALL_STEPS.regular(tagged("Elle la vendra."))]
    assert corpus.origins.tolist() == [0, 2, 2, 1, 3]


@pytest.mark.parametrize(
    "wrong", ["text", Word("a b", "X"), Word("", "X"), Word("a", "N"), Word("a", "X", origin=9)]
)
def test_a_step_that_gives_no_valid_word_is_named(wrong):
    def careless(_):
        return [wrong]

    with pytest.raises(SmtError, match="the step careless gave"):
        Analysis.of([], [careless]).regular(tagged("Oui."))


def test_a_step_needs_a_name_of_its_own():
    for step in (lambda words: words), STEPS["tenses"]:
        with pytest.raises(SmtError, match="a name of its own"):
            Analysis.of([], [step])
