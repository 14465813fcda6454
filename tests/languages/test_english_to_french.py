"""The rules that read English and write French."""

import pytest
from hypothesis import given, strategies as st
from text_to_num import text2num

from smt import detokenize, tokenize
from smt.languages.english.negation import negations
from smt.languages.french import writing as french_writing
from smt.languages.french.mending import mend
from smt.languages.french.numbers import ordinal_value
from smt.languages.line import read_line
from smt.languages.meaning import Ordinal


def glued(text):
    return text.replace("~", "\u00a0")


def rendered(line, source="en", target="fr"):
    return [span.renderings[0] for span in read_line(line, source, target, 2).spans]


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("It is 12,500.75 or -0.5, in 1998.", "12~500,75|-0,5|1998"),
        ("3.5% or 7 per cent, 10-15 percent", "3,5~%|7~%|10-15~%"),
        ("$12.50, €1,000 and US$15", "12,50~$|1~000~€|15~$~US"),
        ("$1.5 billion, €2m and $5k", "1,5 milliard de dollars|2 millions d'euros|5~000~$"),
        ("2 million people, or 3 million in all", "2 millions de|3 millions"),
        ("on March 1, 2020, the 3rd of May or July 14th", "1er mars 2020|3 mai|14 juillet"),
        ("at 2:30 p.m. today, 9am or 12 p.m.", "14~h~30|9~h|midi"),
        ("the 21st time in the 1990s", "21e|années 1990"),
        ("2.5 kg, 80 km/h, 16GB and 5 men", "2,5~kg|80~km/h|16~Go|5"),
        ("Seventy-one of them", "soixante et onze"),
        ("version 3.10, 1.2.3, Bill C-20, 1998-99, at 14:30", "3.10|1.2.3|C-20|1998-99|14:30"),
        ("You may 5 times", "5"),
    ],
)
def test_spans(english, french):
    assert rendered(english) == glued(french).split("|")


def test_the_last_stop_is_the_sentences():
    assert read_line("At 5 p.m.", "en", "fr", 2).tokens[-1] == "."


def test_a_target_with_no_record_gets_digits_and_no_english_words():
    assert rendered("$5 million on March 3, 2020", "en", "de") == ["5", "3", "2020"]


@given(st.integers(0, 10**12), st.sampled_from(["", ".5", ".25"]))
def test_a_number_comes_back_from_french(whole, fraction):
    english = f"{whole:,}{fraction}"
    assert rendered(f"a {rendered(f'a {english} b')[0]} b", "fr", "en") == [english]


def test_spelled_numbers_agree_with_another_reader():
    for value in range(2, 100):
        assert text2num(french_writing.cardinal(value), "fr") == value
        assert ordinal_value(french_writing.write(Ordinal(value))[1]) == value


def follows(first, second):
    return {"la maison": -1, "le maison": -9, "du ministre": -1, "pour ministre": -9}.get(
        f"{first} {second}", 0
    )


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("Je ai vu le ami de Anne", "J'ai vu l'ami d'Anne"),
        ("le homme , le héros , la hausse et le onze", "l'homme, le héros, la hausse et le onze"),
        ("l' maison , l' chat , d' 20 ans , qu' nous", "la maison, le chat, de 20 ans, que nous"),
        ("De le ministre à les gens , à le école", "Du ministre aux gens, à l'école"),
        (
            "d' les gens , de l' chat , 2 millions de d' arbres",
            "des gens, du chat, 2 millions d'arbres",
        ),
        ("de le faire , à les lui dire , de Le Havre", "de le faire, à les lui dire, de Le Havre"),
        ("ce est ce arbre , cet chat , ce à quoi", "c'est cet arbre, ce chat, ce à quoi"),
        ("si il a sa amie , si elle veut", "s'il a son amie, si elle veut"),
        ("a -il , est -t-elle , -vous", "a-t-il, est-elle, vous"),
        ("le ou les , de A à Z , d' Hélène", "le ou les, de A à Z, d'Hélène"),
        ("LE AMI DE LE ROI", "L'AMI DU ROI"),
    ],
)
def test_mending(tokens, text):
    assert detokenize([*filter(None, mend(tokens.split(), (), follows))], "fr") == text


def test_a_copy_is_not_mended():
    assert mend(["de", "La", "Ola"], {1, 2}, follows) == ["de", "La", "Ola"]


@pytest.mark.parametrize(
    "text",
    [
        "Qu'a-t-il dit~? Rien~!",
        "Il l'a dit~: «~Donne-le-moi~»~; c'est 3,5~% (ou 10~000~$) de l'«~aide~».",
        "Jusqu'à aujourd'hui~?!",
    ],
)
def test_french_comes_back_from_its_tokens(text):
    assert detokenize(tokenize(glued(text), "fr", 2), "fr") == glued(text)


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("I don't know, and nobody does.", [("n't", "plain"), ("nobody", "plain")]),
        ("It is no longer so", [("no longer", "no longer")]),
        ("We do not go there anymore", [("not anymore", "no longer")]),
        ("Tea without milk", [("without", "privative")]),
        ("No. 5, no matter whether or not", []),
    ],
)
def test_negations(line, found):
    words = tokenize(line.lower(), "en")
    assert [(" ".join(words[j] for j in n.positions), n.kind) for n in negations(words)] == found
