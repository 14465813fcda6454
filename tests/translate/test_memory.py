import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, strategies as st
from lxml import etree
from nltk import edit_distance

from smt import SmtError, Translator
from smt.documents import translate_document, translate_html
from smt.formats.pairs import read_pairs
from smt.store import ModelFolder
from smt.text.language import FR_EN
from smt.text.segment import Anchor, MarkedText
from smt.translate.memory.index import Memory
from smt.translate.models import Models

CAT = (
    "Le chat voit la voiture rouge dans le jardin.",
    "In the garden, the cat’s spotted the red car!",
)
TWO = "Marie aime la ville. Le député refuse le taux.", "Marie likes town, so the member says no."
PAIRS = [
    CAT,
    TWO,
    ("Le ministre cherche 12 livres à Paris.", "In Paris, the Minister wants 12 books."),
    ("Marie voit Dupont le 12 mars 2020.", "On 12 March 2020, Marie meets Dupont."),
    ("Mon voisin aime le chantier.", "My neighbour likes the worksite."),
    ("Marie voit %s dans la rue.", "%s is seen in the street by Marie."),
    ("Marie cherche %d dans la rue.", "Marie is searching the street."),
    ("Le chat aime Marie. Le chat voit Paris.", "The cat adores Marie. The cat beholds Paris."),
]


def unit(french, english, attributes=""):
    sides = f'<tuv xml:lang="fr-CA"><seg>{french}</seg></tuv><tuv xml:lang="en"><seg>{english}'
    return f"<tu {attributes}>{sides}</seg></tuv></tu>"


def tmx(*units):
    return f'<tmx version="1.4"><header/><body>{"".join(units)}</body></tmx>'


@pytest.fixture(scope="module")
def models(toy_model):
    return Models(ModelFolder(toy_model))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("memory") / "client.tmx"
    path.write_text(tmx(*(unit(*pair) for pair in PAIRS)), "utf-8")
    return path


@pytest.fixture(scope="module")
def translator(models, path):
    return Translator(models, tm=path)


def best(translator, french):
    return next(translator.search([french]))[0]


def test_an_exact_match_has_links_and_needs_no_search(translator, monkeypatch):
    (found,) = translator.search([CAT[0]], 3)
    assert [each.from_memory for each in found] == [True, False, False]
    monkeypatch.delattr(type(translator.pipeline), "transfer")
    own = best(translator, CAT[0].replace(".", "\u202f."))
    assert (own.text, own.match, own.match_pair, own.to_check) == (CAT[1], 1, CAT, False)
    links = {(own.french[j], own.english[i]) for j, i in own.links}
    assert {("chat", "cat"), ("rouge", "red"), ("jardin", "garden")} <= links


def test_marks_go_on_the_approved_words(translator):
    french = CAT[0].replace("rouge", "<b>rouge</b>").replace("jardin", "<i>jardin</i>")
    english = CAT[1].replace("red", "<b>red</b>").replace("garden", "<i>garden</i>")
    assert translate_html(french, translator.translate_lines) == english
    assert translator.translate(f"- {french}") == f"- {english}"
    repaired = translate_html(french.replace("voiture", "maison"), translator.translate_lines)
    assert repaired == english.replace("car", "house")


def test_a_match_must_hold_the_placeholders(translator):
    found = best(translator, MarkedText("Marie voit %s dans la rue.", [Anchor(11, 13, "word", 0)]))
    assert found.text == MarkedText(PAIRS[5][1], [Anchor(0, 2, "word", 0)])
    lost = best(translator, MarkedText(PAIRS[6][0], [Anchor(14, 16, "word", 0)]))
    assert "%d" in lost.text and not lost.from_memory


def test_a_unit_of_several_sentences_matches_within_a_paragraph(translator):
    french, english = f"{CAT[0]} {TWO[0]} Le chat voit Paris.", f"{CAT[1]} {TWO[1]} "
    english += "The cat beholds Paris."
    assert translator.translate(french) == english
    for name in "a.txt", "a.md":
        data = french.encode()
        found = translate_document(data, name, translator.translate_lines, units=translator.memory)
        assert found.decode() == english


