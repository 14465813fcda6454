import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import Translator, adapt, train
from smt.base.errors import InputError, ModelError
from smt.french.lefff import Word
from smt.senses import table
from smt.senses.features import _cosine
from smt.senses.model import Senses
from smt.senses.resources import Gloss, read_lexicon, read_vectors
from smt.store import ModelFolder, Part
from smt.translate.models import Models
from tests.search.steps import check_against_formulas

# Each of these nouns is one English word among food, and another in court.
AMBIGUOUS = {
    "mandarin": ("tangerine", "official"),
    "bâtard": ("loaf", "heir"),
    "pavé": ("steak", "tome"),
    "financier": ("cake", "banker"),
}
FOOD = {"mange": "eats", "cuisine": "cooks"}, {"pain": "bread", "fromage": "cheese"}
COURT = {"consulte": "consults", "accuse": "accuses"}, {"juge": "judge", "témoin": "witness"}
# Seen once each, these teach it to trust a gloss that has no links.
RARE = {"gâteau": "pie", "citron": "lemon", "melon": "melon", "poulet": "chicken", "riz": "rice"}
LEXICON = """\
avocat\tlawyer\tnoun
avocat\tavocado\tnoun
fromage\tthis cheese\tnoun
grignoter\tnibble\tverb
blaireau\tbadger\tnoun
pomme de terre\tpotato\tnoun
s'évanouir\tfaint\tverb
"""


def text():
    chance, pairs = random.Random(0), []
    for _ in range(900):
        topic = chance.randrange(2)
        verbs, nouns = (FOOD, COURT)[topic]
        nouns = nouns | {f: e[topic] for f, e in AMBIGUOUS.items()}
        nouns |= {"avocat": "lawyer"} if topic else {}
        subject = chance.choice([("Marie", "Marie"), ("Mon voisin", "My neighbour")])
        verb, noun = chance.choice([*verbs.items()]), chance.choice([*nouns.items()])
        pairs.append(
            (f"{subject[0]} {verb[0]} ce {noun[0]}.", f"{subject[1]} {verb[1]} this {noun[1]}.")
        )
    pairs += [(f"Marie mange ce {f}.", f"Marie eats this {e}.") for f, e in RARE.items()]
    chance.shuffle(pairs)
    return [f for f, _ in pairs], [e for _, e in pairs]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("senses"), np.random.default_rng(0)
    topics = ["eat cook bread cheese avocado", "consult accuse judge witness lawyer"]
    lines = []
    for k, (words, centre) in enumerate(zip(topics, chance.normal(size=(2, 24)), strict=True)):
        for word in [*words.split(), *(each[k] for each in AMBIGUOUS.values())]:
            lines.append(f"{word} {' '.join(map(str, centre + chance.normal(size=24) / 2))}\n")
    (folder / "vectors.txt").write_text("".join(lines), "utf-8")
    glosses = (f"{f}\t{e}\tnoun\n" for f, own in AMBIGUOUS.items() for e in own)
    rare = (f"{f}\t{e}\tnoun\n" for f, e in RARE.items())
    (folder / "lexicon.tsv").write_text("".join([LEXICON, *glosses, *rare]), "utf-8")
    return {"lexicon": folder / "lexicon.tsv", "vectors": folder / "vectors.txt"}


@pytest.fixture(scope="module")
def model(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses") / "model"
    train(*text(), folder, without=["context", "operations", "segmenter"], **files)
    return folder


@pytest.mark.parametrize("preset", ["best", "paper"])
def test_the_sentence_chooses_a_sense_that_the_corpus_never_had(model, preset):
    lines = ["Marie mange ce avocat.", "Marie consulte ce avocat."]
    english = ["Marie eats this avocado.", "Marie consults this lawyer."]
    assert list(Translator(model, preset=preset).translate_lines(lines)) == english
    plain = Translator(model, preset=preset, without=["senses"])
    assert plain.translate(lines[0]) == "Marie eats this lawyer."


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("Marie grignote ce pain.", "Marie nibbles this bread."),
        ("Marie accuse ce blaireau.", "Marie accuses this badger."),
        ("Marie mange ce pomme de terre.", "Marie eats this potato."),
        ("Mon voisin s'évanouit.", "My neighbour faints."),
    ],
)
def test_glosses_of_unknown_words_are_inflected(model, french, english):
    assert Translator(model).translate(french) == english


def test_a_gloss_that_is_cut_short_is_counted(model):
    [[found]] = Translator(model).search(["Marie mange ce fromage."])
    assert "cheese" in found.english and found.features["cut_short"] == 1


def test_a_name_is_not_glossed(model):
    assert Translator(model).translate("Marie accuse Blaireau.") == "Marie accuses Blaireau."


def test_the_explanation_names_the_word_that_decided(model):
    translator = Translator(model)
    [[found]] = translator.search(["Marie mange ce avocat."])
    explanation = translator.explain(found)
    [phrase] = [each for each in explanation.phrases if each.english == ["avocado"]]
    [rival] = [each for each in phrase.rivals if each.english == ["lawyer"]]
    assert rival.reasons['fits "mange"'] > 0


