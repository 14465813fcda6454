"""Tune a model's weights for BLEU on a development set, learn its confidence, and store both."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from operator import getitem
from typing import Any
from uuid import uuid4

import numpy as np

from smt.api.translator import Translator
from smt.base import parallel, progress
from smt.base.arrays import Doubles, offsets_from
from smt.base.errors import SmtError, lines_of, listed
from smt.confidence.model import Development
from smt.formats.moses import escape, unescaped
from smt.french.regular import Step
from smt.maxent.own_templates import Template, checked
from smt.scorers import SCORERS
from smt.store import Arrays, FilePath, Part, from_json, updating
from smt.store.checkpoints import Checkpoints, checksum
from smt.text.language import Languages, languages_of
from smt.training import confidence
from smt.training.importing import check_sides
from smt.training.mert.pool import NBest
from smt.training.mert.rounds import tune_weights
from smt.training.resources import check_output
from smt.translate import plugins
from smt.translate.analysis import check_length
from smt.translate.joining import best_combinations
from smt.translate.pipeline import RERANK, Pipeline, regrouped
from smt.translate.source import SourceSentence

NBEST = 100
ROUNDS = 6
Pair = tuple[int, str, str]  # its number, French and English
# For each feature that keeps its preset's default proportion to another: that one.
_TIES = {a: b for scorer in SCORERS for a, b in scorer.tied.items()}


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
    weights: Mapping[str, float] | None = None,
    window: int | None = None,
    scorers: Iterable[Any] = (),
    rerank: int = RERANK,
    analysis: Sequence[Step] = (),
    templates: Sequence[Template] = (),
) -> Tuned:
    """Tune on parallel lines, and write the model with its new weights to `output` or in place.

    A `Translator` with the same `preset`, `without` and `scorers` then uses them, and the
    confidence that is learned with them. `weights` overrides those that tuning starts from, where
    a new scorer has 0. A stopped run resumes from its last finished round, unless it has `scorers`,
    `templates` or steps of `analysis`. Several systems of one model may be tuned at once.
    """
    destination = model if output is None else output
    off = {"confidence", *([without] if isinstance(without, str) else without)}
    scorers = plugins.checked(scorers)
    search: dict[str, Any] = {"window": window, "scorers": scorers, "rerank": rerank}
    search |= {"analysis": tuple(analysis), "templates": checked(templates)}
    system_of = partial(Translator, model, preset=preset, tokenized=tokenized, **search)
    check_development_set(french, english, tokenized, languages_of(model))
    check_output(destination, model)
    # Only a reranker needs to see capitals.
    case = set() if any(map(plugins.reranks, scorers)) else {"capitalizer"}
    pipeline = system_of(without=off | case, weights=weights).pipeline
    initial = _initial(pipeline, weights or {})
    pairs = _pairs_for(pipeline, french, english, tokenized)
    sources = _analyzed(pipeline, pairs)
    system, folder = pipeline.system.name, pipeline.models.folder
    inputs = {"model": folder.fingerprint, "system": system, "pairs": pairs, "tokenized": tokenized}
    # Nothing tells whether the user's own code is still the same.
    inputs |= {"window": window, "own": uuid4().hex if scorers or analysis or templates else None}
    done = Checkpoints(destination, inputs, f"rounds-{zlib.crc32(system.encode()):08x}")

    def decode(weights: Doubles) -> Iterable[NBest]:
        # The search for weights is quick and repeats itself, so only the lists need keeping.
        step = checksum({"weights": weights})[:32]
        if step not in done:
            trial = pipeline.with_search(_named(pipeline, weights))
            batches = [sources[start:stop] for start, stop in parallel.spans(len(sources), 16)]
            found = parallel.run(_nbest_lists, batches, trial)
            done.save(step, _to_arrays(list(chain.from_iterable(found))))
        return _from_part(done.part(step))

    result = tune_weights(decode, [e for _, _, e in pairs], initial, seed, rounds)
    weights = {name: round(w, 6) for name, w in _named(pipeline, result.weights).items()}
    text = _development(system_of(without=off - {"capitalizer"}, weights=weights).pipeline, pairs)
    with updating(destination, folder) as tuned:
        confidence.learn(tuned, pipeline.system, text, len(pairs))
        tuned.info.setdefault("weights", {})[system] = weights
    done.remove()
    return Tuned(weights, max(result.bleu))


def learn_confidence(
    model: FilePath,
    french: Sequence[str],
    english: Sequence[str],
    *,
    output: FilePath | None = None,
    preset: str | None = None,
    without: Collection[str] = (),
    tokenized: bool = False,
    analysis: Sequence[Step] = (),
    templates: Sequence[Template] = (),
) -> None:
    """Learn confidence as `tune_model` does, but leave the weights as they are.

    The lines must not be from the model's training text, or it will be too sure of itself.
    """
    destination = model if output is None else output
    off = {"confidence", *([without] if isinstance(without, str) else without)} - {"capitalizer"}
    check_development_set(french, english, tokenized, languages_of(model))
    check_output(destination, model)
    own: dict[str, Any] = {"analysis": analysis, "templates": templates}
    pipeline = Translator(model, preset=preset, without=off, tokenized=tokenized, **own).pipeline
    pairs = _pairs_for(pipeline, french, english, tokenized)
    text = _development(pipeline, pairs)
    with updating(destination, pipeline.models.folder) as updated:
        confidence.learn(updated, pipeline.system, text, len(pairs))


def _pairs_for(
    pipeline: Pipeline, french: Sequence[str], english: Sequence[str], tokenized: bool
) -> list[Pair]:
    french, english = without_escapes(french, english, tokenized)
    if tokenized and _has_escapes(pipeline.models.french.words):
        french, english = (list(map(escape, side)) for side in (french, english))
    return _usable_pairs(french, english)


def _development(pipeline: Pipeline, pairs: list[Pair]) -> Development:
    batches = [pairs[start:stop] for start, stop in parallel.spans(len(pairs), 32)]
    found = parallel.run(_examples, batches, pipeline)
    if examples := list(chain.from_iterable(progress.track(found, "Confidence", len(batches)))):
        return confidence.development(pipeline.confidence_features, examples)
    raise SmtError("no line of the development set gave any English words; give some text")


def _initial(pipeline: Pipeline, given: Mapping[str, float]) -> Doubles:
    """A new scorer starts at 0, so that the first round is the system without it."""
    for name in given.keys() & _TIES.keys():
        raise SmtError(f"{name} is tuned in proportion to {_TIES[name]}; leave its weight out")
    known = {*pipeline.system.weights(pipeline.models.folder), *given}
    initial = [w * (n in known) for n, w in pipeline.weights.items() if n not in _TIES]
    if not any(initial):
        raise SmtError("tuning cannot start from weights that are all 0")
    return np.array(initial)


def _named(pipeline: Pipeline, weights: Doubles) -> dict[str, float]:
    """The weights of all the features, given those of the free ones."""
    free = [name for name in pipeline.weights if name not in _TIES]
    named = dict(zip(free, weights.tolist(), strict=True))
    named |= {name: ratio * named[_TIES[name]] for name, ratio in _proportions(pipeline).items()}
    return {name: named[name] for name in pipeline.weights}


def _proportions(pipeline: Pipeline) -> dict[str, float]:
    """Each tied feature's default weight in this preset, over that of the one it is tied to."""
    default = {n: w for each in SCORERS for n, w in getattr(each, pipeline.system.preset).items()}
    return {a: default[a] / default[b] for a, b in _TIES.items() if a in pipeline.weights}


