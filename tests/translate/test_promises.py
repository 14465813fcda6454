"""The promises, on the bundled model and on a toy one that knows almost none of the words."""

import re
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from smt import SmtError, Translator

# Model-labelled patterns that the English must and must not match.
CASES = [
    line.split("\t")
    for line in Path(__file__).with_name("fidelity.tsv").read_text("utf-8").split("\n")[1:-1]
]
FRAMES = [
    "Le ministre a parlé de {} hier soir.",
    "{} : voilà ce que nous ne savons pas.",
    "Elle ne veut plus de {}, mais son frère en a besoin.",
    "Avez-vous vu {} dans le jardin ?",
    "{}",
]


@pytest.fixture(scope="module", params=["paper", "best"])
def bundled(request):
    return Translator(preset=request.param)


@pytest.fixture(scope="module", params=["paper", "best", "toy paper", "toy best"])
def translator(request, toy_model):
    *is_toy, preset = request.param.split()
    return Translator(toy_model if is_toy else None, preset=preset)


def test_the_fidelity_cases(bundled):
    found = zip(CASES, bundled.translate_lines(case[1] for case in CASES), strict=True)
    wrong = [
        text
        for (_, _, must, must_not), text in found
        if not re.search(must, text) or (must_not and re.search(must_not, text))
    ]
    assert len(CASES) > 70 and wrong == []


def test_two_sentences_on_a_line_stay_apart(translator):
    line = "Ne pas dépasser la dose prescrite. En cas de vertiges, consultez M. Roy ! Vite."
    [[found]] = translator.search([line])
    for stop in ".", "!":
        j, i = found.french.index(stop), found.english.index(stop)
        assert all((a <= j) == (b <= i) for a, b in found.links)


def test_a_surname_is_no_country_and_a_restriction_is_not_reversed(bundled):
    assert "François Hollande" in bundled.translate("Hier, François Hollande a visité Londres.")
    english = bundled.translate("Ils n'ont été absorbés par le pays qu'après la guerre.")
    assert "only" in english and not re.search("not|n't", english)


def time(hour, minutes):
    return f"à {hour} h {minutes:02}", f"{hour - 12}:{minutes:02} p.m."


def money(whole, cents, sign):
    return f"{whole:_},{cents:02} {sign}".replace("_", " "), f"{sign}{whole:,}.{cents:02}"


COPIES = st.from_regex(
    r"%[sd]|%\([a-z]{2,6}\)s|\{[a-z]{2,6}\}|[A-Z]{1,3}[0-9]{2,4}[A-Z]|[0-9]\.[0-9]{1,2}\.[0-9]"
    r"|[a-z]{3,6}_[a-z]{2,5}\.(pdf|docx)|[a-z]{3,6}@example\.org|https://example\.org/[a-z]{1,6}",
    fullmatch=True,
)
SPANS = st.one_of(
    st.builds(time, st.integers(13, 23), st.integers(1, 59)),
    st.builds(money, st.integers(1, 10**7), st.integers(0, 99), st.sampled_from("$€£")),
    COPIES.map(lambda text: (text, text)),
)


@given(spans=st.lists(SPANS, min_size=1, max_size=3), frame=st.sampled_from(FRAMES))
def test_no_span_is_altered_lost_invented_or_moved(translator, spans, frame):
    english = translator.translate(frame.format(" et ".join(french for french, _ in spans)))
    for _, expected in spans:
        before, found, english = english.partition(expected)
        assert found and not re.search(r"[\d$€£%{}]", before)
    assert not re.search(r"[\d$€£%{}]", english)


@given(
    marks=st.sampled_from([("(", ")"), ("[", "]"), ("<b>", "</b>"), ("**", "**")]),
    inside=st.sampled_from([("la voiture rouge", "red car"), ("le pays", "country")]),
    frame=st.sampled_from(FRAMES),
)
def test_paired_marks_stay_around_what_they_held(translator, marks, inside, frame):
    english = translator.translate(frame.format(inside[0].join(marks)))
    opening, closing = map(re.escape, marks)
    (held,) = re.findall(f"{opening}(.*){closing}", english)
    assert set(inside[1].split()) <= set(held.lower().split()) and len(held.split()) <= 3
    assert len(re.findall(r"[()\[\]]|</?b>|\*\*", english)) == 2


@pytest.mark.parametrize("preset", ["paper", "best"])
@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("Marie voit la <i>voiture</i> <b>rouge</b>.", "Marie sees the <b>red</b> <i>car</i>."),
        ("<p>Marie <b>ne voit pas</b> la rue.</p>", "<p>Marie <b>does not see</b> the street.</p>"),
        ("Marie voit<br/>le chat 🐈.", "Marie sees<br/>the cat 🐈."),
        ("2) Marie voit 3,5 livres", "2) Marie sees 3.5 books"),
        ("MARIE VOIT LE CHAT {nom}", "MARIE SEES THE CAT {nom}"),
    ],
)
def test_tags_follow_the_links(toy_model, preset, french, english):
    assert Translator(toy_model, preset=preset).translate(french) == english


def test_links_reach_every_token_of_a_span_and_of_a_tag(toy_model):
    ((found,),) = Translator(toy_model).search(["Marie refuse <b>12,50 €</b>."])
    linked = {(found.french[j], found.english[i]) for j, i in found.links}
    assert {("12,50", "€12.50"), ("€", "€12.50"), ("b", "<b>"), ("/", "</b>")} <= linked


def test_a_negation_that_the_model_cannot_render_is_put_in_or_copied_with_a_warning(toy_model):
    ((found,),) = Translator(toy_model).search(["Marie ne voit jamais le chat."])
    assert re.search("not|jamais", found.text) and "jamais" in " ".join(found.warnings)


def test_guessed_words_are_named_and_copied_names_are_not(toy_model):
    ((found,),) = Translator(toy_model).search(["Le depute voit le xyzzy à Zorglub."])
    assert found.warnings == ['"xyzzy" is unknown, and was copied'] and found.to_check


def test_a_glossary_term_leaves_the_rest_of_a_span_its_rule(toy_model):
    translator = Translator(toy_model, glossary={"euros": "bucks", "example": "instance"})
    assert "3.5 bucks" in translator.translate("Marie refuse 3,5 euros.")
    assert "example.org/aide" in translator.translate("Marie voit example.org/aide.")


@given(line=st.text('lae .,:«»"()<>/b*_{}%1-😀\t', max_size=30) | st.text(max_size=12))
def test_any_line_translates_and_its_links_are_in_range(translator, line):
    ((found,),) = translator.search([line.replace("\n", " ")])
    assert all(j < len(found.french) and i < len(found.english) for j, i in found.links)


@pytest.mark.parametrize(("beam", "nbest"), [(20_000, 1), (50, 10_000)])
def test_settings_too_large_for_a_sentence_are_refused(toy_model, beam, nbest):
    with pytest.raises(SmtError, match=r"line 2: 200 words need too much memory; .* or less"):
        list(Translator(toy_model, beam=beam).search(["", "le chat " * 100], nbest))
