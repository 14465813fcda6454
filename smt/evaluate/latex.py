"""A table for a LaTeX paper. It needs booktabs, and with graphicx it shrinks to fit the line."""

import re
import textwrap
import unicodedata
from collections.abc import Collection, Iterable, Sequence

_GREEK = {c: unicodedata.name(c).split()[-1] for c in "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"}
_MATH = {
    **{"−": "-", "<": "<", ">": ">", "|": "|", "²": "^2", "₂": "_2", "₁": "_1", "±": r"\pm"},
    **{"×": r"\times", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "∞": r"\infty"},
    **{"→": r"\rightarrow", "←": r"\leftarrow", "∈": r"\in", "≠": r"\neq", "√": r"\surd"},
    **{"•": r"\bullet", "✓": r"\surd", "λ": r"\lambda", "Λ": r"\Lambda"},  # Unicode has LAMDA
    **{c: "\\" + (name.lower() if c.islower() else name.title()) for c, name in _GREEK.items()},
}
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"${command}$" for character, command in _MATH.items()},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"[": "{[}", "*": "{*}", "\u00a0": "~", "\n": " "},  # `\\` would take [ and * as its own
    }
)


def latex_table(
    names: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Collection[int],
    caption: str,
    label: str,
) -> str:
    """All the text is escaped. The columns whose numbers are in `numeric` line up on the right."""
    alignment = "".join("r" if n in numeric else "l" for n in range(len(names)))
    lines = [
        r"\begin{table}",
        r"\centering",
        r"\providecommand{\resizebox}[3]{#3}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row(map(_heading, names, alignment)),
        r"\midrule",
        *(_row(map(_text, row)) for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{_code(_text(caption))}}}",
        rf"\label{{{re.sub('[^A-Za-z0-9:]', '-', label)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _heading(text: str, side: str) -> str:
    lines = [_text(line) for line in textwrap.wrap(text, 12, break_long_words=False)]
    stack = r"\strut\\".join(lines)
    return rf"\shortstack[{side}]{{{stack}}}" if len(lines) > 1 else stack


def _text(text: str) -> str:
    """TeX would set every `"` as a closing quote, and `--` as a dash."""
    return re.sub(r'"([^"]*)"', r"“\1”", text.translate(_ESCAPES)).replace("--", "-{}-")


def _code(text: str) -> str:
    return re.sub("`([^`]+)`", r"\\texttt{\1}", text)
