"""Training: ids → classes → links → the independent parts → weights → a model folder."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from os import PathLike
from typing import Any, cast

import numpy as np

from smt.align import AlignedCorpus, Links, align_corpus, corpus_from_links
from smt.align.lengths import MAX_LENGTH
from smt.align.links import Rows
from smt.base import parallel, progress
from smt.base.arrays import Bools
from smt.base.errors import SmtError, check_choice, warn, warn_about
from smt.channel.model import Estimate
from smt.confidence.model import Confidence, Estimator
from smt.french import Tagger
from smt.french.analysis import Analysis, AnalyzedCorpus, moved_links
from smt.french.class_tags import ClassTags
from smt.french.class_tags_training import train_class_tags
from smt.french.decision import Preset
from smt.french.regular import Step
from smt.inflection.model import Inflector
from smt.lm import LanguageModel
from smt.maxent import own_templates
from smt.maxent.own_templates import Template
from smt.senses.model import Senses
from smt.senses.resources import read_lexicon
from smt.store import Arrays, FilePath, ModelFolder, from_json, write_model
from smt.store.checkpoints import Checkpoints, checksum
from smt.text.corpus import Corpus
from smt.text.language import FR_EN, Languages
from smt.training import other_pairs, rating, resources
from smt.training.importing import Inputs, tokenization_for, with_english
from smt.training.recipes import RECIPES, Data, Recipe
from smt.training.resources import Budget
from smt.training.reuse import built_in_templates, reused_parts
from smt.training.settings import CHANNEL, LINKS, ORDER, Settings
from smt.training.tuning import development_set, tune_model
from smt.translate.parts import PARTS

Lines = tuple[Sequence[str], Sequence[str]]  # French and English
_FEW_WORKERS = 4  # no part takes more than about a quarter of the time


def train(
    french: Corpus | Sequence[str],
    english: Corpus | Sequence[str],
    output: FilePath,
    *,
    languages: str | tuple[str, str] = FR_EN,
    dev: Lines | None = None,
    preset: str = "best",
    order: int = ORDER,
    max_length: int = MAX_LENGTH,
    tagger: FilePath | None = None,
    links: Links | Rows | FilePath | None = None,
    arpa: LanguageModel | FilePath | None = None,
    extra_english: Corpus | Iterable[str] | None = None,
    lexicon: FilePath | None = None,
    vectors: FilePath | None = None,
    seed: int = 0,
    tokenized: bool = False,
    keep_all_pairs: bool = False,
    keep_all_phrases: bool = False,
    tokenization: int | None = None,
    channel: Estimate | None = None,
    method: str | None = None,
    reuse: Iterable[FilePath] = (),
    memory: int | str | None = None,
    without: Collection[str] = (),
    analysis: Sequence[Step] = (),
    templates: Iterable[Template] = (),
    retrain: Collection[str] = (),
) -> None:
    """Learn a translation model from parallel lines of raw, cased text, and write its folder.

    With other `languages`, such as "de-en", `french` is the source and `english` the target.

    `dev` is French and English lines to tune the weights and learn confidence on. A "paper" model
    has the papers' own parts.
    A "best" model has richer ones, with which it also serves the "paper" search.
    `order` is the language model's, and `tagger` replaces the shipped part-of-speech tagger. A run
    that is stopped resumes from its last finished step, if its data and settings are the same.
    A pair with over `max_length` tokens on a side gets no links.

    `links` is a Pharaoh file, or `Links`, to use instead of aligning. `arpa` is an ARPA file, or a
    `LanguageModel`, of lower-cased text to use instead of training one. The models of English also
    learn from `extra_english`.

    With a bilingual `lexicon`, word `vectors` or both, it also learns a model of word sense.

    Pairs that `rate` finds unlikely are dropped, unless `keep_all_pairs` is given. Rare
    phrase pairs that chance could explain are left out, unless `keep_all_phrases` is.

    The model records its `tokenization`. The default is that of any `Corpus`, else the newest.

    `channel` is "em", the default for "paper", or "viterbi". `method`, "lbfgs" or "iis", replaces
    the solver of the papers' MaxEnt parts. Any part that would be the same as in one of the models
    of `reuse` is copied from it, unless `retrain` names it.

    Each of `templates` is a further feature template: a function of (french, tags, j) for the
    French context models, or of (english, distance) for the word models.

    `without` names parts to leave out, as `Translator` does, or single steps of analysis. Each of
    `analysis` is a further step: a function from a sentence's list of `smt.french.Word` to another.

    `memory` is a budget in bytes, or such as "4G". It changes nothing in the model.
    """
    tokenization = tokenization_for(tokenization, [french, english, extra_english])
    settings = Settings(
        cast(Preset, preset),
        order,
        seed,
        max_length,
        tokenization,
        channel or CHANNEL.get(preset, "em"),
        method,
        keep_all_pairs,
        keep_all_phrases,
        Languages.of(languages),
        tokenized,
        frozenset([without] if isinstance(without, str) else without),
        tuple(analysis),
        own_templates.checked(templates),
    )
    donors = list(map(ModelFolder, [reuse] if isinstance(reuse, str | PathLike) else reuse))
    retrain = [retrain] if isinstance(retrain, str) else list(retrain)
    if retrain and not donors:
        raise SmtError("--retrain needs a model to take the other parts from; give --reuse")
    dev = development_set(dev, tokenized, settings.languages) if dev is not None else None
    for donor in donors if retrain and not dev else ():
        if donor.info.get("weights"):
            warn_about(donor.path, "it is tuned, and the new model will not be; tune that too")
    resources.check_output(output)
    glosses = None if lexicon is None else read_lexicon(lexicon)
    with resources.within(memory, output) as budget:
        inputs = Inputs.read(french, english, tagger, links, extra_english, arpa, settings)
        inputs = inputs.with_meanings(glosses, vectors)
        settings = replace(settings, order=inputs.arpa.order) if inputs.arpa else settings
        _train(inputs, settings, dev, donors, retrain, budget, output)


def _train(
    inputs: Inputs,
    settings: Settings,
    dev: Lines | None,
    donors: list[ModelFolder],
    retrain: list[str],
    budget: Budget,
    output: FilePath,
) -> None:
    other_pairs.tell_of_rules(settings.languages, inputs.french, inputs.english, settings.tokenized)
    info = {"settings": settings.to_json(), "data": inputs.to_json(), "weights": {}}
    if inputs.analysis.own:  # only its output tells whether the user's code is still the same
        analyzed = inputs.analysis.apply(_tagger(inputs), inputs.french)
        info["data"]["own_analysis"] = checksum(analyzed.to_arrays())
        del analyzed
    key = {"version": version("maxent-smt"), "without": sorted(settings.without)}
    done = Checkpoints(output, key | built_in_templates(settings.preset) | info)
    anew = _to_learn_anew(recipes := _recipes_for(inputs, settings), settings, retrain)
    for name in anew:
        done.cleared(name)
    reusable = [recipe for recipe in recipes if recipe.name not in anew]
    parts, dropped = reused_parts(donors, reusable, info["settings"] | info["data"], done.root)
    if missing := [recipe for recipe in recipes if recipe.name not in parts]:
        resources.check_disk(output, inputs.n_tokens, done.root)
        at_once = budget.share_out(inputs.n_tokens)
        data = _aligned_data(inputs, settings, done)
        dropped = len(inputs.french) - len(data.aligned)
        _learn_parts([each for each in missing if each.name not in done], data, done, at_once)
        del data  # tuning needs the memory
    info["data"]["dropped_pairs"] = dropped
    parts = {recipe.name: parts.get(recipe.name) or done.file(recipe.name) for recipe in recipes}
    if dev:
        write_model(done.cleared("untuned"), parts, info)
        info["weights"], parts["confidence"] = _tuned(dev, settings, done)
        if "confidence" in settings.without:
            del parts["confidence"]
    write_model(output, parts, info)
    done.remove()


def _recipes_for(inputs: Inputs, settings: Settings) -> list[Recipe]:
    pair, has_tagger = settings.languages, inputs.tagger is not None
    left_out = other_pairs.parts_left_out(pair, has_tagger, inputs.english)
    left_out |= {part.kind for part in PARTS if settings.without.intersection(part.switches)}
    # Without the built-in steps there may still be the user's.
    left_out = left_out - {Analysis} if inputs.analysis.names else left_out | {Analysis}
    left_out |= set() if "tenses" in inputs.analysis.names else {Inflector}
    left_out |= set() if inputs.glosses or inputs.vectors else {Senses}
    recipes = [each for each in RECIPES if each.kind not in left_out]
    return [each for each in recipes if each.in_paper or settings.preset == "best"]


def _to_learn_anew(recipes: list[Recipe], settings: Settings, retrain: Collection[str]) -> set[str]:
    """The parts to retrain, and those with the user's templates, whose code may have changed."""
    names = [each.name for each in recipes]
    for name in retrain:
        check_choice("part to retrain", name, names)
    for each in settings.templates:
        if (part := own_templates.part_for(each)) not in names:
            raise SmtError(
                f"the template {each.__name__} is for {part}, which this model would not have; "
                "change `preset` or `without`"
            )
    if settings.preset == "best" and settings.templates_of("word_models"):
        warn('only the paper search reads templates of the English; translate with preset="paper"')
    return {*retrain, *map(own_templates.part_for, settings.templates)}


