"""Rating pairs, and what training's two filters do to a small corpus.

The AUC is the chance that a true pair is rated above a false one. The rating's constants were
chosen on newstest2013.
"""

import json

from scipy.stats import mannwhitneyu

from experiments._translation import COMPARED, bleu, compared, pairs, translated
from experiments.framework import Table
from smt import rate, train

ORDER = 26


def run(lab):
    rows = []
    for name in ("newstest2013", "newstest2014"):
        french, english = pairs(lab, f"wmt/{name}")
        true, *false = (list(rate(french, e)) for e in (english, _shifted(english), french))
        areas = [mannwhitneyu(true, each).statistic / len(true) ** 2 for each in false]
        rows.append([name, len(true), *areas])
    columns = ["Text", "Pairs", "English shifted by a line", "French copied"]
    yield Table("auc", "AUC of `smt rate` with the bundled model.", columns, rows, digits=4)

    text = [lab.lines(f"hansards/train.{x}", lab.size(None, 2_000, 200)) for x in ("fr", "en")]
    french, english = pairs(lab, "hansards/dev")
    rows = []
    cases = [(2_000, 0), (10_000, 0), (100_000, 0), (10_000, 3_000)]
    for size, n_shifted in lab.size(cases, cases[:1], [(200, 0)]):
        f, e = (side[-size:] for side in text)
        e[:n_shifted] = _shifted(e[:n_shifted])
        whole, filtered = (_trained(lab, f, e, keep_all) for keep_all in (True, False))
        dropped = json.loads((filtered / "model.json").read_bytes())["data"]["dropped_pairs"]
        baseline = translated(lab, whole, french)
        result = bleu(translated(lab, filtered, french), english, baseline)
        rows.append([size, n_shifted, dropped, result.baseline.value, result.value])
        rows[-1] += compared(result)
    caption = (
        "Lower-cased BLEU on the Hansards' development set, with default weights, from the last "
        "pairs of the training set. Some may have their English shifted by a line."
    )
    columns = ["Pairs", "Shifted", "Dropped", "No filter", "Both filters", *COMPARED]
    yield Table("filters", caption, columns, rows, digits={"p": 3})


def _shifted(lines):
    return lines[1:] + lines[:1]


def _trained(lab, french, english, keep_all):
    settings = {"keep_all_pairs": keep_all, "keep_all_phrases": keep_all, "seed": lab.seed}
    return lab.cached_folder(
        "untuned model",
        [french, english, settings],
        lambda folder: train(french, english, folder, **settings),
    )