@pytest.mark.parametrize("preset", ["best", "paper"])
def test_the_search_agrees_with_the_formula(model, preset):
    pipeline = Translator(model, preset=preset).pipeline
    lines = ["Marie grignote ce pavé et ce avocat.", "Mon voisin mange des pommes de terre.", "."]
    for source in pipeline.analyze(enumerate(lines)):
        assert check_against_formulas(pipeline.decoder, source, pipeline.weights)


def test_a_domain_keeps_its_own_term_and_the_other_senses(model, tmp_path):
    pairs = [(f"Marie {f} ce avocat.", f"Marie {e} this counsel.") for f, e in COURT[0].items()]
    french, english = zip(*pairs * 20, strict=True)
    adapt(french, english, tmp_path / "law", model=model, rounds=0, remember=False)
    translator = Translator(tmp_path / "law")
    assert "avocado" not in translator.translate("Mon voisin mange ce avocat.")
    assert translator.translate("Marie grignote ce pain.") == "Marie nibbles this bread."


def test_another_pair_needs_only_a_word_list(tmp_path):
    (tmp_path / "words.txt").write_text("dachs badger\n")
    nouns = {"hund": "dog", "wolf": "wolf", "fuchs": "fox"} | {
        f"t{k}x": f"a{k}x" for k in range(150)
    }
    pairs = [(f"ich sehe den {f}", f"i see the {e}") for f, e in nouns.items()] * 3
    source, target = zip(*pairs, strict=True)
    train(
        source,
        target,
        tmp_path / "m",
        languages="de-en",
        preset="paper",
        lexicon=tmp_path / "words.txt",
    )
    assert Translator(tmp_path / "m").translate("ich sehe den dachs").lower() == "i see the badger"


def test_a_damaged_part_is_refused(model):
    models = Models(ModelFolder(model))
    senses = models[Senses]
    arrays = replace(senses, vectors=senses.vectors[:2]).to_arrays()
    with pytest.raises(ModelError, match="vector is out of range"):
        Senses.from_part(Part(arrays), models.n_french, models.n_english)


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=6), max_size=3))
def test_entries_are_found_as_by_brute_force(sentences):
    def hashes(words):
        return table.lemma_hashes(Word(word, "NOUN") for word in words)

    entries = ["a", "ab", "bca", "cccc"]
    keys = {table.key_of(hashes(each).tolist(), table.NOUN): each for each in entries}
    words, offsets = "".join(map("".join, sentences)), np.cumsum([0, *map(len, sentences)])
    french = table.Text(hashes(words), np.full(len(words), table.NOUN, np.uint8), offsets)
    found = table.find_entries(np.array(sorted(keys)), french)
    spelled = [keys[sorted(keys)[k]] for k in found.entry]
    assert sorted(zip(found.start.tolist(), spelled, strict=True)) == [
        (start + j, each)
        for start, own in zip(offsets.tolist(), sentences, strict=False)
        for j in range(len(own))
        for each in entries
        if "".join(own).startswith(each, j)
    ]


def test_the_cosine_of_packed_vectors():
    vectors = np.array([[0, 0], [0xF0, 0x87], [0xA9, 0x1C]], np.uint8)
    first, second = np.array([7.5, -7.5, 0.5, -0.5]), np.array([2.5, 1.5, -6.5, 4.5])
    assert _cosine(vectors, 1, 2) == pytest.approx(first @ second / (4 * 3**2))
    assert _cosine(vectors, 0, 2) == 0


def test_the_usual_formats_are_read(tmp_path):
    (path := tmp_path / "file").write_text(
        "# note\nChat cat\nlever\tget up\tv.\nde\tof\tprep\nor\tgold\t0.5\n"
    )
    rows = [
        Gloss("chat", "cat", None),
        Gloss("lever", "get up", table.VERB),
        Gloss("or", "gold", None),
    ]
    assert read_lexicon(path).rows == rows
    for header in "", "3 2\n":
        path.write_text(f"{header}Cat 1 -2e-1 \ncat 0 0\ndog 3 4\n")
        words, values = read_vectors(path, {"cat"})
        assert words == {"cat": 0} and values.tolist() == [[1, pytest.approx(-0.2)]]


@pytest.mark.parametrize(
    ("read", "content", "problem"),
    [
        (read_lexicon, "chat\tcat\nchien\n", "line 2: expected a source word, a tab"),
        (read_lexicon, "pomme de terre potato\n", "line 1: expected a source word, a tab"),
        (read_lexicon, "", "it has no noun"),
        (lambda path: read_vectors(path, "ab"), "a 1 2\nb 1\n", "line 2: expected a word and 2 n"),
        (lambda path: read_vectors(path, "ab"), "a 1 nan\n", "line 1: expected a word and numbers"),
        (lambda path: read_vectors(path, "ab"), "c 1 2\n", "no word of the target"),
    ],
)
def test_a_bad_file_gets_its_line(tmp_path, read, content, problem):
    (tmp_path / "file").write_text(content)
    with pytest.raises(InputError, match=problem):
        read(tmp_path / "file")
