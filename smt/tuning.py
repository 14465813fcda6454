"""Tune a model's weights for BLEU on a development set, and store them in its folder."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from smt import parallel
from smt.arrays import Doubles
from smt.decode.decoder import Decoder
from smt.decode.features import NAMES
from smt.decode.source import Source
from smt.errors import SmtError
from smt.store import FilePath, check_destination, write_model
from smt.translator import Translator
from smt.tune import tune_weights

NBEST = 100
ROUNDS = 6


@dataclass(frozen=True)
class Tuned:
    weights: dict[str, float]
    bleu: float  # lower-cased, on the development set


def tune_model(
    model: FilePath,
    french: Sequence[str],
    english: Sequence[str],
    *,
    output: FilePath | None = None,
    preset: str | None = None,
    without: Collection[str] = (),
    seed: int = 0,
    rounds: int = ROUNDS,
    tokenized: bool = False,
) -> Tuned:
    """Tune on parallel lines, and write the model with its new weights to `output` or in place.

    A `Translator` with the same `preset` and `without` then uses them.
    """
    if len(french) != len(english):
        raise SmtError(f"there are {len(french):,} French lines but {len(english):,} English")
    destination = model if output is None else output
    check_destination(destination)
    off = {without} if isinstance(without, str) else set(without)
    translator = Translator(
        model, preset=preset, without=off | {"capitalizer"}, tokenized=tokenized
    )
    pairs = [
        (n, f, e) for n, (f, e) in enumerate(zip(french, english), 1) if f.strip() and e.strip()
    ]
    sources = translator._prepare((n, f) for n, f, _ in pairs)
    names = list(translator.weights)
    columns = [NAMES.index(name) for name in names]

    def decode(weights: Doubles) -> Iterator[tuple[list[str], Doubles]]:
        named = dict(zip(names, weights.tolist(), strict=True))
        decoder = Decoder(translator._models, named, translator.beam)
        batches = [sources[start:stop] for start, stop in parallel.spans(len(sources), 16)]
        for lists in parallel.run(_nbest_lists, batches, translator, decoder, columns):
            yield from lists

    initial = np.array(list(translator.weights.values()))
    result = tune_weights(decode, [e for _, _, e in pairs], initial, seed, rounds)
    weights = {name: round(w, 6) for name, w in zip(names, result.weights.tolist(), strict=True)}
    folder = translator._models.folder
    stored = {**folder.info.get("weights", {}), translator._system.name: weights}
    parts = {name: folder.file(name) for name in folder.names}
    write_model(destination, parts, {**folder.info, "weights": stored})
    return Tuned(weights, max(result.bleu))


def _nbest_lists(
    sources: list[Source], translator: Translator, decoder: Decoder, columns: list[int]
) -> list[tuple[list[str], Doubles]]:
    lists = []
    for source in sources:
        derivations = decoder.decode(source, NBEST)
        texts = [translator._join(derivation.english).lower() for derivation in derivations]
        lists.append((texts, np.array([each.features for each in derivations])[:, columns]))
    return lists
