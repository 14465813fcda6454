import json
import pickle
import unicodedata

import pytest
from hypothesis import example, given, settings, strategies as st

from smt import SmtError
from smt.text.corpus import FIRST_WORD, Corpus
from smt.text.detokenize import Spacing, detokenize, join
from smt.text.normalize import normalize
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


PIECES = (
    "l' qu’ Œ œ U e é \u0301 \u0327 ﬁ ﬃ … . U.S `` '' \" « 10 000 -t-il n't \u00ad \u200b \u200c"
)
PIECES += " \u200d \ufeff \u2066 \u0600 \u1100 \u1161 \u0958 👍 🇫🇷 www.a.ca"
ODD = st.lists(st.sampled_from([*PIECES.split(), *"  \t\n\u00a0\u202f\u3000"]) | st.characters())


def test_offsets_point_into_the_line_as_it_came():
    line = "\ufeff L’œuf\u202f: e\u0301te\u0301\u00ad  ﬁni… 10\u202f000 ''a-t-il''"
    written = "L’|œuf|:|e\u0301te\u0301|ﬁni|…|10\u202f000|''|a|-t-il|''"
    tokens = tokenize(line, "fr")
    assert json.loads(json.dumps(tokens)) == tokens and {*map(type, tokens)} == {str}
    tokens.clear()
    assert [line[a:b] for a, b in pickle.loads(pickle.dumps(tokens)).offsets] == written.split("|")
    assert tokenize("U.S…", "en").offsets == [(0, 4), (3, 4)]
    assert tokenize(" a\u00a0b\t''", None).offsets == [(1, 4), (5, 7)]


@settings(max_examples=300)
@given(ODD.map("".join), st.sampled_from(["fr", "en", "da"]), st.sampled_from([1, 2]))
@example("e\u00ad\u0301 a", "fr", 2)
def test_offsets_hold_each_token_and_leave_out_nothing(line, language, tokenization):
    def letters(text):
        plain = normalize(text, language, tokenization).replace("``", '"').replace("''", '"')
        return unicodedata.normalize("NFD", plain.replace(" ", "").casefold())

    tokens = tokenize(line, language, tokenization)
    offsets, used = tokens.offsets, [k for a, b in tokens.offsets for k in range(a, b)]
    assert offsets == sorted(offsets) and all(a < b for a, b in offsets)
    for token, (a, b) in zip(tokens, offsets, strict=True):
        is_shared = any(used.count(k) > 1 for k in range(a, b))
        assert letters(token) in letters(line[a:b])
        assert is_shared or letters(token) == letters(line[a:b])
    assert not letters("".join(c for k, c in enumerate(line) if k not in used))


def test_reserved_words_are_ordinary():
    corpus = Corpus.from_lines(["<s> </s> <unk> |||"], "en")
    assert len(corpus.ids) == 4
    assert corpus.ids.min() >= FIRST_WORD


def test_tokenized_text_splits_on_spaces_and_tabs_only():
    assert tokenize("L’a\u00a0b\tc,  d", None) == ["L’a\u00a0b", "c,", "d"]


@pytest.mark.parametrize(
    ("language", "line", "released", "second"),
    [
        ("fr", "c’est-à-dire", "c' est-à-dire", "c'est-à-dire"),
        ("fr", "n°5 y'a", "n ° 5 y'a", "n° 5 y' a"),
        ("fr", "1,5-2,5", "1,5-2 , 5", "1,5-2,5"),
        ("fr", "l'U.E et É. Zola", "l' U. E et É . Zola", "l' U.E et É. Zola"),
        ("fr", "हिन्दी", "ह ि न ् द ी", "हिन्दी"),
        ("fr", "🇫🇷🇩🇪👏🏾", "🇫 🇷 🇩 🇪 👏 🏾", "🇫🇷 🇩🇪 👏🏾"),
        ("en", "anti-U.S. U.N.-led", "anti-U . S. U.N. - led", "anti-U.S. U.N.-led"),
        ("en", "the U.S.'s Cæsar", "the U.S. ' s Caesar", "the U.S. 's Caesar"),
    ],
)
def test_the_second_tokenization_mends_the_first(language, line, released, second):
    assert tokenize(line, language, 1) == released.split()
    assert tokenize(line, language) == second.split()


def test_other_languages_get_no_french_or_english_rules():
    assert tokenize("Ærø's l'œil, می\u200cروم", "da", 2) == ["Ærø's", "l'œil", ",", "می\u200cروم"]


@given(st.text(), st.sampled_from(["fr", "en", "hi"]))
def test_the_second_tokenization_loses_no_character(line, language):
    expected = normalize(line, language, 2).replace("``", '"').replace("''", '"')
    assert "".join("".join(tokenize(line, language, 2)).split()) == "".join(expected.split())


@given(st.text("a\u0301\u0323\u0344\u0f73\u0f71\u093f", min_size=40))
def test_piles_of_marks_are_composed_as_nfc_would(marks):
    line = "e" * 500 + marks.replace("a", "", 5) * 3
    assert normalize(line) == unicodedata.normalize("NFC", line)


def test_a_corpus_remembers_its_tokenization():
    corpus = Corpus.from_lines(["C'est-à-dire", "non"], "fr").select(slice(1)).lower()
    assert (corpus.tokenization, list(corpus.sentences())) == (2, [["c'est-à-dire"]])
    assert Corpus.from_lines(["non"], "fr", 1).tokenization == 1
    assert Corpus.from_lines(["non"], None, 2).tokenization is None
    with pytest.raises(SmtError, match="no tokenization 3"):
        tokenize("non", "fr", 3)


def test_given_spacing_overrides_the_usual():
    tokens = ["a", "<b>", '"', "b", "</b>", "/", "c", ":", "d", "."]
    spacing = {1: Spacing(None, False), 2: Spacing(None, False), 4: Spacing(False, None)}
    spacing |= {5: Spacing(True, True), 7: Spacing(False, False)}
    assert join(tokens, spacing) == 'a <b>"b</b> / c:d.'
