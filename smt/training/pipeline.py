"""Training: ids → classes → links → the independent parts → weights → a model folder."""

import warnings
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from smt.align import AlignedCorpus, Links, align_corpus, corpus_from_links
from smt.align.lengths import MAX_LENGTH, warn_of_long_pairs
from smt.base import parallel, progress
from smt.base.arrays import Bools, Bytes
from smt.base.errors import SmtError, check_choice, listed, warn_about
from smt.channel.model import Estimate
from smt.confidence.model import Confidence, Estimator
from smt.formats import moses
from smt.french import Tagger
from smt.french.class_tags import ClassTags
from smt.french.class_tags_training import train_class_tags
from smt.lm.trie import MAX_ORDER
from smt.maxent.fitting import METHODS
from smt.store import Arrays, FilePath, ModelFolder, Part, check_destination, from_json, write_model
from smt.store.checkpoints import Checkpoints, checksum
from smt.store.kinds import TRANSLATION
from smt.text.corpus import Corpus
from smt.text.language import FR_EN, Languages
from smt.training import importing, other_pairs, rating, resources
from smt.training.recipes import CHOICES, RECIPES, Data, Recipe
from smt.training.tuning import check_development_set, tune_model, without_escapes
from smt.translate.presets import DEFAULT_BEAM

ORDER = 5
# The `best` search does not read the channel, and EM would lengthen its training by a fifth.
_CHANNEL: dict[str, Estimate] = {"paper": "em", "best": "viterbi"}
LINKS: dict[str, Any] = {"how": "posterior", "threshold": 0.1}  # chosen by development BLEU


