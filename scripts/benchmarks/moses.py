"""Moses's training, from raw text to a phrase table, a reordering table and a language model."""

from functools import partial
from pathlib import Path

from .bench import Bench, alone_in, digest
from .measure import Figures, run

PROGRAMS = (
    *("tokenizer.perl", "lowercase.perl", "clean-corpus-n.perl", "train-model.perl"),
    *("extract", "score", "consolidate", "lexical-reordering-score"),
    *("fast_align", "atools", "lmplz", "build_binary"),
)
TRAIN_MODEL = (
    "train-model.perl --root-dir . --corpus clean --f fr --e en --cores 1 --sort-buffer-size 2G"
    " --alignment-file links --alignment grow-diag-final-and --max-phrase-length 5"
    " --score-options=--GoodTuring --reordering msd-bidirectional-fe"
)


def tokenize(language: str, source: str, target: str) -> str:
    return f"tokenizer.perl -q -l {language} < {source} | lowercase.perl > {target}"


def fast_align(french: str, english: str) -> str:
    """The command that writes the links of each direction, to `forward` and `reverse`."""
    return (
        f"paste {french} {english} | awk -F '\\t' '{{print $1, \"|||\", $2}}' > pairs;"
        " fast_align -i pairs -d -o -v > forward; fast_align -i pairs -d -o -v -r > reverse"
    )


def kenlm(text: str) -> str:
    """The command that writes an unpruned 5-gram to `lm.bin`."""
    return f"lmplz -o 5 -S 2G -T . < {text} > lm.arpa; build_binary lm.arpa lm.bin; rm lm.arpa"


STAGES = {
    "tokens": (
        f"{tokenize('fr', 'train.fr', 'tokens.fr')}; {tokenize('en', 'train.en', 'tokens.en')};"
        " clean-corpus-n.perl tokens fr en clean 1 80"
    ),
    "links": fast_align("clean.fr", "clean.en"),
    "symmetrizing": (
        "atools -i forward -j reverse -c grow-diag-final-and > links.grow-diag-final-and"
    ),
    "language model": kenlm("tokens.en"),
    # Moses would take any files that it finds in `model` for finished work.
    "lexicon": f"rm -rf model; mkdir model; {TRAIN_MODEL} --first-step 4 --last-step 4",
    "extracting phrases": f"{TRAIN_MODEL} --first-step 5 --last-step 5",
    "scoring phrases": f"{TRAIN_MODEL} --first-step 6 --last-step 6",
    "reordering": f"{TRAIN_MODEL} --first-step 7 --last-step 7",
}


def train(bench: Bench) -> tuple[Path, dict[str, Figures]]:
    """The model's folder and each stage's cost. A finished stage is not run again."""
    folder = bench.folder(f"moses-{bench.pairs or 'all'}")
    with alone_in(folder):
        bench.write_training(folder, "train", bench.pairs)
        key, costs = digest(folder / "train.fr", folder / "train.en"), {}
        for stage, command in STAGES.items():
            key, file = digest(key, command), folder / f"{stage}.json"
            costs[stage] = bench.kept("moses", file, key, partial(run, command, folder))
    return folder, costs
