"""Language tags in DOCX and ODT, and Word's content controls."""

import io

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree
from openpyxl.xml.constants import REL_NS

from smt.documents import translate_document
from smt.documents.formats import docx as docx_format, odt as odt_format
from smt.documents.source import InputFile
from smt.text.segment import Mark
from tests.documents.doubles import by
from tests.documents.test_office import FRENCH, members, odt, run, saved, span

BRITISH = '<w:lang w:val="en-GB"/>'


def document_of(*blocks):
    document = docx.Document()
    document.styles.element[:] = parse_xml(
        f"<w:styles {nsdecls('w')}><w:docDefaults><w:rPrDefault><w:rPr>{FRENCH}</w:rPr>"
        f'</w:rPrDefault></w:docDefaults><w:style w:styleId="Base"><w:rPr>{BRITISH}</w:rPr>'
        '</w:style><w:style w:styleId="Quote"><w:basedOn w:val="Base"/></w:style></w:styles>'
    )
    document.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')}>{''.join(blocks)}</w:body>")
    return document


def tags(document):
    return [
        [s.language, *(p.language for p in s.pieces if isinstance(p, Mark) and p.kind == "open")]
        for s in document.segments
    ]


def written_with_the_last_kept(document):
    document.segments[0].translation = ["Yes"]
    document.segments[-1].keep_source("a placeholder was lost")
    return document.write()


def test_words_language_tags():
    data = saved(
        document_of(
            f"<w:p>{run('Oui')}{run('! ', BRITISH)}</w:p>",
            f'<w:p><w:pPr><w:pStyle w:val="Quote"/></w:pPr>{run("The chair")}</w:p>',
            "<w:p>" + run("Lu : ") + run("the car", '<w:rStyle w:val="Quote"/>') + "</w:p>",
            f"<w:p>{run('Dit ')}{run('the chair', BRITISH)}</w:p>",
        )
    )
    document = docx_format.read(InputFile(data, "a"))
    assert tags(document) == [["fr-CA"], ["en-GB"], ["fr-CA", "en-GB"], ["fr-CA", "en-GB"]]
    result = docx_format.read(InputFile(written_with_the_last_kept(document), "a"))
    assert tags(result)[::3] == [["en-US"], ["fr-CA", "en-GB"]]


def test_opendocuments_language_tags():
    styles = "".join(
        f'<s:style {names}><s:text-properties f:language="{language}"/></s:style>'
        for names, language in {
            's:family="paragraph"': "fr",
            's:family="paragraph" s:name="Base"': "en",
            's:family="text" s:name="T"': "en",
        }.items()
    )
    styles += '<s:style s:family="paragraph" s:name="P" s:parent-style-name="Base"/>'
    body = (
        f'<t:p>Il dit {span("T", "car")}</t:p><t:p t:style-name="P">The chair</t:p><t:p>Non</t:p>'
    )
    document = odt_format.read(InputFile(odt(body, styles), "a"))
    assert tags(document) == [["fr", "en"], ["en"], ["fr"]]
    result = odt_format.read(InputFile(written_with_the_last_kept(document), "a"))
    assert tags(result) == [["en-US"], ["en"], ["en-US", "fr"]]


def control(path, content, settings="", store="{A}"):
    prefixes = "xmlns:n='urn:n' xmlns:dc='http://purl.org/dc/elements/1.1/'"
    binding = f'w:prefixMappings="{prefixes}" w:xpath="{path}" w:storeItemID="{store}"'
    properties = f"<w:sdtPr><w:dataBinding {binding}/>{settings}</w:sdtPr>"
    return f"<w:sdt>{properties}<w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_bound_controls_show_english():
    choice = '<w:dropDownList><w:listItem w:displayText="Rouge" w:value="r"/></w:dropDownList>'
    core = "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"
    document = document_of(
        control("/*[1]/dc:title[1]", f"<w:p>{run('Le titre')}</w:p>", store=core),
        f"<w:p>{run('Voir ')}{control('/n:a[1]/n:b[1]', run('le chat'))}{run(' ici.')}</w:p>",
        f"<w:p>{control('/n:a[1]/@k', run('Rouge'))}"
        f"{control('/n:a/n:c', run('Rouge'), choice)}</w:p>",
        f"<w:p>{control('/n:a/n:d', run('1 mai'), '<w:date/>')}"
        f"{control('/x:[', run('Rouge'))}</w:p>",
    )
    document.core_properties.title = "Le titre"
    xml = b'<a xmlns="urn:n" k="Rouge"><b>le chat</b><c>r</c><d>2020-05-01</d><e>Rouge</e></a>'
    item = Part(PackURI("/customXml/item9.xml"), "application/xml", xml, document.part.package)
    document.part.relate_to(item, f"{REL_NS}/customXml")
    answers = {"Le titre": "The title", "Voir {1} ici.": "See {1} here.", "le chat": "the cat"}
    answers |= {"Rouge": "Red", "1 mai": "May 1"}
    data = translate_document(saved(document), "a.docx", by(answers))
    document = docx.Document(io.BytesIO(data))
    assert document.core_properties.title == "The title"
    assert document.element.xpath("//w:t/text() | //@w:displayText | //@w:value") == [
        *("The title", "See ", "the cat", " here.", "Red", "Red", "r", "Red", "May 1", "Red")
    ]
    stored = etree.fromstring(members(data)["customXml/item9.xml"]).xpath("//@* | //text()")
    assert stored == ["Red", "the cat", "r", "2020-05-01", "Rouge"]
