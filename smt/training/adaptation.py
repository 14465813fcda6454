"""Adapting: hold out → align → adapt each part → tune → learn from all → a new model folder."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from smt.align.lengths import MAX_LENGTH, warn_of_long_pairs
from smt.api.translator import Translator
from smt.base import parallel, progress
from smt.base.errors import SmtError, check_choice, lines_of, warn
from smt.base.priors import Priors
from smt.channel.domain import Domain
from smt.formats.moses import unescaped
from smt.french.regular import Step
from smt.maxent.own_templates import Template, checked
from smt.store import BUNDLED, Arrays, FilePath, ModelFolder, check_destination, write_model
from smt.store.checkpoints import Checkpoints
from smt.store.kinds import TRANSLATION
from smt.text.corpus import Corpus
from smt.text.normalize import key_of
from smt.training import held_out, resources
from smt.training.domain_text import DomainReader, Lines
from smt.training.held_out import FEWEST_TO_CHOOSE, Pair
from smt.training.importing import check_sides
from smt.training.recipes import RECIPES, Recipe
from smt.training.tuning import development_set, tune_model
from smt.translate.memory.index import StoredPairs
from smt.translate.models import Models
from smt.translate.parts import PART_OF
from smt.translate.presets import System

ROUNDS = 4
ADAPTED = [each.name for each in RECIPES if each.adapt and each.name not in ("french", "english")]

Files = dict[str, Arrays | Path]


@dataclass(frozen=True)
class Adapted:
    held_out: int  # pairs
    # Lower-cased BLEU on those, without the memory, or None if there are none.
    before: float | None
    after: float | None
    tuned: bool  # whether they also chose the priors and weights
    remembered: int  # sentences that the model holds word for word


def adapt(
    french: Sequence[str] | None,
    english: Sequence[str] | None,
    output: FilePath,
    *,
    model: FilePath | None = None,
    dev: tuple[Sequence[str], Sequence[str]] | None = None,
    extra_english: Iterable[str] | None = None,
    preset: str | None = None,
    remember: bool = True,
    frozen: Collection[str] = (),
    rounds: int = ROUNDS,
    max_length: int = MAX_LENGTH,
    keep_all_pairs: bool = False,
    tokenized: bool = False,
    force: bool = False,
    analysis: Sequence[Step] = (),
    templates: Sequence[Template] = (),
) -> Adapted:
    """Teach `model`, by default the bundled one, the domain of some lines, and write a new folder.

    With `french` None, only the models of English learn. They also learn from `extra_english`.
    Priors, and the weights of `preset`, are chosen on `dev`, or else on pairs that are held out at
    first. With 0 `rounds` the weights stay as they are, and so do the parts named in `frozen`.
    The model holds the pairs word for word, and gives them back, unless `remember` is false; even
    then their phrases can be read from it. A model at `output` is replaced only with `force`.
    """
    background = ModelFolder(BUNDLED if model is None else model)
    system = System.choose(background, preset, ())
    frozen = [frozen] if isinstance(frozen, str) else frozen
    for name in frozen:
        check_choice("part", name, ADAPTED)
    if rounds < 0:
        raise SmtError(f"the number of rounds must be 0 or more, not {rounds}")
    if Path(output).resolve().is_relative_to(background.path.resolve()):
        raise SmtError(f"{output} would change the background model; choose another output")
    check_output(output, force)
    models = Models(background, [*analysis, *(templates := checked(templates))])
    reader = DomainReader(models, tokenized, max_length, keep_all_pairs)
    pairs, extra = _text(reader, french, english, extra_english)
    memory = models.read(StoredPairs) if "memory" in background else StoredPairs({})

    learn, held = _split(pairs, dev, memory, reader)
    first = _lines(learn, extra)
    tuning = _lines(held, None) if len(held) >= FEWEST_TO_CHOOSE else Lines()
    if extra and not (pairs or tuning.french):
        first, tuning = (Lines(extra=each) for each in held_out.hold_out_english(extra))
    own: dict[str, Any] = {"preset": system.preset, "tokenized": tokenized}
    own |= {"analysis": analysis, "templates": templates}
    priors, tunes = Priors(can_choose=any(tuning)), bool(tuning.french and rounds)
    if not priors.can_choose:
        progress.say("Too little text to choose on: the priors are defaults, and the weights stay")

    work = Checkpoints(output, {}, "adapting")
    work.remove()  # what a killed run left
    learned = partial(_adapted_parts, reader, priors, frozen)
    try:
        parts, info, tuned = learned(first, tuning, work.root / "first"), background.info, Files()
        before = after = None
        if held:
            write_model(trial := work.root / "trial", parts, info)
            parts = {name: trial / f"{name}.npz" for name in parts}
            before = _bleu(background.path, held, own)
            if tunes:
                with progress.step(f"Tuning the {system.preset} preset"):
                    result = tune_model(trial, tuning.french, tuning.english, rounds=rounds, **own)
                after = result.bleu
                info, tuned = ModelFolder(trial).info, {"confidence": trial / "confidence.npz"}
            else:
                after = _bleu(trial, held, own)
        if len(learn) < len(pairs) or tuning.extra:
            progress.say("Learning again, from all the text")
            priors.can_choose = False
            resources.give_back_memory()
            parts = learned(_lines(pairs, extra), Lines(), work.root / "all")
        memory = memory.with_pairs(pairs) if remember else StoredPairs({})
        if memory.pairs:
            parts["memory"] = memory.to_arrays()
        step = {"background": background.fingerprint, "pairs": len(pairs)}
        step |= {"extra_english": len(extra or ()), "priors": dict(sorted(priors.chosen.items()))}
        check_output(output, force)  # another run may have written it meanwhile
        write_model(output, parts | tuned, _record(info, step, len(memory.pairs)))
    finally:
        work.remove()
    return Adapted(len(held), before, after, tunes, len(memory.pairs))


def check_output(output: FilePath, force: bool) -> None:
    """Refuse to replace a model, whose memory may be the only copy of its translations."""
    check_destination(output, TRANSLATION)
    if not force and Path(output, "model.json").exists():
        raise SmtError(
            f"{output} already holds a model, which would be lost with any memory in it; "
            "choose another output, or give --force"
        )


def _text(
    reader: DomainReader,
    french: Sequence[str] | None,
    english: Sequence[str] | None,
    extra: Iterable[str] | None,
) -> tuple[list[Pair], Corpus | None]:
    """The pairs with words on both sides, and the English that has no French."""
    pairs: list[Pair] = []
    unpaired = english if french is None else None, extra
    alone = [lines_of(each) for each in unpaired if each is not None]
    if french is not None:
        french, english = list(lines_of(french)), list(lines_of([] if english is None else english))
        check_sides(french, english, reader.models.languages)
        sides = unescaped("the text", french, english, tokenized=reader.tokenized)
        french, english = map(list, sides)
        f, e = reader.corpus(french, 0), reader.corpus(english, 1)
        warn_of_long_pairs(f, e, reader.max_length)
        pairs = [(french[n], english[n]) for n in np.flatnonzero(np.minimum(f.lengths, e.lengths))]
        if pairs and (skipped := len(french) - len(pairs)):
            progress.say(f"Skipped {skipped:,} of {len(french):,} pairs, which have an empty side")
    [lines] = unescaped("the extra English", chain(*alone), tokenized=reader.tokenized)
    more = reader.corpus(lines, 1)
    if not (pairs or len(more.ids)):
        raise SmtError("there are no words to learn from; give some pairs, or some English")
    return pairs, more.select(more.lengths > 0) if len(more.ids) else None


def _split(
    pairs: list[Pair],
    dev: tuple[Sequence[str], Sequence[str]] | None,
    memory: StoredPairs,
    reader: DomainReader,
) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from at first, and the held-out pairs."""
    if dev is not None:
        given = zip(*development_set(dev, reader.tokenized, reader.models.languages), strict=True)
        usable = [(f, e) for f, e in given if f.strip() and e.strip()]
        seen = memory.with_pairs(pairs)
        new = [(f, e) for f, e in usable if key_of(f) not in seen.pairs]
        if len(new) < len(usable):
            warn(
                f"{len(usable) - len(new):,} of the {len(usable):,} development pairs are also in "
                "the text to learn from, so they cannot test it; they are left out"
            )
        if new:
            return pairs, [new[n] for n in held_out.spread(min(len(new), held_out.MOST), len(new))]
    return held_out.hold_out(pairs, memory.pairs)


