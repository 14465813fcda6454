"""Each scorer's features for a whole translation, written plainly. The search must equal them."""

from functools import partial, reduce
from itertools import takewhile
from math import ceil, comb, log
from typing import NamedTuple

import numpy as np

from smt.align.links import NULL
from smt.base.lookup import mix
from smt.channel.lexicon import NULL_WORD, Lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.languages.english.grammar import (
    ASKS,
    AUXILIARY,
    BEFORE_LEMMA,
    HELPER,
    LEMMA,
    NEEDS,
    PRONOUN,
    TENSE,
    TO,
)
from smt.languages.record import Polarity
from smt.lm import LanguageModel
from smt.phrases.class_lm import ClassModel
from smt.phrases.context import FrenchContextModels
from smt.phrases.context_keys import extend_key
from smt.phrases.operations import OperationModel, jump_key, operation_id
from smt.phrases.provenance import STEP, Provenance
from smt.phrases.register import Register
from smt.phrases.table import (
    COUNT_OF_CODE,
    DISCONTINUOUS,
    MONOTONE,
    ORIENTATION_STEP,
    ROOT,
    SWAP,
    PhraseTable,
    child,
    lexical_weights,
    phrase_probabilities,
)
from smt.scorers.channel import FERTILITY, INSERTION, NULL_TRANSLATION, TRANSLATION
from smt.scorers.grammar import LOST_VERB, UNASKED, Grammar
from smt.scorers.order import IN_PHRASE
from smt.scorers.register import Mixture
from smt.scorers.reordering import AFTER, BEFORE, FIXED, JUMPS
from smt.scorers.sense import N_SCORES, gloss_key
from smt.senses.model import Senses
from smt.text.corpus import UNKNOWN

FORMULAS = {}  # by the scorer's name. Each takes the model's parts, a `Path` and its own column


class Step(NamedTuple):
    """A translation option."""

    french: tuple  # positions
    english: tuple  # ids
    links: list  # the English positions count from the step's first word
    is_fixed: bool


class Path(NamedTuple):
    """A whole translation."""

    french: list
    steps: list
    english: list
    links: list

    @classmethod
    def of(cls, french, steps):
        path = cls(french.tolist(), list(steps), [], [])
        for step in steps:
            path.links.extend((j, len(path.english) + i) for j, i in step.links)
            path.english.extend(step.english)
        return path

    def french_of(self, step):
        return [self.french[j] for j in step.french]


def formula_of(scorer):
    return partial(FORMULAS.setdefault, scorer)


@formula_of("WordTranslation")
def channel(parts, path, column):
    h, t, n = [0.0] * 4, parts[Channel].lexicon.translations, parts[Channel].model4.fertility
    for step in (step for step in path.steps if not step.is_fixed):
        *inserted, e = step.english or [NULL_WORD]
        h[TRANSLATION if step.english else NULL_TRANSLATION] += sum(
            np.log(t(e)[path.french_of(step)])
        )
        h[FERTILITY] += n[e, len(step.french)] if step.english else 0
        h[INSERTION] += n[inserted, 0].sum()
    return h


@formula_of("ClassNgrams")
def class_lm(parts, path, column):
    model = parts[ClassModel]
    return [model.lm.log_probabilities(model.symbol[path.english]).sum()]


@formula_of("DroppedContent")
def content(parts, path, column):
    return [np.delete(column, [j for j, _ in path.links]).sum()]


@formula_of("Distortion")
def distortion(parts, path, column):
    a = [dict(path.links).get(j, NULL) for j in range(len(path.french))]
    terms = log_terms(parts[Channel], path.french, path.english, a)
    return [terms["distortion"], terms["null"]]


def log_terms(channel, french, english, a):
    """The terms that add up to ln p(F,A|E), written as the formula is. `a[j]` may be NULL."""
    tables, J = channel.model4, len(french)
    terms = dict.fromkeys(["translation", "fertility", "insertion", "distortion"], 0.0)
    spurious = [f for f, i in zip(french, a, strict=True) if i == NULL]
    phi0, t = len(spurious), channel.lexicon.translations(NULL_WORD)
    if 2 * phi0 > J:
        raise ValueError(f"NULL can generate at most half of the {J} words, not {phi0}")
    terms["null_translation"] = sum(log(t[f]) for f in spurious)
    terms["null"] = (
        log(comb(J - phi0, phi0)) + (J - 2 * phi0) * log(1 - tables.p1) + phi0 * log(tables.p1)
    )
    centre, previous_class, D = -1, len(tables.head) - 1, tables.head.shape[2] // 2
    for i, e in enumerate(english):
        tablet = [j for j in range(J) if a[j] == i]
        phi = min(len(tablet), tables.fertility.shape[1] - 1)
        terms["fertility" if tablet else "insertion"] += float(tables.fertility[e, phi])
        t = channel.lexicon.translations(e)
        for k, j in enumerate(tablet):
            terms["translation"] += log(t[french[j]])
            f_class = channel.french_classes[french[j]]
            if k == 0:
                log_d = tables.head[previous_class, f_class, D + max(-D, min(j - centre, D))]
            else:
                log_d = tables.rest[f_class, min(j - tablet[k - 1], D)]
            terms["distortion"] += float(log_d)
        if tablet:
            centre, previous_class = ceil(sum(tablet) / len(tablet)), channel.english_classes[e]
    return terms


