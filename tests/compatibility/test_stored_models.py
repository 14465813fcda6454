"""Whatever a release stored opens, whole, and answers as it did. See each folder's README.md."""

import hashlib
import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest

from experiments.framework.result import Result
from smt import Translator, export
from smt.align import Aligner
from smt.casing import Capitalizer
from smt.confidence.model import Confidence
from smt.french import TAGS, Analyzer, Tagger
from smt.lm import LanguageModel
from smt.maxent import Classifier
from smt.store import ModelFolder
from smt.text import Corpus

FOLDER = Path(__file__).with_name("format1")
ARCHIVE_SHA256 = {
    "format1": "d62284bf39c2ef72ed1faac9561cc26ba22e518eac7fe12e7b7cc91104d8f50b",
    "format2": "90112828ff8e8539692361cc0221ac4514fe4eec570eefa1ae413f3f91a6c4df",
    "format3": "18a0ed161f7d3ea03d1bf6794c626a593631b2071ed182ddd991b40ce56e8ab6",
}


def less_context_in_best(found):
    """The `best` search no longer has the word models. `paper` checks those of the same model."""
    if "lex_f_e" in found:
        found.pop("context", None)
    return found


RECORDED = {
    name: json.loads(
        (FOLDER.with_name(name) / "answers.json").read_bytes(), object_hook=less_context_in_best
    )
    for name in ARCHIVE_SHA256
}
FRENCH = [
    "Le chat voit la maison bleue.",
    "Marie ne cherche pas le bureau de poste à Paris.",
    "Mon voisin aime le pays d'origine, mais le député voit 2 livres dans la rue.",
]
ENGLISH = [
    "The cat sees the blue house.",
    "Marie does not look for the post office in Paris.",
    "My neighbour likes the country of origin, but the member sees 2 books in the street.",
]
# What each part says of the words and links, whichever way the search came to them.
PART_FEATURES = {
    "best": ["lm", "class_lm", "operation_lm", "french_context", "lex_f_e", "lex_e_f"],
    "paper": ["lm", "translation", "context", "fertility", "distortion"],
}


def translation(path):
    presets = {Translator(path).preset, "paper"}
    answers = {}
    for preset in sorted(presets):
        translator = Translator(path, preset=preset)
        found = [best for [best] in translator.search(FRENCH)]
        answers[preset] = {
            "translations": [each.text for each in found],
            "features": {name: found[0].features.get(name) for name in PART_FEATURES[preset]},
            "weights": translator.weights,
        }
    answers["without context"] = Translator(path, preset="paper", without=["context"]).weights
    report, analyzer = translator.inspect("in"), Analyzer(path)
    answers["in"] = [report.translations, report.fertility[:3], report.features[:3]]
    answers["segments"] = [" ".join(each) for each in next(analyzer.segment(FRENCH[2:], 6))]
    answers["interchanges"] = [each.phrases for each in analyzer.reorder(FRENCH[1:])]
    if "best" in presets:
        export(path, "phrases", table := path.with_name("phrases.txt"))
        rows = [line.split(" ||| ") for line in table.read_text("utf-8").splitlines()]
        own = [row for row in rows if row[0] in ("refuse", "refuser")]  # the second is regular
        pairs = {e: [*map(float, p.split()), *rest] for _, e, p, *rest in own}
        answers["phrases"] = [len(rows), pairs]
    return answers


def adapted(path):
    """With the parts that only an adapted or a bundled model has."""
    lines = ["Le chat voit le grès.", "D'accord !", "Marie voit le hibou."]
    found = [best for [best] in Translator(path).search(lines)]
    field = [each.from_memory for each in found], [each.text for each in found]
    return {**translation(path), "field": field, "rated": 0 < found[0].confidence < 1}


def pair(path):
    translator = Translator(path)
    return [translator.languages, translator.weights, *translator.translate_lines(ENGLISH[:2])]


def aligner(path):
    model = Aligner.load(path)
    french, english = Corpus.from_lines(FRENCH[:1], "fr"), Corpus.from_lines(ENGLISH[:1], "en")
    found = model.align(french.lower(), english.lower())
    links = {how: found.links(how)[0] for how in ("posterior", "forward", "reverse")}
    return [model.method, *(" ".join(f"{j}-{i}" for j, i in each) for each in links.values())]


def classifier(path):
    model = Classifier.load(path)
    contexts = [["next=Canada"], ["previous=live", "next=the"], ["next=été"], ["never seen"]]
    return [model.classes_, model.predict_proba(contexts).tolist()]


def capitalizer(path):
    model = Capitalizer.load(path)
    lines = ["the white house told nato of a plan.", "we sold the minister's car to mr. mcdonald."]
    return [model.sigma2, *model.apply([*lines, "we told the minister of a white car."])]


def tagger(path):
    tags = Tagger.load(path).tag(Corpus.from_lines(FRENCH, "fr"))
    return " ".join(TAGS[tag] for tag in tags)


def lm(path):
    model = LanguageModel.load(path) if path.is_dir() else LanguageModel.read_arpa(path)
    ids = model.vocabulary.encode(["the", "cat", "sees", "the", "<s>", "tag", "unseen", "."])
    return [model.ngram_counts, model.log_probabilities(ids).tolist()]


