"""The classifier among scikit-learn's tools, and on every form of input."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from nltk.classify import MaxentClassifier
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline

from smt import SmtError, SmtWarning
from smt.maxent import Classifier

RANDOM = np.random.default_rng(0)
X = (RANDOM.random((90, 4)) < 0.5).astype(int)
Y = (X @ [2, -2, 1, 0] + RANDOM.normal(size=90) > 0.5).astype(int)
NAMES = [[f"w{k}" for k in np.flatnonzero(row)] for row in X]
PEER = LogisticRegression(C=2, tol=1e-10)  # σ² = 1, since it has one vector for two labels
FORMS = {
    "integers": X,
    "floats": X.astype(np.float16),
    "booleans": X == 1,
    "lists": X.tolist(),
    "rows": list(X == 1),
    "csr": sparse.csr_matrix(X),
    "stored zeros": sparse.coo_array((X.ravel(), np.divmod(np.arange(X.size), 4))),
    "frame": pd.DataFrame(X, index=range(90, 0, -1)),
    "frame of booleans": pd.DataFrame(X == 1, columns=list("abcd")),
    "nullable frame": pd.DataFrame(X).astype("boolean"),
    "sparse frame": pd.DataFrame(X).astype(pd.SparseDtype(int, 0)),
    "frame of strings": pd.DataFrame(X).map({0: None, 1: "yes"}.get),
    "dictionaries": [dict.fromkeys(row, True) for row in NAMES],
    "series of names": pd.Series(NAMES, index=range(90, 0, -1)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_logistic_regression(form, tmp_path):
    contexts, expected = FORMS[form], clone(PEER).fit(X, Y).predict_proba(X)
    fitted = Classifier().fit(contexts, pd.Series(Y, index=range(5, 95)))
    fitted.save(tmp_path / "m")
    for each in fitted, Classifier.load(tmp_path / "m"), pickle.loads(pickle.dumps(fitted)):
        assert each.predict_proba(contexts) == pytest.approx(expected, abs=1e-4)


def test_one_hot_rows_are_told_apart():
    one_hot, labels = np.tile(np.eye(2), (5, 1)), ["a", "b"] * 5
    classifier = Classifier().fit(one_hot, labels)
    assert classifier.score(one_hot, labels) == 1
    assert (classifier.predict(one_hot) == "a").tolist() == [True, False] * 5


def test_feature_dictionaries_mean_what_they_do_in_nltk():
    contexts = [{"ends": "ae"[a], "length": b + 1, "long": c == 1} for a, b, c, _ in X.tolist()]
    labels = (np.arange(90) % 7 % 3).tolist()
    peer = MaxentClassifier.train(
        list(zip(contexts, labels, strict=True)), "iis", trace=0, max_iter=60
    )
    expected = [[peer.prob_classify(each).prob(y) for y in range(3)] for each in contexts]
    ours = Classifier("iis", math.inf, seen_only=True).fit(contexts, labels)
    assert ours.predict_proba(contexts) == pytest.approx(np.array(expected), abs=2e-3)


def test_a_frame_is_read_by_the_names_of_its_columns():
    frame = pd.DataFrame({"a": list("xyxy"), "b": list("yxyx"), "n": pd.Categorical([5, 7, 5, 7])})
    classifier = Classifier().fit(frame, list("pqpq"))
    assert classifier.predict(frame[["n", "b", "a"]]).tolist() == list("pqpq")
    with pytest.warns(SmtWarning, match="several columns"):
        Classifier().fit(frame[["a", "b"]].to_numpy(), list("pqpq"))


@pytest.mark.parametrize(
    ("contexts", "message"),
    [
        (np.array([[0, 0.5], [1, 0]]), "column 1 holds 0.5"),
        (np.array([[0, np.nan], [1, 0]]), "column 1 holds nan"),
        ([[0, 2], [1, 0]], "binary=True"),
        (sparse.csr_array(([1, 1], [0, 0], [0, 2, 2]), (2, 2)), "holds 2"),
        (pd.DataFrame({"age": [1, 31]}), "column 'age' holds 31"),
        (pd.DataFrame({"age": pd.array([1, None], "Int64")}), "holds <NA>"),
        (pd.DataFrame([[0, 1], [1, 0]], columns=["a", "a"]), "same name"),
        ([{"height": 1.8}, {}], "'height' has the value 1.8"),
        ([{"words": ["a", "b"]}, {}], "several values"),
        ([[3, 7], [2]], "equally long"),
        (iter([[0, 1], [1, 0]]), "a context is"),
        (np.array([0, 1]), "a context is"),
        (np.array([[0, "a"], [1, "b"]], object), "a context is"),
        (pd.Series(["a b", "c"]), "a context is"),
        ([({"a": True}, "x"), ({}, "y")], "a context is"),
    ],
)
def test_what_cannot_be_read_is_refused(contexts, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Classifier().fit(contexts, ["x", "y"])


@pytest.mark.parametrize(
    "labels",
    [[1.0, np.nan], ["x", None], pd.array(["x", None]), np.eye(2), pd.DataFrame(np.eye(2))],
)
def test_bad_labels_are_refused(labels):
    with pytest.raises(ValueError, match="label"):
        Classifier().fit([["a"], ["b"]], labels)


@pytest.mark.parametrize(
    ("learned", "given"),
    [(X, X[:, 1:]), (X, NAMES), (NAMES, X), (FORMS["frame"], FORMS["frame of booleans"])],
)
def test_other_columns_are_refused(learned, given):
    with pytest.raises(ValueError, match="same form"):
        Classifier().fit(learned, Y).predict(given)


def test_a_failed_fit_leaves_no_stale_weights():
    classifier = Classifier().fit(NAMES, Y)
    with pytest.raises(TypeError):
        classifier.fit([["a"], "b"], "xy")
    with pytest.raises(SmtError, match="call fit"):
        classifier.predict(NAMES)


@pytest.mark.parametrize("scoring", [None, "f1", "roc_auc", "neg_log_loss"])
@pytest.mark.parametrize("contexts", [NAMES, FORMS["csr"], FORMS["frame"]])
def test_cross_validation_agrees(contexts, scoring):
    scores = cross_val_score(Classifier(), contexts, Y.tolist(), cv=3, scoring=scoring)
    assert scores == pytest.approx(cross_val_score(PEER, X, Y, cv=3, scoring=scoring), abs=1e-4)


def test_a_grid_search_over_a_pipeline_agrees():
    texts, labels = list(map(" ".join, NAMES)), np.array(["no", "yes"])[Y]

    def search(last, grid):
        pipeline = make_pipeline(CountVectorizer(binary=True), last)
        return GridSearchCV(pipeline, grid, scoring="neg_log_loss", cv=3).fit(texts, labels)

    ours = search(Classifier(), {"classifier__sigma2": [0.01, 1]})
    peer = search(PEER, {"logisticregression__C": [0.02, 2]})
    assert ours.best_params_ == {"classifier__sigma2": 1}
    assert ours.best_score_ == pytest.approx(peer.best_score_, abs=1e-4)
    assert ours.predict(texts).tolist() == peer.predict(texts).tolist()
    expected = cross_val_predict(PEER, X, labels, method="predict_proba")
    found = cross_val_predict(Classifier(), NAMES, labels, method="predict_proba")
    assert found == pytest.approx(expected, abs=1e-4)


def test_settings():
    copy = clone(Classifier("iis", select=3).fit(NAMES, Y))
    assert (copy.method, copy.select, hasattr(copy, "classes_")) == ("iis", 3, False)
    assert is_classifier(copy)
    with pytest.raises(SmtError, match="unknown setting 'C'"):
        copy.set_params(C=1)


def test_it_needs_none_of_the_packages():
    program = (
        "import sys; sys.modules.update(sklearn=None, pandas=None, nltk=None)\n"
        "import smt.nltk; from smt.maxent import Classifier\n"
        "print(Classifier().set_params(sigma2=9).fit([[0], [1]], 'xy').predict([[1]]))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "['y']\n"


def test_what_is_saved_can_be_loaded(tmp_path):
    bigrams = [[("in", "Canada"), None], [("in", "May"), None]]
    Classifier().fit(bigrams, ["à", "en"]).save(tmp_path / "m")
    assert Classifier.load(tmp_path / "m").predict(bigrams) == ["à", "en"]
    with pytest.raises(SmtError, match="strings or integers"):
        Classifier().fit(bigrams, [("à", "P"), ("en", "P")]).save(tmp_path / "other")
    assert not (tmp_path / "other").exists()


def test_a_negative_limit_is_refused():
    for name in "select", "iterations":
        with pytest.raises(SmtError, match="cannot be negative"):
            Classifier(**{name: -1}).fit(X, Y)
