"""Facts lost in translating natural text.

Of the numbers, names, negations and brackets that both a French sentence and its reference contain,
how many does the bundled model's translation lack? A time on the 12-hour clock, a number spelled
out, and "only" for `ne … que` are no loss. A name is a word with a capital inside a sentence,
spelled alike in both. The counting shares no rule with the translator, and is rough: a sound
rewording, such as "few" for `pas beaucoup`, counts as a loss.
"""

import re
import sys
import unicodedata
from collections import Counter

from text_to_num import alpha2digit

from experiments._translation import pairs, translated
from experiments.framework import Table
from smt import BUNDLED
from smt.text import read_lines

ORDER = 24
SETS = {"newstest2014": "wmt/newstest2014", "FLORES dev": "flores/dev"}

NUMBER = re.compile(r"\d{1,3}(?:[ ,.]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
NAME = re.compile(r"(?<=[\w,;)][ '-])[A-ZÀ-Þ]\w+")
FRENCH_NEGATION = re.compile(r"\bn'(?!importe)|\b(?:ne|sans(?! doute| cesse)|non(?! plus))\b")
NEGATION = re.compile(
    r"\b(?:not?|non|never|nothing|nobody|none|nowhere|cannot|neither|without)\b|n't"
)
# What else may stand for a negation, and the French that it needs.
EXCUSES = {
    r"\b(?:ne\b|n')[^;:.]*\bqu[e']": r"\b(?:only|just|merely|solely|but)\b",
    r"\b(?:sans|non)\b": r"\b(?:un(?!der|i|til)\w{4,}|\w{3,}less|\w+-free|i[lmnr]\w+[ai]bl[ey])\b",
    r"\b(?:ne\b|n')": r"\b(?:nor|unable|hardly|fail(?:s|ed)? to)\b",
}


def plain(line):
    return " ".join(unicodedata.normalize("NFC", line).replace("’", "'").split())


def values(line):
    """Each number without its separators, so that the two languages' forms compare."""
    found = Counter()
    for number in NUMBER.findall(line):
        whole, _, fraction = (
            re.sub(r"[ ,.](?=\d{3}(?!\d))", "", number).replace(",", ".").partition(".")
        )
        found[f"{int(whole)}.{fraction}".rstrip("0").rstrip(".")] += 1
    return found


def numbers(french, reference, english):
    kept = values(english) | values(alpha2digit(english, "en", 0))
    kept["1"] += len(re.findall(r"(?i)\ban? (?:hundred|thousand|[mb]illion)", english))
    kept["12"] += english.count("noon") + english.count("midnight")
    for hour, minutes in re.findall(
        r"(?i)\b(\d\d?) ?(?:h(?:eures?)?|:) ?(\d\d)?(?![a-z\d])", french
    ):
        if kept[str(int(hour) % 12 or 12)] or kept[str(int(hour))]:
            kept[str(int(hour))] += int(hour) > 12 or int(hour) == 0
            kept["0"] += minutes == "00"
    for decade in re.findall(r"\b19(\d0)s", english):
        kept[decade] += 1
    return values(french) & values(reference), kept


def names(french, reference, english):
    shared = Counter(NAME.findall(french)) & Counter(re.findall(r"\w+", reference))
    return Counter({name.lower(): 1 for name in shared}), Counter(
        re.findall(r"\w+", english.lower())
    )


def negations(french, reference, english):
    french, english = french.lower(), english.lower()
    shared = min(len(FRENCH_NEGATION.findall(french)), len(NEGATION.findall(reference.lower())))
    kept = len(NEGATION.findall(english))
    for cause, words in EXCUSES.items():
        kept += min(len(re.findall(cause, french)), len(re.findall(words, english)))
    return Counter(negation=shared), Counter(negation=kept)


def brackets(french, reference, english):
    marks = [Counter(re.findall(r"[()\[\]{}]", line)) for line in (french, reference, english)]
    return marks[0] & marks[1], marks[2]


FACTS = {"Numbers": numbers, "Names": names, "Negations": negations, "Brackets": brackets}


def audit(french, references, translations):
    """For each kind of fact, how many there are, and each loss as (line index, what was lost)."""
    triples = [[*map(plain, each)] for each in zip(french, references, translations, strict=True)]
    results = {}
    for kind, find in FACTS.items():
        found = [find(*triple) for triple in triples]
        lost = [
            (i, fact) for i, (due, kept) in enumerate(found) for fact in (due - kept).elements()
        ]
        results[kind] = sum(due.total() for due, _ in found), lost
    return results


def run(lab):
    rows = []
    for title, name in SETS.items():
        french, references = pairs(lab, name)
        lines = translated(lab, BUNDLED, french, preset="best")
        for kind, (total, lost) in audit(french, references, lines).items():
            rows.append([title, kind, total, len(lost), 100 * len(lost) / total if total else None])
    columns = ["Test set", "Facts", "In French and reference", "Lost", "Lost, %"]
    yield Table("losses", "Facts that the translation lacks.", columns, rows)


if __name__ == "__main__":  # python -m experiments.audit FRENCH REFERENCE TRANSLATION
    french, references, lines = (list(read_lines(path)) for path in sys.argv[1:])
    for kind, (total, lost) in audit(french, references, lines).items():
        print(f"{kind}: {len(lost)} lost of {total}")
        for i, fact in lost:
            print(f"  line {i + 1}: {fact}\n    {french[i]}\n    {lines[i]}")