def test_xliff_says_which_targets_are_exact(smt, toy_model, path, tmp_path):
    sources = [
        TWO[0].replace("Marie", '<g id="1">Marie</g>'),
        CAT[0].replace("rouge", 'rouge <x id="1"/>'),
        CAT[0].replace("rouge", "bleue"),
    ]
    units = (
        f'<trans-unit id="{n}"><source>{s}</source></trans-unit>' for n, s in enumerate(sources)
    )
    file = tmp_path / "a.xlf"
    file.write_text(f'<xliff version="1.2"><file><body>{"".join(units)}</body></file></xliff>')
    out = smt("translate", file, "-m", toy_model, "--tm", path).out
    targets = list(etree.fromstring(out.encode()).iter("target"))
    qualifiers = [each.get("state-qualifier") for each in targets]
    assert qualifiers == ["exact-match", "exact-match", "mt-suggestion"]
    assert ("".join(targets[0].itertext()), targets[0][0].text) == (TWO[1], "Marie")
    assert "".join(targets[1].itertext()).replace(" ", "") == CAT[1].replace(" ", "")
    assert len(targets[1]) == 1


@pytest.mark.parametrize(
    ("n", "change"),
    [
        (0, "rouge bleue red blue"),
        (0, "chat député cat member"),
        (0, "voiture maison car house"),
        (2, "livres chantier books worksite"),
        (3, "Dupont Tanaka Dupont Tanaka"),
        (3, "12_mars_2020 3_avril_2021 12_March_2020 3_April_2021"),
        (0, "_rouge _ red_ "),
    ],
)
def test_a_near_match_keeps_the_approved_english(translator, n, change):
    a, b, c, d = (each.replace("_", " ") for each in change.split(" "))
    found = best(translator, PAIRS[n][0].replace(a, b))
    assert (found.text, found.match_pair) == (PAIRS[n][1].replace(c, d), PAIRS[n])
    assert 0.5 < found.match < 1 and not found.from_memory
    assert PAIRS[n][1] in str(translator.explain(found))


def test_a_negation_is_never_lost_in_a_repair(translator):
    assert "not" in translator.translate("Le ministre ne cherche pas 12 livres à Paris.")


def test_a_glossary_flags_an_exact_match_and_changes_a_near_one(models, path):
    translator = Translator(models, tm=path, glossary={"voiture": "automobile", "chat": "cat"})
    exact = best(translator, CAT[0])
    assert (exact.text, exact.to_check, len(exact.warnings)) == (CAT[1], True, 1)
    assert '"automobile" for "voiture"' in exact.warnings[0]
    near = translator.translate(CAT[0].replace("rouge", "bleue"))
    assert near == CAT[1].replace("red car", "blue automobile")


SENTENCES = st.lists(st.sampled_from("abcde"), min_size=1, max_size=7)


@given(st.lists(SENTENCES, max_size=12), SENTENCES)
def test_the_look_up_finds_the_least_edit_distance(stored, words):
    memory = Memory([(" ".join(each), "x") for each in stored], None, FR_EN)
    shares = (1 - edit_distance(words, each) / max(len(words), len(each)) for each in stored)
    most, found = max(shares, default=0), memory.match(" ".join(words))
    assert found[0] == pytest.approx(most, abs=1e-4) if most >= 0.5 else found is None


def test_a_correction_counts_at_once_and_everywhere(models, tmp_path):
    first, other = (Translator(models, tm=tmp_path / "new.tmx") for _ in range(2))
    new = "Le ministre cherche le hibou dans la rue, mais Marie refuse le taux."
    before = best(first, new)
    assert before.match is None and "hibou" in before.text
    first.learn("Mon voisin voit le hibou.", "My neighbour sees the owl.")
    for translator in first, other, pickle.loads(pickle.dumps(first)):
        found = best(translator, new)
        assert found.text == before.text.replace("hibou", "owl")
    assert found.score == pytest.approx(
        sum(first.weights[f] * h for f, h in found.features.items())
    )
    first.learn("Le hibou voit le ministre.", "The owl <sees> & greets\x01the minister.")
    assert ["owl"] in [each.english[-1:] for each in first.explain(found).phrases]
    assert other.translate("Le hibou voit le ministre.") == "The owl <sees> & greets the minister."


def test_no_writer_loses_another_s_pair(tmp_path):
    memories = [Memory((), tmp_path / "a.tmx", FR_EN) for _ in range(3)]
    pairs = [(f"phrase {n}", f"sentence {n}") for n in range(18)]
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda n: memories[n % 3].learn(*pairs[n]), range(len(pairs))))
    assert sorted(read_pairs(tmp_path / "a.tmx")) == sorted(pairs)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "iso-8859-1"])
