import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, strategies as st

from smt import InputError, SmtWarning
from smt.formats.column import read_column
from smt.formats.glossary import read_glossary
from smt.formats.table import as_field, conventions, split_rows, unquote

NOISE = st.text('ab ,;\t"\n#=', max_size=40)


def column(tmp_path, content, wanted="texte", name="t.csv", **settings):
    (tmp_path / name).write_bytes(content.encode())
    blocks = read_column(tmp_path / name, wanted, **settings)
    fields = [place.field(name, row) for place, rows in blocks for row in rows]
    return [unquote(field) for field in fields if field]


@given(
    st.lists(st.lists(st.text('aé ,;"\n', max_size=6), min_size=2, max_size=4), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(1, 4),
)
def test_rows_agree_with_the_csv_module_however_they_arrive(cells, delimiter, quoting, size):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(cells)
    lines = out.getvalue().split("\n")[:-1]
    blocks = [lines[n : n + size] for n in range(0, len(lines), size)]
    rows = [row for block in split_rows("t", blocks, delimiter) for row in block]
    assert [[unquote(field) for field in row.fields] for row in rows] == cells
    assert "".join(f"{delimiter.join(row.fields)}\n" for row in rows) == out.getvalue()


@given(st.text('aé ,;"\n\t', min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_the_csv_module_reads_what_is_written(text, delimiter):
    written = f"x{delimiter}{as_field(text, 'plain', delimiter)}\n"
    assert list(csv.reader(io.StringIO(written), delimiter=delimiter)) == [["x", text]]


@pytest.mark.parametrize(
    "content",
    [
        'id,texte\n1,"Oui, merci"\n2,Non\n',
        "\ufeffid;Texte ;prix\r\n1;Oui, merci;1,5\r\n2;Non;2,5",
        "sep=|\nid|texte\n1|Oui, merci\n2|Non\n",
        "Texte;\n;\nid;texte\n1;Oui, merci\n\n2;Non\n3\n",
        "Enquête, mars\n\nid\ttexte\n1\tOui, merci\n2\tNon\n",
        "texte\nOui, merci\nNon\n",
        '"id";"texte"\n"1";"Oui, merci"\n"2";"Non"\n',
    ],
)
def test_a_column_is_found_by_name(tmp_path, content):
    assert column(tmp_path, content) == ["Oui, merci", "Non"]


def test_a_lone_column_keeps_its_commas(tmp_path):
    assert column(tmp_path, "texte\nOui, merci\nNon, merci\n") == ["Oui, merci", "Non, merci"]


def test_a_numbered_column_keeps_a_header_and_says_so(tmp_path):
    with pytest.warns(SmtWarning, match="line 1 is kept as the header"):
        assert column(tmp_path, "id;texte\na;Oui, oui\n", 2) == ["Oui, oui"]
    assert column(tmp_path, "a;Non\nb;Oui\n", 2, header=False) == ["Non", "Oui"]
    assert column(tmp_path, "1;Non\n2;Oui\n", 2) == ["Non", "Oui"]
    assert column(tmp_path, "a,Il pleut.\nb,Oui\n", 2) == ["Il pleut.", "Oui"]


def test_quotes_in_bare_tsv_are_characters(tmp_path):
    content = 'id\ttexte\n1\t"Oui\n2\tnon"\n3\t"Ah", dit-il\n4\t"Fin\n'
    assert column(tmp_path, content, name="t.tsv") == ['"Oui', 'non"', '"Ah", dit-il', '"Fin']


@pytest.mark.parametrize(
    ("content", "wanted", "message"),
    [
        ("id,text\n1,a\n", "texte", "no column 'texte'; choose from 1 'id', 2 'text'"),
        ("id,text\n1,a\n", 3, "no column 3"),
        ("texte,Texte\na,b\n", "texte", "line 1: 2 columns are named"),
        ('id,texte\n1,a\n2,"b\n3,c\n', "texte", "line 3: a quote opens a cell"),
        ("id,texte\n1,a\n2,Oui, merci\n", "texte", "line 3: the row has 3 cells"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, content, wanted, message):
    with pytest.raises(InputError, match=message):
        column(tmp_path, content, wanted)


@pytest.mark.parametrize(("encoding", "bom"), [("cp1252", "\ufeff"), ("utf-8", "")])
def test_a_late_accent_decides_the_bom(tmp_path, encoding, bom):
    (tmp_path / "t.csv").write_bytes(("1;oui\r\n" * 50_000 + "2;été").encode(encoding))
    assert conventions(tmp_path / "t.csv") == (bom, "\r\n")


def glossary(tmp_path, content):
    (tmp_path / "terms").write_bytes(content.encode())
    return read_glossary(tmp_path / "terms")


@pytest.mark.parametrize(
    "content",
    [
        "taux d'intérêt\tAPR\nchat\tcat, tom\n",
        "# Mine\n\ntaux d'intérêt\tAPR\nchat \t\t cat, tom\nChat\tcat, tom",
        '\ufeffFrançais,Anglais\r\ntaux d\'intérêt,APR\r\nchat,"cat, tom"\r\n',
        "Termes;;\nnote;en-GB;FR\n;APR;taux d'intérêt\n;;\nx;cat, tom;chat\n",
        "# OmegaT\ntaux d'intérêt\tAPR\tmy note, of 5\" by 2\nchat\tcat, tom\n",
        "taux d'intérêt\tAPR\t\t\t2024\nchat\tcat, tom\ta, b\tc\n",
        'taux d\'intérêt,APR,note\nchat,"cat, tom"\n',
        "sourceString\ttargetString\tnote\ntaux d'intérêt\tAPR\nchat\tcat, tom\tx\ty\n",
        'TARGETSTRING,SOURCESTRING\nAPR,taux d\'intérêt\n"cat, tom",chat\n',
        "id;Target term;source_text\n1;APR;taux d'intérêt\n2;cat, tom;chat\n",
        "English (US);Terme français\nAPR;taux d'intérêt\ncat, tom;chat\n",
        "taux d'intérêt = APR\nchat -> cat, tom\n",
    ],
)
def test_a_glossary_as_people_write_it(tmp_path, content):
    assert glossary(tmp_path, content) == {"taux d'intérêt": "APR", "chat": "cat, tom"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("chat\tcat\nchien\n", "line 2: the entry has no English"),
        ("chat;cat\n\nChat;tom\n", "line 3: 'Chat' is already 'cat' on line 1"),
        ("CE;EC\nCE;EU\n", "line 2: 'CE' is already 'EC' on line 1"),
        ("chat,cat\nchien,dog\noui, merci,yes\n", "line 3: the entry has too many cells"),
        ("chat,cat\n1,5 litre,1.5 litres\n", "line 2: the entry has too many cells"),
        ("1\tchat\tcat\n", "line 1: the entry has too many cells"),
        ("# nothing\n", "no entries"),
    ],
)
def test_a_doubtful_glossary_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        glossary(tmp_path, content)


def test_an_acronym_is_not_the_word_that_it_spells(tmp_path):
    assert glossary(tmp_path, "ce;this\nCE;EC\n") == {"ce": "this", "CE": "EC"}


@pytest.mark.parametrize("entry", ["terme\tterm", "texte source\tsource text", "anglais\tEnglish"])
def test_an_entry_about_translation_is_no_header(tmp_path, entry):
    assert glossary(tmp_path, f"{entry}\n") == dict([entry.split("\t")])


def test_a_glossary_the_wrong_way_round_is_noticed(tmp_path):
    with pytest.warns(SmtWarning, match="English seems to come first"):
        glossary(tmp_path, "".join(f"{n} law\tloi de {n}\n" for n in range(10)))


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@given(NOISE, st.sampled_from(["a", 1, 2]))
def test_noise_is_read_or_refused(tmp_path, content, wanted):
    with suppress(InputError):
        assert all(all(entry) for entry in glossary(tmp_path, content).items())
    with suppress(InputError):
        column(tmp_path, content, wanted)
