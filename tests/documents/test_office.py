"""python-docx and openpyxl make the files and read the results. The rest is as Word writes it."""

import datetime
import io
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS

from smt.base.errors import InputError
from smt.documents import archive, translate_document
from smt.documents.source import InputFile
from smt.documents.translating import Job
from tests.documents.doubles import by, lines_of, shout


def saved(document):
    document.save(out := io.BytesIO())
    return out.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(parts, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return out.getvalue()


def run(text, properties="", tag="t"):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def field(code, result):
    begin, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{t}"/></w:r>' for t in ("begin", "separate", "end")
    )
    return begin + run(code, tag="instrText") + middle + result + end


BOLD, FRENCH = "<w:b/>", '<w:lang w:val="fr-CA"/>'
PARAGRAPHS = {
    "Le <1>chat noir</1> dort.": run("Le ", FRENCH)
    + '<w:proofErr w:type="spellStart"/>'
    + run("ch", BOLD)
    + run("at noir ", BOLD + "<w:bCs/>" + FRENCH)
    + "<w:r><w:lastRenderedPageBreak/><w:t>dort.</w:t></w:r>",
    "Page {nb1} de <2><3>ce livre</3></2>": run("Page ")
    + field(" PAGE ", run("3"))
    + run(" de ")
    + field(' HYPERLINK "le livre" ', run("ce livre", "<w:u/>")),
    "Il <1></1><2>lit</2> ici<3></3> souvent": run("Il ")
    + f'<w:del w:id="1" w:author="A">{run("mange", tag="delText")}</w:del>'
    + f'<w:ins w:id="2" w:author="A">{run("lit")}</w:ins>'
    + run(" ici")
    + '<w:r><w:footnoteReference w:id="2"/></w:r>'
    + run(" souvent"),
    "Voir <1>la page</1> suivante": run("Voir ")
    + f'<w:hyperlink w:anchor="a">{run("la page", "<w:u/>")}</w:hyperlink>'
    + run(" suivante")
    + "<w:r><w:tab/><w:t>12</w:t></w:r>"
    + '<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>',
}


@pytest.fixture(scope="module")
def letter():
    document = docx.Document()
    for content in PARAGRAPHS.values():
        properties = '<w:pPr><w:pStyle w:val="ListBullet"/></w:pPr>'
        document.element.body.insert(
            -1, parse_xml(f"<w:p {nsdecls('w')}>{properties}{content}</w:p>")
        )
    document.add_table(1, 1).cell(0, 0).text = "Une case"
    document.sections[0].header.paragraphs[0].text = "En haut"
    # Most of its bulk is styles that nothing here uses.
    default = f"<w:docDefaults><w:rPrDefault><w:rPr>{FRENCH}</w:rPr></w:rPrDefault></w:docDefaults>"
    styles = f"<w:styles {nsdecls('w')}>{default}</w:styles>"
    return zipped(
        {n: styles if "/styles" in n else data for n, data in members(saved(document)).items()}
    )


def test_word_sentences_are_whole_however_the_runs_are_cut(letter):
    assert lines_of(letter, "a.docx") == [*PARAGRAPHS, "Une case", "En haut"]


