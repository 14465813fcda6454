import unicodedata

import pytest
from hypothesis import given, settings, strategies as st

from smt.languages.line import read_line
from smt.languages.record import rules_for
from smt.text.detokenize import join
from smt.text.tokenize import tokenize

quick = settings(max_examples=60, deadline=None, derandomize=True)


def ruled(raw, **options):
    return [span.renderings[0] for span in read_line(raw, **options).spans if span.certain]


def written(raw, **options):
    """The line as a translator that copied every word would print it."""
    line = read_line(raw, **options)
    units = {mark.start: (mark.end, mark.text, mark.spacing) for mark in line.marks}
    units |= {span.start: (span.end, span.renderings[0], span.spacing) for span in line.spans}
    tokens, spacing, j = [], {}, 0
    while j < len(line.tokens):
        if j in units:
            spacing[len(tokens)] = units[j][2]
        j, text = units.get(j, (j + 1, line.tokens[j]))[:2]
        tokens.append(text)
    return join(tokens, spacing)


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("12 500,75 ou 10.000 ou 1.234.567,8", "12,500.75|10,000|1,234,567.8"),
        ("1'250 francs, 12’345.50 CHF, 1'200'000", "1,250 francs|12,345.50 CHF|1,200,000"),
        ("50.– francs, de 1'000-2'000", "50 francs|1,000-2,000"),
        ("Voir le vol. II, t. 3, p. 12", "vol.|II|vol.|3|p.|12"),
        ("Chap. IV, al. 2 et tab. A.", "Ch.|IV|para.|2|table"),
        ("Il a raté son vol. 200 passagers attendent.", "200"),
        ("Un vol. A Paris, P. J. Roy et al. 2005", "2005"),
        ("Vois :chat_noir: et :+1::coeur: à 10:30:45", ":chat_noir:|:+1::coeur:|10:30:45"),
        ("à 7h30", "7:30"),
        ("à 07h30", "7:30 a.m."),
        ("ce matin à 7h30", "7:30 a.m."),
        ("de -3 à +4 en 1998, score 2-0", "-3|+4|1998|2-0"),
        ("soixante-dix-sept, trois cent douze, deux mille vingt", "seventy-seven|312|2020"),
        ("2,5 millions d'habitants, 26 mille voix", "2.5 million|26,000"),
        (
            "le 1er, la 22e, le 113ème, le XIXe, le vingt et unième",
            "1st|22nd|113th|19th|twenty-first",
        ),
        ("2 millions et demi, 1 million 200 000, 6 mille 740", "2.5 million|1,200,000|6,740"),
        ("5 millions 3 ans après, 4 heures trois fois", "5 million|3|4|three"),
        ("trois virgule zéro cinq, 10€50, 2 euros 20, 1m85", "3.05|€10.50|2.20 euros|1.85 m"),
        ("à huit heures trente, à dix-huit heures", "8:30|6 p.m."),
        ("à 9 heures moins le quart du soir", "8:45 p.m."),
        ("limité à 20 heures, en trois heures", "20|three"),
        ("le code 123 456, la version 3.100, V. Hugo", "123 456|3.100"),
        ("Henri IV et Albert Ier", "IV|I"),
        ("1,5-2,5 %, 85 p. 100, dix pour cent", "1.5-2.5%|85%|ten percent"),
        ("à 0 h 15, à 12h05, vers 23 heures", "12:15 a.m.|12:05 p.m.|11 p.m."),
        ("à 8 heures du soir", "8 p.m."),
        ("à 8 h ce soir", "8 o'clock"),
        ("Il dîne à 8 heures.", "8 o'clock"),
        ("pendant 1h30, en 36 h, à 2 h de route", "1 hour 30 minutes|36 hours|2 hours"),
        ("ouvert 9h-17h30, 7j/7", "9 a.m. to 5:30 p.m.|7 days a week"),
        ("le 1er août 1914, du 3 au 5 févr. 2020", "August 1, 1914|February 3 to 5, 2020"),
        ("les années 70 et quatre-vingts ans", "1970s|eighty"),
        ("les années 90 du XIXe siècle", "90s|19th"),
        ("en 52 av. J.-C., le n°7", "52|BC|No.|7"),
        ("−12 °C, 3 Go, 9,8 m/s², 20 m2, 2 mg/j", "-12°C|3 GB|9.8 m/s²|20 m2|2 mg/day"),
        ("en 2001 l'eau, à 22ans", "2001|22"),
        ("3,5 M€, 2 Md$, 15 $ US, 20 k€", "€3.5 million|$2 billion|US$15|€20,000"),
        ("un milliard de dollars, 1 euro, 40 CHF", "$1 billion|1 euro|40 CHF"),
        ("6 couronnes danoises, 4 livres sterling, 4 livres", "6 Danish kroner|£4|4"),
        ("l'alinéa 21(1)a) et [1,2]", "21(1)a)|1,2"),
        ("Un pas neuf vers Trois-Rivières. Le ver, Ce mot, la Vie.", ""),
    ],
)
def test_french_is_read_and_english_written(french, english):
    assert "|".join(ruled(french)) == english


