"""Verbs through their tenses.

Each of 200 verbs, half of them common and half rare, is conjugated with an object through six
tenses and three persons, as a statement, a negation and a question. A translation is right if its
subject and its whole verb group are grammatical English for that tense, person and form. Any
English verb will do for that, so the next column counts those whose verb Wiktionary also gives for
the French one. It misses some sound translations.
"""

import re
import sys
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from lemminflect import getAllInflections, getAllLemmas

from experiments._translation import translated
from experiments.framework import Table
from smt import BUNDLED
from smt.text import read_lines

ORDER = 25
VERBS = [line.split("\t") for line in read_lines(Path(__file__).with_name("verbs.tsv"))]

# Lefff's code for the finite verb's tense, whether it is compound, and the English that will do.
TENSES = {
    "present": ("P", False, ["PRESENT", "BE VBG"]),
    "imperfect": ("I", False, ["PAST", "WAS VBG", "used to VB"]),
    "perfect": ("P", True, ["PAST", "HAVE VBN"]),
    "pluperfect": ("I", True, ["had VBN"]),
    "future": ("F", False, ["will VB", "shall VB", "will be VBG", "BE going to VB"]),
    "conditional": ("C", False, ["would VB", "would be VBG"]),
}
# The French subject, its inverted pronoun, the English subject, and the forms that agree with it.
PERSONS = {
    "1p": ("nous", "nous", "we", {"BE": "are", "WAS": "were", "HAVE": "have", "DO": "do"}),
    "3s": (
        "mon cousin",
        "il",
        "my cousin",
        {"BE": "is", "WAS": "was", "HAVE": "has", "DO": "does"},
    ),
    "1s": ("je", "", "i", {"BE": "am", "WAS": "was", "HAVE": "have", "DO": "do"}),
}
FORMS = "statement", "negation", "question"
CONTRACTIONS = {"won't": ["will not"], "n't": [" not"], "'ll": [" will"], "'m": [" am"]}
CONTRACTIONS |= {"'re": [" are"], "'ve": [" have"], "'d": [" would", " had"], "'s": [" is", " has"]}


class Case(NamedTuple):
    kind: str
    verb: str
    tense: str
    person: str
    form: str
    french: str


def cases(lefff, verbs=VERBS):
    forms, wanted = {}, {"avoir", *(verb for _, verb, _ in verbs)}
    for form, category, lemma, code in (line.split("\t") for line in lefff):
        if category == "v" and lemma in wanted:
            tenses, persons, rest = re.fullmatch(r"([A-Z]*)(\d*)(.*)", code).groups()
            for tense, person in product(tenses, persons or [""]):
                forms.setdefault((lemma, tense + person + rest), form)
    for (kind, verb, complement), tense, person, form in product(verbs, TENSES, PERSONS, FORMS):
        (code, is_compound, _), (subject, pronoun, _, _) = TENSES[tense], PERSONS[person]
        finite = forms["avoir" if is_compound else verb, code + person]
        participle = is_compound and (forms.get((verb, "Kms")) or forms[verb, "Km"])
        words = [subject, finite]
        if form == "negation":
            words = [subject, "ne", finite, "pas"]
        elif form == "question" and pronoun:
            joint = "-t-" if pronoun == "il" and finite[-1] in "ae" else "-"
            words = [subject] * (subject != pronoun) + [finite + joint + pronoun]
        elif form == "question":
            words = ["est-ce que", *words]
        text = " ".join(filter(None, [*words, participle, complement]))
        text = re.sub(r"\b([jn])e (?=[aeiouéèêâ])", r"\1'", text).capitalize()
        yield Case(kind, verb, tense, person, form, text + (" ?" if form == "question" else "."))


def groups(case):
    """Each right beginning: its words up to the main verb, and that verb's Penn tag."""
    _, _, subject, agreeing = PERSONS[case.person]
    for pattern in TENSES[case.tense][2]:
        if pattern in ("PRESENT", "PAST") and case.form != "statement":
            pattern = "DO VB" if pattern == "PRESENT" else "did VB"
        elif pattern == "used to VB" and case.form != "statement":
            pattern = "did use to VB"
        simple = {"PRESENT": "VBZ" if case.person == "3s" else "VB", "PAST": "VBD"}
        *before, tag = [(agreeing | simple).get(word, word) for word in pattern.split()]
        first, rest = before[:1], before[1:]
        words = {
            "statement": [subject, *before],
            "negation": [subject, *first, "not", *rest],
            "question": [*first, subject, *rest],
        }
        yield " ".join(words[case.form]) + " ", tag


@cache
def lemmas(word, tag):
    """The English verbs of which this word is that form."""
    found = set()
    for lemma in set(getAllLemmas(word, "VERB").get("VERB", ())) - {"be", "have", "do"}:
        forms = getAllInflections(lemma, "VERB")
        if word in forms.get(tag, forms.get("VBD", ()) if tag == "VBN" else ()):
            found.add(lemma)
    return found


def verbs_of(case, english):
    """The lemmas of the main verb if the verb group is right, and else none."""
    readings = [english.lower()]
    for short, full in CONTRACTIONS.items():
        readings = [text.replace(short, each) for text in readings for each in full]
    return {
        lemma
        for text, (start, tag) in product(readings, groups(case))
        if not text.startswith(f"{start}used to ")
        if text.startswith(start) and text.count(" not ") == (case.form == "negation")
        for lemma in lemmas(re.match(r"[\w-]*", text.removeprefix(start))[0], tag)
    }


def rows(found, lines, wiktionary):
    glosses = defaultdict(set)
    for french, english, *_ in (line.split("\t") for line in wiktionary):
        glosses[french].add(english.split()[0])
    verbs = [verbs_of(case, line) for case, line in zip(found, lines, strict=True)]
    for name in ["all", "common", "rare", *TENSES, *FORMS]:
        own = [(c, v) for c, v in zip(found, verbs, strict=True) if name in ("all", *c)]
        right = sum(bool(v) for _, v in own), sum(bool(v & glosses[c.verb]) for c, v in own)
        yield [name, len(own), *(100 * each / len(own) for each in right)]


def run(lab):
    found = list(cases(lab.lines("lexicon/lefff.tsv"), VERBS[:: lab.size(1, 10, 199)]))
    lines = translated(lab, BUNDLED, [case.french for case in found], preset="best")
    columns = ["Sentences", "Number", "Right, %", "And a listed verb, %", "Right in 1.1.0, %"]
    released = lab.published("peers.conjugation")["right"]
    table = [
        [*row, None if lab.quick else released[row[0]]]
        for row in rows(found, lines, lab.lines("lexicon/wiktionary.tsv"))
    ]
    yield Table("verb_groups", "The bundled model's verb groups.", columns, table, digits=1)


if __name__ == "__main__":  # for any system: ... LEFFF > FRENCH, then ... LEFFF WIKTIONARY ENGLISH
    lefff, *others = map(read_lines, sys.argv[1:])
    found = list(cases(lefff))
    for row in rows(found, list(others[1]), others[0]) if others else [[c.french] for c in found]:
        print(*row, sep="\t")
