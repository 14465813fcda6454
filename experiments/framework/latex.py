"""A table for a LaTeX paper. It needs the booktabs package and no other."""

from collections.abc import Iterable

from experiments.framework.blocks import Table

_MATH = {
    **{"−": "-", "<": "<", ">": ">", "|": "|", "²": "^2", "₂": "_2", "₁": "_1", "±": r"\pm"},
    **{"×": r"\times", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "∞": r"\infty"},
    **{"→": r"\rightarrow", "←": r"\leftarrow", "∈": r"\in", "Δ": r"\Delta", "Σ": r"\Sigma"},
    **{"α": r"\alpha", "δ": r"\delta", "λ": r"\lambda", "μ": r"\mu", "σ": r"\sigma"},
    **{"φ": r"\phi", "√": r"\surd", "•": r"\bullet"},
}
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"${command}$" for character, command in _MATH.items()},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"[": "{[}", "*": "{*}", "\u00a0": "~", "\n": " "},  # `\\` would take [ and * as its own
    }
)


def table(block: Table, warning: str | None) -> str:
    caption = f"{block.caption} {warning}" if warning else block.caption
    alignment = "".join("r" if numeric else "l" for numeric in block.numeric())
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row(block.columns),
        r"\midrule",
        *map(_row, block.shown()),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{caption.translate(_ESCAPES)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cell.translate(_ESCAPES) for cell in cells) + r" \\"
