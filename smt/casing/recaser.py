"""What every capitalizer does once it has chosen tags."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

import numpy as np

from smt.base.arrays import Array
from smt.base.errors import SmtError, lines_of, listed, warn
from smt.casing.evaluation import Evaluation
from smt.casing.table import CaseTable
from smt.casing.tags import AUC, LOC, MXC, TAGS, spell, tag_of, with_case_of
from smt.casing.text import CaseText, key_of, pieces_of
from smt.text.corpus import Corpus

_BATCH = 20_000  # lines
_WELL_KNOWN = 1000  # sightings, past which a word's record outweighs a hint


class Recaser(ABC):
    @property
    @abstractmethod
    def tables(self) -> Sequence[CaseTable]:
        """One for each text learned from, the latest last."""

    @abstractmethod
    def _tag(self, text: CaseText) -> Array:
        """A tag for each token, from `text.words` alone."""

    def apply(self, lines: Iterable[str]) -> list[str]:
        """Recase lines of raw text. Their present case is ignored, and nothing else changes."""
        remaining, recased = lines_of(lines), []
        while batch := list(islice(remaining, _BATCH)):
            text = CaseText.from_lines(batch)
            recased += self._spell(batch, text, self._tag(text))
        return recased

    def recase_tokens(
        self,
        sentences: Sequence[Sequence[str]],
        hints: Sequence[Sequence[str | None]] | None = None,
    ) -> list[list[str]]:
        """Recase tokenized sentences.

        A hint is the spelling that a token had elsewhere, such as in the French. The token takes
        that case, unless the model knows the word well.
        """
        sentences = [list(listed(each, "tokens")) for each in listed(sentences)]
        recased, lines = [], map(" ".join, sentences)
        for tokens, line in zip(sentences, self.apply(lines), strict=True):
            end = -1
            recased.append([line[end + 1 : (end := end + 1 + len(token))] for token in tokens])
        for tokens, row in zip(recased, hints, strict=True) if hints is not None else ():
            for i, (token, hint) in enumerate(zip(tokens, row, strict=True)):
                if hint and hint != token and not self._knows(token):
                    tokens[i] = _hinted(token, hint, tokens[:i])
        return recased

    def lower_share(self, word: str) -> float:
        """How often the latest text that has the word writes it in lower case."""
        table = next((t for t in reversed(self.tables) if t.times_seen(word)), None)
        return table.counts[table.vocabulary.id(word), LOC] / table.times_seen(word) if table else 0

    def evaluate(self, lines: Iterable[str]) -> Evaluation:
        """Recase cased text, and compare the result with it."""
        lines = list(lines_of(lines))
        text = CaseText.from_lines(lines)
        if not text.cased.any():
            raise SmtError("the text to evaluate on has no words; give cased text")
        tags = self._tag(text)
        return Evaluation.of(text, tags, lines, self._spell(lines, text, tags))

    def _spell(self, lines: list[str], text: CaseText, tags: Array) -> list[str]:
        """Spell each distinct (piece, tag) once, and put the lines together again."""
        pairs, pair_of = np.unique(text.pieces.ids * len(TAGS) + tags, return_inverse=True)
        forms = []
        for pair in pairs.tolist():
            piece, tag = text.pieces.vocabulary.words[pair // len(TAGS)], pair % len(TAGS)
            forms.append(spell(piece, tag, self._mixed_form(piece) if tag == MXC else None))
        pieces = np.array(forms, object)[pair_of].tolist()
        bodies = ("".join(pieces[a:b]) for a, b in pairwise(text.pieces.offsets.tolist()))
        return [line[: len(line) - len(b)] + b for line, b in zip(lines, bodies, strict=True)]

    def _mixed_form(self, piece: str) -> str | None:
        key = key_of(piece)
        return next((t.mixed[key] for t in reversed(self.tables) if key in t.mixed), None)

    def _knows(self, token: str) -> bool:
        words = filter(str.islower, map(key_of, pieces_of(token)))
        return all(sum(t.times_seen(word) for t in self.tables) >= _WELL_KNOWN for word in words)


def training_text(source: Corpus | Iterable[str]) -> CaseText:
    """Cased lines or a cased corpus, without the headings."""
    if isinstance(source, Corpus):
        text = CaseText.from_corpus(source)
    else:
        text = CaseText.from_lines(lines_of(source))
    if not text.cased.any():
        raise SmtError("the text to learn case from has no words; give cased text")
    body = ~text.headings()
    if not text.cased[np.repeat(body, text.pieces.lengths)].any():
        warn("every line looks like a heading, in capitals or title case; give running text")
        return text
    if not any(map(str.isupper, "".join(text.pieces.vocabulary.words))):
        warn("the text has no capitals to learn from; give cased text")
    return text if body.all() else text.select(body)


def _hinted(token: str, hint: str, before: list[str]) -> str:
    """The token in the hint's case, except that a sentence keeps its opening capital."""
    opens = before[-1:] in (["."], ["?"], ["!"]) or not any(map(str.isalnum, "".join(before)))
    if opens and hint.islower():
        return token
    return spell(token, AUC) if tag_of(hint) == AUC else with_case_of(hint, token)
