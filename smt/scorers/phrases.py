"""What the phrase table says of a pair (Koehn et al. 2003), and how often it was seen."""

from math import log
from typing import Annotated, NamedTuple

from smt.base.arrays import Floats, Ints
from smt.base.kernel import inline
from smt.base.records import Rows, zeros
from smt.channel.lexicon import Lexicon
from smt.phrases.table import COUNT_OF_CODE, PhraseTable, lexical_weights, phrase_probabilities
from smt.search.records import NOTHING, Option
from smt.search.scorer import Parts, Scorer, Weights

# The first four are the logarithms of p(f|e), p(e|f), lex(f|e) and lex(e|f).
SEEN_ONCE, SEEN_TWICE, SEEN_FEW, UNLINKED_FRENCH, UNLINKED_ENGLISH, PHRASES = range(4, 10)


class Memo:
    """Common phrases come up again and again, and their lexical weights take many look-ups."""

    pair: int  # from 1
    log_p: Annotated[Floats, "4f4"]


class PhrasePairs(NamedTuple):
    table: PhraseTable
    lexicon: Lexicon
    scratch: Rows[Memo]

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "PhrasePairs":
        return cls(parts[PhraseTable], parts[Lexicon], zeros(Memo, 1 << 16))

    @inline
    def prepare(self, french: Ints, option: Option, h: Floats) -> None:
        table, pair, unlinked = self.table, option.pair, option.covers
        if pair == NOTHING:
            return
        memo = self.scratch[pair & (len(self.scratch) - 1)]
        if memo.pair != pair + 1:
            words = slice(table.first_english[pair], table.first_english[pair + 1])
            f, e = french[option.start : option.end], table.english[words]
            f_e, e_f = phrase_probabilities(table, option.node, pair)
            memo.pair, memo.log_p[0], memo.log_p[1] = pair + 1, log(f_e), log(e_f)
            f_e, e_f = lexical_weights(self.lexicon, f, e, table.linked[words])
            memo.log_p[2], memo.log_p[3] = log(f_e), log(e_f)
        for m in range(4):
            h[m] = memo.log_p[m]
        count = COUNT_OF_CODE[table.pair_count[pair]]
        if count <= 5:
            h[min(SEEN_ONCE + int(count) - 1, SEEN_FEW)] = 1
        for i in range(option.length):
            h[UNLINKED_ENGLISH] += option.linked[i] == 0
            unlinked &= ~option.linked[i]
        for k in range(option.size):
            h[UNLINKED_FRENCH] += (unlinked >> k) & 1
        h[PHRASES] = 1


_WEIGHTS = {"phrase_f_e": 0.25, "phrase_e_f": 0.15, "lex_f_e": 0.2, "lex_e_f": 0.1}
_WEIGHTS |= {"seen_once": -0.6, "seen_twice": -0.15, "seen_few": 0.05}
_WEIGHTS |= {"unlinked_french": 0.3, "unlinked_english": 0.25, "phrases": 0.55}
_MEANINGS = dict.fromkeys(["phrase_f_e", "phrase_e_f"], "phrase probability")
_MEANINGS |= dict.fromkeys(["lex_f_e", "lex_e_f"], "word-for-word match")
_MEANINGS |= dict.fromkeys(["seen_once", "seen_twice", "seen_few"], "times seen")
_MEANINGS |= dict.fromkeys(["unlinked_french", "unlinked_english"], "unlinked words")
_MEANINGS |= {"phrases": "number of phrases"}
SCORER = Scorer(PhrasePairs, best=_WEIGHTS, needs=[PhraseTable, Lexicon], meanings=_MEANINGS)