@pytest.mark.parametrize(
    ("french", "english", "is_flagged"),
    [
        ("3,000 kg", "3.000 kg", True),
        ("1,235 euros", "1.235 euros", True),
        ("1.500 euros", "1,500 euros", True),
        ("1,235 euros, Python 3.11", "1.235 euros", True),
        ("3,000 kg, 2,5 kg et 2.5 kg", "3.000 kg", True),
        ("1,500 litres", "1.500", True),
        ("80,000 habitants", "80,000", True),
        ("46,000 roupies (3,8 euros)", "46.000 rupees", True),
        ("1.500 habitants", "1,500", False),
        ("90.000 euros", "90,000 euros", False),
        ("0,125 kg", "0.125 kg", False),
        ("3,000 kg ou 2,5 kg", "3.000 kg", False),
        ("1,235 kg pour 10 000 euros", "1.235 kg", False),
        ("1.235 euros ou 2,50 euros", "1,235 euros", False),
        ("3,000 kg ou 2.5 kg", "3,000 kg", False),
        ("1,235 euros sur 1,250,000", "1,235 euros", False),
        ("1,234.50 euros", "1,234.50 euros", False),
        ("$3,000", "$3,000", False),
    ],
)
def test_a_comma_is_decimal_unless_the_text_shows_another_habit(french, english, is_flagged):
    assert ruled(french)[0] == english
    assert bool(next(iter(rules_for("fr").find(french))).warning) == is_flagged


def test_what_context_cannot_settle_is_left_to_the_search():
    (span,) = read_line("Le record : 21 h.").spans
    assert (span.renderings, span.certain) == (("9 p.m.", "21 hours"), True)
    (span,) = read_line("Un vélo neuf.").spans
    assert (span.renderings, span.certain) == (("nine", "9"), False)


FRAMES = st.sampled_from(
    ["{}", "Voici {}.", "Il note ({}), puis l’œuvre…", "« {} » est là", "{} !"]
)
COPIES = st.one_of(
    st.from_regex(
        r"%(\([a-z]{1,5}\)|[12]\$)?[sd]|\{[a-z_]{0,6}\}|\{\{ [a-z]{1,6} \}\}", fullmatch=True
    ),
    st.from_regex(
        r"[A-F]{1,3}-?[0-9]{1,4}|[0-9]\.[0-9]{1,2}\.[0-9]|0[1-9]( [0-9]{2}){4}", fullmatch=True
    ),
    st.from_regex(r"(https://|[a-z]{2,5}@)[a-z]{2,8}\.org|[@#][a-zœé]{2,9}", fullmatch=True),
    st.from_regex(r"(C:\\|~/)?[a-zœ]{2,5}_[a-z]{1,5}\.pdf|`[a-z]+ ‘[a-z]’`", fullmatch=True),
    st.sampled_from(
        ["👩🏽‍🚀", "🇧🇪🇨🇭", "1️⃣", "&lt;", "C++", "+32 2 555 01 23", "<br/>", "e\u0301te\u0301.txt"]
    ),
)


@quick
@given(FRAMES, COPIES, st.sampled_from([1, 2]))
def test_a_copy_keeps_its_spelling(frame, text, tokenization):
    assert ruled(frame.format(text), tokenization=tokenization) == [text]


@quick
@given(FRAMES, st.integers(0, 23), st.integers(1, 59), st.sampled_from(["", " ", "\u202f"]))
def test_any_time_of_day(frame, hour, minute, space):
    half = "" if 0 < hour < 12 else f" {'ap'[hour // 12]}.m."  # 7h30 may be in the evening
    expected = f"{(hour - 1) % 12 + 1}:{minute:02}{half}"
    assert ruled(frame.format(f"à {hour}{space}h{space}{minute:02}")) == [expected]


@quick
@given(FRAMES, st.integers(0, 10**11), st.sampled_from("€$£¥"), st.sampled_from(" \xa0\u202f"))
def test_any_sum(frame, cents, sign, space):
    english = f"{cents // 100:,}.{cents % 100:02}"
    french = english.replace(",", space).replace(".", ",")
    assert ruled(frame.format(f"{french}{space}{sign}")) == [sign + english]


