"""Other pairs of languages.

Each model is the `best` preset, tuned on the first 300 development pairs. English-French has only
the last 40,000 pairs of the Hansards, to save time. BLEU is lower-cased.
"""

from experiments._translation import bleu, translated
from experiments.framework import Table, Text
from smt import SmtError, train, tune_model

ORDER = 23
CORPORA = {
    "ru-en": ("Tatoeba", "other-pairs/tatoeba-ru."),
    "en-fr": ("Hansards", "hansards/"),
    "ja-en": ("Tanaka, in tokens", "other-pairs/tanaka."),
}


def run(lab):
    rows = []
    for languages, (corpus, prefix) in CORPORA.items():
        try:
            text, dev, (source, target) = _parts(lab, prefix, languages)
        except SmtError:
            if languages == "en-fr":
                raise
            yield Text(f"The data folder has no `{prefix}*`, so {languages} is left out.")
            continue
        tokenized = languages == "ja-en"
        model = _trained(lab, languages, text, dev, tokenized)
        lines = translated(lab, model, source, tokenized=tokenized)
        rows.append([languages, corpus, len(text[0]), bleu(lines, target).value])
    yield Table("bleu", "Test BLEU.", ["Pair", "Corpus", "Training pairs", "BLEU"], rows)


def _parts(lab, prefix, languages):
    def sides(part, limit):
        return [lab.lines(f"{prefix}{part}.{code}", limit) for code in languages.split("-")]

    text = sides("train", lab.size(None, 5_000, 100))
    if languages == "en-fr":
        text = [side[-40_000:] for side in text]
    return text, sides("dev", lab.size(300, 150, 4)), sides("test", lab.size(None, 150, 4))


def _trained(lab, languages, text, dev, tokenized):
    rounds = lab.size(6, 3, 1)

    def write(folder):
        train(*text, folder, languages=languages, tokenized=tokenized, seed=lab.seed)
        tune_model(folder, *dev, rounds=rounds, tokenized=tokenized, seed=lab.seed)

    return lab.cached_folder("translation model", [languages, text, dev, rounds], write)
