import random

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import Translator
from smt.base.errors import ModelError
from smt.french import names
from smt.french.names import Names
from smt.french.names_training import _earlier, train_names
from smt.store import Part
from smt.text.corpus import Corpus
from tests.linked import linked


def learn(pairs):
    """From cased pairs that translate word for word."""
    rows = [
        (f.lower(), e.lower(), " ".join(f"{j}-{j}" for j in range(len(f.split()))))
        for f, e in pairs
    ]
    cased = Corpus.from_tokens(f.split() for f, _ in pairs)
    return train_names(linked(rows), cased, np.zeros(len(cased.ids), np.uint8))


def copied(model, *lines):
    text = Corpus.from_tokens(line.split() for line in lines)
    return text.vocabulary.decode(text.ids[model.find(text, np.zeros(len(text.ids), np.uint8))])


@pytest.fixture(scope="module")
def model():
    """Any noun is a name after "chez", and an institution after "le". Londres is always London."""
    chance, pairs = random.Random(0), []
    for n in range(400):
        f, e = f"mot{n}", f"word{n}"
        pairs += [(f"Il voit le {f}", f"He sees the {e}")] * 3
        if n % 4 == 1:
            pairs.append((f"Il va chez {f.title()}", f"He goes to {f.title()}"))
        elif n % 4 == 2:
            pairs.append((f"Il voit le {f.title()}", f"He sees the {e.title()}"))
        pairs.append(("Il va à Londres", "He goes to London"))
        pairs.append((f"Il va à Ville{n}", f"He goes to Ville{n}"))
    chance.shuffle(pairs)
    return learn(pairs)


def test_context_decides_for_an_ordinary_word_never_seen_with_a_capital(model):
    assert copied(model, "Il va chez Mot0", "Il voit le Mot0", "Il va chez mot0") == ["Mot0"]


def test_the_record_decides_in_one_context(model):
    assert copied(model, "Il va à Londres", "Il va à Tours") == ["Tours"]


def test_a_stored_model_agrees(model):
    opened = Names.from_part(Part(model.to_arrays()))
    text = Corpus.from_tokens([["Il", "va", "chez", "Mot0"], [], ["ZUT"]])
    tags = np.zeros(5, np.uint8)
    assert (opened.probabilities(text, tags) == model.probabilities(text, tags)).all()


@pytest.mark.parametrize("damage", [lambda a: a[..., 1:], lambda a: a + 100])
def test_damaged_records_are_refused(model, damage):
    arrays = model.to_arrays()
    with pytest.raises(ModelError, match="records"):
        Names.from_part(Part({**arrays, "records": damage(arrays["records"])}))


@pytest.mark.parametrize(
    "pairs", [[("Il voit Marie", "He sees Marie")] * 5, [("il voit marie", "he sees marie")] * 500]
)
def test_a_tiny_or_uncased_corpus_teaches_no_copying(pairs):
    opened = Names.from_part(Part(learn(pairs).to_arrays()))
    assert copied(opened, "Il voit Marie") == []


def test_uses():
    lines = ['- Oui , dit Paul : " Va à l\' ONU . "', "LA LOI 101", "", "2 Tours"]
    uses = names.uses_of(Corpus.from_tokens(line.split() for line in lines))
    assert [names.USES[use] for use in uses if use] == [
        *("opening", "inside", "opening", "acronym", "heading", "heading", "inside")
    ]


@given(st.lists(st.tuples(*map(st.integers, (0, 0, 0), (2, 3, 9)), st.booleans()), min_size=1))
def test_a_training_record_holds_only_earlier_stretches(tokens):
    tokens.sort()
    expected = np.zeros((len(tokens), 10), int)
    for row, (word, stretch, _, _) in zip(expected, tokens, strict=True):
        for other, when, cell, counts in tokens:
            row[cell] += counts and other == word and when < stretch
    found = _earlier(*map(np.array, zip(*tokens, strict=True)))
    assert found.ravel().tolist() == [n.bit_length() for n in expected.ravel().tolist()]


@given(st.lists(st.lists(st.sampled_from(["Il", "va", "Mot1", "ONU", ".", "À", "1"]), max_size=5)))
def test_a_sentence_is_judged_alike_in_any_batch(model, sentences):
    def judge(batch):
        text = Corpus.from_tokens(batch)
        return model.probabilities(text, np.zeros(len(text.ids), np.uint8)).tolist()

    assert judge(sentences) == [p for sentence in sentences for p in judge([sentence])]


@pytest.fixture(scope="module")
def bundled():
    return Translator()


@pytest.mark.parametrize(
    ("french", "kept"),
    [
        ("Marie Dupont habite à Tours.", "Marie Dupont Tours"),
        ("Claire Fontaine a signé le contrat.", "Claire Fontaine"),
        ("Marie", "Marie"),
        ("J'ai vu Marie hier.", "Marie"),
        ("Rose chante bien.", "Rose"),
        ("Claire est médecin.", "Claire"),
        ("Aimé Césaire est un poète.", "Aimé Césaire"),
        ("Cher Paul, je t'écris.", "Paul"),
        ("Selon l'ASF, la route est fermée.", "ASF"),
        ("L'ONU et la Banque mondiale siègent à Londres.", ""),
        ("La Maison Blanche répond.", ""),
        ("Réunion annulée.", ""),
        ("Il dirige l'opération Marteau.", "Marteau"),
        ("Il lit Le Devoir.", "Le Devoir"),
        ("(1) Le Locataire paie le loyer.", ""),
    ],
)
def test_people_and_rare_acronyms_are_copied_and_institutions_are_not(bundled, french, kept):
    (source,) = bundled.pipeline.analyze([(1, french)])
    found = [source.spelled[j] for c in source.constraints if c.kind == "name" for j in c.positions]
    assert found == kept.split()
