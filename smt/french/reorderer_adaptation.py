"""Adapt the reorderer to a domain."""

from smt.channel.domain import Domain, Sample
from smt.french.decision_training import Examples, adapt_on_dev
from smt.french.noun_phrases import describe
from smt.french.reorderer import Reorderer
from smt.french.reorderer_training import find_interchanges


def adapt_reorderer(reorderer: Reorderer, domain: Domain) -> Reorderer:
    def examples(sample: Sample) -> Examples:
        text = describe(reorderer.words, sample.aligned.french.compact(), sample.tags)
        return Examples(text, *find_interchanges(sample.aligned, sample.tags))

    text, dev = examples(domain.text), examples(domain.dev)
    decision = adapt_on_dev(reorderer.decision, text, dev, domain.priors, "reorderer variance")
    return Reorderer(reorderer.words, decision)
