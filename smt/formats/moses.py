"""Moses's text formats, in which `|` separates fields and so must be escaped."""

from collections.abc import Mapping

_ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "|": "&#124;",
        "<": "&lt;",
        ">": "&gt;",
        "'": "&apos;",
        '"': "&quot;",
        "[": "&#91;",
        "]": "&#93;",
    }
)


def escape(token: str) -> str:
    return token.translate(_ESCAPES)


def nbest_line(sentence: int, text: str, features: Mapping[str, float], score: float) -> str:
    """The text is left readable: only a bar that could pass for a separator is escaped."""
    values = " ".join(f"{name}= {value:.6g}" for name, value in features.items())
    return f"{sentence} ||| {text.replace('|||', escape('|||'))} ||| {values} ||| {score:.6f}"
