"""Rebuild the tagger that ships in the package: python scripts/build_tagger.py --data DIR

DIR holds `ud-french`, `hansards` and `tatoeba`, as `smt corpus get` writes them.
"""

import argparse
from itertools import chain
from pathlib import Path

from smt.french import Tagger, read_treebanks
from smt.french.tagger import SHIPPED
from smt.text.corpus import Corpus
from smt.text.lines import read_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="the model folder")
    arguments = parser.parse_args()
    data = arguments.data

    # One treebank only, so that the model is under one licence and the others stay unseen.
    corpus, tags = read_treebanks(
        data / f"ud-french/fr_sequoia-ud-{part}.conllu.xz" for part in ("train", "dev")
    )
    everyday = (line.split("\t")[1] for line in read_lines(data / "tatoeba/fra.txt.xz"))
    text = Corpus.from_lines(chain(read_lines(data / "hansards/train.fr.xz"), everyday), "fr")
    Tagger.train(corpus, tags, text).save(arguments.output)


if __name__ == "__main__":
    main()
