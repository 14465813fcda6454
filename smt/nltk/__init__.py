"""Conversions to and from `nltk.translate`, whose `words` are French and `mots` English."""

from collections.abc import Iterable
from math import log
from typing import Any

from smt.align.links import Links, Rows
from smt.phrases.table import MAX_FRENCH, ROOT, PhraseTable, child, phrase_probabilities
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.corpus import Corpus, Sentences, as_corpus
from smt.translate.models import Models

__all__ = ["from_aligned_sents", "from_phrase_table", "to_aligned_sents", "to_phrase_table"]


def from_aligned_sents(sentences: Iterable[Any]) -> tuple[Corpus, Corpus, Links]:
    """The French, the English and the links of some `AlignedSent`s."""
    pairs = list(sentences)
    french, english = as_corpus(s.words for s in pairs), as_corpus(s.mots for s in pairs)
    return french, english, Links.from_pairs(s.alignment for s in pairs)


def to_aligned_sents(
    french: Sentences, english: Sentences, links: Links | Rows | None = None
) -> list[Any]:
    """An `AlignedSent` for each pair."""
    from nltk.translate import AlignedSent, Alignment

    french, english = as_corpus(french), as_corpus(english)
    links = Links.from_pairs([()] * len(french) if links is None else links)
    links.check(french, english)
    pairs = enumerate(zip(french.sentences(), english.sentences(), strict=True))
    return [AlignedSent(f, e, Alignment(links[s])) for s, (f, e) in pairs]


def to_phrase_table(french: Sentences, model: FilePath | None = None) -> Any:
    """NLTK's `PhraseTable` of a model's phrases that occur in this text, with ln p(e|f)."""
    import nltk.translate

    models = Models(ModelFolder(BUNDLED if model is None else model))
    table, theirs = models[PhraseTable], nltk.translate.PhraseTable()
    phrases: dict[tuple[str, ...], int] = {}
    for words in as_corpus(french).sentences():
        for start in range(len(words)):
            node = ROOT
            for stop, word in enumerate(words[start : start + MAX_FRENCH], start + 1):
                if (node := child(table, node, models.french.id(word.lower()))) < 0:
                    break
                phrases[tuple(words[start:stop])] = node
    for phrase, node in phrases.items():
        for pair in range(table.first_pair[node], table.first_pair[node + 1]):
            ids = table.english[table.first_english[pair] : table.first_english[pair + 1]]
            _, p = phrase_probabilities(table, node, pair)
            theirs.add(phrase, tuple(models.english.decode(ids)), log(p))
    return theirs


def from_phrase_table(table: Any) -> dict[str, str]:
    """Each French phrase of NLTK's `PhraseTable` with its likeliest English, as a glossary."""
    best = ((f, table.translations_for(f)[0].trg_phrase) for f in table.src_phrases)
    return {" ".join(f): " ".join(e) for f, e in best if e}
