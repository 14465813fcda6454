"""Sentences that context changes.

The paper shows two sentences that its word models mend. Here are all the demo sentences that the
`paper` preset translates differently with and without them, for better or worse. The references
are model-written.
"""

from experiments._translation import retuned, translated
from experiments.framework import Examples, Text

ORDER = 35


def run(lab):
    demo = lab.demo()
    french = [f for f, _ in demo]
    plain = retuned(lab, "paper", ["context"])
    without = translated(lab, plain, french, preset="paper", without=["context"])
    with_context = translated(lab, lab.model(), french, preset="paper")
    changed = [
        {"French": f, "Without context": before, "With context": after, "Reference": e}
        for (f, e), before, after in zip(demo, without, with_context, strict=True)
        if before != after
    ]
    yield Text(f"{len(changed)} of the {len(demo)} sentences change.")
    yield Examples("Each system has its own tuned weights.", changed)
