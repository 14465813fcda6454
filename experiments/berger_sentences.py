"""Sentences that context changes.

The paper shows two sentences that its word models mend. Here a model trained with `--preset paper`
translates with and without them: first the Hansards test, and then the demo text, of which every
sentence that changes is shown, for better or worse. The demo's references are model-written.
The gain is the row "Without context" of `translation_parts`, from the same two translations.
"""

from experiments._claims import judged
from experiments._translation import bleu, pairs, retuned, translated
from experiments.framework import Claim, Examples, Text

ORDER = 35


def both(lab, french):
    """The translations without context and with it."""
    plain = retuned(lab, "paper", ["context"])
    without = translated(lab, plain, french, preset="paper", without=["context"])
    return without, translated(lab, retuned(lab, "paper"), french, preset="paper")


def run(lab):
    french, english = pairs(lab, "hansards/test")
    without, with_context = both(lab, french)
    gain = bleu(with_context, english, without).difference
    yield Claim(
        "Context-dependent word models improve translation.",
        paper=f"{lab.published('berger.context')['improved_sentences']} improved sentences",
        ours=f"{gain.value:+.2f} BLEU on {len(french):,} sentences",
        differences="Candide used 2,000 of them, in a second pass; ours are in the search. The "
        "interval does not cover the chance in tuning.",
        **judged({"": gain}, 0, "{:+.2f}"),
    )

    demo = lab.demo()
    changed = [
        {"French": f, "Without context": before, "With context": after, "Reference": e}
        for (f, e), before, after in zip(demo, *both(lab, [f for f, _ in demo]), strict=True)
        if before != after
    ]
    yield Text(f"{len(changed)} of the {len(demo)} demo sentences change.")
    yield Examples("Each system has its own tuned weights.", changed)
