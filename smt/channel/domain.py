"""The text of a new domain, as each part of a translation model is given it to adapt to."""

from collections.abc import Callable
from typing import Any, NamedTuple

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes
from smt.base.priors import Priors
from smt.text.corpus import Corpus


class Sample(NamedTuple):
    """Text of the domain. Lower-cased, it has the adapted model's word ids."""

    aligned: AlignedCorpus  # it may have no pairs
    cased_french: Corpus
    tags: Bytes
    english: list[Corpus]  # that of the pairs and any other, each with words
    cased_english: list[Corpus]

    def emptied(self) -> "Sample":
        none = slice(0, 0)
        return Sample(
            self.aligned.select(none), self.cased_french.select(none), self.tags[:0], [], []
        )


class Domain(NamedTuple):
    """Ids only ever grow: the background's words keep theirs, and the domain's come after."""

    text: Sample
    dev: Sample  # empty unless the priors are to be chosen
    priors: Priors
    earlier: Callable[[type], Any]  # the background's part of that class, or None

    @property
    def sizes(self) -> tuple[int, int]:
        """Of the French and the English vocabulary."""
        return len(self.text.aligned.french.vocabulary), len(self.text.aligned.english.vocabulary)
