"""Run the model of sense before the search: score each word's senses, and offer its glosses."""

from collections.abc import Sequence
from math import log

import numpy as np

from smt.base.arrays import Array, Bytes, Longs, rank_in_runs, row_of_each
from smt.base.records import zeros
from smt.channel.lexicon import Lexicon
from smt.french.lefff import Word
from smt.french.verb_groups import is_tense
from smt.inflection.model import Inflector
from smt.inflection.paradigms import BASE, PARTICIPLE, PAST, WITH_ING, WITH_S
from smt.scorers.sense import CONTEXT, ROWS, WordSenses, gloss_key
from smt.search.constraints import Constraint, Rendering
from smt.search.derivation import Derivation
from smt.search.records import MAX_WORDS
from smt.senses.features import NO_CLUE, SHORT
from smt.senses.model import CATEGORIES, Senses, head_of
from smt.senses.table import ADVERB, CORPUS, LONG_GLOSS, NOUN, SOURCE, VERB, Text, lemma_hashes
from smt.text.corpus import UNKNOWN
from smt.text.tokenize import tokenize
from smt.translate.models import Models
from smt.translate.source import FEW_LINKS, SourceSentence

_SENSE_ROWS = 20  # the rest are for glosses
_OTHERS = log(10)  # OTHER stands for many words, which share its probability
_LEAST_OFFERED = log(0.04)
_WELL_LINKED = 20  # with more links, a sense is among the models' options already
_NOISE = 0.15  # nats of context that synonyms differ by. The language model chooses among them
_JOINED = 0.4  # off a gloss's cost for each further word of a term, which phrases get a bonus for
_STRAY = 0.05  # of a word's links
_LEAST_TRUST = 0.08  # in the probabilities of a word with many links
_LIGHT = 3e-4, 500  # a verb or an adverb with this share and so many links means little
_SLOTS = {"participle": PARTICIPLE, "gerund": WITH_ING}
_SLOTS |= dict.fromkeys(["‹perfect›", "‹perfect-s›", "‹past›", "‹imperfect›"], PAST)
_SLOTS |= {"‹present-s›": WITH_S, "p": WITH_S}


def deciding_word(models: Models, source: SourceSentence, found: Derivation, s: int) -> str | None:
    """The French word that spoke most for the senses in step s of a derivation."""
    start, end, own, rule = found.steps[s]
    english, clues = models.english.encode(map(str.lower, found.english)).tolist(), []
    for j in [start] if rule else range(start, end):
        word = source.sentence.columns["Sense"][j]
        # The row that scores it is its gloss's, or that of the word's likeliest linked sense.
        linked = [english[i] for k, i in found.links if k == j and i in own]
        keys = models[Senses].lemmas[word["category"], linked].tolist()
        if rule:
            keys = [gloss_key(end - start, english[own.start : own.stop])]
        rows = [r for r in range(0 if rule else 1, word["size"]) if word["key"][r] in keys]
        clues += [(word["scores"][r, CONTEXT], word["clue"][r]) for r in rows[:1]]
    _, unit = max(clues, default=(0, NO_CLUE))
    return None if unit == NO_CLUE else source.tokens[source.units[unit][0]]


