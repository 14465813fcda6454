"""NOUN de NOUN: which phrases does English turn round?

An event is a NOUN de NOUN phrase whose nouns align to two different English words, and its label
is their order. Tags and alignments are automatic, so the labels are too, and some are wrong. The
test events come from sittings later than those of training.

Half of our phrases are interchanged, and three in ten of the paper's, which makes never swapping a
much weaker baseline here. So the paper's table is repeated like for like: interchanged phrases are
left out at random, in training and in testing, until the balance is the paper's, and selection ends
at the paper's number of features. It is by approximate gain and iterative scaling.
"""

from dataclasses import replace

import numpy as np

from experiments._claims import SOLVERS, interval, judged, percent_fewer
from experiments._french import Tagged
from experiments.framework import Claim, DotPlot, Extension, Table
from smt import tokenize
from smt.french import TAGS, Reorderer, find_interchanges
from smt.text import Corpus

ORDER = 60
PHRASE_TAGS = np.uint8([TAGS.index(tag) for tag in ("NOUN", "ADP", "NOUN")])


def percent(right):
    return 100 * right.mean() if len(right) else None


def rebalanced(text, kept_share, seed):
    """The text with so few interchanges that `kept_share` of its phrases keep their order."""
    phrases, swapped = find_interchanges(*text)
    wanted = round((~swapped).sum() * (1 - kept_share) / kept_share)
    french, ids = text.aligned.french, text.aligned.french.ids.copy()
    ids[np.random.default_rng(seed).permutation(phrases[swapped])[wanted:] + 1] = (
        0  # no longer `de`
    )
    french = Corpus(ids, french.offsets, french.vocabulary)
    return Tagged(replace(text.aligned, french=french), text.tags)


def marked(model, test):
    """For each test event, whether it is interchanged and whether the model gets it right."""
    phrases, swapped = find_interchanges(*test)
    return swapped, (model.probabilities(test.aligned.french, test.tags, phrases) > 0.5) == swapped


def scores(model, test):
    """Accuracy, and the percentage of never-swap's errors that are gone."""
    swapped, right = marked(model, test)
    return percent(right), percent_fewer(swapped.sum(), (~right).sum())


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
    theirs = published["rows"][-1]
    like_training, like_test = (
        rebalanced(each, theirs["never_swap"] / 100, lab.seed) for each in (training, test)
    )
    known, _ = find_interchanges(*training)
    few = min(published["training_events"], len(find_interchanges(*like_training)[0]))

    def grown(text, **settings):
        return Reorderer.train(*text, lab.seed, "paper", few, **settings)

    like = {
        name: grown(like_training, max_features=published["features"], method=method)
        for method, name in SOLVERS.items()
    }
    (swapped, right), (_, quick) = (marked(model, like_test) for model in like.values())
    groups = ~swapped, swapped, np.ones(len(swapped), bool)
    rows = [
        [
            row["events"],
            group.sum(),
            *(percent(each[group]) for each in (~swapped, right, quick)),
            *(row[key] for key in ("count", "never_swap", "maxent")),
        ]
        for row, group in zip(published["rows"], groups, strict=True)
    ]
    columns = ["Test events", "Count", "Never swap", "MaxEnt, IIS", "MaxEnt, L-BFGS"]
    columns += ["Berger: count", "Berger: never swap", "Berger: MaxEnt"]
    caption = f"The paper's table, like for like: accuracy in percent, from {few:,} events."
    yield Table("accuracy", caption, columns, rows, digits=1)

    their_share = percent_fewer(100 - theirs["never_swap"], 100 - theirs["maxent"])
    our_share = interval(lab, percent_fewer, swapped, ~right)
    yield Claim(
        "The two nouns predict their order well enough to remove a third of never-swap's errors.",
        paper=f"{theirs['never_swap']}% to {theirs['maxent']}%, which removes {their_share:.0f}%, "
        f"with {published['features']} features",
        ours=f"{percent(~swapped):.1f}% to {percent(right):.1f}%, which removes "
        f"{our_share.value:.0f}%, with {like['IIS'].n_features:,} features",
        differences="Other alignments and tags. We have a bias and a Gaussian prior. The next "
        "table shows how much the balance and the number of features matter.",
        **judged({"": our_share}, their_share, "{:.1f}%"),
    )

    paper = grown(training)
    models = [
        ("the paper's", "the paper's number", like["IIS"]),
        ("the paper's", "the withheld peak", grown(like_training)),
        ("ours, as in --preset paper", "the withheld peak", paper),
    ]
    columns = ["Balance in training", "Selection ends at", "Features"]
    columns += [
        "Accuracy",
        "Errors removed",
        "Our balance: accuracy",
        "Our balance: errors removed",
    ]
    rows = [[*names, m.n_features, *scores(m, like_test), *scores(m, test)] for *names, m in models]
    caption = "In percent, on test events with the paper's balance and then with ours."
    yield Table("balance", caption, columns, rows, digits=1)

    named = [published[key] for key in ("kept", "swapped", "near_bottom", "middle", "near_top")]
    p = {phrase: probability(paper, phrase) for group in named for phrase in group}
    yield DotPlot(
        "phrases",
        "The paper's example phrases, standing alone, under the last of those models.",
        "p(interchange)",
        dict(sorted(p.items(), key=lambda item: -item[1])),
        marks={"swapped above this": 0.5},
    )

    yield Extension("A richer NOUN de NOUN model")
    best = Reorderer.train(*training, lab.seed)
    models = [
        ("paper", few, paper),
        ("best", few, Reorderer.train(*training, lab.seed, "best", few)),
        ("best", len(known), best),
    ]
    pairs = noun_pairs(test.aligned, find_interchanges(*test)[0])
    unseen = ~np.isin(pairs, noun_pairs(training.aligned, known))
    rows = []
    for name, events, model in models:
        _, right = marked(model, test)
        by_pair = percent(right[~unseen]), percent(right[unseen])
        rows.append([name, events, model.n_features, *scores(model, test), *by_pair])
    yield Table(
        "models",
        f"Accuracy in percent, with our own balance. {unseen.sum():,} of the {len(pairs):,} test "
        f"events have a noun pair that is in none of the {len(known):,} training events.",
        ["Model", "Events", "Features", "All", "Errors removed", "Seen pairs", "Unseen pairs"],
        rows,
        digits=1,
    )
    yield Table(
        "examples",
        "p(interchange) of the phrases that the paper says are kept or swapped.",
        ["Phrase", "Berger", "paper", "best"],
        [
            [phrase, order, p[phrase], probability(best, phrase)]
            for order in ("kept", "swapped")
            for phrase in published[order]
        ],
        digits=3,
    )
