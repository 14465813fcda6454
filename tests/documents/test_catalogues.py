# ruff: noqa: E501 (samples keep their own lines)
import json
import re
import shutil
import subprocess

import polib
import pytest
from hypothesis import given, strategies as st
from lxml import etree

from smt.base.errors import InputError
from smt.documents.choice import format_of
from smt.documents.messages import Message
from smt.documents.placeholders import FORMATS
from smt.text.segment import Mark
from tests.documents.doubles import by, lines_of, shout, through

pytestmark = pytest.mark.filterwarnings("ignore::smt.SmtWarning")

JSON = """{"le titre": "Bonjour à tous", "id": "Le chat", "n": 1.50, "ok": [true, null, "Fermé", "actif"],
  "site": "https://a.fr/le", "css": "btn btn-primary", "date": "2020-01-01T10:00:00Z", "devise": "EUR",
  "avis": {"a": "Il dit \\"oui\\".\\nVoir <b>ici</b> {nom}", "b": "{n, plural, one {# chat} other {# chats}}"}}
"""
PO = r"""# Un avis
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: a.c:1
#, c-format
msgid "%d fichier"
msgid_plural "%d fichiers"
msgstr[0] ""
msgstr[1] ""

msgctxt "menu"
msgid "&Fichier"
msgstr ""

msgid "Oui"
msgstr "Aye"

#| msgid "Un"
msgid ""
"Un \"mot\".\n"
"\tDeux.\n"
msgstr ""

#~ msgid "Vieux"
#~ msgstr ""
"""


