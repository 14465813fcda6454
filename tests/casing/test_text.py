import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.casing.tags import AUC, CAP, LOC, MXC, PNC, lower, spell, tag_of
from smt.casing.text import CaseText, pieces_of
from smt.text.corpus import Corpus


@pytest.mark.parametrize(
    ("words", "tag"),
    [
        ("house été 3rd 's", LOC),
        ("House Été I Q3 5G", CAP),
        ("NATO U.S. AT&T ÉTÉ", AUC),
        ("McDonald iPhone O'Neil Ph.D. MPs", MXC),
        (", 1987 3.5 中", PNC),
    ],
)
def test_a_tag_is_read_and_written_back(words, tag):
    for word in words.split():
        assert tag_of(word) == tag
        assert spell(word.lower(), tag, word) == spell(word.upper(), tag, word) == word


def test_unseen_mixed_forms_are_guessed():
    guesses = [spell(word, MXC) for word in ("mctavish", "o’leary", "etfs ", "zorglub")]
    assert guesses == ["McTavish", "O’Leary", "ETFs ", "Zorglub"]


def test_letters_without_a_one_for_one_capital_stay():
    assert spell("straße ﬁn µ", AUC) == "STRAßE ﬁN µ"
    assert lower("İSTANBUL") == "İstanbul"


@given(st.text() | st.text("an't.-&@\"` \t\u0301\u00ad9"))
def test_the_pieces_add_up_to_the_line(line):
    assert "".join(pieces_of(line)) == line.lstrip()


def words(text):
    return [" ".join(sentence) for sentence in text.words.sentences()]


def test_raw_text_in_any_case_and_tokens_give_the_same_words():
    line = "Mr. O’Neil didn't say \"U.S. small-talk\" - he said AT&T's 3.5% (or so)."
    expected = ["mr o'neil did n't say `` u.s small - talk \" -- he said at&t 's 3.5 % ( or so ) ."]
    for variant in line, line.lower(), line.upper():
        assert words(CaseText.from_lines([variant])) == expected
    assert words(CaseText.from_corpus(Corpus.from_lines([line], "en"))) == expected


@pytest.mark.parametrize(
    ("line", "firsts"),
    [
        ('"well," he said. we left! why? no idea', "well we why no"),
        ("mr. j. smith of the u.s. army paid 3.5 ... more", "mr"),
        ('"why?" he asked. "it is late." then he left', "why it then"),
        ("15 people came", "15"),
        ("...", ""),
    ],
)
def test_first_words(line, firsts):
    text = CaseText.from_lines([line, ""])
    assert text.words.vocabulary.decode(text.words.ids[text.first]) == firsts.split()


def test_only_a_quote_may_precede_a_forced_capital():
    text = CaseText.from_lines(['"yes', "(a) no", "so"])
    assert text.words.vocabulary.decode(text.words.ids[text.needs_capital]) == ["yes", "so"]


def test_headings():
    headings = ["ORAL QUESTIONS", "HEALTH", "THE VOTE IS CLOSED.", "Business of the House"]
    body = ["OK.", "Mr. Jean Roy (Hull, Lib.):", "He joined NATO", "Yes", "", "Thank you, Mary."]
    found = CaseText.from_lines(headings + body).headings()
    assert np.flatnonzero(found).tolist() == list(range(len(headings)))


@pytest.mark.parametrize("second", ['" he said " no', ") he said"])
def test_a_line_has_the_same_sentences_whatever_line_came_before(second):
    alone, after = CaseText.from_lines([second]), CaseText.from_lines(["it ends.", second])
    assert after.words.lengths.tolist() == [3, *alone.words.lengths.tolist()]
