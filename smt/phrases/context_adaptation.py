"""Adapt the French context models to a domain."""

from smt.base.arrays import padded
from smt.channel.domain import Domain, Sample
from smt.maxent.bank_adaptation import Observed, adapt_bank
from smt.phrases.context import FrenchContextModels
from smt.phrases.context_keys import OTHER
from smt.phrases.context_training import FrenchEvents


def adapt_french_context(models: FrenchContextModels, domain: Domain) -> FrenchContextModels:
    classes = padded(models.classes, domain.sizes[0])

    def observed(sample: Sample) -> Observed:
        events = FrenchEvents.of(sample.aligned, sample.tags, classes, models.templates)
        return Observed.of(events.words, events.observed, events.contexts)

    events = observed(domain.text), observed(domain.dev)
    bank, _ = adapt_bank(models.bank, len(classes), OTHER, *events, domain.priors, "french_context")
    return FrenchContextModels(bank, classes, models.templates)
