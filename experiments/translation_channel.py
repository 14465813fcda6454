"""The `paper` system, by the estimate of its channel.

Both models are trained on the Hansards with `--preset paper`, and differ only in t, n and d. The
tests are against the first row, on the Hansards test. BLEU is lower-cased.
"""

from experiments._translation import COMPARED, bleu, compared, pairs, translated
from experiments.framework import Table

ORDER = 20
SYSTEMS = {
    "Model 3 and 4 EM, as in the paper": ("em", True),
    "The HMM's Viterbi links": ("viterbi", True),
    "EM, with all weights 1 as in the paper": ("em", False),
}


def run(lab):
    (french, english), dev = pairs(lab, "hansards/test"), pairs(lab, "hansards/dev")
    rows, first = [], None
    for title, (channel, tuned) in SYSTEMS.items():
        model, settings = lab.model("paper", channel), {"preset": "paper", "tuned": tuned}
        tried = bleu(translated(lab, model, dev[0], **settings), dev[1]).value if tuned else None
        lines = translated(lab, model, french, **settings)
        result, first = bleu(lines, english, first), first or lines
        rows.append([title, tried, result.value, *compared(result)])
    columns = ["Channel", "Development", "Test", *COMPARED]
    yield Table("channel", "BLEU of the `paper` preset.", columns, rows, digits={"p": 3})