def test_po():
    answers = {
        "{nb1} fichier": "{nb1} file",
        "{nb1} fichiers": "{nb1} files",
        "Fichier": "The file",
    }
    text = through(PO, "a.pot", by({**answers, 'Un "mot".': 'A "word".', "Deux.": "Two."}))
    catalogue = polib.pofile(text)
    assert [(e.msgstr or e.msgstr_plural, e.flags) for e in catalogue if not e.obsolete] == [
        ({0: "%d file", 1: "%d files"}, ["fuzzy", "c-format"]),
        ("The &file", ["fuzzy"]),
        ("Aye", []),
        ('A "word".\n\tTwo.\n', ["fuzzy"]),
    ]
    assert [e.msgid for e in catalogue] == [
        e.msgid for e in polib.pofile(PO.replace("CHARSET", "UTF-8"))
    ]
    assert catalogue.metadata == {
        "Language": "en",
        "Language-Team": "none",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    assert through(text, "a.po", by({})) == text


def xliff(body, version="1.2"):
    space = f'xmlns="urn:oasis:names:tc:xliff:document:{version}" version="{version}"'
    if version == "1.2":
        return f'<xliff {space}><file source-language="fr-FR"><body>{body}</body></file></xliff>'
    return f'<xliff {space} srcLang="fr"><file id="f">{body}</file></xliff>'


def test_xliff_1():
    french = (
        'Le <g id="1">chat</g> <x id="2"/> <bpt id="3">&lt;b></bpt>dort<ept id="3">le</ept> ici'
    )
    file = xliff(
        f'<trans-unit id="a"><source>{french}</source><note>Avis</note></trans-unit>'
        '<trans-unit id="b"><source>Oui</source><target>Aye</target></trans-unit>'
        '<group translate="no"><trans-unit id="c"><source>Non</source></trans-unit></group>'
        '<trans-unit id="d"><source>Un. Deux.</source><seg-source><mrk mtype="seg" mid="1">Un.</mrk> '
        '<mrk mtype="seg" mid="2">Deux.</mrk></seg-source><target><mrk mtype="seg" mid="1">One.</mrk> '
        '<mrk mtype="seg" mid="2"/></target></trans-unit>'
    )
    answers = {
        "Le <1>chat</1> {2} <3>dort</3> ici": "{2} <1>cat</1> <3>naps</3> <",
        "Deux.": "Two.",
    }
    text = through(file, "a.xlf", by(answers))
    assert (
        '</source><target state="needs-review-translation" state-qualifier="mt-suggestion"><x id="2"/> '
        '<g id="1">cat</g> <bpt id="3">&lt;b&gt;</bpt>naps<ept id="3">le</ept> &lt;</target><note>'
    ) in text
    assert french.replace("b>", "b&gt;") in text and 'target-language="en"' in text
    targets = etree.fromstring(text.encode()).iter("{*}target")
    assert ["".join(each.itertext()) for each in targets][1:] == ["Aye", "One. Two."]
    assert through(text, "a.xlf", by({})) == text


def test_xliff_2():
    file = xliff(
        '<unit id="a"><segment><source>Le <pc id="1">chat</pc> <ph id="2"/></source><target/></segment>'
        '<segment state="final"><source>Oui</source><target>Aye</target></segment></unit>',
        "2.0",
    )
    text = through(file, "a.xliff")
    assert (
        '<target>lE <pc id="1">CHAT</pc> <ph id="2"/></target>' in text and 'trgLang="en"' in text
    )
    states = [
        (s.get("state"), s.get("subState"))
        for s in etree.fromstring(text.encode()).iter("{*}segment")
    ]
    assert states == [("translated", "smt:needs-review"), ("final", None)]


@pytest.mark.parametrize(
    "name, text, problem",
    [
        ("a.json", '{\n"a": Oui}', "line 2: this is not JSON"),
        ("a.json", "[" * 300 + "]" * 300, "over 256 deep"),
        ("a.po", 'msgid "Oui"\nmsgstr "Yes\n', "line 2: this is not as a PO"),
        ("a.po", 'msgid ""\nmsgstr "Language: de\\n"\n', "into de"),
        ("a.xlf", "<xliff>\n<a></xliff>", "line 2: this is not well-formed"),
        ("a.xlf", "<tmx/>", "not <xliff>"),
        ("a.xlf", "<a>" * 300 + "</a>" * 300, "over 256 deep"),
        ("a.xlf", xliff("").replace("fr-FR", "en"), "from en"),
        ("a.xlf", '<!DOCTYPE x [<!ENTITY e SYSTEM "absent.txt">]><xliff>&e;</xliff>', "entity 'e'"),
    ],
    ids=lambda value: value[:12],
)
def test_faults(name, text, problem):
    with pytest.raises(InputError, match=problem):
        through(text, name, shout)


def test_json():
    found = 'Bonjour à tous|Fermé|Il dit "oui".|Voir <1>ici</1> {2}|{nb1} chat|{nb1} chats'
    assert lines_of(JSON, "a.json") == found.split("|")
    text = "\ufeff" + JSON.replace("\n", "\r\n")
    assert through(once := through(text, "a.json"), "a.json") == text != once


def test_decomposed_accents_are_prose():
    assert lines_of('["E\u0301te\u0301"]', "a.json")


def test_translated_text_stays_text():
    answers = by({"Oui": (text := """"a" & 'b' \\ c""")})
    assert json.loads(through('["Oui"]', "a.json", answers)) == [text]
    assert polib.pofile(through(entry("Oui"), "a.po", answers))[0].msgstr == text


def entry(text, flag=""):
    return f"#, {flag}-format\n" * bool(flag) + f'msgid "{polib.escape(text)}"\nmsgstr ""\n\n'


# What stands between ⟦ and ⟧ must stay byte for byte.
MESSAGES = [
    ("c", "Il reste ⟦%ds⟧ et ⟦%Lf⟧ ou ⟦% -5.2f⟧ sur ⟦%<PRIu64>⟧ dans ⟦/home/%s/copie⟧"),
    ("c", "Un écran de ⟦%1$dx%2$d⟧ pour ⟦%3$s.txt⟧ à 5 ⟦%%⟧ près"),
    ("objc", "Bonjour ⟦%@⟧ et ⟦%lu⟧"),
    ("python", "Le prix ⟦%(prix total)8.2f⟧ de ⟦%(nom)r⟧"),
    ("python-brace", "Le prix ⟦{prix: >10}⟧ de ⟦{article.nom}⟧ et ⟦{{ceci}}⟧"),
    ("java", "L''équipe a ⟦{0,number,integer}⟧ ans le ⟦{1,date,dd MMMM}⟧"),
    ("java", "Voici ⟦{0,choice,0#⟧aucun chat⟦|1#⟧un chat⟦|1<{0,number}⟧ chats}"),
    ("java-printf", "Il est ⟦%1$tH:%1$tM⟧ et ⟦%2$,d⟧ voix"),
    ("csharp", "Le total ⟦{0,-8:N2}⟧ du ⟦{1:dd MMMM}⟧"),
    ("ruby", "Bonjour ⟦%<nom>s⟧ de ⟦%{ville}⟧"),
    ("php", "Le code ⟦%'*10s⟧ est bon"),
    ("perl", "La version ⟦%vd⟧ est là"),
    ("perl-brace", "Le fichier ⟦{nom}⟧ est là"),
    ("javascript", "Un objet ⟦%j⟧ est là"),
    ("go", "Un objet ⟦%+v⟧ et ⟦%[1]q⟧"),
    ("sh", "Le fichier ⟦$nom⟧ de ⟦${dossier}⟧"),
    ("qt", "Page ⟦%1⟧ sur ⟦%L2⟧"),
    ("boost", "Page ⟦%1%⟧ sur ⟦%|2$5d|⟧"),
    ("lisp", "Il y a ⟦~D⟧ chats et ⟦~10,2F⟧ litres"),
    ("object-pascal", "Le nom ⟦%0:-8s⟧ est pris"),
    ("gcc-internal", "Le type ⟦%qs⟧ veut ⟦%<statique%>⟧ ici"),
    (
        "",
        "Avec ⟦-o⟧ ou ⟦B<--sortie>⟧ de ⟦B<ls>(1)⟧, voir ⟦C<a E<lt> b>⟧ ou ⟦C<< a > b >>⟧ et ⟦I<⟧le fichier>",
    ),
    ("", "Voir ⟦<b>⟧le plan B⟦</b>⟧ ou ⟦<a>⟧le PDF⟦</a>⟧"),
    ("php", "Voir ⟦%1$s⟧ici⟦%2$s⟧"),
    ("", "Le départ est le ⟦{jour, date, long}⟧ à ⟦{prix, number, ::currency/EUR}⟧."),
    ("", "L''équipe a ⟦{n}⟧ membres et ⟦'{ceci}'⟧"),
    (
        "",
        "⟦{n, plural, offset:1 =0 {⟧Aucun⟦} other {#⟧ chats ⟦{g, select, elle {⟧ici⟦} other {⟧là}}}",
    ),
    ("", 'Ouvrir ⟦$t(menu.fichier)⟧ ou ⟦$t(chat, {"count": {{n}} })⟧ pour ⟦{{- nom, uppercase}}⟧'),
    ("", "Voir ⟦@:aide.titre⟧ ou ⟦@.lower:{'le nom'}⟧ et ⟦{'@'}⟧ ici ⟦|⟧ deux chats"),
    ("", "Bonjour ⟦$Nom$⟧, ⟦:prenom⟧ et ⟦%ville%⟧, voir ⟦<0>⟧ici⟦</0>⟧"),
]


def french(marked):
    return re.sub("[⟦⟧]", "", marked)


@pytest.mark.parametrize("flag, marked", MESSAGES)
def test_placeholders_stay_and_the_rest_is_translated(flag, marked):
    parts = re.split("[⟦⟧]", marked)
    english = "".join(part if n % 2 else part.swapcase() for n, part in enumerate(parts))
    assert polib.pofile(through(entry(french(marked), flag), "a.po"))[0].msgstr == english
    if not flag:
        assert json.loads(through(json.dumps([french(marked)]), "a.json")) == [english]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("header", ["", 'msgid ""\nmsgstr "Language: fr\\n"\n\n'])
def test_msgfmt_accepts_the_result(header):
    plural = '#, c-format\nmsgid "un chat"\nmsgid_plural "%d chats"\nmsgstr[0] ""\n'
    text = header + "".join(entry(french(marked), flag) for flag, marked in MESSAGES) + plural
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"]
    done = subprocess.run(command, input=through(text, "a.po").encode(), capture_output=True)
    assert done.returncode == 0, done.stderr


@given(st.sampled_from(["", "no-c", *FORMATS]), st.text("%{}<>'$@:~#|/ds1B .\ufffc", max_size=20))
def test_a_message_is_parsed_without_loss(flag, text):
    pieces = Message([text], 1, [f"{flag}-format"]).segment.pieces
    spelled = "".join(p.value if isinstance(p, Mark) else p for p in pieces)
    assert re.sub("['%]", "", spelled) == re.sub("['%]", "", text)


@pytest.mark.parametrize(
    "flag, text, line, answer, english",
    [
        ("c", "Le %s de %s", "Le {1} de {2}", "{2}'s {1}", None),
        ("python-brace", "Le {} de {}", "Le {1} de {2}", "{2}'s {1}", None),
        ("c", "Le %1$s de %2$s", "Le {1} de {2}", "{2}'s {1}", "%2$s's %1$s"),
        ("c", "%d pour cent", "{nb1} pour cent", "{nb1}% sure", "%d%% sure"),
        ("java", "Le chat de {0}", "Le chat de {1}", "{1}'s cat", "{0}''s cat"),
        ("", "L''ami de {nom}", "L'ami de {1}", "{1}'s friend", "{nom}''s friend"),
        ("", "{g, select, other {Amis}}", "Amis", "Friends'", "{g, select, other {Friends''}}"),
        ("", "Prix : 10 $", "Prix : 10 $", "Price: $10", "Price: $10"),
        ("", "$1 a 2 $", "{1} a 2 $", "{1} has $2", None),
        ("", "{g, select, other {le chat}}", "le chat", "The cat", "{g, select, other {the cat}}"),
        ("", "{g, select, other {lundi}}", "lundi", "Monday", "{g, select, other {Monday}}"),
        ("python-brace", "Une accolade", "Une accolade", "A {", None),
        ("no-c", "Sûr à %cent", "Sûr à %cent", "100%sure", "100%sure"),
    ],
)
def test_a_translation_takes_its_sources_arguments(flag, text, line, answer, english):
    (found,) = polib.pofile(through(entry(text, flag), "a.po", by({line: answer})))
    assert (found.msgstr, found.fuzzy) == (english or text, True)
    assert found.tcomment.startswith("Not translated") == (english is None)


@pytest.mark.parametrize("language", ["fr", "fr_CA", "en", ""])
@pytest.mark.parametrize("forms", [1, 2, 3])
def test_the_header_and_plural_forms_are_the_targets(language, forms):
    text = f'msgid ""\nmsgstr "Language: {language}\\nPlural-Forms: nplurals={forms}; plural=n>1;\\n"\n\n'
    text += 'msgid "chat"\nmsgid_plural "chats"\n' + "".join(
        f'msgstr[{n}] ""\n' for n in range(forms)
    )
    catalogue = polib.pofile(through(text, "a.po"))
    assert catalogue[0].msgstr_plural == {0: "CHAT", 1: "CHATS"}
    assert catalogue.metadata["Language"] == "en"
    assert catalogue.metadata["Plural-Forms"] == "nplurals=2; plural=(n != 1);"


def test_only_the_messages_of_an_extension_or_of_flutter_are_translated():
    notes = {"description": "Un avis", "placeholders": {"nom": {"example": "Marie Curie"}}}
    extension = {"id": {"message": "actif", **notes}}
    assert json.loads(through(json.dumps(extension), "messages.json")) == {
        "id": {"message": "ACTIF", **notes}
    }
    arb = {"@@locale": "fr", "id": "actif", "@id": notes}
    assert json.loads(through(json.dumps(arb), "a.arb")) == {**arb, "@@locale": "en", "id": "ACTIF"}


def test_trados_segments_are_filled_one_by_one_unless_locked():
    marks = '<g id="1"><mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk></g>'
    file = xliff(
        f'<trans-unit id="a"><source>Un Deux</source><seg-source>{marks.format("Un", "Deux")}</seg-source>'
        f'<target>{marks.format("", "")}</target><seg-defs xmlns="http://sdl.com/FileTypes/SdlXliff/1.0">'
        '<seg id="1"/><seg id="2" locked="true"/></seg-defs></trans-unit>'
    )
    text = through(file, "a.docx.sdlxliff", by({"Un": "One"}))
    assert '<g id="1"><mrk mtype="seg" mid="1">One</mrk> <mrk mtype="seg" mid="2"/></g></t' in text
    assert '<seg id="1" conf="Draft" origin="mt"/><seg id="2" locked="true"/>' in text


def test_an_element_may_stand_inside_a_tag():
    link = '&lt;a href="<x id="1"/>"&gt;{}&lt;/a&gt; <x id="2"/>'
    file = xliff(f'<trans-unit id="a"><source>{link.format("Voir")}</source></trans-unit>')
    assert f">{link.format('vOIR')}</target>" in through(file, "a.xlf")


def test_a_plural_may_span_elements_and_a_kept_source_is_marked():
    file = xliff(
        '<trans-unit id="a"><source>{N, plural, one {<x id="n"/> chat} other {Des chats}}</source></trans-unit>'
        '<trans-unit id="b"><source>Le %s de %s</source></trans-unit>'
    )
    answers = {"{1} chat": "{1} cat", "Des chats": "Cats", "Le {1} de {2}": "{2} {1}"}
    text = through(file, "a.xlf", by(answers))
    assert '>{N, plural, one {<x id="n"/> cat} other {Cats}}</target>' in text
    assert '<target state="needs-translation">Le %s de %s</target>' in text


@pytest.mark.parametrize(
    "text, format",
    [
        (JSON, "json"),
        ('["Oui", "Non"]', "json"),
        ('// avis\n{"a": "Oui",}', "json"),
        ('{"a": "Oui"}\n{"a": "Non"}\n', "json"),
        (xliff(""), "xliff"),
        (f'<?xml version="1.0"?>\n<!-- avis -->\n{xliff("")}', "xliff"),
        ("<!DOCTYPE html>\n<p>Oui", "html"),
        ("[1] Voir la note.", None),
        ("[Rires]\nOui.", None),
        ("{nom} est là.", None),
        ('{"a": 1} est un objet.', None),
        ('["Oui"], dit-il.', None),
        ("<b>Oui</b>", None),
        ("<fichier> est absent.", None),
        ("<seg>Oui</seg>\n<seg>Non</seg>\n", None),
        ("<< Oui >>", None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_content_tells_the_format(text, format, encoding):
    assert format_of("a.txt", text.encode(encoding)) == format


@pytest.mark.parametrize(
    "text",
    ['<?xml version="1.0"?><a>Oui</a>', '<resources>\n<string name="a">Oui</string></resources>'],
)
def test_other_xml_is_refused_under_any_name(text):
    with pytest.raises(InputError, match="convert it to XLIFF"):
        format_of("a.ts", text.encode())


def test_the_command_never_reads_json_as_lines(smt, toy_model, tmp_path):
    (tmp_path / "a.lang").write_text(text := '{"le chat": "Le chat"}')
    assert list(json.loads(smt("translate", "-m", toy_model, tmp_path / "a.lang").out)) == [
        "le chat"
    ]
    assert "--input-format json" in smt("translate", "-m", toy_model, stdin=text).err
