# ruff: noqa: E501 (samples keep their own lines)
import json
from html import unescape

import polib
import pytest
from lxml import etree
from markdown_it import MarkdownIt

from smt.base.errors import InputError
from smt.documents import translate_document, translate_html
from tests.documents.doubles import by, lines_of, shout, through

HTML = """<!DOCTYPE html>
<html lang="en"><head><meta charset=utf-8><title>Ma page</title>
<meta name="description" content="Une page"><meta name="viewport" content="width=device-width">
<style>p > b { content: "le mot" }</style><script>if (a<b) x = "<p>le mot</p>"</script></head>
<body><!-- un avis --><![if !vml]><nav><a href=/>Accueil</a> <a href="/a?b=1&amp;c">Aide</a></nav>
<p class=x>Voir <a href='#a' title="Le lien">cette page</a> <svg><path d="M0"/></svg> et <code>la clé</code>.
<p translate="no">Pas ceci <b translate="yes">mais cela</b><p>Ceci <span translate=no>Le <b>Monde</b></span> oui
<ul><li translate=no>Non<li>Oui &amp; non</ul><pre>le code</pre><img src="le chat.png" alt="Un chat">
<input type=submit value="Envoyer"><input value="Dupont"></body></html>
"""
MARKDOWN = """---
title: Le titre
---
# Un titre {#ancre}

Le **chat _noir_** dort sur `le lit`, voir [la page](le/lien_(a).md "x") ou <https://a.fr/le>.[^1]
Une \\* étoile et ![un chat](chat.png) ici.

> - [x] Une tâche\x20\x20
>   Sur deux lignes

| Nom | Prix |
|-----|-----:|
| Un \\| deux | 12 |

```sh
echo le chat
```

    du code

<p align="center">Du <b>texte</b></p>

Tapez <kbd>la touche</kbd> ou [ceci][réf] si $x_1 = le$.

[réf]: http://a.fr/le
[^1]: Voilà
"""
SRT = """7
00:00:01,000 --> 00:00:03,500 X1:10
{\\an8}<i>Je pense que le chat</i>

9
00:00:03,600 --> 00:00:05,000
<i>dort dans la maison.</i>

10
00:00:06,000 --> 00:00:07,000
- Tu <b>viens</b> ?
- Non.
"""
VTT = """WEBVTT - Le film

NOTE une note
sur deux lignes

STYLE
::cue { color: red }

le début
00:01.000 --> 00:03.500 align:start line:10%
<v Marie>Toi &amp; moi <c.rouge>partons</c> demain.
"""
JSON = """{"le titre": "Bonjour à tous", "id": "Le chat", "n": 1.50, "ok": [true, null, "Fermé", "actif"],
  "site": "https://a.fr/le", "css": "btn btn-primary", "date": "2020-01-01T10:00:00Z", "devise": "EUR",
  "avis": {"a": "Il dit \\"oui\\".\\nVoir <b>ici</b> {nom}", "b": "{n, plural, one {# chat} other {# chats}}"}}
"""
SAMPLES = {"a.html": HTML, "a.md": MARKDOWN, "a.srt": SRT, "a.vtt": VTT, "a.json": JSON}
SENTENCES = {
    "a.html": "Ma page|Une page|Accueil|Aide|Le lien|Voir <1>cette page</1> {2} et {3}.|{1}<2>mais cela</2>|"
    "Ceci {1} oui|Oui & non|Un chat|Envoyer",
    "a.md": "Un titre|un chat|Le <1>chat <2>noir</2></1> dort sur {3}, voir <4>la page</4> ou {5}.|"
    "Une * étoile et {1} ici.|Une tâche|Sur deux lignes|Nom|Prix|Un ¦ deux|Du <1>texte</1>|"
    "Tapez {1} ou <2>ceci</2> si {3}.|Voilà",
    "a.srt": "Je pense que le chat dort dans la maison.|Tu <1>viens</1> ?|Non.",
    "a.vtt": "Toi & moi <1>partons</1> demain.",
    "a.json": 'Bonjour à tous|Fermé|Il dit "oui".|Voir <1>ici</1> {nom}|{nb1} chat|{nb1} chats',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_only_the_prose_is_translated(name):
    found = [line.replace("|", "¦") for line in lines_of(SAMPLES[name], name)]
    assert found == SENTENCES[name].split("|")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("bom, ending", [("", "\n"), ("\ufeff", "\r\n")])
def test_round_trip(name, bom, ending):
    text = bom + SAMPLES[name].replace("\n", ending)
    assert through(text, name, list) == text
    assert (once := through(text, name)) != text
    assert through(once, name) == text


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_come_out_as_utf8_and_say_so(encoding):
    srt = "1\n00:00:01,000 --> 00:00:02,000\nÉté\n"
    assert translate_document(srt.encode(encoding), "a.srt", list).decode() == f"\ufeff{srt}"
    page = '<html lang="fr-CA"><meta charset="iso-8859-1"><p>Cœur <i lang=de>ja</i>'
    english = page.replace("fr-CA", "en").replace("iso-8859-1", "utf-8")
    assert translate_document(page.encode(encoding), "a.html", list).decode("utf-8-sig") == english


def test_a_page_gets_a_language():
    assert translate_html("<HTML><p>Oui", list) == '<HTML lang="en"><p>Oui'


NASTY = """1. <script>"a" & 'b' *c* [d](e) `f` | \\n --> &amp;"""


def nasty(lines):
    return [NASTY] * len(lines)


def test_translated_text_stays_text():
    page = etree.HTML(through("<p title=Oui>Oui</p>", "a.html", nasty))
    assert (page.findtext(".//p"), page.find(".//p").get("title")) == (NASTY, NASTY)
    markdown = through("Oui\n\n|Oui|\n|-|\n", "a.md", nasty)
    page = etree.HTML(MarkdownIt().enable("table").render(markdown))
    assert (page.findtext(".//p"), page.findtext(".//th")) == (NASTY, NASTY)
    assert json.loads(through('["Oui"]', "a.json", nasty)) == [NASTY]
    assert polib.pofile(through('msgid "Oui"\nmsgstr ""\n', "a.po", nasty))[0].msgstr == NASTY
    cue = through("WEBVTT\n\n00:01.000 --> 00:02.000\nOui", "a.vtt", nasty).split("\n")[-1]
    assert unescape(cue) == NASTY and "<" not in cue and "-->" not in cue
    cue = through("1\n00:00:01,000 --> 00:00:02,000\nOui", "a.srt", nasty).split("\n")[-1]
    assert "<script" not in cue and "-->" not in cue


def test_a_link_that_was_its_own_label_keeps_its_target():
    assert through("Voir [ici].\n\n[ici]: a\n", "a.md").startswith("vOIR [ICI][ici].")


def test_a_sentence_is_shared_out_among_its_cues():
    def cues(english, *texts):
        srt = "".join(
            f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{t}\n\n" for n, t in enumerate(texts)
        )
        blocks = through(srt, "a.srt", lambda lines: [english]).strip().split("\n\n")
        return [block.split("\n", 2)[2] for block in blocks]

    assert cues(
        "If it rains, we all stay at home.", "S'il pleut demain matin,", "on reste chez nous."
    ) == [
        "If it rains,",
        "we all stay at home.",
    ]
    assert cues("A <1>big black</1> cat.", "Un <b>gros</b>", "chat tout noir.") == [
        "A <b>big</b>",
        "<b>black</b> cat.",
    ]
    assert cues("Please.", "S'il", "vous\nplaît.") == ["Please.", "Please."]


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
    answers = {"%d fichier": "%d file", "%d fichiers": "%d files", "Fichier": "The file"}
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
        ("a.html", "<div>" * 1001, "over 1,000 deep"),
        ("a.html", "%PDF-1.4", "own extension"),
        ("a.po", 'msgid "Oui"\nmsgstr "Yes\n', "line 2: this is not as a PO"),
        ("a.po", 'msgid ""\nmsgstr "Language: de\\n"\n', "into de"),
        ("a.srt", "Bonjour.\n", "no line of times"),
        ("a.srt", SRT.replace("03,600", "03,6x0"), "line 6: these times"),
        ("a.vtt", SRT, "begins with WEBVTT"),
        ("a.xlf", "<xliff>\n<a></xliff>", "line 2: this is not well-formed"),
        ("a.xlf", "<tmx/>", "not <xliff>"),
        ("a.xlf", "<a>" * 300 + "</a>" * 300, "over 256 deep"),
        ("a.xlf", xliff("").replace("fr-FR", "en"), "from en"),
        ("a.xlf", '<!DOCTYPE x [<!ENTITY e SYSTEM "absent.txt">]><xliff>&e;</xliff>', "entity 'e'"),
        ("a.pdf", "%PDF-1.4", "export it"),
    ],
    ids=lambda value: value[:12],
)
def test_faults(name, text, problem):
    with pytest.raises(InputError, match=problem):
        through(text, name, shout)


def test_any_other_file_is_running_text():
    assert through("Il dort. Elle\nlit.\n\n- Oui\n", "a.txt") == "iL DORT. eLLE LIT.\n\n- oUI\n"