def regular(path):
    """With the parts that are new in format 3."""
    translator = Translator(path)
    lines = ["Ils ne fermeront pas les portes.", "Le chat a réparé la porte de garage rouge."]
    lines += ["Le chat mange un avocat.", "Le juge voit un avocat.", "Les chats voient les hiboux."]
    found = [best for [best] in translator.search(lines)]
    explained = list(map(translator.explain, found))
    estimators = Confidence.from_part(ModelFolder(path).part("confidence")).systems
    [words] = Analyzer(path).words(lines[:1])
    flagged = translator.search([FRENCH[0], "Le député voit la voiture."])
    return {
        **translation(path),
        "texts": [each.text for each in found],
        "lemmas": [[word.lemma, word.tense, word.number] for word in words],
        "regular": [" ".join(each.regular) for each in explained],
        "inflections": explained[-1].inflections,
        "inversions": explained[1].inversions,
        "sense": [each.features["sense_context"] for each in found[2:]],
        "register": [each.features["register"] for each in found[2:4]],
        "threshold": estimators["best"].threshold,
        "to_check": [best.to_check for [best] in flagged],
    }


def matches(translator, lines):
    found = [best for [best] in translator.search(lines)]
    return [[each.text, each.from_memory, each.match, each.links] for each in found]


def remembering(path):
    lines = ["Le ministre cherche le grès rouge.", "Le ministre cherche le grès bleu."]
    return {**adapted(path), "matches": matches(Translator(path), lines)}


def memory(path):
    lines = ["Le chat voit la porte bleue.", "Le ministre visite le jardin & la maison."]
    lines += ["Le député cherche la maison rouge dans la rue."]
    return matches(Translator(path.with_name("regular"), tm=path), lines)


def compounds(words):
    return [word._replace(text=part) for word in words for part in word.text.split("-") if part]


def next_ending(french, tags, j):
    return french[j + 1][-2:] if j + 1 < len(french) else None


def ending_ahead(english, distance):
    return distance > 0 and english[-2:]


def own(path):
    """It knows those three functions by name."""
    functions = {"analysis": [compounds], "templates": [next_ending, ending_ahead]}
    answers = {}
    for preset, feature in ("best", "french_context"), ("paper", "context"):
        translator = Translator(path, preset=preset, **functions)
        [[best]] = translator.search(["Marie voit le bureau-poste en France."])
        answers[preset] = [best.text, best.features[feature]]
    return {**answers, "templates": sorted({f.template for f in translator.inspect("in").features})}


def matrix(path):
    model, rows = Classifier.load(path), np.array([[1, 0, 0], [0, 1, 1]])
    return [model.n_features_in_, model.predict(rows).tolist(), model.predict_proba(rows).tolist()]


def result(path):
    return Result.load(path).to_json()


KINDS = (translation, adapted, pair, aligner, classifier, capitalizer, tagger, lm, result)
KINDS += (regular, remembering, memory, own, matrix)


def answers_of(path):
    [ask] = [kind for kind in KINDS if path.name.startswith(kind.__name__)]
    return json.loads(json.dumps(ask(path)))


def within(found, recorded):
    """What was found, less any keys that are new, and with near-equal numbers made equal."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        return {key: within(found[key], recorded[key]) for key in recorded if key in found}
    if isinstance(recorded, list) and isinstance(found, list) and len(found) == len(recorded):
        return list(map(within, found, recorded))
    is_near = isinstance(recorded, float) and found == pytest.approx(recorded, 1e-3, 1e-4)
    return recorded if is_near else found


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp(name) for name in RECORDED}
    for name, folder in folders.items():
        with tarfile.open(FOLDER.with_name(name) / "models.tar.xz") as archive:
            for member in archive:
                (folder / member.name).parent.mkdir(exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folders


@pytest.fixture
def stored(unpacked):
    return unpacked["format1"]


@pytest.mark.parametrize("release", RECORDED)
def test_the_models_are_those_of_their_release(unpacked, release):
    archive = (FOLDER.with_name(release) / "models.tar.xz").read_bytes()
    assert hashlib.sha256(archive).hexdigest() == ARCHIVE_SHA256[release]
    assert set(RECORDED[release]) <= {path.name for path in unpacked[release].iterdir()}


@pytest.mark.parametrize(("release", "name"), [(r, n) for r in RECORDED for n in RECORDED[r]])
def test_a_stored_model_gives_its_recorded_answers(unpacked, release, name):
    recorded = RECORDED[release][name]
    assert within(answers_of(unpacked[release] / name), recorded) == recorded


def test_an_old_model_takes_a_new_part_and_keeps_the_rest(stored, tmp_path):
    model = shutil.copytree(stored / "translation-best", tmp_path / "model")
    Capitalizer.load(stored / "capitalizer-adapted").save(model)
    translator = Translator(model)
    assert translator.translate("Le ministre voit la voiture.") == "The Minister sees the car."
    weights = RECORDED["format1"]["translation-best"]["best"]["weights"]
    assert within(translator.weights, weights) == weights


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (
            "translate fr -m translation-best --format jsonl --nbest 2 --explain",
            "file line source text score features french english links unknown segments swaps "
            "nbest words",
        ),
        ("inspect in -m translation-paper --json", "word translations fertility features"),
        ("score en --ref en --json", "bleu chrf ter details"),
        (
            "lm score lm en --json",
            "perplexity perplexity_without_unknown log10_probability sentences tokens unknown",
        ),
        (
            "case eval en -m capitalizer-paper --json",
            "tokens tag_error tag_error_margin words "
            "word_case_error word_case_error_margin confusion",
        ),
        ("align --fr fr --en en -m aligner-hmm --gold gold --json", "aer precision recall"),
    ],
    ids=lambda text: text.split()[0],
)
def test_the_commands_take_old_models_and_keep_their_json_keys(
    smt, stored, monkeypatch, command, keys
):
    monkeypatch.chdir(stored)
    for name, line in {"fr": FRENCH[0], "en": ENGLISH[0], "gold": "0-0 1-1"}.items():
        Path(name).write_text(f"{line}\n", "utf-8")
    assert set(keys.split()) <= set(json.loads(smt(*command.split()).out))
