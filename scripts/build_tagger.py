"""Rebuild the bundled model's tagger: python scripts/build_tagger.py --data DIR

DIR holds `ud-french`, `hansards` and `tatoeba`, as `smt corpus get` writes them.
"""

import argparse
from itertools import chain
from pathlib import Path

import numpy as np

from smt.french import TAGS, Tagger, read_treebanks
from smt.store import BUNDLED, updating
from smt.text.corpus import Corpus
from smt.text.lines import read_lines

# The treebank has next to no familiar speech. These sentences were written for the project, and
# their tags are model-labelled.
FAMILIAR = """\
Tu/PRON manges/VERB trop/ADV vite/ADV ./PUNCT
Tu/PRON es/AUX mon/DET meilleur/ADJ ami/NOUN ./PUNCT
Tu/PRON as/AUX oublié/VERB ton/DET manteau/NOUN ./PUNCT
Tu/PRON ne/ADV devrais/VERB pas/ADV lui/PRON parler/VERB ./PUNCT
Je/PRON sais/VERB que/SCONJ tu/PRON aimes/VERB ta/DET soeur/NOUN ./PUNCT
Si/SCONJ tu/PRON veux/VERB ,/PUNCT je/PRON te/PRON prête/VERB mon/DET vélo/NOUN ./PUNCT
Je/PRON t'/PRON attends/VERB devant/ADP chez/ADP toi/PRON ./PUNCT
Elle/PRON t'/PRON a/AUX vu/VERB avec/ADP tes/DET parents/NOUN ./PUNCT
Où/ADV as/AUX -tu/PRON mis/VERB tes/DET clés/NOUN ?/PUNCT
Pourquoi/ADV pleures/VERB -tu/PRON ?/PUNCT
Peux/VERB -tu/PRON m'/PRON aider/VERB ?/PUNCT
Es/AUX -tu/PRON content/ADJ de/ADP ton/DET voyage/NOUN ?/PUNCT
As/VERB -tu/PRON faim/NOUN ?/PUNCT
Donne/VERB -moi/PRON ta/DET main/NOUN ./PUNCT
Lève/VERB -toi/PRON et/CCONJ ferme/VERB la/DET porte/NOUN !/PUNCT
Viens/VERB ici/ADV ,/PUNCT s'/SCONJ il/PRON te/PRON plaît/VERB ./PUNCT
Regarde/VERB ce/PRON que/PRON tu/PRON as/AUX fait/VERB !/PUNCT
Ne/ADV t'/PRON inquiète/VERB pas/ADV pour/ADP ça/PRON ./PUNCT
Ton/DET frère/NOUN est/AUX plus/ADV grand/ADJ que/SCONJ toi/PRON ./PUNCT
Ta/DET mère/NOUN te/PRON cherche/VERB ./PUNCT
Tes/DET amis/NOUN pensent/VERB que/SCONJ tu/PRON étais/AUX malade/ADJ ./PUNCT
Ça/PRON dépend/VERB de/ADP toi/PRON ./PUNCT
Bonjour/INTJ ,/PUNCT comment/ADV vas/VERB -tu/PRON ?/PUNCT
Oh/INTJ ,/PUNCT tu/PRON seras/AUX encore/ADV en/ADP retard/NOUN !/PUNCT
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, help="a folder to write instead")
    arguments = parser.parse_args()
    data = arguments.data

    # One treebank only, so that the model is under one licence and the others stay unseen.
    corpus, tags = read_treebanks(
        data / f"ud-french/fr_sequoia-ud-{part}.conllu.xz" for part in ("train", "dev")
    )
    familiar = [[pair.split("/") for pair in line.split()] for line in FAMILIAR.splitlines()]
    corpus = Corpus.from_tokens([*corpus.sentences(), *([w for w, _ in s] for s in familiar)])
    tags = np.append(tags, np.uint8([TAGS.index(tag) for s in familiar for _, tag in s]))
    everyday = (line.split("\t")[1] for line in read_lines(data / "tatoeba/fra.txt.xz"))
    text = Corpus.from_lines(chain(read_lines(data / "hansards/train.fr.xz"), everyday), "fr")
    tagger = Tagger.train(corpus, tags, text)
    if arguments.output:
        tagger.save(arguments.output)
    else:
        with updating(BUNDLED, packed=True) as model:
            model.parts["tagger"] = tagger.to_arrays()


if __name__ == "__main__":
    main()