def test_the_latest_change_wins_and_the_file_is_only_added_to(tmp_path, encoding):
    dates = {"new": "20990102T000000Z", "old": "2020-01-01T00:00:00Z"}
    units = (unit("Déjà été là", text, f'changedate="{date}"') for text, date in dates.items())
    before = f'<?xml version="1.0" encoding="{encoding}"?>{tmx(*units)}'
    (path := tmp_path / "a.tmx").write_text(before, encoding)
    memory = Memory((), path, FR_EN)
    assert memory.match("Déjà été là")[1][1] == "new"
    memory.learn("Déjà été là", "newer’")
    assert path.read_text(encoding).startswith(before.removesuffix("</body></tmx>"))
    assert dict(read_pairs(path)) == {"Déjà été là": "newer’"}


def test_what_cannot_be_learned_changes_nothing(models, smt, toy_model, path, tmp_path):
    with pytest.raises(SmtError, match="no memory file"):
        Translator(models).learn("a", "b")
    with pytest.raises(SmtError, match="nothing was added"):
        Memory((), tmp_path / "a.tmx", FR_EN).learn("a", " ")
    memory = Memory((), tmp_path / "a.tmx", FR_EN)
    (tmp_path / "a.tmx").write_text("<html><body></body></html>")
    with pytest.raises(SmtError, match="not <tmx>"):
        memory.learn("a", "b")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["<html><body></body></html>"]
    for flags in ["--tm", tmp_path / "mistyped.tmx"], ["--tm", path, "-o", path]:
        assert smt("translate", "-m", toy_model, *flags, stdin="Marie\n").code


def test_json_lines_report_the_match(smt, toy_model, path):
    stdin = f"{CAT[0].replace('rouge', 'bleue')}\nLa ville\n"
    out = smt("translate", "-m", toy_model, "--tm", path, "--format", "jsonl", stdin=stdin).out
    found = [(each["match"], each["match_pair"]) for each in map(json.loads, out.splitlines())]
    assert found == [(0.9, list(CAT)), (None, None)]


def test_a_learned_term_replaces_the_model_s_and_a_particle_goes_with_its_verb(models, tmp_path):
    translator = Translator(models, tm=tmp_path / "a.tmx")
    translator.learn("Marie cherche le ministre.", "Marie looks for the secretary.")
    assert translator.translate("Marie voit le ministre.") == "Marie sees the secretary."
    found = translator.translate("Le ministre aime la maison bleue dans la rue.")
    assert found == "The secretary likes the blue house in the street."


def test_a_mark_finds_approved_words_that_the_model_never_saw(models, tmp_path):
    translator = Translator(models, tm=tmp_path / "tm.tmx")
    translator.learn("Le chat refuse la maison.", "The cat spurns the house.")
    found = translate_html("Le chat <b>refuse</b> la maison.", translator.translate_lines)
    assert found == "The cat <b>spurns</b> the house."


def test_a_noun_learns_nothing_from_a_verb_that_is_spelled_alike(tmp_path):
    translator, line = Translator(tm=tmp_path / "tm.tmx"), "Il a grandi en Afrique de l'{}."
    translator.learn(line.format("Ouest"), "He grew up in West Africa.")
    translator.learn("Le devis est prêt.", "The quote is ready.")
    assert translator.translate(line.format("Est")) == "He grew up in East Africa."


def test_a_short_sentence_with_another_verb_is_translated_afresh(models, tmp_path):
    translator = Translator(models, tm=tmp_path / "tm.tmx")
    translator.learn("Le chat aime la maison.", "Yonder cat loves the house.")
    [[found]] = translator.search(["Le chat voyait la maison."])
    assert found.match and not found.text.startswith("Yonder")


def test_a_mark_around_ne_goes_on_the_english_negation(tmp_path):
    translator, line = Translator(tm=tmp_path / "tm.tmx"), "Le chat {} voit jamais la maison."
    for _ in "searched", "recalled":
        marked = line.format("<b>ne</b>")
        assert " <b>never</b> " in translator.translate(marked)
        assert " <b>never</b> " in translate_html(marked, translator.translate_lines)
        translator.learn(line.format("ne"), "The cat never spots the house.")
