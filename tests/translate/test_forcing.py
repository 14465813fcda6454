"""Forced decoding, against trying every derivation; and the search graph."""

import re

import numpy as np
import pytest

from smt import SmtError, Translator
from smt.translate.forcing import FORCED_BEAM
from tests.search.steps import all_steps, rescore
from tests.search.test_search import derivations

AWKWARD = [
    "Le chat ne voit pas le taux d'intérêt de Zorglub, mais Marie refuse 12 345,50 $.",
    "• Marie aime <b>la maison bleue</b> à www.Exemple.fr 😀",
    "« LE CHAT » voit {name} le 3 mars 1987 à 14 h 30, etc.",
    "<br>",
    "",
]


@pytest.fixture(scope="module", params=["paper", "best"])
def translator(request, toy_model):
    return Translator(toy_model, preset=request.param)


@pytest.fixture(scope="module", params=["paper", "best"])
def plain(request, plain_model):
    return Translator(plain_model, preset=request.param)


@pytest.mark.parametrize("line", ["la maison bleue", "ne voit pas", "à Paris Quux"])
def test_it_finds_the_best_derivation_of_each_english_and_of_no_other(plain, line):
    translator = plain
    decoder, (source,) = (
        translator.pipeline.with_search(beam=FORCED_BEAM).decoder,
        translator.pipeline.analyze([(1, line)]),
    )
    printed = {id(step): (step, words) for step, words, _ in all_steps(decoder, source)}
    best = {}
    for steps in derivations([step for step, _ in printed.values()], len(source.words)):
        english = " ".join(word for step in steps for word in printed[id(step)][1])
        keeps_negation = "pas" not in line or any(
            "not" in printed[id(s)][1] and 1 not in s.french[-1:] for s in steps
        )
        if 2 * sum(not step.english for step in steps) <= len(source.words) and keeps_negation:
            h = rescore(decoder, source, steps)
            score = sum(weight * h[name] for name, weight in translator.weights.items())
            best[english] = max(score, best.get(english, -np.inf))
    assert len(best) > 2
    for english in sorted(best, key=best.get, reverse=True)[:: len(best) // 15 + 1]:
        assert translator.force(line, english).score == pytest.approx(best[english], abs=2e-3)
        for other in f"{english} the", english.partition(" ")[2], english.replace(" ", "", 1):
            assert other in best or translator.force(line, other) is None


@pytest.mark.parametrize("line", AWKWARD)
def test_whatever_the_search_says_can_be_forced(translator, line):
    for found in next(translator.search([line], 3)):
        forced = translator.force(line, found.text)
        assert (forced.text, forced.english) == (found.text, found.english)
        assert forced.score > found.score - 1e-3
        assert translator.force(line, f"{found.text} xyzzy") is None


def test_it_follows_the_given_case_and_clitics_and_explains_a_loser():
    translator, line = Translator(), "Je ne sais pas."
    forced = translator.force(line, "i DON’T know .")
    assert (forced.text, forced.english) == ("i DON’T know .", ["i", "DO", "N'T", "know", "."])
    *_, loser = next(translator.search([line], 5))
    phrases = translator.explain(translator.force(line, loser.text)).phrases
    assert [word for phrase in phrases for word in phrase.english] == loser.english
    assert translator.force(line, "") is None
    assert translator.force("Des pommes, etc.", translator.translate("Des pommes, etc."))


def test_long_input_is_refused(translator):
    for call in (
        lambda: translator.force("chat " * 501, "cat"),
        lambda: translator.force("chat", "," * 501),
        lambda: translator.search_graph("chat " * 501),
    ):
        with pytest.raises(SmtError, match=r"500 .*split it"):
            call()


def test_the_graph_holds_the_search(plain):
    translator, line = plain, "Le chat ne voit pas la maison bleue de Zorglub."
    graph, [found] = translator.search_graph(line), translator.search([line], 5)
    assert graph.french == [token.lower() for token in found[0].french]
    assert [w for h in graph.path() for w in h.english] == [w.lower() for w in found[0].english]
    assert graph.path()[-1].score == pytest.approx(found[0].score, abs=1e-3)
    assert all(0 < len(stack) <= translator.beam for stack in graph.stacks)

    arcs = {}
    for h in graph.hypotheses[1:]:
        old = graph.hypotheses[h.previous]
        new = [w for w, a, b in zip(graph.french, old.coverage, h.coverage, strict=True) if a != b]
        assert (old.fate, new) == ("kept", list(h.french))
        assert (h.fate == "recombined") == (h.winner is not None)
        winner = graph.hypotheses[h.winner or h.number]
        assert winner.winner is None and winner.coverage == h.coverage and winner.score >= h.score
        arcs.setdefault(h.previous, []).append((h.english, winner.number, h.score - old.score))

    def best_score(node, words):
        scores = [0.0] if not words and "0" not in graph.hypotheses[node].coverage else [-np.inf]
        for english, following, gain in arcs.get(node, ()):
            if words[: len(english)] == english:
                scores.append(gain + best_score(following, words[len(english) :]))
        return max(scores)

    for each in found:  # so it is a lattice of the n-best list
        words = tuple(word.lower() for word in each.english)
        assert best_score(0, words) == pytest.approx(each.score, abs=1e-3)


def test_the_command_writes_dot_in_which_text_stays_text(smt, toy_model):
    line = 'le " chat \\N & ]; }'
    out = smt("translate", "-m", toy_model, "--beam", 3, "--format", "dot", stdin=f"{line}\n\n").out
    translator = Translator(toy_model, beam=3)
    graph = translator.search_graph(line)
    assert out == graph.to_dot() + translator.search_graph("").to_dot()
    bare = re.sub(r'"(?:[^"\\]|\\["\\n])*"', "", graph.to_dot())
    assert not set(bare) & set('"\\&') and bare.count("{") == bare.count("}")
    assert bare.count("->") == len(graph.hypotheses) - 1
    refused = smt("translate", "-m", toy_model, "--format", "dot", stdin="le\n" + "le " * 501)
    assert refused.code and "line 2: a search graph" in refused.err
