"""The frequent translations of "in".

t(y | "in") after Model 3 and Model 4 EM, from a model trained with `--preset paper`. Our tokens
keep elisions and contractions as they are written, and the paper's table has none, so the later
columns count `d'`, `du` and `des` as `de`, and `au` and `aux` as `à`. The Viterbi column is the
other estimate, from the HMM's links alone. EM starts from it, so a pair that the HMM never links,
such as "in" and `sur`, stays near 0.
"""

import math
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments._claims import judged
from experiments.framework import Claim, Table
from smt import export
from smt.evaluate import Interval
from smt.text import read_lines

ORDER = 15
PLAIN = {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à"}


def of_in(model):
    with TemporaryDirectory() as folder:
        export(model, "lexicon", file := Path(folder, "lexicon"))
        rows = (line.split(" ") for line in read_lines(file) if " in " in line)
        return {f.replace("&apos;", "'"): float(t) for f, _, t in rows}


def translations(lab, estimate):
    """t(y | "in") by French word: as written, and with contractions undone."""
    model = lab.model("paper", estimate)
    written, plain = lab.cached('translations of "in"', model, lambda: of_in(model)), Counter()
    for word, p in written.items():
        plain[PLAIN.get(word, word)] += p
    return written, plain


def run(lab):
    written, plain = translations(lab, "em")
    _, viterbi = translations(lab, "viterbi")
    paper = lab.published("berger.translations_of_in")["probability"]
    english = lab.hansards()[1].lower()
    n = int(english.counts()[english.vocabulary.id("in")])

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
