import csv
import gzip
import io
import os
import subprocess
import sys
import unicodedata
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, strategies as st

from smt import InputError, SmtError, SmtWarning
from smt.formats import moses, tmx as tmx_format
from smt.formats.bitext import read_bitext, read_line_pairs
from smt.formats.pairs import read_pairs
from smt.store import npz
from smt.text.detection import looks_like_source
from smt.text.lines import read_lines, write_lines
from tests.toy import toy_pairs

pytestmark = pytest.mark.filterwarnings("error::smt.SmtWarning")

PAIRS = [
    ('"Déjà ?"', '"Already?"'),
    ('"Oui", dit-il; R&D <b>', '"Yes," he said; R&D <b>'),
    *zip(*toy_pairs(6), strict=True),
]


def spreadsheet(delimiter, rows):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def tmx(units, head='<?xml version="1.0" encoding="UTF-8"?>\n'):
    return f'{head}<tmx version="1.4"><header/><body>\n{units}</body></tmx>\n'


def unit(**segments):
    variants = (
        f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in segments.items()
    )
    return f"<tu>{''.join(variants)}</tu>\n"


def each(layout):
    return "".join(layout.format(f=f, e=e, n=n) + "\n" for n, (f, e) in enumerate(PAIRS))


LAYOUTS = {
    "bars.txt": each("{f} ||| {e}"),
    "plain.tsv": each("{f}\t{e}"),
    "english first.tsv": each("{e}\t{f}"),
    "header.tsv": "My corpus\t\t\n\nNote\tEnglish\tFrançais\n" + each("a note\t{e}\t{f}"),
    "unnamed header.tsv": "source\ttarget\n" + each("{f}\t{e}"),
    "strings.txt": spreadsheet(
        ",", [("note", "sourceString", "targetString"), *(("a", *p) for p in PAIRS)]
    ),
    "tatoeba.tsv": each("{n}\t{e}\t1{n}\t{f}"),
    "tatoeba with codes.tsv": each("{n}\tfra\t{f}\t1{n}\teng\t{e}"),
    "manythings.txt": each("{e}\t{f}\tCC-BY 2.0 (France) Attribution: #{n} (CM)"),
    "excel.txt": spreadsheet("\t", PAIRS),
    "comma.txt": spreadsheet(",", [("fr", "en"), *PAIRS]),
    "semicolon.csv": spreadsheet(";", PAIRS),
    "mémoire.tmx": tmx("".join(unit(EN_us=escape(e), de="x", fr=escape(f)) for f, e in PAIRS)),
}
SAVED = {
    "plain": str.encode,
    "notepad": lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_however_saved_gives_the_same_pairs(tmp_path, name):
    for save in SAVED.values():
        (tmp_path / name).write_bytes(save(LAYOUTS[name]))
        found = read_pairs(tmp_path / name)
        assert [(unicodedata.normalize("NFC", f), e) for f, e in found] == PAIRS
    (tmp_path / name).write_bytes(LAYOUTS[name].encode("cp1252"))
    with pytest.warns(SmtWarning, match="Windows-1252"):
        assert list(read_pairs(tmp_path / name)) == PAIRS


def pairs_of(tmp_path, text, **options):
    (tmp_path / "pairs").write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_pairs(tmp_path / "pairs", **options))


def test_empty_lines_and_sides_keep_their_place(tmp_path):
    expected = [("un", "one"), ("", ""), ("deux", ""), ("", "three")]
    assert pairs_of(tmp_path, "un ||| one\n\ndeux |||\n ||| three") == expected
    assert pairs_of(tmp_path, "un\tone\n\ndeux\t\n\tthree\t\t") == expected


def test_columns_can_be_given(tmp_path):
    assert pairs_of(tmp_path, "cat\tKatze\tchat\n", columns=(3, 1)) == [("chat", "cat")]
    assert pairs_of(tmp_path, "cat ||| chat ||| 0-0\n", columns=(2, 1)) == [("chat", "cat")]


