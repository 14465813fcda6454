import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from smt.base.errors import ModelError, SmtError
from smt.maxent import Classifier
from smt.store import from_json, nested, write_model

EVENTS = (
    "à next=Canada\n" * 6 + "en next=1990 prev=born\n" * 4 + "dans next=the\n" * 5 + "à next=the\n"
)


@pytest.fixture
def events_file(tmp_path):
    path = tmp_path / "events.txt"
    path.write_text(EVENTS, encoding="utf-8")
    return path


@pytest.mark.parametrize("method", ["lbfgs", "iis"])
@pytest.mark.parametrize(("n_outcomes", "c"), [(3, 0.5), (2, 1.0)])  # it has one vector for two
def test_it_is_logistic_regression(sample, truth_table, tmp_path, method, n_outcomes, c):
    events = sample(0, n_outcomes=n_outcomes)
    x = truth_table(events)[:, 1:]
    contexts = [[f"word\n{i}" for i in np.flatnonzero(row)] * 2 for row in x]
    peer = LogisticRegression(C=c, tol=1e-10).fit(x, events.labels)
    Classifier(method, sigma2=0.5).fit(contexts, events.labels).save(tmp_path / "m")
    ours = Classifier.load(tmp_path / "m")
    assert ours.classes_ == peer.classes_.tolist()
    assert ours.predict_proba(contexts) == pytest.approx(peer.predict_proba(x), abs=1e-3)
    assert ours.score(contexts, events.labels) == peer.score(x, events.labels)
    expected = peer.predict_log_proba(x)[np.arange(len(x)), events.labels].mean()
    assert ours.log_likelihood(contexts, events.labels) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("settings", [{}, {"seen_only": True}, {"select": 3}, {"min_count": 9}])
def test_without_evidence_it_gives_relative_frequencies(settings):
    classifier = Classifier(**settings).fit([["old"], []], ["x", "y"]).fit([[]] * 4, "abbb")
    assert classifier.predict_proba([["new", "old"]])[0] == pytest.approx([0.25, 0.75], abs=1e-5)
    assert Classifier(**settings).fit([["f"]], ["only"]).predict_proba([["f"]]).tolist() == [[1.0]]


def test_misuse_is_named():
    with pytest.raises(SmtError, match="call fit"):
        Classifier().predict([["a"]])
    with pytest.raises(SmtError, match="no events"):
        Classifier().fit([], [])
    with pytest.raises(TypeError, match="list of names"):
        Classifier().fit(["a b"], ["x"])
    with pytest.raises(ValueError, match="1 contexts but 2 labels"):
        Classifier().fit([["a"]], ["x", "y"])
    with pytest.raises(SmtError, match="label comes first"):
        Classifier().fit([[str(i)] for i in range(6000)], range(6000))


@pytest.mark.parametrize(
    ("classes", "names"),
    [(["x"], ["a"]), ("xy", ["a"]), (["x", "y"], [[]]), (["x", "y"], ["a"] * 2)],
)
def test_a_damaged_model_is_refused(tmp_path, classes, names):
    arrays = nested("model", Classifier().fit([["a"], []], "xy").model_.to_arrays())
    arrays |= {"classes": from_json(classes), "predicates": from_json(names)}
    write_model(tmp_path / "m", {"classifier": arrays})
    with pytest.raises(ModelError, match="damaged"):
        Classifier.load(tmp_path / "m")


@pytest.mark.parametrize("options", [[], ["--method", "iis", "--sigma2", "4"], ["--select", "6"]])
def test_the_commands_answer_line_for_line(smt, events_file, tmp_path, options):
    assert smt("maxent", "train", events_file, "-o", tmp_path / "m", *options).code == 0
    lines = "? next=1990 prev=born new\n\nx next=the\n"
    assert smt("maxent", "predict", tmp_path / "m", "-", stdin=lines).out == "en\n\ndans\n"
    printed = smt("maxent", "predict", tmp_path / "m", "--probabilities", stdin=lines).out
    first, blank, _ = map(json.loads, printed.splitlines())
    assert (set(first), sum(first.values()), blank) == ({"à", "dans", "en"}, pytest.approx(1), {})


def test_training_prints_the_selection(smt, events_file, tmp_path):
    withheld = tmp_path / "withheld.txt"
    withheld.write_text("en next=1990\nunheard-of next=the\nà next=Canada\n", encoding="utf-8")
    command = ["maxent", "train", events_file, "-o", tmp_path / "m", "--select", "2"]
    table = [line.split("\t") for line in smt(*command).out.splitlines()]
    steps = json.loads(smt(*command, "--withheld", withheld, "--json").out)["selection"]
    assert [row[:2] for row in table[1:]] == [[step["predicate"], step["label"]] for step in steps]
    assert (steps[0]["predicate"], steps[0]["label"], steps[0]["kept"]) == (
        "next=Canada",
        "à",
        True,
    )
    assert steps[0]["training"] < steps[1]["training"] < 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sigma2", "-1"], "above 0"),
        (["--method", "x"], "choose from"),
        (["--withheld", "-"], "selection"),
    ],
)
def test_bad_options_leave_no_model(smt, events_file, tmp_path, options, message):
    outcome = smt("maxent", "train", events_file, "-o", tmp_path / "m", *options, stdin=EVENTS)
    assert (outcome.code, message in outcome.err, (tmp_path / "m").exists()) == (1, True, False)
