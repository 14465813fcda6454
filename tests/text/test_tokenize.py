import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.text.corpus import FIRST_WORD, Corpus
from smt.text.detokenize import detokenize
from smt.text.normalize import normalize
from smt.text.numbers import english_money, english_number
from smt.text.tokenize import tokenize

TEXT = st.text("abceéÉlLjdqunts 0159'’-.,:?\"«/@$%\u00a0\u202f\u0301\t<>|&", max_size=40)


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("L’été, jusqu'à aujourd'hui.", "L'|été|,|jusqu'|à|aujourd'hui|."),
        (unicodedata.normalize("NFD", "un été"), "un|été"),
        ("Œuvre, CŒUR, sœur, ﬁn, ad\u00admis", "Oeuvre|,|COEUR|,|soeur|,|fin|,|admis"),
        ("«\u00a0Non\u202f!\u00a0»", '"|Non|!|"'),
        ("10 000 et 10\u202f000,5 ou 3,5 %", "10\u00a0000|et|10\u00a0000,5|ou|3,5|%"),
        ("En 1999 200 élus", "En|1999|200|élus"),
        ("Y a-t-il un rendez-vous? Donne-le-moi", "Y|a|-t-il|un|rendez-vous|?|Donne|-le|-moi"),
        ("M. Roy (https://a.ca/b?c=1).", "M.|Roy|(|https://a.ca/b?c=1|)|."),
        ("à jean.roy@exemple.fr, merci…", "à|jean.roy@exemple.fr|,|merci|..."),
        ("<s> NULL & a", "<s>|NULL|&|a"),
    ],
)
def test_french(line, tokens):
    assert tokenize(line, "fr") == tokens.split("|")


def test_english_clitics():
    assert tokenize("I can't see Ann's.", "en") == ["I", "ca", "n't", "see", "Ann", "'s", "."]


@pytest.mark.parametrize(
    "line",
    [
        "Mr. O'Neil didn't pay $10,000.50 (or 3.5%), and said: \"No, thanks.\"",
        "The members' votes aren't in; we'll wait... won't we?",
        "She called it 'odd' and left the U.S.",
        'That was the end of it."',
        "Write to ann@example.org and/or see www.example.org/a-b.",
    ],
)
def test_detokenizing_undoes_tokenizing(line):
    assert detokenize(tokenize(line, "en")) == line


@given(TEXT, st.sampled_from(["fr", "en"]))
def test_no_character_is_lost(line, language):
    expected = normalize(line).replace("''", '"').replace(" ", "")
    assert "".join(tokenize(line, language)).replace("\u00a0", "") == expected


@given(st.lists(TEXT, max_size=5), st.sampled_from(["fr", "en", None]))
def test_a_corpus_has_the_tokens_of_its_lines(lines, language):
    corpus = Corpus.from_lines(lines, language)
    expected = [tokenize(line, language) for line in lines]
    assert list(corpus.sentences()) == expected
    assert list(corpus.lower().sentences()) == [[w.lower() for w in each] for each in expected]


def test_reserved_words_are_ordinary():
    corpus = Corpus.from_lines(["<s> </s> <unk> |||"], "en")
    assert len(corpus.ids) == 4
    assert corpus.ids.min() >= FIRST_WORD


def test_tokenized_text_splits_on_spaces_and_tabs_only():
    assert tokenize("L’a\u00a0b\tc,  d", None) == ["L’a\u00a0b", "c,", "d"]


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("12 500,75", "12,500.75"),
        ("1999", "1999"),
        ("1.250.000", "1,250,000"),
        ("1er", "1st"),
        ("12e", "12th"),
        ("23ème", "23rd"),
        ("2.5", None),
        ("1,2,3", None),
    ],
)
def test_numbers(french, english):
    assert english_number(*tokenize(french, "fr")) == english


def test_money():
    assert english_money(tokenize("12 500,75 $", "fr"), 0) == (2, ["$", "12,500.75"])
    assert english_money(["2,5", "milliards", "de", "dollars"], 0) == (4, ["$", "2.5", "billion"])
    assert english_money(["2", "millions", "de", "chats"], 0) is None
