import pytest
from hypothesis import given, strategies as st

from smt.base.errors import InputError
from smt.formats.conllu import Token, read_conllu
from smt.french import read_treebanks


def row(name, form, tag="_", misc="_"):
    return f"{name}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"


TREEBANK = "".join(
    [
        "# text = Né du vent.\n",
        row(1, "Né", "VERB"),
        row("2-3", "du"),
        row(2, "de", "ADP"),
        row(3, "le", "DET"),
        row("3.1", "ghost"),
        row(4, "vent", "NOUN", "Note=x|SpaceAfter=No"),
        row(5, ".", "PUNCT"),
        "\n",
        row(1, "10 000", "NUM"),
        row(2, "#", "SYM"),
        "\n",
    ]
)
SENTENCES = [
    [
        Token("Né", ("VERB",), True),
        Token("du", ("ADP", "DET"), True),
        Token("vent", ("NOUN",), False),
        Token(".", ("PUNCT",), True),
    ],
    [Token("10 000", ("NUM",), True), Token("#", ("SYM",), True)],
]


@pytest.mark.parametrize(
    "content",
    [
        TREEBANK.encode(),
        TREEBANK.rstrip().encode(),
        TREEBANK.replace("\n", "\r\n").encode("utf-8-sig"),
        TREEBANK.encode("utf-16"),
        TREEBANK.replace("\n\n", "\n\n\n").replace("\n", " \n").encode(),
        TREEBANK.replace("\n\n", "\n" + "\t" * 9 + "\n").encode(),
    ],
    ids=["clean", "no final newline", "Windows", "UTF-16", "stray spaces", "spreadsheet"],
)
def test_reads_surface_tokens_with_their_words_tags(tmp_path, content):
    (tmp_path / "t").write_bytes(content)
    assert list(read_conllu(tmp_path / "t")) == SENTENCES


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Le chien dort.\n", 1, "10 fields"),
        (row("un", "le", "DET"), 1, "not an ID"),
        (row(1, "le", "DET") + row(2, "chien"), 2, "not a universal tag"),
        (row(1, "", "DET"), 1, "is empty"),
        (row("2-1", "du"), 1, "does not rise"),
        (row("1-2", "du") + row(1, "de", "ADP"), 1, "1 to 2 must follow"),
        (row(1, "oui", "INTJ") * 2, 2, "empty line between sentences"),
        (row(1, "le", "DET") + row(3, "dort", "VERB"), 2, "where 2 should be"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, line, cause):
    (tmp_path / "t").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause) as caught:
        list(read_conllu(tmp_path / "t"))
    assert caught.value.line == line


@given(
    st.lists(
        st.tuples(st.integers(0, len(TREEBANK)), st.integers(0, 3), st.text("\t\n-.019é_ #'")),
        max_size=3,
    )
)
def test_a_damaged_treebank_is_read_or_refused(tmp_path, edits):
    text = TREEBANK
    for place, cut, inserted in edits:
        text = text[:place] + inserted + text[place + cut :]
    (tmp_path / "t").write_text(text, "utf-8")
    try:
        corpus, tags = read_treebanks([tmp_path / "t"])
    except InputError:
        return
    assert len(tags) == len(corpus.ids) > 0


def test_an_id_from_a_spreadsheet_is_no_empty_node(tmp_path):
    (tmp_path / "x.conllu").write_text("1.0\tOui\toui\tINTJ\t_\t_\t0\troot\t_\t_\n")
    with pytest.raises(InputError, match=r"line 1: '1\.0' is not an ID"):
        list(read_conllu(tmp_path / "x.conllu"))