def test_word_marks_go_on_the_english(letter):
    english = [
        "The <1>black cat</1> <naps>.",
        "<2><3>This book</3></2> page {nb1}",
        "He often <1></1><2>reads</2><3></3>",
    ]
    answers = dict(zip(PARAGRAPHS, [*english, "See next <1>page</1>"], strict=True))
    data = translate_document(
        letter, "a.docx", by({**answers, "Une case": "A cell", "En haut": "Top"})
    )
    document = docx.Document(io.BytesIO(data))
    cat, book, reads, link = document.paragraphs
    assert [(r.text, r.bold) for r in cat.runs] == [
        ("The ", None),
        ("black cat", True),
        (" <naps>.", None),
    ]
    assert 'w:val="en-US"' in cat._p.xml and cat._p.style == "ListBullet"
    assert book._p.xpath(".//w:fldChar/@w:fldCharType | .//w:instrText/text() | .//w:t/text()") == [
        *("begin", ' HYPERLINK "le livre" ', "separate", "This book", "end", " page "),
        *("begin", " PAGE ", "separate", "3", "end"),
    ]
    assert reads._p.xpath("w:del//text() | w:ins//text() | .//w:footnoteReference/@w:id") == [
        "mange",
        "reads",
        "2",
    ]
    assert (link.text, link.hyperlinks[0].text) == ("See next page\t12", "page")
    assert document.tables[0].cell(0, 0).text == "A cell"
    assert document.sections[0].header.paragraphs[0].text == "Top"
    changed = [name for name, content in members(data).items() if content != members(letter)[name]]
    assert changed == ["word/document.xml", "word/styles.xml", "word/header1.xml"]


