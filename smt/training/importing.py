"""What a user brings to training: parallel text, and maybe links, an ARPA file or more English."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from smt.align import AlignedCorpus, Links, read_links
from smt.align.lengths import warn_of_long_pairs
from smt.align.links import Rows
from smt.base import progress
from smt.base.arrays import row_of_each
from smt.base.errors import InputError, SmtError, listed, warn_about
from smt.formats import moses
from smt.formats.moses import unescape
from smt.french import Tagger
from smt.french.analysis import BUILT_IN, Analysis
from smt.lm import LanguageModel
from smt.senses.resources import Glosses, Vectors, read_vectors, words_of_use
from smt.store import FilePath
from smt.store.checkpoints import checksum
from smt.text.corpus import FIRST_WORD, UNKNOWN, Corpus, Vocabulary, is_cased, joined, union
from smt.text.language import FR_EN, Languages
from smt.text.ranks import UNKNOWN_RANK
from smt.text.tokenize import NEWEST
from smt.training.settings import Settings


class Inputs(NamedTuple):
    french: Corpus  # cased, and with no empty line
    english: Corpus
    tagger: Tagger | None
    links: Links | None
    extra_english: Corpus | None
    arpa: LanguageModel | None
    analysis: Analysis
    glosses: Glosses | None = None
    vectors: Vectors | None = None

    @classmethod
    def read(
        cls,
        french: Corpus | Iterable[str],
        english: Corpus | Iterable[str],
        tagger: FilePath | None,
        links: Links | Rows | FilePath | None,
        extra: Corpus | Iterable[str] | None,
        arpa: LanguageModel | FilePath | None,
        settings: Settings,
    ) -> "Inputs":
        pair = settings.languages
        f, e = _corpora([french, english], pair, settings)
        f, e, own_links = _usable_pairs(f, e, links, settings.max_length, pair)
        lm = None if arpa is None else read_language_model(arpa, e.lower())
        more = None if extra is None else _corpora([extra], [pair.target], settings)[0]
        own_tagger = Tagger.load(tagger) if tagger or pair.source == "fr" else None
        # The built-in steps bring French closer to English, and need the lexicon.
        applies = pair == FR_EN and own_tagger and own_tagger.lexicon
        steps = BUILT_IN if applies and "analysis" not in settings.without else ()
        analysis = Analysis.of([s for s in steps if s not in settings.without], settings.own_steps)
        if analysis.names:
            common = f.lower().vocabulary.words[FIRST_WORD:UNKNOWN_RANK]
            analysis = replace(analysis, written=Vocabulary(common))
        return cls(f, e, own_tagger, own_links, more, lm, analysis)

    def with_meanings(self, glosses: Glosses | None, vectors: FilePath | None) -> "Inputs":
        words = self.english.vocabulary.words
        found = None if vectors is None else read_vectors(vectors, words_of_use(words, glosses))
        return self._replace(glosses=glosses, vectors=found)

    @property
    def n_tokens(self) -> int:
        return sum(len(each.ids) for each in self if isinstance(each, Corpus))

    def to_json(self) -> dict[str, Any]:
        """What `model.json` records: the number of pairs, and a checksum of each input."""
        given = self._asdict() | {"arpa_words": self.arpa and self.arpa.vocabulary}
        sums = {name: checksum(x.to_arrays()) for name, x in given.items() if x is not None}
        return {"pairs": len(self.french), **sums}


def _corpora(
    sides: list[Corpus | Iterable[str]], codes: Sequence[str], settings: Settings
) -> list[Corpus]:
    tokenized, tokenization = settings.tokenized, settings.tokenization
    raw = [listed(side) for side in sides if not isinstance(side, Corpus)]
    lines = iter(moses.unescaped("the training text", *raw, tokenized=tokenized))
    return [
        side
        if isinstance(side, Corpus)
        else Corpus.from_lines(next(lines), None if tokenized else language, tokenization)
        for language, side in zip(codes, sides, strict=True)
    ]


def _usable_pairs(
    french: Corpus,
    english: Corpus,
    given: Links | Rows | FilePath | None,
    max_length: int,
    pair: Languages,
) -> tuple[Corpus, Corpus, Links | None]:
    check_sides(french, english, pair)
    usable = (french.lengths > 0) & (english.lengths > 0)
    if not usable.any():
        raise SmtError("no pair has words on both sides; give some parallel text")
    warn_of_long_pairs(french, english, max_length)  # while the pairs have the user's numbers
    links = None if given is None else read_own_links(given, french, english, max_length)
    if skipped := int((~usable).sum()):
        progress.say(f"Skipped {skipped:,} of {len(french):,} pairs, which have an empty side")
        french, english = french.select(usable).compact(), english.select(usable).compact()
        links = links and links.select(usable)
    return french, english, links


def check_sides(french: Sized, english: Sized, pair: Languages) -> None:
    if len(french) != len(english):
        source, target = pair.names
        raise SmtError(f"there are {len(french):,} {source} lines but {len(english):,} {target}")


def tokenization_for(wanted: int | None, texts: Iterable[object]) -> int:
    """The one that is wanted, or that cut the corpora among the texts, or else the newest."""
    own = [text.tokenization for text in texts if isinstance(text, Corpus)]
    given = {each for each in (wanted, *own) if each is not None}
    if len(given) > 1:
        raise SmtError("the corpora and `tokenization` do not agree; cut all the text alike")
    chosen = given.pop() if given else NEWEST
    if not 1 <= chosen <= NEWEST:
        raise SmtError(f"there is no tokenization {chosen}; choose from 1 to {NEWEST}")
    return chosen


def read_own_links(
    given: Links | Rows | FilePath, french: Corpus, english: Corpus, max_length: int
) -> Links:
    """The user's links, less those of pairs with over `max_length` tokens on a side."""
    path: FilePath = "the links"
    if isinstance(given, str | PathLike):
        links = read_links(path := given, french, english)
    else:
        (links := Links.from_pairs(given)).check(french, english)
    pair = row_of_each(links.offsets)
    is_long = np.maximum(french.lengths, english.lengths)[pair] > max_length
    if is_long.all():
        raise InputError(path, f"it links no pair of up to {max_length} tokens; check it")
    # Links made for fewer, coarser tokens all lie in range, but stop short of each pair's end.
    reach_the_end = np.count_nonzero(links.j == french.lengths[pair] - 1)
    if len(links) >= 30 and reach_the_end < 0.3 * np.count_nonzero(np.diff(links.offsets)):
        warn_about(
            path,
            "few links reach the last French token, so they seem made for other tokens; "
            "give the text as it was aligned, with --tokenized",
        )
    return links.where(~is_long)


