"""Segmentation at rifts.

A rift is a place in the French that the Viterbi alignment does not cross. A MaxEnt model learns
p(rift|x) from three words on each side, with their tags and classes, and dynamic programming then
places the cuts. Features are chosen one at a time by approximate gain, and refitted by iterative
scaling. The labels come from automatic alignments, not from people.
"""

import math
from itertools import pairwise

import numpy as np

from experiments._claims import SOLVERS
from experiments._french import Tagged
from experiments.framework import Claim, Examples, Extension, Plot, Series, Table
from smt.french import MAX_SEGMENT, TAGS, Segmenter, Tagger, find_rifts
from smt.text import Corpus

ORDER = 50
BONUS = 0.3


def every_ten_words(ids, tags):
    return [*range(MAX_SEGMENT, len(ids), MAX_SEGMENT), len(ids)]


def at_punctuation(ids, tags):
    """After every mark, however long that leaves a segment."""
    is_mark = tags == TAGS.index("PUNCT")
    return [*(1 + np.flatnonzero(is_mark[:-1] & ~is_mark[1:])), len(ids)]


def at_punctuation_within_limit(ids, tags):
    """After the last mark that the limit allows, or else at the limit."""
    marks, ends = at_punctuation(ids, tags), [0]
    while ends[-1] < len(ids):
        limit = ends[-1] + MAX_SEGMENT
        ends.append(max((end for end in marks if ends[-1] < end <= limit), default=limit))
    return ends[1:]


def everywhere(ids, tags):
    return range(1, len(ids) + 1)


def measure(cut, test):
    """The number of cuts, the percentage at rifts, and the mean and greatest segment length."""
    french = test.aligned.french
    rifts = find_rifts(test.aligned.a, french.offsets)
    hits, lengths = [], []
    for start, stop in pairwise(french.offsets):
        ends = np.array(cut(french.ids[start:stop], test.tags[start:stop]))
        hits += rifts[start + ends[:-1] - 1].tolist()
        lengths += np.diff(ends, prepend=0).tolist()
    return [len(hits), 100 * sum(hits) / max(len(hits), 1), np.mean(lengths), max(lengths)]


def sample_of_long_sentences(test, size, seed):
    french = test.aligned.french
    linked = np.diff(test.aligned.links.offsets) > 0
    long = np.flatnonzero(linked & (french.lengths > MAX_SEGMENT))
    chosen = np.zeros(len(french), bool)
    chosen[np.random.default_rng(seed).permutation(long)[:size]] = True
    return Tagged(test.aligned.select(chosen), test.tags[np.repeat(chosen, french.lengths)])


def learning_curve(name, events, growth):
    n = np.arange(len(growth.training))
    return Plot(
        name,
        f"Feature selection on {events:,} events, a fifth of them withheld.",
        "Features",
        "Log-likelihood, bits per event",
        [
            Series("training", n, growth.training / math.log(2)),
            Series("withheld", n, growth.withheld / math.log(2)),
        ],
        marks={"withheld peak": growth.n_kept},
    )


def segmented(segmenter, vocabulary, lines):
    corpus = Corpus.from_lines(lines, "fr", tokenization=2)
    tags = np.split(Tagger.load().tag(corpus), corpus.offsets[1:-1])
    for words, its_tags in zip(corpus.sentences(), tags, strict=True):
        ids = vocabulary.encode(map(str.lower, words))
        ends = segmenter.cuts(ids, its_tags)
        yield " ||| ".join(" ".join(words[start:end]) for start, end in pairwise([0, *ends]))


def run(lab):
    published = lab.published("berger.segmenter")
    corpus = Tagged(lab.aligned(), lab.tags())
    training, later = corpus.split(len(corpus.aligned) * 9 // 10)
    test = sample_of_long_sentences(later, lab.size(10_000, 2_000, 100), lab.seed)

    few, many = lab.size((5_000, 50_000), (5_000, 20_000), (1_000, 3_000))
    seeds = range(lab.seed, lab.seed + lab.size(6, 3, 2))
    small = [Segmenter.train(*training, seed, "paper", few).growth for seed in seeds]
    models = {
        name: Segmenter.train(*training, lab.seed, "paper", many, method=method)
        for method, name in SOLVERS.items()
    }
    growth = models["IIS"].growth
    yield learning_curve("curve-small", few, small[0])
    yield learning_curve("curve", many, growth)
    yield Table(
        "features",
        "The first features selected, and the log-likelihood in bits per event once each is added. "
        "The cut falls between offsets 0 and 1.",
        ["Feature", "Training", "Withheld"],
        [
            [name, growth.training[n] / math.log(2), growth.withheld[n] / math.log(2)]
            for n, name in enumerate(growth.features[:10], 1)
        ],
        digits=4,
    )
    rows = []
    for name, model in models.items():
        features, L, withheld, peak = model.growth
        shared = len(set(features[:40]) & set(growth.features[:40]))
        rows.append([name, shared, peak, L[peak] / math.log(2), withheld[peak] / math.log(2)])
    columns = [
        "Solver",
        "Of IIS's first 40 features",
        "Features at the peak",
        "Training",
        "Withheld",
    ]
    caption = f"Both solvers on those {many:,} events, in bits per event at the withheld peak."
    yield Table("solvers", caption, columns, rows, digits=4)

    peaks = [each.n_kept for each in small]
    overfits = [each.training[-1] > each.training[each.n_kept] for each in (*small, growth)]
    yield Claim(
        "Withheld likelihood stops rising while training likelihood goes on.",
        paper=f"it stops just short of {published['withheld_peak']} features",
        ours=f"it does in {sum(overfits)} of {len(overfits)} samples; it peaks at about "
        f"{np.median(peaks):.0f} features with {few:,} events, "
        f"and at {growth.n_kept} with {many:,}",
        differences="The paper gives neither its templates nor its number of events, so the place "
        "of the peak is not tested. A peak counts if the next 100 features do not pass it.",
        interval=f"{min(peaks)} to {max(peaks)} features, the range of {len(peaks)} samples of "
        f"{few:,} events",
        held=all(overfits),
        inconclusive=any(overfits) and not all(overfits),
    )

    def cuts(name, methods):
        return Table(
            name,
            f"Cuts in {len(test.aligned):,} sentences of more than {MAX_SEGMENT} tokens, from "
            "sittings later than those of training.",
            ["Cutting", "Cuts", "True rifts, %", "Mean segment", "Longest segment"],
            [[label, *measure(cut, test)] for label, cut in methods.items()],
            digits=1,
        )

    baselines = {
        "after every word": everywhere,
        f"every {MAX_SEGMENT} words": every_ten_words,
        "at punctuation, no limit": at_punctuation,
        "at punctuation, or else at the limit": at_punctuation_within_limit,
    }
    yield cuts("cuts", baselines | {f"MaxEnt, {name}": each.cuts for name, each in models.items()})
    longest = sorted((french for french, _ in lab.demo()), key=len)[-4:]
    examples = segmented(models["IIS"], training.aligned.french.vocabulary, longest)
    yield Examples("The longest demo sentences, as that model cuts them.", list(examples))

    yield Extension("A richer segmenter")
    best = Segmenter.train(*training, lab.seed)
    methods = {
        "paper": models["IIS"].cuts,
        f"best ({best.n_features:,} features)": best.cuts,
        f"best, bonus {BONUS}": lambda ids, tags: best.cuts(ids, tags, bonus=BONUS),
    }
    yield cuts("richer", methods)
