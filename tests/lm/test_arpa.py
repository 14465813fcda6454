import json
import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.base import parallel
from smt.base.errors import InputError, SmtWarning
from smt.lm import LanguageModel, arpa
from smt.text.corpus import Corpus, Vocabulary

pytestmark = pytest.mark.filterwarnings("ignore::smt.base.errors.SmtWarning")

# "b é a" lacks its prefix and its suffix, as after SRILM's pruning; "é" has only a back-off.
ENTRIES = {
    "<unk>": (-2, -0.25),
    "<s>": (-99, -0.5),
    "</s>": (-1, 0),
    "b": (-0.75, 0.125),
    "a": (-0.5, -0.25),
    "é": (-1.5, -0.5),
    "a b": (-0.25, -0.125),
    "<s> a": (-0.125, -1),
    "<unk> a": (-0.375, 0),
    "b </s>": (-0.5, 0),
    "<s> a b": (-0.0625, 0),
    "b é a": (-0.01, 0),
    "a a a a": (-0.02, 0),
}
SECTIONS = [[ngram for ngram in ENTRIES if ngram.count(" ") == n] for n in range(4)]
ARPA = (
    "\\data\\\n"
    + "".join(f"ngram {n}={len(section)}\n" for n, section in enumerate(SECTIONS, 1))
    + "".join(
        f"\n\\{n}-grams:\n" + "".join(f"{ENTRIES[g][0]}\t{g}\t{ENTRIES[g][1]}\n" for g in section)
        for n, section in enumerate(SECTIONS, 1)
    )
    + "\n\\end\\\n"
)


def by_definition(words):
    if " ".join(words) in ENTRIES:
        return ENTRIES[" ".join(words)][0]
    return ENTRIES.get(" ".join(words[:-1]), (0, 0))[1] + by_definition(words[1:])


def log10s(model, words):
    return model.log_probabilities(model.vocabulary.encode(words)) / math.log(10)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("arpa") / "x.arpa"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return LanguageModel.read_arpa(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        ARPA,
        ARPA.replace("\t", "  ").replace("\n", " \r\n").encode("utf-16"),
        ARPA.replace("\t0\n", "\n").replace("\n\n", "\n").rstrip().encode("cp1252"),
        "made by hand\n\\title\n" + ARPA.replace("ngram 2=4", "ngram  2 = 7") + "notes",
        ARPA.replace("-0.25", "-2.5E-01").replace("-99", "-inf").replace("\t0.125", "\t+.125"),
        ARPA.replace("<unk>", "<UNK>"),
    ],
    ids=["clean", "windows", "bare", "notes", "numbers", "capitals"],
)
def test_scores_follow_the_definition(read, content):
    model = read(content)
    for sentence in product(["a", "b", "é", "<unk>"], repeat=4):
        words = ["<s>", *sentence, "</s>"]
        expected = [by_definition(words[:end]) for end in range(2, 7)]
        assert log10s(model, sentence) == pytest.approx(expected, abs=2e-5)


def test_another_vocabulary_gets_the_same_scores(read, tmp_path):
    model = read(ARPA)
    moved = model.in_vocabulary(Vocabulary(["new", "a", "b"]))
    moved.write_arpa(tmp_path / "moved.arpa")
    reread = LanguageModel.read_arpa(tmp_path / "moved.arpa")
    assert reread.vocabulary.words[3:] == ["b", "a"]
    for words in product(["a", "b", "new"], repeat=4):
        assert log10s(moved, words) == pytest.approx(log10s(model, words))
        assert log10s(reread, words) == pytest.approx(log10s(model, words))


