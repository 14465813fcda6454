"""Several sentences on a line, sentences that are English already, and the marks of documents."""

import pickle
import warnings
from itertools import product

import pytest
from hypothesis import given, strategies as st

from smt import Translator, tokenize
from smt.base.errors import SmtWarning
from smt.documents import translate_html
from smt.languages.line import split_line
from smt.translate.joining import best_combinations
from tests.documents.test_marks import TREES, tree

FIRST, SECOND = "Le taux d'intérêt est élevé.", "La voiture rouge de Zorglub est ici."
BOTH = f"{FIRST} {SECOND}"


@pytest.fixture(scope="module")
def translator():
    return Translator()


@given(
    st.lists(st.lists(st.integers(-9, 0), min_size=1, max_size=4), max_size=4), st.integers(1, 20)
)
def test_the_best_combinations_are_those_of_brute_force(lists, n):
    lists = [sorted(each, reverse=True) for each in lists]
    ways = list(best_combinations(lists, n))
    scores = [sum(own[k] for own, k in zip(lists, way, strict=True)) for way in ways]
    assert scores == sorted(map(sum, product(*lists)), reverse=True)[:n]
    assert len(set(map(tuple, ways))) == len(ways) and not any(ways[0])


@pytest.mark.parametrize(
    "sentences",
    [
        ["Il dort.", "M. Roy lit !", "« Oui. »", "Non"],
        ["Tapez `a. B` ici.", "Merci."],
        ['Voir <a title="Un. Deux">ceci</a>.'],
    ],
)
def test_a_line_is_split_outside_its_spans(sentences):
    assert split_line(" ".join(sentences), "fr", "en", 2) == sentences


def test_a_line_is_the_sum_of_its_sentences(translator):
    (a, *more_a), (b, *more_b), (whole, *more) = translator.search([FIRST, SECOND, BOTH], 5)
    J, I = len(a.french), len(a.english)
    assert whole.text == f"{a.text} {b.text}" and whole.french == a.french + b.french
    assert whole.links == a.links + [(J + j, I + i) for j, i in b.links]
    assert whole.segments == a.segments + [J + end for end in b.segments]
    assert whole.unknown == ["Zorglub"] and whole.warnings == a.warnings + b.warnings
    assert whole.word_confidence == a.word_confidence + b.word_confidence
    assert min(a.confidence, b.confidence) <= whole.confidence <= max(a.confidence, b.confidence)
    assert whole.score == pytest.approx(
        sum(translator.weights[n] * h for n, h in whole.features.items())
    )
    sums = sorted((x.score + y.score for x, y in product([a, *more_a], [b, *more_b])), reverse=True)
    assert [each.score for each in (whole, *more)] == pytest.approx(sums[:5], abs=1e-4)


def test_a_line_is_explained_forced_and_graphed_as_it_is_translated(translator):
    ((whole,),) = translator.search([BOTH])
    forced = translator.force(BOTH, whole.text.lower())
    assert forced.text == whole.text.lower() and forced.score >= whole.score - 1e-3
    assert translator.force(BOTH, whole.text.partition(".")[0]) is None
    for each in whole, forced:
        phrases = translator.explain(each).phrases
        assert [word for phrase in phrases for word in phrase.english] == each.english
        assert sorted(j for p in phrases for j in p.french_positions) == [*range(len(each.french))]
    last = translator.search_graph(BOTH).path()[-1]
    assert "0" not in last.coverage and last.score == pytest.approx(whole.score, abs=1e-3)


def test_the_french_tokens_have_their_offsets_in_the_line(translator):
    line = "  Marie\u00a0voit l’œuf.   Marie voit l’œuf.\t"
    line += "Le de\u00ad\u0301puté aime 2\u202f000 livres. "
    written = "Marie voit l’ œuf . " * 2 + "Le de\u00ad\u0301puté aime 2\u202f000 livres ."
    [found] = translator.search([line], 2)
    for each in found:
        assert [line[start:end] for start, end in each.french.offsets] == written.split(" ")


