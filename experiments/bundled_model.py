"""The bundled model.

It is trained on the Hansards, Europarl, Tatoeba and five smaller corpora, and then pruned. None of
the sentences here was used to train or tune it. A word is unknown if neither the training text nor
the lexicon has it.
"""

from experiments._tatoeba import split_tatoeba
from experiments._translation import COMPARED, bleu, compared, pairs, translated
from experiments.framework import Examples, Table
from smt import BUNDLED, Translator

ORDER = 23
PARTS = ["synthesis", "order", "senses", "register"]


def run(lab):
    tatoeba = split_tatoeba(lab.lines("tatoeba/fra.txt"))["test"]
    tests = {
        "Hansards test": pairs(lab, "hansards/test"),
        "newstest2014": pairs(lab, "wmt/newstest2014"),
        "Tatoeba, held out": [side[: lab.size(None, 150, 12)] for side in tatoeba],
    }
    rows, whole = [], {}
    for title, (french, english) in tests.items():
        lines = whole[title] = translated(lab, BUNDLED, french, preset="best")
        rows.append([title, *(bleu(lines, english, lowercase=low).value for low in (True, False))])
    yield Table("bleu", "BLEU of the `best` preset.", ["Test set", "Lower-cased", "Cased"], rows)

    rows = []
    for part in lab.size(PARTS, PARTS[:2], PARTS[:1]):
        off = {"preset": "best", "without": [part, "confidence"]}
        for title, (french, english) in tests.items():
            gain = bleu(whole[title], english, translated(lab, BUNDLED, french, **off))
            rows.append([part, title, gain.baseline.value, *compared(gain)])
    caption = "The lower-cased BLEU that each part adds. Without it, nothing is tuned again."
    columns = ["Part", "Test set", "BLEU without it", *COMPARED]
    yield Table("parts", caption, columns, rows, digits={"p": 3})

    found = [best for [best] in Translator(beam=1).search(tests["newstest2014"][0])]
    words = sum(_is_plain(word) for each in found for word in each.french)
    unknown = sum(_is_plain(word) for each in found for word in each.unknown)
    columns = ["Test set", "Words", "Unknown", "Unknown, %"]
    row = ["newstest2014", words, unknown, 100 * unknown / words]
    yield Table("unknown", "French words in lower case.", columns, [row])

    french = [f for f, _ in lab.demo()]
    lines = translated(lab, BUNDLED, french, preset="best")
    items = [{"French": f, "English": e} for f, e in zip(french, lines, strict=True)]
    yield Examples("The whole demo text, as the `best` preset translates it.", items)


def _is_plain(word):
    return word.islower() and word.replace("-", "").isalpha()
