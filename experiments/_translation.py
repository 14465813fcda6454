"""What the translation experiments share: test sets, tuned systems and their scores."""

from smt import SmtError, Translator, train, tune_model
from smt.evaluate import score


def pairs(lab, name):
    """The French and English lines of a set such as `hansards/test`."""
    limit = lab.size(None, 150, 12)
    return lab.lines(f"{name}.fr", limit), lab.lines(f"{name}.en", limit)


def moses(lab, name):
    """Moses's translations of a whole test set, if the data folder has them."""
    try:
        return None if lab.quick else lab.lines(f"peers/moses.{name}.en")
    except SmtError:
        return None


def trained(lab, french, english, dev):
    """A `best` model of this text, with that preset tuned."""
    rounds = lab.size(5, 3, 2)

    def write(folder):
        train(french, english, folder, seed=lab.seed)
        tune_model(folder, *dev, rounds=rounds, seed=lab.seed)

    return lab.cached_folder("translation model", [french, english, dev, rounds], write)


def retuned(lab, preset, without=(), seed=0):
    """The preset's model, tuned on from its own weights: with parts left out, or another seed."""
    model, dev = lab.model(preset), pairs(lab, "hansards/dev")
    rounds = lab.size(6 if seed else 3, 2, 1)  # another seed starts further away
    settings = {"preset": preset, "without": without, "seed": seed, "rounds": rounds}
    return lab.cached_folder(
        "weights",
        [model, dev, settings],
        lambda folder: tune_model(model, *dev, output=folder, **settings),
    )


def translated(lab, model, french, **settings):
    return lab.cached(
        "translations",
        [model, french, settings],
        lambda: list(Translator(model, **settings).translate_lines(french)),
    )


def bleu(lines, references, baseline=None, lowercase=True):
    return score(lines, references, baseline, metrics=["bleu"], lowercase=lowercase)["bleu"]


def compared(result):
    """The cells for a paired test: the difference, its 95% interval and its p-value."""
    change = result.difference
    if change is None:
        return [None, None, None]
    return [change.value, " to ".join(change.shown()[1:]).replace("-", "−"), change.p_value]


COMPARED = ["Difference", "95% interval", "p"]
