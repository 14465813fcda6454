"""The bundled model.

It is trained on the Hansards, Europarl, Tatoeba and five smaller corpora, and then pruned. None of
the sentences here was used to train or tune it. A word is unknown if neither the training text nor
the lexicon has it.
"""

from experiments._tatoeba import split_tatoeba
from experiments._translation import bleu, pairs, translated
from experiments.framework import Examples, Table
from smt import BUNDLED, Translator

ORDER = 23
PARTS = ["synthesis", "order", "senses", "register"]
SHORT = ["newstest2014", "Tatoeba, held out"]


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
    whole = {title: lowered for title, lowered, _ in rows}
    yield Table("bleu", "BLEU of the `best` preset.", ["Test set", "Lower-cased", "Cased"], rows)

    rows = []
    for part in lab.size(PARTS, PARTS[:2], PARTS[:1]):
        off = {"preset": "best", "without": [part, "confidence"]}
        own = [(translated(lab, BUNDLED, tests[name][0], **off), name) for name in SHORT]
        rows.append(
            [part, *(whole[name] - bleu(lines, tests[name][1]).value for lines, name in own)]
        )
    caption = "The lower-cased BLEU that is lost without a part, with no new tuning."
    yield Table("parts", caption, ["Without", *SHORT], rows)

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