@pytest.mark.parametrize("tokenized", [False, True])
@pytest.mark.parametrize(
    "line", [" ``. Le  chat\u200c ", " voit <a b='x. Le y'> ", "a !…\u0301 b\u00ad"]
)
def test_offsets_are_in_the_line_as_it_came_however_it_is_split(toy_model, line, tokenized):
    [[best]] = Translator(toy_model, tokenized=tokenized).search([line])
    assert best.french.line == line
    assert best.french.offsets == tokenize(line, None if tokenized else "fr").offsets


def test_a_name_is_linked_word_for_word(translator):
    ((found,),) = translator.search(["Il voit Zorglub Xyzzy."])
    pairs = {(found.french[j], found.english[i]) for j, i in found.links}
    assert {each for each in pairs if each[1][0] in "ZX"} == {("Zorglub",) * 2, ("Xyzzy",) * 2}


@pytest.mark.parametrize("line", ['"%s" n\'existe pas', "Le fichier « a.txt » est vide."])
def test_a_closing_quote_starts_no_sentence(translator, line):
    ((found,),) = translator.search([line])
    assert found.text.rpartition('"')[2].islower()


def test_english_is_left_as_it_is(translator):
    english = "We put the chair in the car."
    assert translator.translate(english) == english
    assert translator.translate(f"{FIRST} {english}") == f"{translator.translate(FIRST)} {english}"
    page = translate_html("<p>We put the <b>chair</b> in the car.", translator.translate_lines)
    assert page == "<p>We put the <b>chair</b> in the car."


def test_a_mark_inside_a_word_stays_in_it(translator):
    page = "<p>Le taux de CO<sub>2</sub> augmente.<p>Le prix du m<sup>2</sup> augmente."
    english = translate_html(page, translator.translate_lines)
    assert "CO<sub>2</sub>" in english and " m<sup>2</sup>" in english


def test_users_see_text_and_no_stand_ins_for_marks(translator):
    seen = []

    def translate(lines):
        seen.extend(zip(lines, translator.search(pickle.loads(pickle.dumps(lines))), strict=True))
        return [found[0].text for _, found in seen]

    english = translate_html("Tapez <code>chat</code> dans la <b>maison</b>.", translate)
    assert "<code>chat</code>" in english and "<b>house</b>" in english.lower()
    ((line, (best,)),) = seen
    shown = " ".join([line, best.text, *best.french, *best.english, *best.warnings])
    assert not any(map(str.isdigit, shown))


def test_a_menu_of_600_links_is_translated(translator):
    page = " ".join(f'<a href="{n}">{("La maison", "Le chat")[n % 2]}</a>' for n in range(600))
    words = list(translator.translate_lines(["La maison", "Le chat"]))
    with warnings.catch_warnings(action="error", category=SmtWarning):
        english = translate_html(f"<div>{page}</div>", translator.translate_lines)
    assert english == f"<div>{page}</div>".replace("La maison", words[0]).replace(
        "Le chat", words[1]
    )


def test_a_link_whose_word_is_dropped_is_still_visible_and_is_warned_of(translator):
    with pytest.warns(SmtWarning, match="line 1: formatting or a link"):
        english = translate_html("Il boit de <a><u>l'</u></a>eau.", translator.translate_lines)
    assert "<a><u>water</u></a>" in english


def test_code_that_looks_like_punctuation_is_spaced_as_a_word(translator):
    english = translate_html("Tapez <code>,</code> ou <code>.</code>.", translator.translate_lines)
    assert english.endswith(" <code>,</code> or <code>.</code>.")


def test_a_number_that_was_guessed_is_flagged(translator):
    ((found,),) = translator.search(["Il pèse 3,000 kg."])
    assert found.warnings == ["3,000 was read as a decimal; check the number"]


@given(page=TREES)
def test_the_real_translator_keeps_every_element_in_its_nest(translator, page):
    with warnings.catch_warnings(record=True, action="always") as seen:
        english = translate_html(page, translator.translate_lines)
    assert tree(english)[0] == tree(page)[0]
    assert not [each for each in seen if "not translated" in str(each.message)]
