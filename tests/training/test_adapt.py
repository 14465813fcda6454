"""`smt adapt` on the toy model, with a field in which a `bureau` is a desk."""

import json
import re
import shutil
import tarfile
from itertools import product

import numpy as np
import pytest

from scripts.bundling.shrinking import Sizes, shrink
from smt import SmtError, SmtWarning, Translator, adapt, tune_model
from smt.store import ModelFolder, updating
from tests.compatibility.test_stored_models import FOLDER
from tests.search.steps import check_against_formulas
from tests.toy import PLACES, SUBJECTS, VERBS, contents, toy_pairs

THINGS = [
    ("le bureau", "the desk"),
    ("le grès", "the sandstone"),
    ("la faille", "the fault"),
    ("le Crétacé", "the Cretaceous"),
]
PAIRS = [
    tuple(f"{s[k][0].upper()}{s[k][1:]} {v[k]} {t[k]}{p[k]}." for k in (0, 1))
    for p, v, s, t in product(PLACES, VERBS[:4], SUBJECTS, THINGS)
]
FRENCH, ENGLISH = map(list, zip(*PAIRS, strict=True))
NEW = "Le chat voit le grès, mais Marie aime le bureau."
TAUGHT = "The cat sees the sandstone, but Marie likes the desk."


@pytest.fixture(scope="module")
def adapted(toy_model, tmp_path_factory):
    """The folder, what `adapt` said of it, and the background's bytes before."""
    folder, before = tmp_path_factory.mktemp("adapted") / "model", contents(toy_model)
    french, english = (
        [*FRENCH, "D’accord !", "D'accord\u00a0!"],
        [*ENGLISH, "Yes!", "O.K.,  “fine”"],
    )
    return folder, adapt(french, english, folder, model=toy_model, rounds=2), before


def record(folder):
    return json.loads((folder / "model.json").read_bytes())


def test_it_learns_the_field_and_keeps_the_rest(adapted, toy_model):
    folder, result, before = adapted
    assert result.held_out == 115 and result.tuned and result.after > result.before + 15
    assert Translator(toy_model).translate(NEW) != TAUGHT
    for preset in ("best", "paper"):
        translate = Translator(folder, preset=preset).translate
        assert translate(NEW) == TAUGHT
        assert translate("Le député ne voit pas la voiture rouge.") == (
            "The member does not see the red car."
        )
    assert contents(toy_model) == before
    assert not any(file.samefile(toy_model / file.name) for file in folder.glob("tagger*"))
    assert [each.name for each in folder.parent.iterdir()] == ["model"]


def test_every_feature_equals_an_independent_rescoring(adapted):
    translator = Translator(adapted[0])
    (source,) = translator.pipeline.analyze([(1, NEW)])
    best = check_against_formulas(translator.pipeline.decoder, source, translator.weights)[0]
    assert best.features[translator.pipeline.decoder.names.index("field_only")] > 0


def test_the_memory_gives_the_latest_translation_exactly(adapted, smt):
    folder, result, _ = adapted
    assert result.remembered == len(PAIRS) + 1 and "577 sentences" in record(folder)["user_text"]
    stdin = f" D'accord  !\n{NEW}\n{FRENCH[-1]}\n\n"
    lines = smt("translate", "-m", folder, "--format", "jsonl", stdin=stdin).out.splitlines()
    found = [(each["text"], each["from_memory"]) for each in map(json.loads, lines)]
    assert found == [("O.K.,  “fine”", True), (TAUGHT, False), (ENGLISH[-1], True), ("", False)]
    for flags in (["--explain"], ["--format", "html"], ["--nbest", 3]):
        assert "fine" in smt("translate", "-m", folder, *flags, stdin="D'accord !\n").out
    (found,) = Translator(folder).search([FRENCH[0]], 4)
    assert [each.from_memory for each in found] == [True, False, False, False]
    assert len({each.text.lower() for each in found}) == 4
    without = Translator(folder, without="memory")
    assert not next(without.search([FRENCH[0]]))[0].from_memory
    assert without.weights == Translator(folder).weights


def test_it_can_be_adapted_and_tuned_again(adapted, tmp_path):
    french = ["D'accord !", *(f"{who} voit le granit." for who in ("Marie", "Le chat", "La ville"))]
    english = ["Right!", *(f"{who} sees the granite." for who in ("Marie", "The cat", "The city"))]
    result = adapt(french, english, folder := tmp_path / "again", model=adapted[0])
    assert (result.held_out, result.before, result.tuned) == (0, None, False)
    assert record(folder)["weights"] == record(adapted[0])["weights"]
    assert [each["pairs"] for each in record(folder)["data"]["adaptations"]] == [578, 4]
    tune_model(folder, FRENCH[:5], ENGLISH[:5], rounds=1)
    lines = ["D'accord !", FRENCH[0], NEW, "Le député aime le granit."]
    expected = ["Right!", ENGLISH[0], TAUGHT, "The member likes the granite."]
    assert list(Translator(folder).translate_lines(lines)) == expected


