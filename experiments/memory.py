"""A translation memory beside the bundled model: repairs, and learning from each correction.

The first table changes one thing in both sides of a memory's pair, and counts the translations
that are the approved English with just that change. The second translates sentences whose memory
is from the same corpus, by their best match. LibreOffice's interface and help are a real memory;
in Tatoeba, near French often has quite other English.
The third translates a test set in
order, and learns each reference after its sentence. BLEU is lower-cased.
"""

import re
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from experiments._tatoeba import split_tatoeba
from experiments._translation import COMPARED, bleu, compared, pairs, translated
from experiments.framework import Claim, Table
from smt import BUNDLED, Translator

ORDER = 25
BANDS = (0.9, 1), (0.8, 0.9), (0.7, 0.8), (0.6, 0.7), (0.5, 0.6), (0, 0.5)
# Each is French and English to find, and French and English to put in their place.
WORDS = """nord north sud south; sud south nord north; Ouest West Est East; hiver winter été summer;
température temperature pression pressure; pression pressure température temperature;
eau water air air; fer iron cuivre copper; carbone carbon soufre sulfur; zone zone région region;
chimique chemical physique physical; thermique thermal mécanique mechanical; deux two trois three;
première first dernière last; modèle model système system; résultats results problèmes problems;
nouvelle new bonne good; augmentation increase croissance growth; roches rocks îles islands"""
NAMES = "Martin", "Tanaka", "Okavango"


def run(lab):
    earth = list(
        zip(*(lab.lines(f"domains/matos-earth.train.{x}") for x in ("fr", "en")), strict=True)
    )
    with TemporaryDirectory() as folder:
        yield from _changes(lab, earth[: lab.size(None, 3_000, 300)], Path(folder, "earth.tmx"))
        yield from _bands(lab, Path(folder, "bands.tmx"))
        yield from _online(lab, Path(folder, "corrections.tmx"))


def with_memory(units, path, model=BUNDLED):
    variants = '<tuv xml:lang="fr"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv>'
    body = "".join(f"<tu>{variants.format(*map(escape, unit))}</tu>\n" for unit in units)
    path.write_text(f'<tmx version="1.4"><header/><body>{body}</body></tmx>', "utf-8")
    return Translator(model, tm=path)


def edits(kind, french):
    """What might be changed in a pair, as in `WORDS`."""
    if kind == "word":
        yield from map(str.split, WORDS.split(";"))
    elif kind == "name":
        names = re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}\b", french)
        yield from ((name, name, *[NAMES[len(french) % len(NAMES)]] * 2) for name in names)
    else:
        digits = r"(?:19|20)\d\d" if kind == "year" else r"[1-9]\d\d?"
        for number in re.findall(rf"(?<=[a-z] ){digits}(?= [a-z%]|[.,](?!\d))", french):
            yield number, number, *[str(int(number) + 7)] * 2


def changed(kind, units):
    """Pairs with one change, where each side has the old word once and lacks the new."""
    for pair in (unit for unit in units if 6 <= len(unit[0].split()) <= 40):
        for edit in edits(kind, pair[0]):
            sides = list(zip(pair, edit[:2], edit[2:], strict=True))
            made = [re.subn(rf"(?<![\w-]){old}(?![\w-])", new, text) for text, old, new in sides]
            is_new = not any(new in text.split() for text, _, new in sides)
            if is_new and [n for _, n in made] == [1, 1]:
                article = "An?|an?"  # which goes by the next word
                if not re.search(rf"\b({article}) {edit[1]}", pair[1]):
                    yield made[0][0], made[1][0]
                break


def _changes(lab, units, path):
    translator, rows = with_memory(units, path), []
    for kind in "number", "year", "name", "word":
        cases = list(islice(changed(kind, units), lab.size(100, 20, 3)))
        lines = translator.translate_lines(french for french, _ in cases)
        rows.append([kind, len(cases), sum(a == b for a, (_, b) in zip(lines, cases, strict=True))])
    caption = f"One change to sentences of a memory of {len(units):,} pairs of earth sciences."
    yield Table("changes", caption, ["Changed", "Sentences", "Repaired exactly"], rows)
    share = 100 * sum(row[2] for row in rows) / sum(row[1] for row in rows)
    yield _claim("A near match gives the approved English with just its change.", share, 90, "%")


def _bands(lab, path):
    strings = list(zip(*(lab.lines(f"open/libreoffice.{x}") for x in ("fr", "en")), strict=True))
    Random(lab.seed).shuffle(strings)
    tatoeba = {
        k: list(zip(*v, strict=True))
        for k, v in split_tatoeba(lab.lines("tatoeba/fra.txt")).items()
    }
    corpora = {
        "LibreOffice": (
            strings[3_000:],
            [each for each in strings[:3_000] if each[0].count(" ") > 2],
        ),
        "Tatoeba": (tatoeba["train"], tatoeba["test"]),
    }
    rows, size = [], lab.size(30_000, 10_000, 2_000)
    for name, (units, test) in corpora.items():
        french, english = map(list, zip(*test[: lab.size(600, 150, 10)], strict=True))
        found = [best for [best] in with_memory(units[:size], path).search(french)]
        plain = translated(lab, BUNDLED, french)
        for low, high in BANDS:
            if own := [n for n, each in enumerate(found) if low <= (each.match or 0) < high]:
                lines, references = [found[n].text for n in own], [english[n] for n in own]
                result = bleu(lines, references, [plain[n] for n in own])
                rows.append(
                    [name, f"{low:.0%} to {high:.0%}", len(own), result.value, *compared(result)]
                )
        least = min(row[4] for row in rows if row[0] == name)
        yield _claim(f"BLEU is no lower in any band of match: {name}.", least, 0, " BLEU")
    caption = (
        f"With {size:,} other pairs as a memory, against none. The model has learned Tatoeba's."
    )
    columns = ["Text", "Match", "Sentences", "BLEU", *COMPARED]
    yield Table("bands", caption, columns, rows, digits={"p": 3})


def _online(lab, path):
    french, english = pairs(lab, "domains/matos-earth.test")
    translator, lines = Translator(BUNDLED, tm=path), []
    for sentence, reference in zip(french, english, strict=True):
        lines.append(translator.translate(sentence))
        translator.learn(sentence, reference)
    result = bleu(lines, english, translated(lab, BUNDLED, french))
    rows = [[len(french), result.value, *compared(result)]]
    caption = "Earth sciences, from an empty memory, and against learning nothing."
    yield Table("online", caption, ["Sentences", "BLEU", *COMPARED], rows, digits={"p": 3})
    yield _claim("Learning each correction at once pays.", result.difference.value, 2, " BLEU")


def _claim(statement, figure, bar, unit):
    target, ours = f"{bar}{unit} or more", f"{figure:.2f}{unit}"
    return Claim(statement, paper="", target=target, ours=ours, differences="", held=figure >= bar)
