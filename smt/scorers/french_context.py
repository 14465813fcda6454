"""The mirror of the word models: how likely each French word's English is in its context."""

from smt.base.kernel import inline
from smt.phrases.context import ContextTables, extend_key
from smt.search.features import FRENCH_CONTEXT, FRENCH_OTHER, FRENCH_WORD
from smt.search.records import Record, Sentence


@inline
def prepare(tables: ContextTables, sentence: Sentence, option: Record) -> None:
    """Charge ln p(y|f) and ln p(y|f,x) − ln p(y|f) apart, so that tuning can weigh the context."""
    for k in range(option.end - option.start):
        j = option.start + k
        first = tables.first_outcome[sentence.french[j]]
        other = tables.first_outcome[sentence.french[j] + 1] - first - 1
        if other < 0:
            continue
        key = 0
        for i in range(option.length):
            if (option.linked[i] >> k) & 1:
                key = extend_key(key, option.english[i])
        y = 0
        while y < other and tables.outcome_key[first + y] != key:
            y += 1
        option.features[FRENCH_CONTEXT] += sentence.outcomes[j, y] - tables.base[first + y]
        option.features[FRENCH_WORD] += tables.base[first + y]
        option.features[FRENCH_OTHER] += y == other