def test_tmx_markup_is_dropped_and_its_text_kept(tmp_path):
    french = "<bpt>&lt;b&gt;</bpt>très<ept>&lt;/b&gt;</ept>\n<hi>cher</hi>&nbsp;¤"
    head = '<?xml version="1.0" encoding="ISO-8859-15"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'
    text = tmx(unit(fr=french, en="dear").replace("xml:", "") + unit(en="alone"), head)
    with pytest.warns(SmtWarning, match="skipped 1 of 2"):
        assert pairs_of(tmp_path, text.encode("latin-1")) == [("très cher\xa0€", "dear")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no words"),
        ("Oui, merci.\nNon, merci.\n", "give two files"),
        ("a ||| b\nc ||| d ||| e\n", "line 2: expected 2 fields"),
        ("a\tb\nc d\ne\tf\n", "line 2: expected 2 fields"),
        ("cat\tKatze\tchat\n", "give --columns"),
        (tmx(unit(de="a", it="b")), "languages found: de, it"),
        (tmx(unit(fr="a & b", en="c")), "line 3: this is not well-formed"),
        (tmx(unit(fr="a", en="b"))[:-9], "not well-formed"),
        (tmx(unit(fr="&a;", en="b"), '<!DOCTYPE tmx [<!ENTITY a "aa">]>'), "declares the entity"),
        (tmx(unit(fr="a", en="b") + unit(fr="&nbsp;", en="b")), "line 4: .*'nbsp' not defined"),
        (tmx(unit(fr="<hi>" * 300 + "</hi>" * 300, en="b")), "line 3: .* depth"),
        ('<?xml version="1.0"?><martif/>', "not <tmx>"),
        ('<?xml version="1.0"?><xliff/>', "has been reviewed"),
        (b"PK\x03\x04\x14\0", "zip, PDF or Office"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        pairs_of(tmp_path, text)


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("une ligne<ph>&lt;br/&gt;</ph>la suite", "une ligne la suite"),
        ('Fin.<it pos="end"/><ut>x</ut>Début', "Fin. Début"),
        ("<ph/>un <ph/>mot<ph/>, l'<ph/>eau (<ph/>ici<ph/>)<ph/>", "un mot, l'eau (ici)"),
        ("1<bpt>^</bpt>er<ept>^</ept> <!-- x -->mai<ph><sub>note</sub></ph>", "1er mai"),
    ],
)
def test_a_lone_tmx_code_parts_two_words(tmp_path, segment, expected):
    assert pairs_of(tmp_path, tmx(unit(fr=segment, en="x"))) == [(expected, "x")]


@pytest.mark.parametrize("declared", ['encoding = "iso-8859-15"', "\nencoding\t='ISO-8859-15' "])
def test_a_declared_encoding_is_obeyed_however_spaced(tmp_path, declared):
    text = tmx(unit(fr="cœur", en="heart"), f'<?xml version="1.0" {declared}?>')
    assert pairs_of(tmp_path, text.encode("iso-8859-15")) == [("cœur", "heart")]


@pytest.mark.parametrize("control", ["\x0b", "\0", "&#x1E;", "&#31;", "&#xD83D;", "\uffff"])
def test_a_control_character_in_tmx_is_a_space(control):
    text = tmx(unit(fr="&#233;t&#xE9;", en="summer") + unit(fr=f"un{control}mot", en="a word"))
    for blocks in ([text], text):  # whole, and a character at a time
        with pytest.warns(SmtWarning, match="line 4: read a control character as a space"):
            found = list(tmx_format.read_tmx("m.tmx", blocks))
        assert found == [("été", "summer"), ("un mot", "a word")]


@pytest.mark.parametrize("tag", ["fr-x-legal", "fr-Latn-CA", "fr-1694acad", "FR_ca_x_droit"])
def test_any_tag_of_french_is_french(tmp_path, tag):
    units = unit(frr="Northern Frisian", **{tag: "loi", "en-GB-oxendict": "law"})
    assert pairs_of(tmp_path, tmx(units)) == [("loi", "law")]


def test_tmx_opens_no_other_file(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY word "chat">')
    head = f'<!DOCTYPE tmx SYSTEM "{(tmp_path / "own.dtd").as_uri()}">'
    with pytest.raises(InputError, match="the entity &word; is unknown"):
        pairs_of(tmp_path, tmx(unit(fr="&word;", en="cat"), head))


PIECES = ["\t", "\n", "\r", "|||", '"', ",", ";", "fr", "en", "1", "é", " ", "id", "CC-BY"]
PIECES += ["<tmx>", "</tmx>", "<tu>", "</tu>", '<tuv lang="fr">', "</tuv>", "<seg>", "&x;"]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=5), st.booleans())
def test_any_file_gives_pairs_or_a_clear_error(tmp_path_factory, texts, is_csv):
    path = tmp_path_factory.mktemp("fuzz") / ("x.csv" if is_csv else "x")
    for text in texts:
        path.write_bytes(text.encode())
        try:
            french, english = read_bitext(path)
        except SmtError:
            continue
        assert len(french) == len(english) > 0


def two_files(tmp_path, french, english):
    write_lines(tmp_path / "fr", french)
    write_lines(tmp_path / "en", english)
    return tmp_path / "fr", tmp_path / "en"


