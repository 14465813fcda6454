"""A small copy of a translation model, such as the bundled one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from scripts.bundling.phrase_pruning import prune_phrases
from smt.base.arrays import Bools, coarsen, offsets_from, row_of_each
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.maxent.bank import Bank
from smt.phrases.context import FrenchContextModels
from smt.store import FilePath, ModelFolder, write_model
from smt.training.resources import check_output
from smt.translate.models import Models
from smt.translate.parts import PARTS

_LEFT_OUT = (
    "operation_lm",  # it gains the least for its size
    "provenance",  # it goes by the numbers of the phrase pairs
    "confidence",  # tuning the small model learns it again
)
_STEP = 2**-4  # of the context models' weights


class Sizes(NamedTuple):
    """How much of each part a shrunk model keeps."""

    ngrams: int
    class_ngrams: int
    phrase_pairs: int
    word_features: int
    french_context_weights: int
    least_case_weight: float


def shrink(
    model: FilePath,
    output: FilePath,
    sizes: Sizes,
    new: Iterable[Any] = (),
    functions: Iterable[Callable[..., Any]] = (),
) -> None:
    """Write a pruned, rounded and packed copy. Its weights need tuning again.

    The parts in `new` join the model's, or replace those of their kind. `functions` are the
    user's own templates and steps of analysis, if it was trained with any.
    """
    check_output(output, model)
    models = Models(folder := ModelFolder(model), functions)
    given, parts = {type(part): part for part in new}, {}
    for name, kind, *_ in PARTS:
        if name not in _LEFT_OUT and (kind in given or name in folder):
            whole = given[kind] if kind in given else models.read(kind)
            parts[name] = _shrunk(name, whole, sizes).to_arrays()
    write_model(output, parts, folder.info, packed=True)


def _shrunk(name: str, part: Any, sizes: Sizes) -> Any:
    match name:
        case "capitalizer":
            return part.pruned(sizes.least_case_weight)
        case "lm":
            return part.pruned(sizes.ngrams).quantized()
        case "class_lm":
            return replace(part, lm=part.lm.pruned(sizes.class_ngrams).quantized())
        case "channel":
            return prune_channel(part)
        case "lexicon":
            return prune_lexicon(part, 0.01, 3)
        case "phrases":
            return prune_phrases(part, sizes.phrase_pairs)
        case "word_models":
            return prune_word_models(part, sizes.word_features)
        case "french_context":
            return prune_french_context(part, sizes.french_context_weights)
    return part


def prune_lexicon(lexicon: Lexicon, least_share: float, rare: int = 1) -> Lexicon:
    """Without the pairs of count `rare` or less that are below this share of their French."""
    f, counts = row_of_each(lexicon.offsets), lexicon.counts
    keep = (counts > rare) | (counts >= least_share * lexicon.french_totals[f, 0])
    sizes = len(lexicon.french_totals), len(lexicon.english_totals)
    return Lexicon.of(f[keep], lexicon.english[keep], counts[keep], *sizes)


def prune_channel(channel: Channel) -> Channel:
    """Without the rarest pairs and cepts, and rounded."""
    n, d = coarsen(channel.model4.fertility, 1 / 8), coarsen(channel.model4.head, 1 / 16)
    tables = replace(channel.model4, fertility=n, head=d)
    lexicon = prune_lexicon(channel.lexicon, 0.01, 3)
    return replace(channel, lexicon=lexicon, model4=tables, cepts=channel.cepts.pruned(12))


def prune_word_models(models: WordModels, max_features: int) -> WordModels:
    """Only the features of highest gain, rounded: about 6 bytes each, packed."""
    kept = best_features(models.bank, max_features)
    return replace(models, bank=_coarsened(only(models.bank, kept)), step=models.step[kept])


def prune_french_context(models: FrenchContextModels, max_weights: int) -> FrenchContextModels:
    """Only the weights of highest gain, rounded: a little over 2 bytes each, packed."""
    bank = only(models.bank, best_features(models.bank, max_weights))
    # Gains serve only to prune again, so a power of 4 will do.
    gain = np.ldexp(np.float32(0.5), np.frexp(bank.gain)[1] & ~1)
    return replace(models, bank=_coarsened(bank._replace(gain=gain)))


def best_features(bank: Bank, max_features: int) -> Bools:
    """Mark the features of highest gain. Ties go to the lower word id."""
    if max_features < 0:
        raise ValueError(f"cannot keep {max_features} features")
    kept = np.zeros(len(bank.gain), np.bool_)
    kept[np.argsort(-bank.gain, kind="stable")[:max_features]] = True
    return kept


def only(bank: Bank, features: Bools) -> Bank:
    """Drop the unmarked features, and the rows that they leave empty."""
    first_feature = offsets_from(features)[bank.first_feature]
    rows = np.diff(first_feature) > 0
    return bank._replace(
        first_row=offsets_from(rows)[bank.first_row],
        key=bank.key[rows],
        first_feature=first_feature[np.append(rows, True)],
        feature_outcome=bank.feature_outcome[features],
        weight=bank.weight[features],
        gain=bank.gain[features],
    )


def _coarsened(bank: Bank) -> Bank:
    """With rounded weights, which pack small."""
    return bank._replace(
        base=coarsen(bank.base, _STEP / 16),  # finer, since nothing normalizes it afterwards
        bias=coarsen(bank.bias, _STEP),
        weight=coarsen(bank.weight, _STEP),
    )
