"""The bundled model.

It is trained on the Hansards and Tatoeba, less the Tatoeba sentences used here, and then pruned.
"""

from experiments._tatoeba import split_tatoeba
from experiments._translation import bleu, pairs, translated
from experiments.framework import Examples, Table
from smt import BUNDLED

ORDER = 23


def run(lab):
    tatoeba = split_tatoeba(lab.lines("tatoeba/fra.txt"))["test"]
    tests = {
        "Hansards test": pairs(lab, "hansards/test"),
        "newstest2014": pairs(lab, "wmt/newstest2014"),
        "Tatoeba, held out": [side[: lab.size(None, 150, 12)] for side in tatoeba],
    }
    rows = []
    for title, (french, english) in tests.items():
        lines = translated(lab, BUNDLED, french, preset="best")
        rows.append([title, *(bleu(lines, english, lowercase=low).value for low in (True, False))])
    yield Table("bleu", "BLEU of the `best` preset.", ["Test set", "Lower-cased", "Cased"], rows)

    french = [f for f, _ in lab.demo()]
    lines = translated(lab, BUNDLED, french, preset="best")
    items = [{"French": f, "English": e} for f, e in zip(french, lines, strict=True)]
    yield Examples("The whole demo text, as the `best` preset translates it.", items)
