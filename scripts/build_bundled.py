"""Build the bundled model: train on the Hansards and Tatoeba, shrink, and tune.

Usage: python scripts/build_bundled.py DATA FULL
DATA is a folder that `smt corpus get` has filled. FULL is where the unpruned model goes; one that
is already there is used as it is.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from experiments._tatoeba import split_tatoeba
from smt import show_progress, train, tune_model
from smt.corpora import locate
from smt.store import BUNDLED
from smt.system.parts import Sizes
from smt.system.shrinking import shrink
from smt.text.lines import read_lines

SIZES = Sizes(
    ngrams=4_500_000,
    class_ngrams=1_000_000,
    phrase_pairs=2_300_000,
    word_features=300_000,
    french_context_weights=2_800_000,
    least_case_weight=0.05,
)
TATOEBA_DEV = 500  # beside the Hansards' 1,000 longer sentences


def main(data: Path, full: Path) -> None:
    tatoeba = split_tatoeba(read_lines(locate(data, "tatoeba/fra.txt")))

    def both(part: str, limit: int | None) -> list[list[str]]:
        return [
            [*read_lines(locate(data, f"hansards/{part}.{language}")), *everyday[:limit]]
            for language, everyday in zip(("fr", "en"), tatoeba[part], strict=True)
        ]

    if not full.exists():
        train(*both("train", None), full)
    shrink(full, BUNDLED, SIZES)
    for preset in ("best", "paper"):
        tune_model(BUNDLED, *both("dev", TATOEBA_DEV), preset=preset, rounds=5)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with show_progress():
        main(Path(sys.argv[1]), Path(sys.argv[2]))