def train(
    french: Corpus | Sequence[str],
    english: Corpus | Sequence[str],
    output: FilePath,
    *,
    languages: str | tuple[str, str] = FR_EN,
    dev: tuple[Sequence[str], Sequence[str]] | None = None,
    preset: str = "best",
    order: int = ORDER,
    max_length: int = MAX_LENGTH,
    tagger: FilePath | None = None,
    links: FilePath | None = None,
    arpa: FilePath | None = None,
    extra_english: Corpus | Iterable[str] | None = None,
    seed: int = 0,
    tokenized: bool = False,
    keep_all_pairs: bool = False,
    keep_all_phrases: bool = False,
    tokenization: int | None = None,
    channel: Estimate | None = None,
    method: str | None = None,
    reuse: Iterable[FilePath] = (),
    memory: int | str | None = None,
) -> None:
    """Learn a translation model from parallel lines of raw, cased text, and write its folder.

    With other `languages`, such as "de-en", `french` is the source and `english` the target.

    `dev` is French and English lines to tune the weights and learn confidence on. A "paper" model
    has the papers' own parts.
    A "best" model has richer ones, with which it also serves the "paper" search.
    `order` is the language model's, and `tagger` replaces the shipped part-of-speech tagger. A run
    that is stopped resumes from its last finished step, if its data and settings are the same.
    A pair with over `max_length` tokens on a side gets no links.

    `links` is a Pharaoh file to use instead of aligning. `arpa` is a language model of lower-cased
    text to use instead of training one. The models of English also learn from `extra_english`.

    Pairs that `rate` finds unlikely are dropped, unless `keep_all_pairs` or `links` is given. Rare
    phrase pairs that chance could explain are left out, unless `keep_all_phrases` is.

    The model records its `tokenization`. The default is that of any `Corpus` given; else 1 with
    `links`, `arpa` or text in tokens; else the newest.

    `channel` is "em", the default for "paper", or "viterbi". `method`, "lbfgs" or "iis", replaces
    the solver of the papers' MaxEnt parts. Any part that would be the same as in one of the models
    of `reuse` is copied from it.

    `memory` is a budget in bytes, or such as "4G". It changes nothing in the model.
    """
    pair = Languages.of(languages)
    check_choice("preset", preset, DEFAULT_BEAM)
    channel = channel or _CHANNEL[preset]
    check_choice("channel estimate", channel, get_args(Estimate))
    if method is not None:
        check_choice("method", method, METHODS)
    donors = [
        ModelFolder(model) for model in ([reuse] if isinstance(reuse, str | PathLike) else reuse)
    ]
    if not 1 <= order <= MAX_ORDER:  # the language model would refuse it only after the aligning
        raise SmtError(f"the order must be from 1 to {MAX_ORDER}, not {order}")
    check_destination(output, TRANSLATION)
    if dev:
        check_development_set(*listed(dev), tokenized, pair)
        dev = without_escapes(*dev, tokenized)
    texts, was_cut_before = [french, english, extra_english], bool(links or arpa or tokenized)
    tokenization = importing.tokenization_for(tokenization, texts, was_cut_before)
    with resources.within(memory, output) as budget:
        french, english = _corpora([french, english], pair, tokenized, tokenization)
        french, english, own_links = _usable_pairs(french, english, links, max_length, pair)
        own_lm = None if arpa is None else importing.read_language_model(arpa, english.lower())
        extra = None
        if extra_english is not None:
            [extra] = _corpora([extra_english], [pair.target], tokenized, tokenization)
        pos_tagger = Tagger.load(tagger) if tagger or pair.source == "fr" else None
        left_out = other_pairs.parts_left_out(pair, pos_tagger is not None, english)
        other_pairs.tell_of_rules(pair, french, english, tokenized)

        settings: dict[str, Any] = {
            "preset": preset,
            "order": own_lm.order if own_lm else order,
            "seed": seed,
        }
        keep_all_pairs = keep_all_pairs or links is not None
        settings |= {"max_length": max_length, "tokenization": tokenization}
        settings |= {"channel": channel, "method": method}
        settings |= {"keep_all_pairs": keep_all_pairs, "keep_all_phrases": keep_all_phrases}
        settings |= {} if pair == FR_EN else {"languages": str(pair)}
        sources: dict[str, Any] = {"french": french, "english": english, "tagger": pos_tagger}
        sources |= {"links": own_links, "extra_english": extra}
        sources |= {"arpa": own_lm, "arpa_words": own_lm and own_lm.vocabulary}
        sums = {
            name: checksum(each.to_arrays()) for name, each in sources.items() if each is not None
        }
        data = {"pairs": len(french), **sums}
        done = Checkpoints(output, {"version": version("maxent-smt"), **settings, **data})

        recipes = [each for each in RECIPES if each.learn and (each.in_paper or preset == "best")]
        recipes = [each for each in recipes if each.kind not in left_out]
        copies, dropped = _same_parts(donors, recipes, settings, data)
        tokens = sum(len(each.ids) for each in (french, english, extra) if each is not None)
        if missing := [recipe for recipe in recipes if recipe.name not in copies]:
            resources.check_disk(output, tokens, done.root)
            steps_at_once = budget.share_out(tokens)
            any_tagger = pos_tagger or train_class_tags(french)
            aligned, tags = _aligned_and_tagged(
                french, english, own_links, any_tagger, max_length, done
            )
            aligned, all_english, cased_english = importing.with_english(
                aligned, english, extra, own_lm
            )
            if own_lm and "lm" not in done:
                done.save("lm", own_lm.in_vocabulary(all_english.vocabulary).to_arrays())
            keep = (
                np.ones(len(aligned), np.bool_)
                if keep_all_pairs
                else _find_translations(aligned, done)
            )
            if dropped := int((~keep).sum()):
                tags = tags[np.repeat(keep, french.lengths)]
                aligned, french = rating.only(aligned, keep), french.select(keep)
            chosen = {name: settings[name] for name in ("seed", "keep_all_phrases", *CHOICES)}
            learned = Data(
                aligned, french, any_tagger, tags, all_english, cased_english, order, **chosen
            )
            missing = [recipe for recipe in missing if recipe.name not in done]
            _learn_parts(missing, learned, done, steps_at_once)
        data["dropped_pairs"] = dropped

        parts: dict[str, Arrays | Path] = {
            recipe.name: copies.get(recipe.name) or done.file(recipe.name) for recipe in recipes
        }
        info: dict[str, Any] = {"settings": settings, "data": data, "weights": {}}
        if dev:
            write_model(done.root / "untuned", parts, info)
            estimators: dict[str, Estimator] = {}
            for each in dict.fromkeys([preset, "paper"]):
                tuned = _tune(done, dev, each, seed, tokenized)
                info["weights"][each] = tuned.json("weights")
                estimators |= Confidence.from_part(tuned).systems
            parts["confidence"] = Confidence(estimators).to_arrays()
        write_model(output, parts, info)
        done.remove()


