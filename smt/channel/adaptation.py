"""Adapt the lexicons, the channel and the word models to a domain."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from smt.align.grid import Grid
from smt.align.links import AlignedCorpus
from smt.align.model4 import count_events, log_of, smoothed
from smt.base.arrays import Array, Doubles, padded, places_in, row_of_each
from smt.base.priors import EVENTS
from smt.channel.cept_training import collect_cepts, merge_cepts
from smt.channel.cepts import Cepts
from smt.channel.domain import Domain
from smt.channel.lexicon import Lexicon
from smt.channel.lexicon_training import linked_lexicon, viterbi_lexicon
from smt.channel.model import Channel
from smt.channel.templates import OwnTemplates
from smt.channel.word_events import WordEvents
from smt.channel.word_models import WordModels
from smt.maxent.bank_adaptation import Observed, adapt_bank
from smt.text.corpus import UNKNOWN

_TAU = 10
_CHANCE = 0.75  # this much of a pair's count gets no extra weight, as one link may be an error
_MOST_LINKS = 1e6  # caps the background's count B, so that repeated adaptation cannot overflow


def entries(lexicon: Lexicon) -> tuple[Array, Array, Array]:
    return row_of_each(lexicon.offsets), lexicon.english, lexicon.counts


def adapt_lexicon(
    lexicon: Lexicon,
    domain: Domain,
    count: Callable[[AlignedCorpus], Lexicon] = linked_lexicon,
    name: str = "lexicon",
) -> Lexicon:
    """MAP by merging counts (Bacchiani and Roark 2003).

    A word with B links in the background and n in the domain counts each of those 1 + B / (τ + n)
    times, so the domain has up to half the weight. A pair goes by the lesser of its words' weights.
    """
    from scipy.sparse import csr_array

    old, sizes = entries(lexicon), domain.sizes
    if not len(domain.text.aligned):
        return Lexicon.of(*old, *sizes)
    new = entries(count(domain.text.aligned))
    before, added = ([np.bincount(x[k], x[2], sizes[k]) for k in (0, 1)] for x in (old, new))

    def weighted(tau: float) -> Doubles:
        f, e = ((before[k].clip(max=_MOST_LINKS) / (tau + added[k]))[new[k]] for k in (0, 1))
        return np.asarray(np.round(new[2] + (new[2] - _CHANCE) * np.minimum(f, e)))

    def likelihood(tau: float) -> float:
        """Of the held-out links between words that were ever linked, in both directions."""
        more = weighted(tau)
        c = held_before + np.append(more, 0)[held_places]
        totals = [(before[k] + np.bincount(new[k], more, sizes[k]))[held[k]] for k in (0, 1)]
        return float(np.sum(held[2][c > 0] * np.log(c[c > 0] ** 2 / np.prod(totals, 0)[c > 0])))

    if len(domain.dev.aligned):
        held = entries(count(domain.dev.aligned))
        keys = [f.astype(np.int64) << 32 | e for f, e, _ in (old, new, held)]
        held_before = np.append(old[2], 0)[places_in(keys[0], keys[2])]
        held_places = places_in(keys[1], keys[2])
    more = weighted(domain.priors.climb(f"{name} events", _TAU, EVENTS, likelihood))
    total = csr_array((old[2], old[:2]), sizes) + csr_array((more, new[:2]), sizes)
    return Lexicon.of(row_of_each(total.indptr), total.indices, total.data, *sizes)


def adapt_channel(channel: Channel, domain: Domain) -> Channel:
    """Adapt t like the lexicon and n under a Dirichlet prior, and add new cepts. d is kept."""
    aligned, (n_french, n_english) = domain.text.aligned, domain.sizes
    lexicon = adapt_lexicon(channel.lexicon, domain, viterbi_lexicon, "channel")
    classes = padded(channel.french_classes, n_french), padded(channel.english_classes, n_english)
    fertility = padded(channel.model4.fertility, n_english)
    cepts = Cepts.of(channel.cepts.rows, n_french)
    if len(aligned):
        counts = count_events(Grid.of(aligned.french, aligned.english), aligned.a, *classes)
        seen = counts.fertility.any(axis=1)
        tau = domain.priors.chosen["channel events"]
        fertility[seen] = log_of(smoothed(counts.fertility[seen], np.exp(fertility[seen]), tau))
        cepts = merge_cepts(cepts, collect_cepts(aligned, candidates=6))
    return Channel(lexicon, replace(channel.model4, fertility=fertility), *classes, cepts)


def adapt_word_models(models: WordModels, domain: Domain) -> WordModels:
    size, functions = domain.sizes[1], models.own.functions
    events = (WordEvents.of(each.aligned, functions) for each in (domain.text, domain.dev))
    text, dev = (Observed.of(each.words(), each.french, each.contexts) for each in events)
    bank, origin = adapt_bank(models.bank, size, UNKNOWN, text, dev, domain.priors, "word_models")
    step = np.append(models.step, models.step.max(initial=0) + 1)[origin]  # the new come last
    n_events = padded(models.n_events, size) + np.bincount(text.words, minlength=size)
    stopping = padded(models.stopping, size)
    own = OwnTemplates.of(functions, domain.text.aligned.english.vocabulary)
    return WordModels(bank, step.astype(np.int32), n_events.astype(np.int32), stopping, own)