def read_language_model(given: LanguageModel | FilePath, english: Corpus) -> LanguageModel:
    """The user's model, which should be of text like this lower-cased English."""
    path = "the language model" if isinstance(given, LanguageModel) else given
    lm = given if isinstance(given, LanguageModel) else LanguageModel.read_arpa(given)
    words = lm.vocabulary.words[FIRST_WORD:]
    # A model made for Moses has its escapes, which are undone in the text.
    words = [
        w if w in english.vocabulary or unescape(w) in lm.vocabulary else unescape(w) for w in words
    ]
    lm = replace(lm, vocabulary=Vocabulary(words))
    if sum(word != word.lower() for word in words) > 0.05 * len(words):
        warn_about(path, "n-grams with capitals are left out; make the model from lower-cased text")
    unknown = np.mean(english.in_vocabulary(lm.vocabulary).ids == UNKNOWN)
    if unknown > 0.1:
        problem = f"it lacks {unknown:.0%} of the English tokens; check its language and tokenizer"
        warn_about(path, problem)
    return lm


def with_english(
    aligned: AlignedCorpus, cased: Corpus, extra: Corpus | None, lm: LanguageModel | None
) -> tuple[AlignedCorpus, Corpus, Corpus]:
    """Add the words of more text and of a language model, so that a copied name may be known.

    Return the aligned corpus, and all the English: lower-cased in the same vocabulary, and cased.
    """
    english = aligned.english
    if extra is not None:
        if not len(extra.ids):
            raise SmtError("the extra English has no words; give some text, or leave it out")
        extra = extra.select(extra.lengths > 0)
        english = joined(english, extra.lower())
        cased = joined(cased, extra) if is_cased(extra) else cased
    if lm is not None:
        lowered = Vocabulary(w for w in lm.vocabulary.words[FIRST_WORD:] if w == w.lower())
        english = replace(english, vocabulary=union(english.vocabulary, lowered))
    if english is not aligned.english:
        classes = np.full(len(english.vocabulary), aligned.english_classes[UNKNOWN], np.int32)
        classes[: len(aligned.english_classes)] = aligned.english_classes
        parallel_side = replace(aligned.english, vocabulary=english.vocabulary)
        aligned = replace(aligned, english=parallel_side, english_classes=classes)
    return aligned, english, cased
