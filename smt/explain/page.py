"""Explanations in HTML: as one page, and as a notebook shows them."""

from collections.abc import Iterator, Sequence

from smt.base.markup import FOOT as FOOT, Html, cell, details, head, table, tag
from smt.explain.records import Choices, WordChoice, WordFacts
from smt.explain.rivals import PhraseChoice
from smt.explain.wording import LEGEND, decided, grammar_notes, memory_note, nearest, spelled
from smt.translate import drawing

_STYLE = f"""{drawing.STYLE}
.smt section {{ border-top: 1px solid var(--rule); margin-top: .8em }}
.smt .halves {{ font-size: 12px; gap: 0 1em }}
.smt .halves table.rows :is(th, td) {{ padding-right: 8px }}
.smt .items span {{ display: inline-block; margin-right: 1.2em }}
"""
HEAD = f"""{head("Translations explained", _STYLE)}<p>Lines link French words to their English.
A <span class="segment">box</span> is a segment. An <span class="swap">arc</span> is a NOUN de NOUN,
with p(interchange). <span class="unlinked">Grey words</span> have no link, and
<span class="unknown">red words</span> are unknown to the model.</p>
"""
_RIVALS = 16  # rows that fit a screen, below the drawing
_ROWS = 12  # of each table of a word's report


def section(title: str, source: str, explanation: Choices) -> str:
    """One sentence's part of the page, which goes between HEAD and FOOT."""
    french = Html(f'<p lang="fr">{tag("span", source)}</p>')
    return tag("section", tag("h2", title), french, *_parts(explanation))


def explanation_cell(explanation: Choices) -> str:
    return cell(_parts(explanation), _STYLE)


def report_cell(report: WordFacts) -> str:
    t = [[french, f"{p:.4f}"] for french, p in report.translations.items()]
    n = [[f"{phi}", f"{p:.4f}"] for phi, p in enumerate(report.fertility) if p >= 0.0005]
    features = [
        [each.french, each.condition, f"{each.weight:+.2f}", f"{each.gain:.4f}"]
        for each in report.features[:_ROWS]
    ]
    tables = [
        table(["French", f"t(f | {report.word})"], t[:_ROWS], {1}),
        table(["Fertility", f"n(φ | {report.word})"], n, {0, 1}),
    ]
    if features:
        context = f"English context (first {len(features)} of {len(report.features):,} features)"
        tables.append(table(["French", context, "Weight", "Gain, bits"], features, {2, 3}))
    return cell([tag("div", *tables, kind="beside")])


def _parts(explanation: Choices) -> Iterator[Html]:
    yield tag("p", tag("b", explanation.translation.text))
    if note := memory_note(explanation.translation):
        yield tag("p", note, kind="faint")
    if explanation.translation.from_memory:
        return
    yield drawing.drawing(explanation.translation._linked_words)
    yield from (tag("p", note) for note in grammar_notes(explanation))
    yield from _phrases(explanation.phrases)
    yield from _context(explanation.words)
    yield _score(explanation)


def _phrases(phrases: Sequence[PhraseChoice]) -> Iterator[Html]:
    """Many phrases go in two tables side by side, with fewer reasons."""
    rows, is_long = [], len(phrases) > _RIVALS
    for phrase, rivals in zip(phrases, nearest(phrases, _RIVALS), strict=True):
        pair = [spelled(phrase.french), tag("b", spelled(phrase.english))]
        room = 50 if is_long else 100
        each = [[spelled(r.english), f"{r.margin:+.2f}", decided(r, room)] for r in rivals]
        first, *others = each or [[tag("span", "none", kind="faint"), "", ""]]
        rows += [[*pair, *first], *(["", "", *other] for other in others)]
    if rows:
        names, half = ["French", "English", "Rival", "Margin", "What decided"], -(-len(rows) // 2)
        tables = [
            table(names, each, {3}) for each in ([rows[:half], rows[half:]] if is_long else [rows])
        ]
        yield tag("div", *tables, kind="beside halves" * is_long)
        yield tag("p", LEGEND, kind="faint")


def _context(words: Sequence[WordChoice]) -> Iterator[Html]:
    """The features of the French that was chosen; the others act only through Z(x)."""
    rows = []
    for word in words:
        fired = [
            tag("span", f"{each.weight:+.2f} {each.french} if {each.condition}")
            for each in word.own_features
        ]
        if others := len(word.fired) - len(fired):
            fired.append(tag("span", f"({others} for other French words)", kind="faint"))
        if fired:
            items = tag("div", *fired, kind="items")
            rows.append([word.english, " ".join(word.french), f"{word.context:+.2f}", items])
    if rows:
        names = ["English", "French", "ln p(f|x) − ln p(f)", "Features"]
        yield details("Context features that fired", table(names, rows, {2}))


def _score(explanation: Choices) -> Html:
    t, weights = explanation.translation, explanation.weights
    rows = [
        [name, explanation.meanings.get(name, "")]
        + [f"{number:.3f}" for number in (weights[name], value, weights[name] * value)]
        for name, value in t.features.items()
        if value
    ]
    terms = table(["Feature", "Meaning", "Weight", "Value", "Product"], rows, {2, 3, 4})
    return details(f"Score {t.score:.3f} = Σ weight × value", terms)
