"""Adapt the reorderer to a domain."""

from functools import cache

from smt.base.priors import VARIANCES
from smt.channel.domain import Domain, Sample
from smt.french.decision_training import (
    Examples,
    adapt_decision,
    log_likelihood,
)
from smt.french.noun_phrases import describe
from smt.french.reorderer import Reorderer
from smt.french.reorderer_training import find_interchanges


def adapt_reorderer(reorderer: Reorderer, domain: Domain) -> Reorderer:
    def examples(sample: Sample) -> Examples:
        text = describe(reorderer.words, sample.aligned.french.compact(), sample.tags)
        return Examples(text, *find_interchanges(sample.aligned, sample.tags))

    text, dev = examples(domain.text), examples(domain.dev)
    if not (len(text.positions) and reorderer.n_features):
        return reorderer
    fitted = cache(lambda sigma2: adapt_decision(reorderer.decision, text, sigma2))
    sigma2 = domain.priors.climb(
        "reorderer variance", 0.1, VARIANCES, lambda each: log_likelihood(fitted(each), dev)
    )
    return Reorderer(reorderer.words, fitted(sigma2))
