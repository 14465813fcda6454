"""Translation quality by the amount of training text, and in another field.

Every model has the same settings, and is tuned on its own field's development set. BLEU is
lower-cased.
"""

from experiments._tatoeba import split_tatoeba
from experiments._translation import COMPARED, bleu, compared, moses, pairs, trained, translated
from experiments.framework import Plot, Series, Table

ORDER = 22


def run(lab):
    text, dev = lab.raw_hansards(), pairs(lab, "hansards/dev")
    french, english = pairs(lab, "hansards/test")
    models = {
        size: trained(lab, *(side[-size:] for side in text), dev)
        for size in lab.size([10_000, 100_000], [5_000], [500])
    }
    models[len(text[0])] = lab.model()
    ours = {
        size: bleu(translated(lab, model, french, preset="best"), english).value
        for size, model in models.items()
    }
    peer = lab.published("peers.moses")
    theirs = {100_000: peer["test_last_100000_pairs"]["bleu"], peer["pairs"]: peer["test"]["bleu"]}
    rows = [[size, value, theirs.get(size)] for size, value in ours.items()]
    caption = "The Hansards test, from the last pairs of the training set."
    yield Table("hansards", caption, ["Pairs", "Ours", "Moses"], rows)
    curves = [
        Series("smt, best", list(ours), list(ours.values())),
        Series("Moses", list(theirs), list(theirs.values()), "dashed"),
    ]
    yield Plot("curve", caption, "Training pairs", "BLEU", curves, log_x=True)

    parts = split_tatoeba(lab.lines("tatoeba/fra.txt", lab.size(None, None, 9_000)))
    sizes = {"train": lab.size(30_000, 5_000, 500), "dev": lab.size(None, 150, 12)}
    sizes["test"] = sizes["dev"]
    text, dev, (french, english) = ([side[: sizes[k]] for side in parts[k]] for k in sizes)
    lines = translated(lab, trained(lab, *text, dev), french)
    result = bleu(lines, english, moses(lab, "tatoeba-test"))
    theirs = None if lab.quick else lab.published("peers.moses_tatoeba")["test"]["bleu"]
    rows = [[len(text[0]), theirs, result.value, *compared(result)]]
    caption = "Tatoeba's short everyday sentences, with no Hansards text."
    yield Table("tatoeba", caption, ["Pairs", "Moses", "Ours", *COMPARED], rows, digits={"p": 3})
