import pytest

from experiments.conjugation import Case, cases, verbs_of

FORMS = {"s": "statement", "n": "negation", "q": "question"}
# The tense, person and form; English that is right; English that is wrong.
JUDGED = [
    ("present 3s s", "My cousin builds it.|My cousin's building it.", "My cousin build it."),
    ("present 3s n", "My cousin doesn't build it.", "My cousin does not builds it."),
    ("present 1p q", "Do we build it?|Are we building it?", "We build it?|Does we build it?"),
    ("imperfect 1s s", "I built it.|I was building it.|I used to build it.", "I were building."),
    ("perfect 1p n", "We did not build it.|We haven't built it.", "We didn't built it.|We built."),
    ("pluperfect 1s s", "I had built it.|I'd built it.", "I built it.|I had build it."),
    ("future 3s n", "My cousin won't build it.", "My cousin does not build it."),
    ("future 1p s", "We'll build it.|We are going to build it.", "We will not build it.|We will."),
    ("conditional 1s q", "Would I build it?", "Will I build it?|Would I have built it?"),
]


@pytest.mark.parametrize(("kind", "right", "wrong"), JUDGED)
def test_the_checker_tells_a_right_verb_group_from_a_wrong_one(kind, right, wrong):
    tense, person, form = kind.split()
    case = Case("common", "bâtir", tense, person, FORMS[form], "")
    assert all("build" in verbs_of(case, english) for english in right.split("|"))
    assert not any(verbs_of(case, english) for english in wrong.split("|"))


def test_the_french_is_conjugated_elided_and_inverted():
    codes = [tense + person for tense in "PIFC" for person in ("1s", "3s", "1p")]
    endings = "e e ons ais ait ions erai era erons erais erait erions"
    avoir = "ai a avons avais avait avions"
    lefff = ["aimé\tv\taimer\tKms"]
    lefff += [f"aim{e}\tv\taimer\t{c}" for e, c in zip(endings.split(), codes, strict=True)]
    lefff += [f"{form}\tv\tavoir\t{c}" for form, c in zip(avoir.split(), codes, strict=False)]
    found = {case[2:5]: case.french for case in cases(lefff, [("common", "aimer", "le thé")])}
    assert len(set(found.values())) == 6 * 3 * 3
    assert found["perfect", "1s", "negation"] == "Je n'ai pas aimé le thé."
    assert found["future", "3s", "question"] == "Mon cousin aimera-t-il le thé ?"
    assert found["imperfect", "1s", "question"] == "Est-ce que j'aimais le thé ?"
