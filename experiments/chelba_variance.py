"""Error by the variance of the adaptation prior.

σ² says how far the weights may move from the background model's. Near 0 the adapted model is the
background model; a large σ² lets the small target text overrule it. σ² is for the summed
log-likelihood. The errors are on the development texts, where σ² is chosen. The models have the
paper's features, and are fitted by iterative scaling.
"""

from experiments._casing import curves, differences
from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim

ORDER = 20


def run(lab):
    errors = yield from curves(lab, "paper", "iis")
    ranges = {
        name: interval(lab, lambda *sums: percent_fewer(max(sums), min(sums)), *by_variance)
        for name, by_variance in errors.items()
    }
    gain = lab.published("chelba.results")["adapted_over_unadapted"][0]
    yield Claim(
        "Adaptation is sensitive to σ².",
        paper="stated, with no figure that we reproduce",
        ours="the best σ² above makes fewer errors than the worst. "
        + "; ".join(f"{name}: {each.value:.0f}%" for name, each in ranges.items()),
        differences=f"The bar is our reading: as much as the paper's {gain}% gain from adapting at "
        f"all. {differences(lab)}",
        **judged(ranges, gain, "{:.0f}%"),
    )
