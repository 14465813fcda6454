"""Text is read alike in any container, and one string never passes for its characters."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import smt
from smt.align import Aligner, align_corpus, corpus_from_links, draw_links
from smt.casing import Capitalizer, UnigramCapitalizer
from smt.corpora import get_corpus
from smt.evaluate import score
from smt.french import Analyzer, Tagger, read_treebanks
from smt.lm import LanguageModel
from smt.maxent import Classifier
from smt.text import Corpus, Vocabulary

ONE, LINES = "Le chat", ["Le chat"] * 7  # as many lines as characters

CALLS = {
    "Corpus.from_lines": lambda _: Corpus.from_lines(ONE, "fr"),
    "Corpus.from_lines, a path": lambda _: Corpus.from_lines(Path("text.fr"), "fr"),
    "Corpus.from_tokens": lambda _: Corpus.from_tokens("chat"),
    "Corpus.from_tokens, lines": lambda _: Corpus.from_tokens(LINES),
    "Vocabulary": lambda _: Vocabulary(ONE),
    "Vocabulary.encode": lambda _: Vocabulary([]).encode(ONE),
    "detokenize": lambda _: smt.detokenize(ONE),
    "Analyzer.tag": lambda model: next(Analyzer(model).tag(ONE)),
    "Analyzer.segment": lambda model: next(Analyzer(model).segment(ONE)),
    "Analyzer.reorder": lambda model: next(Analyzer(model).reorder(ONE)),
    "Reorderer.candidates": lambda m: Analyzer(m).reorderer.candidates(ONE, np.zeros(7, "u1")),
    "read_treebanks": lambda _: read_treebanks("dev.conllu"),
    "Capitalizer.train": lambda _: Capitalizer.train(ONE),
    "Capitalizer.train, dev": lambda _: Capitalizer.train(LINES, ONE),
    "Capitalizer.adapted": lambda model: Capitalizer.load(model).adapted(ONE),
    "Capitalizer.apply": lambda model: Capitalizer.load(model).apply(ONE),
    "Capitalizer.evaluate": lambda model: Capitalizer.load(model).evaluate(ONE),
    "Capitalizer.recase_tokens": lambda model: Capitalizer.load(model).recase_tokens(LINES),
    "UnigramCapitalizer.train": lambda _: UnigramCapitalizer.train(ONE),
    "score": lambda _: score(ONE, LINES),
    "score, references": lambda _: score(LINES, ONE),
    "score, baseline": lambda _: score(LINES, LINES, ONE),
    "score, metrics": lambda _: score(LINES, LINES, metrics="bleu"),
    "Classifier.fit": lambda _: Classifier().fit(ONE, LINES),
    "Classifier.predict": lambda _: Classifier().fit([["a"]], ["x"]).predict(ONE),
    "get_corpus": lambda _: get_corpus("hansards", "data", "hansards.tar"),
    "Translator.search": lambda model: smt.Translator(model).search(ONE),
    "Translator.translate_lines": lambda model: smt.Translator(model).translate_lines(ONE),
    "train": lambda _: smt.train(LINES, ONE, "new"),
    "train, dev": lambda _: smt.train(LINES, LINES, "new", dev=(ONE, ONE)),
    "tune_model": lambda model: smt.tune_model(model, LINES, ONE, output="new"),
    "train, extra_english": lambda _: smt.train(LINES, LINES, "new", extra_english=ONE),
}


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("name", CALLS)
def test_one_string_is_refused(name, toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TypeError, match="string"):
        CALLS[name](toy_model)


def test_a_string_with_no_space_still_spells_tokens_of_one_character():
    assert list(Corpus.from_tokens(["aba"]).sentences()) == [["a", "b", "a"]]


FRENCH = ["le chat dort", "la maison est bleue", "le chien mange"]
ENGLISH = ["The cat sleeps", "The house is blue", "The dog eats"]


def backwards(items):
    """A series whose index would mislead anyone who took it for positions."""
    return pd.Series(items, index=range(len(items))[::-1])


def tokens(lines):
    return [line.split() for line in lines]


def adapted(model, form):
    smt.adapt(form(FRENCH), form(ENGLISH), "new", model=model, rounds=0, force=True)
    return smt.Translator("new").translate(FRENCH[0])


def trained(_, form):
    smt.train(form(FRENCH), form(ENGLISH), "new", preset="paper", extra_english=form(ENGLISH))
    return smt.Translator("new").translate(FRENCH[0])


def tuned(model, form):
    return smt.tune_model(model, form(FRENCH), form(ENGLISH), output="new", rounds=1).weights


TAKE_LINES = {
    "Corpus.from_lines": lambda _, form: list(Corpus.from_lines(form(FRENCH), "fr").sentences()),
    "Analyzer.tag": lambda model, form: list(Analyzer(model).tag(form(FRENCH))),
    "Capitalizer.apply": lambda model, form: Capitalizer.load(model).apply(form(ENGLISH)),
    "evaluate": lambda m, form: Capitalizer.load(m).evaluate(form(ENGLISH)).tag_error.percent,
    "UnigramCapitalizer": lambda _, form: UnigramCapitalizer.train(form(ENGLISH)).apply(FRENCH),
    "translate_lines": lambda m, form: list(smt.Translator(m).translate_lines(form(FRENCH))),
    "rate": lambda model, form: list(smt.rate(form(FRENCH), form(ENGLISH), model)),
    "train": trained,
    "adapt": adapted,
    "tune_model": tuned,
}
TAKE_TOKENS = {
    "Aligner": lambda f, e: list(Aligner.train(f, e, "model1").links(f, e)),
    "align_corpus": lambda f, e: align_corpus(f, e).a.tolist(),
    "corpus_from_links": lambda f, e: corpus_from_links(f, e, [[(0, 1)]] * 3).a.tolist(),
    "draw_links": lambda f, e: draw_links(f, e, [[(0, 1)]] * 3, [2]),
    "LanguageModel": lambda f, e: LanguageModel.train(f, 2).perplexity(e),
    "Tagger.tag": lambda f, _: Tagger.load().tag(f).tolist(),
}
NOT_TEXT = {
    "whole data frame": lambda lines: pd.DataFrame({"text": lines}),
    "not a dictionary": lambda lines: dict(enumerate(lines)),
    "line 2 is nan": lambda lines: pd.Series([lines[0], None, lines[2]]),
    "line 1 is b'": lambda lines: [line.encode() for line in lines],
    "each language apart": lambda lines: list(zip(lines, lines, strict=True)),
}


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("name", TAKE_LINES)
def test_lines_may_come_in_any_container(name, toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call = TAKE_LINES[name]
    expected = call(toy_model, list)
    for form in backwards, np.array, lambda lines: backwards(tokens(lines)):
        assert call(toy_model, form) == expected
    for message, form in NOT_TEXT.items():
        with pytest.raises(TypeError, match=message):
            call(toy_model, form)


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("name", TAKE_TOKENS)
def test_lists_of_tokens_serve_as_a_corpus(name):
    call, sides = TAKE_TOKENS[name], (tokens(FRENCH), tokens(ENGLISH))
    assert call(*sides) == call(*map(backwards, sides)) == call(*map(Corpus.from_tokens, sides))
    with pytest.raises(TypeError, match="from_lines"):
        call(["un", "deux", "trois"], ENGLISH)
    with pytest.raises(TypeError, match="list of strings"):
        call([[3], [4], [5]], sides[1])


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_a_series_of_tokens_is_one_sentence():
    assert smt.detokenize(backwards(["Yes", ",", "it", "is", "."])) == "Yes, it is."
    model = LanguageModel.train(tokens(["1 2 3", "3 2 1", "1 2"]), 2)
    expected = model.log_probabilities(model.vocabulary.encode(["3", "1"]))
    assert model.log_probabilities(backwards(["3", "1"])).tolist() == expected.tolist()


def test_scores_take_series_but_no_tokens():
    def chrf(*texts):
        return score(*texts, metrics=["chrf"])["chrf"].value

    expected = chrf(FRENCH, ENGLISH)
    assert chrf(backwards(FRENCH), backwards(ENGLISH)) == expected
    assert chrf(np.array(FRENCH), [backwards(ENGLISH)]) == expected
    with pytest.raises(TypeError, match="detokenize"):
        chrf(tokens(FRENCH), tokens(ENGLISH))
    with pytest.raises(TypeError, match="data frame"):
        chrf(FRENCH, pd.DataFrame({"a": ENGLISH}))


@pytest.mark.parametrize("text", [FRENCH, backwards(FRENCH)])
def test_a_list_is_not_one_string(text, toy_model):
    translator = smt.Translator(toy_model)
    for call in (
        translator.translate,
        translator.search_graph,
        translator.inspect,
        lambda text: translator.force(text, "the cat"),
        lambda text: translator.force("le chat", text),
        lambda text: smt.tokenize(text, "fr"),
    ):
        with pytest.raises(TypeError, match="give one string"):
            call(text)
