"""Other pairs of languages, beside release 1.0.0, which cut every source as French.

Each model is the `best` preset, tuned on the first 300 development pairs. English-French has only
the last 40,000 pairs of the Hansards, to save time. BLEU is lower-cased.
"""

from experiments._translation import COMPARED, bleu, compared, translated
from experiments.framework import Claim, Table, Text
from smt import SmtError, train, tune_model

ORDER = 23
CORPORA = {
    "ru-en": ("Tatoeba", "other-pairs/tatoeba-ru."),
    "en-fr": ("Hansards", "hansards/"),
    "ja-en": ("Tanaka, in tokens", "other-pairs/tanaka."),
}
MARGIN = 0.5


def run(lab):
    rows, outputs = [], {}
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
        outputs[languages] = corpus, len(text[0]), lines, target
    for languages, (corpus, size, lines, target) in outputs.items():
        result = bleu(lines, target, _released(lab, languages))
        before = None if lab.quick else lab.published("peers.release_1")[languages]
        rows.append([languages, corpus, size, before, result.value, *compared(result)])
    caption = "Test BLEU. The paired tests need the output of 1.0.0 in the data's `peers/`."
    columns = ["Pair", "Corpus", "Training pairs", "1.0.0", "Ours", *COMPARED]
    yield Table("bleu", caption, columns, rows, digits={"p": 3})
    if not lab.quick:
        changes = {row[0]: row[4] - row[3] for row in rows}
        yield Claim(
            "No other pair translates worse than with release 1.0.0.",
            paper="",
            target=f"at most {MARGIN} BLEU below it",
            ours=", ".join(f"{pair} {change:+.2f}" for pair, change in changes.items()),
            differences="The same files, and one tuning run each.",
            held=min(changes.values()) >= -MARGIN,
        )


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


def _released(lab, languages):
    try:
        return None if lab.quick else lab.lines(f"peers/release-1.{languages}.out")
    except SmtError:
        return None
