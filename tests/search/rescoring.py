"""Every feature of a derivation, worked out from whole sentences without the search's scorers."""

from collections import Counter
from math import log, prod
from typing import NamedTuple

import numpy as np

from smt.base.lookup import mix
from smt.channel.lexicon import NULL_WORD
from smt.phrases.context import extend_key
from smt.phrases.table import COUNT_OF_CODE, DISCOUNT, ROOT, child
from smt.scorers.negation import english_negations
from smt.search.records import MAX_WORDS
from smt.text.corpus import FIRST_WORD, UNKNOWN

ORIENTATIONS = ("monotone", "swap", "apart")


class Step(NamedTuple):
    french: tuple
    english: tuple
    links: tuple  # (French position, index into `english`)
    fixed: object  # None if the models supplied the English


def all_steps(decoder, source):
    """Each of the sentence's translation options, by its number."""
    options, fixed = decoder._options(source, decoder._workspace(len(source.words)))
    steps = []
    for option in options:
        start, n = int(option["start"]), int(option["length"])
        french = tuple(
            j for j in range(start, option["end"]) if option["covers"] >> (j - start) & 1
        )
        if option["spelling"] >= 0:
            phrase = fixed[option["spelling"]]
            steps.append(Step(french, phrase.english, tuple(phrase.links(0)), phrase))
        else:
            words = tuple(decoder.models.english.decode(option["english"][:n]))
            links = [
                (j, i) for j in french for i in range(n) if option["linked"][i] >> (j - start) & 1
            ]
            steps.append(Step(french, words, tuple(links), None))
    return steps


def rescore(models, names, source, steps):
    french = source.sentence.french.tolist()
    english, links, owner = [], [], []
    for s, step in enumerate(steps):
        assert len(step.english) <= MAX_WORDS
        own = (
            step.links if step.fixed is None else [(j, len(step.english) - 1) for j in step.french]
        )
        links += [(j, len(english) + i) for j, i in own]
        english += [models.english.id(word.lower()) for word in step.english]
        owner += [s] * len(step.english)
    h = Counter(words=len(english), lm=models.lm.log_probabilities(english).sum())
    if "context" in names:
        h["context"] = sum(
            models.word_models.log_ratio(english[i], french[j], english[:i], english[i + 1 :])
            for j, i in links
        )
    _interchange(h, source, steps, links)
    if "distortion" in names:
        _channel(h, models, french, english, links, steps)
    else:
        _phrases(h, models, french, steps)
        _order(h, models, french, source, steps)
        _french_context(h, models, source, english, links)
        h["class_lm"] = models.class_lm.lm.log_probabilities(models.class_lm.symbol[english]).sum()
        h["operation_lm"] = _operations(models.operation_lm, french, english, links, steps, owner)
        h["dropped_content"] = np.delete(source.sentence.has_content, [j for j, _ in links]).sum()
        said = english_negations(models.english)[english].sum()
        h["negation"] = -max(source.sentence.negates.sum() - said, 0)
    return {name: float(h[name]) for name in names}


def _channel(h, models, french, english, links, steps):
    generator = dict(links)
    a = [generator.get(j, -1) for j in range(len(french))]
    h.update(models.channel.log_terms(french, english, a))
    # A copied word has probability 1, so take its own terms back out.
    for step in steps:
        if step.fixed is not None:
            *inserted, e = (models.english.id(word.lower()) for word in step.english)
            t, n = models.channel.lexicon.translations(e), models.channel.model4.fertility
            h["translation"] -= sum(log(t[french[j]]) for j in step.french)
            h["fertility"] -= n[e, len(step.french)]
            h["insertion"] -= sum(n[z, 0] for z in inserted)


def _interchange(h, source, steps, links):
    turn = {j: s for s, step in enumerate(steps) for j in step.french}
    first = dict(sorted(links, reverse=True))
    for right, log_odds in enumerate(source.sentence.interchange):
        if log_odds and turn[right] != turn[right - 2]:
            h["interchange"] += log_odds * (turn[right] < turn[right - 2])
        elif log_odds and right in first and right - 2 in first:
            h["interchange"] += log_odds * (first[right] < first[right - 2])


def _find_pair(models, french, step):
    table, node = models.phrases, ROOT
    for j in step.french:
        node = child(table, node, french[j])
    wanted = models.english.encode(step.english).tolist()
    for pair in range(table.first_pair[node], table.first_pair[node + 1]):
        if (
            table.english[table.first_english[pair] : table.first_english[pair + 1]].tolist()
            == wanted
        ):
            return node, pair, wanted
    raise AssertionError(f"{step} is not in the table")


def _t(lexicon, f, e):
    """t(f|e) and t(e|f) from the counts."""
    row = slice(lexicon.offsets[f], lexicon.offsets[f + 1])
    count = lexicon.counts[row][lexicon.english[row] == e].sum()
    (f_links, f_spare, f_share), (e_links, e_spare, e_share) = (
        lexicon.french_totals[f].tolist(),
        lexicon.english_totals[e].tolist(),
    )
    seen = max(count - 0.5, 0)
    return (seen + e_spare * f_share) / e_links, (seen + f_spare * e_share) / f_links


