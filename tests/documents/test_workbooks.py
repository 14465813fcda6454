"""What repeats a cell's text follows it into English, and sheets are streamed."""

import io
import re

import openpyxl
import pytest
from lxml import etree
from openpyxl.formatting.rule import Rule
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from smt import SmtWarning
from smt.documents import archive, translate_document
from smt.documents.source import InputFile
from smt.documents.translating import Job
from tests.documents.doubles import by, shout
from tests.documents.test_office import members, saved, shared, values, zipped

ENGLISH = {"Avis": "Opinion", "Prix": "Price [net]", "Bon": "Good", "Bien": "Good", "Somme": "Sum"}
ENGLISH |= {"Mauvais": 'So "bad"', "Choisir": "Choose", "Paris": "Bets", "bon": "right"}


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def translated(data):
    return translate_document(data, "a.xlsx", by(ENGLISH))


def with_parts(data, parts):
    """Each part is related to the workbook, by the kind that is its name."""
    links = "".join(f'<Relationship Id="{k}" Type="{REL_NS}/{k}" Target="{k}"/>' for k in parts)
    old, end = members(data), b"</Relationships>"
    listing = old["xl/_rels/workbook.xml.rels"].replace(end, links.encode() + end)
    added = {f"xl/{kind}": xml for kind, xml in parts.items()}
    return zipped({**old, **added, "xl/_rels/workbook.xml.rels": listing})


@pytest.mark.parametrize("store", [bytes, shared])
def test_a_table_agrees_with_its_cells(store):
    book = book_of(["Avis", "Prix"], ["Bon", 1], ["Somme", "=SUBTOTAL(109,T[Prix])"])
    table = Table(displayName="T", ref="A1:B3", totalsRowCount=1)
    table._initialise_columns()
    first, second = table.tableColumns
    first.name, first.totalsRowLabel, second.name = "Avis", "Somme", "Prix"
    table.autoFilter.add_filter_column(0, ["Bon"])
    book.active.add_table(table)
    book.active["D2"] = '=T[[#This Row],[avis]]&T[@Avis]&INDIRECT("T[Avis]")&[1]S!A1'
    book.active["E2"] = "=COUNTA([Avis],[[#All],[Avis]])"
    book, rows = values(translated(store(saved(book))))
    table = book.active.tables["T"]
    assert table.column_names == rows[0] == ["Opinion", "Price [net]"]
    assert [table.tableColumns[0].totalsRowLabel, "=SUBTOTAL(109,T[Price '[net']])"] == rows[2]
    assert rows[2][0] == "Sum" and table.autoFilter.filterColumn[0].filters.filter == ["Good"]
    assert rows[1][3] == "=COUNTA(T[Opinion],[[#All],[Opinion]])"
    assert rows[1][2] == '=T[[#This Row],[Opinion]]&T[@[Opinion]]&INDIRECT("T[Opinion]")&[1]S!A1'


def test_formulas_lists_and_cached_results_follow_the_cells():
    book = book_of(["Bon", '=COUNTIF(A:A,"<>bon")&"Bonté"'], ["Bien", "=A2"], ["bon"])
    sheet = book.active
    rule = DataValidation("list", formula1='"Bon, Mauvais"', prompt="Choisir", sqref="A1")
    sheet.add_data_validation(rule)
    sheet.conditional_formatting.add("A1", Rule("containsText", text="Bon", formula=['A1="Bon"']))
    parts = members(saved(book))
    name = "xl/worksheets/sheet1.xml"
    parts[name] = re.sub(
        rb"><f>A2</f><v ?/?>(</v>)?", b' t="str"><f>A2</f><v>Bien</v>', parts[name]
    )
    book, rows = values(data := translated(zipped(parts)))
    # Texts are equal just where they were in French, or the count would change.
    assert rows == [["Good", '=COUNTIF(A:A,"<>Good")&"Bonté"'], ["Good (2)", "=A2"], ["Good"]]
    assert openpyxl.load_workbook(io.BytesIO(data), data_only=True).active["B2"].value == "Good (2)"
    (rule,) = book.active.data_validations.dataValidation
    assert (rule.formula1, rule.prompt) == ('"Good,So ""bad"""', "Choose")
    (rule,) = book.active.conditional_formatting["A1"]
    assert (rule.text, rule.formula) == ("Good", ['A1="Good"'])


