import json

import pytest

from smt import SmtError, Translator, rate, train
from smt.store import ModelFolder
from smt.text.corpus import Vocabulary
from smt.text.lines import write_lines
from smt.training.rating import find_translations
from tests.linked import linked
from tests.toy import toy_pairs

FRENCH = ["Le chat voit la maison.", "Le chat voit la maison.", "", "Le chat voit la maison."]
ENGLISH = ["The cat sees the house.", "My neighbour likes 2 books.", "", ""]
NOISE = "Mon voisin aime la voiture rouge, zut.", "The minister looks for the post office, alas."


def test_the_command_gives_a_line_for_each_pair(smt, toy_model, tmp_path):
    write_lines(tmp_path / "f", FRENCH * 300)  # more than a batch
    write_lines(tmp_path / "e", [*ENGLISH * 300, " "])
    write_lines(tmp_path / "both", map(" ||| ".join, zip(FRENCH, ENGLISH, strict=True)))
    two = smt("rate", "--fr", tmp_path / "f", "--en", tmp_path / "e", "-m", toy_model).out
    assert two == 300 * smt("rate", "--pairs", tmp_path / "both", "-m", toy_model).out
    good, bad, *empty = ratings = list(rate(FRENCH, ENGLISH, toy_model))
    assert good > 0 > bad > empty[0] == empty[1]
    assert list(map(float, two.split()[:4])) == pytest.approx(ratings, abs=1e-4)


def test_unequal_files_are_refused_and_leave_no_output(smt, toy_model, tmp_path):
    f, e, out = (tmp_path / name for name in "feo")
    write_lines(f, FRENCH)
    write_lines(e, ENGLISH[:2])
    done = smt("rate", "--fr", f, "--en", e, "-m", toy_model, "-o", out)
    assert done.code == 1 and f"{f} has 4 lines but {e} has 2" in done.err and not out.exists()
    with pytest.raises(SmtError, match="the French has 4 lines"):
        list(rate(FRENCH, ENGLISH[:2], toy_model))


def test_an_endless_text_is_rated_as_it_comes(toy_model):
    assert next(rate(iter(lambda: FRENCH[0], 0), iter(lambda: ENGLISH[0], 0), toy_model)) > 0


@pytest.mark.parametrize("flag", [None, "--keep-all-pairs", "--links"])
def test_training_drops_a_false_pair_unless_told_not_to(smt, tmp_path, flag):
    f, e, links, model = (tmp_path / name for name in ("f", "e", "links", "model"))
    for path, lines, noise in zip((f, e), toy_pairs(300), NOISE, strict=True):
        write_lines(path, [*lines[:100], noise, *lines[100:]])
    write_lines(links, ["0-0 1-1 2-2 3-3"] * 301)
    flags = {None: [], "--links": [flag, links]}.get(flag, [flag])
    done = smt("train", "--fr", f, "--en", e, "--preset", "paper", "-o", model, *flags)
    folder, is_dropped = ModelFolder(model), flag != "--keep-all-pairs"
    french, english = (Vocabulary.from_part(folder.part(side)) for side in ("french", "english"))
    assert ("Dropped 1 of 301 pairs" in done.err) == is_dropped == ("zut" not in french)
    assert folder.info["data"]["dropped_pairs"] == is_dropped and "alas" in english
    if flag is None:  # a model with no phrases rates by its channel
        assert next(rate(*zip(NOISE), model)) < 0 < next(rate(FRENCH, ENGLISH, model))
        assert Translator(model).translate(FRENCH[0]) == ENGLISH[0]


def test_a_short_pair_in_a_rare_sense_stays():
    common = [(f"f{k}", f"e{k}", "0-0") for k in range(50)] * 50
    rare = [("f0", "e1", "0-0"), ("f0 f2 f4 f6", "e1 e3 e5 e7", "0-0 1-1 2-2 3-3")]
    assert find_translations(linked(common + rare))[-3:].tolist() == [True, True, False]


def test_a_tiny_corpus_loses_no_pair(tmp_path):
    train(["a a a", "b b b"], ["x x x", "y y y"], tmp_path / "model")
    assert json.loads((tmp_path / "model/model.json").read_bytes())["data"]["dropped_pairs"] == 0
