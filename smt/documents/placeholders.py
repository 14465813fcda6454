"""The placeholders of each format string, by the name of its flag in gettext (`c-format`).

The patterns follow "The Translator's View" in gettext's manual. The libraries that parse these
strings give values, not positions, so they cannot write one back byte for byte.
"""

_WIDTH = r"(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?)?)?"
_NUMBER = r"(?:\d+\$)?"
_C = rf"%{_NUMBER}[-+ #0'I]*+{_WIDTH}(?:<PRI\w+>|(?:hh?|ll?|wf?\d+|[LqjzZt])?[a-zA-Z@])"
_PRINTF = rf"%{_NUMBER}[-+ #0',(<]*+{_WIDTH}"  # up to its last letter
_BRACES = r"\{\{(?:\w+\}\})?|\}\}|\{(?:[^{}]|\{[^{}]*\})*+\}"
_NUMBERED = r"%L?(?:\d\d?|n)"
_TILDE = r"~(?:[-+\d,vV#:@]|'.)*+(?:/[^/]*/|[^\d\s]|\n\s*)"

FORMATS = {
    **dict.fromkeys(["c", "objc", "awk", "sh-printf", "elisp", "librep", "lua", "tcl"], _C),
    **dict.fromkeys(["javascript", "d", "modula2", "ocaml"], rf"{_PRINTF}[a-zA-Z]"),
    **dict.fromkeys(["python-brace", "csharp", "c++", "rust"], _BRACES),
    **dict.fromkeys(["qt", "qt-plural", "kde", "kde-kuit", "ycp", "smalltalk"], _NUMBERED),
    **dict.fromkeys(["lisp", "scheme"], _TILDE),
    "python": rf"%(?:\((?:[^()]|\([^()]*\))*+\))?[-+ #0]*+{_WIDTH}[hlL]?[a-zA-Z]",
    "java-printf": rf"{_PRINTF}[tT]?[a-zA-Z]",
    "php": rf"%{_NUMBER}(?:[-+ 0]|'.)*+{_WIDTH}l?[a-zA-Z]",
    "perl": rf"{_PRINTF}(?:\*?v{_WIDTH})?(?:ll?|[hqLV])?[a-zA-Z]",
    "ruby": r"%(?:[-+ #\d.*$]|<\w+>)*+(?:\{\w+\}|[a-zA-Z])",
    "go": r"%(?:[-+ #\d.*]|\[\d+\])*+[a-zA-Z]",
    "object-pascal": r"%[-\d.*:]*+[a-zA-Z]",
    "boost": rf"%\d+%|%\|[^|]*\||{_C}",
    "gcc-internal": rf"%<[^%]*+(?:%s)?%>|%[<>']|%{_NUMBER}[qlw+#]*+(?:\.[\d*$]+)?[a-zA-Z]",
    "gfc-internal": rf"%{_NUMBER}l?[a-zA-Z]",
    "sh": r"\$\w+|\$\{\w+\}",
    # As po4a writes it, with no flag. One word in bold is a command, unless it is capitalized.
    "pod": r"[BCEFILSXZ]<{2,}\s.{1,500}?\s>{2,}"
    r"|(?:CW|[CEFLXZ]|B(?=<(?:-|[^\s<>\p{Lu}][^\s<>]*>|\p{Lu}{2}))|I(?=<[-/]))"
    r"<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*+>)*+>(?:\(\d\w*\))?|(?P<pod>[BIS]<)",
    "substitution": r"\$\d",  # no flag either. In other messages, `$5` is a price
    "java": r"(?<![\w'])'[^'\s]+'",  # quoted text; its arguments are ICU's
}

# For a message with no flag. A space is no flag here, since `5 % de plus` is French.
LIKELY_PRINTF = "|".join(
    [
        r"%[a-zA-Z_]\w+%(?![a-zA-Z%])|%%",  # Symfony's %nom%
        rf"%(?:\(\w+\)|<\w+>|\d+\$)[-+#0]*+{_WIDTH}l{{0,2}}[a-zA-Z@]",
        rf"(?<!\d)%[-+#0]*+{_WIDTH}(?:hh?|ll?|[Lzj])?[a-zA-Z@]",
        rf"(?<!\d){_NUMBERED}",
    ]
)

# In any message.
COMMON = "|".join(
    [
        r"\{\{\{[^{}]*\}\}\}|\{\{[^{}]*\}\}",  # i18next, Mustache
        r"\$t\((?:[^()]|\([^()]*\))*+\)",  # i18next's nesting
        r"@(?:\.\w+)?:(?:\{[^{}]*\}|\([^()]*\)|[\w./-]*\w)",  # vue-i18n's links
        r"\{\s*'(?:[^'\\]|\\.)*+'\s*\}|\\[{}|@]",  # and its literals
        r"(?<![\w'])'(?:[{}](?:[^']|'')*+|[#|])'|'[{}]'(?!')",  # ICU's quoted text
        r"[$%#]?\{\s*[\w.$@\[\]-]*+\s*(?:[,:!|](?:[^{}]|\{[^{}]*\})*+)?\}",  # ICU, Python, .NET
        r"(?<!\d ?)\$(?:[^\W\d]\w*\$?|\$)",  # WebExtensions, PHP
        r"(?<![^\s(\[])-[a-zA-Z](?![\w'’-])",  # a command's option
        r"(?<![^\s(«\"']):[a-zA-Z_]\w+:?",  # Laravel
    ]
)

# A placeholder with no number or name takes the next argument, so it must keep its rank.
UNNUMBERED = (
    r"%(?![%({]|<(?!PRI)\w+>|\d+\$|\w+%$|L?(?:\d+|n)$|.*\[\d)"
    r"|\{(?:[:!].*)?\}|~|<.*(?:%[sd]|\{\})"  # also in a tag: <a href="%s">
)


def is_printf(format: str) -> bool:
    """Whether `%` begins a placeholder, and `%%` is a percent sign."""
    return FORMATS.get(format, "").startswith("%") and not format.startswith(("qt", "kde"))
