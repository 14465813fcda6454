"""What a user may bring to training from elsewhere: links, a language model, more English."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from smt.align import AlignedCorpus, Links, read_links
from smt.base.arrays import row_of_each
from smt.base.errors import InputError, SmtError, warn_about
from smt.formats.moses import unescape
from smt.lm import LanguageModel
from smt.store import FilePath
from smt.text.corpus import FIRST_WORD, UNKNOWN, Corpus, Vocabulary, is_cased, joined, union
from smt.text.tokenize import NEWEST


def tokenization_for(wanted: int | None, texts: Iterable[object], was_cut_before: bool) -> int:
    """The one that is wanted, or that cut the corpora among the texts, or else the newest.

    Tokens, links and ARPA files do not tell theirs, and all that makes them has 1 as its default.
    """
    own = [text.tokenization for text in texts if isinstance(text, Corpus)]
    given = {each for each in (wanted, *own) if each is not None}
    if len(given) > 1:
        raise SmtError("the corpora and `tokenization` do not agree; cut all the text alike")
    chosen = given.pop() if given else 1 if was_cut_before or own else NEWEST
    if not 1 <= chosen <= NEWEST:
        raise SmtError(f"there is no tokenization {chosen}; choose from 1 to {NEWEST}")
    return chosen


def read_own_links(path: FilePath, french: Corpus, english: Corpus, max_length: int) -> Links:
    """A Pharaoh file's links, less those of pairs with over `max_length` tokens on a side."""
    links = read_links(path, french, english)
    pair = row_of_each(links.offsets)
    is_long = np.maximum(french.lengths, english.lengths)[pair] > max_length
    if is_long.all():
        raise InputError(path, f"it links no pair of up to {max_length} tokens; check the file")
    # Links made for fewer, coarser tokens all lie in range, but stop short of each pair's end.
    reach_the_end = np.count_nonzero(links.j == french.lengths[pair] - 1)
    if len(links) >= 30 and reach_the_end < 0.3 * np.count_nonzero(np.diff(links.offsets)):
        warn_about(
            path,
            "few links reach the last French token, so they seem made for other tokens; "
            "give the text as it was aligned, with --tokenized",
        )
    return links.where(~is_long)


def read_language_model(path: FilePath, english: Corpus) -> LanguageModel:
    """An ARPA file's model, which should be of text like this lower-cased English."""
    lm = LanguageModel.read_arpa(path)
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