@formula_of("DomainPairs")
def domain(parts, path, column):
    steps = (step for step in path.steps if not step.is_fixed)
    pairs = [find_pair(parts[PhraseTable], path.french_of(step), step.english)[1] for step in steps]
    return list(STEP * parts[Provenance].scores[pairs].sum(axis=0, dtype=np.int64))


@formula_of("EnglishContext")
def english_context(parts, path, column):
    ratio, F, E = parts[WordModels].log_ratio, path.french, path.english
    return [sum(ratio(E[i], F[j], E[:i], E[i + 1 :]) for j, i in path.links)]


@formula_of("FrenchContext")
def french_context(parts, path, column):
    bank, h = parts[FrenchContextModels].bank, np.zeros(3)
    for j, f in enumerate(path.french):
        if keys := bank.outcome[bank.outcomes_of(f)].tolist():
            key = reduce(extend_key, (path.english[i] for k, i in path.links if k == j), 0)
            y = keys.index(key) if key in keys[:-1] else len(keys) - 1
            base = bank.base[bank.outcomes_of(f)][y]
            h += column[j, y] - base, base, y == len(keys) - 1
    return list(h)


@formula_of("Grammar")
def grammar(parts, path, column):
    meets, faults, rules, covered = Grammar.load(parts, {}).meets, 0.0, 0, set()
    for step in path.steps:
        first, last, given = (
            column[step.french[0]],
            column[step.french[-1]],
            meets[[*step.english]],
        )
        met = np.bitwise_or.reduce(given, initial=0)
        faults += sum(bool(column[j] & NEEDS & ~met) for j in step.french)
        asked = np.count_nonzero(column[[*step.french]] & PRONOUN)
        faults += asked > np.count_nonzero(given & PRONOUN) > 0
        unlinked = set(step.french) - {j for j, _ in step.links}
        faults += LOST_VERB * sum(bool(column[j] & LEMMA) for j in unlinked) * (not step.is_fixed)
        if len(given):
            is_spare = given[0] & HELPER and all(i for _, i in step.links)
            faults += bool(first & LEMMA and (given[0] & TO or is_spare))
            faults += bool(last & BEFORE_LEMMA and given[-1] & TO)
            faults += bool(first & ASKS and not given[0] & AUXILIARY)
        covered.update(step.french)
        gap = min(set(range(len(column) + 1)) - covered)
        faults += UNASKED * (gap < step.french[0] and bool(column[gap] & ASKS))
        rules += step.is_fixed and bool(first & TENSE)
    return [faults, rules]


@formula_of("Interchange")
def interchange(parts, path, column):
    return [pair_scores(path, column)]


@formula_of("Ngrams")
def lm(parts, path, column):
    return [parts[LanguageModel].log_probabilities(path.english).sum()]


@formula_of("Negations")
def negation(parts, path, column):
    """A word counts for the first negation that it is linked to, else that its step touches."""
    spare = {word["number"]: word["nots"] for word in column if word["size"]}
    for step in path.steps:
        touched = [j for j in step.french if column[j]["size"]]
        for i, e in enumerate(step.english if touched else ()):
            j = next((j for j in touched if (j, i) in step.links), touched[0])
            spare[column[j]["number"]] -= (
                parts.target.polarity(parts.english.words[e]) & Polarity.NOT
            )
    return [sum(min(each, 0) for each in spare.values())]


@formula_of("Operations")
def operations(parts, path, column):
    keys, position = [], 0
    for step in path.steps:
        operations = list(_in_order(step))
        entry = next(tablet for tablet, _ in operations if tablet)
        for n, (tablet, e) in enumerate(operations):
            # The jump to a step comes before any word that it inserts.
            if (goal := tablet if n else entry) and goal[0] != position:
                keys.append(jump_key(goal[0] - position))
                position = goal[0]
            keys.append(reduce(mix, [e, *(path.french[j] for j in tablet)], 0))
            position = tablet[-1] + 1 if tablet else position
    model = parts[OperationModel]
    return [model.lm.log_probabilities([operation_id(model.keys, key) for key in keys]).sum()]


def _in_order(step):
    """Each English word with its French positions, and each dropped French word with -1.

    A word is dropped right after the last use of the word before it.
    """
    last_use = dict(sorted(step.links))

    def dropped(start):
        unlinked = takewhile(lambda j: j not in last_use, range(start, step.french[-1] + 1))
        return (([j], -1) for j in unlinked)

    yield from dropped(step.french[0])
    for i, e in enumerate(step.english):
        yield (tablet := sorted(j for j, k in step.links if k == i)), e
        if tablet and last_use[tablet[-1]] == i:
            yield from dropped(tablet[-1] + 1)


