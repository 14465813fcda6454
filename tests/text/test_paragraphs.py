import textwrap

import pytest
from hypothesis import given, strategies as st

from smt.text.paragraphs import MAX_PARAGRAPH, join_lines

PROSE = (
    "Le conseil a reçu M. Roy, maire de Paris, le 3 mai. Il a dit : « Nous viendrons demain ! » "
    "La séance a duré trois heures. Personne ne voulait partir avant le vote sur le budget. Marie "
    "Tremblay a pris la parole. Elle a remercié Jean et Paul."
)


def paragraphs(text, size=1000):
    lines = text.split("\n")
    blocks = (lines[n : n + size] for n in range(0, len(lines), size))
    return [each.lead + each.text for block in join_lines(blocks) for each in block]


def test_wrapping_is_undone_at_every_width():
    for width in range(20, 130):
        wrapped = textwrap.fill(PROSE, width)
        assert paragraphs(f"{wrapped}\n\n\n{wrapped}", 3) == [PROSE, "", "", PROSE]


@pytest.mark.parametrize(
    "text",
    [
        f"Compte rendu\n{PROSE}\n{PROSE}",
        "Il faut :\n- un chat\n- un chien\n\n1. Voir\n2. Partir\n* * *",
        "# Titre\nIl pleut.\n   Il neige.",
        "— Qui est là ?\n— Moi.",
        "Jean Roy\nDirecteur général\n1200, boul. Saint-Laurent\nMontréal (Québec)  H2X 2S5",
        "Dupont S.A.\nService des ventes,\n12, rue des Lilas,\n75011 Paris.",
        "Marie Roy\nrue de la Loi 16\nmarie@exemple.be",
        f"Madame,\n{PROSE[:70]} :\nMarie Roy\nDirectrice",
    ],
)
def test_the_authors_breaks_stay(text):
    assert paragraphs(text) == text.split("\n")


@pytest.mark.parametrize(
    "word",
    [
        "gouver|nement",
        "DÉVELOP|PEMENT",
        "mais|on",
        "servi|ce",
        "œno|logie",
        "Mont|réal",
        "peut-|être",
        "est-|ce",
        "avez-|vous",
        "a-|t-il",
        "Jean-|Paul",
        "grand-|mère",
        "COVID-|19",
    ],
)
def test_a_word_broken_at_the_margin_keeps_only_its_own_hyphen(word):
    broken = word.replace("-|", "|").replace("|", "-\n")
    expected = f"Voici le {word.replace('|', '')} à l'article 12. Voilà."
    assert paragraphs(f"Voici le {broken} à l'article\n12. Voilà.") == [expected]


def test_an_endless_paragraph_is_cut():
    found = paragraphs("Il pleut sur la ville.\n" * 10_000)
    assert max(map(len, found)) < 1.1 * MAX_PARAGRAPH
    assert " ".join(found).count("ville") == 10_000


@given(st.text("aB1. \n-»#\t\u00a0", max_size=60), st.integers(1, 3))
def test_only_spaces_change(text, size):
    assert "".join("".join(paragraphs(text, size)).split()) == "".join(text.split())
    assert paragraphs(text, size) == paragraphs(text)