def test_a_missing_unknown_word_gets_minus_100(read):
    with pytest.warns(SmtWarning, match="no <unk>"):
        model = read("\\data\\\nngram 1=2\n\\1-grams:\n-0.3 a\n-0.3 </s>\n\\end\\")
    assert log10s(model, ["x"]) == pytest.approx([-100, -0.3], abs=1e-4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "ARPA format"),
        ("\\data\\", "iARPA\n\n\\data\\", "IRSTLM's iARPA .* `compile-lm --text=yes"),
        ("\\data\\", "qARPA 4 256 256 256 256\n\\data\\", "IRSTLM's qARPA .* before `quantize-lm`"),
        ("\\end\\", "", "cut short"),
        ("\\2-grams:", "\\3-grams:", r"line 15: expected \\2-grams"),
        ("-0.25\ta b", "0.25\ta b", "line 16: expected a log probability"),
        ("-0.25\ta b", "-0,25\ta b", "line 16: expected a log probability"),
        ("-0.25\ta b", "nan\ta b", "line 16"),
        ("\ta b\t", "\ta b a\t", "line 16"),
        ("\ta b\t", "\ta c\t", "line 16: .* not among the 1-grams"),
        ("\ta b\t", "\t<s> a\t", "'<s> a' is listed twice"),
        ("\té\t", "\té\n-1\té\t", "'é' is listed twice"),
    ],
)
def test_faults_are_named(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(ARPA.replace(old, new))


NOISE = ["", "\n", " ", "a", "-", "e", "9", "1e999", "inf", "\\", "\\end\\\n", "\\5-grams:\n", "\r"]


@given(st.lists(st.tuples(st.integers(0, len(ARPA)), st.sampled_from(NOISE)), max_size=3))
def test_any_damage_gives_an_error_or_a_model(read, edits):
    content = ARPA
    for place, noise in edits:
        content = content[:place] + noise + content[place + 1 :]
    try:
        model = read(content)
    except InputError:
        return
    assert np.isfinite(log10s(model, ["a", "b", "x"])).all()


RESERVED = ["<s>", "</s>", "<unk>", "<UNK>", "<word:a>", "\\end\\", "|||", "a\rb", "a\u00a0b", "-1"]


@given(st.lists(st.sampled_from(RESERVED) | st.text(), min_size=1), st.integers(1, 8))
def test_any_words_round_trip(tmp_path_factory, words, order):
    path = tmp_path_factory.getbasetemp() / "round.arpa"
    model = LanguageModel.train(Corpus.from_tokens([words]), order)
    model.write_arpa(path)
    again = LanguageModel.read_arpa(path)
    assert again.vocabulary.words == model.vocabulary.words
    assert all(map(np.array_equal, again.tables, model.tables))


def test_the_file_is_the_same_for_any_jobs(text, tmp_path, monkeypatch):
    model = LanguageModel.train(text, 3)
    model.write_arpa(tmp_path / "whole")
    monkeypatch.setattr(arpa, "_CHUNK", 100)
    with parallel.workers(2):
        model.write_arpa(tmp_path / "pieces")
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "pieces").read_bytes()


@pytest.mark.parametrize("size", [10**6, 1500])
def test_kenlm_gives_our_scores(text, held_out, tmp_path, size):
    kenlm = pytest.importorskip("kenlm")
    corpus = Corpus.from_tokens([*text.sentences(), RESERVED])
    model = LanguageModel.train(corpus, 5).pruned(size)
    model.write_arpa(tmp_path / "x.arpa")
    theirs = kenlm.Model(str(tmp_path / "x.arpa"))
    for words in held_out.sentences():
        expected = [log_p for log_p, _, _ in theirs.full_scores(" ".join(words))]
        assert log10s(model, words) == pytest.approx(expected, abs=1e-5)


def test_perplexity_counts_unknown_words_and_ends(smt, tmp_path):
    (tmp_path / "x.arpa").write_text(ARPA, "utf-8")
    out = smt("lm", "score", tmp_path / "x.arpa", "-", "--json", stdin="A b\nzz\n").out
    known, unknown = -0.125 - 0.0625 - 0.625 - 1.25, -2.5
    assert json.loads(out) == pytest.approx(
        {
            "perplexity": 10 ** (-(known + unknown) / 5),
            "perplexity_without_unknown": 10 ** (-known / 4),
            "log10_probability": known + unknown,
            "sentences": 2,
            "tokens": 5,
            "unknown": 1,
        },
        rel=1e-4,
    )


def test_training_tokenizes_unless_told_not_to(smt, tmp_path):
    assert "\thello ,\n" in smt("lm", "train", "-", "--order", 2, stdin="Hello, you").out
    path = tmp_path / "x.arpa.gz"
    smt("lm", "train", "-", "--tokenized", "--max-ngrams", 7, "-o", path, stdin="Hello, you")
    model = LanguageModel.read_arpa(path)
    assert (model.vocabulary.words[3:], sum(model.ngram_counts)) == (["Hello,", "you"], 7)


@pytest.mark.parametrize(
    ("options", "stdin", "message"), [([], "\n\n", "no words"), (["--prune", "x"], "a", "0,0,1")]
)
def test_a_failed_training_leaves_nothing(smt, tmp_path, options, stdin, message):
    outcome = smt("lm", "train", "-", "-o", tmp_path / "x.arpa", *options, stdin=stdin)
    assert outcome.code == 1 and message in outcome.err
    assert not any(tmp_path.iterdir())
