"""Rules of grammar that overrule the bundled model's statistics. The English is model-labelled."""

import pytest

from smt import Translator


@pytest.fixture(scope="module")
def bundled():
    return Translator()


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("Leur fils a sept ans.", "is seven years old"),
        ("Il a deux mois pour payer.", "has two months to"),
        ("Ma sœur avait très froid.", "was very cold"),
        ("Il a très bon goût.", "has"),
        ("Il lisait quand sa mère est entrée.", "was reading"),
        ("J'avais une voiture quand il est parti.", "I had"),
        ("Faites fondre le chocolat.", "Melt"),
        ("Faites entrer le témoin.", "Bring"),
        ("Combien coûte ce manteau ?", "How much"),
        ("Il nous les a montrés hier.", "them to us"),
        ("Dis-le-moi.", "Tell me"),
        ("Ferme la fenêtre !", "window!"),
        ("Mes voisins viennent de vendre leur maison.", "just sold"),
        ("Ce film plaît aux enfants.", "pleases"),
        ("Ces billets se vendent en ligne.", "are sold"),
        ("Il fait rire les enfants.", "laugh."),
        ("Les meubles que nous avons achetés sont grands.", " is "),
        ("Elle s'est lavé les mains.", "her hands"),
        ("Marie a appelé son père.", "her father"),
        ("La directrice a garé sa voiture.", "her car"),
        ("Il fait beau aujourd'hui.", "nice"),
        ("Il lit L'Équipe.", "L'Équipe"),
        ("Le ballon est entré dans le but.", "goal"),
    ],
)
def test_the_english_has(bundled, french, english):
    assert english in bundled.translate(french)
