"""Swap the nouns of NOUN de NOUN where English would (Berger et al. 1996, 5.3)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from smt.align.links import NULL, AlignedCorpus
from smt.base.arrays import Bools, Bytes, Floats, Longs
from smt.base.errors import listed
from smt.base.priors import VARIANCES
from smt.channel.domain import Domain, Sample
from smt.french.context import ATTRIBUTES, CommonWords, check_tags
from smt.french.decision import BIAS, Decision, Examples, Preset, Recipe, recipe_for
from smt.french.treebank import TAGS
from smt.maxent.templates import Attributes
from smt.store import Arrays, Part, nested
from smt.text.corpus import Corpus

DE = ("de", "d'")
_NOUN = TAGS.index("NOUN")

# The left noun is at offset 0, `de` at 1 and the right noun at 2.
_PAPER = (BIAS, "spelling[0]", "spelling[2]", "spelling[0] spelling[2]")
_RICHER = (
    *("class[0]", "class[2]", "class[0] class[2]", "word[0] class[2]", "class[0] word[2]"),
    *("stem[0]", "stem[2]", "stem[0] stem[2]", "suffix[0]", "suffix[2]"),
    *("ending[0] ending[2]", "word[0] ending[2]"),
    *("word[-2]", "word[-1]", "word[3]", "word[4]", "class[-1]", "class[3]"),
    *("tag[-2] tag[-1]", "tag[3] tag[4]", "word[-1] word[0]", "word[2] word[3]"),
    *("word[0] tag[3]", "word[2] tag[3]", "word[-1] word[0] word[2]", "word[0] word[2] word[3]"),
)
RECIPES = {
    "paper": Recipe(_PAPER, 10_000, min_count=1, sigma2=2.0, max_features=9000, select=True),
    "best": Recipe(
        _PAPER + _RICHER, 500_000, min_count=2, sigma2=0.3, max_features=50_000, method="adagrad"
    ),
}
_SPELLING = {
    "spelling": str,
    "stem": lambda word: word.rstrip("sx"),
    "suffix": lambda word: word.rstrip("sx")[-4:],
    "ending": lambda word: word[-2:],
}
_COMMON_WORDS = 30_000


def find_phrases(french: Corpus, tags: Bytes) -> Longs:
    """The token index of the left noun of every NOUN de NOUN in a lower-cased corpus."""
    check_tags(french.ids, tags)
    is_de = np.zeros(len(french.vocabulary), np.bool_)
    is_de[[french.vocabulary.id(word) for word in DE if word in french.vocabulary]] = True
    left = np.flatnonzero((tags[:-2] == _NOUN) & is_de[french.ids[1:-1]] & (tags[2:] == _NOUN))
    return left[left + 2 < french.offsets[np.searchsorted(french.offsets, left, "right")]]


def find_interchanges(aligned: AlignedCorpus, tags: Bytes) -> tuple[Longs, Bools]:
    """The phrases whose nouns align to two English words, and whether those are interchanged."""
    left = find_phrases(aligned.french, tags)
    first, second = aligned.a[left], aligned.a[left + 2]
    telling = (first != NULL) & (second != NULL) & (first != second)
    return left[telling], (first > second)[telling]


def swapped_order(length: int, candidates: Iterable[tuple[int, float]]) -> list[int]:
    """The paper's hard swap: a sentence's positions once each likely interchange is made.

    Where p(interchange) > 1/2, the nouns change places and `de` is dropped. Phrases that share a
    noun are reversed together, so `A de B de C` with both interchanges is `C B A`.
    """
    swaps = {left for left, p in candidates if p > 0.5}
    order: list[int] = []
    start = 0
    while start < length:
        end = start
        while end in swaps:
            end += 2
        order += range(end, start - 1, -2)
        start = end + 1
    return order


@dataclass(frozen=True, eq=False)
class Reorderer:
    """p(interchange|x) for NOUN de NOUN phrases in lower-cased, tagged French."""

    words: CommonWords
    decision: Decision

    @classmethod
    def train(
        cls,
        aligned: AlignedCorpus,
        tags: Bytes,
        seed: int = 0,
        preset: Preset = "best",
        max_events: int | None = None,
        *,
        max_features: int | None = None,
        method: str | None = None,
    ) -> "Reorderer":
        """Learn from a random sample of the phrases, labelled by the Viterbi alignments.

        `paper` selects among the left noun, the right noun and the pair, on 10,000 events. `best`
        adds classes, suffixes and the words around the phrase, on up to 500,000. `method`, "lbfgs"
        or "iis", replaces the preset's solver.
        """
        recipe = recipe_for(RECIPES, preset, max_events, max_features, method)
        left, answers = find_interchanges(aligned, tags)
        sample = np.sort(np.random.default_rng(seed).permutation(len(left))[: recipe.max_events])
        words = CommonWords.of(aligned, _COMMON_WORDS if preset == "best" else 0)
        examples = Examples(_describe(words, aligned.french, tags), left[sample], answers[sample])
        return cls(words, Decision.train(recipe, examples, seed))

    def adapted(self, field: Domain) -> "Reorderer":
        def examples(sample: Sample) -> Examples:
            text = _describe(self.words, sample.aligned.french.compact(), sample.tags)
            return Examples(text, *find_interchanges(sample.aligned, sample.tags))

        text, dev = examples(field.text), examples(field.dev)
        if not (len(text.positions) and self.n_features):
            return self
        fitted = cache(lambda sigma2: self.decision.adapted(text, sigma2))
        sigma2 = field.priors.climb(
            "reorderer variance", 0.1, VARIANCES, lambda each: fitted(each).log_likelihood(dev)
        )
        return Reorderer(self.words, fitted(sigma2))

    @property
    def n_features(self) -> int:
        return len(self.decision)

    def probabilities(self, french: Corpus, tags: Bytes, phrases: Longs) -> Floats:
        """p(interchange|x) for phrases of a corpus, each given by the index of its left noun."""
        return np.exp(self.decision.log_probabilities(_describe(self.words, french, tags), phrases))

    def candidates(self, words: Sequence[str], tags: Bytes) -> list[tuple[int, float]]:
        """The left noun's position and p(interchange|x) for each phrase of one sentence."""
        french = Corpus.from_tokens([listed(words, "tokens")])
        phrases = find_phrases(french, tags)
        if not len(phrases):
            return []
        p = self.probabilities(french, tags, phrases)
        return list(zip(phrases.tolist(), p.tolist(), strict=True))

    def to_arrays(self) -> Arrays:
        return {**nested("common", self.words.to_arrays()), **self.decision.to_arrays()}

    @classmethod
    def from_part(cls, part: Part) -> "Reorderer":
        words = CommonWords.from_part(part.child("common"))
        return cls(words, Decision.from_part(part, [*ATTRIBUTES, *_SPELLING]))


def _describe(words: CommonWords, french: Corpus, tags: Bytes) -> Attributes:
    ids = french.vocabulary.ids_in(words.vocabulary)[french.ids]
    text = words.describe(ids, french.offsets, tags)
    text.columns |= Attributes.of_words(french, _SPELLING).columns
    return text
