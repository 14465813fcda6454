"""What context tells about a word's translation, over all words.

Both banks of models are trained on the earlier sittings and scored on the last twentieth of the
text, which plays no part in training or in stopping. The baseline is each word's relative
frequencies in the same training events. Rare translations count as the one outcome OTHER, and words
without a model are left out.
"""

import numpy as np

from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim, Table
from smt.channel import WordModels
from smt.maxent import Likelihood
from smt.phrases import FrenchContextModels

ORDER = 25
BANDS = {"under 300": 0, "300 to 3,000": 300, "3,000 to 30,000": 3_000, "over 30,000": 30_000}


def by_band(likelihoods, counts):
    """Each band's words, events, two perplexities and bits gained, and then those of all."""
    groups = {name: [] for name in BANDS}
    for word, likelihood in likelihoods.items():
        band = np.searchsorted(list(BANDS.values()), counts[word], "right") - 1
        groups[list(BANDS)[band]].append(likelihood)
    groups = {name: group for name, group in groups.items() if group}
    groups["all"] = list(likelihoods.values())
    totals = {name: Likelihood.total(group) for name, group in groups.items()}
    return [
        [name, len(groups[name]), total.events, *total.perplexities, total.bits_gained]
        for name, total in totals.items()
    ]


def measure(aligned, tags, pairs, seed):
    """Train on this many pairs from just before the last twentieth."""
    cut, offsets = len(aligned) * 19 // 20, aligned.french.offsets
    start = max(cut - pairs, 0)
    early, late = aligned.select(slice(start, cut)), aligned.select(slice(cut, None))
    english = WordModels.train(early, seed).likelihoods(late)
    models = FrenchContextModels.train(early, tags[offsets[start] : offsets[cut]], seed)
    french = models.likelihoods(late, tags[offsets[cut] :])
    return {
        "pairs": len(early),
        "by word": list(english.values()),
        "english": by_band(english, early.english.counts()),
        "french": by_band(french, early.french.counts()),
    }


def run(lab):
    aligned, tags = lab.aligned(), lab.tags()
    sizes = lab.size(full=[30_000, 200_000], quick=[10_000], tiny=[500])
    results = [
        lab.cached("context", [aligned, tags, n], lambda n=n: measure(aligned, tags, n, lab.seed))
        for n in sizes
    ]
    columns = [
        "Training pairs",
        "Word's count",
        "Words",
        "Events",
        "Perplexity without context",
        "With context",
        "Bits gained",
    ]
    captions = {
        "english": "The French word, given the English word and its English context.",
        "french": "The English words, given the French word and its French context.",
    }
    for side, caption in captions.items():
        rows = [[result["pairs"], *row] for result in results for row in result[side]]
        yield Table(side, caption, columns, rows)

    *_, without, with_context, _ = results[-1]["english"][-1]
    theirs = lab.published("garcia_varea.word_models")["perplexity"]
    bar = percent_fewer(theirs["baseline"], theirs["english_context"])
    by_word = np.transpose(results[-1]["by word"])
    fall = interval(lab, lambda n, plain, L: 100 * (1 - np.exp((plain - L) / n)), *by_word)
    yield Claim(
        "English context lowers the withheld perplexity of the French word by over a fifth.",
        paper=f"García-Varea et al.: {theirs['baseline']} to {theirs['english_context']}, "
        f"or {bar:.0f}%",
        ours=f"{without:.2f} to {with_context:.2f}, or {fall.value:.0f}%",
        differences="Theirs are from German-English dialogues. Our interval resamples the words.",
        **judged({"": fall}, bar, "{:.0f}%"),
    )