def test_texts_may_merge_where_nothing_compares_them():
    assert values(translated(saved(book_of(["Bon"], ["Bien"]))))[1] == [["Good"], ["Good"]]


def test_pivot_and_chart_caches():
    pivot = (
        f'<pivotCacheDefinition xmlns="{SHEET_MAIN_NS}">'
        "<cacheSource><worksheetSource/></cacheSource>"
        '<cacheField name="Avis"><s v="Bon"/><s v="Bien"/></cacheField><cacheField name="Prix"/>'
        '<cacheField name="Net" formula="ROUND(Prix*2,0)"/></pivotCacheDefinition>'
    )
    chart = "<chartSpace><v>Prix</v><v>Bien</v><v>1</v></chartSpace>"
    data = saved(book_of(["Avis", "Prix"], ["Bon", 1], ["Bien", 2]))
    parts = members(translated(with_parts(data, {"pivotCacheDefinition": pivot, "chart": chart})))
    assert etree.fromstring(parts["xl/pivotCacheDefinition"]).xpath("//@*") == [
        *("1", "Opinion", "Good", "Good (2)", "Price [net]", "Net", "ROUND('Price [net]'*2,0)")
    ]
    assert [v.text for v in etree.fromstring(parts["xl/chart"])] == ["Price [net]", "Good (2)", "1"]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_a_cell_that_names_a_sheet_stays():
    book = book_of(["Paris", '=INDIRECT(A1&"!A1")', "Bon"])
    book.create_sheet("Paris")
    assert values(translated(saved(book)))[1] == [["Paris", '=INDIRECT(A1&"!A1")', "Good"]]


def test_a_text_that_is_now_in_both_languages_is_warned_of():
    data = saved(book_of(["Nom", "Avis"], ["Bon", "Bon", '=A2="Bon"']))
    with pytest.warns(SmtWarning, match="formula.* 'Bon'"):
        _, rows = values(Job(InputFile(data, "a", column="Avis"), "xlsx").run(by(ENGLISH)))
    assert rows[1] == ["Bon", "Good", '=A2="Bon"']


SPELLINGS = {
    "as written": lambda xml: xml,
    "no addresses": lambda xml: re.sub(r' r="\w+"', "", xml),
    "some addresses": lambda xml: re.sub(r' r="B\d+"', "", xml),
    "a prefix": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "indented": lambda xml: xml.replace("<row", "\n  <row") + "\n",
    "a comment": lambda xml: xml.replace('<row r="40"', f'<!--{"</row>" * 99}--><row r="40"'),
    "UTF-16": lambda xml: xml.encode("utf-16"),
}


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("block", [700, 1111])
def test_slices_give_the_whole_sheet(spelling, block, monkeypatch):
    rows = [[n, "Bon" if n % 29 == 0 else n / 4] for n in range(1, 90)]
    book = book_of(["Prix", "Avis"], *rows)
    book.active.auto_filter.ref = "A1:B90"
    book.active.auto_filter.add_filter_column(1, ["Bon"])
    parts, name = members(saved(book)), "xl/worksheets/sheet1.xml"
    parts[name] = SPELLINGS[spelling](parts[name].decode())
    monkeypatch.setattr(archive, "BLOCK", block)
    job = Job(InputFile(zipped(parts), "a", column="B"), "xlsx")
    assert [segment.line for segment in job.lines.values()] == [30]
    sheet = openpyxl.load_workbook(io.BytesIO(job.run(shout))).active
    assert list(sheet.values)[1:] == [(a, "bON" if b == "Bon" else b) for a, b in rows]
    assert sheet.auto_filter.filterColumn[0].filters.filter == ["bON"]


def test_numbers_are_not_parsed(monkeypatch):
    data = saved(book_of(["Prix"], *([n] * 5 for n in range(500))))
    sizes, parse = [], archive.parse
    monkeypatch.setattr(archive, "BLOCK", 1000)
    monkeypatch.setattr(archive, "parse", lambda *args: sizes.append(len(args[1])) or parse(*args))
    translated(data)
    assert archive.unpacked_size(data) == sum(map(len, members(data).values())) > 10 * sum(sizes)
    assert archive.unpacked_size(b"Bonjour") == 7
