import pytest

from smt import SmtError, Translator, adapt, train
from tests.toy import toy_pairs


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_english_to_french_elides_and_translates_an_office_but_no_name(tmp_path):
    french, english = toy_pairs(600)
    french += [f"Monsieur le Président, l{line[1:]}" for line in french if line[0] == "L"]
    english += [f"Mr. Speaker, t{line[1:]}" for line in english if line[0] == "T"]
    train(english, french, tmp_path / "model", languages="en-fr")
    translator = Translator(tmp_path / "model")
    assert translator.languages == ("en", "fr")
    assert translator.translate("Mr. Speaker, the cat does not like the interest rate.") == (
        "Monsieur le Président, le chat n'aime pas le taux d'intérêt."
    )
    assert "House" in translator.translate("The cat sees Mr. House.")
    with pytest.raises(SmtError, match="2 English lines but 1 French"):
        adapt(english[:2], french[:1], tmp_path / "adapted", model=tmp_path / "model")
