"""Does the ending of the next word help to translate a French word?

python examples/add_a_template.py train.fr train.en dev.fr dev.en test.fr test.en -o FOLDER
"""

import argparse
import sys
from pathlib import Path

import smt
from smt.evaluate import compare
from smt.text import read_line_pairs

SEEDS = 0, 1, 2


def next_ending(french, tags, j):
    """The built-in templates see whole words, most of which a small corpus shows only once."""
    return (tags[j + 1], french[j + 1][-2:]) if j + 1 < len(french) else None


def runs(model, templates, dev, french, rounds):
    """The translations after tuning with each seed."""
    for seed in SEEDS:
        tuned = f"{model}-{seed}"
        smt.tune_model(model, *dev, output=tuned, seed=seed, rounds=rounds, templates=templates)
        yield list(smt.Translator(tuned, templates=templates).translate_lines(french))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name in "train_fr", "train_en", "dev_fr", "dev_en", "test_fr", "test_en":
        parser.add_argument(name)
    parser.add_argument("-o", "--output", type=Path, required=True, help="for the models")
    parser.add_argument("--rounds", type=int, default=6)
    given = parser.parse_args()
    text = read_line_pairs(given.train_fr, given.train_en)
    dev = read_line_pairs(given.dev_fr, given.dev_en)
    french, english = read_line_pairs(given.test_fr, given.test_en)

    baseline, new = given.output / "baseline", given.output / "next_ending"
    smt.train(*text, baseline)
    smt.train(*text, new, templates=[next_ending], reuse=[baseline])  # learns one part again
    systems = {
        model.name: list(runs(model, templates, dev, french, given.rounds))
        for model, templates in [(baseline, []), (new, [next_ending])]
    }
    print(compare(systems, english))


if __name__ == "__main__":
    try:
        with smt.show_progress():
            main()
    except (smt.SmtError, OSError) as error:
        sys.exit(f"error: {error}")