def check_development_set(
    french: Sequence[str], english: Sequence[str], tokenized: bool, languages: Languages
) -> None:
    check_sides(listed(french), listed(english), languages)
    pairs = _usable_pairs(french, english)
    if not pairs:
        raise SmtError("no pair of the development set has words on both sides; give some text")
    language = None if tokenized else languages.source
    for number, line, _ in pairs:
        check_length(number, line, language, "split it, or leave it out")


def _has_escapes(words: list[str]) -> bool:
    """Release 1.0.0 left Moses's escapes in the words of a model."""
    return sum("&apos;" in word for word in words) > sum("'" in word for word in words)


def development_set(
    dev: Iterable[Sequence[str]], tokenized: bool, languages: Languages
) -> tuple[list[str], list[str]]:
    """The two sides of `dev`, checked and without escapes."""
    if len(sides := list(listed(dev))) != 2:
        raise TypeError("give dev=(French lines, English lines), as zip(*pairs) makes from pairs")
    check_development_set(sides[0], sides[1], tokenized, languages)
    return without_escapes(sides[0], sides[1], tokenized)


def without_escapes(
    french: Sequence[str], english: Sequence[str], tokenized: bool
) -> tuple[list[str], list[str]]:
    f, e = unescaped("the development set", french, english, tokenized=tokenized)
    return list(f), list(e)


