"""One string, where a list is wanted, never passes for its characters."""

from pathlib import Path

import numpy as np
import pytest

import smt
from smt.casing import Capitalizer, UnigramCapitalizer
from smt.corpora import get_corpus
from smt.evaluate import score
from smt.french import Analyzer, read_treebanks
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