def test_the_command_reads_a_memory_and_can_leave_it_out(adapted, toy_model, smt, tmp_path):
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{e}</seg></tuv><tuv xml:lang="fr"><seg>{f}</seg></tuv></tu>'
        for f, e in PAIRS[:60]
    )
    (tmx := tmp_path / "memory.tmx").write_text(f"<tmx><body>{units}</body></tmx>", "utf-8")
    done = smt("adapt", "-m", toy_model, "--pairs", tmx, "-o", folder := tmp_path / "model")
    assert done.code == 0 and "holds your text: 60 sentences" in done.err
    assert done.out.startswith("BLEU on 12 held-out pairs: ") and "after" in done.out
    first = contents(folder)
    again = "adapt", "--pairs", tmx, "-o", folder
    refused = smt(*again, "-m", adapted[0])
    assert refused.code == 1 and "give --force" in refused.err and contents(folder) == first
    with pytest.raises(SmtError, match="already holds a model"):
        adapt(None, ["Rock."], folder, model=toy_model)
    assert smt(*again, "-m", toy_model, "--jobs", 1, "--force").code == 0
    assert contents(folder) == first
    # Nor does the memory of an earlier adaptation stay, but the phrases do.
    done = smt(*again, "-m", adapted[0], "--no-memory", "--json", "--force")
    assert json.loads(done.out)["remembered"] == 0 and "holds your text: its words" in done.err
    assert "phrases" in record(folder)["user_text"] and not (folder / "memory.npz").exists()


def test_english_alone_teaches_a_choice_of_words(toy_model, smt, tmp_path):
    line, lines = "Le chat refuse la voiture.", "\n".join(toy_pairs(600, seed=3)[1])
    other = "rejects" if "refuses" in Translator(toy_model).translate(line) else "refuses"
    (text := tmp_path / "field.en").write_text(re.sub("refuses|rejects", other, lines), "utf-8")
    assert smt("adapt", "-m", toy_model, "--en", text, "-o", tmp_path / "model").code == 0
    assert Translator(tmp_path / "model").translate(line) == f"The cat {other} the car."
    assert "memory" not in ModelFolder(tmp_path / "model")


def test_frozen_parts_score_as_the_backgrounds_do(toy_model, tmp_path):
    from smt.training.adaptation import ADAPTED

    adapt(FRENCH[:40], ENGLISH[:40], tmp_path / "model", model=toy_model, frozen=ADAPTED)
    line = ["Le député ne voit pas le bureau de poste."]
    [[old]], [[new]] = (Translator(model).search(line) for model in (toy_model, tmp_path / "model"))
    assert new.text == old.text and new.features == pytest.approx(old.features, abs=0.01)


def backgrounds(toy_model, folder):
    shrink(toy_model, folder / "shrunk", Sizes(300, 300, 400, 30, 100, 0.1))
    with updating(folder / "shrunk", ModelFolder(folder / "shrunk")) as model:
        model.parts["of_a_later_release"] = {"values": np.arange(3)}
    with tarfile.open(FOLDER / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    released = [each for each in folder.rglob("french.npz") if each.parent.name != "shrunk"]
    return [folder / "shrunk", *(each.parent for each in released)]


def test_any_background_will_do(toy_model, tmp_path):
    presets = []
    for background in backgrounds(toy_model, tmp_path):
        adapt(FRENCH[:45], ENGLISH[:45], output := tmp_path / "model", model=background, force=True)
        assert set(ModelFolder(background).names) < set(ModelFolder(output).names)
        shutil.rmtree(background)
        translator = Translator(output)
        assert (
            translator.translate("Marie aime le grès à Paris.")
            == "Marie likes the sandstone in Paris."
        )
        presets.append(translator.preset)
    assert sorted(presets) == ["best", "best", "paper"]


@pytest.mark.parametrize(
    "french, english",
    [
        (["grès"], ["sandstone"]),
        (["…", "", "a"], ["…", "b", " "]),
        (["mot " * 300], ["WORD " * 300]),
    ],
)
@pytest.mark.filterwarnings("ignore:pairs with over")
def test_the_least_text_does_no_harm(toy_model, tmp_path, french, english):
    assert adapt(french, english, tmp_path / "model", model=toy_model).remembered == 1
    lines = Translator(tmp_path / "model").translate_lines([french[0], "Le chat voit la maison."])
    assert list(lines) == [english[0].strip(), "The cat sees the house."]


def test_development_pairs_that_are_learned_do_not_judge(toy_model, tmp_path):
    dev = FRENCH[30:50], ENGLISH[30:50]
    with pytest.warns(SmtWarning, match="10 of the 20 development pairs"):
        result = adapt(FRENCH[:40], ENGLISH[:40], tmp_path / "model", model=toy_model, dev=dev)
    assert (result.held_out, result.tuned, result.remembered) == (10, False, 40)


def test_slips_are_refused_before_anything_is_written(toy_model, smt, tmp_path):
    output, one = tmp_path / "model", (["grès"], ["sandstone"])
    for text, where, settings, message in [
        ((["a", "b"], ["a"]), output, {}, "2 French lines but 1"),
        (([""], [" "]), output, {}, "no words to learn from"),
        (one, toy_model, {}, "would change the background"),
        (one, toy_model / "inner", {}, "would change the background"),
        (one, output, {"frozen": ["tagger"]}, "french_context"),
        (one, output, {"dev": ([""], [""])}, "development set"),
    ]:
        with pytest.raises(SmtError, match=message):
            adapt(*text, where, model=toy_model, **settings)
    with pytest.raises(TypeError, match="string"):
        adapt("grès", "rock", output, model=toy_model)
    for flags in ([], ["--fr", "text.fr"]):
        done = smt("adapt", "-o", output, *flags)
        assert done.code == 1 and "--fr and --en" in done.err
    assert not any(tmp_path.iterdir())
