"""Teach a tuned model its confidence, for both presets, and leave all else as it is.

Usage: python scripts/build_confidence.py DATA [MODEL]
The default is the bundled model. None of this text may be in the model's training text.
"""

import sys
from pathlib import Path

from smt import BUNDLED, learn_confidence, show_progress
from smt.corpora import locate
from smt.text import read_line_pairs

# So many pairs of each, evenly spaced. newstest2013 is for choosing, and 2014 for reporting.
DEVELOPMENT = {f"wmt/newstest{year}": 2000 for year in range(2009, 2013)}
DEVELOPMENT |= {"hansards/dev": 500, "domains/tico19.dev": 200, "wmt/newsdiscusstest2015": 300}
THINNING = {"best": 1, "paper": 6}  # the slower search takes every sixth pair


def add_confidence(data: Path, model: Path = BUNDLED) -> None:
    pairs = development(data)
    for preset, step in THINNING.items():
        chosen = pairs[::step]
        learn_confidence(model, [f for f, _ in chosen], [e for _, e in chosen], preset=preset)


def development(data: Path) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for name, size in DEVELOPMENT.items():
        french, english = read_line_pairs(locate(data, f"{name}.fr"), locate(data, f"{name}.en"))
        places = sorted({n * len(french) // size for n in range(size)})
        pairs += [(french[n], english[n]) for n in places]
    return pairs


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with show_progress():
        add_confidence(*map(Path, sys.argv[1:]))
