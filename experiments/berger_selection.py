"""Features selected for "in" and "run".

Template 1 is installed first. Each step then adds the candidate of highest approximate gain and
fits all the weights again by iterative scaling, as in the paper. The same steps with L-BFGS stand
beside them. The outcomes are the word's 20 commonest translations and OTHER. The last tenth of its
events is withheld, and plays no part in any choice. All figures are in bits per event.
"""

import math

import numpy as np

from experiments._claims import interval, judged
from experiments.framework import Claim, Extension, Table
from smt.channel import WordProblem
from smt.maxent import Model, fit, select

ORDER = 20
SIGMA2 = 0.5
WEAK = 10.0  # the paper has no prior; a weak one keeps the weights finite
BIT = math.log(2)


def first_steps(problem, steps, method):
    """The rows of the paper's table, after one for template 1 alone, and the model of them all."""
    trace = select(
        problem.training,
        problem.withheld,
        start=problem.template_1,
        min_count=2,
        sigma2=WEAK,
        gain="approximate",
        max_features=steps,
        patience=steps,
        method=method,
    )
    names = zip(trace.outcomes, trace.predicates, trace.gains / BIT, strict=True)
    features = [[problem.outcomes[y], problem.predicates[x], gain] for y, x, gain in names]
    curves = trace.training / BIT, trace.withheld / BIT
    rows = zip([["all", "always", None], *features], *curves, strict=True)
    sizes = len(problem.predicates), len(problem.outcomes)
    # `trace.model` stops at the withheld peak, which would flatter it on those events.
    every = trace.model.union(Model.from_pairs(trace.predicates, trace.outcomes, *sizes))
    model = fit(problem.training, every, sigma2=WEAK, method=method)
    return [[step, *feature, L, held] for step, (feature, L, held) in enumerate(rows)], model


def bits_gained(lab, problem, model):
    """The gain over template 1 on the withheld events, with its interval."""
    events, plain = problem.withheld, fit(problem.training, problem.template_1, sigma2=WEAK)
    ratios = model.log_probabilities(events) - plain.log_probabilities(events)
    gains = ratios[np.arange(events.n_events), events.labels] / BIT
    return interval(lab, np.divide, gains, np.ones(len(gains)))


def whole_models(problem):
    """The word's model with no context, with selection, and with every pair."""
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
    return {
        "no context": fit(events, problem.template_1, **settings),
        "selection until the stop": fit(events, grown.model, **settings),
        "no selection": fit(events, Model.dense(events), sigma2=SIGMA2, tolerance=1e-4),
    }


def run(lab):
    problems = {word: WordProblem.of(lab.aligned(), word) for word in ("in", "run")}
    problems = {word: each for word, each in problems.items() if each.withheld.n_events}
    published, measured, gains = [], [], {}
    for word, problem in problems.items():
        paper = lab.published(f"berger.selection_{word}")["rows"]
        rows, model = first_steps(problem, len(paper), "iis")
        quick, _ = first_steps(problem, len(paper), "lbfgs")
        theirs = [[f"{r['outcome']} / {r['context']}", r["likelihood"]] for r in paper]
        columns = ["Step", "French", "Context", "Gain", "Training L", "Withheld L"]
        columns += ["L-BFGS: same feature", "L-BFGS: training L", "Paper's feature", "Paper's L"]
        table = [
            [*row, row[1:3] == other[1:3], other[4], *its]
            for row, other, its in zip(rows, quick, [[None, None], *theirs], strict=False)
        ]
        caption = f'The first features for "{word}", from {problem.training.n_events:,} events.'
        yield Table(word, caption, columns, table, digits=4)
        if len(rows) > 1:
            name = f'"{word}"'
            gains[name] = bits_gained(lab, problem, model)
            published.append(f"{name}: {theirs[-1][1] - theirs[0][1]:.2f}")
            measured.append(f"{name}: {rows[-1][4] - rows[1][4]:.2f}")
    withheld = " and ".join(f"{gain.value:.2f}" for gain in gains.values()).replace("-", "−")
    yield Claim(
        "A few context features make a word's translation more predictable.",
        paper=f"bits gained in training after the first feature, {'; '.join(published)}",
        ours=f"{'; '.join(measured)}. On withheld events all the features gain {withheld}",
        differences=f"Other alignments, {len(lab.hansards()[0]):,} pairs for the paper's "
        f"{lab.published('berger.corpus')['pairs']:,}, and 21 outcomes. The verdict is on the "
        "withheld gain, which the paper does not give, since a training gain is certain.",
        **judged(gains, 0, "{:.2f}"),
    )

    yield Extension('Whole models of "in" and "run"')
    rows, gains = [], {}
    for word, problem in problems.items():
        for name, model in whole_models(problem).items():
            gains[word, name] = bits_gained(lab, problem, model)
            L = model.log_likelihood(problem.withheld) / BIT
            rows.append([word, name, model.n_features, L, gains[word, name].value])
    caption = "Lazy selection and L-BFGS, in bits per event on the last tenth of a word's events."
    yield Table("whole", caption, ["Word", "Model", "Features", "Withheld L", "Gain"], rows, 3)
    peer = lab.published("peers.word_model")["in"]
    if gain := gains.get(("in", "selection until the stop")):
        yield Claim(
            'A whole model of "in" gains much on withheld events.',
            paper="",
            target="0.4 bits",
            ours=f"{gain.value:.2f} bits",
            differences=f"Logistic regression gained {peer['context'] - peer['no_context']:.2f} "
            "on the events of another aligner. On ours it is the row without selection.",
            **judged({"": gain}, 0.4, "{:.2f}"),
        )