def _tagger(inputs: Inputs) -> Tagger | ClassTags:
    return inputs.tagger or train_class_tags(inputs.french)


def _aligned_data(inputs: Inputs, settings: Settings, done: Checkpoints) -> Data:
    """Analyze, align, add the extra English, and drop the pairs that are unlikely translations."""
    english, arpa, links = inputs.english, inputs.arpa, inputs.links
    tagger = _tagger(inputs)
    if "analyzed" in done:
        progress.say(f"Resuming from the steps kept in {done.root}")
    else:
        with progress.step("Tags and analysis"):
            done.save("analyzed", inputs.analysis.apply(tagger, inputs.french).to_arrays())
    analyzed = AnalyzedCorpus.from_part(done.part("analyzed"))
    if "aligned" not in done:
        links = links and moved_links(links, analyzed)
        aligned = _align(analyzed.french().lower(), english.lower(), links, settings.max_length)
        done.save("aligned", aligned.to_arrays())
    aligned = AlignedCorpus.from_part(done.part("aligned"))
    aligned, lowered, cased = with_english(aligned, english, inputs.extra_english, arpa)
    if arpa and "lm" not in done:
        done.save("lm", arpa.in_vocabulary(lowered.vocabulary).to_arrays())
    if not settings.keep_all_pairs and not (keep := _find_translations(aligned, done)).all():
        aligned, analyzed = rating.only(aligned, keep), analyzed.select(keep)
    french, tags = analyzed.french(), analyzed.tags()
    data = Data(aligned, french, tagger, tags, inputs.analysis, analyzed, lowered, cased, settings)
    return data._replace(glosses=inputs.glosses, vectors=inputs.vectors)


