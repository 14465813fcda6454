"""Rebuild the bundled model's tagger: python scripts/build_tagger.py --data DIR

DIR holds `ud-french`, `hansards` and `tatoeba`, as `smt corpus get` writes them, and
`lexicon/lefff.tsv`, which the model card describes.
"""

import argparse
import sys
from itertools import chain
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from experiments._tatoeba import split_tatoeba
from scripts.bundling.lefff import read_lefff
from scripts.bundling.self_training import Tagged, corrected
from smt.corpora import locate
from smt.french import Tagger
from smt.french.treebank import FINE_TAGS, read_treebanks
from smt.store import BUNDLED, updating
from smt.text.corpus import Corpus
from smt.text.lines import read_lines

# The treebank has next to no familiar speech. These sentences were written for the project, and
# their tags are model-labelled.
FAMILIAR = Path(__file__).parent / "bundling" / "familiar.txt"


def familiar() -> Tagged:
    pairs = [[pair.rsplit("/", 1) for pair in line.split()] for line in read_lines(FAMILIAR)]
    corpus = Corpus.from_tokens([word for word, _ in sentence] for sentence in pairs)
    return corpus, np.uint8([FINE_TAGS.index(tag) for sentence in pairs for _, tag in sentence])


def joined(first: Tagged, second: Tagged) -> Tagged:
    corpus = Corpus.from_tokens([*first[0].sentences(), *second[0].sentences()])
    return corpus, np.append(first[1], second[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, help="a folder to write instead")
    arguments = parser.parse_args()
    data = arguments.data

    # One treebank only, so that the model is under one licence and the others stay unseen.
    files = [data / f"ud-french/fr_sequoia-ud-{part}.conllu.xz" for part in ("train", "dev")]
    corpus, tags = joined(read_treebanks(files, verb_forms=True), familiar())
    everyday = split_tatoeba(read_lines(data / "tatoeba/fra.txt.xz"))["train"][0]
    text = Corpus.from_lines(chain(read_lines(data / "hansards/train.fr.xz"), everyday), "fr")
    lower = text.lower()
    counts = dict(zip(lower.vocabulary.words, lower.counts().tolist(), strict=True))
    lexicon = read_lefff(read_lines(locate(data, "lexicon/lefff.tsv")), counts)
    tagger = Tagger.train(corpus, tags, text, lexicon)
    speech = Corpus.from_lines(sorted(set(everyday)), "fr")
    tagger = Tagger.train(*joined((corpus, tags), corrected(tagger, speech)), text, lexicon)
    if arguments.output:
        tagger.save(arguments.output)
    else:
        with updating(BUNDLED, packed=True) as model:
            model.parts["tagger"] = tagger.to_arrays()


if __name__ == "__main__":
    main()
