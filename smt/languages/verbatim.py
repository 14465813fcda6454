"""What is copied whatever the language: addresses, paths, placeholders, markup, emoji and codes.

Every repetition that can fail is bounded or starts at a word's edge, so the time is linear.
"""

from collections.abc import Iterator
from typing import cast

from smt.languages.meaning import Found, Kind
from smt.text.patterns import lazy_pattern

TAKEN = "\ufffc"  # masks the characters of the spans that are already found

_DOMAINS = "com|org|net|gov|edu|int|info|io|eu|fr|ca|be|ch|uk|de|es|it|cz|hu|ru|us|tv|fm|dev|app"
_EXTENSIONS = (
    "txt|pdf|docx?|xlsx?|pptx?|od[tspgbf]|ot[tsp]|rtf|csv|tsv|json|ya?ml|toml|xml|html?|css|js|ts|"
    "py[cwi]?|cpp|[ch]|java|jar|php|sh|bat|exe|dll|so|ini|cfg|conf|log|md|rst|tex|sql|db|"
    "zip|tar|gz|xz|rar|7z|iso|png|jpe?g|gif|svg|bmp|tiff?|webp|mp[34]|wav|avi|mov|mkv|srt|po|tmp"
)
_URL_TAIL = r"""(?:[^\s"<>()\[\]]|\([^\s"<>()]{0,80}\))*(?<![.,;:!?'*])"""
_FOLDER = r"[\w.~$%{}*+@-]"
_PLACEHOLDER = "|".join(
    [
        r"\{\{[^{}]{1,120}\}\}|\{%[^{}]{1,120}%\}",
        r"[$%#]?\{(?:[\w.\[\]$-]{0,60}(?:![rsa])?(?::[^{}\s]{0,30})?| [\w.$-]{1,60} )\}",
        r"%[A-Z_][A-Z_\d]{1,40}%?|\$\([\w.]{1,40}\)",
        r"(?<!\w)\$[a-zA-Z_]\w+\$?(?<!\$(?:US|CA|CAN|AU|HK)D?)",
        r"(?<!\d ?)%\d{1,2}(?![\w$.])",
        r"%(?:\(\w{1,60}\)|\d\$)[-+#0]?\d{0,3}(?:\.\d\d?)?l{0,2}[a-zA-Z@]",
        r"(?<!\d)%[-+#0]?\d{0,3}(?:\.[\d*]\d?)?(?:ll?|[hz])?[a-zA-Z@](?!\p{L})",
        r"%\d{1,2}\b|%%|\\[nrt]",
    ]
)
_PATTERNS: dict[str, str] = {
    "code": r"(?<![`\w])(?P<ticks>`{1,3})[^`]{1,300}(?P=ticks)(?!`)"
    r"|<(?P<element>code|kbd|samp|tt)>[^<]{1,300}</(?P=element)>",
    "address": rf"\b(?:(?i:[a-z]{{2,12}}://|www\.|mailto:))\w{_URL_TAIL}"
    r"|<(?:https?://|[\w.+-]{1,64}@)[^\s<>]{1,500}>"
    r"|(?<![\w.+-])\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
    rf"|(?<![\w.-])(?:[\w-]{{2,63}}\.){{1,5}}(?:{_DOMAINS})(?![\w'-]|\.\w)(?:/{_URL_TAIL})?",
    "tag": r"""</?[a-zA-Z][\w:.-]{0,40}(?! \w+>)"""
    r"""(?: +[\w:.-]{1,40}(?:=(?:"[^"<]{0,500}"|'[^'<]{0,500}'"""
    r"""|[^\s"'<>]{1,500}))?){0,20} ?/?>|</?\d{1,3}/?>|<!--.{0,500}?-->"""
    r"|\{\\[^{}]{1,60}\}|\[/?(?:b|i|u|url|quote|color)(?:=[^\]\s]{1,300})?\]"
    r"""|\]\((?:[^\s()]|\([^\s()]{0,80}\)){1,500}(?: "[^"]{0,200}")?\)""",  # a Markdown link's end
    "path": rf"(?<![\w\\])(?:[A-Za-z]:|%\w{{1,40}}%|\\|\.\.?|\w{{2,40}}(?=\\\w+\\))"
    rf"(?:\\(?:{_FOLDER}+(?: [\w()]{{1,30}}){{1,2}}(?=\\)|{_FOLDER}*))+(?<!\.)"
    rf"|(?<![^\s(\"'=])(?:~|\.\.?|\$\w{{1,40}})?(?:/[\w.]{_FOLDER}*)+/?(?<!\.)(?<!\s/(?:ou|\d+))"
    rf"|(?<![\w./*-])(?:[\w.-]{{1,80}}/){{0,8}}(?:[\w-][\w.-]{{0,80}}|\*)?"
    rf"\.(?:{_EXTENSIONS})(?![\w'-]|\.\w)(?<!\b\w\.\w)",
    "placeholder": rf"(?:{_PLACEHOLDER})(?:[-/:.=_x,]?(?:{_PLACEHOLDER}))*",
    "entity": r"&(?:[a-zA-Z][a-zA-Z\d]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});",
    "mention": r"(?<![\w@#])(?:@\w(?:[\w.-]{0,60}\w)?(?:@[\w.-]{1,60}\w)?|#\w+(?:-\w+)*)",
    "emoji": r"(?:(?=[\p{Extended_Pictographic}\p{RI}--[©®™]]|[\d#*]\ufe0f?\u20e3)"
    r"(?:\p{RI}{2}|\X))+"
    r"|(?<![\w:])(?::(?:[\w+-]{2,60}|[a-z]):)+(?![\w:])"  # :chat_noir:
    r"|(?<!\S)(?:[:;]-?[()DPp]|<3|\^\^)(?![^\s.,!?])",
    "phone": r"(?<![\w+.,-]|\d )(?:\+(?!\d{1,3}(?: \d{3})+(?! ?\d))\d{1,3}(?: ?\(\d{1,4}\))?"
    r"(?:[ .-]?\d){7,12}|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"
    r"|0\d{0,3}(?:[ .-]\d{2,4}){2,5}|\d\d(?: \d\d){3,7}|\d{4}(?: \d{4}){2,4})(?!\w|[.,-]\d)",
    # An IBAN or a postcode, C++, a command's flag, and the names in a program.
    "code_": r"\b(?:[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?|[A-Z]\d[A-Z] \d[A-Z]\d)\b"
    r"|\b[A-Za-z](?:\+\+\d{0,2}|#)(?![\w+#])|(?<!\S)\.NET\b"
    r"|(?<![^\s(\"\[])--[a-z][a-z\d]*(?:-[a-z\d]+)*(?:=[\w./-]*\w)?(?![\w'])"
    r"|(?<![\w.])(?:[A-Za-z_]\w{0,60}\.){0,6}(?:[A-Za-z_]\w{0,60}\(\)|__[a-z]{1,30}__(?=\.\w)"
    r"|[^\W_]{1,60}(?:_+[^\W_]+)+(?:\(\))?)"
    r"|(?<![\w.])(?!etc\.)[a-z]{2,30}(?:\.[a-z][a-zA-Z\d]{1,30}){1,5}\b(?<=\w{4})"
    r"|(?<![^\s(\"])\.[a-z]{3,20}\b",
}
_VERBATIM = lazy_pattern(
    "(?V1)" + "|".join(f"(?P<{kind}>{each})" for kind, each in _PATTERNS.items())
)
# A quick first test, since most lines have nothing to copy.
_MAY_HAVE_VERBATIM = lazy_pattern(
    r"[`<\[\]{%&@#$\\/_+^\p{So}\p{Extended_Pictographic}\u20e3]|\.[a-zA-Z7]|--|[:;]-?[()DPp]"
    r"|\d[ .)-]\d|\d[A-Z]? [A-Z\d]|\(\)|:[\w-]+:"
)
_PART = r"[\w\p{N}]++"
_WITH_DIGITS = lazy_pattern(
    rf"(?<![\w\p{{N}}]){_PART}(?:(?:-(?!\w')|(?<=\d)[.,:/–+×](?=\d)|(?<=\d)\.(?=[a-z]\b)){_PART})*+"
)
_PLAIN = lazy_pattern("[0-9]+")
_DIGIT = lazy_pattern(r"\p{N}")
_HAS_A_WORD = lazy_pattern(r"(?:^|-)(?:\p{L}?\p{Ll}{2,}|\p{Lu}{6,})(?:-|$)|^(?:à|\p{Ll}{4,})\d")
_NUMERIC_DATE = lazy_pattern(r"\d\d?([/.-])\d\d?\1\d\d(?:\d\d)?|\d{4}-\d\d-\d\d")
_COUNT = lazy_pattern(r"%(?:\(\w+\))?[^a-zA-Z]*l*[diuf]|\{\W*(?:n|nb\w*|count|nombre|total)\W*\}")


def find_verbatim(line: str) -> Iterator[Found]:
    if _MAY_HAVE_VERBATIM.search(line):
        for match in _VERBATIM.finditer(line):
            kind = cast(Kind, str(match.lastgroup).rstrip("_"))
            yield Found(*match.span(), kind)


def stands_for_a_number(placeholder: str) -> bool:
    return bool(_COUNT.fullmatch(placeholder))


def find_codes(line: str, has_read_numbers: bool) -> Iterator[Found]:
    """The words with a digit that no other rule took, to be copied.

    The copy is only offered if it has a word to translate (`mi-2008`) or an unread comma (`3,5`).
    """
    for match in _WITH_DIGITS.finditer(line) if _DIGIT.search(line) else ():
        if _DIGIT.search(text := match[0]):
            is_code = any(map(str.isalpha, text))
            kind: Kind = (
                "code" if is_code else "date" if _NUMERIC_DATE.fullmatch(text) else "number"
            )
            may_differ = not (has_read_numbers or _PLAIN.fullmatch(text) or text[0].isalpha())
            yield Found(*match.span(), kind, None, not (_HAS_A_WORD.search(text) or may_differ))
