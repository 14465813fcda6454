"""Features selected for "in" and "run".

Template 1 is installed first. Each step then adds the candidate of highest approximate gain and
fits all the weights again, as in the paper. The outcomes are the word's 20 commonest translations
and OTHER. The last tenth of its events is withheld, and plays no part in any choice. All figures
are in bits per event.
"""

import math

import numpy as np

from experiments.framework import Claim, Table
from smt.channel import WordProblem
from smt.maxent import Model, fit, select

ORDER = 20
SIGMA2 = 0.5
BIT = math.log(2)


def first_steps(problem, steps):
    """The rows of the paper's table, after one for template 1 alone."""
    trace = select(
        problem.training,
        problem.withheld,
        start=problem.template_1,
        min_count=2,
        sigma2=10.0,  # the paper has no prior; a weak one keeps the weights finite
        gain="approximate",
        max_features=steps,
        patience=steps,
    )
    withheld = list(trace.withheld / BIT) or [None] * len(trace.training)
    names = zip(trace.outcomes, trace.predicates, trace.gains / BIT, strict=True)
    features = [[problem.outcomes[y], problem.predicates[x], gain] for y, x, gain in names]
    rows = zip([["all", "always", None], *features], trace.training / BIT, withheld, strict=True)
    return [[step, *feature, L, held] for step, (feature, L, held) in enumerate(rows)]


def whole_models(problem):
    """Features and withheld likelihood: with no context, with selection, and with every pair."""
    events = problem.training
    stop = np.arange(events.n_events) >= 0.9 * events.n_events
    settings = {"sigma2": 1.0, "tolerance": 1e-4}
    grown = select(
        events.take(~stop),
        events.take(stop),
        start=problem.template_1,
        min_gain=0.35,
        growth=3.0,
        patience=200,
        **settings,
    )
    models = {
        "no context": fit(events, problem.template_1, **settings),
        "selection until the stop": fit(events, grown.model, **settings),
        "no selection": fit(events, Model.dense(events), sigma2=SIGMA2, tolerance=1e-4),
    }
    return {
        name: [model.n_features, model.log_likelihood(problem.withheld) / BIT]
        for name, model in models.items()
    }


def run(lab):
    aligned, summary, gained = lab.aligned(), [], {}
    peer = lab.published("peers.word_model")["in"]
    for word in "in", "run":
        problem = WordProblem.of(aligned, word)
        if not problem.withheld.n_events:
            continue
        paper = lab.published(f"berger.selection_{word}")["rows"]
        rows = first_steps(problem, len(paper))
        theirs = [
            [None, None],
            *([f"{r['outcome']} / {r['context']}", r["likelihood"]] for r in paper),
        ]
        columns = [
            "Step",
            "French",
            "Context",
            "Gain",
            "Training L",
            "Withheld L",
            "Paper's feature",
            "Paper's L",
        ]
        caption = f'The first features for "{word}", from {problem.training.n_events:,} events.'
        yield Table(word, caption, columns, [a + b for a, b in zip(rows, theirs, strict=False)], 4)
        if len(rows) > 1:
            training, withheld = (rows[-1][column] - rows[1][column] for column in (4, 5))
            yield Claim(
                f'A few more context features make the translation of "{word}" more predictable.',
                paper=f"{paper[-1]['likelihood'] - paper[0]['likelihood']:.2f} bits from "
                f"{len(paper) - 1} features after the first, on training events",
                ours=f"{training:.2f} bits from {len(rows) - 2}, and {withheld:.2f} withheld",
                differences="Other alignments, a quarter of the text, and 21 outcomes.",
                held=bool(training > 0 and withheld > 0),
            )
        models = whole_models(problem)
        baseline = models["no context"][1]
        summary += [[word, name, n, L, L - baseline] for name, (n, L) in models.items()]
        gained[word] = models["selection until the stop"][1] - baseline

    columns = ["Word", "Model", "Features", "Withheld L", "Gain"]
    yield Table("whole", "Whole models, on the same withheld events.", columns, summary, digits=3)
    if "in" in gained:
        yield Claim(
            'A whole model gains at least 0.4 bits on withheld events of "in".',
            paper="not measured",
            ours=f"{gained['in']:.2f} bits",
            differences=f"Logistic regression gained {peer['context'] - peer['no_context']:.2f} "
            "on the events of another aligner. On ours it is the row without selection.",
            held=bool(gained["in"] >= 0.4),
        )
