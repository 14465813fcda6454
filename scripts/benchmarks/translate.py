"""Time translation on one core: python scripts/benchmarks/translate.py --data DIR [--model M]

It prints speed and BLEU for each preset, with parts left out and by beam, then the time for a word
as sentences grow to 1,000 words. Opening the model and compiling are not timed.
"""

import argparse
import time
from pathlib import Path

from smt import Translator, workers
from smt.evaluate import score
from smt.text.lines import read_lines
from smt.text.tokenize import tokenize

SYSTEMS = [
    {"preset": "paper"},
    *({"preset": "paper", "without": [part]} for part in ("context", "segmenter", "reorderer")),
    {"preset": "best"},
    *({"preset": "best", "without": [part]} for part in ("segmenter", "reorderer")),
    *({"preset": "best", "beam": beam} for beam in (10, 30, 300)),
]


def timed(translator, lines):
    """The translations, and the French tokens translated in a CPU second."""
    translator.translate("Ils reformuleraient le taux d'intérêt, sans doute, dès demain matin.")
    start = time.process_time()
    english = list(translator.translate_lines(lines))
    seconds = time.process_time() - start
    return english, sum(len(tokenize(line, "fr")) for line in lines) / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--model", type=Path, help="the default is the bundled model")
    parser.add_argument("--lines", type=int, help="use only the first lines of the test set")
    arguments = parser.parse_args()
    french, references = (
        list(read_lines(arguments.data / f"hansards/test.{side}"))[: arguments.lines]
        for side in ("fr", "en")
    )
    for system in SYSTEMS:
        english, speed = timed(Translator(arguments.model, **system), french)
        bleu = score(english, references, metrics=["bleu"], lowercase=True)["bleu"].value
        print(f"{system!s:50} {speed:7,.0f} tokens a CPU s, BLEU {bleu:.2f}", flush=True)

    words = " ".join(french).split()[:3000]
    for preset in ("paper", "best"):
        translator = Translator(arguments.model, preset=preset)
        for length in (25, 100, 1000):
            lines = [" ".join(words[at : at + length]) for at in range(0, len(words), length)]
            speed = timed(translator, lines)[1]
            print(f"{preset}, sentences of {length:5,} words: {speed:7,.0f} tokens a CPU s")


if __name__ == "__main__":
    with workers(1):
        main()