def odt(body, styles="", kind="text"):
    names = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in {
            "o": "office",
            "t": "text",
            "s": "style",
            "p": "presentation",
            "f": "xsl-fo-compatible",
        }.items()
    )
    content = (
        f'<o:document-content {names} xmlns:x="x"><o:automatic-styles>{styles}</o:automatic-styles>'
        f"<o:body><o:{kind}>{body}</o:{kind}></o:body></o:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def span(style, text):
    return f'<t:span t:style-name="{style}">{text}</t:span>'


BOLDLY = 'f:font-weight="bold"'
ODT = odt(
    "<t:tracked-changes><t:p>Effacé</t:p></t:tracked-changes>"
    f"<t:p>{span('T1', 'L')}e {span('T2', 'ch')}{span('T3', 'at')} noir<t:note><t:note-citation>1"
    "</t:note-citation><t:note-body><t:p>Une note</t:p></t:note-body></t:note> dort page "
    '<t:page-number>2</t:page-number>.<t:s t:c="4"/>Oui<t:tab/></t:p>',
    "".join(
        f'<s:style s:name="T{n}" s:family="text"><s:text-properties x:rsid="{n}" {more}/></s:style>'
        for n, more in enumerate(['f:language="fr"', BOLDLY, BOLDLY], 1)
    ),
)


def test_opendocument():
    answers = {"Une note": "A note", "Oui": "Yes"}
    answers["Le <1>chat</1> noir<2></2> dort page {nb3}."] = (
        "The black <1>cat</1><2></2> & page {nb3}."
    )
    parts = members(translate_document(ODT, "a.odt", by(answers)))
    assert list(parts) == ["mimetype", "content.xml"] and b'f:language="en"' in parts["content.xml"]
    assert (
        f"<t:p>The black {span('T2', 'cat')}"
        "<t:note><t:note-citation>1</t:note-citation><t:note-body>"
        "<t:p>A note</t:p></t:note-body></t:note> &amp; page <t:page-number>2</t:page-number>."
        '<t:s t:c="4"/>Yes<t:tab/></t:p>'
    ) in parts["content.xml"].decode()


@pytest.fixture(scope="module", params=["inline", "shared"])
def workbook(request):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Nom", "Avis", "Prix"])
    sheet.append(["Bon", "Bon", 1.5, datetime.datetime(2020, 5, 1), "=SUM(T[Prix])", "12,50"])
    sheet.append(["Eau", CellRichText("Un ", TextBlock(InlineFont(b=True), "chat"), " noir"), 2])
    sheet.add_table(Table(displayName="T", ref="A1:C3"))
    (chart := BarChart()).add_data(Reference(sheet, 3, 1, 3, 3))
    sheet.add_chart(chart)
    book.create_sheet("Autre").append(["Oui", '=IF(A1="Oui",1,0)'])
    return shared(saved(book)) if request.param == "shared" else saved(book)


def shared(data):
    """As Excel keeps them: each distinct string once, in a part of its own."""
    parts, strings = members(data), {}
    for name in [name for name in parts if name.startswith("xl/worksheets/sheet")]:
        root = etree.fromstring(parts[name])
        for string in list(root.iter("{*}is")):
            text = b"".join(map(etree.tostring, string)).decode()
            string.getparent().set("t", "s")
            string.tag, string[:] = string.tag[:-2] + "v", []
            string.text = str(strings.setdefault(text, len(strings)))
        parts[name] = etree.tostring(root)
    items = "".join(f"<si>{each}</si>" for each in strings)
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{root.nsmap[None]}">{items}</sst>'
    link = f'<Relationship Id="s" Type="{REL_NS}/sharedStrings" Target="sharedStrings.xml"/>'
    kind = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/>'
    for name, added in {"xl/_rels/workbook.xml.rels": link, "[Content_Types].xml": kind}.items():
        parts[name] = parts[name].replace(b"</", f"{added}</".encode())
    return zipped(parts)


def values(data):
    book = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    return book, [[str(c) for c in row if c is not None] for sheet in book for row in sheet.values]


def test_every_text_cell_and_nothing_else(workbook):
    answers = {"Nom": "Name", "Avis": "Name", "Prix": "Price", "Bon": "=Good", "Eau": "_x0041_"}
    answers |= {"Un <1>chat</1> noir": "A black <1>cat</1>", "Oui": "Yes"}
    data = translate_document(workbook, "a.xlsx", by(answers))
    book, rows = values(data)
    assert rows == [
        ["Name", "Name (2)", "Price"],  # a table's headings must differ
        ["=Good", "=Good", "1.5", "2020-05-01 00:00:00", "=SUM(T[Price])", "12,50"],
        ["_x0041_", "A black cat", "2"],
        ["Yes", '=IF(A1="Yes",1,0)'],
    ]
    assert book.active["A2"].data_type == "s" and book.active["B3"].value[1].font.b
    assert book.active.tables["T"].column_names == rows[0]
    assert members(data)["xl/charts/chart1.xml"] == members(workbook)["xl/charts/chart1.xml"]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("column", ["avis", 2, "B"])
def test_one_column_though_its_strings_are_shared(workbook, column):
    _, rows = values(Job(InputFile(workbook, "a", column=column), "xlsx").run(shout))
    assert [row[:2] for row in rows[:3]] == [
        ["Nom", "Avis"],
        ["Bon", "bON"],
        ["Eau", "uN CHAT NOIR"],
    ]
    assert rows[3][0] == "Oui"
    with pytest.raises(InputError, match="choose from 1 'Nom', 2 'Avis'"):
        Job(InputFile(workbook, "a", column="note"), "xlsx")


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_round_trips(letter, workbook):
    for name, data in {"a.docx": letter, "a.odt": ODT, "a.xlsx": workbook}.items():
        assert members(translate_document(data, name, list)) == members(data)
        twice = translate_document(translate_document(data, name, shout), name, shout)
        assert lines_of(twice, name) == lines_of(data, name)


def test_faults(letter, workbook, monkeypatch):
    entity = '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'
    for name, data, problem in [
        ("a.docx", b"Bonjour", "no .docx file, or it is damaged"),
        ("a.docx", letter[:-99], "damaged"),
        ("a.docx", letter.replace(b"Une case", b"Une cage"), "damaged"),
        ("a.docx", workbook, "no .docx file"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password or an old format"),
        ("a.odt", letter, "no content.xml"),
        ("a.odt", zipped({"content.xml": entity}), "content.xml has the entity"),
    ]:
        with pytest.raises(InputError, match=problem):
            translate_document(data, name, shout)
    monkeypatch.setattr("smt.store.npz.ALWAYS_UNPACKED", 1000)
    with pytest.raises(InputError, match="200 times its size"):
        translate_document(zipped({"a": " " * 10**6}, zipfile.ZIP_DEFLATED), "a.odt", shout)
    monkeypatch.setattr(archive, "MAX_MEMBERS", 1)
    with pytest.raises(InputError, match="over 1 parts"):
        translate_document(ODT, "a.odt", shout)
