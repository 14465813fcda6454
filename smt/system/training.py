"""Training: ids → classes → links → the independent parts → weights → a model folder."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from smt.align import AlignedCorpus, Links, align_corpus, corpus_from_links
from smt.align.lengths import MAX_LENGTH, warn_of_long_pairs
from smt.base import parallel, progress
from smt.base.arrays import Bytes
from smt.base.errors import SmtError, check_choice
from smt.casing import Capitalizer
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.french import Reorderer, Segmenter, Tagger
from smt.lm import LanguageModel
from smt.lm.trie import MAX_ORDER
from smt.phrases.class_lm import ClassModel
from smt.phrases.context import FrenchContextModels
from smt.phrases.extract import extract_phrases
from smt.phrases.operations import OperationModel
from smt.search.features import DEFAULT_WEIGHTS
from smt.store import Arrays, FilePath, check_destination, from_json, write_model
from smt.store.checkpoints import Checkpoints, checksum
from smt.store.kinds import TRANSLATION
from smt.system import importing
from smt.system.tuning import check_development_set, tune_model
from smt.text.corpus import Corpus
from smt.text.tokenize import Language

ORDER = 5
_LINKS: dict[str, Any] = {"how": "posterior", "threshold": 0.1}  # chosen by development BLEU


class _Data(NamedTuple):
    """All that the parts learn from."""

    aligned: AlignedCorpus
    tags: Bytes  # of the French tokens
    english: Corpus  # with any that has no French
    cased_english: Corpus
    order: int
    seed: int


class _Step(NamedTuple):
    part: str
    description: str
    learn: Callable[[_Data], Any]
    is_parallel: bool = False  # it fills the workers itself; the others run side by side


_PAPER = [
    _Step("capitalizer", "Capitalizer", lambda d: Capitalizer.train(d.cased_english, seed=d.seed)),
    _Step("lm", "Language model", lambda d: LanguageModel.train(d.english, d.order)),
    _Step("channel", "Channel model", lambda d: Channel.train(d.aligned)),
    _Step("segmenter", "Segmenter", lambda d: Segmenter.train(d.aligned, d.tags, d.seed)),
    _Step("reorderer", "Reorderer", lambda d: Reorderer.train(d.aligned, d.tags, d.seed)),
    _Step("word_models", "Word models", lambda d: WordModels.train(d.aligned, d.seed), True),
]
_BEST = [
    _Step("class_lm", "Class language model", lambda d: ClassModel.train(d.english)),
    _Step("operation_lm", "Operation sequence model", lambda d: OperationModel.train(d.aligned)),
    _Step("lexicon", "Lexical weights", lambda d: Lexicon.from_links(d.aligned)),
    _Step("phrases", "Phrase table", lambda d: extract_phrases(d.aligned), True),
    _Step(
        "french_context",
        "French context models",
        lambda d: FrenchContextModels.train(d.aligned, d.tags, d.seed),
        True,
    ),
]


def train(
    french: Corpus | Sequence[str],
    english: Corpus | Sequence[str],
    output: FilePath,
    *,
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
) -> None:
    """Learn a translation model from parallel lines of raw, cased text, and write its folder.

    `dev` is French and English lines to tune the weights on. A "best" model also serves "paper".
    `order` is the language model's, and `tagger` replaces the shipped part-of-speech tagger. A run
    that is stopped resumes from its last finished step, if its data and settings are the same.
    A pair with over `max_length` tokens on a side gets no links.

    `links` is a Pharaoh file to use instead of aligning. `arpa` is a language model of lower-cased
    text to use instead of training one. The models of English also learn from `extra_english`.
    """
    check_choice("preset", preset, DEFAULT_WEIGHTS)
    if not 1 <= order <= MAX_ORDER:  # the language model would refuse it only after the aligning
        raise SmtError(f"the order must be from 1 to {MAX_ORDER}, not {order}")
    check_destination(output, TRANSLATION)
    if dev:
        check_development_set(*dev, tokenized)
    french, english = _corpus(french, "fr", tokenized), _corpus(english, "en", tokenized)
    french, english, own_links = _usable_pairs(french, english, links, max_length)
    own_lm = None if arpa is None else importing.read_language_model(arpa, english.lower())
    extra = None if extra_english is None else _corpus(extra_english, "en", tokenized)
    pos_tagger = Tagger.load(tagger)

    settings = {"preset": preset, "order": own_lm.order if own_lm else order, "seed": seed}
    settings |= {"max_length": max_length}
    sources: dict[str, Any] = {"french": french, "english": english, "tagger": pos_tagger}
    sources |= {"links": own_links, "extra_english": extra}
    sources |= {"arpa": own_lm, "arpa_words": own_lm and own_lm.vocabulary}
    sums = {name: checksum(each.to_arrays()) for name, each in sources.items() if each is not None}
    data = {"pairs": len(french), **sums}
    done = Checkpoints(output, {"version": version("maxent-smt"), **settings, **data})

    if "aligned" in done:
        progress.say(f"Resuming from the steps kept in {done.root}")
    else:
        done.save(
            "aligned", _align(french.lower(), english.lower(), own_links, max_length).to_arrays()
        )
    if "tags" not in done:
        with progress.step("Part-of-speech tags"):
            done.save("tags", {"tags": pos_tagger.tag(french)})
    aligned = AlignedCorpus.from_part(done.part("aligned"))
    tags = done.part("tags").array("tags", np.uint8)
    aligned, all_english, cased_english = importing.with_english(aligned, english, extra, own_lm)
    if own_lm and "lm" not in done:
        done.save("lm", own_lm.in_vocabulary(all_english.vocabulary).to_arrays())
    learned = _Data(aligned, tags, all_english, cased_english, order, seed)
    steps = _PAPER + _BEST if preset == "best" else _PAPER
    _learn_parts([step for step in steps if step.part not in done], learned, done)

    parts: dict[str, Arrays | Path] = {
        "french": aligned.french.vocabulary.to_arrays(),
        "english": {**all_english.vocabulary.to_arrays(), "counts": all_english.counts()},
        "tagger": pos_tagger.to_arrays(),
        **{step.part: done.file(step.part) for step in steps},
    }
    info: dict[str, Any] = {"settings": settings, "data": data, "weights": {}}
    if dev:
        write_model(done.root / "untuned", parts, info)
        for each in dict.fromkeys([preset, "paper"]):
            info["weights"][each] = _tune(done, dev, each, seed, tokenized)
    write_model(output, parts, info)
    done.remove()


def _corpus(text: Corpus | Iterable[str], language: Language, tokenized: bool) -> Corpus:
    if isinstance(text, str | PathLike):
        raise TypeError("give lines of text, not a string or a path")
    if isinstance(text, Corpus):
        return text
    return Corpus.from_lines(text, None if tokenized else language)


def _usable_pairs(
    french: Corpus, english: Corpus, links_file: FilePath | None, max_length: int
) -> tuple[Corpus, Corpus, Links | None]:
    if len(french) != len(english):
        raise SmtError(f"there are {len(french):,} French lines but {len(english):,} English")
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


def _align(french: Corpus, english: Corpus, links: Links | None, max_length: int) -> AlignedCorpus:
    if links is not None:
        return corpus_from_links(french, english, links)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pairs with over")  # `_usable_pairs` has warned of them
        return align_corpus(french, english, max_length=max_length, **_LINKS)


def _tune(
    done: Checkpoints,
    dev: tuple[Sequence[str], Sequence[str]],
    preset: str,
    seed: int,
    tokenized: bool,
) -> dict[str, float]:
    # The name holds the development set's checksum, so another one spares the other steps.
    step = f"{preset}-{checksum({'dev': from_json([*map(list, dev), tokenized])})[:32]}"
    if step not in done:
        model, tuned = done.root / "untuned", done.root / "tuned"
        with progress.step(f"Tuning the {preset} preset"):
            found = tune_model(
                model, *dev, output=tuned, preset=preset, seed=seed, tokenized=tokenized
            )
        done.save(step, {"weights": from_json(found.weights)})
    return dict(done.part(step).json("weights"))


def _learn_parts(steps: list[_Step], data: _Data, done: Checkpoints) -> None:
    side_by_side = [step for step in steps if not step.is_parallel]
    for group in [side_by_side, *([step] for step in steps if step.is_parallel)]:
        for step, (arrays, report) in zip(group, parallel.run(_learn, group, data), strict=True):
            done.save(step.part, arrays)
            progress.say(report)


def _learn(step: _Step, data: _Data) -> tuple[Arrays, str]:
    clock = progress.Clock()
    return step.learn(data).to_arrays(), f"{step.description}: {clock}"