def _same_parts(
    donors: list[ModelFolder], recipes: list[Recipe], settings: dict[str, Any], data: dict[str, Any]
) -> tuple[dict[str, Path], int]:
    """The donors' files that training would only make again, and the pairs that they dropped."""
    files: dict[str, Path] = {}
    dropped, ours = 0, settings | data
    for donor in donors:
        records = (donor.info.get(name) for name in ("settings", "data"))
        theirs = {k: v for each in records if isinstance(each, dict) for k, v in each.items()}
        differing = {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
        if basic := sorted(differing - {*CHOICES, "dropped_pairs"}):
            warn_about(donor.path, f"nothing is reused, since it differs in: {', '.join(basic)}")
            continue
        same = [r.name for r in recipes if r.name in donor and differing.isdisjoint(r.choices)]
        if new := {name: donor.file(name) for name in same if name not in files}:
            progress.say(f"From {donor.path}: {', '.join(new)}")
            files, dropped = files | new, theirs.get("dropped_pairs", 0)
    return files, dropped


def _corpora(
    sides: list[Corpus | Iterable[str]], codes: Sequence[str], tokenized: bool, tokenization: int
) -> list[Corpus]:
    raw = [listed(side) for side in sides if not isinstance(side, Corpus)]
    lines = iter(moses.unescaped("the training text", *raw, tokenized=tokenized))
    return [
        side
        if isinstance(side, Corpus)
        else Corpus.from_lines(next(lines), None if tokenized else language, tokenization)
        for language, side in zip(codes, sides, strict=True)
    ]


def _usable_pairs(
    french: Corpus, english: Corpus, links_file: FilePath | None, max_length: int, pair: Languages
) -> tuple[Corpus, Corpus, Links | None]:
    if len(french) != len(english):
        source, target = pair.names
        raise SmtError(f"there are {len(french):,} {source} lines but {len(english):,} {target}")
    usable = (french.lengths > 0) & (english.lengths > 0)
    if not usable.any():
        raise SmtError("no pair has words on both sides; give some parallel text")
    warn_of_long_pairs(french, english, max_length)  # while the pairs have the user's numbers
    links = None
    if links_file is not None:
        links = importing.read_own_links(links_file, french, english, max_length)
    if skipped := int((~usable).sum()):
        progress.say(f"Skipped {skipped:,} of {len(french):,} pairs, which have an empty side")
        french, english = french.select(usable).compact(), english.select(usable).compact()
        links = links and links.select(usable)
    return french, english, links


def _aligned_and_tagged(
    french: Corpus,
    english: Corpus,
    links: Links | None,
    tagger: Tagger | ClassTags,
    max_length: int,
    done: Checkpoints,
) -> tuple[AlignedCorpus, Bytes]:
    if "aligned" in done:
        progress.say(f"Resuming from the steps kept in {done.root}")
    else:
        done.save("aligned", _align(french.lower(), english.lower(), links, max_length).to_arrays())
    if "tags" not in done:
        with progress.step("Part-of-speech tags"):
            done.save("tags", {"tags": tagger.tag(french)})
    return AlignedCorpus.from_part(done.part("aligned")), done.part("tags").array("tags", np.uint8)


def _align(french: Corpus, english: Corpus, links: Links | None, max_length: int) -> AlignedCorpus:
    if links is not None:
        return corpus_from_links(french, english, links)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pairs with over")  # `_usable_pairs` has warned of them
        return align_corpus(french, english, max_length=max_length, **LINKS)


def _find_translations(aligned: AlignedCorpus, done: Checkpoints) -> Bools:
    if "kept" not in done:
        with progress.step("Rating the pairs"):
            done.save("kept", {"keep": rating.find_translations(aligned)})
    keep = done.part("kept").array("keep", np.bool_)
    progress.say(f"Dropped {(~keep).sum():,} of {len(keep):,} pairs as unlikely translations")
    return keep


def _tune(
    done: Checkpoints,
    dev: tuple[Sequence[str], Sequence[str]],
    preset: str,
    seed: int,
    tokenized: bool,
) -> Part:
    """The preset's weights, beside the arrays of its confidence."""
    # The name holds the development set's checksum, so another one spares the other steps.
    step = f"{preset}-{checksum({'dev': from_json([*map(list, dev), tokenized])})[:32]}"
    if step not in done:
        model, tuned = done.root / "untuned", done.root / "tuned"
        with progress.step(f"Tuning the {preset} preset"):
            found = tune_model(
                model, *dev, output=tuned, preset=preset, seed=seed, tokenized=tokenized
            )
        confidence = Confidence.from_part(ModelFolder(tuned).part("confidence"))
        done.save(step, {"weights": from_json(found.weights), **confidence.to_arrays()})
    return done.part(step)


def _learn_parts(recipes: list[Recipe], data: Data, done: Checkpoints, at_once: int) -> None:
    """No part is one task of a cluster, whose worker would have to hold it whole."""
    side_by_side = at_once > 1 and not parallel.on_cluster()
    together = [recipe for recipe in recipes if side_by_side and not recipe.is_parallel]
    for group in [together, *([recipe] for recipe in recipes if recipe not in together)]:
        with parallel.workers(at_once if len(group) > 1 else None):
            for recipe, (arrays, clock) in zip(
                group, parallel.run(_learn, group, data), strict=True
            ):
                done.save(recipe.name, arrays)
                progress.say(f"{recipe.title}: {clock}")
                del arrays  # or they would last through the next step


def _learn(recipe: Recipe, data: Data) -> tuple[Arrays, str]:
    assert recipe.learn
    clock = progress.Clock()
    return recipe.learn(data).to_arrays(), str(clock)
