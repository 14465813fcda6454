"""The texts and the capitalizers that the Chelba and Acero scripts share."""

from smt.casing import Capitalizer

DOMAINS = {"reuters": "Reuters", "earnings": "Earnings calls", "sotu": "Addresses"}
TARGETS = ("earnings", "sotu")
PRESETS = {"paper": "paper's features", "best": "richer features"}
DIFFERENCES = (
    "The paper's texts are not public. The background here is Reuters newswire, a tenth the size "
    "of its Wall Street Journal; the targets are earnings calls and State of the Union addresses "
    "instead of broadcast news."
)


def text(lab, domain, split):
    short = (4_000, 150) if (domain, split) == ("reuters", "train") else (300, 40)
    return lab.lines(f"casing/{domain}.{split}.txt", lab.size(None, *short))


def trained(lab, domain, preset):
    """A model of one domain's training text, with σ² tuned on its development text."""
    train, dev = text(lab, domain, "train"), text(lab, domain, "dev")
    return lab.cached(
        f"capitalizer of {domain}, {preset}",
        [train, dev, preset],
        lambda: Capitalizer.train(train, dev, preset=preset, seed=lab.seed),
        Capitalizer,
    )


def adapted(lab, target, preset):
    """The Reuters model adapted to a target, with σ² tuned on the target's development text."""
    background = trained(lab, "reuters", preset)
    train, dev = text(lab, target, "train"), text(lab, target, "dev")
    return lab.cached(
        f"capitalizer adapted to {target}, {preset}",
        [background, train, dev],
        lambda: background.adapted(train, dev, seed=lab.seed),
        Capitalizer,
    )
