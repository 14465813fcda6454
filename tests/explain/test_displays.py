"""What a notebook shows."""

import re

import numpy as np
import pytest
from hypothesis import given, strategies as st
from lxml import html

from smt import ContextFeature, Explanation, Inflection, Swap, Translation, WordChoice, WordReport
from smt.align import Links, draw_links
from smt.maxent import Events, select
from smt.text import Corpus

MARKUP = '<script>alert("&lt;$x$")</script>'


def shown(value):
    return html.fragment_fromstring(value._repr_html_(), create_parent="div")


def rows(tree):
    return [[cell.text_content() for cell in row] for row in tree.iter("tr")]


def translation(french, english, links, swaps=()):
    features, segments = {"lm": -1.0}, [len(french)]
    text = " ".join(english)
    return Translation(text, -1.0, features, french, english, links, [], segments, list(swaps))


def displays():
    feature = ContextFeature(MARKUP, "next", MARKUP, 1.0, 0.5)
    found, text = translation([MARKUP], [MARKUP], [(0, 0)]), Corpus.from_tokens([[MARKUP]])
    yield found
    words, changes = (
        [WordChoice(MARKUP, [MARKUP], 0.1, [feature])],
        [Inflection(0, MARKUP, MARKUP, 0.9)],
    )
    words[0].regular = [MARKUP]
    yield Explanation(found, {"lm": 1.0}, words, regular=[MARKUP], inflections=changes)
    yield WordReport(MARKUP, {MARKUP: 1.0}, [0.0, 1.0], [feature])
    yield draw_links(text, text, Links.from_pairs([[(0, 0)]]), [0])


@pytest.mark.parametrize("value", list(displays()), ids=lambda value: type(value).__name__)
def test_text_stays_text_and_style_stays_in_the_cell(value):
    tree = shown(value)
    style, body = tree
    assert MARKUP in body.text_content() and not tree.findall(".//script")
    assert "mathjax_ignore" in body.classes
    selectors = re.findall(r"([^{}]+){", re.sub(r"\(.*?\)", "", style.text))
    assert all(each.split()[0] == ".smt" for rule in selectors for each in rule.split(","))


@given(st.data(), st.integers(0, 7), st.integers(0, 7))
def test_a_drawing_in_pieces_has_every_word_and_link(data, J, I):
    cells = [(j, i) for j in range(J) for i in range(I)]
    links = sorted(data.draw(st.sets(st.sampled_from(cells), max_size=6))) if cells else []
    french, english = [f"f{j}" for j in range(J)], [f"e{i}" for i in range(I)]
    swaps = [Swap(data.draw(st.integers(0, J - 3)), 0.5, True)] if J > 2 else []
    tree, words, drawn = shown(translation(french, english, links, swaps)), [], []
    for piece in tree.iter("svg"):
        above = {t.get("x"): t.text for t in piece.findall("text") if t.get("class") != "swap"}
        words += [*above.values(), *(group[-1].text for group in piece.iter("g"))]
        drawn += [(above[l.get("x1")], l.getparent()[-1].text) for l in piece.iter("line")]
    assert sorted(words, key=lambda word: word[0]) == english + french
    assert sorted(drawn) == [(french[j], english[i]) for j, i in links]
    assert len(tree.findall(".//path")) == len(swaps)


def test_a_monotone_drawing_may_wrap_after_any_word():
    found = translation(list("abc"), list("xyz"), [(0, 0), (1, 1), (2, 2)])
    assert len(shown(found).findall(".//svg")) == 3


def test_links_show_the_first_pairs_by_position():
    tree = shown(Links.from_pairs([[(0, 1), (1, 0)], [], [(3000, 3000)]] + [[]] * 50))
    assert rows(tree) == [["", "0", "1"], ["0", "", "●"], ["1", "●", ""]]
    assert "3 links in 53 pairs" in tree.text_content() and len(tree.findall(".//h2")) == 6


def test_a_selection_shows_its_trace():
    events = Events.from_matrix(np.array([[0], [0], [0], [1]]), np.array([1, 1, 1, 0]), 2, 2)
    selection = select(events, events)
    tree, figures = shown(selection), [selection.gains[0], *[selection.training[1]] * 2]
    assert rows(tree)[1] == ["1", "0", "1", *(f"{each:.4f}" for each in figures), "yes"]
    assert len(tree.findall(".//polyline")) == 2
    assert len(rows(shown(select(events, max_features=0)))) == 1