def _mean(values):
    return sum(values) / len(values)


def _phrases(h, models, french, steps):
    table = models.phrases
    for step in steps:
        if step.fixed is not None:
            h["copied"] += 1
            continue
        node, pair, english = _find_pair(models, french, step)
        count = COUNT_OF_CODE[table.pair_count[pair]]
        for name, total in (("f_e", table.english_count[pair]), ("e_f", table.french_count[node])):
            h[f"phrase_{name}"] += log((count - DISCOUNT) / max(count, COUNT_OF_CODE[total]))
        h["phrases"] += 1
        h[{1: "seen_once", 2: "seen_twice"}.get(count, "seen_few" if count <= 5 else "")] += 1
        by_french = {j: [english[i] for k, i in step.links if k == j] for j in step.french}
        by_english = [[french[j] for j, k in step.links if k == i] for i in range(len(english))]
        h["unlinked_french"] += sum(not each for each in by_french.values())
        h["unlinked_english"] += sum(not each for each in by_english)
        h["lex_f_e"] += log(
            prod(
                _mean([_t(models.lexicon, french[j], e)[0] for e in linked or [NULL_WORD]])
                for j, linked in by_french.items()
            )
        )
        h["lex_e_f"] += log(
            prod(
                _mean([_t(models.lexicon, f, e)[1] for f in linked or [NULL_WORD]])
                for e, linked in zip(english, by_english, strict=True)
            )
        )


def _order(h, models, french, source, steps):
    spans = [(0, 0), *((step.french[0], step.french[-1] + 1) for step in steps)]
    before = [0.0] * 6
    for step, (old_start, old_end), (start, end) in zip(steps, spans, spans[1:], strict=False):
        log_p = [log(p) for p in [0.9, 0.03, 0.07] * 2]
        if step.fixed is None:
            log_p = -0.125 * models.phrases.orientation[:, _find_pair(models, french, step)[1]]
        o = 0 if start == old_end else 1 if end == old_start else 2
        h["jumps"] -= abs(start - old_end)
        h[f"{ORIENTATIONS[o]}_before"] += log_p[o]
        h[f"{ORIENTATIONS[o]}_after"] += before[3 + o]
        before = log_p
    o = 0 if spans[-1][1] == len(french) else 2
    h[f"{ORIENTATIONS[o]}_after"] += before[3 + o]

    # A boundary is lost as a rift when a step lands beyond it before any step has passed it.
    reached, covered = 0, set()
    for start, end in spans[1:]:
        for boundary in range(max(reached, 1), start + 1):
            if not covered >= set(range(boundary)):
                h["rifts"] -= source.sentence.rifts[boundary] - source.sentence.rifts[boundary - 1]
        reached, covered = max(reached, end), covered | set(range(start, end))


def _french_context(h, models, source, english, links):
    tables = models.french_context.tables
    for j, f in enumerate(source.sentence.french):
        own = slice(tables.first_outcome[f], tables.first_outcome[f + 1])
        if keys := tables.outcome_key[own].tolist():
            key = 0
            for i in sorted(i for k, i in links if k == j):
                key = extend_key(key, english[i])
            y = keys.index(key) if key in keys[:-1] else len(keys) - 1
            h["french_word"] += tables.base[own][y]
            h["french_context"] += source.sentence.outcomes[j, y] - tables.base[own][y]
            h["french_other"] += y == len(keys) - 1


def _operations(model, french, english, links, steps, owner):
    keys, position = [], 0

    def go_to(j):
        if j != position:
            keys.append(max(-4, min(j - position, 3)))

    def drop_from(j, step):
        while j in step.french and all(k != j for k, _ in links):
            keys.append(mix(mix(0, -1), french[j]))
            j += 1
        return j

    for s, step in enumerate(steps):
        linked = [(j, i) for j, i in links if owner[i] == s]
        entry = min(linked, key=lambda link: link[::-1])[0]
        if all(j != step.french[0] for j, _ in linked):
            entry = step.french[0]
        go_to(entry)
        position = drop_from(entry, step)
        for i in (i for i in range(len(english)) if owner[i] == s):
            tablet = sorted(j for j, k in linked if k == i)
            key = mix(0, english[i])
            for j in tablet:
                key = mix(key, french[j])
            if tablet:
                go_to(tablet[0])
            keys.append(key)
            if tablet:
                position = tablet[-1] + 1
                if i == max(k for j, k in linked if j == tablet[-1]):
                    position = drop_from(position, step)
    known = {key: FIRST_WORD + k for k, key in enumerate(model.keys.tolist())}
    return model.lm.log_probabilities([known.get(key, UNKNOWN) for key in keys]).sum()
