"""Adapting the translator, by the amount of text.

The form is that of Chelba and Acero's own experiment. The fields are abstracts in the earth
sciences (ParaEPS, of the MaTOS project), and TICO-19's texts on COVID-19, less three test documents
whose lines do not match. Every system but the plain background is tuned on the same 200 pairs of
its field. TICO-19 has only a development set, so those are its last 200, and the rest is learned.
BLEU is lower-cased, and the adapted models hold no memory.
"""

from experiments._translation import COMPARED, bleu, compared, pairs, translated
from experiments.framework import Claim, Plot, Series, Table
from smt import BUNDLED, adapt, train, tune_model

ORDER = 24
EARTH, COVID = "Earth sciences", "TICO-19"
PARTS = {
    "Phrases": ["phrases"],
    "Lexicon": ["lexicon"],
    "Language models": ["lm", "class_lm"],
    "French context": ["french_context"],
    "Model of sense": ["senses"],
    "Reorderer, order model and names": ["reorderer", "order", "names"],
}


def run(lab):
    cases, news = list(_cases(lab)), pairs(lab, "wmt/newstest2014")
    small = [side[-lab.size(50_000, 5_000, 300) :] for side in lab.raw_hansards()]
    background = BUNDLED if lab.scale != "tiny" else _trained(lab, small)

    def score(model, test):
        return bleu(translated(lab, model, test[0]), test[1]).value

    rows, pooled = [], []
    for field, text, dev, test in cases:
        adapted = _adapted(lab, background, text, dev)
        rivals = background, _tuned(lab, background, dev), _tuned(lab, _trained(lab, text), dev)
        rows.append([field, len(text[0]), *(score(m, test) for m in (*rivals, adapted))])
        both = _trained(lab, [old + new for old, new in zip(small, text, strict=True)])
        models = _tuned(lab, both, dev), _adapted(lab, _trained(lab, small), text, dev)
        pooled.append([field, len(text[0]), *(score(m, test) for m in models)])
    caption = "The bundled model as the background."
    systems = ["Background", "Retuned", "Target only", "Adapted"]
    yield Table("amount", caption, ["Field", "Pairs", *systems], rows)
    sizes, *curves = zip(*(row[1:] for row in rows if row[0] == EARTH), strict=True)
    series = [Series(name, sizes, y) for name, y in zip(systems, curves, strict=True)]
    yield Plot("amount", f"{EARTH}.", "Pairs of the field", "BLEU", series, log_x=True)
    caption = f"The last {len(small[0]):,} Hansards pairs as a background to retrain."
    yield Table("pooled", caption, ["Field", "Pairs", "Pooled", "Adapted"], pooled)

    middle = lab.size(1, 0, 0)
    _, text, dev, test = cases[middle]
    yield from _parts(lab, background, text, dev, test)
    before, after = (score(m, news) for m in (background, _adapted(lab, background, text, dev)))
    caption = f"newstest2014, before and after {len(text[0]):,} pairs of earth sciences."
    yield Table("news", caption, ["Before", "After"], [[before, after]])

    gains = [row[5] - max(row[3:5]) for row in rows]
    for statement, figure, bar in (
        (f"With {len(text[0]):,} pairs, adapting beats retuning and training.", gains[middle], 3),
        ("At every size, adapting is no worse than either.", min(gains), 0),
        ("Adapting is near retraining on both texts.", min(r[3] - r[2] for r in pooled), -0.5),
        ("Adapting costs little on news.", after - before, -1.5),
    ):
        yield Claim(
            statement,
            paper="",
            target=f"{bar:+} BLEU or more",
            ours=f"{figure:+.2f}",
            differences="One tuning run each.",
            held=figure >= bar,
        )


def _cases(lab):
    """Each field and amount of text, with its development and test sets."""
    n = lab.size(200, 100, 4)
    text = [lab.lines(f"domains/matos-earth.train.{x}") for x in ("fr", "en")]
    dev = [side[:: len(side) // n][:n] for side in pairs(lab, "domains/matos-earth.dev")]
    for size in lab.size([200, 2_000, None], [200], [40]):
        yield EARTH, [side[:size] for side in text], dev, pairs(lab, "domains/matos-earth.test")
    if not lab.quick:
        text, test = (pairs(lab, f"domains/tico19.{part}") for part in ("dev", "test"))
        yield COVID, [side[:-n] for side in text], [side[-n:] for side in text], test


def _parts(lab, background, text, dev, test):
    french, english = test

    def output(frozen):
        return translated(lab, _adapted(lab, background, text, dev, frozen, rounds=0), french)

    whole = output(())
    rows = [["Nothing", bleu(whole, english).value, None, None, None]]
    for title, parts in list(PARTS.items())[: lab.size(None, 2, 1)]:
        result = bleu(output(parts), english, whole)
        rows.append([title, result.value, *compared(result)])
    caption = f"What each part adds, with {len(text[0]):,} pairs and the background's weights."
    yield Table("parts", caption, ["Left unadapted", "BLEU", *COMPARED], rows, digits={"p": 3})


def _trained(lab, text):
    return lab.cached_folder("untuned model", text, lambda at: train(*text, at, seed=lab.seed))


def _tuned(lab, model, dev):
    rounds = lab.size(4, 2, 1)
    return lab.cached_folder(
        "weights",
        [model, dev, rounds],
        lambda at: tune_model(model, *dev, output=at, rounds=rounds),
    )


def _adapted(lab, model, text, dev, frozen=(), rounds=4):
    settings = {"model": model, "dev": dev, "frozen": frozen, "rounds": rounds, "remember": False}
    return lab.cached_folder(
        "adapted model", [text, settings], lambda at: adapt(*text, at, **settings)
    )
