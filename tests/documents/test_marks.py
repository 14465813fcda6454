"""Marks in a sentence, with HTML as the easiest way to write them."""

import re

import pytest
from hypothesis import given, strategies as st
from lxml import etree

from smt import Translator
from smt.base.errors import InputError, LineError, SmtWarning
from smt.documents import translate_html
from smt.documents.formats import markdown
from smt.text.segment import Document, Mark, Segment
from tests.documents.doubles import by, lines_of, shout


@pytest.mark.parametrize(
    "french, line, answer, english",
    [
        (
            "Le <b>chat</b> noir",
            "Le <1>chat</1> noir",
            "The black <1>cat</1>",
            "The black <b>cat</b>",
        ),
        ("Le<b> chat </b>dort", "Le <1>chat</1> dort", "A <1>cat</1> naps", "A <b>cat</b> naps"),
        ("<b><i>Il dort.</i></b>", "Il dort.", "He naps.", "<b><i>He naps.</i></b>"),
        (
            "Au XIX<u>e</u> siècle",
            "Au <1>XIXe</1> siècle",
            "In <1>19th</1> c.",
            "In 19<u>th</u> c.",
        ),
        ("Le 1<u>er</u> mai", "Le <1>1er mai</1>", "On <1>May 1</1>", "On May 1<u></u>"),
        ("<b>L</b>e chat", "<1>Le</1> chat", "<1>The</1> cat", "<b>T</b>he cat"),
        ("Un ch<b>at noir</b>", "Un <1>chat noir</1>", "A <1>black cat</1>", "A <b>black cat</b>"),
        ("Du H<u>2</u>O pur", "Du <1>H2O</1> pur", "Pure <1>H2O</1>", "Pure H<u>2</u>O"),
        (
            "Il dort<u>1</u> ici",
            "Il dort<1></1> ici",
            "He naps<1></1> here",
            "He naps<u>1</u> here",
        ),
        ("Tapez <code>le</code>.", "Tapez {1}.", "Type {1}.", "Type <code>le</code>."),
        ("Il dort<br>ici", "Il dort <1/> ici", "He naps <1/> here", "He naps<br>here"),
        (
            "Un &lt;1> <b>mot</b>",
            "Un <1> <2>mot</2>",
            "A <1> <2>word</2>",
            "A &lt;1&gt; <b>word</b>",
        ),
        ("En m<u>2</u> nets", "En <1>m</1> nets", "In net <1>m</1>", "In net m<u>2</u>"),
        (
            "À <code>h</code>:<code>m</code>s ici",
            "À {1} ici",
            "At {1}",
            "At <code>h</code>:<code>m</code>s",
        ),
    ],
)
def test_a_sentence_goes_whole_and_its_marks_come_back(french, line, answer, english):
    assert translate_html(french, by({line: answer})) == english


def test_sentences_are_found_through_the_marks():
    page = (
        "Il dort <b>ici. Elle</b> lit.<sup>2</sup> Oui<br>Non <i>merci</i><i>Accueil</i>. Oui<br>12"
    )
    assert lines_of(page, "a.html") == [
        "Il dort <1/>ici.",
        "Elle<1/> lit.",
        "Oui",
        "Non <1>merci</1>",
        "Accueil<1/>.",
    ]


WORDS = st.sampled_from(
    [
        *[
            "le",
            "chat",
            "Il",
            "l'",
            "1",
            "er",
            "000",
            "mai",
            "€",
            ".",
            ",",
            "«",
            "»",
            "(",
            ")",
            "{1}",
            "œ",
        ],
        " ",
        " ",
        " ",
        "<br/>",
    ]
)
TREES = st.recursive(
    st.lists(WORDS, max_size=5).map("".join),
    lambda inner: (
        st.lists(inner, max_size=4).map("".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["b", "i", "code"]), inner)
    ),
    max_leaves=10,
)


def tree(text):
    root = etree.fromstring(f"<p>{text}</p>")
    return sorted(each.tag for each in root.iter()), "".join("".join(root.itertext()).split())


@given(TREES)
def test_any_nesting_keeps_its_elements_and_its_text(page):
    assert translate_html(page, list) == page
    (tags, text), (old_tags, old_text) = tree(translate_html(page, shout)), tree(page)
    assert tags == old_tags and sorted(text.lower()) == sorted(old_text.lower())


def test_a_sentence_that_cannot_be_translated_is_named_by_its_place():
    def refuse(lines):
        raise LineError(2, "too long")

    with pytest.raises(InputError, match="line 3: too long"):
        translate_html("<p>Oui\n<p>Oui\n<p>Non", refuse)


@pytest.mark.parametrize(
    "answer, english, warning",
    [
        ("A </1>word<1>", "A word<b></b>", "line 2: formatting or a link may be on the wrong"),
        ("A word", "Un <b>mot</b>", "line 2: not translated: its translation lost"),
        ("A <1>big</1> <1>word</1>", "Un <b>mot</b>", "line 2: not translated"),
    ],
)
def test_marks_that_go_astray_are_warned_of(answer, english, warning):
    with pytest.warns(SmtWarning, match=warning):
        page = translate_html("\n<p>Un <b>mot</b>", by({"Un <1>mot</1>": answer}))
    assert re.sub("</?span.*?>", "", page) == f"\n<p>{english}"


FRENCH = "Le chat est dans la maison et il ne veut pas que nous le prenions avec nous."


@pytest.mark.parametrize(
    "segments, lines",
    [
        ([("fr", [FRENCH]), ("en-GB", ["The chair"]), ("de", ["Der Rat"])], [FRENCH]),
        ([("en", [FRENCH]), ("en", ["Oui"])], [FRENCH, "Oui"]),  # wrongly tagged throughout
        (
            [("fr", [FRENCH]), ("en", ["Il pleut ici"]), ("en", ["The car"])],
            [FRENCH, "Il pleut ici"],
        ),
        ([("fr", [FRENCH]), ("en", ["Le chat dort"]), ("en", ["Pain"])], [FRENCH, "Le chat dort"]),
        ([("en", ["Bonjour"])], ["Bonjour"]),
        ([(None, ["Il aime le mot ", ("en", "chair"), "."])], ["Il aime le mot <1>{2}</1>."]),
    ],
)
def test_text_in_another_language_is_left_unless_its_tag_is_wrong(segments, lines, monkeypatch):
    def pieces(parts):
        for part in parts:
            if isinstance(part, str):
                yield part
            else:
                yield from (Mark("open", "", 1, part[0]), part[1], Mark("close", "", 1))

    found = [Segment(list(pieces(parts)), 1, language=tag) for tag, parts in segments]
    monkeypatch.setattr(markdown, "read", lambda _: Document(found, bytes))
    assert lines_of("", "a.md") == lines


def test_marks_follow_the_links_of_the_real_translator():
    translate = Translator().translate_lines
    page = (
        "<p>J'ai une <b>voiture</b> <i>rouge</i><sup>1</sup>.<p>Il boit de <u>l'</u>eau."
        "<p>Je <b>ne</b> veux <i>pas</i> partir<u>, dit-il</u>."
    )
    _, car, water, refusal = translate_html(page, translate).split("<p>")
    assert car.endswith(" <i>red</i> <b>car</b><sup>1</sup>.")
    assert re.sub("</?.>", "", water + refusal) == "".join(
        translate(["Il boit de l'eau.", "Je ne veux pas partir, dit-il."])
    )