@formula_of("Order")
def order(parts, path, column):
    lost, covered = 0.0, set()
    for french, english, links, is_fixed in path.steps:
        if is_fixed and not english and column[french[0], 0, 0]:
            lost += covered >= {*range(french[0])} or french[-1] + 1 not in covered
        elif column[french[0], 0, 0] and covered >= {*range(french[0])}:
            lost += IN_PHRASE * (min((j for j, i in links if i == 0), default=0) > french[0])
        covered.update(french)
    return [pair_scores(path, column), lost]


def pair_scores(path, column):
    turn = {j: s for s, step in enumerate(path.steps) for j in step.french}
    first, total = dict(sorted(path.links, reverse=True)), 0.0
    for left, distance in np.argwhere(column.any(axis=2)).tolist():
        right = left + distance
        order = turn if turn[right] != turn[left] else first
        if left in order and right in order and order[left] != order[right]:
            total += float(column[left, distance, int(order[right] < order[left])])
    return total


@formula_of("PhrasePairs")
def phrases(parts, path, column):
    table, h = parts[PhraseTable], np.zeros(10)
    for step in (step for step in path.steps if not step.is_fixed):
        french, english = (np.array(x, np.int32) for x in (path.french_of(step), step.english))
        node, pair = find_pair(table, path.french_of(step), step.english)
        bits, count = np.zeros(len(english), np.uint8), COUNT_OF_CODE[table.pair_count[pair]]
        for j, i in step.links:
            bits[i] |= 1 << (j - step.french[0])
        h[0:2] += np.log(phrase_probabilities(table, node, pair))
        h[2:4] += np.log(lexical_weights(parts[Lexicon], french, english, bits))
        unlinked = len(french) - len(dict(step.links)), np.sum(bits == 0)
        h[4:] += count == 1, count == 2, 3 <= count <= 5, *unlinked, 1
    return list(h)


def find_pair(table, french, english):
    """The node and the pair of two phrases that are in the table."""
    node = reduce(partial(child, table), french, ROOT)
    for pair in range(table.first_pair[node], table.first_pair[node + 1]):
        if table.english[slice(*table.first_english[pair : pair + 2])].tolist() == list(english):
            return node, pair
    raise KeyError((french, english))


@formula_of("Mixture")
def register(parts, path, column):
    symbols = Mixture.load(parts, {}).symbol[path.english]
    ratios = parts[Register].english.lm.log_probabilities(symbols)
    ratios -= parts[LanguageModel].log_probabilities(path.english)
    ratios[:-1] *= symbols != UNKNOWN
    return [np.log(1 - column[0] + column[0] * np.exp(ratios)).sum()]


@formula_of("Reordering")
def reordering(parts, path, column):
    table, h, old_start, old_end, old_p = parts[PhraseTable], [0.0] * 7, 0, 0, np.zeros(6)
    for step in path.steps:
        start, end, log_p = step.french[0], step.french[-1] + 1, FIXED
        if not step.is_fixed:
            pair = find_pair(table, path.french_of(step), step.english)[1]
            log_p = ORIENTATION_STEP * table.orientation[:, pair]
        o = MONOTONE if start == old_end else SWAP if end == old_start else DISCONTINUOUS
        h[JUMPS] -= abs(start - old_end)
        h[BEFORE + o] += log_p[o]
        h[AFTER + o] += old_p[3 + o]
        old_start, old_end, old_p = start, end, log_p
    o = MONOTONE if old_end == len(path.french) else DISCONTINUOUS
    h[AFTER + o] += old_p[3 + o]
    return h


@formula_of("Rifts")
def rifts(parts, path, column):
    """A boundary is no rift if the first step to pass it lands beyond it, and leaves a gap."""
    total, covered = 0.0, set()
    for step in path.steps:
        for boundary in range(max(covered, default=0) + 1, step.french[0] + 1):
            total -= 0 if covered >= set(range(boundary)) else column[boundary - 1]
        covered.update(step.french)
    return [total]


@formula_of("Sense")
def sense(parts, path, column):
    h = np.zeros(N_SCORES + 1)
    for step in path.steps:
        for j, r in rows_of(parts[Senses], column, step):
            others = {i for _, i in step.links} - {i for k, i in step.links if k == j}
            is_short = len(step.english) - len(others) < column[j]["fewest"][r]
            h += *column[j]["scores"][r], is_short
    return list(h)


def rows_of(senses, column, step):
    """The rows that score an option: its gloss's, or each word's likeliest linked sense."""
    if step.is_fixed:
        j, key = step.french[0], gloss_key(len(step.french), step.english)
        yield from ((j, r) for r in range(column[j]["size"]) if column[j]["key"][r] == key)
        return
    for j in step.french:
        word, linked = column[j], [step.english[i] for k, i in step.links if k == j]
        lemmas = senses.lemmas[word["category"], linked].tolist()
        yield j, next((r for r in range(1, word["size"]) if word["key"][r] in lemmas), 0)


@formula_of("Words")
def words(parts, path, column):
    return [len(path.english), sum(step.is_fixed for step in path.steps)]
