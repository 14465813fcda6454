"""How well confidence foretells the quality of a translation.

The bundled model learned its confidence on news up to 2012 and other development text, and the
measures and priors were chosen on newstest2013. A word is right if the reference has it, in any
case. The AUC is the chance that a right word has a higher confidence than a wrong one.
"""

import numpy as np
from sacrebleu.metrics import CHRF
from scipy.stats import mannwhitneyu, spearmanr

from experiments._translation import pairs
from experiments.framework import Table
from smt import BUNDLED, Translator, tokenize

ORDER = 25


def judged(french, references, preset):
    """A row for each sentence and a row for each word: confidence first, and then the truth."""
    sentences, words = [], []
    found = Translator(preset=preset).search(french)
    for [best], reference in zip(found, references, strict=True):
        chrf = CHRF().sentence_score(best.text, [reference]).score / 100
        sentences.append([best.confidence, chrf, best.score / len(best.french)])
        theirs = {word.lower() for word in tokenize(reference, "en", 2)}
        rated = zip(best.english, best.word_confidence, strict=True)
        words += [[p, float(word.lower() in theirs)] for word, p in rated]
    return sentences, words


def run(lab):
    french, references = pairs(lab, "wmt/newstest2014")
    ranks, fifths = [], []
    for preset in ("best", "paper"):
        given = french, references, preset
        found = lab.cached("confidence", [BUNDLED, given], lambda given=given: judged(*given))
        (confidence, chrf, score), (p, is_right) = (np.array(rows).T for rows in found)
        right, wrong = p[is_right == 1], p[is_right == 0]
        auc = mannwhitneyu(right, wrong).statistic / (len(right) * len(wrong))
        ranks.append([preset, spearmanr(confidence, chrf)[0], spearmanr(score, chrf)[0], auc])
        cuts = (np.array_split(np.argsort(each, kind="stable"), 5) for each in (confidence, p))
        for n, (s, w) in enumerate(zip(*cuts, strict=True), 1):
            means = confidence[s], chrf[s], p[w], is_right[w]
            fifths.append([preset, n, *(each.mean() for each in means)])
    columns = ["Preset", "Confidence with chrF", "Score per word with chrF", "AUC of words"]
    caption = "Rank correlations with sentence chrF on newstest2014, and the AUC."
    yield Table("ranking", caption, columns, ranks, digits=3)
    columns = ["Preset", "Fifth", "Confidence", "chrF / 100", "Word confidence", "Words right"]
    yield Table("calibration", "Means by fifths, from the least sure.", columns, fifths, digits=2)