class SenseChooser:
    def __init__(self, models: Models, lexicon: Lexicon) -> None:
        self.models, self.lexicon, self.n_tokens = models, lexicon, models.english_counts.sum()
        self.paradigms = models[Inflector].paradigms if "inflector" in models.folder else None

    def choose(
        self, words: Sequence[Word], tags: Bytes, offsets: Longs
    ) -> tuple[Array, list[list[Constraint]]]:
        """The scorer's column for the units of some sentences, and each sentence's glosses."""
        senses = self.models[Senses]
        text, table = Text(lemma_hashes(words), senses.kinds[tags], offsets), senses.table
        matches, found, log_p, context = senses.predict(text)
        ids = self.models.french.encode(word.text.lower() for word in words)
        match = row_of_each(found.offsets)
        start, source = matches.start[match], table.traits[SOURCE, found.sense]
        english, is_open = table.english[found.sense], ~senses.settled[ids[start]]
        is_other = np.arange(len(match)) == found.offsets[match]
        is_word = matches.end[match] == start + 1
        clue = np.maximum(found.clue - offsets[matches.sentence[match]], NO_CLUE)
        # The other models know the common words, and the idioms that they are in.
        links, _, share = self.lexicon.french_totals[ids[start]].T
        trust = _LEAST_TRUST + (1 - _LEAST_TRUST) * _WELL_LINKED / (_WELL_LINKED + links)
        is_light = (matches.kind[match] != NOUN) & (share > _LIGHT[0]) & (links > _LIGHT[1])
        listed = found.share * ~is_other
        usual = (np.bincount(match, listed * context) / (np.bincount(match, listed) + 1e-9))[match]
        context = np.where(is_other | is_light, 0, context - usual)
        context -= context.clip(-_NOISE, _NOISE)
        # A stray link that fits is chance. A noun's attested gloss that fits a few words is not.
        is_stray = (source == CORPUS) & (found.share < _STRAY)
        is_sound = (source > CORPUS) & (found.share > 0) & (matches.kind[match] == NOUN)
        brevity = np.minimum(SHORT / np.bincount(matches.sentence)[matches.sentence[match]], 1)
        context += np.maximum(context, 0) * (is_sound * brevity**2 - is_stray)
        scores = np.stack([trust * (log_p - _OTHERS * is_other), context], axis=1)

        column, order = zeros(WordSenses, len(words)), np.lexsort((-log_p, ~is_other, match))
        rows = order[(is_word & is_open & (is_other | (english != UNKNOWN)))[order]]
        rows = rows[rank_in_runs(start[rows]) < _SENSE_ROWS]
        at = start[rows], rank_in_runs(start[rows])
        column["size"] = np.bincount(start[rows], minlength=len(words))
        column["category"] = np.minimum(text.kinds, len(CATEGORIES) - 1)
        column["key"][at], column["clue"][at] = english[rows], clue[rows]
        column["scores"][..., :2][at] = scores[rows]
        # `Thank` is not all of `thank you`, and no other scorer minds a lost adverb.
        is_glossed = np.bincount(match, source > CORPUS)[match] > 0
        is_adverb = is_other & is_glossed & (matches.kind[match] == ADVERB)
        is_part = source == LONG_GLOSS
        for r in np.flatnonzero(is_part & is_word & (matches.kind[match] == ADVERB)):
            # Nor is `that` all of `that is`, though the corpus links that word alone.
            rivals = slice(*found.offsets[match[r] : match[r] + 2])
            pieces = self.models.english.encode(" ".join(senses.glosses(found.sense[r])).split())
            is_piece = (english[rivals, None] == pieces).any(axis=1)
            is_part[rivals] |= is_piece & (source[rivals] == CORPUS)
        column["fewest"][at] = (~is_light * (2 * is_part + is_adverb))[rows]

        # A gloss is offered if the models may lack it, or if the sentence speaks for a rare one.
        is_new = table.counts[found.sense] < _WELL_LINKED
        is_due = is_new & (links < 10 * _WELL_LINKED) | (context > 0) & (found.share < 0.2)
        is_wanted = np.where(is_word, (links <= FEW_LINKS) | is_due, is_new | is_due)
        is_gloss = (source > CORPUS) & is_open & (log_p > _LEAST_OFFERED)
        # A gloss is not charged for its rarity, so likelier ones must compete on the same terms.
        is_guess = is_gloss & is_wanted & is_new & is_word & (context <= 0)
        least = np.minimum.reduceat(np.where(is_guess, log_p, 0), found.offsets[:-1])[match]
        is_offered = is_gloss & (is_wanted | (log_p > least))
        offers: list[list[Constraint]] = [[] for _ in offsets[1:]]
        for r in order[is_offered[order]].tolist():
            j, end, s = start[r], matches.end[match[r]], matches.sentence[match[r]]
            word, renderings = column[j], []
            cost = 1 - _JOINED * (end - j - 1) * (text.kinds[j] == NOUN)
            for gloss in senses.glosses(found.sense[r]):
                own = self._inflected(gloss, words, j, text.kinds[j])
                known = self.models.english.encode(map(str.lower, own[-MAX_WORDS:]))
                # To the search all unknown words are alike, so only the likeliest is offered.
                key = gloss_key(end - j, known.tolist())
                if key not in word["key"] and word["size"] < ROWS:
                    k, word["size"] = word["size"], word["size"] + 1
                    word["key"][k], word["clue"][k] = key, clue[r]
                    word["scores"][k] = *scores[r], cost, log_p[r], self._rarity(known)
                    renderings.append(Rendering(own, printed=None if gloss.islower() else ()))
            if renderings:
                positions = range(j - offsets[s], end - offsets[s])
                offers[s].append(Constraint("gloss", positions, tuple(renderings)))
        return column, offers

    def _rarity(self, english: Array) -> float:
        """-ln p(e) of the rarest word. The language model charges for it, as the sense has done."""
        counts = self.models.english_counts
        return log(self.n_tokens / (counts[english].min() + 0.5))

    def _inflected(self, gloss: str, words: Sequence[Word], j: int, kind: int) -> tuple[str, ...]:
        """In the form that the French calls for. Synthesis has the last word on it."""
        english = tokenize(gloss, self.models.target.code, self.models.folder.tokenization)
        if self.paradigms and english and kind in (NOUN, VERB):
            tense = words[j - 1].text if j and is_tense(words[j - 1]) else words[j].tense
            slot = _SLOTS.get(tense if kind == VERB else words[j].number, BASE)
            found = self.paradigms.find(english[head := head_of(english, kind)], CATEGORIES[kind])
            if found and slot != BASE and BASE in found[1]:
                english[head] = found[0].forms[slot] or english[head]
        return tuple(english)
