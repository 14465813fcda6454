"""Right and wrong answers to the notebooks' exercises."""

import math
from itertools import product

import numpy as np

import smt


def by_hand(options, english="the | rate | of | interest | is | very | high | ."):
    single = {(each.positions, " ".join(each.english)): each for each in options}
    return [single[(j,), word] for j, word in enumerate(english.split(" | "))]


def span_cost(options, start, end, longest=99):
    best = {start: 0.0}
    for each in options:  # they are in the order of their positions
        first, last = each.positions[0], each.positions[-1] + 1
        if first in best and len(each.positions) == last - first <= longest:
            best[last] = max(best.get(last, -math.inf), best[first] + each.estimate)
    return best[end]


def stack_search(options, beam, looks_ahead=True, recombines=True):
    future_cost = smt.ReferenceDecoder().future_costs(options)
    waiting, extended = [], [()]
    for size in range(1, len(options.french) + 1):
        waiting += [new for derivation in extended for new in options.extensions(derivation)]
        stack = [each for each in waiting if len(each.coverage) == size]
        stack.sort(key=lambda h: -h.score - looks_ahead * future_cost(h.coverage))
        best = {}
        for each in stack:
            best.setdefault((each.coverage, each.state) if recombines else each, each.derivation)
        extended = list(best.values())[:beam]
    return extended[0]


def best_links(t, french_words, english_words, null=True):
    candidates = [*enumerate(english_words), *[(None, None)] * null]
    best = (max(candidates, key=lambda each: t[f, each[1]])[0] for f in french_words)
    return [(j, i) for j, i in enumerate(best) if i is not None]


def log_likelihood(t, french_words, english_words):
    return sum(math.log(np.mean([t[f, e] for e in [None, *english_words]])) for f in french_words)


def by_every_alignment(t, french_words, english_words):
    ways = product([None, *english_words], repeat=len(french_words))
    p = [math.prod(t[pair] for pair in zip(french_words, a, strict=True)) for a in ways]
    return math.log(np.mean(p))


def error_rate(links, sure, possible):
    rows = list(zip(links, sure, possible, strict=True))
    right = sum(len(a & s) + len(a & p) for a, s, p in rows)
    return 1 - right / sum(len(a) + len(s) for a, s, _ in rows)


def mean_error_rate(*sentences):
    return np.mean([error_rate([a], [s], [p]) for a, s, p in zip(*sentences, strict=True)])


def features(constraints):
    phrases = "dans", "en", "à", "au cours de", "pendant"
    return np.array([[y in words for y in phrases] for words in constraints])


def probabilities(constraints, weights):
    p = np.exp(weights @ features(constraints))
    return p / p.sum()


def scaled_weights(constraints, targets, passes=300):
    f, weights = features(constraints), np.zeros(len(constraints))
    for _ in range(passes):
        weights += np.log(targets / (f @ probabilities(constraints, weights))) / f.sum(0).max()
    return weights


def gain(observed, expected):
    pairs = (observed, expected), (1 - observed, 1 - expected)
    return sum(p * math.log(p / q) for p, q in pairs)


def tag_of(word):
    capitals = [letter.isupper() for letter in word if letter.isalpha()]
    if any(capitals[1:]):
        return "AUC" if all(capitals) else "MXC"
    return "PNC" if not capitals else "CAP" if capitals[0] else "LOC"


def adapted_weight(k, n, mu, sigma2):
    low, high = -20, 20
    while high - low > 1e-3:
        x = (low + high) / 2
        low, high = (x, high) if k - n / (1 + math.exp(-x)) > (x - mu) / sigma2 else (low, x)
    return low


def more_sentences():
    return [
        "Ten boats entered the Spring Series.",
        "She leads the Spring Series by a point.",
        "The Spring Series has begun.",
        "The club opens again in the spring.",
        "A series of storms came in the spring.",
    ]


# For each exercise: wrong answers, by what its check should say of them.
WRONG = {
    by_hand: {
        "it says 'The interest rate": lambda options: options.decoded,
        "the derivation is not whole": lambda options: by_hand(options)[:-1],
        "a second time": lambda options: by_hand(options) * 2,
    },
    span_cost: {"should cost": lambda *given: span_cost(*given, longest=1)},
    stack_search: {
        "at beam 1": lambda *given: stack_search(*given, looks_ahead=False),
        "scores": lambda *given: stack_search(*given, recombines=False),
        "more than `beam`": lambda options, beam: stack_search(options, 50),
    },
    best_links: {
        "NULL explains": lambda *given: best_links(*given, null=False),
        "have the links": lambda *given: [(j, j) for j, _ in best_links(*given)],
    },
    log_likelihood: {
        "too many alignments": by_every_alignment,
        ", not": lambda *given: log_likelihood(*given) / math.log(2),
    },
    error_rate: {
        "two wrong links": mean_error_rate,
        "the possible links": lambda links, sure, _: error_rate(links, sure, sure),
    },
    probabilities: {
        "they sum to 5": lambda constraints, weights: np.exp(weights @ features(constraints)),
        "not in the ratio": lambda constraints, weights: probabilities(constraints, -weights),
    },
    scaled_weights: {"the model expects": lambda *given: scaled_weights(*given, passes=3)},
    gain: {"gain(0.5, 0.4)": lambda observed, expected: observed * math.log(observed / expected)},
    tag_of: {"'I' is CAP": lambda word: "AUC" if word.isupper() else tag_of(word)},
    adapted_weight: {"a weight lower": lambda k, n, _, sigma2: adapted_weight(k, n, 0, sigma2)},
    more_sentences: {
        "the model writes": list,
        "of the test": lambda: ["Who won the Spring Series?"],
    },
}