PAIRS = [
    ("(", ")"),
    ("[", "]"),
    ("« ", " »"),
    ("“", "”"),
    ("<b>", "</b>"),
    ('<a href="x">', "</a>"),
]
NESTED = st.recursive(
    st.sampled_from(["mot", "deux mots"]),
    lambda inner: st.builds(
        lambda p, a, b: f"{p[0]}{a}{p[1]} {b}", st.sampled_from(PAIRS), inner, inner
    ),
    max_leaves=6,
)


@quick
@given(NESTED)
def test_nested_marks_find_their_partners(text):
    marks, stack = read_line(f"Voir {text}").marks, []
    for i, mark in enumerate(marks):
        if mark.role == "open":
            stack.append(i)
        else:
            assert (mark.role, mark.partner, marks[mark.partner].partner) == (
                "close",
                stack.pop(),
                i,
            )
    assert not stack
    assert len(marks) == 2 * sum(text.count(opening) for opening, _ in PAIRS)


def test_unpaired_and_kept_marks():
    marks = read_line("a) Il dit : « oui (ou non] et/ou l'an – fin").marks
    assert [(mark.text, mark.role) for mark in marks] == [
        *[("a)", "kept"), (":", "kept"), ('"', "unpaired"), ("(", "unpaired")],
        *[("]", "unpaired"), ("/", "kept"), ("–", "kept")],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "- Voir [le guide](https://x.org/a_(b)) et ![image](a.png), _ceci_ et **cela**.",
        "1. Un x<sup>2</sup>, <b><i>gras</i></b>, a<br/>b et/ou c / d – fin",
        "Page %d/%d: fichier%s, 2 * 3 = 6, 'mot' et \"mot\".",
    ],
)
def test_spacing_survives(text):
    assert written(text) == text


def test_french_spacing_becomes_english():
    assert written("Note : « oui » ( non ) !") == 'Note: "oui" (non)!'


PIECES = [
    "l’",
    "œ",
    "Œ",
    "e\u0301",
    "\u200b",
    "…",
    " ",
    "\xa0",
    "1",
    "000",
    " h",
    "€",
    "%d",
    "<b>",
    "*",
    "_",
]
PIECES += [
    "''",
    "`",
    "(",
    "»",
    "-",
    ".",
    ",",
    "&amp;",
    "é",
    "vingt",
    "X",
    "👍",
    "\t",
    "www.",
    "/",
    "a)",
]


@settings(quick, max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES) | st.characters()).map("".join),
    st.sampled_from([1, 2]),
    st.booleans(),
)
def test_any_line_is_read_whole(raw, tokenization, tokenized):
    line = read_line(raw, tokenization=tokenization, tokenized=tokenized)
    expected = tokenize(raw, None if tokenized else "fr", tokenization)
    if tokenized or not (line.spans or line.marks or ".e" in raw.lower()):
        assert line.tokens == expected
    assert all(line.tokens) and len(line.tokens) == len(line.spaced) == len(line.places)
    edges = [0, *(edge for span in line.spans for edge in (span.start, span.end)), len(line.tokens)]
    assert edges == sorted(edges) and all(span.start < span.end for span in line.spans)


def test_typography_changes_no_span():
    plain = "L'été, le 3 février, 1 200,50 € à 9 h."
    typed = unicodedata.normalize("NFD", plain.replace("'", "’").replace(" ", "\u202f"))
    assert read_line(typed).spans == read_line(plain).spans


def test_inclusive_forms_and_entities_read_as_words():
    raw = (
        "Tou·te·s les élu(e)s local·e·s, invité.e.s et ami-e-s de l&#39;acteur·rice au caf&eacute;"
    )
    line = read_line(raw)
    assert " ".join(line.tokens) == "Tous les élus locaux , invités et amis de l' acteur au café"
    assert raw[slice(*line.places[2])] == "élu(e)s"
    assert read_line("Donne-le, vois élu.es.txt").tokens == [
        "Donne",
        "-le",
        ",",
        "vois",
        "élu",
        ".",
        "es",
        ".",
        "txt",
    ]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [("PRIX : 5 kg <b>NET</b> %s", True), ("ONU et OTAN", False), ("A1 B2", False), ("", False)],
)
def test_capitals(raw, expected):
    assert read_line(raw).in_capitals is expected


def test_a_language_with_no_record_gets_no_french_rules():
    line = read_line("Um 9 h kostet {n} 3,5 € (six) bei www.x.de", "de", "en", 2)
    found = [(span.renderings, span.certain) for span in line.spans]
    assert found == [(("9",), True), (("{n}",), True), (("3,5",), False), (("www.x.de",), True)]
    assert [mark.role for mark in line.marks] == ["open", "close"]
