"""How well confidence foretells the quality of a translation.

The bundled model learned its confidence on news up to 2012 and other development text, and the
measures and priors were chosen on newstest2013. A word is right if the reference has it, in any
case. The AUC is the chance that a right word has a higher confidence than a wrong one. The
adapted model learned from 2,000 pairs of earth science, and set its threshold on 400 others.
"""

import numpy as np
from sacrebleu.metrics import CHRF
from scipy.stats import mannwhitneyu, spearmanr

from experiments._translation import pairs
from experiments.framework import Claim, Table
from smt import BUNDLED, Translator, adapt, tokenize

ORDER = 25
EARTH = "domains/matos-earth"


def judged(model, french, references, preset):
    """A row for each sentence and a row for each word: confidence first, and then the truth."""
    sentences, words = [], []
    found = Translator(model, preset=preset, without="memory").search(french)
    for [best], reference in zip(found, references, strict=True):
        chrf = CHRF().sentence_score(best.text, [reference]).score / 100
        sentences.append([best.confidence, chrf, best.score / len(best.french), best.to_check])
        theirs = {word.lower() for word in tokenize(reference, "en", 2)}
        rated = zip(best.english, best.word_confidence, strict=True)
        words += [[p, float(word.lower() in theirs)] for word, p in rated]
    return sentences, words


def columns_of(lab, model, text, preset):
    given = model, *text, preset
    found = lab.cached("confidence", list(given), lambda: judged(*given))
    return (np.array(rows, float).T for rows in found)


def flags(chrf, to_check):
    """The percentage of sentences that are flagged, and of the worst tenth by chrF."""
    worst = np.argsort(chrf, kind="stable")[: max(len(chrf) // 10, 1)]
    return 100 * to_check.mean(), 100 * to_check[worst].mean()


def adapted(lab):
    text = [lab.lines(f"{EARTH}.train.{x}", 2_000) for x in ("fr", "en")]
    dev = pairs(lab, f"{EARTH}.dev")
    return lab.cached_folder(
        "adapted model", [BUNDLED, text, dev], lambda at: adapt(*text, at, dev=dev, rounds=3)
    )


def run(lab):
    news = pairs(lab, "wmt/newstest2014")
    ranks, fifths = [], []
    for preset in ("best", "paper"):
        (confidence, chrf, score, _), (p, is_right) = columns_of(lab, BUNDLED, news, preset)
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

    cases = [("Bundled, on newstest2014", BUNDLED, news)]
    if not lab.quick:
        cases.append(("Adapted, on earth science", adapted(lab), pairs(lab, f"{EARTH}.test")))
    rows = []
    for title, model, text in cases:
        (_, chrf, _, to_check), _ = columns_of(lab, model, text, "best")
        rows.append([title, *flags(chrf, to_check)])
    columns = ["Model", "Flagged, %", "Of the worst tenth, %"]
    yield Table("flags", "Sentences flagged as to check.", columns, rows, digits=1)
    for title, flagged, found in rows:
        yield Claim(
            f"{title}: the flags find the worst sentences.",
            paper="",
            target="at most 20% flagged, with 50% of the worst tenth",
            ours=f"{flagged:.1f}%, with {found:.1f}%",
            differences="The worst are those with the lowest sentence chrF.",
            held=bool(flagged <= 20 and found >= 50),
        )
