"""`smt maxent`: a general classifier for files of events."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from smt.base import progress
from smt.base.errors import warn_if_idle
from smt.base.parallel import spans, workers
from smt.cli.files import check_model, check_new_model
from smt.cli.options import MAX_PASSES, Encoding, Jobs, Json, NewModel, Output, print_json
from smt.formats.events import read_event_blocks, read_events
from smt.text.lines import open_output
from smt.text.paths import check_inputs, check_outputs

app = Typer(name="maxent", help="Train and use a maximum-entropy classifier on your own events.")

EventFile = Annotated[
    str,
    Argument(metavar="EVENTS", help="Lines of: label feature feature ...; - is standard input."),
]


@app.command()
def train(
    events: EventFile,
    output: NewModel,
    method: Annotated[str, Option(help="The solver: lbfgs, iis or adagrad.")] = "lbfgs",
    sigma2: Annotated[
        float, Option(help="The prior's variance, for the summed log-likelihood; inf for no prior.")
    ] = 1.0,
    select: Annotated[
        int | None, Option(min=0, help="Choose at most this many (feature, label) pairs by gain.")
    ] = None,
    withheld: Annotated[
        str | None, Option(metavar="EVENTS", help="Stop selecting when these fit no better.")
    ] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out what was seen less often.")] = 1,
    seen_only: Annotated[
        bool, Option("--seen-only", help="Weigh only the (feature, label) pairs that were seen.")
    ] = False,
    iterations: Annotated[
        int | None, Option(min=1, max=MAX_PASSES, help="The most passes of the solver.")
    ] = None,
    seed: Annotated[int | None, Option(min=0, help="Fixes the order of adagrad's events.")] = None,
    jobs: Jobs = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Learn a classifier. With --select, print the chosen features, in nats per event.

    Example: smt maxent train events.txt -o model --sigma2 2
    """
    from smt.maxent import Classifier

    check_inputs(events, withheld)
    check_new_model(output, "classifier")
    if method != "adagrad":
        warn_if_idle("--seed", seed, "only adagrad involves chance")
    if select is not None:
        warn_if_idle("--seen-only", seen_only or None, "--select chooses the pairs")
    classifier = Classifier(method, sigma2, select, min_count, seen_only, iterations, seed or 0)
    contexts, labels = read_events(events, encoding)
    with workers(jobs), progress.step(f"Training on {len(labels):,} events"):
        held = None if withheld is None else read_events(withheld, encoding)
        classifier.fit(contexts, labels, held).save(output)
    if as_json:
        sizes = {"labels": len(classifier.classes_), "weights": classifier.model_.n_features}
        trace = [step._asdict() for step in classifier.trace_]
        print_json({"events": len(labels), **sizes, "selection": trace})
    elif classifier.trace_:
        print("feature\tlabel\tgain\ttraining\twithheld\tkept")
        for name, label, *figures, kept in classifier.trace_:
            numbers = ("-" if each is None else f"{each:.6f}" for each in figures)
            print(name, label, *numbers, "yes" if kept else "no", sep="\t")


@app.command()
def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A folder from `smt maxent train`.")],
    events: EventFile = "-",
    probabilities: Annotated[
        bool, Option("--probabilities", help="Print a JSON object from label to probability.")
    ] = False,
    output: Output = None,
    encoding: Encoding = None,
) -> None:
    """Print the likeliest label of each event. The label in the file is ignored, and may be ?.

    Example: smt maxent predict model events.txt --probabilities
    """
    from smt.maxent import Classifier

    check_outputs([output], [events])
    check_model(model, "classifier")
    classifier = Classifier.load(model)
    with open_output(output) as stream:
        for block in read_event_blocks(events, encoding):
            for start, stop in spans(len(block), 1000):
                table = classifier.predict_proba(event.features for event in block[start:stop])
                for event, row in zip(block[start:stop], table, strict=True):
                    if probabilities:
                        pairs = zip(classifier.classes_, row.tolist(), strict=True)
                        answer = json.dumps(dict(pairs) if event.label else {}, ensure_ascii=False)
                    else:
                        answer = str(classifier.classes_[row.argmax()]) if event.label else ""
                    print(answer, file=stream)
            stream.flush()
