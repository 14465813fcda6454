"""Translation quality, beside Moses.

BLEU is lower-cased and computed on detokenized text, unless a table says otherwise. The model is
trained on the Hansards and tuned on their development set alone.
"""

from experiments._claims import judged
from experiments._translation import COMPARED, bleu, compared, moses, pairs, translated
from experiments.framework import Claim, Table
from smt.casing import UnigramCapitalizer

ORDER = 20
BERGERS = {"Segmenter, reorderer and order model": ["segmenter", "reorderer"]}


def run(lab):
    model, peer = lab.model(), lab.published("peers.moses")
    rows, results = [], {}
    for title, name, key in (
        ("Hansards test", "hansards/test", "test"),
        ("newstest2014", "wmt/newstest2014", "newstest2014"),
    ):
        french, english = pairs(lab, name)
        theirs = moses(lab, name.removeprefix("wmt/").replace("/", "-"))
        results[key] = bleu(translated(lab, model, french, preset="best"), english, theirs)
        rows.append([title, peer[key]["bleu"], results[key].value, *compared(results[key])])
    caption = "The `best` preset. The paired tests need Moses's output in the data's `peers/`."
    yield Table("moses", caption, ["Test set", "Moses", "Ours", *COMPARED], rows, digits={"p": 3})

    french, english = pairs(lab, "hansards/test")
    whole = translated(lab, model, french, preset="best")
    rows = []
    for title, parts in BERGERS.items():
        result = bleu(translated(lab, model, french, preset="best", without=parts), english, whole)
        rows.append([title, result.value, *compared(result)])
    caption = "The Hansards test without the MaxEnt models of order, and with no new tuning."
    yield Table("without", caption, ["Without", "BLEU", *COMPARED], rows, digits={"p": 3})

    lowered = [line.lower() for line in whole]
    unigram = list(UnigramCapitalizer.train(lab.raw_hansards()[1]).apply(lowered))
    rows = [
        ["Case ignored", results["test"].value],
        ["MaxEnt capitalizer", bleu(whole, english, lowercase=False).value],
        ["1-gram capitalizer", bleu(unigram, english, lowercase=False).value],
    ]
    yield Table("case", "Cased BLEU on the Hansards test.", ["Case from", "BLEU"], rows)

    strongest = peer["test_with_operation_sequence_model"]["bleu"]
    yield Claim(
        "From the same data, `best` translates better than Moses with an operation sequence model.",
        paper="",
        target=f"{strongest:.2f} BLEU, from our own run of Moses",
        ours=f"{results['test'].value:.2f}",
        differences="The same training, development and test sets; our own tokens and links. "
        "The interval is not paired.",
        **judged({"": results["test"]}, strongest, "{:.2f}"),
    )
