"""A model's parts in the field's text formats."""

from collections.abc import Iterator

import numpy as np

from smt.base import progress
from smt.base.arrays import row_of_each
from smt.base.errors import SmtError
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.channel.model import Channel
from smt.formats.moses import escape
from smt.lm import LanguageModel
from smt.phrases.table import (
    COUNT_OF_CODE,
    MAX_FRENCH,
    ROOT,
    PhraseTable,
    lexical_weights,
    phrase_probabilities,
)
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.lines import write_lines
from smt.text.paths import check_outputs
from smt.translate.models import Models


def export(
    model: FilePath | None, part: str, output: FilePath | None, *, sort: bool = True
) -> None:
    """Write "arpa", "phrases" or "lexicon" to a file, or to standard output for None.

    Phrases come in the order of `LC_ALL=C sort`, which Moses's binarizers need. Without `sort`,
    short French phrases come first, and each has its commonest English first.
    """
    folder = ModelFolder(BUNDLED if model is None else model)
    check_outputs([output])
    models = Models(folder)
    if part == "arpa":
        models[LanguageModel].write_arpa(output)
    elif part == "phrases":
        write_lines(output, _phrase_lines(models, sort))
    elif part == "lexicon":
        write_lines(output, _lexicon_lines(models))
    else:
        raise SmtError(f"cannot export {part!r}; choose arpa, phrases or lexicon")


def _phrase_lines(models: Models, sort: bool) -> Iterator[str]:
    """`f ||| e ||| p(f|e) lex(f|e) p(e|f) lex(e|f) ||| links ||| c(e) c(f) c(f,e)`"""
    table, lexicon = models[PhraseTable], models[Lexicon]
    french, english = (list(map(escape, side.words)) for side in (models.french, models.english))
    parent = table.parents()

    def lines_of(node: int) -> Iterator[str]:
        path: list[int] = []
        at = node
        while at != ROOT and len(path) < MAX_FRENCH:
            path.append(table.word[at])
            at = parent[at]
        f = np.array(path[::-1], np.int32)
        source = " ".join(french[word] for word in f)
        for pair in range(table.first_pair[node], table.first_pair[node + 1]):
            words = slice(table.first_english[pair], table.first_english[pair + 1])
            e, linked = table.english[words], table.linked[words]
            f_e, e_f = phrase_probabilities(table, node, pair)
            lex_f_e, lex_e_f = lexical_weights(lexicon, f, e, linked)
            bits = linked.tolist()
            links = [f"{j}-{i}" for j in range(len(f)) for i, b in enumerate(bits) if b >> j & 1]
            codes = table.english_count[pair], table.french_count[node], table.pair_count[pair]
            fields = (
                source,
                " ".join(english[word] for word in e.tolist()),
                f"{f_e:.6g} {lex_f_e:.6g} {e_f:.6g} {lex_e_f:.6g}",
                " ".join(links),
                " ".join(f"{COUNT_OF_CODE[code]:.0f}" for code in codes),
            )
            yield " ||| ".join(fields)

    nodes = np.flatnonzero(np.diff(table.first_pair))
    in_order = _by_spelling(table, french, ROOT, MAX_FRENCH) if sort else map(int, nodes)
    for node in progress.track(in_order, "Phrases", len(nodes)):
        yield from sorted(lines_of(node)) if sort else lines_of(node)


def _by_spelling(table: PhraseTable, french: list[str], node: int, depth: int) -> Iterator[int]:
    """The nodes with pairs from this one down, by how their lines go on: a word, or the bars."""
    children = range(table.first_child[node], table.first_child[node + 1]) if depth else ()
    following = [(f"{french[table.word[each]]} ", each) for each in children]
    for _, each in sorted([*following, ("||| ", node)]):
        if each != node:
            yield from _by_spelling(table, french, each, depth - 1)
        elif table.first_pair[node] < table.first_pair[node + 1]:
            yield node


def _lexicon_lines(models: Models) -> Iterator[str]:
    """`f e t(f|e)`. Words are in lower case, so NULL can only be the empty word."""
    lexicon = models[Channel].lexicon
    for f, e in zip(row_of_each(lexicon.offsets).tolist(), lexicon.english.tolist(), strict=True):
        generator = "NULL" if e == NULL_WORD else escape(models.english.words[e])
        t, _ = translation_probabilities(lexicon, f, e)
        yield f"{escape(models.french.words[f])} {generator} {t:.6g}"
