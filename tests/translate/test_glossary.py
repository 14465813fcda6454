"""A glossary's terms are found by lemma and part of speech, and their English is inflected."""

import pytest

from smt import Translator
from smt.inflection.terms import plural

TERMS = {
    "chantier": "worksite",
    "centrale": "power plant",
    "conseil régional": "regional board",
    "devis": "estimate",
    "géotextile": "geotextile",
    "données": "data",
    "CE": "works council",
    "Pierre": "Pierre",
    "conseiller": "adviser",
    "mettre en évidence": "demonstrate",
    "remblayer": "to backfill",
    "tenir compte de": "take into account",
    "se rendre compte": "realize",
    "sauvegarder": "back up",
}


@pytest.fixture(scope="module")
def translator(toy_model):
    return Translator(toy_model, glossary=TERMS)


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("voit les chantiers", "worksites."),
        ("voit le chantier", "worksite."),
        ("voit les centrales", "power plants."),
        ("voit les conseils régionaux", "regional boards."),
        ("voit les devis", "estimates."),
        ("voit le devis", "estimate."),
        ("voit les géotextiles", "geotextiles."),
        ("voit les données", "data."),
        ("voit les CE", "works councils."),
        ("voit les conseillers", "advisers."),
        ("met en évidence la maison", "cat demonstrates the house."),
        ("met la maison en évidence", "cat demonstrates the house."),
        ("ne met pas en évidence la maison", "cat does not demonstrate the house."),
        ("mettra en évidence la maison", "cat will demonstrate the house."),
        ("remblaie la maison", "cat backfills the house."),
        ("ne remblaie pas la maison", "cat does not backfill the house."),
        ("tient compte du taux", "cat takes into account the rate."),
        ("se rend compte", "cat realizes."),
        ("sauvegarde la maison", "cat backs up the house."),
        ("a sauvegardé la maison", "cat backed up the house."),
        ("les sauvegarde", "cat backs them up."),
        ("ne les sauvegardera pas", "cat will not back them up."),
    ],
)
def test_a_term_is_inflected_as_its_french_is(translator, french, english):
    assert translator.translate(f"Le chat {french}.").endswith(english)


@pytest.mark.parametrize(
    "line",
    [
        "Ce chat voit ce pays.",
        "LE CHAT VOIT CE PAYS",
        "La partie centrale du bassin est rouge.",
        "Le chat voit la pierre.",
        "Le ministre va conseiller la ville.",
        "Les réponses données par le ministre sont claires.",
        "Le ministre rend compte du projet.",
        "Le chat voit la mise en évidence.",
    ],
)
def test_a_homonym_is_no_term(translator, line):
    [source] = translator.pipeline.analyze([(1, line)])
    assert not [each for each in source.constraints if each.kind == "term"]


def test_a_listed_form_wins_and_a_model_without_analysis_needs_one(plain_model):
    terms = {"chantier": "site", "chantiers": "works", "remblayer": "backfill", "voit": "spots"}
    translator = Translator(plain_model, glossary=terms)
    assert translator.translate("Le chat voit les chantiers.").endswith("works.")
    assert "spots" in translator.translate("Le chat voit la maison.")
    assert "backfill" not in translator.translate("Le chat remblaie la maison.")


@pytest.mark.parametrize(
    "pair",
    [
        "bill of lading/bills of lading",
        "quality criterion/quality criteria",
        "sub-assembly/sub-assemblies",
        "plant ( PP )/plants ( PP )",
        "specifications/specifications",
        "software/software",
        "policy/policies",
        "SME/SMEs",
    ],
)
def test_plurals(pair):
    one, many = (tuple(each.split()) for each in pair.split("/"))
    counts = {"software": 500, "policy": 500, "policies": 200}
    assert plural(one, lambda word: counts.get(word, 0)) == many


def test_a_memorys_terms_steer_sentences_at_once_but_yield_to_the_glossary(toy_model, tmp_path):
    translator = Translator(toy_model, glossary={"chat": "tomcat"}, tm=tmp_path / "tm.tmx")
    for pair in ("maison", "dwelling"), ("chat", "feline"), ("le", "it"), ("Voit", "Spots"):
        translator.learn(*pair)
    [source] = translator.pipeline.analyze([(1, "Le chat voit les maisons.")])
    terms = [each.english[0].words for each in source.constraints if each.kind == "term"]
    assert terms == [("tomcat",), ("dwellings",)]