def _align(french: Corpus, english: Corpus, links: Links | None, max_length: int) -> AlignedCorpus:
    if links is not None:
        return corpus_from_links(french, english, links)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pairs with over")  # `Inputs.read` has warned of them
        return align_corpus(french, english, max_length=max_length, **LINKS)


def _find_translations(aligned: AlignedCorpus, done: Checkpoints) -> Bools:
    if "kept" not in done:
        with progress.step("Rating the pairs"):
            done.save("kept", {"keep": rating.find_translations(aligned)})
    keep = done.part("kept").array("keep", np.bool_)
    progress.say(f"Dropped {(~keep).sum():,} of {len(keep):,} pairs as unlikely translations")
    return keep


def _tuned(dev: Lines, settings: Settings, done: Checkpoints) -> tuple[dict[str, Any], Arrays]:
    """The weights of each preset that the model serves, and the arrays of their confidence."""
    # A step's name holds the checksum of its text and model, so other ones spare the other steps.
    model = ModelFolder(done.root / "untuned").fingerprint
    digest = checksum({"dev": from_json([*map(list, dev), settings.tokenized, model])})[:32]
    tune = partial(tune_model, seed=settings.seed, tokenized=settings.tokenized)
    tune = partial(tune, analysis=settings.own_steps, templates=settings.templates)
    weights, estimators = dict[str, Any](), dict[str, Estimator]()
    for preset in dict.fromkeys([settings.preset, "paper"]):
        if (step := f"{preset}-{digest}") not in done:
            tuned = done.cleared("tuned")
            with progress.step(f"Tuning the {preset} preset"):
                found = tune(done.root / "untuned", dev[0], dev[1], output=tuned, preset=preset)
            confidence = Confidence.from_part(ModelFolder(tuned).part("confidence"))
            done.save(step, {"weights": from_json(found.weights), **confidence.to_arrays()})
        weights[preset] = done.part(step).json("weights")
        estimators |= Confidence.from_part(done.part(step)).systems
    return weights, Confidence(estimators).to_arrays()


def _learn_parts(recipes: list[Recipe], data: Data, done: Checkpoints, at_once: int) -> None:
    """No part is one task of a cluster, whose worker would have to hold it whole."""

    def learn(name: str) -> str:
        recipe, clock = next(each for each in recipes if each.name == name), progress.Clock()
        done.save(name, recipe.learn(data).to_arrays())
        return f"{recipe.title}: {clock}"

    together = []
    if at_once > 1 and not parallel.on_cluster():
        # A few workers are kept busier by a whole part each than by the tasks of one.
        are_few = at_once == parallel.worker_count() <= _FEW_WORKERS
        longest_first = sorted(recipes, key=lambda recipe: not recipe.is_parallel)
        together = [recipe.name for recipe in longest_first if are_few or not recipe.is_parallel]
    for group in [together, *([each.name] for each in recipes if each.name not in together)]:
        with parallel.workers(at_once if len(group) > 1 else None):
            # The user's code may not survive a fork.
            for line in parallel.run(learn, group, forks=not data.settings.templates):
                progress.say(line)
