from collections import Counter

import pytest

from scripts.bundling import cleaning, text
from scripts.bundling.spelling import lost_ligatures, respellings
from scripts.bundling.words import count_words, replace_words


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("par écrit. - (IT) J' aime ce texte de M. Rossi.", "I like Mr Rossi' s text."),
        (". - J’aime ce texte de M. Rossi.", "(IT) in writing. - I like Mr Rossi’s text."),
        (
            "(DE) Monsieur le Président, chers collègues, j'aime ce texte de M. Rossi.",
            "- Mr President, ladies and gentlemen, I like Mr. Rossi's text.",
        ),
    ],
)
def test_notes_addresses_and_stray_spaces_go(french, english):
    pairs = cleaning.speeches(cleaning.tidied([(french, english)]))
    assert list(cleaning.without_addresses(pairs, keep_some=False)) == [
        ("J'aime ce texte de M. Rossi.", "I like Mr. Rossi's text.")
    ]


def test_headings_names_and_calls_are_no_speeches():
    sentence = "Le pont - le plus vieux - est fermé."
    lines = ["Oui.", "LE PRIX DU PAIN ET DU LAIT.", "M. Paul Roy (Laval, Lib.):", sentence]
    lines.append("(La séance est levée à midi.)")
    assert list(cleaning.speeches((line, "x") for line in lines)) == [(sentence, "x")]


def test_english_typography_is_the_hansards():
    pair = "Il dit « non » à 10 000 voisins.", "He says 'no' to 10 000 of the farmers' sons."
    assert next(cleaning.tidied([pair]))[1] == 'He says "no" to 10,000 of the farmers\' sons.'


def test_repeats_go_whatever_their_digits():
    pairs = [("Page 12", "Page 12"), ("page 47", "page 47"), ("Page 12", "Sheet 12")]
    assert cleaning.without_repeats(pairs) == pairs[::2]


def test_thinning_drops_pet_words_but_no_rare_word():
    pairs = [(f"le {word} {n}", "") for word in ("rapporteur", "chat") for n in range(50)]
    pairs.append(("le rapporteur zélé", ""))
    own, others = Counter(le=9000, rapporteur=5000, chat=50), Counter(le=9000, chat=5000)
    assert cleaning.thinned(pairs, 0.5, own, others) == pairs[50:]


def test_spellings_follow_the_counts():
    british = Counter(programme=90, program=2, organise=9, four=50, promise=40, tokenise=1)
    british += Counter({"for": 900, "tokenisation": 1, "colour": 9, "prise": 1, "prize": 30})
    standard = Counter(program=80, programme=1, organize=7, four=40, promise=30, colour=8)
    standard += Counter({"for": 800, "prize": 20})
    assert respellings(british, standard) == {
        "programme": "program",
        "organise": "organize",
        "tokenise": "tokenize",
        "tokenisation": "tokenization",
    }
    assert respellings(Counter(color=5), standard) == {"color": "colour"}


def test_a_lost_ligature_is_put_back_unless_that_changes_a_real_word():
    damaged = ["Tous mes vux sur l'Uvre.", "Ma soeur."]
    new = lost_ligatures(count_words(damaged), Counter(voeux=9, oeuvre=9, soeur=9, sur=900))
    assert replace_words(damaged, new) == ["Tous mes voeux sur l'Oeuvre.", "Ma soeur."]


def test_joined_sides_stay_in_step_with_repeats_together(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 2)
    for n, source in enumerate(text.SOURCES, 3):
        for language in ("fr", "en"):
            lines = "".join(f"{source.name} {k}\n" for k in range(n))
            (tmp_path / f"{source.name}.{language}").write_text(lines)
    text.join(tmp_path)
    joined = (tmp_path / "train.fr").read_text()
    assert joined == (tmp_path / "train.en").read_text()
    assert "tatoeba 4\n" * 3 in joined and joined.count("europarl 3\n") == 1
