"""Learn the model of inflection from aligned text, with English forms from LemmInflect."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from smt.base.arrays import coarsen
from smt.base.garbage import uncollected
from smt.inflection.context import Choice, Pair
from smt.inflection.model import Inflector, Linked, describe
from smt.inflection.paradigms import N_SLOTS, NOUN, PARTICIPLE, PAST, VERB, Paradigms
from smt.maxent.events import Events
from smt.maxent.fitting import fit
from smt.maxent.model import Model
from smt.maxent.templates import Predicates
from smt.text.morphology import Entry, Morphology

_TEMPLATES = (
    *("", "lemma", "before", "before_tag", "after", "after_tag", "tense", "agreement"),
    *("french", "french_before", "french_after", "subject", "subject_kind"),
    *("agreement subject_kind", "agreement after_tag", "agreement french", "agreement lemma"),
    *("agreement before", "tense french_after", "french lemma", "french subject", "french after"),
    *("french tense", "lemma after"),
)
# What a feature says depends on the kind of word, and for a verb on what governs it.
TEMPLATES = [
    " ".join(f"{name}[0]" for name in ["kind", "governor", *each.split()]) for each in _TEMPLATES
]
TEMPLATES += ["governor[0] agreement[0]", "governor[0]", "governor[0] subject_kind[0]"]
MAX_PAIRS = 200_000  # more add little but time
_MAX_OF_A_KIND = 300_000  # events
_MIN_COUNT = 3
_SIGMA2 = 0.5
_MAX_FEATURES = 150_000
_PENN_TAGS = {VERB: ("VB", "VBZ", "VBD", "VBN", "VBG"), NOUN: ("NN", "NNS")}  # by slot


def english_morphology(
    counts: Mapping[str, int], more: Iterable[tuple[str, str]] = ()
) -> Morphology:
    """The verbs and nouns among some lower-case words. Their counts rank lemmas and spellings.

    Each of `more` is a word and its category. If LemmInflect lacks it, it inflects by rule.
    """
    from lemminflect import getAllInflections, getAllInflectionsOOV, getAllLemmas

    def entries(lemma: str, category: str) -> Iterator[tuple[Entry, int]]:
        found = getAllInflections(lemma, category.upper())
        found = found or getAllInflectionsOOV(lemma, category.upper())
        if category == VERB:
            found.setdefault("VBN", found.get("VBD", ()))
        forms = []
        for slot, tag in enumerate(_PENN_TAGS[category]):
            # It offers `fruit` as a plural beside `fruits`.
            spellings = [w for w in found.get(tag, ()) if tag != "NNS" or w != lemma]
            forms += [(w, str(slot)) for w in sorted(spellings, key=lambda w: -counts.get(w, 0))]
        if forms:
            # Not the lemma's own count, which would make `found` and `saw` verbs of their own.
            seen = sum(counts.get(w, 0) for w in {w for w, _ in forms} - {lemma})
            yield Entry(lemma, category, forms), 32 - seen.bit_length()

    lemmas = {
        (lemma, tag.lower())
        for word in filter(str.isalpha, counts)
        for tag, own in getAllLemmas(word).items()
        for lemma in own
        if tag.lower() in _PENN_TAGS
    }
    for word, category in more:
        by_rule = [word] if word.isalpha() and (category == VERB or word[-1] != "s") else []
        lemmas.update(
            (each, category) for each in getAllLemmas(word).get(category.upper(), by_rule)
        )
    return Morphology.of(entry for each in sorted(lemmas) for entry in entries(*each))


def train_inflector(pairs: Iterable[Linked], lexicon: Morphology, seed: int = 0) -> Inflector:
    paradigms, contexts, outcomes, room = Paradigms(lexicon), [], [], dict[str, int]()
    with uncollected():
        for pair in pairs:
            full = [kind for kind in (NOUN, VERB) if room.get(kind) == 0]
            for choice in Pair(*pair, paradigms).choices(full):
                kind, slot = choice.paradigm.kind, _slot(choice)
                if slot is not None and room.setdefault(kind, _MAX_OF_A_KIND):
                    room[kind] -= 1
                    contexts.append(choice.context)
                    outcomes.append(slot)
    text = describe(contexts)
    predicates = Predicates.collect(TEMPLATES, text, _MIN_COUNT)
    events = Events.from_matrix(
        predicates.ids(text), np.array(outcomes, np.int32), len(predicates), N_SLOTS
    )
    model = fit(events, Model.seen(events), method="adagrad", sigma2=_SIGMA2, seed=seed, rate=0.25)
    # Dropping a feature that fires n times costs likelihood roughly in proportion to n λ².
    cost = events.predicate_counts()[model.predicates] * model.weights**2
    model = model.keep(
        np.isin(np.arange(len(cost)), np.argsort(-cost, kind="stable")[:_MAX_FEATURES])
    )
    used = np.diff(model.offsets) > 0
    weights = coarsen(model.weights, 1 / 32).astype(np.float64)
    owners = (np.cumsum(used) - 1)[model.predicates]
    model = Model.from_pairs(owners, model.outcomes, int(used.sum()), N_SLOTS, weights)
    return Inflector(paradigms, predicates.subset(used), model)


def _slot(choice: Choice) -> int | None:
    """The slot that a word of the training text stands in, unless its spelling leaves that open."""
    if choice.slots == (PAST, PARTICIPLE):
        context = choice.context
        is_finite = context.agreement and context.governor == context.tense
        return PAST if is_finite else PARTICIPLE
    return choice.slots[0] if len(choice.slots) == 1 else None
