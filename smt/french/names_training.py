"""Train the model of names, and adapt it to a domain.

The aligned text gives the answers: a word is copied if it stands in its English, and translated if
it has a link instead. A word's record of those answers is the best evidence, but most names of
another domain have none. So in training a word has only its record from the text before it, and
gives most of its examples while it is still new. The model then learns what to do with Petit from
the first time that it met Côté.
"""

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Array, Bools, Bytes, Longs, rank_in_runs, row_of_each, take_rows
from smt.channel.domain import Domain
from smt.channel.lexicon_training import linked_tokens
from smt.french.context import check_tags
from smt.french.decision_training import (
    BIAS,
    DecisionSettings,
    Examples,
    train_decision,
)
from smt.french.names import ACRONYM, LEVELS, LOWER, USES, Names, describe, uses_of
from smt.text.corpus import FIRST_WORD, Corpus, Vocabulary, union

_AROUND = (
    *("", "word[-1]", "word[1]", "word[-2] word[-1]", "word[1] word[2]", "word[-1] word[1]"),
    *("tag[0]", "tag[-1]", "tag[1]", "tag[-1] tag[0] tag[1]", "tag[1] tag[2]", "tag[-2] tag[-1]"),
    *("kind[-1]", "kind[1]", "kind[-1] kind[1]", "kind[-2] kind[-1]", "kind[1] kind[2]"),
)
TEMPLATES = (
    BIAS,
    *(f"{own}[0] {around}".strip() for own in ("use", "kind") for around in _AROUND),
    *("use[0] own[0]", "use[0] inside[0]", "use[0] opening[0]", "use[0] lower[0]"),
    *("use[0] own[0] frequency[0]", "use[0] inside[0] frequency[0]", "use[0] own[0] tag[0]"),
    *("own[-1] own[0]", "own[0] own[1]", "kind[0] case[0]", "kind[0] length[0]"),
    *("kind[0] ending[0]", "kind[0] suffix[0]", "kind[0] accent[0]"),
)
SETTINGS = DecisionSettings(
    TEMPLATES, 400_000, min_count=10, sigma2=0.15, max_features=10_000, method="adagrad"
)
_STRETCHES = 32  # a name recurs within a debate, so a record holds only earlier stretches of text
_EXAMPLES = 4  # a word's n-th use is an example with probability _EXAMPLES / n
_FEWEST = 100  # examples of each answer
_DOMAIN_WEIGHT = 2  # of an answer in adaptation
_DOMAIN_ACRONYMS = 8  # times that: within one domain, an acronym has one meaning


def train_names(aligned: AlignedCorpus, cased: Corpus, tags: Bytes, seed: int = 0) -> Names:
    """`cased` is the aligned French as it was written."""
    french, uses = aligned.french, uses_of(cased)
    check_tags(french.ids, tags)
    is_labelled, is_copied = _answers(aligned)
    cell = (2 * uses + is_copied).astype(np.uint8)
    records = _levels(_tally(french.ids[is_labelled], cell[is_labelled], len(french.vocabulary)))

    capitals = np.flatnonzero(uses != LOWER)
    capitals = capitals[np.argsort(french.ids[capitals], kind="stable")]
    words, counts = french.ids[capitals], is_labelled[capitals]
    earlier = _earlier(words, capitals * _STRETCHES // len(uses), cell[capitals], counts)
    earlier[:, LOWER] = records[words, LOWER]

    examples = _sample(capitals[counts], (words * len(USES) + uses[capitals])[counts], seed)
    if np.bincount(is_copied[examples], minlength=2).min() < _FEWEST:
        examples = examples[:0]
    sentences = np.unique(np.searchsorted(french.offsets, examples, "right") - 1)
    tokens, _ = take_rows(french.offsets, sentences)
    seen, is_kept = records[french.ids[tokens]], np.isin(capitals, tokens)
    seen[np.searchsorted(tokens, capitals[is_kept])] = earlier[is_kept]
    text = describe(cased.select(sentences), tags[tokens], uses[tokens], seen)
    found = Examples(text, np.searchsorted(tokens, examples), is_copied[examples])

    # In alphabetical order the words pack best.
    known = np.flatnonzero(records.any(axis=(1, 2))).tolist() if len(examples) else []
    known.sort(key=french.vocabulary.words.__getitem__)
    vocabulary = Vocabulary(french.vocabulary.words[w] for w in known)
    records = np.concatenate([np.zeros_like(records[:FIRST_WORD]), records[known]])
    return Names(vocabulary, records, train_decision(SETTINGS, found, seed))


def adapt_names(names: Names, domain: Domain) -> Names:
    """The same model, with the domain's answers added to the words' records."""
    aligned = domain.text.aligned
    if not (len(aligned) and len(names.decision)):
        return names
    (is_labelled, is_copied), french = _answers(aligned), aligned.french
    vocabulary = union(names.vocabulary, french.compact().vocabulary)
    cell = (2 * uses_of(domain.text.cased_french) + is_copied).astype(np.uint8)
    counts = _tally(
        french.in_vocabulary(vocabulary).ids[is_labelled], cell[is_labelled], len(vocabulary)
    )
    counts *= _DOMAIN_WEIGHT
    counts[:, ACRONYM] *= _DOMAIN_ACRONYMS
    counts[: len(names.records)] += (3 << names.records.astype(np.int64)) // 4  # mid-level
    return Names(vocabulary, _levels(counts).clip(max=LEVELS - 1), names.decision)


def _answers(aligned: AlignedCorpus) -> tuple[Bools, Bools]:
    """For each French token, whether it is linked or copied, and whether it is copied."""
    french, english = aligned.french, aligned.english
    # The 's of McDonald's is a token of its own only in English.
    same = english.vocabulary.encode(word.removesuffix("'s") for word in french.vocabulary.words)
    wanted = row_of_each(french.offsets).astype(np.int64) << 32 | same[french.ids]
    present = np.sort(row_of_each(english.offsets).astype(np.int64) << 32 | english.ids)
    is_copied = present.take(np.searchsorted(present, wanted), mode="clip") == wanted
    is_labelled = is_copied.copy()
    is_labelled[linked_tokens(aligned)[0]] = True
    return is_labelled, is_copied


def _tally(rows: Array, cells: Bytes, n_rows: int) -> Longs:
    size = 2 * len(USES)
    counts = np.bincount(rows.astype(np.int64) * size + cells, minlength=n_rows * size)
    return counts.reshape(n_rows, len(USES), 2)


def _levels(counts: Longs) -> Bytes:
    return np.frexp(counts)[1].astype(np.uint8)


def _earlier(words: Array, stretches: Array, cells: Bytes, counts: Bools) -> Bytes:
    """Each token's record from the stretches before its own. The tokens are sorted by word."""
    keys, row = np.unique(words.astype(np.int64) * _STRETCHES + stretches, return_inverse=True)
    tally = _tally(row[counts], cells[counts], len(keys))
    before = np.cumsum(tally, axis=0) - tally
    return _levels(before - before[np.arange(len(keys)) - rank_in_runs(keys // _STRETCHES)])[row]


def _sample(tokens: Longs, groups: Array, seed: int) -> Longs:
    order, chance = np.argsort(groups, kind="stable"), np.random.default_rng(seed)
    is_taken = chance.random(len(order)) * (rank_in_runs(groups[order]) + 1) < _EXAMPLES
    return np.sort(chance.permutation(tokens[order[is_taken]])[: SETTINGS.max_events])
