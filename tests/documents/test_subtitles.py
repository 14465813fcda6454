import re

import pytest
from hypothesis import given, strategies as st

from smt.documents.formats import vtt
from smt.documents.source import InputFile
from tests.documents.doubles import by, lines_of, through

VTT = "WEBVTT\n\n00:00.000 --> 00:50.000\n"


def srt(*texts):
    """Cues that touch."""
    return "".join(
        f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{text}\n\n"
        for n, text in enumerate(texts)
    )


@pytest.mark.parametrize("stop", ["", "."])
def test_cues_with_no_punctuation_stand_alone(stop):
    texts = ["je suis rentré tard", "la maison était vide", f"mon frère dormait{stop}"]
    assert lines_of(srt(*texts), "a.srt") == texts


def test_a_cue_that_ends_in_an_article_runs_on():
    assert lines_of(srt("il a bu le", "lait"), "a.srt") == ["il a bu le<1></1> lait"]
    found = lines_of(srt("je vois une", "maison", "il pleut"), "a.srt")
    assert found == ["je vois une<1></1> maison", "il pleut"]


@pytest.mark.parametrize(
    "french, answer, english",
    [
        (["Il pleut très fort,", "oui."], "Rain,<1></1> yes it is.", ["Rain,", "yes it is."]),
        (["Une auto", "rouge ici."], "A red car<1></1>, here.", ["A red car,", "here."]),
        (["Il a", "ri."], "He laughed<1></1>.", ["He", "laughed."]),
        (["S'il", "vous\nplaît."], "Please<1></1><2></2>.", ["Please.", "Please."]),
        (
            ["Un <b>gros", "chat</b> noir."],
            "A <1>big<2></2> cat</1>.",
            ["A <b>big</b>", "<b>cat</b>."],
        ),
    ],
)
def test_a_sentence_is_cut_after_the_words_of_each_cue(french, answer, english):
    (line,) = lines_of(srt(*french), "a.srt")
    assert through(srt(*french), "a.srt", by({line: answer})) == srt(*english)


@given(st.integers(1, 9), st.integers(1, 9))
def test_time_stamps_stay_in_order_between_words(n, m):
    stamps = [f"<00:0{k}.000>" for k in range(1, n)]
    french = " ".join(f"{stamp}mot" for stamp in ["", *stamps])
    answers = {" ".join(["mot"] * n): " ".join(["word"] * m)}
    cue = through(VTT + french, "a.vtt", by(answers)).removeprefix(VTT)
    assert re.findall("<.*?>", cue) == stamps[:m]
    assert re.sub("<.*?>", "", cue).split() == ["word"] * m
    assert all(map(str.strip, re.split("<.*?>", cue)[: m if n > m else None]))


def test_the_spans_of_automatic_captions_go_with_their_stamps():
    french = VTT + "une<00:01.000><c> auto</c><00:02.000><c> rouge</c>"
    english = through(french, "a.vtt", by({"une auto rouge": "a red car"}))
    assert english == VTT + "a <00:01.000><c>red </c><00:02.000><c>car</c>"


def test_languages():
    text = VTT.replace("\n", "\nLanguage: fr-CA\n", 1) + "<lang en>Yes</lang>\noui"
    document = vtt.read(InputFile(text.encode(), "a.vtt"))
    assert [segment.language for segment in document.segments] == ["en", None]
    assert document.write().decode() == text.replace("fr-CA", "en")
