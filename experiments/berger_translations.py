"""The frequent translations of "in".

t(y | "in") after Model 3 and Model 4 EM, as in a model trained with `--preset paper`. Our tokens
keep elisions and contractions as they are written, and the paper's table has none, so the later
columns count `d'`, `du` and `des` as `de`, and `au` and `aux` as `à`. The Viterbi column is the
other estimate, from the HMM's links alone. EM starts from it, so a pair that the HMM never links,
such as "in" and `sur`, stays near 0.
"""

import math
from collections import Counter

import numpy as np

from experiments._claims import judged
from experiments.framework import Claim, Table
from smt.channel import Channel
from smt.evaluate import Interval

ORDER = 15
PLAIN = {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à"}


def translations(lab, aligned, estimate):
    """t(y | "in") by French word: as written, and with contractions undone."""
    e = aligned.english.vocabulary.id("in")
    t = lab.cached(
        f"channel by {estimate}",
        [aligned, estimate],
        lambda: Channel.train(aligned, estimate).translations(e),
    )
    written, plain = dict(zip(aligned.french.vocabulary.words, t, strict=True)), Counter()
    for word, p in written.items():
        plain[PLAIN.get(word, word)] += p
    return written, plain


def run(lab):
    aligned = lab.aligned()
    written, plain = translations(lab, aligned, "em")
    _, viterbi = translations(lab, aligned, "viterbi")
    paper = lab.published("berger.translations_of_in")["probability"]
    n = int(np.sum(aligned.english.ids == aligned.english.vocabulary.id("in")))

    ours = [word for word, _ in plain.most_common(10)]
    listed = ours + [word for word in paper if word not in ours and word != "OTHER"]
    rows = [[word, *(t.get(word) for t in (written, plain, viterbi, paper))] for word in listed]
    rest = [1 - sum(row[column] or 0 for row in rows) for column in (1, 2, 3, 4)]
    columns = ["French", "EM, as written", "EM", "Viterbi", "Paper"]
    caption = f'p(y | "in"), from {n:,} occurrences of "in".'
    yield Table("translations", caption, columns, [*rows, ["all others", *rest]], digits=4)

    leaders = sorted(paper, key=paper.get, reverse=True)[:4]
    share = float(sum(plain[word] for word in leaders))
    margin = 1.96 * math.sqrt(share * (1 - share) / max(n, 1))
    yield Claim(
        f'Four prepositions ({", ".join(leaders)}) make up most translations of "in".',
        paper=f"{sum(paper[word] for word in leaders):.0%}",
        ours=f"{share:.0%}; our first four are {', '.join(ours[:4])}",
        differences='The paper treats "au cours de" as one word. The interval is binomial.',
        **judged({"": Interval(share, share - margin, share + margin)}, 0.5, "{:.1%}"),
    )
