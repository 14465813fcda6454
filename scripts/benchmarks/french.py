"""Time the tagger, segmenter and reorderer: python scripts/benchmarks/french.py --data DIR

They have no peer. The pairs are aligned first, which is not timed.
"""

import argparse
import resource
import sys
import time
from itertools import islice, pairwise
from pathlib import Path

from smt.align import align_corpus
from smt.french import Reorderer, Segmenter, Tagger
from smt.parallel import workers
from smt.text.corpus import Corpus
from smt.text.lines import read_lines

SENTENCES = 1000  # for the steps that take one at a time


def timed(name, tokens, work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:30} {cpu:7.2f} CPU s {wall:7.2f} wall s {tokens / cpu:12,.0f} tokens a CPU s")
    return result


def measure(french, aligned, run):
    tagger, lower, total = Tagger.load(), aligned.french, len(french.ids)
    tags = run("tag the corpus", total, lambda: tagger.tag(french))
    segmenter = run("train the segmenter", total, lambda: Segmenter.train(aligned, tags))
    reorderer = run("train the reorderer", total, lambda: Reorderer.train(aligned, tags))

    spans = [slice(*ends) for ends in pairwise(french.offsets[: SENTENCES + 1])]
    steps = {
        "tag": lambda s: tagger.tag(Corpus.from_tokens([french.vocabulary.decode(french.ids[s])])),
        "segment": lambda s: segmenter.cuts(lower.ids[s], tags[s]),
        "reorder": lambda s: reorderer.candidates(lower.vocabulary.decode(lower.ids[s]), tags[s]),
    }
    for name, step in steps.items():
        run(f"{name}, a sentence a call", spans[-1].stop, lambda step=step: list(map(step, spans)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--pairs", type=int, help="use only the first of the Hansards pairs")
    arguments = parser.parse_args()
    french, english = (
        Corpus.from_lines(
            islice(read_lines(arguments.data / f"hansards/train.{side}.xz"), arguments.pairs), side
        )
        for side in ("fr", "en")
    )
    aligned = align_corpus(french.lower(), english.lower())
    with workers(1):
        first = slice(SENTENCES)  # an untimed round compiles the kernels
        measure(french.select(first), aligned.select(first), lambda name, tokens, work: work())
        measure(french, aligned, timed)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"peak memory, alignment included: {peak / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
