"""Translation quality, beside Moses.

BLEU is lower-cased and computed on detokenized text, unless a table says otherwise. The models are
trained on the Hansards and tuned on their development set alone.
"""

from experiments._claims import judged
from experiments._translation import COMPARED, bleu, compared, moses, pairs, retuned, translated
from experiments.framework import Claim, Table
from smt.casing import UnigramCapitalizer

ORDER = 20
CHANNELS = {"em": "Model 3 and 4 EM, as in the paper", "viterbi": "The HMM's Viterbi links"}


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
    models = [model, *(retuned(lab, "best", seed=seed) for seed in (1, 2))]
    outputs = [translated(lab, each, french, preset="best") for each in models]
    rows = [[seed, bleu(lines, english).value] for seed, lines in enumerate(outputs)]
    caption = "Hansards test by tuning seed. Seeds 1 and 2 start from seed 0's weights, each "
    yield Table("seeds", caption + "scaled at random by 0.5 to 1.5.", ["Seed", "BLEU"], rows)

    lowered = [line.lower() for line in outputs[0]]
    unigram = list(UnigramCapitalizer.train(lab.raw_hansards()[1]).apply(lowered))
    rows = [
        ["Case ignored", results["test"].value],
        ["MaxEnt capitalizer", bleu(outputs[0], english, lowercase=False).value],
        ["1-gram capitalizer", bleu(unigram, english, lowercase=False).value],
    ]
    yield Table("case", "Cased BLEU on the Hansards test.", ["Case from", "BLEU"], rows)

    dev, rows, baseline = pairs(lab, "hansards/dev"), [], None
    for channel, title in CHANNELS.items():
        paper = lab.model("paper", channel)
        lines, tried = (translated(lab, paper, text, preset="paper") for text in (french, dev[0]))
        result, baseline = bleu(lines, english, baseline), lines
        rows.append([title, bleu(tried, dev[1]).value, result.value, *compared(result)])
    caption = (
        "Models trained with `--preset paper`, by the estimate of t, n and d, on the Hansards."
    )
    columns = ["Channel", "Development", "Test", *COMPARED]
    yield Table("channel", caption, columns, rows, digits={"p": 3})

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
