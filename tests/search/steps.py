"""A sentence's options as plain steps, and every feature of a path by the scorers' formulas."""

import pytest

from tests.search.formulas import FORMULAS, Path, Step


def all_steps(decoder, source):
    """Each option by its number: as the scorers see it, and as the words and links it prints."""
    options, rules = decoder.options(source)
    for option in options:
        start, english = int(option["start"]), option["english"][: option["length"]]
        french = [j for j in range(start, option["end"]) if option["covers"] >> (j - start) & 1]
        bits = list(enumerate(option["linked"][: len(english)]))
        links = [(j, i) for j in french for i, linked in bits if linked >> (j - start) & 1]
        step = Step(tuple(french), tuple(english.tolist()), links, option["fixed"] >= 0)
        if step.is_fixed:
            rule = rules[option["fixed"]]
            yield step, rule.rendering.words, rule.links(0)
        else:
            yield step, tuple(decoder.parts.english.decode(english)), links


def rescore(decoder, source, steps):
    path, features = Path.of(source.sentence.french, steps), {}
    for name, scorer in decoder.used.items():
        if scorer.tables.features:
            values = FORMULAS[name](decoder.parts, path, source.sentence.columns[name])
            features.update(zip(scorer.tables.features, map(float, values), strict=True))
    return features


def check_against_formulas(decoder, source, weights):
    source = source.settled(decoder)  # the attempt whose options the derivations refer to
    options = list(all_steps(decoder, source))
    derivations = source.decode(decoder, 8)
    for derivation in derivations:
        steps, english, links = [], [], []
        for step, words, own_links in (options[o] for o in derivation.options):
            links += [(j, len(english) + i) for j, i in own_links]
            english += words
            steps.append(step)
        assert (derivation.english, sorted(derivation.links)) == (english, sorted(links))
        expected = rescore(decoder, source, steps)
        found = dict(zip(decoder.names, derivation.features, strict=True))
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=2e-3)
        total = sum(weights[name] * expected[name] for name in weights)
        assert derivation.score == pytest.approx(total, abs=5e-3)
        covered = sorted(j for step in steps for j in step.french)
        assert covered == list(range(len(source.words)))
    return derivations
