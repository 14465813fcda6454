"""The MaxEnt engine on the translations of "in" in a slice of the corpus, on one thread.

The events have the paper's context templates. The peer runs first, and smt then runs until its
objective is at least as high. Only fitting is timed. NLTK's iterative scaling gets fewer events.
"""

import math
import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from smt import SmtError
from smt.align import align_corpus
from smt.channel import WordProblem
from smt.maxent import Events, Model, fit
from smt.text import Corpus

from ..bench import LANGUAGES, Bench
from ..measure import Figures, call, timed
from ..report import Result, faster

SIGMA2 = 0.5
NLTK_EVENTS = 1000


class Reached(Exception):
    """Ends a fit at the peer's objective."""


def measure(bench: Bench) -> Result:
    folder = bench.folder("maxent")
    french, english = (Corpus.from_lines(bench.training(l, bench.slice), l) for l in LANGUAGES)
    aligned = align_corpus(french.lower(), english.lower())
    contests = [
        ("scikit-learn", "sklearn", scikit_learn, "lbfgs", len(english.ids)),
        ("NLTK", "nltk", nltk, "iis", NLTK_EVENTS),
    ]
    rows, findings = {}, []
    for peer, module, function, method, most in contests:
        if bench.has(peer, module=module):
            events, ours = WordProblem.of(aligned, "in", most).training, f"smt ({method})"
            (folder / "events").write_bytes(pickle.dumps(events))
            theirs = call(function, folder)
            rows[ours] = call(fit_until, folder, method, theirs["Objective"])
            rows[peer] = theirs
            findings += faster(rows, ours, peer)
            bench.notes.append(f"{events.n_events:,} events for {peer}.")
    return Result(rows, findings)


def fit_until(method: str, target: float) -> Figures:
    events, values = _events(), []
    start = Model.seen(events) if method == "iis" else Model.dense(events, 0)
    sigma2 = math.inf if method == "iis" else _variances(start)

    def watch(model: Model, value: float) -> None:
        values.append(value)
        if value >= target - 1e-9:
            raise Reached

    fit(events, start, method=method, sigma2=sigma2, iterations=2)  # compiles the kernels
    with timed() as cost, suppress(Reached):
        fit(events, start, method=method, sigma2=sigma2, tolerance=0, watch=watch)
        raise SmtError("the fit ended below the peer's objective")
    return cost | {"Objective": float(values[-1]), "Iterations": len(values)}


def scikit_learn() -> Figures:
    from sklearn.linear_model import LogisticRegression

    events = _events()
    rows = np.ones(len(events.predicates)), events.predicates, events.offsets.astype(np.int32)
    matrix = csr_array(rows, (events.n_events, events.n_predicates))[:, 1:]
    with timed() as cost:
        peer = LogisticRegression(C=SIGMA2, max_iter=10_000).fit(matrix, events.labels)
    model = Model.dense(events, 0)._replace(weights=np.append(peer.intercept_, peer.coef_.T))
    penalty = (model.weights**2 / _variances(model)).sum() / 2 / events.total
    objective = float(model.log_likelihood(events) - penalty)
    return cost | {"Objective": objective, "Iterations": int(peer.n_iter_[0])}


def nltk() -> Figures:
    from nltk.classify import MaxentClassifier

    events = _events()
    rows = np.split(events.predicates, events.offsets[1:-1])
    contexts = [dict.fromkeys(row.tolist(), True) for row in rows]
    data = list(zip(contexts, events.labels.tolist(), strict=True))
    with timed() as cost:
        peer = MaxentClassifier.train(data, "iis", trace=0, max_iter=10)
    logs = [math.log(peer.prob_classify(x).prob(y)) for x, y in data]
    return cost | {"Objective": sum(logs) / len(logs)}


def _events() -> Events:
    events: Events = pickle.loads(Path("events").read_bytes())
    return events


def _variances(model: Model) -> np.ndarray:
    """Predicate 0 is scikit-learn's intercept, which is free of the prior."""
    return np.where(model.predicates == 0, math.inf, SIGMA2)
