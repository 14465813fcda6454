"""The frequent translations of "in".

The share of each French word among those that "in" generates in the Viterbi alignments. Our tokens
keep elisions and contractions as they are written, and the paper's table has none, so the second
column counts `d'`, `du` and `des` as `de`, and `au` and `aux` as `à`.
"""

from collections import Counter

import numpy as np

from experiments.framework import Claim, Table
from smt.align import NULL

ORDER = 15
PLAIN = {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à"}


def generated_by(word, aligned):
    """Each French token that the Viterbi alignment gives to this English word."""
    french, english, linked = aligned.french, aligned.english, aligned.a != NULL
    places = np.repeat(english.offsets[:-1], french.lengths) + aligned.a
    is_ours = english.ids[places[linked]] == english.vocabulary.id(word)
    return french.vocabulary.decode(french.ids[linked][is_ours])


def run(lab):
    words = generated_by("in", lab.aligned())
    written, plain = Counter(words), Counter(PLAIN.get(word, word) for word in words)
    paper = lab.published("berger.translations_of_in")["probability"]

    def share(counts, word):
        return counts[word] / len(words) if word in counts else None

    ours = [word for word, _ in plain.most_common(10)]
    listed = ours + [word for word in paper if word not in ours and word != "OTHER"]
    rows = [[word, share(written, word), share(plain, word), paper.get(word)] for word in listed]
    rest = [1 - sum(row[column] or 0 for row in rows) for column in (1, 2, 3)]
    columns = ["French", "As written", "Contractions undone", "Paper"]
    caption = f'p(y | "in"), from {len(words):,} events.'
    yield Table("translations", caption, columns, [*rows, ["all others", *rest]], digits=4)

    leaders = sorted(paper, key=paper.get, reverse=True)[:4]
    yield Claim(
        'Four prepositions make up most translations of "in".',
        paper=f"{', '.join(leaders)}: {sum(paper[word] for word in leaders):.0%}",
        ours=f"{', '.join(ours[:4])}: {sum(share(plain, word) for word in ours[:4]):.0%}",
        differences='The paper has EM estimates, and treats "au cours de" as one word.',
        held=set(ours[:4]) == set(leaders) and sum(plain[w] for w in leaders) > len(words) / 2,
    )
