"""What each step of analysis and synthesis adds.

Small models learn from the last 40,000 pairs of the Hansards and 60,000 of Tatoeba, each time
without one step. They have the default weights and no model of sense, and search with a beam of 20.
The sets are for development: newstest2013, and those of the earth sciences and Tatoeba. The verb
groups are every eleventh of the experiment on tenses. Differences under 0.2 BLEU may be chance.
"""

from experiments import conjugation
from experiments._tatoeba import split_tatoeba
from experiments._translation import bleu, pairs, translated
from experiments.framework import Table
from smt import train

ORDER = 26
UNUSED = ["capitalizer", "segmenter", "english-context", "operations"]  # they only take time here
STEPS = {
    "tenses": "a tense's token beside the lemma, and so synthesis",
    "negation": "ne … pas as one",
    "pronouns": "object pronouns after the verb",
    "questions": "inverted questions undone",
    "subjects": "subjects before the verb",
    "adjectives": "adjectives without agreement",
    "elisions": "elisions undone",
}


def run(lab):
    tatoeba = split_tatoeba(lab.lines("tatoeba/fra.txt"))
    sizes = lab.size((40_000, 60_000), (3000, 5000), (150, 300))
    text = [
        hansards[-sizes[0] :] + everyday[: sizes[1]]
        for hansards, everyday in zip(lab.raw_hansards(), tatoeba["train"], strict=True)
    ]
    sets = [pairs(lab, "wmt/newstest2013"), pairs(lab, "domains/matos-earth.dev")]
    sets.append([side[: lab.size(None, 150, 12)] for side in tatoeba["dev"]])
    verbs = list(conjugation.cases(lab.lines("lexicon/lefff.tsv")))[:: lab.size(11, 101, 1001)]

    def row(title, untrained=(), off=()):
        without = [*UNUSED, *untrained]
        model = lab.cached_folder(
            "model", [text, without], lambda at: train(*text, at, without=without, seed=lab.seed)
        )
        french = [*(f for f, _ in sets), [case.french for case in verbs]]
        *lines, groups = (translated(lab, model, f, beam=20, without=list(off)) for f in french)
        right = sum(map(bool, map(conjugation.verbs_of, verbs, groups))) / len(verbs)
        return [
            title,
            *(bleu(a, e).value for a, (_, e) in zip(lines, sets, strict=True)),
            100 * right,
        ]

    rows = [row("All"), row("None: no analysis, synthesis or order", ["analysis", "order"])]
    rows += [row("Without synthesis", off=["synthesis"]), row("Without order", off=["order"])]
    rows += [row(f"Without {what}", [step]) for step, what in lab.size(STEPS, STEPS, {}).items()]
    columns = ["System", "News", "Earth sciences", "Tatoeba", "Verb groups right, %"]
    yield Table("steps", "Lower-cased BLEU, and verb groups.", columns, rows)