def _lines(pairs: list[Pair], extra: Corpus | None) -> Lines:
    return Lines([f for f, _ in pairs], [e for _, e in pairs], extra)


def _adapted_parts(
    reader: DomainReader,
    priors: Priors,
    frozen: Collection[str],
    text: Lines,
    dev: Lines,
    copies: Path,
) -> Files:
    """All the parts but the memory. One that has no way to adapt is taken over as it is."""
    models, folder = reader.models, reader.models.folder
    with progress.step("Aligning with the background's lexicon" if text.french else "Reading"):
        domain = reader.domain(text, dev, priors)
    recipes = [each for each in reversed(RECIPES) if each.adapt and each.name in folder]
    parts: Files = {}
    with progress.step("Adapting the parts"):
        # No part is a task of a cluster, whose worker would need the whole background.
        run = map if parallel.on_cluster() else parallel.run
        for found in run(lambda recipe: _adapted(recipe, models, domain, frozen), recipes):
            parts |= found
    for name in {*folder.names} - {*parts, "memory"}:  # copied, so that the models share no file
        parts[name] = folder.copy(name, copies)
    return dict(sorted(parts.items()))


def _adapted(recipe: Recipe, models: Models, domain: Domain, frozen: Collection[str]) -> Files:
    assert recipe.adapt
    if recipe.name in frozen:  # adapt it on no text, so that it fits the larger vocabulary
        domain = domain._replace(text=domain.text.emptied(), dev=domain.dev.emptied())
    found = recipe.adapt(models.read(recipe.kind), domain)
    return {
        PART_OF[type(part)].name: part.to_arrays()
        for part in (found if isinstance(found, list) else [found])
    }


def _bleu(model: Path, pairs: list[Pair], settings: dict[str, Any]) -> float:
    from sacrebleu.metrics import BLEU

    off = "capitalizer", "confidence", "memory"
    translator = Translator(model, without=off, **settings)
    lines = list(translator.translate_lines(f for f, _ in pairs))
    references = [[e for _, e in pairs]]
    return float(BLEU(lowercase=True, force=True).corpus_score(lines, references).score)


def _record(info: dict[str, Any], step: dict[str, Any], remembered: int) -> dict[str, Any]:
    """The background's record, with this adaptation after any earlier ones."""
    data = dict(old) if isinstance(old := info.get("data"), dict) else {}
    earlier = data.get("adaptations")
    data["adaptations"] = [*(earlier if isinstance(earlier, list) else ()), step]
    notice = "the words, numbers and phrases of the text that it learned can be read from its parts"
    if remembered:
        notice += f", and memory.npz holds {remembered:,} sentences and their translations in full"
    return {**info, "data": data, "user_text": notice}
