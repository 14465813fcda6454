"""Adapt the French context models to a domain."""

import numpy as np

from smt.base.arrays import at_most, padded
from smt.channel.domain import Domain, Sample
from smt.maxent.bank_adaptation import MAX_EVENTS, Observed, adapt_bank
from smt.phrases.context import FrenchContextModels
from smt.phrases.context_keys import OTHER
from smt.phrases.context_training import FrenchEvents
from smt.text.corpus import UNKNOWN


def adapt_french_context(models: FrenchContextModels, domain: Domain) -> FrenchContextModels:
    classes = padded(models.classes, domain.sizes[0])

    def observed(sample: Sample) -> Observed:
        events = FrenchEvents.of(sample.aligned, sample.tags, classes, models.templates)
        tokens = at_most(MAX_EVENTS, np.flatnonzero(events.words > UNKNOWN).astype(np.int32))
        return Observed(events.words[tokens], events.observed[tokens], events.contexts(tokens))

    events = observed(domain.text), observed(domain.dev)
    bank, _ = adapt_bank(models.bank, len(classes), OTHER, *events, domain.priors, "french_context")
    return FrenchContextModels(bank, classes, models.templates)
