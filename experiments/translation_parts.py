"""What each part adds to translation.

Each row leaves one part out, tunes the weights again on the development set, and is tested against
the whole system on the Hansards test. The whole system gets the same further tuning, to be fair.
Its distance from the row "as trained" shows how much tuning alone can move a figure, which the
intervals do not cover. BLEU is lower-cased. Each preset has a model trained with that preset.
In `best`, "without reorderer" leaves out the order model too. Analysis changes the links, and so
needs another model: `grammar_steps` measures it.
"""

from experiments._translation import COMPARED, bleu, compared, pairs, retuned, translated
from experiments.framework import Table

ORDER = 21

PARTS = {
    "paper": ["context", "segmenter", "reorderer"],
    "best": [
        "french-context",
        "segmenter",
        "reorderer",
        "order",
        "synthesis",
        "class-lm",
        "operations",
        "orientation",
    ],
}


def run(lab):
    french, english = pairs(lab, "hansards/test")
    for preset, parts in PARTS.items():
        whole_model = retuned(lab, preset)
        whole = translated(lab, whole_model, french, preset=preset)
        rows = [["Whole system", bleu(whole, english).value, None, None, None]]
        for part in parts:
            model = retuned(lab, preset, [part])
            lines = translated(lab, model, french, preset=preset, without=[part])
            result = bleu(lines, english, whole)
            rows.append([f"Without {part}", result.value, *compared(result)])
        others = {"Whole system, as trained": (lab.model(preset), {})}
        if preset == "paper":
            others["With the paper's hard swap"] = whole_model, {"hard_swap": True}
        for title, (model, settings) in others.items():
            lines = translated(lab, model, french, preset=preset, **settings)
            result = bleu(lines, english, whole)
            rows.append([title, result.value, *compared(result)])
        columns = ["System", "BLEU", *COMPARED]
        yield Table(preset, f"The `{preset}` preset.", columns, rows, digits={"p": 3})

    models = [lab.model(), *(retuned(lab, "best", seed=seed) for seed in (1, 2))]
    outputs = (translated(lab, each, french, preset="best") for each in models)
    rows = [[seed, bleu(lines, english).value] for seed, lines in enumerate(outputs)]
    caption = "`best` by tuning seed. Seeds 1 and 2 start from seed 0's weights, each "
    yield Table("seeds", caption + "scaled at random by 0.5 to 1.5.", ["Seed", "BLEU"], rows)
