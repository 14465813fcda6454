"""Build the bundled model: prepare the text, train, weigh and shrink, tune, and learn confidence.

Usage: python scripts/build_bundled.py DATA WORK [OUTPUT]
DATA is a folder of line-aligned files, laid out as the model card shows. WORK takes the clean text
and the unpruned model; either is used as it is if it is already there. OUTPUT is smt/bundled.
"""

import sys
import zlib
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.bundling import lexicons, text
from scripts.bundling.shrinking import Sizes, shrink
from scripts.bundling.vectors import write_vectors
from scripts.bundling.weighting import Weigher
from scripts.bundling.words import count_words
from smt import BUNDLED, learn_confidence, show_progress, train, tune_model
from smt.casing import Capitalizer
from smt.corpora import locate
from smt.lm import LanguageModel
from smt.phrases.class_lm import ClassModel
from smt.phrases.table import PhraseTable
from smt.store import ModelFolder
from smt.text.lines import read_lines, write_lines
from smt.translate.models import Models

SIZES = Sizes(
    ngrams=4_500_000,
    class_ngrams=1_000_000,
    phrase_pairs=2_300_000,
    word_features=220_000,
    french_context_weights=4_700_000,
    least_case_weight=0.05,
)
EVERYDAY_NGRAMS = 900_000
# So many pairs of each. newstest2013 is for choosing, and 2014 for reporting.
TUNING = {f"wmt/newstest{year}": 500 for year in range(2008, 2013)}
TUNING |= {"flores/dev": 300, "wmt/newsdiscusstest2015": 300, "tatoeba/dev": 1000}
CONFIDENCE = {f"wmt/newstest{year}": 1500 for year in range(2009, 2013)}
CONFIDENCE |= {"hansards/dev": 300, "wmt/newsdiscusstest2015": 300, "tatoeba/dev": 600}
THINNING = {"best": 1, "paper": 4}  # the slower search takes every fourth pair
ROUNDS = 8
CASE_SIGMA2 = 0.03  # chosen on newstest2013; more would suit the training text's own style


def main(data: Path, work: Path, output: Path = BUNDLED) -> None:
    clean, full = work / "text", work / "full"
    if not (clean / "train.en").exists():
        text.prepare(data, clean)
        text.join(clean)
    if not full.exists():
        lexicon, vectors = meanings(data, clean)
        french, english = (list(read_lines(clean / f"train.{code}")) for code in ("fr", "en"))
        unused = "capitalizer", "operations"  # one is trained apart, and one would not fit
        train(french, english, full, lexicon=lexicon, vectors=vectors, without=unused)
    shrink(full, output, SIZES, new_parts(clean, Models(ModelFolder(full))))
    for preset, step in THINNING.items():
        tune_model(output, *sample(data, TUNING, step), preset=preset, rounds=ROUNDS)
        learn_confidence(output, *sample(data, CONFIDENCE, step), preset=preset)


def new_parts(clean: Path, full: Models) -> Iterator[object]:
    weigher = Weigher(clean, full)
    yield weigher.lm(full[LanguageModel].order, SIZES.ngrams).in_vocabulary(full.english)
    yield weigher.class_lm(full[ClassModel], SIZES.class_ngrams)
    yield weigher.phrases(full[PhraseTable], SIZES.phrase_pairs)
    yield weigher.register("everyday", EVERYDAY_NGRAMS)
    yield capitalizer(clean)


def capitalizer(clean: Path) -> Capitalizer:
    """Without the technical text, whose menus and titles would teach it to capitalize anything."""
    files = [clean / f"{each.name}.en" for each in text.SOURCES if each.kind != "technical"]
    return Capitalizer.train(chain.from_iterable(map(read_lines, files)), sigma2=CASE_SIGMA2)


def meanings(data: Path, clean: Path) -> tuple[Path, Path]:
    """The lexicon and the word vectors, which are kept beside the clean text."""
    lexicon, vectors = clean / "lexicon.tsv", clean / "vectors.txt"
    if not lexicon.exists():
        spelling = dict(line.split("\t") for line in read_lines(clean / "spelling.tsv"))
        wiktionary = read_lines(locate(data, "lexicon/wiktionary.tsv"))
        write_lines(lexicon, lexicons.plain_glosses(wiktionary, spelling))
    if not vectors.exists():
        english = count_words(read_lines(clean / "train.en"))
        write_vectors(lexicons.words_to_embed(read_lines(lexicon), english), vectors)
    return lexicon, vectors


def sample(data: Path, sizes: Mapping[str, int], step: int = 1) -> tuple[list[str], list[str]]:
    pairs = []
    for files, size in sizes.items():
        own = text.read_pairs(data, files)
        pairs += sorted(own, key=lambda pair: zlib.crc32(pair[0].encode()))[:size:step]
    return [f for f, _ in pairs], [e for _, e in pairs]


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with show_progress():
        main(*map(Path, sys.argv[1:]))
