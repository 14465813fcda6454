"""The texts and the capitalizers that the Chelba and Acero scripts share."""

import warnings

from smt import SmtWarning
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


def tuned(lab, domain, preset, background=None):
    """A model of a domain's text, or `background` adapted to it, and the warnings of its tuning."""
    train, dev = text(lab, domain, "train"), text(lab, domain, "dev")

    def write(folder):
        with warnings.catch_warnings(record=True, action="always", category=SmtWarning) as caught:
            if background is None:
                Capitalizer.train(train, dev, preset=preset, seed=lab.seed).save(folder)
            else:
                background.adapted(train, dev, seed=lab.seed).save(folder)
        (folder / "warnings").write_text("\n".join(str(each.message) for each in caught), "utf-8")

    inputs = [background, train, dev, preset]
    folder = lab.cached_folder(f"capitalizer of {domain}, {preset}", inputs, write)
    return Capitalizer.load(folder), (folder / "warnings").read_text("utf-8").splitlines()


def fitted(lab, lines, preset, sigma2, method, background=None):
    """The same with a given σ²."""

    def build():
        settings = {"sigma2": sigma2, "method": method, "seed": lab.seed}
        if background is None:
            return Capitalizer.train(lines, preset=preset, **settings)
        return background.adapted(lines, **settings)

    name = f"capitalizer at variance {sigma2:g} by {method}, {preset}"
    return lab.cached(name, [background, lines, preset, sigma2, method], build, Capitalizer)


def background(lab, preset):
    """The Reuters model. L-BFGS finds σ², and then the paper's is fitted afresh by IIS."""
    model, _ = tuned(lab, "reuters", preset)
    if preset == "paper":
        return fitted(lab, text(lab, "reuters", "train"), preset, model.sigma2, "iis")
    return model
