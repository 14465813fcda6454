import openpyxl
import pytest

from smt import InputError, SmtWarning
from smt.formats.glossary import read_glossary

TERMS = {"devis": "estimate", "chat": "cat"}
TBX = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd"><martif><text><body>
<termEntry><langSet xml:lang="en-GB"><tig><term>quote</term></tig><tig><term>estimate</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig></langSet>
<langSet xml:lang="fr"><tig><term>devis</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="fr"><tig><term>seul</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="fr"><tig><term>chat</term></tig></langSet><langSet xml:lang="en">
<tig><term>puss</term><termNote>deprecatedTerm-admn-sts</termNote></tig><tig><term>cat</term></tig>
</langSet></termEntry></body></text></martif>"""


def xml(root, entry, side):
    entries = (side.format("fr", f) + side.format("EN-US", e) for f, e in TERMS.items())
    return f"<{root}>{''.join(f'<{entry}>{each}</{entry}>' for each in entries)}</{root}>"


def read(tmp_path, content, encoding="utf-8"):
    (tmp_path / "terms").write_bytes(content.encode(encoding))
    return read_glossary(tmp_path / "terms")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        '"devis","estimate","FR","EN"\r\n"chat","cat","FR","EN"\r\n',
        "chat,Katze,FR,DE\ndevis,estimate,fr,en-GB,9\nquote,devis,EN,FR\nchat,cat\n",
        ";devis;estimate\n;chat;cat\n",
        "estimate;devis;EN;FR\ncat;chat;EN;FR\n",
        "Source,Target,Source language,Target language\ndevis,estimate,FR,EN\n"
        "chat,Katze,FR,DE\nchat,cat,FR,EN\n",
        "id,note,fr,en\n1,,devis,estimate\n2,,chat,cat\n",
        "Entry_ID,French_Canada_Def,French_Canada,Term_Info,English_United_States\n"
        "0,Un prix,devis,,estimate\n1,,seul,,\n2,,chat,,cat\n",
        "sep=;\r\nTerm [fr];Term [en]\r\ndevis;estimate\r\nchat;cat\r\n",
        TBX,
        xml("tbx", "conceptEntry", '<langSec xml:lang="{}"><term>{}</term></langSec>'),
        xml("mtf", "conceptGrp", '<languageGrp><language lang="{}"/><term>{}</term></languageGrp>'),
        xml("tmx", "tu", '<tuv xml:lang="{}"><seg>{}</seg></tuv>'),
    ],
    ids=lambda content: content[:12],
)
def test_a_glossary_as_tools_save_it(tmp_path, content, encoding):
    assert read(tmp_path, content, encoding) == TERMS


def test_one_entry_from_deepl(tmp_path):
    assert read(tmp_path, '"devis","estimate","FR","EN"') == {"devis": "estimate"}
    with pytest.raises(InputError, match="no entry is for fr-en"):
        read(tmp_path, '"devis","Angebot","FR","DE"')
    with pytest.raises(InputError, match="line 2: its languages"):
        read(tmp_path, "devis,estimate,FR,EN\nmot,word,FR.,EN\nchat,cat,FR,EN")


def test_a_termbase_may_have_homonyms(tmp_path):
    with pytest.warns(SmtWarning, match="'cat' is not used"):
        assert read(tmp_path, TBX.replace("chat", "devis")) == {"devis": "estimate"}


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Anglais", "Français"], ["estimate", "devis"], [], ["cat", "chat", 3]]:
        book.active.append(row)
    book.save(path := tmp_path / "terms.xlsx")
    assert read_glossary(path) == TERMS
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(InputError, match="cannot read this workbook"):
        read_glossary(path)
