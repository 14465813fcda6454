"""NOUN de NOUN: which phrases does English turn round?

An event is a NOUN de NOUN phrase whose nouns align to two different English words, and its label
is their order. Tags and alignments are automatic, so the labels are too, and some are wrong. The
test events come from sittings later than those of training.
"""

import numpy as np

from experiments._french import Tagged
from experiments.framework import Claim, DotPlot, Table
from smt import tokenize
from smt.french import TAGS, Reorderer, find_interchanges

ORDER = 60
PHRASE_TAGS = np.uint8([TAGS.index(tag) for tag in ("NOUN", "ADP", "NOUN")])


def percent(right):
    return 100 * right.mean() if len(right) else None


def removed(accuracy, baseline):
    """The percentage of the baseline's errors that are gone."""
    return None if baseline in (None, 100) else 100 * (accuracy - baseline) / (100 - baseline)


def noun_pairs(aligned, phrases):
    ids = aligned.french.ids
    return ids[phrases].astype(np.int64) * len(aligned.french.vocabulary) + ids[phrases + 2]


def probability(reorderer, phrase):
    [(_, p)] = reorderer.candidates(tokenize(phrase, "fr"), PHRASE_TAGS)
    return p


def run(lab):
    published = lab.published("berger.reordering")
    corpus = Tagged(lab.aligned(), lab.tags())
    every_phrase, _ = find_interchanges(*corpus)
    n_test = min(published["rows"][-1]["count"], len(every_phrase) * 2 // 5)
    first = np.searchsorted(corpus.aligned.french.offsets, every_phrase[-n_test], "right") - 1
    training, test = corpus.split(int(first))
    known, _ = find_interchanges(*training)
    phrases, swapped = find_interchanges(*test)

    few = min(published["training_events"], len(known))
    paper = Reorderer.train(*training, lab.seed, "paper", few)
    best = Reorderer.train(*training, lab.seed)
    models = [
        ("paper", few, paper),
        ("best", few, Reorderer.train(*training, lab.seed, "best", few)),
        ("best", len(known), best),
    ]
    right = [
        (model.probabilities(test.aligned.french, test.tags, phrases) > 0.5) == swapped
        for *_, model in models
    ]

    everything = np.ones(len(swapped), bool)
    rows = []
    for row, group in zip(published["rows"], (~swapped, swapped, everything), strict=True):
        figures = group.sum(), percent(~swapped[group]), percent(right[0][group])
        rows.append([row["events"], *figures, row["count"], row["never_swap"], row["maxent"]])
    columns = ["Count", "Never swap", "MaxEnt"]
    yield Table(
        "accuracy",
        f"The paper's table: accuracy in percent, with its three templates and {few:,} training "
        "events.",
        ["Test events", *columns, *(f"Berger: {column}" for column in columns)],
        rows,
        digits=1,
    )

    pairs = noun_pairs(test.aligned, phrases)
    unseen = ~np.isin(pairs, noun_pairs(training.aligned, known))
    never = percent(~swapped)
    systems = [
        ("never swap", None, None, ~swapped),
        ("always swap", None, None, swapped),
        *((n, e, m.n_features, hits) for (n, e, m), hits in zip(models, right, strict=True)),
    ]
    rows = []
    for name, events, features, hits in systems:
        accuracies = [percent(hits[group]) for group in (everything, ~unseen, unseen)]
        rows.append([name, events, features, *accuracies, removed(percent(hits), never)])
    yield Table(
        "models",
        f"Accuracy in percent. {unseen.sum():,} of the {len(phrases):,} test events have a noun "
        f"pair that is in none of the {len(known):,} training events.",
        ["Model", "Events", "Features", "All", "Seen pairs", "Unseen pairs", "Errors removed, %"],
        rows,
        digits=1,
    )
    theirs = published["rows"][-1]
    their_share = removed(theirs["maxent"], theirs["never_swap"])
    ours = percent(right[0])
    our_share = removed(ours, never) or 0.0
    kept_share = theirs["never_swap"] / 100
    mixed = sum(
        share * (percent(right[0][group]) or 0.0)
        for share, group in ((kept_share, ~swapped), (1 - kept_share, swapped))
    )
    yield Claim(
        "The two nouns predict their order well enough to remove a third of never-swap's errors.",
        paper=f"{theirs['never_swap']}% to {theirs['maxent']}%, which removes {their_share:.0f}%, "
        f"with {published['features']} features",
        ours=f"{never:.1f}% to {ours:.1f}%, which removes {our_share:.0f}%, "
        f"with {paper.n_features:,} features",
        differences=f"{100 - never:.0f}% of our phrases are interchanged, and "
        f"{100 - theirs['never_swap']:.0f}% of the paper's, so never swapping is a weaker baseline "
        f"here. Weighted as the paper's test events are, our two rows give {mixed:.1f}%, which "
        f"removes {removed(mixed, theirs['never_swap']):.0f}%.",
        held=our_share >= their_share,
    )

    named = [published[key] for key in ("kept", "swapped", "near_bottom", "middle", "near_top")]
    p = {phrase: probability(best, phrase) for group in named for phrase in group}
    yield DotPlot(
        "phrases",
        "The paper's example phrases, standing alone, under `best`.",
        "p(interchange)",
        dict(sorted(p.items(), key=lambda item: -item[1])),
        marks={"swapped above this": 0.5},
    )
    wanted = dict.fromkeys(published["kept"], False) | dict.fromkeys(published["swapped"], True)
    yield Table(
        "examples",
        "p(interchange) of the phrases that the paper says are kept or swapped.",
        ["Phrase", "Berger", f"paper, {few:,} events", "best"],
        [
            [phrase, "swapped" if swap else "kept", probability(paper, phrase), p[phrase]]
            for phrase, swap in wanted.items()
        ],
        digits=3,
    )
