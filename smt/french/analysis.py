"""The steps that make a model's French regular, and a corpus that has been through them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, repeat
from operator import itemgetter
from typing import Protocol

import numpy as np

from smt.align.links import POSITIONS, Links
from smt.base import parallel, spill
from smt.base.arrays import Array, Bytes, Ints, Longs, offsets_from, row_of_each
from smt.base.errors import ModelError, SmtError
from smt.french.lefff import Word
from smt.french.regular import STEPS, Step
from smt.french.treebank import TAGS
from smt.store import Arrays, Part, from_strings, nested
from smt.text.corpus import FIRST_WORD, Corpus, Vocabulary, in_a_row

CHAT = "chat"  # the tagger takes this step, since mending a word needs its tag
BUILT_IN = (CHAT, *STEPS)
_TAGS = frozenset(TAGS)
_BLOCK = 1 << 17  # tokens
_READING, _ORIGIN = itemgetter(slice(-1)), itemgetter(-1)  # of a `Word`


class WordTagger(Protocol):
    def reader(self, corpus: Corpus, mend: bool) -> Callable[[slice], Iterator[list[Word]]]: ...


@dataclass(frozen=True)
class Analysis:
    """A model stores only its steps' names, so opening a stranger's runs no code."""

    names: tuple[str, ...] = ()
    own: tuple[Step, ...] = ()  # the user's, which follow the built-in ones
    written: Vocabulary | None = None  # the common words as they came, for telling languages apart

    @classmethod
    def of(cls, built_in: Iterable[str], own: Sequence[Step] = ()) -> "Analysis":
        names = [getattr(step, "__name__", "") for step in own]
        for name in names:
            if not name.isidentifier() or name in BUILT_IN or names.count(name) > 1:
                raise SmtError(
                    f"each step of analysis needs a name of its own, not {name!r}; use def"
                )
        return cls((*built_in, *names), tuple(own))

    def regular(self, words: list[Word]) -> list[Word]:
        size = len(words)
        for name in self.names:
            words = STEPS[name](words) if name in STEPS else words
        for step in self.own:
            words = list(step(words))
            if wrong := [word for word in words if not _is_word(word, size)]:
                needs = (
                    "a Word with no spaces, a tag of TAGS and the origin of one that it was given"
                )
                raise SmtError(f"the step {step.__name__} gave {wrong[0]!r:.200}; it needs {needs}")
        return words

    def apply(self, tagger: WordTagger, corpus: Corpus) -> "AnalyzedCorpus":
        read, origins = tagger.reader(corpus, CHAT in self.names), spill.Spool(np.int32)

        def analyzed(rows: slice) -> AnalyzedCorpus:
            numbers: defaultdict[tuple[object, ...], int] = defaultdict(count(FIRST_WORD).__next__)
            # A sentence at a time: holding many words would keep the garbage collector busy.
            ids, own, lengths = array("i"), array("i"), []
            for words in map(self.regular, read(rows)):
                ids.extend(map(numbers.__getitem__, map(_READING, words)))
                own.extend(map(_ORIGIN, words))
                lengths.append(len(words))
            readings = Vocabulary("\t".join(map(str, fields)) for fields in numbers)
            text = Corpus(np.array(ids, np.int32), offsets_from(lengths), readings)
            return AnalyzedCorpus(text, np.array(own, np.int32))

        def readings_of(block: AnalyzedCorpus) -> Corpus:
            origins.add(block.origins)
            return block.readings

        blocks = [rows for rows, _ in spill.shards(corpus.offsets, _BLOCK)]
        # The tagger's caches cannot go to a cluster, and the user's code may not survive a fork.
        stays = self.own or parallel.on_cluster()
        done = map(analyzed, blocks) if stays else parallel.run(analyzed, blocks, forks=True)
        return AnalyzedCorpus(in_a_row(map(readings_of, done)), origins.finish())

    def to_arrays(self) -> Arrays:
        written = nested("written", self.written.to_arrays() if self.written else {})
        return {"steps": from_strings(self.names), **written}

    @classmethod
    def from_part(cls, part: Part, functions: Mapping[str, Step]) -> "Analysis":
        names = part.strings("steps")
        own = [name for name in names if name not in BUILT_IN]
        if missing := [name for name in own if name not in functions]:
            given = f"analysis=[{', '.join(own)}]"
            raise ModelError(
                f"the model was trained with your own step {missing[0]}; give {given} from Python"
            )
        written = Vocabulary.from_part(part.child("written")) if "written" in part else None
        return cls(tuple(names), tuple(functions[name] for name in own), written)


def _is_word(word: object, size: int) -> bool:
    is_valid = isinstance(word, Word) and word.tag in _TAGS and 0 <= word.origin < size
    return is_valid and isinstance(word, Word) and word.text.split(" ") == [word.text] != [""]


@dataclass(frozen=True, eq=False)
class AnalyzedCorpus:
    readings: Corpus  # its "words" are the fields of a `Word` but the origin, between tabs
    origins: Ints

    def french(self) -> Corpus:
        """The regular French, in its own case."""
        texts = [word.text for word in self.words()]
        vocabulary = Vocabulary(dict.fromkeys(texts[FIRST_WORD:]))
        ids = spill.taken(vocabulary.encode(texts), self.readings.ids)
        return Corpus(ids, self.readings.offsets, vocabulary).compact()

    def tags(self) -> Bytes:
        tags = np.array([TAGS.index(word.tag) for word in self.words()], np.uint8)
        return spill.taken(tags, self.readings.ids)

    def sentences(self, numbers: Longs) -> Iterator[list[Word]]:
        """Some sentences' words, without their origins."""
        words = self.words()
        return ([words[w] for w in self.readings[s].tolist()] for s in numbers.tolist())

    def select(self, sentences: Array | slice) -> "AnalyzedCorpus":
        origins, _ = spill.rows_of(self.origins, self.readings.offsets, sentences)
        return AnalyzedCorpus(self.readings.select(sentences), origins)

    def words(self) -> list[Word]:
        """By reading."""
        fields = (each.split("\t") for each in self.readings.vocabulary.words[FIRST_WORD:])
        return [*repeat(Word("", "X"), FIRST_WORD), *(Word._make([*each, 0]) for each in fields)]

    def to_arrays(self) -> Arrays:
        return {**nested("readings", self.readings.to_arrays()), "origins": self.origins}

    @classmethod
    def from_part(cls, part: Part) -> "AnalyzedCorpus":
        return cls(Corpus.from_part(part.child("readings")), part.array("origins", np.int32))


def moved_links(links: Links, analyzed: AnalyzedCorpus) -> Links:
    """From the tokens as they came to regular French. A verb's links go to its lemma."""
    pair = row_of_each(analyzed.readings.offsets).astype(np.int64)
    tokens = pair * POSITIONS + analyzed.origins
    order = np.argsort(tokens, kind="stable")
    pair, token = np.divmod(links.keys() // POSITIONS, POSITIONS)
    words = order[np.searchsorted(tokens[order], pair * POSITIONS + token, "right") - 1]
    j, is_kept = words - analyzed.readings.offsets[pair], tokens[words] == pair * POSITIONS + token
    return Links.from_keys(((pair * POSITIONS + j) * POSITIONS + links.i)[is_kept], len(links))
