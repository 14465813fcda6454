"""The MaxEnt engine beside scikit-learn and NLTK, on the events of a word model.

    python scripts/benchmarks/maxent.py --data DIR | --aligned FOLDER

The events are the translations of one English word in the Hansards: the paper's context templates,
the 20 commonest French words and OTHER, the last tenth withheld. The peer runs first, and we then
run until our objective is at least as high. Only fitting is timed, on one thread, with kernels
compiled. Peak memory is that of the whole process so far. Needs Unix.
"""

import argparse
import math
import resource
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from nltk.classify import MaxentClassifier
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from smt.align import AlignedCorpus, align_corpus
from smt.channel import WordProblem
from smt.maxent import Model, fit
from smt.parallel import workers
from smt.store import ModelFolder
from smt.text.corpus import Corpus
from smt.text.lines import read_lines

SIGMA2 = 0.5
NLTK_ITERATIONS = 10


class Reached(Exception):
    """Ends a fit at the peer's objective."""


@contextmanager
def timed(name, seconds):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    seconds.append(cpu)
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    print(f"  {name:<14}{cpu:8.3f} CPU s{wall:8.2f} wall s{peak:7.0f} MB peak")


def fit_until(target, events, model, **settings):
    """The first model whose objective reaches the target, and the number of its iteration."""
    reached = {"model": model, "iterations": 0}

    def watch(model, value):
        reached.update(model=model, iterations=reached["iterations"] + 1)
        if value >= target - 1e-9:
            raise Reached

    with suppress(Reached):
        fit(events, model, tolerance=0, watch=watch, **settings)
        sys.exit("our fit ended below the peer's objective")
    return reached.values()


def against_scikit_learn(problem):
    events, seconds = problem.training, []
    shape = events.n_events, events.n_predicates
    rows = np.ones(len(events.predicates)), events.predicates, events.offsets.astype(np.int32)
    matrix = csr_array(rows, shape)[:, 1:]  # its intercept is our predicate 0, free of the prior
    with timed("scikit-learn", seconds):
        peer = LogisticRegression(C=SIGMA2, max_iter=10_000).fit(matrix, events.labels)
    theirs = Model.dense(events, 0)._replace(weights=np.append(peer.intercept_, peer.coef_.T))
    sigma2 = np.where(theirs.predicates == 0, math.inf, SIGMA2)

    def objective(model):
        return model.log_likelihood(events) - (model.weights**2 / sigma2).sum() / 2 / events.total

    target = objective(theirs)
    with timed("smt", seconds):
        ours, iterations = fit_until(target, events, Model.dense(events, 0), sigma2=sigma2)
    for name, model, n in ("scikit-learn", theirs, peer.n_iter_[0]), ("smt", ours, iterations):
        bits = model.log_likelihood(problem.withheld) / math.log(2)
        print(
            f"  {name}: {n} iterations, objective {objective(model):.6f}, withheld bits {bits:.3f}"
        )
    return seconds[0] / seconds[1]


def against_nltk(problem):
    events, seconds = problem.training, []
    rows = np.split(events.predicates, events.offsets[1:-1])
    contexts = [dict.fromkeys(row.tolist(), True) for row in rows]
    data = list(zip(contexts, events.labels.tolist(), strict=True))
    with timed("NLTK", seconds):
        peer = MaxentClassifier.train(data, "iis", trace=0, max_iter=NLTK_ITERATIONS)
    target = np.mean([math.log(peer.prob_classify(x).prob(y)) for x, y in data])
    with timed("smt", seconds):
        ours, passes = fit_until(target, events, Model.seen(events), method="iis", sigma2=math.inf)
    print(f"  log-likelihood: NLTK {target:.6f}, smt {ours.log_likelihood(events):.6f}", end="")
    print(f" after {passes} passes")
    return seconds[0] / seconds[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, help="the folder of corpora; aligning takes minutes")
    source.add_argument("--aligned", type=Path, help="a model folder with an aligned `corpus` part")
    arguments = parser.parse_args()
    if arguments.aligned:
        aligned = AlignedCorpus.from_part(ModelFolder(arguments.aligned).part("corpus"))
    else:
        files = {side: arguments.data / f"hansards/train.{side}.xz" for side in ("fr", "en")}
        sides = [Corpus.from_lines(read_lines(file), side).lower() for side, file in files.items()]
        aligned = align_corpus(*sides)
    problems = {word: WordProblem.of(aligned, word) for word in ("run", "in")}
    del aligned
    few = problems["run"].withheld
    for method in ("lbfgs", "iis"):  # compile the kernels
        fit(few, Model.seen(few), method=method, iterations=2)
    # NLTK would take hours over "in".
    contests = [("run", against_nltk), ("run", against_scikit_learn), ("in", against_scikit_learn)]
    with workers(1), threadpool_limits(1):
        for word, contest in contests:
            print(f'"{word}", {problems[word].training.n_events:,} training events')
            print(f"  smt is {contest(problems[word]):.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