def _usable_pairs(french: Sequence[str], english: Sequence[str]) -> list[Pair]:
    numbered = zip(count(1), lines_of(french), lines_of(english))
    return [(n, f, e) for n, f, e in numbered if f.strip() and e.strip()]


def _analyzed(pipeline: Pipeline, pairs: list[Pair]) -> list[list[SourceSentence]]:
    """The sentences of each French line."""
    sentences = [pipeline.split((number, french)) for number, french, _ in pairs]
    return regrouped(pipeline.analyze(chain.from_iterable(sentences)), sentences)


def _nbest_lists(lines: list[list[SourceSentence]], pipeline: Pipeline) -> list[NBest]:
    at, lists = list(pipeline.weights).index, list[NBest]()
    for sources in lines:
        texts, rows, scores = zip(*(_rivals(pipeline, each) for each in sources), strict=True)
        ways = np.array([*best_combinations(scores, max(NBEST, pipeline.depth(1)))])
        features = np.sum([own[ranks] for own, ranks in zip(rows, ways.T, strict=True)], axis=0)
        for name, proportion in _proportions(pipeline).items():
            features[:, at(_TIES[name])] += proportion * features[:, at(name)]
        joined = [" ".join(map(getitem, texts, way)).lower() for way in ways.tolist()]
        lists.append((joined, features[:, [at(n) for n in pipeline.weights if n not in _TIES]]))
    return lists


def _rivals(pipeline: Pipeline, source: SourceSentence) -> tuple[list[str], Doubles, list[float]]:
    """One sentence's n-best list: the texts, their features and their scores."""
    if pipeline.plugins.rerankers:
        (targets,) = pipeline.synthesize([source], [pipeline.transfer(source, pipeline.depth(1))])
        found = [each.translation for each in targets]
        features = np.array([[each.features[name] for name in pipeline.weights] for each in found])
        return [each.text for each in found], features, [each.score for each in found]
    derivations = pipeline.transfer(source, NBEST)
    texts = [pipeline.synthesizer.text(source, each) for each in derivations]
    features = np.array([each.features for each in derivations])[:, [*pipeline.columns.values()]]
    return texts, features, [each.score for each in derivations]


def _examples(pairs: list[Pair], pipeline: Pipeline) -> list[confidence.Example]:
    models, lines = pipeline.models, _analyzed(pipeline, pairs)
    found = [(s, pipeline.transfer(s, 1, True)[0]) for s in chain.from_iterable(lines)]
    targets = regrouped(pipeline.synthesizer.synthesize(found), lines)
    language = None if pipeline.setup.tokenized else models.target.code
    return [
        each
        for own, (_, _, reference) in zip(targets, pairs, strict=True)
        for each in confidence.examples(own, reference, language, models.folder.tokenization)
    ]


def _to_arrays(lists: list[NBest]) -> Arrays:
    return {
        "texts": from_json([texts for texts, _ in lists]),
        "features": np.concatenate([features for _, features in lists]),
    }


def _from_part(part: Part) -> Iterable[NBest]:
    texts, features = part.json("texts"), part.array("features", np.float64, None, None)
    rows = np.split(features, offsets_from([len(each) for each in texts])[1:-1])
    return zip(texts, rows, strict=True)
