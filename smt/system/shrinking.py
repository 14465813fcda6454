"""A small copy of a translation model, such as the bundled one."""

from dataclasses import dataclass, replace
from typing import Any

from smt.base.arrays import coarsen
from smt.casing import Capitalizer
from smt.channel.model import Channel
from smt.phrases.context import FrenchContextModels
from smt.phrases.prune import prune_phrases
from smt.search.models import Models
from smt.store import Arrays, FilePath, ModelFolder, write_model


@dataclass(frozen=True)
class Sizes:
    """How much of each part to keep."""

    ngrams: int
    class_ngrams: int
    phrase_pairs: int
    word_features: int
    french_context_weights: int
    least_case_weight: float


def shrink(model: FilePath, output: FilePath, sizes: Sizes) -> None:
    """Write a pruned, rounded and packed copy of a "best" model. Its weights need tuning again.

    The operation sequence model is left out, since it gains the least for its size.
    """
    folder = ModelFolder(model)
    models = Models(folder)
    context = FrenchContextModels.from_part(folder.part("french_context"), len(models.french))
    class_lm = replace(
        models.class_lm, lm=models.class_lm.lm.pruned(sizes.class_ngrams).quantized()
    )
    parts: dict[str, Any] = {
        "french": models.french,
        "tagger": models.tagger,
        "lm": models.lm.pruned(sizes.ngrams).quantized(),
        "class_lm": class_lm,
        "channel": _shrink_channel(models.channel),
        "word_models": models.word_models.pruned(sizes.word_features),
        "phrases": prune_phrases(models.phrases, sizes.phrase_pairs),
        "lexicon": models.lexicon.pruned(0.01),
        "french_context": context.pruned(sizes.french_context_weights),
        "segmenter": models.segmenter,
        "reorderer": models.reorderer,
        "capitalizer": Capitalizer.load(model).pruned(sizes.least_case_weight),
    }
    arrays: dict[str, Arrays] = {name: part.to_arrays() for name, part in parts.items()}
    arrays["english"] = {**models.english.to_arrays(), "counts": models.english_counts}
    write_model(output, arrays, folder.info, packed=True)


def _shrink_channel(channel: Channel) -> Channel:
    tables = channel.model4
    return replace(
        channel,
        lexicon=channel.lexicon.pruned(0.01),
        model4=replace(
            tables, fertility=coarsen(tables.fertility, 1 / 8), head=coarsen(tables.head, 1 / 16)
        ),
        cepts=channel.cepts.pruned(12),
    )
