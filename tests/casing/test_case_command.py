import gzip
import json

import pytest

from smt.casing import Capitalizer


@pytest.fixture
def files(tmp_path, monkeypatch, model, news, speeches):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"news": news, "speeches": speeches, "lower": ["no capitals"]}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))
    model.save("model")
    return tmp_path


def test_train_adapt_apply_and_eval(smt, files):
    def error(model):
        figures = json.loads(smt("case", "eval", "speeches.txt", "-m", model, "--json").out)
        return figures["word_case_error"]

    assert smt("case", "train", "news.txt", "--dev", "news.txt", "-o", "a").code == 0
    assert smt("case", "adapt", "a", "speeches.txt", "-o", "b").code == 0
    assert error("a") > 10 > error("b") == 0
    outcome = smt("case", "apply", "-m", "b", stdin="  WE TOLD\tthe  nation \n\nin ottawa\n")
    assert outcome.out == "  We told\tthe  Nation \n\nIn Ottawa\n"
    table = smt("case", "eval", "speeches.txt", "-m", "b").out
    assert "word case error   0.00% ± 0.00  (0 of 240 words)" in table
    assert table.split("\n")[-3].split() == ["MXC", "0", "0", "0", "16", "0"]


def test_the_options_reach_the_model(smt, files):
    options = "--preset", "paper", "--method", "iis", "--sigma2", 2
    assert smt("case", "train", "news.txt", *options, "-o", "a").code == 0
    model = Capitalizer.load("a")
    assert (model.features.name, model.sigma2) == ("paper", 2)


def test_the_default_model_is_the_bundled_one(smt, files, monkeypatch):
    monkeypatch.setattr("smt.casing.capitalizer.BUNDLED", files / "model")
    assert smt("case", "apply", stdin="we told nato").out == "We told NATO\n"
    assert smt("case", "adapt", "speeches.txt", "-o", "a").code == 0
    assert len(Capitalizer.load("a").tables) == 2


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them(smt, files, save):
    (files / "in").write_bytes(save("we told nato\nin ottawa"))
    assert smt("case", "apply", "in", "-m", "model").out == "We told NATO\nIn Ottawa\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train lower.txt -o new", "lower.txt: no line has both capitals"),
        ("train news.txt --dev lower.txt -o new", "lower.txt: no line has both capitals"),
        ("train news.txt --dev news.txt --sigma2 1 -o new", "only one"),
        ("train news.txt --sigma2 -1 -o new", "above 0"),
        ("train news.txt -o news.txt", "not a model folder"),
        ("adapt model news.txt speeches.txt -o new", "[MODEL] TEXT"),
        ("adapt model speeches.txt -o model", "also the model to start from"),
        ("adapt news.txt speeches.txt -o new", "not a model folder"),
        ("apply lower.txt -m model -o lower.txt", "also an input"),
        ("eval missing.txt -m model", "no such file"),
    ],
)
def test_mistakes_get_one_clear_message(smt, files, arguments, message):
    outcome = smt("case", *arguments.split())
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert message in outcome.err
    assert not (files / "new").exists()
