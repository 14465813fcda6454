# ruff: noqa: E501 (samples keep their own lines)
from html import unescape

import pytest
from lxml import etree
from markdown_it import MarkdownIt

from smt.base.errors import InputError
from smt.documents import translate_document, translate_html
from tests.documents.doubles import lines_of, shout, through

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
SAMPLES = {"a.html": HTML, "a.md": MARKDOWN, "a.srt": SRT, "a.vtt": VTT}
SENTENCES = {
    "a.html": "Ma page|Une page|Accueil|Aide|Le lien|Voir <1>cette page</1> {2} et {3}.|{1}<2>mais cela</2>|"
    "Ceci {1} oui|Oui & non|Un chat|Envoyer",
    "a.md": "Un titre|un chat|Le <1>chat <2>noir</2></1> dort sur {3}, voir <4>la page</4> ou {5}.|"
    "Une * étoile et {1} ici.|Une tâche|Sur deux lignes|Nom|Prix|Un ¦ deux|Du <1>texte</1>|"
    "Tapez {1} ou <2>ceci</2> si {3}.|Voilà",
    "a.srt": "Je pense que le chat<1></1> dort dans la maison.|Tu <1>viens</1> ?|Non.",
    "a.vtt": "Toi & moi <1>partons</1> demain.",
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
    cue = through("WEBVTT\n\n00:01.000 --> 00:02.000\nOui", "a.vtt", nasty).split("\n")[-1]
    assert unescape(cue) == NASTY and "<" not in cue and "-->" not in cue
    cue = through("1\n00:00:01,000 --> 00:00:02,000\nOui", "a.srt", nasty).split("\n")[-1]
    assert "<script" not in cue and "-->" not in cue


def test_a_link_that_was_its_own_label_keeps_its_target():
    assert through("Voir [ici].\n\n[ici]: a\n", "a.md").startswith("vOIR [ICI][ici].")


@pytest.mark.parametrize(
    "name, text, problem",
    [
        ("a.html", "<div>" * 1001, "over 1,000 deep"),
        ("a.html", "%PDF-1.4", "own extension"),
        ("a.srt", "Bonjour.\n", "no line of times"),
        ("a.srt", SRT.replace("03,600", "03,6x0"), "line 6: these times"),
        ("a.vtt", SRT, "begins with WEBVTT"),
        ("a.pdf", "%PDF-1.4", "export it"),
    ],
    ids=lambda value: value[:12],
)
def test_faults(name, text, problem):
    with pytest.raises(InputError, match=problem):
        through(text, name, shout)


def test_any_other_file_is_running_text():
    assert through("Il dort. Elle\nlit.\n\n- Oui\n", "a.txt") == "iL DORT. eLLE LIT.\n\n- oUI\n"
