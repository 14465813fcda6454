import json
from itertools import product

import pytest

PHRASES = list(
    product(
        [("La", "The"), ("Une", "A")],
        [(" maison", " house"), (" fleur", " flower"), (" porte", " door")],
        [("", ""), (" verte", " green"), (" bleue", " blue")],
    )
)
FRENCH = "\n" + "".join(f"{the[0]}{noun[0]}{colour[0]}.\n" for the, noun, colour in PHRASES)
ENGLISH = "Alone.\n" + "".join(f"{the[1]}{colour[1]}{noun[1]}.\n" for the, noun, colour in PHRASES)
STRAIGHT, CROSSED = "0-0 1-1 2-2", "0-0 1-2 2-1 3-3"


@pytest.fixture
def align(smt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, french=FRENCH, english=ENGLISH):
        (tmp_path / "fr").write_bytes(french.encode())
        (tmp_path / "en").write_bytes(english.encode())
        return smt("align", "--fr", "fr", "--en", "en", *options)

    return run


def test_one_line_for_each_pair(align):
    assert align().out.splitlines() == ["", *[STRAIGHT, CROSSED, CROSSED] * 6]


def test_a_saved_aligner_serves_new_text_in_any_case(align):
    assert align("--save", "model").code == 0
    found = align("-m", "model", french="LA MAISON BLEUE.\n", english="THE BLUE HOUSE.\n")
    assert found.out == f"{CROSSED}\n"


def test_tokenized_text_is_left_as_it_is(align, tmp_path):
    text = "<b>A</b> 10\u00a0000 |||\n"
    found = align("--tokenized", "--draw", "page.html", french=text, english=text)
    assert found.out == f"{STRAIGHT}\n"
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "&lt;b&gt;A&lt;/b&gt;" in page and "<b>" not in page


def test_gold_is_scored_and_drawn(align, tmp_path):
    (tmp_path / "gold").write_text("0-0 1-2 2?1 3-2\n")
    found = align("--gold", "gold", "--json", "-o", "links", "--draw", "page.html")
    expected = {"pairs": 19, "links": 66, "aer": 200 / 7, "precision": 75, "recall": 200 / 3}
    assert json.loads(found.out) == pytest.approx(expected)
    assert "lines 19 to 19" in found.err
    assert (tmp_path / "links").read_text().endswith(f"{CROSSED}\n")
    page = (tmp_path / "page.html").read_text("utf-8")
    cells = ['"sure">●</td>', '"sure"></td>', '"possible">●</td>', '"wrong">✕</td>']
    assert [page.count(cell) for cell in cells] == [2, 1, 1, 1]


def test_long_pairs_get_an_empty_line_and_a_warning(align):
    found = align("--max-length", 3)
    assert found.out.splitlines() == ["", *[STRAIGHT, "", ""] * 6]
    assert "12 in all, the first at line 3" in found.err


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ([], {"english": "One.\n"}, "fr has 19 lines but en has 1"),
        ([], {"french": "", "english": ""}, "no line has words"),
        (["-o", "fr"], {}, "also an input"),
        (["-m", "nowhere"], {}, "not a model folder"),
        (["-m", "nowhere", "--method", "hmm"], {}, "drop --method"),
        (["--gold", "nothing"], {}, "no such file"),
        (["--gold", "fr"], {}, "line 2: 'La' is not a link"),
        (["--threshold", "0"], {}, "from 0.01 to 1"),
        (["--draw", "page", "--line", "25"], {}, "no line 25"),
        (["--draw", "same", "-o", "same"], {}, "different names"),
    ],
)
def test_one_clear_message_and_nothing_written(align, tmp_path, options, text, message):
    found = align(*options, **text)
    assert (found.code, found.out, found.err.count("\n")) == (1, "", 1)
    assert message in found.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["en", "fr"]
