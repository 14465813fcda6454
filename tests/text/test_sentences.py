import re

import pytest
from hypothesis import given, strategies as st

from smt.text.lines import read_lines
from smt.text.sentences import split_sentences

# A bar marks each true boundary.
FRENCH = [
    "Il pleut.|Viens-tu ?|Non !|Bon…|À demain.",
    "M. Côté et Mme Roy ont vu le Dr. Li.|Ils rient.",
    "Il a dit : « Je pars. »|Elle est restée.|« Pourquoi ? »|Personne ne sait.",
    "«\u00a0Je pars\u202f!\u00a0»|L’autre se tait.",
    "« Tu viens ? » demanda-t-il.|Quoi ? dit-elle.",
    'Il a dit " Je pars. "|Elle rit.|" Reste ici. "',
    "Voir l'art. 5 et la p. 12.|J'aime l'art.|Paul aussi.",
    "J.-P. Roy et G. A. Tremblay parlent.|Ils sont aux É.-U.|Nous non.",
    "Des pommes, des poires, etc.|Le reste suit.",
    "Il mesure 3 m.|Paul mesure 1,8 m.|Son nom est sur www.exemple.ca.|2024 arrive.",
    "1. Le comité siège.|2. Il vote.",
    "Il part.|— Déjà ?|— Oui.",
    "Il part (enfin).|(Elle reste.)|E\u0301coutez bien.",
    "Un titre sans point",
    "tu viens ce soir ?|on mange à midi !|super",
]
ENGLISH = [
    "Mr. Smith met Sen. Jones in St. Louis.|They talked.",
    "The U.S. Treasury sold bonds in the U.S.|The price was 99.5.|Nobody minded.",
    'He said, "Go home."|"Why?" she asked.|"Because!"',
    "Acme Inc. Chairman John A. Doe left Acme Inc.|He is 70.",
    "She said no.|We said No. 5 was better.|So did I.|Believe me.|Paul did.",
    "Wait... what?|It ends at 5 p.m. on Jan. 3.|$5 is the fee.",
    "A line that is\nwrapped.|Another\r\none.",
]


@pytest.mark.parametrize(
    ("language", "marked"), [*(("fr", each) for each in FRENCH), *(("en", e) for e in ENGLISH)]
)
@pytest.mark.parametrize("space", [" ", "  ", "\n"])
def test_boundaries(language, marked, space):
    assert split_sentences(marked.replace("|", space), language) == marked.split("|")


def test_blank_text_has_no_sentence():
    assert split_sentences(" \n", "fr") == []


@given(st.text(" \n\u00a0.?!…\"«»()-aMÉ1'"), st.sampled_from(["fr", "en"]))
def test_only_spaces_are_lost(text, language):
    assert " ".join(split_sentences(text, language)).split() == text.split()


def test_treebank_boundaries(data):
    lines = read_lines(data / "ud-french/fr_pud-ud-test.conllu.xz")
    gold = [line.removeprefix("# text = ") for line in lines if re.match("# text = ", line)]
    found = split_sentences(" ".join(gold), "fr")
    assert len(set(found) & set(gold)) >= 0.98 * len(gold)


def test_references_and_streets_end_no_sentence():
    sentences = [
        "Voir le vol. II, la fig. A et la fig. 3 au 12, boul. Saint-Laurent, app. 4.",
        "Il a raté son vol.",
        "L'avion part.",
        "C'est un vol.",
        "M. Roy le dit.",
    ]
    assert split_sentences(" ".join(sentences), "fr") == sentences
