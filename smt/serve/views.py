"""What the page shows of a translation and of its explanation, as JSON."""

from typing import Any

from smt.explain.explanation import Explanation
from smt.explain.review import is_doubtful, pieces
from smt.text.detokenize import detokenize
from smt.text.segment import anchors
from smt.translate.translation import Translation


def sentence(source: str, t: Translation, before: str) -> dict[str, Any]:
    """Without a confidence model, the doubtful words are those linked to unknown French."""
    unknown = {i for j, i in t.links if t.french[j] in t.unknown}
    words = [
        {
            "before": gap,
            "text": word,
            "position": i,
            "confidence": t.word_confidence[i] if t.word_confidence else None,
            "doubtful": is_doubtful(t, i) if t.word_confidence else i in unknown,
        }
        if i is not None
        else {"before": gap, "text": word}
        for gap, word, i in pieces(t)
    ]
    return {
        "before": before,
        "source": source,
        "places": t.french.offsets,
        "placeholders": [source[a.start : a.end] for a in anchors(source) if a.start < a.end],
        "words": words,
        **{name: getattr(t, name) for name in ("french", "english", "links", "match")},
        "matchPair": t.match_pair,
        "fromMemory": t.from_memory,
        "doubtful": t.to_check,
        "warnings": t.warnings,
    }


def explanation(e: Explanation, language: str) -> dict[str, Any]:
    phrases = [
        {
            **phrase._asdict(),
            "rivals": [
                {**r._asdict(), "text": detokenize(r.english, language)} for r in phrase.rivals
            ],
        }
        for phrase in e.phrases
    ]
    # Show only the features of the word's own French: the others affect just the normalizer Z(x).
    context = [
        [
            {"french": each.french, "condition": each.condition, "weight": each.weight}
            for each in word.own_features
        ]
        for word in e.words
    ]
    t = e.translation
    sides = {"french": t.french, "regular": e.regular, "english": t.english}
    return {**sides, "phrases": phrases, "context": context}
