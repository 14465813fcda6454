"""Use a memory's phrases in new sentences. They are extracted on demand, so nothing is trained.

Each phrase pair is offered to the search. As in a cache model (Bertoldi et al. 2013), a feature
also rewards every option that holds one, in proportion to p(e|f) = c(f,e) / (c(f) + 1).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.languages.record import Polarity, Rules
from smt.search.constraints import Constraint, Rendering, Rule
from smt.search.records import MAX_WORDS
from smt.text.segment import anchors
from smt.translate.memory.links import CONTENT, LinkedPair, tagged
from smt.translate.models import Models
from smt.translate.plugins import Plugins
from smt.translate.source import SourceSentence

FEATURE = "learned"
# These were chosen on matos-earth's development set.
_REWARDS = 1.0, 0.5, 0.5, 0.1, 0.1, 0.1  # by a phrase's French words
_NO_CONTENT = 0.2  # the share of that for function words
_TERM = 20.0  # for a noun phrase with one translation. A corrected term should be used
_PER_WORD = -0.5  # an offer has no phrase probabilities to pay, so it pays this
_PER_RARE_WORD, _RARE = 1.0, 5  # and is repaid what the language model charges for a new word

Words = tuple[str, ...]
Phrases = list[tuple[Words, Words]]  # the English is empty where the links give the French none


@dataclass(frozen=True)
class Learned(Constraint):
    ids: Sequence[int] = ()  # of its English
    reward: float = 0.0  # for any option that covers its French and has its English
    own_score: float = 0.0  # for its own option


@dataclass
class LearnedScorer:
    """The search's features from Python: those of the user's scorers, and then this one."""

    plugins: Plugins
    names: list[str]

    def values(self, source: SourceSentence, options: Array, rules: Sequence[Rule]) -> Doubles:
        own = [each.own_score if isinstance(each, Learned) else 0.0 for each, _ in rules]
        h = np.array([*own, 0.0])[options["fixed"]]  # the models' options have −1
        starts, ends = options["start"].copy(), options["end"].copy()
        is_word = np.arange(MAX_WORDS) < options["length"][:, None]
        english = np.where(is_word, options["english"], -1)
        for each in learned_in(source):
            rows = np.flatnonzero((starts <= each.start) & (each.end <= ends))
            h[rows] += each.reward * (english[rows, :, None] == each.ids).any(axis=1).all(axis=1)
        return np.column_stack([self.plugins.values(source, options, rules), h])


def learned_in(source: SourceSentence) -> list[Learned]:
    return [each for each in source.constraints if isinstance(each, Learned)]


def extracted(pair: LinkedPair, target: Rules) -> Phrases:
    """The English of each run of French tokens, if no link leaves the two (Koehn et al. 2003)."""
    english = list(pair.english.tokens)
    for i, word in enumerate(english):  # capitals that are not the word's own
        if pair.english.in_capitals or (i == 0 and word.istitle()):
            english[i] = word.lower()
    # Marks, figures and negations are left to the rules, which check them.
    is_plain = [
        word in ("-", "'s")
        or (word[0].isalpha() and not target.polarity(word.lower()) & Polarity.NOT)
        for word in english
    ]
    of_french = [np.flatnonzero(row).tolist() for row in pair.links]
    of_english = [np.flatnonzero(column).tolist() for column in pair.links.T]
    lost, found = {t for t in tagged(pair.french, CONTENT) if not of_french[t]}, []
    for french, words in _runs(pair.french):
        own = [i for j in french for i in of_french[j]]
        is_linked = of_french[french[-1]] and lost.isdisjoint(french)
        span = range(min(own), max(own) + 1) if is_linked else range(0)
        is_phrase = len(span) <= MAX_WORDS and all(
            is_plain[i] and all(j in french for j in of_english[i]) for i in span
        )
        found.append((words, tuple(english[i] for i in span if is_phrase)))
    return found


def offered(source: SourceSentence, pairs: Iterable[Phrases], models: Models) -> Iterator[Learned]:
    """For each run of the sentence's tokens, the English that these pairs give it."""
    runs = list(_runs(source))
    seen = {words: Counter[Words]() for _, words in runs}
    for words, english in (each for own in pairs for each in own if each[0] in seen):
        seen[words][english] += 1
    ruled = (c for c in source.constraints if c.polarity or (c.fixes_english and c.kind != "name"))
    taken = {j for each in ruled for j in each.positions}
    walls = {wall for each in source.constraints for wall in each.walls}
    words_of, line = defaultdict(list), source.line
    for j in range(len(source.words)):
        words_of[source.tokens_of([j])[0]].append(j)
    for tokens, words in runs:
        if not (seen[words] and (own := sorted(j for t in tokens for j in words_of[t]))):
            continue
        positions = range(own[0], own[-1] + 1)
        inside = range(line.places[tokens[0]][0] + 1, line.places[tokens[-1]][1])
        is_cut = walls.intersection(own[1:]) or any(a.start in inside for a in anchors(line.raw))
        if is_cut or len(positions) > len(own) or taken.intersection(own):
            continue
        yield from _learned(positions, [source.readings[j].tag for j in own], seen[words], models)


def _learned(
    positions: range, tags: list[str], counts: Counter[Words], models: Models
) -> Iterator[Learned]:
    has_content = any(tag in CONTENT for tag in tags)
    is_noun_phrase = tags[0] == "NOUN" and tags[-1] in ("NOUN", "ADJ")
    is_term = is_noun_phrase and len(counts) == 1 < counts.total()
    reward = _REWARDS[min(len(tags), len(_REWARDS)) - 1] * (1 if has_content else _NO_CONTENT)
    for english in filter(None, counts):
        ids = models.english.encode(map(str.lower, english))
        p = counts[english] / (counts.total() + 1)
        printed = None if " ".join(english).islower() and not is_term else ()
        rendering = Rendering(english, printed, is_option=has_content and p >= 0.4)
        n_rare = int((models.english_counts[ids] < _RARE).sum())
        cost = _PER_WORD * len(tags) + _PER_RARE_WORD * n_rare
        gain = p * (_TERM if is_term else reward)
        if counts[english] < 2 and not n_rare:
            continue  # one old pair is too little to set against the model
        yield Learned(
            FEATURE, positions, (rendering,), ids=ids.tolist(), reward=gain, own_score=cost
        )


def _runs(source: SourceSentence) -> Iterator[tuple[range, Words]]:
    """Each run of tokens, with a sign on its verbs: `l'Est` learns nothing from `il l'est`."""
    verbs = set(tagged(source, ("VERB", "AUX")))
    tokens = [token.lower() + " verb" * (t in verbs) for t, token in enumerate(source.tokens)]
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + len(_REWARDS), len(tokens)) + 1):
            yield range(start, end), tuple(tokens[start:end])
