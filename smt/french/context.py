"""What the segmenter and the reorderer see of a French word: itself, its tag and its class."""

from dataclasses import dataclass

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes, Ints, Longs
from smt.french.treebank import TAGS
from smt.maxent.templates import Attributes
from smt.store import Arrays, Part
from smt.text.corpus import FIRST_WORD, UNKNOWN, Vocabulary

ATTRIBUTES = ("word", "tag", "class")


def check_tags(ids: Ints, tags: Bytes) -> None:
    if tags.shape != ids.shape:
        raise ValueError(f"need one tag for each of the {len(ids)} tokens, got {len(tags)}")


def sentence_offsets(offsets: Longs | None, n_tokens: int) -> Longs:
    """The offsets, made safe for a kernel. None is one sentence."""
    checked = np.array([0, n_tokens] if offsets is None else offsets, np.int64)
    if checked[0] != 0 or checked[-1] != n_tokens or (np.diff(checked) < 0).any():
        raise ValueError(f"the offsets must rise from 0 to {n_tokens}")
    return checked


@dataclass(frozen=True, eq=False)
class CommonWords:
    """The start of the French vocabulary, where the common words are, and their classes."""

    vocabulary: Vocabulary
    classes: Ints

    @classmethod
    def of(cls, aligned: AlignedCorpus, size: int) -> "CommonWords":
        vocabulary = Vocabulary(aligned.french.vocabulary.words[FIRST_WORD : FIRST_WORD + size])
        return cls(vocabulary, aligned.french_classes[: len(vocabulary)].astype(np.int32))

    def describe(self, ids: Ints, offsets: Longs, tags: Bytes) -> Attributes:
        """The ATTRIBUTES of a text. Rarer words than ours are all one word, of one class."""
        known = np.where(ids < len(self.vocabulary), ids, UNKNOWN)
        # A short text looks up its own words, and a corpus the whole vocabulary.
        listed, places = np.arange(len(self.vocabulary)), known
        if len(ids) < len(self.vocabulary):
            listed, places = np.unique(known, return_inverse=True)
        text = Attributes(offsets)
        text.add("word", places, self.vocabulary.decode(listed))
        text.add("class", places, list(map(str, self.classes[listed].tolist())))
        text.add("tag", tags.astype(np.int32), TAGS)
        return text

    def to_arrays(self) -> Arrays:
        return {**self.vocabulary.to_arrays(), "classes": self.classes}

    @classmethod
    def from_part(cls, part: Part) -> "CommonWords":
        vocabulary = Vocabulary.from_part(part)
        return cls(vocabulary, part.array("classes", np.int32, len(vocabulary)))
