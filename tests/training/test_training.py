import json
import shutil

import pytest

from scripts.bundling.shrinking import Sizes, shrink
from smt import SmtError, SmtWarning, Translator, train, tune_model, workers
from smt.casing import Capitalizer
from smt.channel import WordModels
from smt.evaluate import score
from smt.lm import LanguageModel
from smt.store import ModelFolder, write_model
from smt.text.lines import write_lines
from smt.training import pipeline
from smt.training.recipes import RECIPES
from smt.training.reuse import reused_parts
from tests.toy import contents, toy_pairs


def test_the_same_model_bytes_for_any_number_of_workers(tmp_path):
    for jobs in (1, 3):
        with workers(jobs):
            train(*toy_pairs(400), tmp_path / str(jobs), dev=toy_pairs(40, seed=1))
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    assert set(json.loads((tmp_path / "1/model.json").read_text())["weights"]) == {"best", "paper"}


def test_a_stopped_run_resumes_but_not_with_other_data(tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    def stopped_run(pairs):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(WordModels, "train", stop)
            train(*pairs, tmp_path / "resumed", preset="paper")

    train(*toy_pairs(200), tmp_path / "whole", preset="paper")
    stopped_run(toy_pairs(200, seed=1))
    assert not (tmp_path / "resumed").exists()
    stopped_run(toy_pairs(200))
    monkeypatch.setattr(pipeline, "align_corpus", stop)
    train(*toy_pairs(200), tmp_path / "resumed", preset="paper")
    assert contents(tmp_path / "resumed") == contents(tmp_path / "whole")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["resumed", "whole"]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("preset", ["paper", "best"])
def test_one_pair_is_enough(tmp_path, preset):
    train(["Bonjour", "", "seul"], ["Hello", "alone", ""], tmp_path / "m")
    assert Translator(tmp_path / "m", preset=preset).translate("bonjour") == "Hello"


def test_a_long_pair_is_reported_once_under_its_own_number(tmp_path, recwarn):
    french, english = toy_pairs(20)
    french[0], french[2] = "", "le chat " * 101
    train(french, english, tmp_path / "m", preset="paper")
    (warning,) = (str(each.message) for each in recwarn if "no links" in str(each.message))
    assert "at line 3" in warning


def test_the_paper_preset_has_the_papers_parts_and_copies_the_rest(tmp_path, monkeypatch):
    def trained(name, **settings):
        train(*toy_pairs(200), tmp_path / name, **settings)
        return contents(tmp_path / name)

    def differing(one, other):
        return {name.removesuffix(".npz") for name in one if one[name] != other[name]}

    best, paper = trained("best"), trained("paper", preset="paper")
    own = {"capitalizer", "channel", "segmenter", "reorderer", "model.json"}
    assert differing(paper, best) == own
    assert Capitalizer.load(tmp_path / "paper").features.name == "paper"
    with pytest.warns(SmtWarning, match="nothing is reused, since it differs in: seed"):
        other = trained("3", preset="paper", order=3, seed=1, reuse=[tmp_path / "best"])
    assert "lm" in differing(other, paper)

    monkeypatch.setattr(WordModels, "train", None)
    assert trained("again", preset="paper", reuse=[tmp_path / "best"]) == paper
    monkeypatch.setattr(pipeline, "align_corpus", None)
    donors = [tmp_path / "paper", tmp_path / "best"]
    mixed = trained("mixed", preset="paper", channel="viterbi", reuse=donors)
    assert differing(mixed, paper) == {"channel", "model.json"}
    assert mixed["channel.npz"] == best["channel.npz"]


def test_iterative_scaling_can_train_every_part_of_the_papers(tmp_path, monkeypatch):
    for solver in "lbfgs", "adagrad":
        monkeypatch.setattr(f"smt.maxent.fitting.{solver}", None)
    monkeypatch.setattr(pipeline, "RECIPES", [each for each in RECIPES if each.name != "names"])
    train(
        *toy_pairs(200), tmp_path / "m", preset="paper", method="iis", without=["analysis", "order"]
    )
    french, english = toy_pairs(20, seed=1)
    lines = list(Translator(tmp_path / "m").translate_lines(french))
    assert score(lines, english, metrics=["bleu"])["bleu"].value > 80


@pytest.mark.parametrize("setting", ["channel", "method"])
def test_an_unknown_estimate_or_solver_is_refused_before_any_work(tmp_path, setting):
    with pytest.raises(SmtError, match=f"unknown {setting}"):
        train(*toy_pairs(20), tmp_path / "m", **{setting: "newton"})
    assert not any(tmp_path.iterdir())


def test_a_bad_order_is_refused_before_any_work(tmp_path):
    with pytest.raises(SmtError, match="order must be from 1 to 8"):
        train(*toy_pairs(20), tmp_path / "m", order=9)
    assert not any(tmp_path.iterdir())


def test_tuning_mends_bad_weights_for_that_system_only(toy_model, tmp_path):
    model = shutil.copytree(toy_model, tmp_path / "m")
    manifest = json.loads((model / "model.json").read_text())
    manifest["weights"] = {"paper": {"words": -30.0}}
    (model / "model.json").write_text(json.dumps(manifest))
    french, english = toy_pairs(60, seed=2)

    def bleu(folder, **system):
        lines = list(Translator(folder, preset="paper", **system).translate_lines(french))
        return score(lines, english, metrics=["bleu"], lowercase=True)["bleu"].value

    before = bleu(model, without=["context"])
    tuned = tune_model(
        model, french, english, output=tmp_path / "t", preset="paper", without=["context"]
    )
    assert bleu(tmp_path / "t", without=["context"]) == pytest.approx(tuned.bleu, abs=0.01)
    assert tuned.bleu > before + 5
    assert Translator(tmp_path / "t", preset="paper").weights["words"] == -30


def test_a_shrunk_model_is_smaller_and_still_translates(toy_model, tmp_path):
    shrink(toy_model, tmp_path / "small", Sizes(400, 400, 600, 50, 200, 0.05))
    assert (
        sum(map(len, contents(tmp_path / "small").values()))
        < sum(map(len, contents(toy_model).values())) / 2
    )
    for preset in ("paper", "best"):
        translator = Translator(tmp_path / "small", preset=preset)
        assert (
            translator.translate("Le chat voit la maison bleue.") == "The cat sees the blue house."
        )


@pytest.mark.parametrize(
    ("french", "english", "message"),
    [
        (["a", "b"], ["a"], "has 2 lines but"),
        ([], [], "no line has words"),
        (["a", ""], ["", "b"], "no line has words"),
        (None, ["a"], "no such file"),
    ],
)
def test_bad_input_gives_one_message_and_no_model(smt, tmp_path, french, english, message):
    if french is not None:
        write_lines(tmp_path / "fr", french)
    write_lines(tmp_path / "en", english)
    result = smt("train", "--fr", tmp_path / "fr", "--en", tmp_path / "en", "-o", tmp_path / "m")
    assert result.code == 1
    assert result.err.count("\n") == 1 and message in result.err
    assert {each.name for each in tmp_path.iterdir()} <= {"fr", "en"}


def test_the_commands_train_tune_and_translate(smt, tmp_path):
    for name, lines in zip(("fr", "en"), toy_pairs(150), strict=True):
        write_lines(tmp_path / f"{name}.gz", lines)
    text, model = ("--fr", tmp_path / "fr.gz", "--en", tmp_path / "en.gz"), tmp_path / "m"
    assert smt("train", *text, "-o", model, "--preset", "paper").code == 0
    assert json.loads(smt("tune", model, *text, "--rounds", 2, "--json").out)["bleu"] > 60
    assert (
        smt("translate", "-m", model, stdin="Le chat voit le pays.").out
        == "The cat sees the country.\n"
    )
    assert "no phrases" in smt("translate", "-m", model, "--preset", "best").err
    (model / "lm.npz").write_bytes(b"")
    result = smt("translate", "-m", model, stdin="Le chat.")
    assert (result.code, result.out) == (1, "")
    assert "lm.npz is damaged" in result.err


def test_exports(smt, toy_model, tmp_path):
    rows = [line.split(" ||| ") for line in smt("export", toy_model, "phrases").out.splitlines()]
    (row,) = (row for row in rows if row[:2] == ["maison bleu", "blue house"])
    assert row[3] == "0-1 1-0"
    assert all(0.5 < float(p) <= 1 for p in row[2].split())
    assert any(row[0] == "aujourd&apos;hui" for row in rows)
    assert any(row[0] == "taux de intérêt" for row in rows)
    lexicon = [line.split(" ") for line in smt("export", toy_model, "lexicon").out.splitlines()]
    assert sum(float(t) for _, e, t in lexicon if e == "in") == pytest.approx(1, abs=0.01)
    assert smt("export", toy_model, "arpa", "-o", tmp_path / "lm.arpa").code == 0
    assert LanguageModel.read_arpa(tmp_path / "lm.arpa").order == 5


def test_tuning_keeps_the_penalty_for_a_lost_word_in_proportion(toy_model, tmp_path):
    tuned = tune_model(toy_model, *toy_pairs(30, seed=2), output=tmp_path / "t", seed=1, rounds=2)
    assert tuned.weights["lm"] != pytest.approx(0.25)
    assert tuned.weights["dropped_content"] == pytest.approx(-2.8 * tuned.weights["lm"], abs=1e-5)


def test_the_paper_preset_keeps_its_own_proportions(toy_model, tmp_path):
    dev = toy_pairs(10, seed=2)
    w = tune_model(toy_model, *dev, output=tmp_path / "t", preset="paper", rounds=1).weights
    assert [w["grammar"], w["plain_tense"]] == pytest.approx([-5 * w["lm"], -2 * w["lm"]], abs=1e-5)


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_exported_phrases_are_in_the_order_of_their_bytes(smt, tmp_path):
    # Words that sort before a space, between it and a bar, and after; and some that are escaped.
    words = ["a", "a\x01", "ab", "a'", "|", "~", "é", "\uff41", "\U0001d41a", "&"]
    lines = [f"{a} {b} {a}" for a in words for b in words]
    train(lines, lines, tmp_path / "m", tokenized=True)
    ordered, plain = (
        smt("export", tmp_path / "m", "phrases", *flag).out.encode().split(b"\n")[:-1]
        for flag in ([], ["--unsorted"])
    )
    assert ordered == sorted(plain) != plain


def test_an_adapted_model_is_never_trained_over(tmp_path):
    write_model(tmp_path / "m", {"french": {}, "memory": {}}, {"user_text": "a client's text"})
    with pytest.raises(SmtError, match="holds an adapted model"):
        train(*toy_pairs(20), tmp_path / "m")
    assert "memory" in ModelFolder(tmp_path / "m")


def test_a_capitalizer_that_was_put_in_later_is_not_reused(toy_model, tmp_path):
    Capitalizer.load(toy_model).pruned().save(model := shutil.copytree(toy_model, tmp_path / "m"))
    info = ModelFolder(toy_model).info
    ours, recipes = info["settings"] | info["data"], [r for r in RECIPES if r.kind is Capitalizer]
    assert reused_parts([ModelFolder(toy_model)], recipes, ours, tmp_path / "work")[0]
    with pytest.warns(SmtWarning, match="nothing is reused"):
        assert not reused_parts([ModelFolder(model)], recipes, ours, tmp_path / "work")[0]