def test_one_file_reads_as_two_do(tmp_path):
    (tmp_path / "both").write_bytes(LAYOUTS["tatoeba.tsv"].encode())
    french, english = zip(*PAIRS, strict=True)
    files = two_files(tmp_path, french, [*english, "", " "])
    for one, other in zip(read_bitext(tmp_path / "both"), read_bitext(*files), strict=True):
        assert list(one.sentences()) == list(other.sentences())
    assert read_line_pairs(tmp_path / "both") == read_line_pairs(*files)


ESCAPED = ["l&apos; eau &amp; le vin", "&quot; &#91; &amp;lt; &#93; &#124; &lt; &gt;"]
UNDONE = ["l' eau & le vin", '" [ &lt; ] | < >']


@pytest.mark.parametrize("sample", [1, 1000])
def test_moses_escapes_are_undone_on_both_sides(tmp_path, monkeypatch, sample):
    monkeypatch.setattr(moses, "SAMPLE", sample)
    english = ["water &amp; wine", "signs"]
    write_lines(tmp_path / "both", map(" ||| ".join, zip(ESCAPED, english, strict=True)))
    for files in (two_files(tmp_path, ESCAPED, english), [tmp_path / "both"]):
        with pytest.warns(SmtWarning, match="Moses's escapes") as caught:
            sides = read_bitext(*files, tokenized=True)
            lines = read_line_pairs(*files, tokenized=True)
        assert len(caught) == 2
        assert lines == (UNDONE, ["water & wine", "signs"])
        assert tuple([*map(" ".join, side.sentences())] for side in sides) == lines


def test_moses_clitics_are_joined_unless_the_tokens_must_stay(tmp_path):
    files = two_files(tmp_path, ["l&apos; ex @-@ roi"], ["he doesn &apos;t"])
    with pytest.warns(SmtWarning, match="Moses's escapes"):
        tokens = [next(side.sentences()) for side in read_bitext(*files)]
        lines = read_line_pairs(*files, tokenized=True)
    assert tokens == [["l'", "ex-roi"], ["he", "does", "n't"]]
    assert lines == (["l' ex @-@ roi"], ["he doesn 't"])


@pytest.mark.parametrize("french", ["R&amp;D et &lt;b&gt;", "L'entité &quot; s'écrit &amp;quot;"])
def test_a_clean_text_keeps_its_few_entities(tmp_path, french):
    assert read_line_pairs(*two_files(tmp_path, [french], ["R&amp;D"])) == ([french], ["R&amp;D"])


def test_an_escaped_text_after_a_clean_one_is_pointed_out(tmp_path):
    french = ["l'eau"] * 1000 + ["l&apos; eau"] * 20
    with pytest.warns(SmtWarning, match="20 of 1,020 lines have Moses's &apos;"):
        read_line_pairs(*two_files(tmp_path, french, ["water"] * 1020))


def test_swapped_or_repeated_sides_give_a_warning(tmp_path):
    french, english = two_files(tmp_path, *toy_pairs(20))
    with pytest.warns(SmtWarning, match="look swapped"):
        read_bitext(english, french)
    with pytest.warns(SmtWarning, match="English side looks like French"):
        read_line_pairs(french, french)
    assert looks_like_source(["taux", "the cat"]) is None


def test_a_lost_line_gives_a_warning_that_points_near_it(tmp_path):
    french, english = toy_pairs(1000)
    read_bitext(*two_files(tmp_path, french, english))
    with pytest.warns(SmtWarning, match=r"misaligned.* near pair (5[5-9]|6[0-4])\d;"):
        read_bitext(*two_files(tmp_path, french, [*english[:600], *english[601:], "Done."]))


def test_a_compressed_file_may_expand_only_so_far(tmp_path, monkeypatch):
    monkeypatch.setattr(npz, "ALWAYS_UNPACKED", 10_000)
    for suffix in (".gz", ".xz", ".bz2"):
        write_lines(tmp_path / f"real{suffix}", toy_pairs(1000)[0])
        assert len(list(read_lines(tmp_path / f"real{suffix}"))) == 1000
        write_lines(tmp_path / f"endless{suffix}", ["a" * 999] * 1000)
        with pytest.raises(InputError, match="unpacks to over 200 times"):
            list(read_lines(tmp_path / f"endless{suffix}"))


def test_an_ascii_locale_and_a_path_with_accents(tmp_path):
    path = tmp_path / "mes débats" / "été 1.tsv"
    write_lines(path, ["été\tsummer", "où"])
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "smt", "align", "--pairs", path]
    result = subprocess.run(command, env=os.environ | ascii_only, capture_output=True)
    assert result.stderr.decode().startswith(f"smt: error: {path}, line 2: expected 2 fields")
