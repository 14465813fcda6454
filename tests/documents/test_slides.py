"""python-pptx makes the presentations and reads the results."""

import io

import openpyxl
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.lang import MSO_LANGUAGE_ID as LANGUAGE

from smt.base.errors import InputError
from smt.documents import translate_document
from smt.documents.source import InputFile
from smt.documents.translating import Job
from tests.documents.doubles import by, lines_of, shout
from tests.documents.test_office import ODT, members, odt, saved

ANSWERS = {
    "Le titre": "The title",
    "Le <1>chat</1> noir dort.": "The black <1>cat</1> <naps>.",
    "Une case": "A cell",
    "Dans un groupe": "In a group",
    "Parler lentement.": "Speak slowly.",
    "Ventes": "Sales",
    "Hiver": "Winter",
    "Nos chiffres": "Our figures",
}


@pytest.fixture(scope="module")
def deck():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Le titre"
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    for n, text in enumerate(["Le ", "ch", "at", " noir", " dort."]):
        run = paragraph.add_run()
        run.text, run.font.bold, run.font.language_id = text, n in (1, 2) or None, LANGUAGE.FRENCH
        run._r.rPr.set("dirty", str(n % 2))
    paragraph._p.get_or_add_endParaRPr()
    slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Une case"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Dans un groupe"
    slide.notes_slide.notes_text_frame.text = "Parler lentement."
    data = CategoryChartData()
    data.categories = ["Hiver"]
    data.add_series("Ventes", [1.5])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, data).chart
    chart.chart_title.text_frame.text = "Nos chiffres"
    return saved(deck)


def test_slides_notes_and_charts(deck):
    (slide,) = pptx.Presentation(io.BytesIO(translate_document(deck, "a.pptx", by(ANSWERS)))).slides
    title, body, table, group, figure = slide.shapes
    (paragraph,) = body.text_frame.paragraphs
    assert [(r.text, r.font.bold) for r in paragraph.runs] == [
        ("The black ", None),
        ("cat", True),
        (" <naps>.", None),
    ]
    assert {r.font.language_id for r in paragraph.runs} == {LANGUAGE.ENGLISH_US}
    assert paragraph._p[-1].tag.endswith("endParaRPr") and "xml:space" not in paragraph._p.xml
    texts = [title.text, table.table.cell(0, 0).text, group.shapes[0].text]
    assert texts == ["The title", "A cell", "In a group"]
    assert slide.notes_slide.notes_text_frame.text == "Speak slowly."
    chart = figure.chart
    assert chart.chart_title.text_frame.text == "Our figures"
    assert [chart.series[0].name, *chart.plots[0].categories] == ["Sales", "Winter"]
    book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    assert list(book.active.values) == [(None, "Sales"), ("Winter", 1.5)]


def test_a_presentation_round_trips(deck):
    assert members(translate_document(deck, "a.pptx", list)) == members(deck)
    twice = translate_document(translate_document(deck, "a.pptx", shout), "a.pptx", shout)
    assert lines_of(twice, "a.pptx") == lines_of(deck, "a.pptx")
    places = {segment.place for segment in Job(InputFile(deck, "a"), "pptx").lines.values()}
    assert {"slide 1, paragraph 2", "notes of slide 1, paragraph 1"} <= places


def test_opendocument_slides_and_notes():
    page = "<p:footer-decl>Une case</p:footer-decl><x:page><x:box><t:p>Le titre</t:p></x:box>"
    notes = "<p:notes><x:box><t:p>Parler lentement.</t:p></x:box></p:notes></x:page>"
    master = '<s:master-page><x:box p:class="title"><t:p>Cliquez ici</t:p></x:box></s:master-page>'
    data = translate_document(odt(page + notes + master, kind="presentation"), "a.odp", by(ANSWERS))
    assert lines_of(data, "a.odp") == ["A cell", "The title", "Speak slowly."]
    with pytest.raises(InputError, match=r"no \.odp file"):
        translate_document(ODT, "a.odp", shout)
