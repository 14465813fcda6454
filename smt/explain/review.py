"""French and English side by side, least sure first, as a page that needs no script."""

import sqlite3
from collections.abc import Iterator
from html import escape
from pathlib import Path

from smt.base.markup import FOOT, head
from smt.confidence import DOUBTFUL_WORD
from smt.text.language import FR_EN, Languages
from smt.translate.translation import Translation

_TITLE = "Translations to check"
_STYLE = """
.smt table { border-collapse: collapse; table-layout: fixed; width: 100%; margin-top: .8em }
.smt :is(th, td) { text-align: left; vertical-align: top; padding: .5em .7em;
  border-bottom: 1px solid var(--rule) }
.smt th { position: sticky; top: 0; background: Canvas } .smt th:first-child { width: 9em }
.smt td:first-child { border-left: 4px solid transparent }
.smt .check td:first-child { border-left-color: var(--red) } .smt .check b { color: var(--red) }
.smt small { display: block; color: var(--faint) }
.smt mark { background: #ffb80055; color: inherit; text-decoration: underline dotted }
.smt ul { margin: .3em 0 0; padding-left: 1.2em; color: var(--red) }
"""
_RATED = f"""The least sure come first. Confidence is the chrF to expect against a person's
translation, from 0 to 1. A red bar means a grave warning, or a high risk of a poor line. A
<mark>marked word</mark> has less than a {DOUBTFUL_WORD:.0%} chance of being in that translation."""
_UNRATED = """This model has not learned confidence, so those with most warnings come first.
<code>smt tune --confidence-only</code> teaches it."""


def is_review(file: Path) -> bool:
    """Whether a file is an earlier review page, or empty, so that a new one may replace it."""
    with file.open("rb") as stream:
        start = stream.read(1000)
    return not start or f"<title>{_TITLE}</title>".encode() in start


class Review:
    """The rows wait in a temporary database, which sorts more of them than memory holds."""

    def __init__(self) -> None:
        self.rows = sqlite3.connect("")
        self.rows.execute("CREATE TABLE rows (confidence, warnings, is_doubtful, html)")
        self._tags = FR_EN

    def begin(self, name: str, tags: Languages) -> None:
        """The sentences that follow are of this file, and in these languages."""
        self._tags = tags

    def add(self, place: str, source: str, translation: Translation) -> None:
        if not translation.french:
            return
        confidence, is_doubtful = translation.confidence, translation.to_check
        figure = "" if confidence is None else f"<b>{confidence:.2f}</b>"
        warnings = "".join(f"<li>{escape(each)}</li>" for each in translation.warnings)
        kind = ' class="check"' if is_doubtful else ""
        html = (
            f"<tr{kind}><td>{figure}<small>{escape(place)}</small></td>"
            f'<td lang="{self._tags.source}">{escape(source)}</td>'
            f"<td>{''.join(_marked(translation))}{warnings and f'<ul>{warnings}</ul>'}</td></tr>\n"
        )
        row = confidence, len(translation.warnings), is_doubtful, html
        self.rows.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", row)

    def page(self) -> Iterator[str]:
        counts = "SELECT count(*), count(confidence), total(is_doubtful) FROM rows"
        total, rated, doubtful = self.rows.execute(counts).fetchone()
        yield head(_TITLE, _STYLE)
        yield f"<p>Sentences to check: <b>{doubtful:,.0f} of {total:,}</b>.\n"
        yield f"{_RATED if rated == total else _UNRATED}</p>\n<table>\n"
        yield "<thead><tr><th>Confidence</th><th>French</th><th>English</th></tr></thead>\n"
        in_order = "SELECT html FROM rows ORDER BY confidence, warnings DESC, rowid"
        yield from (html for (html,) in self.rows.execute(in_order))
        yield f"</table>{FOOT}"


def is_doubtful(translation: Translation, i: int) -> bool:
    """Whether English token i is a word to mark."""
    p, word = translation.word_confidence, translation.english[i]
    return p is not None and p[i] < DOUBTFUL_WORD and any(map(str.isalnum, word))


def pieces(translation: Translation) -> Iterator[tuple[str, str, int | None]]:
    """The text as it is printed: what precedes each token, the token and its position.

    The last piece is whatever follows them all.
    """
    text, done = translation.text, 0
    for i, word in enumerate(translation.english):
        if (start := text.find(word, done)) >= 0:
            yield text[done:start], word, i
            done = start + len(word)
    yield text[done:], "", None


def _marked(translation: Translation) -> Iterator[str]:
    p = translation.word_confidence
    for before, word, i in pieces(translation):
        yield escape(before)
        if p and i is not None and is_doubtful(translation, i):
            yield f'<mark title="{p[i]:.2f}">{escape(word)}</mark>'
        else:
            yield escape(word)
