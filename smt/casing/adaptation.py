"""Adapt a translation model's capitalizer to a domain."""

from functools import cache, reduce

from smt.base.priors import VARIANCES
from smt.casing.capitalizer import Capitalizer
from smt.casing.recaser import training_text
from smt.casing.text import CaseText
from smt.casing.training import Problem
from smt.channel.domain import Domain
from smt.maxent import memm_training
from smt.maxent.memm import Memm
from smt.text.corpus import Corpus, is_cased, joined

# A few online passes tag nearly as well as the optimum, in a tenth of the time.
_SOLVER = {"method": "adagrad", "iterations": 4, "rate": 0.2}


def adapt_capitalizer(capitalizer: Capitalizer, domain: Domain) -> Capitalizer:
    """Text in lower case or all in headings would teach it wrongly, and is left out."""
    texts, dev = ([*filter(_teaches, each.cased_english)] for each in (domain.text, domain.dev))
    if not texts:
        return capitalizer
    text = training_text(reduce(joined, texts))
    problem = Problem(capitalizer.features, capitalizer.memm, text, "adagrad", 0)
    union, features = problem.union, problem.features

    @cache
    def fitted(sigma2: float) -> Memm:
        return memm_training.fitted(union, problem.events, union, sigma2=sigma2, **_SOLVER)

    def accuracy(sigma2: float) -> float:
        return -error_of(fitted(sigma2)).percent if error_of else 0.0

    error_of = problem.errors_on(CaseText.from_corpus(dev[0])) if dev else None
    usual = features.preset.usual_sigma2
    sigma2 = domain.priors.climb("capitalizer variance", usual, VARIANCES, accuracy)
    return Capitalizer(features, fitted(sigma2), sigma2)


def _teaches(cased: Corpus) -> bool:
    return is_cased(cased) and not CaseText.from_corpus(cased).headings().all()
