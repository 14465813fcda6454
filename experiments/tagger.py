"""The French part-of-speech tagger.

The segmenter and the reorderer read tags, as Berger's do. The shipped tagger is a MEMM trained on
the Sequoia treebank; GSD and PUD are other kinds of text, annotated by other people. Accuracy is
counted on our own tokens, where `du` is one token with the tag `ADP+DET`.
"""

from collections import Counter

import numpy as np

from experiments.framework import Table
from smt.french import TAGS, Tagger, read_treebanks

ORDER = 40
TREEBANKS = {"Sequoia": "sequoia", "GSD": "gsd", "PUD": "pud"}


def read(lab, name, *parts):
    return read_treebanks(lab.path(f"ud-french/fr_{name}-ud-{part}.conllu") for part in parts)


def commonest_tags(corpus, tags):
    """The baseline: each word's most frequent tag in training."""
    counts = np.zeros((len(corpus.vocabulary), len(TAGS)), int)
    np.add.at(counts, (corpus.ids, tags), 1)
    return np.where(counts.any(axis=1), counts.argmax(axis=1), TAGS.index("NOUN"))


def run(lab):
    tagger = Tagger.load()
    training, training_tags = read(lab, "sequoia", "train", "dev")
    baseline = commonest_tags(training, training_tags)
    rows, confusions = [], Counter()
    for label, name in TREEBANKS.items():
        corpus, tags = read(lab, name, "test")
        found = tagger.tag(corpus)
        ids = corpus.in_vocabulary(training.vocabulary).ids
        unseen = training.counts()[ids] == 0
        right = found == tags
        shares = (baseline[ids] == tags, right, unseen, right[unseen])
        rows.append(
            [label, len(tags), *(100 * each.mean() if len(each) else None for each in shares)]
        )
        confusions.update(zip(tags[~right].tolist(), found[~right].tolist(), strict=True))
    yield Table(
        "accuracy",
        "Accuracy in percent on the test parts. Unseen words are those not in the training "
        "treebank; the baseline calls them nouns.",
        ["Treebank", "Tokens", "Commonest tag", "Tagger", "Unseen words", "Tagger on unseen"],
        rows,
    )
    yield Table(
        "confusions",
        "The commonest errors in the three together.",
        ["Treebank's tag", "Tagger's tag", "Tokens"],
        [[TAGS[wanted], TAGS[got], n] for (wanted, got), n in confusions.most_common(6)],
    )
