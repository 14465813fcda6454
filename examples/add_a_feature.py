"""The tutorial of docs/research.md: does a bonus for cognates improve translation?

python examples/add_a_feature.py dev.fr dev.en test.fr test.en -o FOLDER
"""

import argparse
import sys
import unicodedata
from functools import cache
from pathlib import Path

import smt
from smt.evaluate import score
from smt.text import read_line_pairs


@cache
def stem(word):
    """The first four letters, with no accents, of a word that has so many."""
    plain = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    return plain[:4] if len(plain) >= 4 and plain.isalpha() else None


class Cognates:
    name = "cognates"

    def score_option(self, french, english):
        stems = set(map(stem, french)) - {None}
        return sum(stem(word) in stems for word in english)


def tuned_output(folder, scorers, dev, french, rounds):
    tuned = smt.tune_model(smt.BUNDLED, *dev, output=folder, scorers=scorers, rounds=rounds)
    own = {scorer.name: tuned.weights[scorer.name] for scorer in scorers}
    print(f"{folder}: BLEU {tuned.bleu:.2f} on the development set", own)
    return list(smt.Translator(folder, scorers=scorers).translate_lines(french))


def report(output, baseline, references):
    for metric, result in score(output, references, baseline, metrics=["bleu", "chrf"]).items():
        gain = result.difference
        interval = f"{gain.low:+.2f} to {gain.high:+.2f}"
        print(
            f"{metric} {result.value:.2f}: {gain.value:+.2f} ({interval}), p = {gain.p_value:.3f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name in "dev_fr", "dev_en", "test_fr", "test_en":
        parser.add_argument(name)
    parser.add_argument("-o", "--output", type=Path, required=True, help="for two tuned models")
    parser.add_argument("--rounds", type=int, default=6)
    given = parser.parse_args()
    dev = read_line_pairs(given.dev_fr, given.dev_en)
    french, english = read_line_pairs(given.test_fr, given.test_en)
    given.output.mkdir(parents=True, exist_ok=True)
    baseline = tuned_output(given.output / "baseline", [], dev, french, given.rounds)
    output = tuned_output(given.output / "cognates", [Cognates()], dev, french, given.rounds)
    report(output, baseline, english)


if __name__ == "__main__":
    try:
        with smt.show_progress():
            main()
    except (smt.SmtError, OSError) as error:
        sys.exit(f"error: {error}")
